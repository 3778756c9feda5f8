"""Three ways to score every threshold of a column, each counting its work as it goes.

They are here to be read and compared, for classes and complete numeric columns only.
Labels are class numbers, from 0 up. The quick version is the engine.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .growing import Node, grow, must_stop
from .impurity import gini
from .inputs import Table, as_examples, check_choice, check_whole
from .questions import Question, midpoint
from .sampling import draw_features, feature_generator
from .splits import Split, first_best, gain

METHODS = BRUTE, SORT, TALLY = "brute force", "sort and sweep", "tally and sweep"

T = TypeVar("T")
Gains = Iterator[tuple[float, float]]  # thresholds from low to high, each with its gain
Search = Callable[[np.ndarray, Counter[str]], Gains]


def visit(rows: Iterable[T], work: Counter[str]) -> Iterator[T]:
    """The same rows, counted as they are used."""
    for row in rows:
        work["rows"] += 1
        yield row


def sort_rows(values: np.ndarray, work: Counter[str]) -> list[int]:
    """`np.argsort` with its comparisons counted: sort each half, then merge the two."""
    numbers = values.tolist()

    def sort(rows: list[int]) -> list[int]:
        if len(rows) < 2:
            return rows
        low, high, merged = sort(rows[: len(rows) // 2]), sort(rows[len(rows) // 2 :]), []
        while low and high:
            work["comparisons"] += 1
            merged.append((low if numbers[low[-1]] > numbers[high[-1]] else high).pop())
        return low + high + merged[::-1]

    return sort(list(range(len(numbers))))


def brute_force(values: np.ndarray, labels: np.ndarray, work: Counter[str]) -> Gains:
    """Ask every row every question."""
    for lower, upper in pairwise(values[sort_rows(values, work)]):
        if lower < upper:
            threshold = midpoint(lower, upper)
            goes_left = values <= threshold
            work["rows"] += len(goes_left)
            yield threshold, gain(labels, goes_left, gini)


def gain_from_counts(left: ArrayLike, total: ArrayLike) -> float:
    """Gini gain from each class's count on the left and in the whole node. No row is needed."""
    left, total = np.asarray(left), np.asarray(total)
    if left.shape != total.shape:
        raise ValueError(f"left has {left.size} counts, but total has {total.size} classes")
    if (left > total).any():
        raise ValueError("left exceeds total, which must count the rows of both sides")
    after = sum((side**2).sum() / side.sum() for side in (left, total - left) if side.any())
    return max(0.0, float(after / total.sum() - (total**2).sum() / total.sum() ** 2))


def sweep(groups: Iterable[tuple[float, np.ndarray]], total: np.ndarray) -> Gains:
    """Move groups left, in order. A group is a value, and its count of each class."""
    left = np.zeros_like(total)
    for (lower, counts), (upper, _) in pairwise(groups):
        left += counts
        if lower < upper:
            yield midpoint(lower, upper), gain_from_counts(left, total)


def sort_and_sweep(values: np.ndarray, labels: np.ndarray, work: Counter[str]) -> Gains:
    """Sort the rows, then sweep with each row as a group of its own."""
    total, order = np.bincount(labels), sort_rows(values, work)
    one_of = np.eye(len(total), dtype=int)
    return sweep(((values[row], one_of[labels[row]]) for row in visit(order, work)), total)


def rank(values: np.ndarray, work: Counter[str]) -> tuple[np.ndarray, np.ndarray]:
    """The distinct values in order, and each row's position among them."""
    distinct: list[float] = []
    ranks = np.empty(len(values), dtype=int)
    for row in visit(sort_rows(values, work), work):
        if not distinct or values[row] > distinct[-1]:
            distinct.append(values[row])
        ranks[row] = len(distinct) - 1
    return np.array(distinct), ranks


def tally(ranks: np.ndarray, labels: np.ndarray, n_slots: int, work: Counter[str]) -> np.ndarray:
    """Count the rows into a table with a slot for each rank, and in it a count for each class."""
    table = np.zeros((n_slots, labels.max() + 1), dtype=int)
    for row in visit(range(len(ranks)), work):
        table[ranks[row], labels[row]] += 1
    return table


def tally_and_sweep(
    distinct: np.ndarray, ranks: np.ndarray, labels: np.ndarray, work: Counter[str]
) -> Gains:
    """Tally the rows, then sweep with each slot as a group."""
    table, groups = tally(ranks, labels, len(distinct), work), []
    for slot, used in enumerate(table.sum(axis=1).tolist()):
        work["used slots" if used else "empty slots"] += 1
        if used:
            groups.append((distinct[slot], table[slot]))
    return sweep(groups, np.bincount(labels))


def prepare(method: str, values: np.ndarray, labels: np.ndarray, work: Counter[str]) -> Search:
    """Do what a method does once for a column. Returns what it does for each node's rows."""
    check_choice("method", method, METHODS)
    if method == TALLY:
        distinct, ranks = rank(values, work)
        return lambda rows, work: tally_and_sweep(distinct, ranks[rows], labels[rows], work)
    search = brute_force if method == BRUTE else sort_and_sweep
    return lambda rows, work: search(values[rows], labels[rows], work)


def as_plain(X: Any, y: ArrayLike) -> tuple[Table, np.ndarray, np.ndarray]:
    """Complete numeric columns, the classes, and each row's class number."""
    table, labels = as_examples(X, y)
    for name, column in table.items():
        if column.dtype == object or np.isnan(column).any():
            raise ValueError(f"Column {name!r} must hold numbers, with none missing")
    return table, *np.unique(labels, return_inverse=True)


def counted_tree(
    X: Any, y: ArrayLike, method: str, max_depth: int | None = None, seed: int = 0
) -> tuple[Node, Counter[str]]:
    """The tree that `grow_tree` grows, and the work that this method's searches took."""
    if max_depth is not None:
        check_whole("max_depth", max_depth, least=1)
    table, classes, labels = as_plain(X, y)
    rng, work = feature_generator(seed), Counter[str]()
    searches = {name: prepare(method, column, labels, work) for name, column in table.items()}

    def choose(X: Table, rows: np.ndarray, depth: int) -> Split | None:
        if must_stop(labels[rows], depth, max_depth, min_leaf=1):
            return None
        best = first_best(
            Split(Question(name, "<=", float(threshold)), gained)
            for name in draw_features(X, len(X), rng)
            for threshold, gained in searches[name](rows, work)
        )
        if best is None:
            return None
        column = X[best.question.feature]
        larger = bool(best.question.ask(column).mean() >= 0.5)
        margin = float(np.abs(column - best.question.value).min())
        return Split(replace(best.question, missing_left=larger, margin=margin), best.gain)

    def shares(rows: np.ndarray) -> np.ndarray:
        return np.bincount(labels[rows], minlength=len(classes)) / len(rows)

    # Row numbers stand in for the labels, so that a node can look up its rows' ranks.
    return grow(table, np.arange(len(labels)), choose, shares), work
