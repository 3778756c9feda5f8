"""Which columns mattered?"""

import math
from collections.abc import Callable

import numpy as np


def impurity_importance(
    features: np.ndarray, draws: np.ndarray, gains: np.ndarray, n_features: int
) -> np.ndarray:
    """Each feature's share of all the gain. The arrays have an entry for every split."""
    earned = np.bincount(features, weights=draws * gains, minlength=n_features)
    return earned / (math.fsum(earned) or 1.0)  # fsum is exact, in any order of columns


def permutation_importance(
    score: Callable, X: np.ndarray, rng: np.random.Generator, repeats: int = 1
) -> list[float]:
    """For each column in turn, how far `score(X)` falls when that column alone is shuffled."""
    baseline, falls = score(X), []
    for column in range(X.shape[1]):
        shuffled = X.copy()
        for _ in range(repeats):
            shuffled[:, column] = rng.permutation(X[:, column])
            falls.append(baseline - score(shuffled))
    return falls
