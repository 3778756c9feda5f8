"""Exercises of the lesson on neighbours and intervals."""

from typing import Any

import numpy as np

from ..checker import Exercise, arrays
from .steps import prediction_interval, proximity


def _random_leaves(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    n_rows, n_trees = rng.integers(1, 9, 2)
    return rng.integers(1, 5, (n_rows, n_trees)), rng.integers(1, 5, n_trees)


def _random_residuals(rng: np.random.Generator) -> tuple[Any, ...]:
    predicted = rng.integers(-50, 51, rng.integers(1, 5)) / 2
    residuals = rng.choice([-1, 1]) * (rng.exponential(4, rng.integers(5, 30)) - 3)  # lopsided
    return predicted, residuals.round(2), int(rng.integers(30, 100)) / 100


def _either_side(predicted: np.ndarray, reach: float) -> tuple[np.ndarray, np.ndarray]:
    return predicted - reach, predicted + reach


EXERCISES = [
    Exercise(
        proximity,
        cases=arrays(
            ([[1], [2]], [1]),
            ([[1, 4], [1, 3], [2, 3]], [1, 4]),
            ([[1, 2, 5], [2, 1, 6]], [2, 1, 5]),
        ),
        random_case=_random_leaves,
        hint="leaves == case_leaves compares every row with the case, tree by tree. The mean of "
        "True and False is the share that is True, and axis=1 takes it along each row.",
        mistakes={
            lambda leaves, case: np.sum(leaves == case, axis=1): (
                "Those are counts of trees. Divide by the number of trees, to get shares."
            ),
            lambda leaves, case: np.mean(leaves == case, axis=0): (
                "That is one number for each tree. Average along each row, with axis=1."
            ),
            lambda leaves, case: np.mean(leaves == case): (
                "That is one number for the whole table. Give one for each row, with axis=1."
            ),
            lambda leaves, case: np.mean(leaves != case, axis=1): (
                "That is how often they are apart. Proximity is how often they are together."
            ),
            lambda leaves, case: np.mean(np.isin(leaves, case), axis=1): (
                "Leaf 2 of one tree has nothing to do with leaf 2 of another. Compare tree by tree."
            ),
            lambda leaves, case: np.sum(leaves == case, axis=1) / len(leaves): (
                "You divided by the number of rows. Divide by the number of trees."
            ),
        },
    ),
    Exercise(
        prediction_interval,
        cases=arrays(
            ([10.0], [-2.0, -1.0, 0.0, 1.0, 2.0], 0.5),
            ([10.0, 20.0], [-2.0, -1.0, 0.0, 3.0, 8.0], 0.5),
            ([30.0, 0.0, 5.0], [2.0, -6.0, 0.0, 9.0, -1.0, 1.0, -4.0, 5.0, -2.0, 3.0, 0.0], 0.8),
        ),
        random_case=_random_residuals,
        hint="A level of 0.8 leaves out 0.1 at each end: tail = (1 - level) / 2. Add "
        "np.quantile(residuals, tail) to predicted for the low end, and use 1 - tail for the high.",
        mistakes={
            lambda predicted, residuals, level: prediction_interval(predicted, -residuals, level): (
                "A residual is the truth less the prediction. So add its quantiles: do not "
                "subtract them."
            ),
            lambda predicted, residuals, level: [
                predicted + end for end in np.quantile(residuals, [1 - level, level])
            ]: "You left out 1 - level at each end. Share it between the two ends.",
            lambda predicted, residuals, level: prediction_interval(
                predicted, residuals, 1 - level
            ): ("The level is the share to keep in the middle, and not the share to leave out."),
            lambda predicted, residuals, level: np.quantile(
                residuals, [(1 - level) / 2, (1 + level) / 2]
            ): "Those are the residuals' two ends. Add each of them to the predictions.",
            lambda *case: prediction_interval(*case)[::-1]: "Return the low ends first.",
            lambda predicted, residuals, level: _either_side(
                predicted, np.quantile(np.abs(residuals), level)
            ): "That reaches equally far each way. Residuals can be lopsided, so keep their signs "
            "and take a quantile for each end.",
        },
    ),
]
