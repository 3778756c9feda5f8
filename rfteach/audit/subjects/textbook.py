"""A slow forest put together from a record of steps, any of which can be replaced."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, fields, replace
from functools import partial
from typing import Any

import numpy as np

from ...node import Node
from ...steps import (
    calibration,
    growing,
    importance,
    impurity,
    metrics,
    oob,
    sampling,
    splits,
    voting,
)
from ...steps.calibration import Platt
from ..protocol import Grown, Options, Subject, Trained
from .ours import STEP_DEPARTURES, train_options

Step = Callable[..., Any]


def calibrate(scores: np.ndarray, labels: np.ndarray, wanted: bool, fit: Step) -> Platt | None:
    """The curve `fit(scores, labels)`, if it is wanted, has both classes and rises."""
    curve = fit(scores, labels) if wanted and len(set(labels)) == 2 else None
    return curve if curve and curve.slope > 0 else None


def oob_auc(labels: np.ndarray, scores: np.ndarray, too_few: int = 10) -> float | None:
    """ROC AUC over the rows that have an out-of-bag score, if there are enough."""
    rows = oob.covered(scores)
    enough = rows.sum() > too_few and len(set(labels[rows])) == 2
    return metrics.roc_auc(labels[rows], scores[rows]) if enough else None


@dataclass(frozen=True)
class Steps:
    """All that the textbook forest does, in order.

    A replacement takes the arguments of the step that it replaces. A `gain` is also handed the
    impurity if it has an argument called "measure", and a `best_split` likewise the gain.

    `defaults` gives the options. For each tree, `derive_seed`, `bag_size` and `bootstrap` make the
    bag, and `grow` the tree. At each node `features_per_split`, `draw_features` and
    `features_to_try` pick the columns, and `gini`, `gain` and `best_split` the question.

    `soft_vote`, `oob_scores` and `oob_auc` score the rows, and `pool_splits` and
    `impurity_importance` the columns. Then `calibration_rows`, `platt_targets`, `newton_step`,
    `fit_sigmoid` and `calibrate` make probabilities, and `decide` applies the threshold.
    """

    defaults: Step = Options
    derive_seed: Step = sampling.derive_seed
    bag_size: Step = sampling.bag_size
    bootstrap: Step = sampling.bootstrap
    features_per_split: Step = sampling.features_per_split
    draw_features: Step = sampling.draw_features
    features_to_try: Step = sampling.features_to_try
    gini: Step = impurity.gini
    gain: Step = splits.gain
    best_split: Step = splits.best_split
    grow: Step = growing.grow
    soft_vote: Step = voting.soft_vote  # of trees by rows
    oob_scores: Step = oob.oob_scores
    pool_splits: Step = np.concatenate  # each tree's rows of (feature, draws, gain)
    impurity_importance: Step = importance.impurity_importance
    oob_auc: Step = oob_auc
    calibration_rows: Step = lambda train, validation, test: validation
    platt_targets: Step = calibration.platt_targets
    newton_step: Step = calibration.newton_step
    fit_sigmoid: Step = calibration.fit_sigmoid
    calibrate: Step = calibrate
    decide: Step = lambda raw, probabilities, threshold: probabilities >= threshold


def offering(step: Step, **earlier: Step) -> Step:
    """The step, handed those of the earlier steps that it has an argument for."""
    wanted = inspect.signature(step).parameters
    return partial(step, **{name: each for name, each in earlier.items() if name in wanted})


def tree_shares(trees: Sequence[Node], X: np.ndarray) -> np.ndarray:
    """What each tree says of each row: trees by rows."""
    return np.array([growing.predict(tree, dict(enumerate(X.T))) for tree in trees])


def gains(tree: Node, X: np.ndarray, y: np.ndarray, gain: Step) -> Iterator[tuple]:
    """The feature, the draws and the gain of each of a tree's splits."""
    for node, rows in growing.descend(tree, X.T, np.arange(len(y))):
        if "column" in node:
            goes_left = growing.goes_left(node, X[rows, node["column"]])
            yield node["column"], len(rows), gain(y[rows], goes_left)


