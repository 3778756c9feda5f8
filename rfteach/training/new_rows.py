"""New rows, read as the training rows were."""

import warnings
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from ..tables.columns import Column
from ..tables.dates import date_order, days, read_dates
from ..tables.table import Table
from ..tables.values import MISSING, YES_NO, listed, number
from .features import Feature, date_part


def read_features(
    table: Table, features: list[Feature], letter_case: str | None, stated_order: str | None
) -> pd.DataFrame:
    """The values of these features, whatever else the table holds."""
    _report_lines(table)
    values: dict[str, Any] = {}
    owners: dict[Column, str] = {}
    for feature in features:
        column = table[feature.column]
        if owners.setdefault(column, feature.column) != feature.column:
            raise ValueError(f"The table needs both {owners[column]!r} and {feature.column!r}")
        if len(column) > 1 and column.is_blank:
            _warn(f"Column {column.name!r} is empty, so every row is scored without it")
        if feature.kind == "level":
            values[feature.name] = _known_levels(column, feature.levels, letter_case)
        elif feature.kind in ("number", "percentage"):
            values[feature.name] = _numbers(table, column, feature)
        else:
            order = date_order(column, stated_order, feature.date_order)
            if feature.kind == "date":
                values[feature.name] = days(read_dates(column, order, local=False))
            else:
                values[feature.name] = date_part(read_dates(column, order), feature.kind)
    X = pd.DataFrame(values, copy=False)
    if len(features) > 1 and (empty := X.isna().all(axis=1).to_numpy()).any():
        first = f"{column.cells.index.name or 'row'} {column.cells.index[empty.argmax()]}"
        _warn(f"{empty.sum():,} row(s) hold no values, so their answers mean little; see {first}")
    return X


def _report_lines(table: Table) -> None:
    record = table.record
    if lines := [*range(1, record.header_line or 1), *record.passed_over]:
        shown = ", ".join(map(str, lines[:12])) + ", ..." * (len(lines) > 12)
        _warn(f"No prediction for {len(lines):,} line(s) that are no rows: line {shown}")


def _numbers(table: Table, column: Column, feature: Feature) -> np.ndarray:
    """Numbers in the unit that training met."""
    values = table.numbers(column, may_be_text=False)
    if not column.is_typed and column.means_no_number.any():
        word = column.words[column.means_no_number.argmax()]
        _warn(f"Column {column.name!r} holds {word!r}, which is read as missing")
    known = "%" if feature.kind == "percentage" else feature.unit
    for unit in column.units:
        if unit != known and (known or unit == "%"):
            rows = column.spread([unit in word for word in column.words])
            raise column.fault(rows, f"has a {unit} sign, but training met {known or 'none'}")
    if known == "%" and not column.units:
        # A frame or a workbook holds 5% as 0.05, so there only a far larger number is in doubt.
        most = 0 if table.record.separator else 10 * (feature.largest or 1)
        if (doubtful := np.abs(values) > most).any():
            raise column.fault(doubtful, "lacks the % sign that training met")
    return values


def _known_levels(column: Column, levels: list[str], letter_case: str | None) -> pd.Categorical:
    yes_no = all(v.lower() in YES_NO.keys() | MISSING for v in levels)

    def meaning(word: str) -> object:
        """What survives retyping, or a spreadsheet's turning 007 into 7."""
        if not np.isnan(value := number(word, "point")):
            return value  # 1 and 0 equal True and False
        if yes_no and word.lower() in YES_NO:
            return YES_NO[word.lower()]
        return word if letter_case == "keep" and word.lower() not in YES_NO else word.casefold()

    meanings = [meaning(level) for level in levels]
    alike, shared = dict(zip(meanings, levels, strict=True)), Counter(meanings)
    exact = set() if column.is_typed else set(levels)  # a number has lost its spelling
    names: list[str | None] = []
    for word in column.words:
        if word not in exact and shared[meaning(word)] > 1:
            raise column.fault(np.asarray(column.text == word), "could be more than one level")
        unknown = None if word.lower() in MISSING else word
        names.append(word if word in exact else alike.get(meaning(word), unknown))
    if unseen := sorted(set(filter(None, names)) - set(levels)):
        _warn(f"Column {column.name!r} has levels that the trees never met: {listed(unseen)}")
    if column.text.isna().any() and (words := [v for v in levels if v.lower() in MISSING]):
        _warn(
            f"Column {column.name!r} has blanks, which are missing and not the level {words[0]!r}"
        )
    return column.renamed(names)


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=5)
