"""From a table of numbers, text and gaps to the one float64 matrix that the engine reads."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_array

from ..steps.inputs import as_frame, as_numbers, holds_levels

UNSEEN = -1.0  # the code of a level that training never met; it equals no level's code


def as_grid(X: Any) -> pd.DataFrame | np.ndarray:
    """X as a DataFrame or a two-dimensional array, with at least one row and one column."""
    if isinstance(X, pd.DataFrame):
        return X
    if isinstance(X, np.ma.MaskedArray):
        return as_frame(X)
    if isinstance(X, list | tuple):  # NumPy would turn the numbers beside any text into text
        X = np.array(X, dtype=object)
    if type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind in "fiu":
        return X  # spared the general check, which takes longer than predicting a row
    return check_array(X, dtype=None, ensure_all_finite=False, input_name="X")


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
                seen = column.dropna().unique().tolist()
                levels[name] = sorted(seen, key=lambda level: (isinstance(level, str), level))
        return cls(list(frame.columns), levels)

    @property
    def is_level(self) -> np.ndarray:
        """For each column, whether it holds levels."""
        return np.array([name in self.levels for name in self.names])

    def encode(self, X: pd.DataFrame | np.ndarray) -> np.ndarray:
        """Numbers as they are, each level as its position, and NaN for whatever is missing."""
        if isinstance(X, np.ndarray) and X.dtype.kind in "fiu" and not self.levels:
            matrix = np.ascontiguousarray(X, dtype=float)
            if not np.isinf(matrix).any():  # else the slow way names the column
                return matrix
        frame = as_frame(X)
        matrix = np.empty(frame.shape, order="F")
        for i, (name, (_, column)) in enumerate(zip(self.names, frame.items(), strict=True)):
            if name in self.levels:
                matrix[:, i] = self._codes(name, column)
            else:
                if column.dtype.kind not in "fiub":
                    holds_levels(name, column)  # refuses dates, which would pass for numbers
                matrix[:, i] = as_numbers(name, column)
        return np.ascontiguousarray(matrix)

    def _codes(self, name: str, column: pd.Series) -> np.ndarray:
        which, seen = pd.factorize(column)
        seen, known = seen.tolist(), {level: i for i, level in enumerate(self.levels[name])}
        kinds = {isinstance(level, str) for level in known}
        for level in seen:  # 1 is no new level of a column trained on "1": it was read otherwise
            if kinds and isinstance(level, str) not in kinds:
                example = self.levels[name][0]
                raise ValueError(f"Column {name!r} held levels like {example!r}, not {level!r}")
        return np.array([known.get(level, UNSEEN) for level in seen] + [np.nan])[which]
