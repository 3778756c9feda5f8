"""Where a model's squared error comes from, and how much of it averaging removes."""

import numpy as np


def decompose(predictions: np.ndarray, truth: np.ndarray) -> tuple[float, float]:
    """The squared bias and the variance, each averaged over the cases."""
    average = predictions.mean(axis=0)  # predictions is tables by cases
    squared_bias = np.mean((average - truth) ** 2)
    variance = np.mean((predictions - average) ** 2)
    return float(squared_bias), float(variance)


def variance_of_mean(variance: float, correlation: float, n_trees: int) -> float:
    """The variance of the mean of trees that each have this variance."""
    shared = correlation * variance
    own = (1 - correlation) * variance
    return shared + own / n_trees


def variance_and_correlation(predictions: np.ndarray) -> tuple[float, float]:
    """One tree's variance from table to table, and the correlation of two trees of one forest.

    `predictions` is tables by trees by cases.
    """
    n_trees = predictions.shape[1]
    deviations = predictions - predictions.mean(axis=0)
    variance = np.mean(deviations**2)
    # The square of a sum holds each tree times itself, and each tree times every other.
    products = np.mean(deviations.sum(axis=1) ** 2) - n_trees * variance
    covariance = products / (n_trees * (n_trees - 1))
    return float(variance), float(covariance / variance)
