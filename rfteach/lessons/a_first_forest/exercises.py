"""The exercise of the first lesson."""

import numpy as np

from ...steps.metrics import accuracy
from ..checker import Exercise, arrays
from ..random_cases import classes, words


def _random_predictions(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    labels = words(rng) if rng.random() < 0.5 else classes(rng)
    return labels, np.where(rng.random(len(labels)) < 0.3, labels, rng.choice(labels, len(labels)))


EXERCISES = [
    Exercise(
        accuracy,
        cases=arrays(
            ([0, 1], [0, 1]),
            ([0, 1], [1, 1]),
            ([0, 0, 0, 1], [0, 0, 0, 0]),
            ([1, 0, 1, 1, 0], [1, 1, 0, 0, 0]),
            (["No", "Yes", "No"], ["No", "No", "No"]),
        ),
        random_case=_random_predictions,
        hint="labels == predicted gives True or False for each row. True counts as 1 and False "
        "as 0, so their mean is the fraction that are True.",
        mistakes={
            lambda labels, predicted: np.sum(labels == predicted): (
                "That is how many are right. Divide by the number of rows."
            ),
            lambda labels, predicted: np.mean(labels != predicted): (
                "That is the fraction that are wrong, the error. Count those that are right."
            ),
            lambda labels, predicted: 100 * np.mean(labels == predicted): (
                "That is a percentage. Return a fraction, from 0 to 1."
            ),
            lambda labels, predicted: labels == predicted: (
                "That is one True or False for each row. Now take their mean."
            ),
            lambda labels, predicted: 1 - np.mean(np.abs(labels - predicted)): (
                "Labels may be words, which cannot be subtracted. Compare them with ==."
            ),
        },
    ),
]
