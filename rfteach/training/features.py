"""Which columns a model learns from, and how the same are read from new rows."""

import re
import warnings
from collections import Counter
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from .cells import MISSING, YES_NO, listed, number
from .options import TrainOptions, setting
from .table import Column, Table

_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|guid|identifier)$|^id[\W_])|[a-z]I[Dd]$")
_DATE_NAME = re.compile(r"(?i:(^|[\W_])date([\W_]|$))|[a-z]Date$")
_AMOUNT = re.compile(r"-?[\d.,]+ ?[^\dA-Z]+|-?[\d.,]+ \D+|(USD|EUR|GBP|CHF) ?-?[\d.,]+")


@dataclass(frozen=True)
class Feature:
    """A column as training read it. `kind` is number, percentage, date or level."""

    name: str
    kind: str
    levels: list[str]


def choose_features(
    table: Table, target: str, options: TrainOptions
) -> tuple[pd.DataFrame, dict[str, str], dict[str, str]]:
    """The usable columns; the kind of each; and why each of the others is left out."""
    keep, drop, text = (
        {table[n] for n in names} for names in (options.keep, options.drop, options.text)
    )
    values: dict[str, Any] = {}
    kinds, left_out = {}, {}
    for column in table.columns.values():
        name = column.name
        if column is table[target]:
            continue
        reason = None if column in keep | text else _why_not(table, column)
        if reason := "dropped" if column in drop else reason:
            left_out[name] = reason
        elif column in text or not (column.is_numeric or column.is_date):
            values[name], kinds[name] = column.levels(options.letter_case), "level"
        elif column.is_date:
            values[name], kinds[name] = column.days(), "date"
        else:
            values[name] = numbers_or_advice(table, column)
            kinds[name] = "percentage" if _percentages(column).any() else "number"
    if not values:
        why = "".join(f" {name!r} is left out ({why})." for name, why in left_out.items())
        advice = why and f" Use one all the same with {setting('keep', next(iter(left_out)))}"
        raise ValueError(f"The table has no column to learn from.{why}{advice}")
    return pd.DataFrame(values, copy=False), kinds, left_out


def numbers_or_advice(table: Table, column: Column) -> np.ndarray:
    """A training column as numbers; the error for a stray word says how to allow it."""
    advice = f". Correct it, or read the column as levels with {setting('text', column.name)}"
    return table.numbers(column, advice)


def _why_not(table: Table, column: Column) -> str | None:
    if column.is_empty:
        return "empty"
    if column.is_date:
        return "date"
    if column.is_numeric:
        cells = column.cells if column.is_typed else column.spread(column.readings["point"], np.nan)
        values = pd.Series(cells).dropna().astype(float)
        if _DATE_NAME.search(column.name) and values.between(2e4, 6e4).all():
            return "date"  # as a spreadsheet counts them, from 1900
        named = _ID_NAME.search(column.name) and set(values) != {0, 1}  # has_id is a yes or no
        index = column.name == "Unnamed: 0" and values.is_unique and not (values % 1).any()
        counts = len(values) > 2 and (np.diff(values) == 1).all()
        return "identifier" if named or index or counts else None
    real = ~column.means_missing
    distinct, filled = real.sum(), column.counts[real].sum()
    if (distinct > 20 and 2 * distinct > filled) or distinct == filled >= 10:
        if all(map(_AMOUNT.fullmatch, compress(column.words, real))):
            return "numbers with a unit; remove it to use them"
        spaces = np.median([word.count(" ") for word in column.words[:200]])
        return "free text" if spaces >= 2 else "identifier"
    return None


def _percentages(column: Column) -> np.ndarray:
    return np.array([] if column.is_typed else ["%" in word for word in column.words], bool)


def read_features(table: Table, features: list[Feature], letter_case: str | None) -> pd.DataFrame:
    """New rows, read as the training rows were, whatever else the table holds."""
    values: dict[str, Any] = {}
    if lines := table.passed_over:
        _warn(
            f"No prediction for {len(lines)} line(s) with no data; the first is line {min(lines)}"
        )
    for feature in features:
        column = table[feature.name]
        if len(column.cells) > 1 and (column.is_empty if column.is_typed else not column.words):
            _warn(f"Column {column.name!r} is empty, so every row is scored without it")
        if feature.kind == "level":
            values[feature.name] = _known_levels(column, feature.levels, letter_case)
        elif feature.kind == "date":
            values[feature.name] = column.days()
        else:
            values[feature.name] = table.numbers(column)
            if not column.is_typed and column.means_missing.any():
                word = column.words[column.means_missing.argmax()]
                _warn(f"Column {column.name!r} holds {word!r}, which is read as missing")
            if feature.kind == "number" and (signs := _percentages(column)).any():
                raise column.fault(column.spread(signs), "has a % sign, but training met none")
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
