"""The same search in one pass, with running totals. Labels are class numbers, from 0 up."""

from importlib import import_module

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import as_counts
from .splits import first_best, midpoint


def gain_from_counts(left: ArrayLike, total: ArrayLike) -> float:
    """Gini gain from each class's count on the left and in the whole node. No row is needed."""
    left, total = as_counts(left, total)
    after = sum((side**2).sum() / side.sum() for side in (left, total - left) if side.any())
    return max(0.0, float(after / total.sum() - (total**2).sum() / total.sum() ** 2))


def running_split(
    values: np.ndarray, labels: np.ndarray, min_leaf: int = 1
) -> tuple[float, float] | None:
    """What `best_split` gives, found by moving the rows left one by one, in order of value."""
    order = np.argsort(values)
    values, labels, total = values[order], labels[order], np.bincount(labels)
    left, candidates = np.zeros_like(total), []
    for i in range(len(values) - 1):
        left[labels[i]] += 1
        if values[i] < values[i + 1] and min_leaf <= i + 1 <= len(values) - min_leaf:
            candidates.append((midpoint(values[i], values[i + 1]), gain_from_counts(left, total)))
    return first_best(candidates)


def tally(ranks: np.ndarray, labels: np.ndarray, n_slots: int, n_classes: int = 0) -> np.ndarray:
    """Count the rows into a table with a slot for each rank, and in it a count for each class."""
    table = np.zeros((n_slots, n_classes or labels.max() + 1), dtype=int)
    for rank, label in zip(ranks, labels, strict=True):
        table[rank, label] += 1
    return table


def __getattr__(name: str) -> object:
    """Learners' copies of lesson 15 look here for the searches that count their work."""
    if name not in ("METHODS", "brute_force", "counted_tree", "rank", "sort_and_sweep", "sweep"):
        raise AttributeError(f"No step is called {name!r}")
    return getattr(import_module("rfteach.analysis.counting"), name)
