"""The rows of a table as a model is given them, with their targets and where they stand."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ...tables.columns import Column
from ...tables.table import Table
from ...tables.values import MARKS, MISSING, YES_NO, key, listed, number, tidy
from ...training.names import says_identifier

# What pandas reads as missing, and so what a model that was fitted on its frame has met as such.
PANDAS_GAPS = {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "None"}


@dataclass(frozen=True, eq=False)
class Rows:
    """Only rows that have a target."""

    X: pd.DataFrame
    y: np.ndarray  # class numbers, or targets
    places: pd.Index  # a file's lines, or a frame's index
    identifiers: pd.DataFrame  # as text; they need not be among the model's columns

    def __len__(self) -> int:
        return len(self.y)

    def take(self, at: np.ndarray) -> "Rows":
        """The rows at these positions."""
        return Rows(self.X.iloc[at], self.y[at], self.places[at], self.identifiers.iloc[at])

    def named(self, at: Sequence[int] | np.ndarray, most: int = 10) -> str:
        """Like `line 18`, or `rows 3, 40` of a frame. Only the first few are given."""
        noun = ("line" if self.places.name == "line" else "row") + "s" * (len(at) > 1)
        first = map(repr, self.places[list(at[:most])].tolist())
        return f"{noun} {', '.join(first)}{', ...' * (len(at) > most)}"


def gather(
    table: Table, X: pd.DataFrame, target: str, classes: list[Any], groups: Collection[str] = ()
) -> Rows:
    """X with the table's targets. `groups` names identifiers, besides those whose names say so."""
    column = table[target]
    y = _class_numbers(column, classes) if classes else table.numbers(column, may_be_text=False)
    if np.isnan(y).all():
        raise ValueError(f"No row has a value in {column.name!r}")
    identifiers = {
        other.name: _identities(other)
        for other in table
        if other is not column and (other.name in groups or _is_identifier(other))
    }
    rows = Rows(X, y, column.cells.index, pd.DataFrame(identifiers, pd.RangeIndex(len(y))))
    rows = rows.take(np.flatnonzero(~np.isnan(y)))
    return replace(rows, y=rows.y.astype(int)) if classes else rows


def _is_identifier(column: Column) -> bool:
    if not says_identifier(column.name):
        return False
    return not (column.is_numeric and np.nansum(column.rough_numbers % 1))


def _identities(column: Column) -> np.ndarray:
    """As text, so that two tables compare alike even if one has lost the zeros of 007."""
    words = [word.lstrip("0") or "0" if word.isdecimal() else word for word in column.words]
    kept = [None if word.lower() in MISSING else word for word in words]
    return np.asarray(column.renamed(kept), object)


def _class_numbers(column: Column, classes: list[Any]) -> np.ndarray:
    """A file holds 1 and True as text, so a label is matched by its spelling, then its sense."""
    ways = tidy, key, _sense
    known = [{way(label): at for at, label in enumerate(classes)} for way in ways]
    numbers = []
    for word in column.words:
        found = [at[way(word)] for way, at in zip(ways, known, strict=True) if way(word) in at]
        if not found and word.lower() not in MISSING:
            problem = f"is none of the model's classes, {listed(list(map(str, classes)))}"
            raise column.fault(np.asarray(column.text == word), problem)
        numbers.append(found[0] if found else np.nan)
    return column.spread(np.array(numbers, float), np.nan)


def _sense(label: Any) -> Any:
    values = [value for mark in MARKS if not np.isnan(value := number(tidy(label), mark))]
    return values[0] if values else YES_NO.get(key(label), key(label))


def typed(table: Table, column: Column, levels: Collection[str], is_text: bool) -> np.ndarray:
    """A file's column as an estimator would have met it. `levels` are the words that it knows."""
    if column.is_empty or (column.is_numeric and not is_text):
        values = table.numbers(column, may_be_text=False)
        whole = (values % 1 == 0).all() and np.abs(values).max() < 2**53
        return values.astype(np.int64) if whole else values
    cells: list[Any] = [np.nan if w in PANDAS_GAPS and w not in levels else w for w in column.words]
    words = {cell for cell in cells if isinstance(cell, str)}
    if words.isdisjoint(levels) and set(map(key, words)) <= {"true", "false"}:
        cells = [YES_NO.get(key(cell), cell) for cell in cells]
    by_row = np.array([*cells, np.nan], object)[column.text.codes]
    return pd.Series(by_row).infer_objects().to_numpy()
