"""How good the trees are, and how alike: strength and correlation, after Breiman (2001)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import as_labels
from .voting import ballots


class Diversity(NamedTuple):
    """A forest wants high strength and low correlation."""

    strength: float  # the mean lead of the true class in a hard vote, from -1 to 1
    correlation: float  # over pairs of different trees; NaN unless two trees' margins vary


def raw_margins(votes: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Trees by rows: 1 for the true class, -1 for its most popular rival, 0 for any other."""
    rows, tally = np.arange(len(truth)), votes.sum(axis=0)
    tally[rows, truth] = -1
    return votes[:, rows, truth] - votes[:, rows, tally.argmax(axis=1)]


def from_margins(margins: np.ndarray) -> Diversity:
    """Strength and mean correlation, from `margins`: trees by rows, as `raw_margins` gives."""
    spreads = margins.std(axis=1)
    # The variance of a sum is the members' own variances plus the covariances of all pairs.
    covariances = margins.sum(axis=0).var() - np.sum(spreads**2)
    most = spreads.sum() ** 2 - np.sum(spreads**2)  # the same, if every correlation were 1
    correlation = covariances / most if np.count_nonzero(spreads) > 1 else np.nan
    return Diversity(float(margins.mean()), float(correlation))


def measure(shares: ArrayLike, labels: ArrayLike, classes: ArrayLike) -> Diversity:
    """On held-out rows: `measure(forest.tree_scores(X), y, forest.classes_)`.

    No tree is paired with itself, so unrelated trees give about 0, however few they are.

    Args:
        shares: Trees by rows by classes.
        labels: Each row's true class.
        classes: The classes, in the order of `shares`.

    Returns:
        The strength and the correlation.
    """
    shares, labels, classes = np.asarray(shares), as_labels(labels), as_labels(classes, "classes")
    if len(classes) < 2 or shares.shape[1:] != (len(labels), len(classes)) or not len(shares):
        raise ValueError(
            f"shares must be trees by {len(labels)} rows by {len(classes)} classes "
            f"(two or more); its shape is {shares.shape}"
        )
    if not np.isfinite(shares).all():
        raise ValueError("shares must be finite")
    matches = labels.astype(object)[:, None] == classes.astype(object)
    if len(unknown := labels[~matches.any(axis=1)].tolist()):
        raise ValueError(f"labels holds {unknown[0]!r}, which is not one of the classes")
    return from_margins(raw_margins(ballots(shares), matches.argmax(axis=1)))
