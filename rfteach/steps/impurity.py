"""How mixed is a group?"""

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import as_labels


def class_shares(labels: ArrayLike) -> np.ndarray:
    """The share of the group that each label has."""
    _, counts = np.unique(as_labels(labels), return_counts=True)
    return counts / counts.sum()


def gini(labels: ArrayLike) -> float:
    """Chance that two draws with replacement have different labels."""
    return 1 - float(np.sum(class_shares(labels) ** 2))


def entropy(labels: ArrayLike) -> float:
    """Average surprise, in bits, of one draw from `labels`, which has a class for each row."""
    shares = class_shares(labels)
    return float(np.sum(shares * np.log2(1 / shares)))


def variance(targets: ArrayLike) -> float:
    """Mean squared distance from the mean: the impurity of numbers."""
    return float(np.var(as_labels(targets, "targets")))


CRITERIA = {"gini": gini, "entropy": entropy, "squared_error": variance}
