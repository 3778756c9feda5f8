"""Whom to flag, and at what cost. `labels` is true, or 1, where the event happened."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..inputs import check_costs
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
    """The probability at which flagging a row and passing it cost the same.

    Args:
        miss_cost: The cost of passing an event, above 0.
        alarm_cost: The cost of flagging any other row, above 0.
    """
    check_costs(miss_cost, alarm_cost)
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
