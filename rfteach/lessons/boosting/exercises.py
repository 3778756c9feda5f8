"""An exercise on one round of boosting."""

from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeRegressor

from ..checker import Exercise
from .steps import boost_round

AGES = np.array([[7], [28], [90], [180], [270], [365]])
STRENGTHS = np.array([30.0, 33, 38, 40, 40, 41])


def _random_round(rng: np.random.Generator) -> tuple[Any, ...]:
    n_rows = rng.integers(8, 20)
    tree = DecisionTreeRegressor(max_depth=int(rng.integers(1, 3)), random_state=0)
    X, (y, predicted) = rng.random((n_rows, 2)).round(2), rng.normal(10, 4, (2, n_rows)).round(2)
    return tree, X, y, predicted, round(rng.uniform(0.05, 1), 2)


def _fitted(tree: Any, X: np.ndarray, targets: np.ndarray) -> np.ndarray:
    return tree.fit(X, targets).predict(X)


def _in_place(tree: Any, X: np.ndarray, y: np.ndarray, predicted: np.ndarray, rate: float) -> Any:
    predicted += rate * _fitted(tree, X, y - predicted)
    return predicted


EXERCISES = [
    Exercise(
        boost_round,
        cases=[
            (DecisionTreeRegressor(max_depth=1), AGES, STRENGTHS, np.full(6, 37.0), 0.5),
            (DecisionTreeRegressor(max_depth=1), AGES, STRENGTHS, np.repeat([34.0, 38], 3), 1.0),
            _random_round(np.random.default_rng(0)),
        ],
        random_case=_random_round,
        n_random=10,  # each fits a tree
        hint="The residuals are y - predicted. Fit the tree to them, as in tree.fit(X, residuals). "
        "Then add rate times tree.predict(X) to the old predictions.",
        mistakes={
            lambda tree, X, y, p, rate: p + rate * _fitted(tree, X, y): (
                "Your tree learns the targets. It should learn the residuals, y - predicted."
            ),
            lambda tree, X, y, p, rate: p + rate * _fitted(tree, X, p - y): (
                "That steps away from the targets. A residual is y - predicted, and is added."
            ),
            lambda tree, X, y, p, rate: p + _fitted(tree, X, y - p): (
                "That takes the whole step. Multiply the tree's answers by the rate."
            ),
            lambda tree, X, y, p, rate: rate * _fitted(tree, X, y - p): (
                "That is only the step. Add it to the old predictions."
            ),
            lambda tree, X, y, p, rate: rate * (p + _fitted(tree, X, y - p)): (
                "The rate shrinks only the new tree's answers, not the old predictions."
            ),
            lambda tree, X, y, p, rate: p + rate * (y - p): (
                "Add the tree's answers, not the residuals: a new case has no residual to add."
            ),
            lambda tree, X, y, p, rate: p + rate * _fitted(tree, X, y - y.mean()): (
                "Only the first round starts from the mean. Take the residuals from predicted."
            ),
            _in_place: "+= changes the caller's array. Return predicted + ..., which is a new one.",
        },
    ),
]
