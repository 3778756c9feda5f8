"""Exercises of the lesson on regression."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...steps.splits import gain
from ..checker import Exercise, arrays
from ..random_cases import numbers, sides


def variance_gain(targets: np.ndarray, goes_left: np.ndarray) -> float:
    left, right = targets[goes_left], targets[~goes_left]
    after = sum(len(side) / len(targets) * np.var(side) for side in (left, right) if len(side))
    return np.var(targets) - after


def rmse(targets: np.ndarray, predicted: np.ndarray) -> float:
    return np.sqrt(np.mean((targets - predicted) ** 2))


def _unweighted(targets: np.ndarray, goes_left: np.ndarray, combine: Callable) -> float:
    children = targets[goes_left], targets[~goes_left]
    return np.var(targets) - combine([np.var(side) for side in children])


def _sample_variance(targets: np.ndarray, goes_left: np.ndarray) -> float:
    children = targets[goes_left], targets[~goes_left]
    after = sum(len(child) * np.var(child, ddof=1) for child in children) / len(targets)
    return np.var(targets, ddof=1) - after


def _random_split(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    n_rows = int(rng.integers(2, 17))
    return numbers(rng, n_rows), sides(rng, n_rows)


EXERCISES = [
    Exercise(
        variance_gain,
        cases=[
            (np.array(targets, dtype=float), np.array(goes_left, dtype=bool))
            for targets, goes_left in [
                ([0, 4], [1, 0]),
                ([1, 3, 8], [1, 1, 0]),
                ([2, 6, 2, 6], [1, 1, 0, 0]),
                ([20, 60, 30, 50, 40], [1, 0, 1, 0, 0]),
            ]
        ],
        random_case=_random_split,
        hint="The sides are targets[goes_left] and targets[~goes_left]. Weight each side's np.var "
        "by its share of the rows, and take both from np.var(targets).",
        mistakes={
            partial(_unweighted, combine=sum): (
                "You added the children's variances as they are. Weight each by its share of rows."
            ),
            partial(_unweighted, combine=np.mean): (
                "You gave both children half the weight. The larger child should count for more."
            ),
            lambda targets, left: np.var(targets) - variance_gain(targets, left): (
                "That is the variance that remains. The gain is the parent's variance less that."
            ),
            lambda targets, left: len(targets) * variance_gain(targets, left): (
                "You summed the squared distances. Variance is their mean."
            ),
            partial(gain, measure=np.std): (
                "That is the standard deviation. Variance is its square: use np.var."
            ),
            _sample_variance: (
                "You divide by one less than the number of rows, as pandas does. Use np.var."
            ),
        },
    ),
    Exercise(
        rmse,
        cases=arrays(
            ([5.0], [2.0]), ([0.0, 0.0], [1.0, -7.0]), ([1.0, 2.0, 3.0, 4.0], [1.0, 2.0, 3.0, 8.0])
        ),
        random_case=lambda rng: tuple(numbers(rng, 2, int(rng.integers(1, 17)))),
        hint="Read the name backwards: take the errors, square them, take the mean, then the root.",
        mistakes={
            lambda a, b: np.mean((a - b) ** 2): (
                "That is the mean squared error. Take its square root, for the target's own unit."
            ),
            lambda a, b: np.mean(np.abs(a - b)): (
                "That is the mean absolute error. Take the root last, after the mean."
            ),
            lambda a, b: np.sqrt(np.sum((a - b) ** 2)): (
                "You summed the squares, so more rows would look worse. Take their mean."
            ),
            lambda a, b: np.abs(np.mean(a - b)): (
                "Your errors cancel out. Square each one before you take the mean."
            ),
        },
    ),
]
