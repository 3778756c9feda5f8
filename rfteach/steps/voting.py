"""From many trees to one answer.

`shares` is trees by rows, with the event's share of each leaf, or trees by rows by classes.
"""

import numpy as np
from numpy.typing import ArrayLike


def winner(shares: ArrayLike) -> np.ndarray:
    """The position of the largest of `shares` along its last axis. A near tie goes to the first."""
    shares = np.asarray(shares)
    return np.argmax(shares >= shares.max(axis=-1, keepdims=True) - 1e-12, axis=-1)


def ballots(shares: ArrayLike) -> np.ndarray:
    """`shares` with 1 for the winning class, along its last axis, and 0 for the others."""
    shares = np.asarray(shares)
    return (winner(shares)[..., None] == np.arange(shares.shape[-1])).astype(float)


def soft_vote(shares: ArrayLike) -> np.ndarray:
    """For each row, the mean of the trees' shares."""
    return np.asarray(shares).mean(axis=0)


def hard_vote(shares: ArrayLike) -> np.ndarray:
    """For each row, the fraction of the trees that vote for the event, or for each class."""
    shares = np.asarray(shares)
    votes = shares > 0.5 if shares.ndim == 2 else ballots(shares)
    return votes.mean(axis=0)
