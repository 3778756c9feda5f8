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


def add_up(cells: np.ndarray, n_cells: int, terms: np.ndarray) -> np.ndarray:
    """The rows of `terms`, each added to its cell. The cells come out as the last axis."""
    entries = np.ones(len(cells), terms.dtype), cells, np.arange(len(cells) + 1)
    membership = sparse.csc_array(entries, shape=(n_cells, len(cells)))
    return np.ascontiguousarray((membership @ terms).T)


def terms_of(y: np.ndarray, in_bag: np.ndarray, by_class: bool) -> np.ndarray:
    """What each row adds to each tree's tally: 1, and for a number its step and that squared.

    A step is measured from the bag's first target, so that an offset cancels exactly.
    """
    if by_class:
        return np.ascontiguousarray(in_bag.T, np.int32)
    steps = (y - y[in_bag.argmax(axis=1), None]) * in_bag
    return np.ascontiguousarray(np.vstack([in_bag, steps, steps**2]).T)


def tally_numbers(codes: np.ndarray, n_levels: int, y: np.ndarray, terms: np.ndarray) -> Tally:
    """The tally of a numeric target."""
    rows, sums, squares = np.split(add_up(codes, n_levels, terms), 3)
    mean = sums.sum(axis=1, keepdims=True) / rows.sum(axis=1, keepdims=True).clip(1)
    sums, squares = sums - rows * mean, squares - mean * (2 * sums - rows * mean)
    return Tally(rows, sums[..., None], squares, np.ones(len(rows)))


def tally_classes(codes: np.ndarray, n_levels: int, y: np.ndarray, terms: np.ndarray) -> Tally:
    """The same for class numbers: a row's target is 1 for its class and 0 for the others."""
    n_classes = y.max() + 1
    counts = add_up(codes * n_classes + y, n_levels * n_classes, terms)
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
    count, terms = tally_classes if by_class else tally_numbers, terms_of(y, in_bag, by_class)
    for name, codes in columns.items():
        if (known := codes >= 0).all():
            tally = count(codes, n_levels[name] + 1, y, terms)
        elif known.any():
            own_terms = terms_of(y[known], in_bag[:, known], by_class)
            tally = count(codes[known], n_levels[name] + 1, y[known], own_terms)
        else:
            continue
        correlation = correlation_beyond_chance(tally)
        if passed := np.flatnonzero(correlation).tolist():
            tally = tally.of(passed)
            scores = level_scores(tally, correlation[passed], [generator(tree) for tree in passed])
            for tree, places in zip(passed, level_places(scores, tally.rows > 0), strict=True):
                orders[tree][name] = places
    return orders
