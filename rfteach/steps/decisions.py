"""Whom to flag, and at what cost. `labels` is true, or 1, where the event happened."""

import math

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .metrics import confusion


def expected_cost(
    labels: ArrayLike,
    probabilities: ArrayLike,
    threshold: float,
    miss_cost: float,
    alarm_cost: float,
) -> float:
    """The mean cost a row of flagging at this threshold."""
    counts = confusion(labels, probabilities, threshold)
    return (miss_cost * counts.false_negatives + alarm_cost * counts.false_positives) / sum(counts)


def break_even(miss_cost: float, alarm_cost: float) -> float:
    """The probability at which flagging a row and passing it cost the same."""
    if not (0 < miss_cost < math.inf and 0 < alarm_cost < math.inf):
        raise ValueError("miss_cost and alarm_cost must both be finite and above 0")
    return alarm_cost / (alarm_cost + miss_cost)


def threshold_table(labels: ArrayLike, probabilities: ArrayLike) -> pd.DataFrame:
    """The four counts and their rates at 0, 0.01, ..., 1, and at 1.01, which flags nobody."""
    thresholds = pd.Index(np.arange(102) / 100, name="threshold")
    table = pd.DataFrame([confusion(labels, probabilities, t) for t in thresholds], thresholds)
    caught, alarms, missed, passed = (table[name] for name in table)
    return table.assign(
        recall=caught / (caught + missed),
        precision=caught / (caught + alarms),
        false_positive_rate=alarms / (alarms + passed),
    )
