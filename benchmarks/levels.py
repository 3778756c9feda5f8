"""Questions about subsets of levels, beside target encoding: `python -m benchmarks.levels`.

Each table has three numeric columns and one of text. See docs/levels.md.
"""

from typing import Any
from unittest import mock

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.metrics import r2_score, roc_auc_score
from sklearn.model_selection import KFold
from sklearn.preprocessing import TargetEncoder

import rfteach as rf
from rfteach.steps import levels

TRAINING_ROWS, TEST_ROWS = 6000, 6000
SEEDS = range(101, 104)
TASKS = {"regression": 0, "2 classes": 2, "4 classes": 4}
FORESTS: dict[str, dict[str, Any]] = {
    "depth 6": {"max_depth": 6, "min_samples_leaf": 5, "max_features": 0.0},
    "full": {},
}

Examples = tuple[pd.DataFrame, np.ndarray]


def make_table(
    n_classes: int, n_levels: int, seed: int, effect: float = 1.0, interaction: float = 0.0
) -> Examples:
    """Towns of uneven size. `effect` is the spread of what they add; 0 classes means regression.

    `interaction` adds an effect whose sign is the town's times that of column `c`.
    """
    rng, n_rows = np.random.default_rng([seed, n_classes, n_levels]), TRAINING_ROWS + TEST_ROWS
    X = pd.DataFrame(rng.uniform(-2, 2, (n_rows, 3)), columns=list("abc"))
    sizes = rng.lognormal(0, 0.7, n_levels)
    town = rng.choice(n_levels, n_rows, p=sizes / sizes.sum())
    n_scores = n_classes if n_classes > 2 else 1
    phases = 2 * np.pi * np.arange(n_scores) / n_scores
    scores = np.sin(X[["a"]].to_numpy() + phases) + 0.5 * X[["b"]].to_numpy() * np.cos(phases)
    scores += effect * rng.laplace(0, 0.5**0.5, (n_levels, n_scores))[town]
    scores[:, 0] += interaction * (-1) ** town * np.sign(X["c"].to_numpy())
    X["town"] = np.char.add("T", town.astype(str))
    if n_classes > 2:
        return X, (scores + rng.gumbel(size=scores.shape)).argmax(axis=1)
    y = scores[:, 0] + rng.normal(size=n_rows)
    return X, (y > 0.5).astype(int) if n_classes else y


def score(y: np.ndarray, predicted: np.ndarray) -> float:
    """R², or ROC AUC; with many classes, the mean of each against the rest."""
    if predicted.ndim == 1:
        return float(r2_score(y, predicted))
    return float(np.mean([roc_auc_score(y == k, p) for k, p in enumerate(predicted.T)]))


def scores(X: Any, y: np.ndarray, **options: Any) -> tuple[float, float]:
    """A forest's held-out and out-of-bag scores."""
    train, test = slice(TRAINING_ROWS), slice(TRAINING_ROWS, None)
    options = {"oob_score": True, "random_state": 0} | options
    if y.dtype == float:
        regressor = rf.ForestRegressor(**options).fit(X[train], y[train])
        held_out, out_of_bag = regressor.predict(X[test]), regressor.oob_prediction_
    else:
        classifier = rf.ForestClassifier(**options).fit(X[train], y[train])
        held_out, out_of_bag = classifier.predict_proba(X[test]), classifier.oob_decision_function_
    return score(y[test], held_out), score(y[train], out_of_bag)


def target_encoded(X: pd.DataFrame, y: np.ndarray) -> np.ndarray:
    """The table with the towns' means, cross-fitted on the training rows, in place of the towns."""
    encoder = TargetEncoder(cv=KFold(5, shuffle=True, random_state=0))
    columns = make_column_transformer((encoder, ["town"]), remainder="passthrough")
    train = columns.fit_transform(X[:TRAINING_ROWS], y[:TRAINING_ROWS])
    return np.vstack([train, columns.transform(X[TRAINING_ROWS:])])


def one_at_a_time(X: pd.DataFrame, y: np.ndarray, **options: Any) -> float:
    """The held-out score of a forest that only ever asks "is it this level?"."""
    with mock.patch.object(levels, "STANDARD_ERRORS", np.inf):
        return scores(X, y, **options)[0]


def compare(title: str, cases: list[tuple[str, int]], **table: float) -> None:
    """Print each case's scores, as means over the seeds."""
    rows = []
    for task, n_levels in cases:
        for seed in SEEDS:
            X, y = make_table(TASKS.get(task, 10), n_levels, seed, **table)
            for forest, options in FORESTS.items():
                ours, out_of_bag = scores(X, y, **options)
                row = {"task": task, "levels": n_levels, "forest": forest, "ours": ours}
                row["out of bag"] = out_of_bag
                row["target encoding"] = scores(target_encoded(X, y), y, **options)[0]
                row["one at a time"] = one_at_a_time(X, y, **options)
                if table == {"effect": 0}:
                    row["no column"] = scores(X.drop(columns="town"), y, **options)[0]
                rows.append(row)
    means = pd.DataFrame(rows).groupby(["task", "levels", "forest"], sort=False).mean()
    print(title, means.round(3).to_string(), sep="\n", end="\n\n", flush=True)


def main() -> None:
    compare("Levels that matter", [(t, n) for t in TASKS for n in (5, 50, 400, 1500, 5000)])
    compare("Levels of noise", [(t, n) for t in TASKS for n in (20, 1000, 5000)], effect=0)
    compare("Only with another column", [(t, 10) for t in TASKS], effect=0, interaction=1.5)
    compare("Twice the effect", [("regression", 5000), ("10 classes", 100)], effect=2)


if __name__ == "__main__":
    main()
