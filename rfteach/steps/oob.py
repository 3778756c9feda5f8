"""A forest marks its own work, with the trees that never saw each row."""

from collections.abc import Callable, Iterable

import numpy as np


def oob_scores(
    score: Callable[[int, np.ndarray], np.ndarray],
    bags: Iterable[np.ndarray],
    shape: tuple[int, int],
) -> np.ndarray:
    """Each row's mean score over the trees that never drew it; NaN if all of them did.

    `score(t, rows)` is what tree t says of those rows, `bags` holds how often each
    tree drew each row, and `shape` is rows by classes.
    """
    total, voters = np.zeros(shape), np.zeros(shape[0])
    for tree, counts in enumerate(bags):
        unseen = np.flatnonzero(counts == 0)
        total[unseen] += score(tree, unseen)
        voters[unseen] += 1
    return total / np.where(voters > 0, voters, np.nan)[:, None]


def covered(scores: np.ndarray) -> np.ndarray:
    """True for the rows that have an out-of-bag score."""
    return ~np.isnan(scores.reshape(len(scores), -1)[:, 0])
