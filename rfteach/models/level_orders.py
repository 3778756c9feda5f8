"""Tally a batch of bags by level, and order each tree's levels as `steps.levels` says.

The batch is for speed. The textbook's is a single tree. For speed too, neighbouring columns of
few levels share one tally, which then has a line for each column and tree.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import groupby
from typing import TypeVar

import numpy as np

from ..steps.levels import correlation_beyond_chance, level_places, level_scores

Name = TypeVar("Name")
FEW_LEVELS, MOST_SHARING = 32, 16  # for columns to share a tally, and how many may


def level_generator(tree_seed: int) -> np.random.Generator:
    """The random numbers that order one tree's levels."""
    return np.random.default_rng([tree_seed % 2**32, 1])


def sharing_a_tally(n_levels: Mapping[Name, int]) -> Iterator[list[Name]]:
    """The columns in their order, in runs."""
    for few, run in groupby(n_levels, lambda name: n_levels[name] <= FEW_LEVELS):
        names, size = list(run), MOST_SHARING if few else 1
        yield from (names[first : first + size] for first in range(0, len(names), size))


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
    if not columns:
        return orders
    # Here, so that a textbook tree on numbers does not wait for numba to load.
    from .engine.level_tallies import DistinctRows, tally_classes, tally_numbers

    generator = cache(lambda tree: level_generator(seeds[tree]))  # one for all of a tree's columns
    count, bags = tally_classes if by_class else tally_numbers, DistinctRows.of(in_bag)
    for names in sharing_a_tally({name: n_levels[name] for name in columns}):
        most_levels = max(n_levels[name] for name in names)
        tally = count([columns[name] for name in names], most_levels + 1, y, bags)
        correlation = correlation_beyond_chance(tally)
        if passed := np.flatnonzero(correlation).tolist():
            tally, lines = tally.of(passed), [divmod(line, len(seeds)) for line in passed]
            rngs = [generator(tree) for _, tree in lines]
            places = level_places(level_scores(tally, correlation[passed], rngs), tally.rows > 0)
            for (at, tree), own in zip(lines, places, strict=True):
                orders[tree][names[at]] = own[: n_levels[names[at]] + 1]
    return orders
