"""Exercises of the lesson on the Random Jungle."""

import numpy as np

from ...audit.comparison import corrected_error
from ...steps.smart_voting import strategy_4, weighted_mean
from ..checker import Exercise, arrays
from ..random_cases import numbers, shares


def _random_members(rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    weight, f1, prob = shares(rng, 3, 3)
    return weight.clip(0.1), f1, prob


def _random_rounds(rng: np.random.Generator) -> tuple[np.ndarray, int]:
    n_folds = int(rng.integers(2, 11))
    return numbers(rng, n_folds * int(rng.integers(1, 4))), n_folds


EXERCISES = [
    Exercise(
        strategy_4,
        helpers=[weighted_mean],
        cases=arrays(
            ([1.0, 0.5, 0.5], [1.0, 0.5, 0.5], [1.0, 0.0, 0.0]),
            ([0.9, 0.6, 0.5], [0.5, 0.3, 0.2], [0.9, 0.4, 0.3]),
            ([0.8, 0.8, 0.8], [0.1, 0.7, 0.4], [0.2, 0.6, 1.0]),
        ),
        random_case=_random_members,
        hint="weight + f1 is an array of each member's weight. Multiply it by prob, add that up "
        "with np.sum, and divide by the total weight.",
        mistakes={
            lambda w, f1, p: np.sum((w + f1) * p): (
                "Now divide by the total of weight + f1, or the answer can pass 1."
            ),
            lambda w, f1, p: np.mean((w + f1) * p): (
                "You divided by the number of members. Divide by the total of weight + f1."
            ),
            lambda w, f1, p: (
                np.sum(w * p) / np.sum(w)
            ): "That is strategy 1. Add f1 to each weight.",
            lambda w, f1, p: np.sum((w + f1) * p) / np.sum(w): (
                "f1 is in the top of your fraction but not in the bottom."
            ),
            lambda w, f1, p: np.sum(w + f1 * p) / np.sum(w + f1): (
                "Mind the brackets: prob multiplies the whole of (weight + f1)."
            ),
            lambda w, f1, p: (w + f1) * p / np.sum(w + f1): (
                "Those are the three members' parts. Add them up to get one probability."
            ),
        },
    ),
    Exercise(
        corrected_error,
        cases=[
            (np.array([1.0, 3.0]), 2),
            (np.array([2.0, 0.0, -1.0, 4.0, 5.0]), 5),
            (np.array([1.0, -2.0, 0.0, 3.0, 2.0, 2.0]), 3),
        ],
        random_case=_random_rounds,
        hint="np.var(differences, ddof=1) is the variance, and len(differences) is the number of "
        "rounds. Multiply the variance by the sum of the two fractions, then take np.sqrt.",
        mistakes={
            lambda d, k: np.sqrt(np.var(d, ddof=1) / len(d)): (
                "That is the usual standard error, for rounds that share no rows. "
                "Add 1 / (n_folds - 1) to 1 / rounds."
            ),
            lambda d, k: np.sqrt(np.var(d) * (1 / len(d) + 1 / (k - 1))): (
                "Nearly. Give np.var ddof=1, so that it divides by one less than the count."
            ),
            lambda d, k: np.var(d, ddof=1) * (1 / len(d) + 1 / (k - 1)): (
                "That is still in squared points. Take its square root."
            ),
            lambda d, k: np.sqrt(np.var(d, ddof=1) * (1 / len(d) + 1 / k)): (
                "One fold is held out for every n_folds - 1 that train, so use 1 / (n_folds - 1)."
            ),
            lambda d, k: np.sqrt(np.var(d, ddof=1) * (1 / len(d) + 1 / k - 1)): (
                "Mind the brackets: 1 / n_folds - 1 is not 1 / (n_folds - 1)."
            ),
            lambda d, k: np.sqrt(np.var(d, ddof=1) * (1 / k + 1 / (k - 1))): (
                "With repeats there are more rounds than folds. Count them with len(differences)."
            ),
        },
    ),
]
