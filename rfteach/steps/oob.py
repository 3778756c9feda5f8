"""A forest scores its own rows, with the trees that never saw each."""

from collections.abc import Iterable

import numpy as np


def oob_scores(shares: Iterable[np.ndarray], in_bag: Iterable[np.ndarray]) -> np.ndarray:
    """Each row's mean share over the trees that never drew it; NaN if there are none."""
    total = voters = np.zeros(1)
    for tree_shares, counts in zip(shares, in_bag, strict=True):
        unseen = counts == 0
        total = total + tree_shares.T * unseen  # .T, in case each row has a share for each class
        voters = voters + unseen
    return (total / np.where(voters > 0, voters, np.nan)).T


def covered(scores: np.ndarray) -> np.ndarray:
    """True for the rows that have an out-of-bag score."""
    return ~np.isnan(scores.reshape(len(scores), -1)[:, 0])
