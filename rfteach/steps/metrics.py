"""How good are the scores? `labels` is true, or 1, where the event happened."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..inputs import as_labels, as_scored, check_whole


def accuracy(labels: ArrayLike, predicted: ArrayLike) -> float:
    """The share of the predictions that are right. Labels may be of any kind."""
    labels, predicted = as_labels(labels), as_labels(predicted, "predicted")
    if len(labels) != len(predicted):
        raise ValueError(f"labels has {len(labels)} values but predicted has {len(predicted)}")
    return float(np.mean(labels == predicted))


def roc_auc(labels: ArrayLike, scores: ArrayLike) -> float:
    """Chance that a random event outscores a random non-event; a tie counts half."""
    scores, labels = as_scored(scores, labels)
    events, others = np.sort(scores[labels]), np.sort(scores[~labels])
    if not len(events) or not len(others):
        raise ValueError("labels must hold both classes for ROC AUC")
    beaten = np.searchsorted(others, events, side="left")
    beaten_or_tied = np.searchsorted(others, events, side="right")
    return float(np.mean(beaten + beaten_or_tied) / 2 / len(others))


def brier(labels: ArrayLike, probabilities: ArrayLike) -> float:
    """Mean squared gap between the probability and what happened. Lower is better."""
    probabilities, labels = as_scored(probabilities, labels)
    return float(np.mean((probabilities - labels) ** 2))


class Confusion(NamedTuple):
    """The four ways in which a yes-or-no decision can turn out."""

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int


def confusion(labels: ArrayLike, probabilities: ArrayLike, threshold: float = 0.5) -> Confusion:
    """Flag some rows, and count the four outcomes.

    Args:
        labels: True, or 1, where the event happened.
        probabilities: The event's probability in each row.
        threshold: Rows at or above it are flagged.
    """
    probabilities, labels = as_scored(probabilities, labels)
    flagged = probabilities >= threshold
    outcomes = flagged & labels, flagged & ~labels, ~flagged & labels, ~flagged & ~labels
    return Confusion(*(int(outcome.sum()) for outcome in outcomes))


def reliability(labels: ArrayLike, probabilities: ArrayLike, bins: int = 10) -> pd.DataFrame:
    """What was predicted and what happened, for each occupied bin of probability.

    Args:
        labels: True, or 1, where the event happened.
        probabilities: The event's probability in each row.
        bins: How many equal bins divide 0 to 1.

    Returns:
        A row a bin, with `low`, `high`, `rows`, `events`, `predicted` and `observed`.
    """
    check_whole("bins", bins, least=1)
    probabilities, labels = as_scored(probabilities, labels)
    which = np.digitize(probabilities, np.arange(1, bins) / bins)
    rows = np.bincount(which)
    used = np.flatnonzero(rows)
    events = np.bincount(which, labels)[used].astype(int)
    predicted = np.bincount(which, probabilities)[used] / rows[used]
    counts = {"low": used / bins, "high": (used + 1) / bins, "rows": rows[used], "events": events}
    return pd.DataFrame({**counts, "predicted": predicted, "observed": events / rows[used]})
