"""Which question is best?"""

from collections.abc import Callable, Iterable
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import as_labels, as_mask
from . import impurity

TOLERANCE = 1e-12  # gains closer than this are a tie, whatever rounding made of them


def gain(labels: np.ndarray, goes_left: np.ndarray, measure: Callable = impurity.gini) -> float:
    """The parent's impurity less its children's, each weighted by its share of the rows."""
    children = [labels[goes_left], labels[~goes_left]]
    after = sum(len(child) / len(labels) * measure(child) for child in children if len(child))
    return max(0.0, measure(labels) - after)  # only rounding can make it negative


def gini_gain(labels: ArrayLike, goes_left: ArrayLike) -> float:
    """The Gini impurity that a split removes: 0 if it helps not at all.

    Args:
        labels: A class for each row.
        goes_left: True, or 1, for each row that goes to the left child.
    """
    labels = as_labels(labels)
    return gain(labels, as_mask(goes_left, len(labels), "goes_left"))


def midpoint(lower: float, upper: float) -> float:
    """The threshold between two neighbouring values."""
    middle = lower / 2 + upper / 2  # halved first, so that the sum cannot overflow
    return middle if middle < upper else lower  # rounding must not carry it onto `upper`


def first_best(candidates: Iterable[tuple]) -> tuple | None:
    """The candidate whose last entry, its gain, is greatest; among ties, the first."""
    best = None
    for candidate in candidates:
        if best is None or candidate[-1] > best[-1] + TOLERANCE:
            best = candidate
    return best


def best_split(
    values: np.ndarray, labels: np.ndarray, min_leaf: int = 1, gain: Callable = gini_gain
) -> tuple[float, float] | None:
    """(threshold, gain) of the best question `values <= threshold`, or None if there is none."""
    candidates = []
    for lower, upper in pairwise(np.unique(values[~np.isnan(values)]).tolist()):
        threshold = midpoint(lower, upper)
        goes_left = values <= threshold
        if min(goes_left.sum(), (~goes_left).sum()) >= min_leaf:
            candidates.append((threshold, gain(labels, goes_left)))
    return first_best(candidates)


def find_question(
    X: np.ndarray, y: np.ndarray, min_leaf: int, searches: dict[int, Callable] | None = None
) -> tuple | None:
    """The column and threshold of greatest gain, or None if no split is allowed.

    `searches` gives the columns to try, in order, each with what does `best_split` for it.
    """
    searches = searches or dict.fromkeys(range(X.shape[1]), best_split)
    found = {column: search(X[:, column], y, min_leaf) for column, search in searches.items()}
    best = first_best((column, *split) for column, split in found.items() if split is not None)
    return best and best[:-1]
