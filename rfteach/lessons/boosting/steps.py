"""Gradient boosting for squared error: each small tree learns what those before it left over."""

from typing import Any

import numpy as np

from ...models.tree import TreeRegressor


def boost_round(tree: Any, X: Any, y: np.ndarray, predicted: np.ndarray, rate: float) -> np.ndarray:
    """Fit the tree to the residuals, and return the predictions after a step of this rate."""
    residuals = y - predicted
    tree.fit(X, residuals)
    return predicted + rate * tree.predict(X)


def boost(X: Any, y: np.ndarray, X_new: Any, n_rounds: int, rate: float, depth: int) -> np.ndarray:
    """The predictions for X_new after 0, 1, 2, ... rounds: stages by cases."""
    predicted = np.full(len(y), y.mean())
    stages = [np.full(len(X_new), y.mean())]
    for number in range(n_rounds):
        tree = TreeRegressor(max_depth=depth, random_state=number)
        predicted = boost_round(tree, X, y, predicted, rate)
        stages.append(stages[-1] + rate * tree.predict(X_new))
    return np.array(stages)
