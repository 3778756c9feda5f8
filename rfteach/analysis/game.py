"""The Gini game: draw two labels, and see whether they differ."""

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import as_labels, check_whole


def mismatches(labels: ArrayLike, rounds: int, seed: int) -> np.ndarray:
    """Draw two labels with replacement, `rounds` times. True where they differ."""
    check_whole("rounds", rounds, least=1)
    check_whole("seed", seed, least=0)
    pairs = np.random.default_rng(seed).choice(as_labels(labels), size=(rounds, 2))
    return pairs[:, 0] != pairs[:, 1]


def gini_game(labels: ArrayLike, rounds: int = 10_000, seed: int = 0) -> float:
    """The share of drawn pairs that differ. It settles on `gini(labels)`.

    Args:
        labels: A class for each row.
        rounds: How many pairs to draw, with replacement.
        seed: Fixes the draws.
    """
    return float(mismatches(labels, rounds, seed).mean())