class Textbook(Subject):
    """The forest of the lessons. `Textbook(gini=my_gini)` replaces one of its `Steps`.

    Args:
        name: What reports call it.
        replaced: Functions to use in place of ours, each under its step's name.
    """

    departures = STEP_DEPARTURES

    def __init__(self, name: str = "the textbook forest", **replaced: Step) -> None:
        known = [field.name for field in fields(Steps)]
        for step, function in replaced.items():
            if step not in known:
                raise ValueError(f"No step is called {step!r}. The steps are {', '.join(known)}")
            if not callable(function):
                raise ValueError(f"{step} must be a function, not {function!r}")
        self.name, self.steps = name, Steps(**replaced)

    def _gain(self, options: Options) -> Step:
        measure = impurity.variance if options.regression else self.steps.gini
        return offering(self.steps.gain, measure=measure)

    def _tree(self, X: np.ndarray, y: np.ndarray, options: Options, seed: int) -> Node:
        steps, rng = self.steps, sampling.feature_generator(seed)
        k = steps.features_per_split(options.feature_fraction, X.shape[1], options.regression)
        best_split = offering(steps.best_split, gain=self._gain(options))

        def find_question(X: np.ndarray, y: np.ndarray, min_leaf: int) -> tuple | None:
            columns = steps.features_to_try(X, k, rng, steps.draw_features)
            return splits.find_question(X, y, min_leaf, dict.fromkeys(columns, best_split))

        return steps.grow(X, y, find_question, options.max_depth, options.min_leaf_size)

    def grow(self, X: np.ndarray, y: np.ndarray, options: Options) -> Grown:
        steps, (n, p), gain = self.steps, X.shape, self._gain(options)
        seeds = [steps.derive_seed(options.seed, t) for t in range(options.tree_count)]
        size, trees, bags, earned = steps.bag_size(options.sample_fraction, n), [], [], []
        for seed in seeds:
            rows = np.asarray(steps.bootstrap(n, size, sampling.bag_generator(seed)))
            trees.append(self._tree(X[rows], y[rows], options, seed))
            bags.append(sampling.bag_counts(rows, n))
            earned.append(np.reshape(list(gains(trees[-1], X[rows], y[rows], gain)), (-1, 3)))
        shares, in_bag = tree_shares(trees, X), np.array(bags)
        features, draws, gained = steps.pool_splits(earned).T
        importances = steps.impurity_importance(features.astype(int), draws, gained, p)
        return Grown(
            seeds=seeds,
            bags=in_bag,
            trees=trees,
            scores=np.asarray(steps.soft_vote(shares), float),
            oob_scores=np.asarray(steps.oob_scores(shares, in_bag), float),
            importances=np.asarray(importances, float),
        )

    def train(self, X: np.ndarray, y: np.ndarray, options: Options) -> Trained:
        from ...training.splitting import split_rows

        steps, (train, validation, test) = self.steps, split_rows(y, train_options(options))
        forest = self.grow(X[train], y[train], options)
        raw = np.asarray(steps.soft_vote(tree_shares(forest.trees, X)), float)

        def fit(scores: np.ndarray, labels: np.ndarray) -> Platt:
            targets = np.asarray(steps.platt_targets(labels), float)
            return steps.fit_sigmoid(scores, targets, steps.newton_step)

        rows = steps.calibration_rows(train, validation, test)
        curve = steps.calibrate(raw[rows], y[rows], options.calibrate, fit)
        probabilities = curve(raw) if curve else raw
        flagged = steps.decide(raw, probabilities, options.decision_threshold)
        auc = steps.oob_auc(y[train], forest.oob_scores)
        return Trained(
            train_rows=train,
            validation_rows=validation,
            test_rows=test,
            forest=forest,
            raw_scores=raw,
            probabilities=probabilities,
            oob_roc_auc=auc,
            warnings=["OutOfBagUnavailable"] if auc is None else [],
            confusion=metrics.confusion(y[test], flagged[test]),
        )

    def train_unset(self, X: np.ndarray, y: np.ndarray, options: Options) -> Trained:
        usual = replace(self.steps.defaults(), tree_count=options.tree_count, seed=options.seed)
        return self.train(X, y, usual)

    def defaults(self) -> dict[str, Any]:
        return asdict(self.steps.defaults())
