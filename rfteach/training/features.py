"""Which columns a model learns from, and which only say how the rows are related."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from ..tables.columns import Column
from ..tables.dates import counted_dates, date_order, days, read_dates
from ..tables.options import OptionNeeded
from ..tables.table import Table
from ..tables.values import is_number
from . import names
from .options import TrainOptions

MANY = 30  # different values, from which an identifier names groups rather than categories
DATE_PARTS = "weekday", "month"
KINDS = "number", "percentage", "level", "date", *DATE_PARTS
_AMOUNT = re.compile(r"-?[\d.,]+( ?[^\dA-Z]+| \D+)[23]?|-?[\d.,]+[KM]|(USD|EUR|GBP|CHF) ?-?[\d.,]+")


@dataclass(frozen=True)
class Feature:
    """A column as training read it. `kind` is one of `KINDS`."""

    name: str
    kind: str
    levels: list[str] = field(default_factory=list)
    date_order: str | None = None
    unit: str | None = None  # a currency sign
    largest: float | None = None  # of percentages, as a fraction

    @property
    def column(self) -> str:
        """The table's column that it comes from."""
        return self.name.removesuffix(f" ({self.kind})") if self.kind in DATE_PARTS else self.name


@dataclass
class Choice:
    """What each column of a table is for."""

    features: list[Feature] = field(default_factory=list)
    values: dict[str, Any] = field(default_factory=dict)  # of each feature
    left_out: dict[str, str] = field(default_factory=dict)  # with the reason
    groups: dict[str, np.ndarray] = field(default_factory=dict)  # a code a row; -1 if missing
    dates: dict[str, np.ndarray] = field(default_factory=dict)  # in days; NaN if missing

    def use(self, feature: Feature, values: Any) -> None:
        self.features.append(feature)
        self.values[feature.name] = values


def choose_features(table: Table, target: str, options: TrainOptions) -> Choice:
    """Settle the use of every column but the target."""
    keep, drop, text = (
        {table[n] for n in listed} for listed in (options.keep, options.drop, options.text)
    )
    group, time = (None if name is None else table[name] for name in (options.group, options.time))
    if table[target] in (group, time):
        raise ValueError(f"{target!r} is the target, so it cannot be the group or the time")
    choice, searching = Choice(), group is None and time is None
    for column in table:
        if column is table[target]:
            continue
        name, role = column.name, "identifier" if column is group else _role(column)
        if column is group or (searching and role == "identifier" and _repeats(column)):
            choice.groups[name] = column.codes
        if time is not None and name == time.name:
            role = role if column.is_numeric else "date"
            choice.dates[name] = _times(table, column, role, options)
        elif searching and role == "date":
            # A date that is dropped still orders the rows. If it is wanted, its faults come below.
            with suppress(ValueError):
                choice.dates[name] = _times(table, column, role, options)

        if column in drop:
            choice.left_out[name] = "dropped"
        elif role == "date" and column not in text:
            _use_date(choice, table, column, options, as_days=column in keep)
        elif role == "amounts" and column not in keep | text:
            problem = "has a unit, so the column's order would be lost. Write it as a plain number"
            problem = column.point_at(column.spread(list(map(_has_unit, column.words))), problem)
            raise OptionNeeded(problem, "text", [name], "Or read the column as levels with")
        elif role not in ("number", "level") and column not in keep | text:
            choice.left_out[name] = role
        elif role == "level" or column in text or not column.is_numeric:
            choice.use(Feature(name, "level"), column.levels(options.letter_case))
        else:
            _use_numbers(choice, table, column)
    if not choice.features:
        problem = "The table has no column to learn from"
        if not choice.left_out:
            raise ValueError(problem)
        problem += "".join(
            f". {name!r} is left out ({why})" for name, why in choice.left_out.items()
        )
        raise OptionNeeded(problem, "keep", list(choice.left_out)[:1], "Use one all the same with")
    return choice


def date_part(dates: pd.DatetimeIndex, part: str) -> np.ndarray:
    """The weekday, from 1 for Monday, or the month."""
    return np.asarray(dates.day_of_week + 1 if part == "weekday" else dates.month, float)


def _role(column: Column) -> str:
    """A number, a level, a date or amounts with a unit; or else the reason to leave it out."""
    if column.is_empty:
        return "empty"
    if column.cells.dtype.kind == "m":
        return "durations; give them as numbers to use them"
    if column.is_date:
        return "date"
    return _role_of_numbers(column) if column.is_numeric else _role_of_text(column)


def _role_of_numbers(column: Column) -> str:
    values = column.rough_numbers
    if names.says_date(column.name) and counted_dates(values) is not None:
        return "date"
    known = values[~np.isnan(values)]
    if names.says_identifier(column.name) and not (known % 1).any():
        return _role_of_identifier(column)
    counts_rows = len(known) > 2 and (np.diff(known) == 1).all()
    return "identifier" if counts_rows and not names.says_quantity(column.name) else "number"


def _role_of_text(column: Column) -> str:
    if names.says_identifier(column.name):
        return _role_of_identifier(column)
    real = ~column.means_missing
    distinct, filled = real.sum(), column.counts[real].sum()
    seldom_repeat = (distinct > 20 and 2 * distinct > filled) or distinct == filled >= 10
    if seldom_repeat and all(map(_has_unit, compress(column.words, real))):
        return "numbers with a unit; remove it to use them"
    words = list(compress(column.words, ~column.means_no_number))
    amounts = all(_has_unit(word) or is_number(word) for word in words)
    with_units = amounts and any(map(_has_unit, words))
    if distinct > 20 and with_units and column.cells.dtype != "category":
        return "amounts"
    if seldom_repeat:
        spaces = np.median([word.count(" ") for word in column.words[:200]])
        return "free text" if spaces >= 2 else "identifier"
    return "level"


def _has_unit(word: str) -> bool:
    return bool(_AMOUNT.fullmatch(word))


def _role_of_identifier(column: Column) -> str:
    """A few values that repeat, as in `store_id`, are a category."""
    sizes = np.bincount(column.codes[column.codes >= 0])
    return "level" if len(sizes) < MANY and sizes.max() > 1 else "identifier"


def _repeats(column: Column) -> bool:
    sizes = np.bincount(column.codes[column.codes >= 0])
    return len(sizes) >= MANY and sizes.max() > 1


def _times(table: Table, column: Column, role: str, options: TrainOptions) -> np.ndarray:
    if role != "date":
        return table.numbers(column, may_be_text=False)
    return days(read_dates(column, date_order(column, options.date_order), local=False))


def _use_numbers(choice: Choice, table: Table, column: Column) -> None:
    values = table.numbers(column)
    feature = Feature(column.name, "number", unit=min(column.units, default=None))
    if "%" in column.units:
        feature = Feature(column.name, "percentage", largest=float(np.nanmax(np.abs(values))))
    choice.use(feature, values)


def _use_date(
    choice: Choice, table: Table, column: Column, options: TrainOptions, as_days: bool
) -> None:
    """The weekday and the month come round again. The date itself never does."""
    before, order = len(choice.features), date_order(column, options.date_order)
    if as_days:
        count = days(read_dates(column, order, local=False))
        choice.use(Feature(column.name, "date", date_order=order), count)
    dates = read_dates(column, order)
    for part in DATE_PARTS:
        name, values = f"{column.name} ({part})", date_part(dates, part)
        if np.nanmin(values) < np.nanmax(values) and name not in table.names:
            choice.use(Feature(name, part, date_order=order), values)
    if len(choice.features) == before:
        choice.left_out[column.name] = "date"
