"""What makes a score misleading. Each check gives its warning, or None."""

from typing import Any

import numpy as np
import pandas as pd

from ..models.tree import TreeClassifier, TreeRegressor
from .examples import Examples
from .facts import Caution, Scores
from .forests import some
from .scoring import events, score_numbers
from .splitting import Relation, Splits
from .uncertainty import auc_of, interval, unexplained


def tiny_test_set(test: Scores) -> Caution | None:
    """Too few rows, in all or of one class, for the scores to be steady."""
    rarest = min(map(sum, test.confusion)) if test.confusion else test.rows
    if test.rows >= 30 and rarest >= 5:
        return None
    size = f"{rarest} of the rarest class" if test.rows >= 30 else f"{test.rows} of the rows"
    message = f"The test set has only {size}. Another seed may give very different scores."
    return Caution("TinyTestSet", message)


def no_question(forest: Any) -> Caution | None:
    """The leaf size left the trees nothing to ask."""
    if forest.min_samples_leaf == 1 or not forest.trees_.is_leaf.all():
        return None
    least = forest.min_samples_leaf
    message = f"No question leaves {least} draws on each side, so no tree asked one."
    return Caution("NoSignal", f"{message} Try a smaller min_leaf_size.")


def no_signal(
    data: Examples,
    splits: Splits,
    relation: Relation,
    raw: np.ndarray,
    intervals: dict[str, list[float]],
) -> Caution | None:
    """The score's interval reaches down to guessing, on the test rows or on all held-out rows."""
    name, guessing = ("roc_auc", 0.5) if data.classes else ("r2", 0)
    if name not in intervals:
        return None
    if intervals[name][0] <= guessing:
        return Caution(
            "NoSignal", "On the test rows the model is not clearly better than guessing."
        )
    held = np.append(splits.validation, splits.test)
    y, clusters = data.y[held], relation.clusters(held)
    if data.classes:
        auc = auc_of(y, raw[held], events(len(data.classes), data.positive))
        weak = auc and (ends := interval(auc, clusters)) and ends[0] <= 0.5
    else:
        error = unexplained(y, raw[held, 0])
        weak = error and (ends := interval(error, clusters)) and ends[1] >= 1
    message = (
        "The test score may be luck: with the validation rows, it is no clear gain on guessing."
    )
    return Caution("NoSignal", message) if weak else None


def missing_values(X: pd.DataFrame) -> Caution | None:
    """Blanks, and words such as ? among numbers."""
    gaps = [f"{name} ({count:,})" for name, count in sorted(X.isna().sum().items()) if count]
    message = f"Missing cells in {', '.join(gaps)}. Their rows are still used."
    return Caution("MissingValues", message) if gaps else None


def duplicate_rows(X: pd.DataFrame, y: np.ndarray, splits: Splits) -> Caution | None:
    """More than one test row in a hundred is a copy of a training row."""
    hashes = pd.util.hash_pandas_object(X, index=False) ^ pd.util.hash_array(y)
    copies = int(hashes.iloc[splits.test].isin(hashes.iloc[splits.train]).sum())
    if 100 * copies <= len(splits.test):
        return None
    seen = f"{copies:,} of the {len(splits.test):,} test rows repeat a training row."
    advice = "If they are copies of one case, the scores are too good."
    return Caution("DuplicateRows", f"{seen} {advice}")


def target_leak(
    ranked: list[str], X: pd.DataFrame, y: np.ndarray, splits: Splits, by_class: bool
) -> Caution | None:
    """One of the most important columns is all that a single tree needs."""
    train, held = some(splits.train), some(np.append(splits.validation, splits.test))
    if len(held) < 20 or X.shape[1] == 1:
        return None
    tree = (TreeClassifier if by_class else TreeRegressor)(random_state=0)
    for name in ranked[:3]:
        guess = tree.fit(X[[name]].iloc[train], y[train]).predict(X[[name]].iloc[held])
        if by_class:  # each class counts equally, or a rare event would make any column look good
            recalls = pd.Series(guess == y[held]).groupby(y[held]).mean()
            score = recalls.mean() if len(recalls) > 1 else 0
        else:
            score = score_numbers(y[held], guess).r2 or 0
        if score >= 0.98:
            advice = "If it is known only after the outcome, drop it."
            return Caution("TargetLeak", f"{name!r} alone gives the target away. {advice}")
    return None
