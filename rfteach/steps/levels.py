"""Put a column's levels in order, so that one threshold can ask about many of them.

L levels can be divided in 2^(L-1) - 1 ways, but in a good order only L - 1 cuts need trying.
The order is learnt from the labels, so it can fit noise: hence the test and the shrinking.
"""

from typing import NamedTuple

import numpy as np

FEWEST_LEVELS = 4  # with fewer, "is it this level?" already makes every division
STANDARD_ERRORS = 4  # how far beyond chance the levels must differ


class Tally(NamedTuple):
    """For each level: its rows, and their targets' deviations from the overall mean."""

    rows: np.ndarray
    sums: np.ndarray  # levels by classes; one column in regression
    squares: np.ndarray
    dimensions: float  # in how many independent ways a target can deviate, in effect


def level_generator(tree_seed: int) -> np.random.Generator:
    """The random numbers that order one tree's levels."""
    return np.random.default_rng([tree_seed % 2**32, 1])


def tally_numbers(codes: np.ndarray, y: np.ndarray) -> Tally:
    """The tally of a numeric target."""
    deviations = y - y[0]  # first, so that an offset cancels exactly
    deviations = deviations - deviations.mean()
    sums, squares = np.bincount(codes, deviations), np.bincount(codes, deviations**2)
    return Tally(np.bincount(codes), sums[:, np.newaxis], squares, dimensions=1)


def tally_classes(codes: np.ndarray, y: np.ndarray) -> Tally:
    """The same for class numbers: a row's target is 1 for its class and 0 for the others."""
    shape = codes.max() + 1, y.max() + 1
    counts = np.bincount(codes * shape[1] + y, minlength=shape[0] * shape[1]).reshape(shape)
    rows, shares = counts.sum(axis=1), counts.sum(axis=0) / len(y)
    purity = shares @ shares
    squares = counts @ (1 - 2 * shares + purity)
    return Tally(rows, counts - rows[:, np.newaxis] * shares, squares, max(1, 1 / purity - 1))


def correlation_beyond_chance(tally: Tally) -> float:
    """How alike two rows of one level are (the intraclass correlation); 0 if it may be chance."""
    rows, variance = tally.rows, tally.squares.sum() / tally.rows.sum()
    repeats = rows.sum() - len(rows)
    if not repeats or not variance:
        return 0.0
    pair_products = (tally.sums**2).sum(axis=1) - tally.squares  # of each row with its fellows
    correlation = (pair_products / rows).sum() / (repeats * variance)
    standard_error = np.sqrt(2 * (1 - 1 / rows).sum() / tally.dimensions) / repeats
    return min(correlation, 1.0) if correlation > STANDARD_ERRORS * standard_error else 0.0


def level_scores(tally: Tally, correlation: float, rng: np.random.Generator) -> np.ndarray:
    """Each level's mean deviation, shrunk towards 0 the more, the fewer rows it rests on."""
    rows = tally.rows
    reliability = rows * correlation / (1 + (rows - 1) * correlation)
    shrunk = tally.sums * (reliability / rows)[:, np.newaxis]
    scores = shrunk[:, 0]
    if shrunk.shape[1] > 1:  # classes: how far does each level lean the way that one of them does?
        spread = rows * (shrunk**2).sum(axis=1)
        scores = shrunk @ shrunk[rng.choice(len(rows), p=spread / spread.sum())]
    scores = np.round(scores / np.abs(scores).max(), 9)  # so that rounding settles no tie
    # A tree believes its order, however small the scores. So an unreliable level is left at 0 in
    # some trees, and the vote does the shrinking. Most of all a lone row: its score is its label.
    chance_kept = np.where(rows > 1, 2 * reliability, reliability)
    return np.where(rng.random(len(rows)) < chance_kept, scores, 0)


def order_levels(
    codes: np.ndarray, n_levels: int, y: np.ndarray, by_class: bool, rng: np.random.Generator
) -> np.ndarray | None:
    """Each level's place in the order, or None if the levels are not worth ordering.

    `codes` numbers the level of each distinct row of a bag, with -1 for missing. Levels that the
    bag lacks share the place of its most average level. So does one extra entry at the end,
    which stands for any level never seen.
    """
    if codes.min() < 0:
        codes, y = codes[codes >= 0], y[codes >= 0]
    if not len(codes):
        return None
    rows, sums, squares, dimensions = (tally_classes if by_class else tally_numbers)(codes, y)
    present = np.flatnonzero(rows)
    tally = Tally(rows[present], sums[present], squares[present], dimensions)
    if len(present) < FEWEST_LEVELS or not (correlation := correlation_beyond_chance(tally)):
        return None
    scores = level_scores(tally, correlation, rng)
    order = np.argsort(scores, kind="stable")
    distances = np.abs(scores[order])
    most_average = np.flatnonzero(distances == distances.min())
    places = np.full(n_levels + 1, most_average[len(most_average) // 2])
    places[present[order]] = np.arange(len(order))
    return places
