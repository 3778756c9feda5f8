"""Tally a batch of bags by level, and order each tree's levels as `steps.levels` says.

The batch is for speed. The textbook's is a single tree.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TypeVar

import numpy as np

from ..steps.levels import Tally, correlation_beyond_chance, dot, level_places, level_scores

Name = TypeVar("Name")
Shape = tuple[int, int]  # how many trees, and how many levels


def level_generator(tree_seed: int) -> np.random.Generator:
    """The random numbers that order one tree's levels."""
    return np.random.default_rng([tree_seed % 2**32, 1])


def tally_numbers(trees: np.ndarray, codes: np.ndarray, y: np.ndarray, shape: Shape) -> Tally:
    """The tally of a numeric target. The arrays list the first tree's rows, then the next one's."""
    cells = trees * shape[1] + codes

    def add_up(values: np.ndarray | None = None) -> np.ndarray:
        return np.bincount(cells, values, shape[0] * shape[1]).reshape(shape)

    rows = add_up()
    sizes = rows.sum(axis=1)
    firsts = y.take(sizes.cumsum() - sizes, mode="clip")
    deviations = y - firsts.repeat(sizes)  # first, so that an offset cancels exactly
    deviations -= (add_up(deviations).sum(axis=1) / sizes.clip(1)).repeat(sizes)
    return Tally(rows, add_up(deviations)[..., None], add_up(deviations**2), np.ones(shape[0]))


def tally_classes(trees: np.ndarray, codes: np.ndarray, y: np.ndarray, shape: Shape) -> Tally:
    """The same for class numbers: a row's target is 1 for its class and 0 for the others."""
    n_classes = y.max() + 1
    cells = (trees * shape[1] + codes) * n_classes + y
    counts = np.bincount(cells, minlength=shape[0] * shape[1] * n_classes).reshape(*shape, -1)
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
    trees = np.arange(len(seeds)).repeat(np.count_nonzero(in_bag, axis=1))
    rows = np.flatnonzero(in_bag) - trees * len(y)
    targets, count = y[rows], tally_classes if by_class else tally_numbers
    for name, column in columns.items():
        codes, shape = column[rows], (len(seeds), n_levels[name] + 1)
        if codes.max() < 0:
            continue
        known = codes >= 0 if column.min() < 0 else slice(None)
        tally = count(trees[known], codes[known], targets[known], shape)
        correlation = correlation_beyond_chance(tally)
        if passed := np.flatnonzero(correlation).tolist():
            tally = tally.of(passed)
            scores = level_scores(tally, correlation[passed], [generator(tree) for tree in passed])
            for tree, places in zip(passed, level_places(scores, tally.rows > 0), strict=True):
                orders[tree][name] = places
    return orders
