"""What a jungle measures of its members, and the vote that follows.

The page on Smart Voting defines none of its terms; the meanings in `MemberMetrics` are ours.
"""

import inspect
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import check_choice
from ..steps.smart_voting import STRATEGIES, weighted_mean
from ..steps.voting import ballots, soft_vote

VOTES: tuple[int | str, ...] = (*STRATEGIES, "mean", "majority")


class MemberMetrics(NamedTuple):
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


def member_weights(strategy: int, metrics: MemberMetrics) -> np.ndarray:
    """What a strategy multiplies each member's probabilities by. As published, 5's sum to 3."""
    formula: Any = STRATEGIES[strategy]
    one_member_at_a_time = np.eye(len(metrics.weight))
    known = metrics._asdict() | {"prob": one_member_at_a_time}
    return formula(*(known[name] for name in inspect.signature(formula).parameters))


def jungle_vote(strategy: int | str, metrics: MemberMetrics, shares: ArrayLike) -> np.ndarray:
    """The members' joint answer under any of `VOTES`, scaled so that each row sums to 1."""
    check_choice("strategy", strategy, VOTES)
    if isinstance(strategy, str):
        return soft_vote(shares if strategy == "mean" else ballots(shares))
    return weighted_mean(member_weights(strategy, metrics), np.asarray(shares))
