"""New rows, read as the training rows were."""

import warnings
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from .cells import MISSING, YES_NO, listed, number
from .dates import date_order, days, read_dates
from .features import Feature, date_part, percentages
from .options import TrainOptions
from .table import Column, Table


def read_features(table: Table, features: list[Feature], options: TrainOptions) -> pd.DataFrame:
    """The values of these features, whatever else the table holds."""
    values: dict[str, Any] = {}
    if lines := table.passed_over:
        _warn(
            f"No prediction for {len(lines)} line(s) with no data; the first is line {min(lines)}"
        )
    for feature in features:
        column = table[feature.column]
        if len(column.cells) > 1 and (column.is_empty if column.is_typed else not column.words):
            _warn(f"Column {column.name!r} is empty, so every row is scored without it")
        if feature.kind == "level":
            values[feature.name] = _known_levels(column, feature.levels, options.letter_case)
        elif feature.kind in ("number", "percentage"):
            values[feature.name] = table.numbers(column)
            if not column.is_typed and column.means_missing.any():
                word = column.words[column.means_missing.argmax()]
                _warn(f"Column {column.name!r} holds {word!r}, which is read as missing")
            if feature.kind == "number" and (signs := percentages(column)).any():
                raise column.fault(column.spread(signs), "has a % sign, but training met none")
        else:
            order = date_order(column, options.date_order, feature.date_order)
            if feature.kind == "date":
                values[feature.name] = days(read_dates(column, order, local=False))
            else:
                values[feature.name] = date_part(read_dates(column, order), feature.kind)
    return pd.DataFrame(values, copy=False)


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
