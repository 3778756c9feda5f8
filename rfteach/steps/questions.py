"""The yes-or-no questions that a tree may ask. Yes goes left."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, Literal

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Question:
    """`feature <= value`, `is value`, `is missing`, or `in` or `not in` a tuple of levels."""

    feature: str
    kind: Literal["<=", "is", "in", "not in", "missing"]
    value: Any = None
    missing_left: bool = False
    margin: float = field(default=0.0, compare=False)  # from the threshold to the nearest row

    @property
    def is_subset(self) -> bool:
        """Whether `value` is a tuple of levels."""
        return self.kind in ("in", "not in")

    def ask(self, column: Any) -> np.ndarray:
        """The answer for each value of the column, or for a single value."""
        column = np.asarray(column, dtype=None if self.kind == "<=" else object)
        missing = np.asarray(pd.isna(column))
        if self.kind == "missing":
            return missing
        if self.is_subset:
            named = pd.Series(column.ravel(), dtype=object).isin(self.value).to_numpy()
            yes = named.reshape(column.shape) == (self.kind == "in")
        else:
            known = np.where(missing, self.value, column)
            yes = known <= self.value if self.kind == "<=" else known == self.value
        return np.where(missing, self.missing_left, yes)

    def text(self, case: float = np.nan) -> str:
        """The question in words, rounded only so far that no row, nor `case`, changes sides."""
        if self.is_subset:
            return f"{self.feature} {self.kind} {{{', '.join(map(repr, self.value))}}}"
        if self.kind != "<=":
            return f"{self.feature} is {'missing' if self.kind == 'missing' else self.value}"
        for digits in range(4, 18):
            shown = float(f"{self.value:.{digits}g}")
            close = abs(shown - self.value) <= self.margin / 100
            if close and (case <= shown) == (case <= self.value):
                break
        return f"{self.feature} <= {str(shown).removesuffix('.0')}"

    def __str__(self) -> str:
        return self.text()


def midpoint(lower: float, upper: float) -> float:
    """The threshold between two neighbouring values."""
    middle = lower / 2 + upper / 2  # halved first, so that the sum cannot overflow
    return middle if middle < upper else lower  # rounding must not carry it onto `upper`


def questions(feature: str, column: np.ndarray) -> Iterator[Question]:
    """Every question about one column, in the order in which ties are settled.

    Levels are asked about one at a time, unless `levels.py` has turned them into numbers.
    """
    missing = pd.isna(column)
    values = np.unique(column[~missing]).tolist()
    for missing_left in (False, True) if missing.any() else (False,):
        if missing_left:
            yield Question(feature, "missing", missing_left=True)
        if column.dtype == object:
            for level in values:
                yield Question(feature, "is", level, missing_left)
        else:
            for lower, upper in pairwise(values):
                threshold = midpoint(lower, upper)
                yield Question(feature, "<=", threshold, missing_left, threshold - lower)
