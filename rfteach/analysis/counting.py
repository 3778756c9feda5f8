"""Three ways to score every threshold of a column, each counting its work as it goes.

They are here to be read and compared, for classes and complete numeric columns only.
Labels are class numbers, from 0 up. The quick version is the engine.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Table, as_examples, check_choice, check_whole
from ..models.textbook_questions import best_question
from ..models.textbook_tree import annotate
from ..node import Node
from ..steps.growing import grow
from ..steps.impurity import gini
from ..steps.sampling import feature_generator, shuffle
from ..steps.splits import find_question, first_best, gain, midpoint
from ..steps.sweeps import gain_from_counts, tally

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
            yield threshold, gain(labels, goes_left)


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


def tally_and_sweep(
    distinct: np.ndarray, ranks: np.ndarray, labels: np.ndarray, work: Counter[str]
) -> Gains:
    """Tally the rows, then sweep with each slot as a group."""
    table, groups = tally(ranks, labels, len(distinct)), []
    work["rows"] += len(ranks)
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

    def search(name: str, rows: np.ndarray, *_: Any) -> tuple | None:
        return first_best(searches[name](rows, work))

    def find(X: np.ndarray, _: np.ndarray, min_leaf: int) -> tuple | None:
        rows, names = X[:, -1].astype(int), list(table)
        drawn: dict[int, Callable] = {
            at: partial(best_question, names[at], best_split=partial(search, names[at], rows))
            for at in shuffle(len(names), rng)
        }
        return find_question(X, labels[rows], min_leaf, drawn)

    # A last column of row numbers lets a node look up its rows' ranks.
    matrix = np.column_stack([*table.values(), np.arange(len(labels))])
    root = grow(matrix, np.eye(len(classes))[labels], find, max_depth, min_leaf=1)
    annotate(root, table, labels, gini)
    return root, work
