"""Whom to flag, and at what cost. `labels` is true, or 1, where the event happened."""

from numpy.typing import ArrayLike

from ..inputs import check_costs
from ..released import found_in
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


__getattr__ = found_in("analysis.score_tables", "threshold_table")
