"""rfteach's own forest, as a subject. The engine loads only when a check asks for a forest."""

from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from ...node import Node
from ...steps.metrics import Confusion
from ...training.options import AUTO, PAGE, TrainOptions
from ..protocol import Grown, Options, Subject, Trained, from_estimator, link

# Where the steps of the lessons, and so every forest built on them, leave Jube's page.
STEP_DEPARTURES = {
    "J48": "A node that drew only constant columns draws on until one varies. Otherwise a few"
    " useless columns would end trees early, by luck alone.",
    "J49": "A curve that falls would rank the cases backwards, on the word of a few validation"
    " rows. The raw scores are kept instead.",
}


def linked(estimator: Any) -> Node:
    """One of our trees, from the arrays that it predicts with."""
    from ...models.engine.arrays import dense

    tree = estimator.trees_
    feature, threshold, left = (tree.nodes[name] for name in ("feature", "threshold", "left"))
    yes = np.where(tree.is_leaf, -1, left.astype(int))
    return link(feature, threshold, yes, yes + 1, dense(tree.values)[:, -1])


def train_options(options: Options) -> TrainOptions:
    """The same options, as the procedure takes them."""
    shared = {k: v for k, v in asdict(options).items() if k not in ("threads", "regression")}
    return TrainOptions(**shared, split="random")


class Rfteach(Subject):
    """The estimators, as the documented procedure sets them up, and that procedure."""

    name = "rfteach"
    departures = STEP_DEPARTURES | {
        "J50": "Depth 6 is too shallow for some tables. Unset settings start from the page's, and"
        " give way to a forest that is clearly better on rows other than the test rows.",
    }

    def grow(self, X: np.ndarray, y: np.ndarray, options: Options) -> Grown:
        from ...training.forests import make_forest

        table = pd.DataFrame(X).add_prefix("x")
        forest = make_forest(train_options(options), X.shape[1], not options.regression)
        forest.set_params(n_jobs=options.threads).fit(table, y)
        return from_estimator(forest, table, linked)

    def train(self, X: np.ndarray, y: np.ndarray, options: Options) -> Trained:
        return self._train(X, y, train_options(options), options.threads)

    def train_unset(self, X: np.ndarray, y: np.ndarray, options: Options) -> Trained:
        unset: Any = dict.fromkeys(PAGE, AUTO)
        return self._train(X, y, replace(train_options(options), **unset), options.threads)

    def _train(self, X: np.ndarray, y: np.ndarray, options: TrainOptions, threads: int) -> Trained:
        from ...training.procedure import train

        table = pd.DataFrame(X).add_prefix("x")
        model: Any = train(table.assign(y=y), "y", options, n_jobs=threads)
        forest, splits, evidence = model.forest, model.splits, model.evidence
        return Trained(
            train_rows=splits.train,
            validation_rows=splits.validation,
            test_rows=splits.test,
            forest=from_estimator(forest, table.iloc[splits.train], linked),
            raw_scores=forest.predict_proba(table)[:, 1],
            probabilities=model.predict(table)["probability_1"].to_numpy(),
            oob_roc_auc=evidence.oob_roc_auc,
            warnings=evidence.warning_codes,
            confusion=[getattr(evidence.test, name) for name in Confusion._fields],
        )

    def defaults(self) -> dict[str, Any]:
        from ...training.forests import page_forest

        return asdict(page_forest(TrainOptions()))
