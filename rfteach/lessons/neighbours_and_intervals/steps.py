"""Which rows a forest takes to be alike, and how far off its prediction may be."""

import numpy as np


def proximity(leaves: np.ndarray, case_leaves: np.ndarray) -> np.ndarray:
    """For each row, the share of trees in which it is in the case's leaf."""
    return np.mean(leaves == case_leaves, axis=1)


def prediction_interval(
    predicted: np.ndarray, residuals: np.ndarray, level: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each prediction plus the two ends of the residuals' middle share."""
    tail = (1 - level) / 2
    down, up = np.quantile(residuals, [tail, 1 - tail])
    return predicted + down, predicted + up
