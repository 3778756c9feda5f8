"""From many trees to one answer. The last axis of `shares` runs over the classes."""

import numpy as np
from numpy.typing import ArrayLike


def winner(shares: ArrayLike) -> np.ndarray:
    """The position of the largest share. A tie goes to the first, whatever rounding did."""
    shares = np.asarray(shares)
    return np.argmax(shares >= shares.max(axis=-1, keepdims=True) - 1e-12, axis=-1)


def ballots(shares: ArrayLike) -> np.ndarray:
    """A show of hands: 1 for the winning class and 0 for the others."""
    shares = np.asarray(shares)
    return (winner(shares)[..., None] == np.arange(shares.shape[-1])).astype(float)


def soft_vote(shares: ArrayLike) -> np.ndarray:
    """The mean of the trees' leaf shares. `shares` is trees by rows by classes."""
    return np.asarray(shares).mean(axis=0)


def hard_vote(shares: ArrayLike) -> np.ndarray:
    """The share of the trees that pick each class. `shares` is trees by rows by classes."""
    return ballots(shares).mean(axis=0)
