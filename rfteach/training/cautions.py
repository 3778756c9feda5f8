"""What makes a score misleading. Each check gives its warning, or None."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone

from ..models.tree import TreeClassifier, TreeRegressor
from ..steps.voting import winner
from .evidence import Caution, Scores
from .scoring import score_numbers

PROBE_ROWS = 5000  # a check that fits a model of its own uses no more rows than this


class Splits(NamedTuple):
    """The row numbers of the three parts of a table, counted from 0."""

    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray


def tiny_test_set(test: Scores) -> Caution | None:
    """Too few rows, in all or of one class, for the scores to be steady."""
    rarest = min(map(sum, test.confusion)) if test.confusion else test.rows
    if test.rows >= 30 and rarest >= 5:
        return None
    size = f"{rarest} of the rarest class" if test.rows >= 30 else f"{test.rows} of the rows"
    return Caution(
        "TinyTestSet",
        f"The test set has only {size}. Another seed may give very different scores.",
    )


def no_signal(test: Scores) -> Caution | None:
    """A test score that luck alone could have given."""
    if test.confusion and test.roc_auc is not None:
        sizes = [size for size in map(sum, test.confusion) if size]
        # The standard error of a useless model's AUC (Mann and Whitney), for each class.
        errors = [np.sqrt((test.rows + 1) / (12 * size * (test.rows - size))) for size in sizes]
        weak = test.roc_auc < 0.5 + 2 * np.mean(errors) / np.sqrt(len(sizes) - 1)
    else:
        weak = test.r2 is not None and test.r2 < 2 / test.rows
    message = "On the test rows the model is not clearly better than guessing."
    return Caution("NoSignal", message) if weak else None


def missing_values(X: pd.DataFrame) -> Caution | None:
    """Blanks, and words such as ? among numbers."""
    gaps = [f"{name} ({count:,})" for name, count in X.isna().sum().items() if count]
    message = f"Missing cells in {', '.join(gaps)}. Their rows are still used."
    return Caution("MissingValues", message) if gaps else None


def duplicate_rows(X: pd.DataFrame, y: np.ndarray, splits: Splits) -> Caution | None:
    """More than one test row in a hundred is a copy of a training row."""
    hashes = pd.util.hash_pandas_object(X, index=False) ^ pd.util.hash_array(y)
    copies = int(hashes.iloc[splits.test].isin(hashes.iloc[splits.train]).sum())
    if 100 * copies <= len(splits.test):
        return None
    return Caution(
        "DuplicateRows",
        f"{copies:,} of the {len(splits.test):,} test rows repeat a training row. "
        "If they are copies of one case, the scores are too good.",
    )


def target_leak(forest: Any, X: pd.DataFrame, y: np.ndarray, splits: Splits) -> Caution | None:
    """One of the most important columns is all that a single tree needs."""
    train, held = _some(splits.train), _some(np.append(splits.validation, splits.test))
    if len(held) < 20 or X.shape[1] == 1:
        return None
    by_class = hasattr(forest, "classes_")
    tree = (TreeClassifier if by_class else TreeRegressor)(random_state=0)
    for name in X.columns[np.argsort(-forest.feature_importances_, kind="stable")[:3]]:
        guess = tree.fit(X[[name]].iloc[train], y[train]).predict(X[[name]].iloc[held])
        if by_class:  # each class counts equally, or a rare event would make any column look good
            recalls = pd.Series(guess == y[held]).groupby(y[held]).mean()
            score = recalls.mean() if len(recalls) > 1 else 0
        else:
            score = score_numbers(y[held], guess).r2 or 0
        if score >= 0.98:
            return Caution(
                "TargetLeak",
                f"{name!r} alone gives the target away. If it is known only after the outcome, "
                "drop it.",
            )
    return None


def depth_limit(
    forest: Any, X: pd.DataFrame, y: np.ndarray, splits: Splits, scores: np.ndarray
) -> Caution | None:
    """A small forest with no depth limit clearly does better on the validation rows."""
    train, held = _some(splits.train), _some(splits.validation)
    if forest.max_depth is None or len(held) < 30:
        return None
    trees = min(forest.n_estimators, 25)
    deep = clone(forest).set_params(max_depth=None, n_estimators=trees, oob_score=False, verbose=0)
    guess = deep.fit(X.iloc[train], y[train]).predict(X.iloc[held])
    if hasattr(forest, "classes_"):
        what, now, then = "errors", winner(scores[held]) != y[held], guess != y[held]
    else:
        misses = np.array([scores[held, 0], guess]) - y[held]
        what, (now, then) = "squared error", (misses / (np.abs(misses).max() or 1)) ** 2
    saved = now.astype(float) - then
    if saved.mean() <= max(0.15 * now.mean(), 3 * saved.std() / np.sqrt(len(held))):
        return None
    return Caution(
        "DepthLimit",
        f"Trees with no depth limit cut the validation {what} by {saved.mean() / now.mean():.0%}. "
        f"Try a max_depth above {forest.max_depth}.",
    )


def _some(rows: np.ndarray) -> np.ndarray:
    return np.random.default_rng(0).permutation(rows)[:PROBE_ROWS]
