"""Exercises of the lesson on calibration."""

import numpy as np

from ...steps.calibration import newton_step, platt_targets, sigmoid
from ...steps.metrics import brier
from ..checker import Exercise, arrays
from ..random_cases import events, shares


def _gradient(line: np.ndarray, scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
    gap = sigmoid(line[0] * scores + line[1]) - targets
    return np.array([gap @ scores, gap.sum()])


def _one_at_a_time(line: np.ndarray, scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
    p = sigmoid(line[0] * scores + line[1])
    return -_gradient(line, scores, targets) / [p * (1 - p) @ scores**2, p @ (1 - p)]


def _random_fit(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    labels = events(rng)
    scores = rng.choice(21, len(labels), replace=False) / 20  # unequal, so that one step is best
    return rng.uniform(-2, 2, 2).round(1), scores, platt_targets(labels).round(2)


EXERCISES = [
    Exercise(
        brier,
        cases=arrays(([1], [0.8]), ([0, 1], [0.5, 0.5]), ([0, 0, 1], [0.1, 0.9, 0.6])),
        random_case=lambda rng: (labels := events(rng), shares(rng, len(labels))),
        hint="probabilities - labels gives every gap at once. Square them, then take the mean.",
        mistakes={
            lambda y, p: np.mean(abs(p - y)): "Square each gap, so that large ones count for more.",
            lambda y, p: np.sum((p - y) ** 2): "That is the total. Divide by the number of rows.",
            lambda y, p: np.mean(p - y) ** 2: (
                "Square before you average, or gaps in opposite directions cancel out."
            ),
        },
    ),
    Exercise(
        platt_targets,
        cases=arrays(
            ([0, 1],), ([0, 0, 1],), ([1, 0, 1, 1, 0],), ([False, True, False, False, False],)
        ),
        random_case=lambda rng: (events(rng),),
        hint="Count the ones and the zeros, and work out the two targets. "
        "np.where(labels == 1, high, low) then gives each row its own.",
        mistakes={
            lambda y: y * 1.0: "Those are the raw labels. Move them in from 0 and 1.",
            lambda y: np.where(y, len(y) + 1, 1) / (len(y) + 2): (
                "You counted all the rows. Each target uses the count of its own class."
            ),
            lambda y: np.where(y, y.sum() + 1, 1) / (y.sum() + 2): (
                "The low target uses the number of negatives, not of positives."
            ),
            lambda y: platt_targets(y).astype(y.dtype): (
                "A copy of labels cannot hold fractions. Make a new array, with np.where."
            ),
            lambda y: np.where(y, y.sum() + 1 / y.sum(), 1 / np.sum(y == 0)) + 2: (
                "Python divides before it adds. Put brackets round each sum."
            ),
            lambda y: 1 - platt_targets(y): "The targets are swapped. Events get the high one.",
            lambda y: (platt_targets(y).max(), platt_targets(y).min()): (
                "Those are the two targets. Now give each row the one for its label."
            ),
        },
    ),
    Exercise(
        newton_step,
        cases=arrays(
            ([0.0, 0.0], [0.0, 1.0], [0.25, 0.75]),
            ([1.0, -1.0], [0.2, 0.5, 0.9], [0.25, 0.25, 0.7]),
            ([3.0, -2.0], [0.1, 0.4, 0.6, 0.7, 1.0], [0.2, 0.75, 0.2, 0.2, 0.75]),
        ),
        random_case=_random_fit,
        hint="With gap = p - targets, the gradient is [np.sum(gap * scores), np.sum(gap)]. "
        "With bend = p * (1 - p), the curvature is two lists of two sums, the first being "
        "[np.sum(bend * scores**2), np.sum(bend * scores)].",
        mistakes={
            lambda *case: -newton_step(*case): (
                "That step goes uphill. The gradient points up, so put a minus sign in front."
            ),
            lambda *case: case[0] + newton_step(*case): (
                "That is the new line. Return only the change, so that the caller can halve it."
            ),
            lambda *case: newton_step(*case)[::-1]: (
                "The order is swapped. The slope, whose sums hold the scores, comes first."
            ),
            lambda *case: -_gradient(*case): (
                "That is the way downhill, but not how far to go. Divide by the curvature."
            ),
            _one_at_a_time: (
                "You stepped each number as if the other stood still. Use all of the curvature."
            ),
            lambda *case: newton_step(*case) / len(case[1]): (
                "The gradient is a mean but the curvature is a sum. Use sums for both."
            ),
        },
    ),
]
