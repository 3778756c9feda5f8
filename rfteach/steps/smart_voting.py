"""Smart Voting: five ways to weigh the members of a Random Jungle.

The formulas are those of "Enhancing Decision Trees: Smart Voting". Each multiplies a member's
probabilities by some number and adds up, so a strategy here returns those numbers.
The page defines none of its terms; the meanings in `Marks` are ours.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .inputs import check_choice
from .voting import hard_vote, soft_vote


class Marks(NamedTuple):
    """How well the members did. Each field is an array with one number a member."""

    weight: np.ndarray  # out-of-bag accuracy
    precision: np.ndarray  # these three are out of bag too, and averaged over the classes
    recall: np.ndarray
    f1: np.ndarray
    training: np.ndarray  # accuracy on the training rows
    purity: np.ndarray  # 1 - Gini, averaged over the leaves by their draws


def macro_scores(labels: ArrayLike, predicted: ArrayLike) -> tuple[float, float, float]:
    """Precision, recall and F1, each a plain mean over the classes. 0 out of 0 counts as 0."""
    classes = np.union1d(labels, predicted)[:, None]
    actual, called = np.asarray(labels) == classes, np.asarray(predicted) == classes
    hits = (actual & called).sum(axis=1)
    precision = hits / np.maximum(called.sum(axis=1), 1)
    recall = hits / np.maximum(actual.sum(axis=1), 1)
    f1 = 2 * hits / (called.sum(axis=1) + actual.sum(axis=1))  # that is, 2PR / (P + R)
    return float(precision.mean()), float(recall.mean()), float(f1.mean())


def share(values: np.ndarray) -> np.ndarray:
    """Each member's part of the total; equal parts if all are 0."""
    return values / values.sum() if values.any() else np.full(len(values), 1 / len(values))


def strategy_1(marks: Marks) -> np.ndarray:
    return share(marks.weight)


def strategy_2(marks: Marks) -> np.ndarray:
    return share(marks.precision + marks.recall + marks.f1)


def strategy_3(marks: Marks) -> np.ndarray:
    return share(marks.training)


def strategy_4(marks: Marks) -> np.ndarray:
    return share(marks.weight + marks.f1)


def strategy_5(marks: Marks) -> np.ndarray:
    return share(marks.training) + share(marks.f1) + share(marks.purity)  # as published: sums to 3


STRATEGIES = {1: strategy_1, 2: strategy_2, 3: strategy_3, 4: strategy_4, 5: strategy_5}
VOTES: tuple[int | str, ...] = (*STRATEGIES, "mean", "majority")


def smart_vote(weights: ArrayLike, shares: ArrayLike) -> np.ndarray:
    """The sum of weight times probabilities. `shares` is members by rows by classes."""
    return np.tensordot(np.asarray(weights), np.asarray(shares), axes=1)


def jungle_vote(strategy: int | str, marks: Marks, shares: ArrayLike) -> np.ndarray:
    """The members' joint answer under any of `VOTES`, scaled so that each row sums to 1."""
    check_choice("strategy", strategy, VOTES)
    if isinstance(strategy, str):
        return soft_vote(shares) if strategy == "mean" else hard_vote(shares)
    return smart_vote(share(STRATEGIES[strategy](marks)), shares)
