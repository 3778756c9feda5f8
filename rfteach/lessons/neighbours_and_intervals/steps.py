"""Which rows a forest takes to be alike, and how far off its prediction may be."""

import numpy as np


def proximity(leaves: np.ndarray, case_leaves: np.ndarray) -> np.ndarray:
    """For each row, the share of the trees in which it reaches the same leaf as the case."""
    return np.mean(leaves == case_leaves, axis=1)


def prediction_interval(
    predicted: np.ndarray, residuals: np.ndarray, level: float
) -> tuple[np.ndarray, np.ndarray]:
    """The low and high ends: each prediction plus the ends of the residuals' middle `level`."""
    tail = (1 - level) / 2
    return predicted + np.quantile(residuals, tail), predicted + np.quantile(residuals, 1 - tail)
