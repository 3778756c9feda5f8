"""Tally a batch of bags by level, and order each tree's levels as `steps.levels` says.

The batch is for speed. The textbook's is a single tree.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TypeVar

import numpy as np
from scipy import sparse

from ..steps.levels import Tally, correlation_beyond_chance, dot, level_places, level_scores

Name = TypeVar("Name")


def level_generator(tree_seed: int) -> np.random.Generator:
    """The random numbers that order one tree's levels."""
    return np.random.default_rng([tree_seed % 2**32, 1])


def add_up(cells: np.ndarray, n_cells: int, *tables: np.ndarray) -> list[np.ndarray]:
    """Tables of rows by trees, each added up into one of trees by cells. A row has one cell."""
    n_rows = len(cells)
    entries = np.ones(n_rows, tables[0].dtype), cells, np.arange(n_rows + 1)
    membership = sparse.csc_array(entries, shape=(n_cells, n_rows))
    return [np.ascontiguousarray((membership @ table).T) for table in tables]


def tally_numbers(codes: np.ndarray, n_levels: int, y: np.ndarray, in_bag: np.ndarray) -> Tally:
    """The tally of a numeric target. `in_bag`, rows by trees, is 1 for the rows that count."""
    firsts = y[in_bag.argmax(axis=0)]  # measured from one of its rows, an offset cancels exactly
    steps = ((y - firsts[:, None]) * in_bag.T).T
    rows, sums, squares = add_up(codes, n_levels, in_bag, steps, steps**2)
    mean = sums.sum(axis=1, keepdims=True) / rows.sum(axis=1, keepdims=True).clip(1)
    sums, squares = sums - rows * mean, squares - mean * (2 * sums - rows * mean)
    return Tally(rows, sums[..., None], squares, np.ones(len(rows)))


def tally_classes(codes: np.ndarray, n_levels: int, y: np.ndarray, in_bag: np.ndarray) -> Tally:
    """The same for class numbers: a row's target is 1 for its class and 0 for the others."""
    n_classes = y.max() + 1
    (counts,) = add_up(codes * n_classes + y, n_levels * n_classes, in_bag)
    counts = counts.astype(np.int64).reshape(-1, n_levels, n_classes)
    rows = np.einsum("tlc->tl", counts)
    shares = np.einsum("tlc->tc", counts) / rows.sum(axis=1, keepdims=True).clip(1)
    purity = dot(shares, shares)
    sums = counts - rows[..., None] * shares[:, None]
    squares = dot(counts, (1 - 2 * shares + purity[:, None])[:, None])
    return Tally(rows, sums, squares, (1 / purity.clip(1 / n_classes) - 1).clip(1))


def order_levels(
    columns: Mapping[Name, np.ndarray],
    n_levels: Mapping[Name, int],
    y: np.ndarray,
    by_class: bool,
    in_bag: np.ndarray,
    seeds: Sequence[int],
) -> list[dict[Name, np.ndarray]]:
    """For each tree, the places of the levels in each column that is worth ordering.

    A column numbers the level of each row, with -1 for missing. `in_bag`, trees by rows, is true
    for the distinct rows of each bag. An order has one extra place at the end, which stands for
    any level never seen.
    """
    orders: list[dict[Name, np.ndarray]] = [{} for _ in seeds]
    generator = cache(lambda tree: level_generator(seeds[tree]))  # one for all of a tree's columns
    by_row = np.ascontiguousarray(in_bag.T, np.int32 if by_class else float)
    count = tally_classes if by_class else tally_numbers
    for name, codes in columns.items():
        if codes.max() < 0:
            continue
        known = codes >= 0 if codes.min() < 0 else slice(None)
        tally = count(codes[known], n_levels[name] + 1, y[known], by_row[known])
        correlation = correlation_beyond_chance(tally)
        if passed := np.flatnonzero(correlation).tolist():
            tally = tally.of(passed)
            scores = level_scores(tally, correlation[passed], [generator(tree) for tree in passed])
            for tree, places in zip(passed, level_places(scores, tally.rows > 0), strict=True):
                orders[tree][name] = places
    return orders
