"""How mixed is a group?"""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .inputs import as_labels, check_whole

Impurity = Callable[[np.ndarray], float]


def class_shares(labels: ArrayLike) -> np.ndarray:
    """The share of the group that each label has."""
    _, counts = np.unique(as_labels(labels), return_counts=True)
    return counts / counts.sum()


def gini(labels: ArrayLike) -> float:
    """Chance that two draws with replacement have different labels."""
    return 1 - float(np.sum(class_shares(labels) ** 2))


def entropy(labels: ArrayLike) -> float:
    """Average surprise of one draw, in bits."""
    shares = class_shares(labels)
    return float(np.sum(shares * np.log2(1 / shares)))


def variance(targets: ArrayLike) -> float:
    """Mean squared distance from the mean: the impurity of numbers."""
    return float(np.var(as_labels(targets, "targets")))


def mismatches(labels: ArrayLike, rounds: int, seed: int) -> np.ndarray:
    """Draw two labels with replacement, `rounds` times. True where they differ."""
    check_whole("rounds", rounds, least=1)
    check_whole("seed", seed, least=0)
    pairs = np.random.default_rng(seed).choice(as_labels(labels), size=(rounds, 2))
    return pairs[:, 0] != pairs[:, 1]


def gini_game(labels: ArrayLike, rounds: int = 10_000, seed: int = 0) -> float:
    """The share of drawn pairs that differ. It settles on `gini(labels)`."""
    return float(mismatches(labels, rounds, seed).mean())


CRITERIA: dict[str, Impurity] = {"gini": gini, "entropy": entropy, "squared_error": variance}
