"""The steps of a Shapley value. `rf.shapley_values` uses the last, which is therefore beside it."""

from collections.abc import Callable, Iterable

import numpy as np

from ...models.shapley import mean_over_orders

__all__ = ["coalition_value", "marginal_contributions", "mean_over_orders"]


def coalition_value(
    predict: Callable, case: np.ndarray, background: np.ndarray, known: set[int]
) -> float:
    """The mean prediction over the background, with the known columns set to the case's."""
    rows = background.astype(float)  # a copy
    for column in known:
        rows[:, column] = case[column]
    return float(np.mean(predict(rows)))


def marginal_contributions(value: Callable, order: Iterable[int]) -> list[float]:
    """What each column adds when they become known in this order: column 0's first."""
    known: set[int] = set()
    added = {}
    for column in order:
        added[column] = value(known | {column}) - value(known)
        known = known | {column}
    return [added[column] for column in sorted(added)]
