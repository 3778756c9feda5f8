"""From a table of numbers, text and gaps to the one float64 matrix that the engine reads."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from ..inputs import as_frame, as_numbers, holds_levels, to_pandas

UNSEEN = -1.0  # the code of a level that training never met; it equals no level's code
# How `str` writes a number, and what is no finite one. It writes no leading zero: "01" is a code.
NUMBER_TEXT = re.compile(r"[+-]?((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][+-]?\d+)?")
GAP_TEXT = {"", "nan", "NaN", "NA", "<NA>", "None", "inf", "-inf"}


def as_grid(X: Any) -> pd.DataFrame | np.ndarray:
    """X as a DataFrame or a two-dimensional array, with at least one row and one column."""
    X = to_pandas(X)
    if isinstance(X, pd.DataFrame):
        return as_frame(X) if X.empty else X  # which refuses an empty one
    if hasattr(type(X), "collect"):
        raise ValueError(f"X is a {type(X).__name__}, which has no rows yet: pass X.collect()")
    if isinstance(X, np.ma.MaskedArray):
        return as_frame(X)
    if isinstance(X, list | tuple):  # NumPy would turn the numbers beside any text into text
        X = np.array(X, dtype=object)
    if type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind in "fiu":
        return X  # spared the general check, which takes longer than predicting a row
    from sklearn.utils import check_array  # here, so that a saved model predicts without it

    return check_array(X, dtype=None, ensure_all_finite=False, input_name="X")


def refuse_numbers_as_text(name: str, levels: list[Any]) -> None:
    """As levels, numbers lose their order, and a new number would be an unseen level."""
    words = [word for level in levels if (word := str(level).strip()) not in GAP_TEXT]
    if words and all(map(NUMBER_TEXT.fullmatch, words)):
        raise ValueError(
            f"Column {name!r} holds numbers written as text, such as {words[0]!r}. Convert it "
            'with .astype(float) or, if they are levels, with .astype("category") in a DataFrame'
        )


def factorize(column: pd.Series) -> tuple[np.ndarray, list[Any]]:
    """For each row its level's number, or -1 if missing; and the levels that occur."""
    array = column.array
    if isinstance(array, pd.Categorical):  # which is numbered already
        occurs = np.bincount(array.codes + 1)[1:] > 0
        which = np.append(occurs.cumsum() - 1, -1).take(array.codes)
        return which, list(compress(array.categories.tolist(), occurs))
    which, seen = array.factorize()
    return which, seen.tolist()


@dataclass(frozen=True)
class Columns:
    """What training saw: the columns' names, and the sorted levels of those that have them."""

    names: list[str]
    levels: dict[str, list[Any]]

    @classmethod
    def of(cls, X: pd.DataFrame | np.ndarray) -> "Columns":
        """Learn the columns of a training table."""
        if isinstance(X, np.ndarray) and X.dtype.kind in "fiu":
            return cls([f"x{i}" for i in range(X.shape[1])], {})
        frame, levels = as_frame(X), {}
        for name, column in frame.items():
            if holds_levels(name, column):
                seen = factorize(column)[1]
                if not isinstance(column.dtype, pd.CategoricalDtype):
                    refuse_numbers_as_text(name, seen)
                levels[name] = sorted(seen, key=lambda level: (isinstance(level, str), level))
        return cls(list(frame.columns), levels)

    @property
    def is_level(self) -> np.ndarray:
        """For each column, whether it holds levels."""
        return np.array([name in self.levels for name in self.names])

    def encode(self, X: pd.DataFrame | np.ndarray) -> np.ndarray:
        """Numbers as they are, each level as its position, and NaN for whatever is missing."""
        matrix = np.asarray(X) if not self.levels else None
        if matrix is None or matrix.dtype.kind not in "fiu":
            frame = X if isinstance(X, pd.DataFrame) else as_frame(X)
            matrix = np.empty(frame.shape)
            for i, (name, (_, column)) in enumerate(zip(self.names, frame.items(), strict=True)):
                matrix[:, i] = self._column(name, column)
        matrix = np.ascontiguousarray(matrix, dtype=float)
        if np.isinf(matrix).any():
            at = np.isinf(matrix).any(axis=0).argmax()
            as_numbers(self.names[at], matrix[:, at])  # refuses it by name
        return matrix

    def _column(self, name: str, column: pd.Series) -> np.ndarray:
        if name not in self.levels:
            if isinstance(column.dtype, np.dtype) and column.dtype.kind in "fiub":
                return column.to_numpy(dtype=float)
            return as_numbers(name, column)
        if len(column) < 50:  # too short for finding the distinct values to pay
            return np.array([self._code(name, level) for level in column.tolist()])
        which, seen = factorize(column)
        return np.array([self._code(name, level) for level in seen] + [np.nan])[which]

    def _code(self, name: str, level: Any) -> float:
        known = self._codes[name]
        if level in known:
            return known[level]
        if pd.isna(level):
            return np.nan
        ends = self.levels[name][:1] + self.levels[name][-1:]  # text sorts last
        if ends and all(isinstance(end, str) != isinstance(level, str) for end in ends):
            # 1 is no new level of a column trained on "1": the table was read another way.
            raise ValueError(f"Column {name!r} held levels like {ends[0]!r}, not {level!r}")
        return UNSEEN

    @cached_property
    def _codes(self) -> dict[str, dict[Any, float]]:
        return {
            name: {v: float(i) for i, v in enumerate(seen)} for name, seen in self.levels.items()
        }
