"""Put a column's levels in order, so that one threshold can ask about many of them.

L levels can be divided in 2^(L-1) - 1 ways, but in a good order only L - 1 cuts need trying.
The order is learnt from the labels, so it can fit noise: hence the test and the shrinking.

Each tree has its own order, and a line of each table here. No line depends on another.
`models/level_orders.py` tallies the bags, and calls the last three functions in turn.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

FEWEST_LEVELS = 4  # with fewer, "is it this level?" already makes every division
STANDARD_ERRORS = 4  # how far beyond chance the levels must differ


class Tally(NamedTuple):
    """For each tree and level: its rows, and their targets' deviations from the tree's mean."""

    rows: np.ndarray  # trees by levels
    sums: np.ndarray  # trees by levels by classes; one class in regression
    squares: np.ndarray  # trees by levels
    dimensions: np.ndarray  # by tree: in how many independent ways a target deviates, in effect

    def of(self, trees: list[int]) -> "Tally":
        """The lines of these trees."""
        return Tally(*(part[trees] for part in self))


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Multiply, and add up over the classes."""
    return np.einsum("...c,...c->...", a, b)


def correlation_beyond_chance(tally: Tally) -> np.ndarray:
    """How alike two rows of one level are (the intraclass correlation); 0 if it may be chance."""
    n_rows, n_levels = tally.rows.sum(axis=1), np.count_nonzero(tally.rows, axis=1)
    rows = tally.rows.clip(1)  # like a lone row, an absent level has no pairs
    repeats, variance = n_rows - n_levels, tally.squares.sum(axis=1) / n_rows.clip(1)
    testable = (n_levels >= FEWEST_LEVELS) & (repeats > 0) & (variance > 0)
    pair_products = dot(tally.sums, tally.sums) - tally.squares  # of each row with its fellows
    with np.errstate(divide="ignore", invalid="ignore"):  # only where it is not testable
        correlation = (pair_products / rows).sum(axis=1) / (repeats * variance)
        standard_error = np.sqrt(2 * (1 - 1 / rows).sum(axis=1) / tally.dimensions) / repeats
    beyond_chance = testable & (correlation > STANDARD_ERRORS * standard_error)
    return np.where(beyond_chance, correlation.clip(max=1), 0)


def level_scores(
    tally: Tally, correlation: np.ndarray, rngs: Sequence[np.random.Generator]
) -> np.ndarray:
    """Each level's mean deviation, shrunk towards 0 the more, the fewer rows it rests on."""
    rows, present, correlation = tally.rows.clip(1), tally.rows > 0, correlation[:, None]
    reliability = rows * correlation / (1 + (rows - 1) * correlation)
    shrunk = tally.sums * (reliability / rows)[..., None]
    scores, by_class = shrunk[..., 0], shrunk.shape[2] > 1
    # Random numbers: one to draw a level, if there are classes, and one for each level present.
    wanted = np.column_stack([np.full(len(rows), by_class), present])
    luck, amounts = np.ones(wanted.shape), wanted.sum(axis=1).tolist()
    luck[wanted] = np.concatenate([rng.random(n) for rng, n in zip(rngs, amounts, strict=True)])
    if by_class:  # how far does each level lean the way that one of them does?
        spread = (rows * dot(shrunk, shrunk)).cumsum(axis=1)  # one is drawn in proportion to this
        drawn = (spread / spread[:, -1:] > luck[:, :1]).argmax(axis=1)
        scores = dot(shrunk, shrunk[np.arange(len(drawn)), drawn, None])
    largest = np.abs(scores).max(axis=1, keepdims=True)
    scores = np.round(scores / largest, 9)  # so that rounding settles no tie
    # A tree believes its order, however small the scores. So an unreliable level is left at 0 in
    # some trees, and the vote does the shrinking. Most of all a lone row: its score is its label.
    chance_kept = np.where(rows > 1, 2 * reliability, reliability)
    return np.where(luck[:, 1:] < chance_kept, scores, 0)


def level_places(scores: np.ndarray, present: np.ndarray) -> np.ndarray:
    """Each level's place by score. Absent levels share the place of the most average level."""
    scores = np.where(present, scores, np.inf)
    order, places = np.argsort(scores, axis=1, kind="stable"), np.empty(scores.shape, np.uint32)
    np.put_along_axis(places, order, np.arange(scores.shape[1]), axis=1)
    distances = np.abs(np.take_along_axis(scores, order, axis=1))
    nearest_so_far = (distances == distances.min(axis=1, keepdims=True)).cumsum(axis=1)
    middle_one = (nearest_so_far > nearest_so_far[:, -1:] // 2).argmax(axis=1)
    np.copyto(places, middle_one[:, None], "unsafe", where=~present)
    return places
