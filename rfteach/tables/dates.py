"""Dates, as people type them and as programs count them."""

import re

import numpy as np
import pandas as pd

from .columns import Column
from .options import OptionNeeded
from .values import DATE

_DAY_AND_MONTH = re.compile(r"(?:[a-z]+day,? )?(\d\d?)([-/.])(\d\d?)[-/.](\d{4}|\d\d)", re.I)
_TIME_ZONE = r"(?<=:\d\d)(\.\d+)? ?(Z|UTC|[-+]\d\d:?\d\d)$"


def counted_dates(values: np.ndarray) -> pd.DatetimeIndex | None:
    """Numbers as dates, if all are a spreadsheet's days, Unix seconds, or like 20240131."""

    def all_within(low: float, high: float) -> bool:
        return not ((values < low) | (values > high)).any()

    if all_within(20_000, 60_000):
        return pd.to_datetime(values, unit="D", origin="1899-12-30")
    if all_within(5e8, 4e9):
        return pd.to_datetime(values, unit="s")
    if all_within(1900_01_01, 2100_12_31):
        dates = pd.to_datetime(np.char.mod("%.0f", values), format="%Y%m%d", errors="coerce")
        return dates if (dates.isna() == np.isnan(values)).all() else None
    return None


def date_order(column: Column, stated: str | None, usual: str | None = None) -> str | None:
    """Whether the day or the month comes first in 01/02/2024; None if no cell is of that form.

    The order is the one stated, or shown by a cell such as 31/01/2024, or else the usual one.
    """
    if stated or column.cells.dtype.kind == "M":
        return stated
    matches = [_DAY_AND_MONTH.match(word) for word in column.words]
    starts = [match for match in matches if match]
    if any(int(start[1]) > 12 for start in starts):
        return "dmy"
    if any(int(start[3]) > 12 for start in starts):
        return "mdy"
    if not starts or usual:
        return usual
    if all(start[2] == "." for start in starts):  # nobody writes the month first with points
        return "dmy"
    problem = "is ambiguous: the day or the month could come first"
    problem = column.point_at(column.spread([bool(match) for match in matches]), problem)
    raise OptionNeeded(problem, "date_order", ["dmy", "mdy"], "Say which with")


def read_dates(column: Column, order: str | None, local: bool = True) -> pd.DatetimeIndex:
    """A date for each row, by the clock that it was written in, or else in UTC."""
    if column.cells.dtype.kind == "M":
        dates = pd.DatetimeIndex(column.cells)
        return dates.tz_localize(None) if local or not dates.tz else dates.tz_convert(None)
    if column.is_numeric and (dates := counted_dates(column.rough_numbers)) is not None:
        return dates
    words = pd.Series([_year_first(word, order) for word in column.words], dtype=object)
    if local:
        words = words.str.replace(_TIME_ZONE, "", regex=True)
    dates = pd.to_datetime(words, format="ISO8601", errors="coerce", utc=True)
    dates = dates.dt.as_unit("us").copy()  # or pandas 2 takes it for a view, and warns
    if (others := dates.isna() & ~column.means_no_number).any():  # a month's name, or am and pm
        spelt = [word if DATE.fullmatch(word) else None for word in words[others]]
        dates[others] = pd.to_datetime(spelt, format="mixed", errors="coerce", utc=True)
    if (bad := dates.isna() & ~column.means_no_number).any():
        raise column.fault(column.spread(bad), "is not a date; correct it or leave it blank")
    return pd.DatetimeIndex(dates.array.take(column.text.codes, allow_fill=True)).tz_convert(None)


def days(dates: pd.DatetimeIndex) -> np.ndarray:
    """Days since 1970, with NaN for missing."""
    return np.asarray((dates - pd.Timestamp(0).as_unit("s")) / pd.Timedelta(days=1), float)


def _year_first(word: str, order: str | None) -> str:
    """31/01/2024 as 2024-01-31, which leaves pandas nothing to guess. 69 is 1969, and 68 2068."""
    if not order or not (start := _DAY_AND_MONTH.match(word)):
        return word
    day, month, year = map(int, start.group(3, 1, 4) if order == "mdy" else start.group(1, 3, 4))
    if year < 100:
        year += 1900 if year >= 69 else 2000
    return f"{year}-{month:02}-{day:02}{word[start.end() :]}" if month <= 12 else ""
