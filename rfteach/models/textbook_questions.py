"""Levels and missing values: turn them into numbers, and `best_split` can search them too."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from ..node import Question
from ..steps.splits import first_best


def best_question(
    feature: str, values: np.ndarray, labels: np.ndarray, min_leaf: int, best_split: Callable
) -> tuple | None:
    """(value, question, gain) of the best question of any kind about one column, or None."""
    missing, candidates = pd.isna(values), []
    for missing_left in (False, True) if missing.any() else (False,):
        if values.dtype == object:  # one level at a time, unless `levels.py` has ordered them
            asked = [Question(feature, "missing", None, True)] if missing_left else []
            levels = np.unique(values[~missing]).tolist()
            for question in asked + [Question(feature, "is", x, missing_left) for x in levels]:
                if found := best_split(np.where(question.ask(values), 0, 1), labels, min_leaf):
                    candidates.append((question, found[1]))
            continue
        # NaN is at or below no threshold, so it goes right. -inf is below them all.
        numbers = np.where(missing, -np.inf, values) if missing_left else values
        if found := best_split(numbers, labels, min_leaf):
            candidates.append((at_most(feature, numbers, found[0], missing_left), found[1]))
    if not (best := first_best(candidates)):
        return None
    question, gain = best
    if not missing.any():  # later missing values follow the larger child
        question = replace(question, missing_left=bool(question.ask(values).mean() >= 0.5))
    return question.value, question, gain


def at_most(feature: str, numbers: np.ndarray, threshold: float, missing_left: bool) -> Question:
    """The question that a threshold stands for. Only missing values are at or below -inf."""
    if threshold == -np.inf:
        return Question(feature, "missing", missing_left=True)
    margin = threshold - numbers[numbers <= threshold].max()
    return Question(feature, "<=", threshold, missing_left, float(margin))
