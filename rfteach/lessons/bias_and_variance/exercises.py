"""Exercises on the parts of a squared error."""

import numpy as np

from ..checker import Exercise
from .steps import decompose, variance_of_mean


def _random_predictions(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    n_tables, n_cases = rng.integers(2, 8), rng.integers(1, 6)
    truth = rng.normal(0, 5, n_cases).round(1)
    return (truth + rng.normal(rng.normal(), 2, (n_tables, n_cases))).round(1), truth


def _with_bias(squared_bias: float, predictions: np.ndarray) -> tuple[float, float]:
    return squared_bias, predictions.var(axis=0).mean()


def _with_variance(variance: float, predictions: np.ndarray, truth: np.ndarray) -> tuple:
    return decompose(predictions, truth)[0], variance


EXERCISES = [
    Exercise(
        decompose,
        cases=[
            (np.array([[9.0], [11], [13], [15]]), np.array([10.0])),
            (np.array([[1.0, 5], [3, 5]]), np.array([2.0, 8])),
            (np.array([[0.0, 4, 1], [6, 4, 2], [0, 7, 9]]), np.array([5.0, 2, 4])),
        ],
        random_case=_random_predictions,
        hint="predictions.mean(axis=0) is the average prediction for each case. The bias is its "
        "distance from the truth. The variance comes from each prediction's distance from it.",
        mistakes={
            lambda p, truth: decompose(p, truth)[::-1]: (
                "Return the squared bias first, and then the variance."
            ),
            lambda p, truth: _with_bias(np.mean(p.mean(axis=0) - truth), p): (
                "Square each case's bias, or those too high will cancel those too low."
            ),
            lambda p, truth: _with_bias(np.mean(p - truth) ** 2, p): (
                "Square each case's bias before you average over the cases, not after."
            ),
            lambda p, truth: _with_bias(np.mean((p - truth) ** 2), p): (
                "Your first number is the whole error. Average the tables' predictions first."
            ),
            lambda p, truth: _with_variance(np.mean((p - truth) ** 2), p, truth): (
                "Measure the variance from the average prediction, not from the truth."
            ),
            lambda p, truth: _with_variance(p.var(), p, truth): (
                "That variance mixes the cases. Find one for each case (axis=0), then average."
            ),
            lambda p, truth: _with_variance(p.var(axis=1).mean(), p, truth): (
                "That is how one model differs from case to case. Compare the tables: axis=0."
            ),
            lambda p, truth: _with_variance(p.var(axis=0, ddof=1).mean(), p, truth): (
                "Divide by the number of tables, not one less, so that the parts add up exactly."
            ),
            lambda p, truth: _with_variance(p.std(axis=0).mean(), p, truth): (
                "That is the standard deviation. The variance takes no square root."
            ),
        },
    ),
    Exercise(
        variance_of_mean,
        cases=[(8, 0, 4), (8, 1, 4), (8, 0.25, 1), (8, 0.25, 2), (10, 0.1, 100)],
        random_case=lambda rng: (
            round(rng.uniform(0.1, 50), 1),
            round(rng.random(), 2),
            int(rng.choice([1, 2, 3, 7, 30, 100, 1000])),
        ),
        hint="The shared part is correlation * variance, and stays. Divide the rest by n_trees.",
        mistakes={
            lambda v, rho, n: v / n: "That holds only if the trees share nothing.",
            lambda v, rho, n: (
                rho * v
            ): "That is the floor. Add what is left of the trees' own part.",
            lambda v, rho, n: rho * v + v / n: (
                "The shared part is counted twice. Only 1 - correlation of the variance is divided."
            ),
            lambda v, rho, n: (1 - rho) * v + rho * v / n: (
                "The parts are swapped. It is the shared one that averaging leaves alone."
            ),
            lambda v, rho, n: rho * v**2 + (1 - rho) * v**2 / n: (
                "You are given the variance, which is a square already."
            ),
            lambda v, rho, n: rho * v + (1 - rho) * v / n**0.5: (
                "Divide by n_trees. The square root belongs to a standard deviation."
            ),
        },
    ),
]
