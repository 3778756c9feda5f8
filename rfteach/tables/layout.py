"""From rows to cells: which row is the header, and which lines are no rows of the table."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .values import DATE, MARKS, NO_NUMBER, is_number, key, number, tidy

MOST_BYTES = 500_000_000
MOST_COLUMNS = 10_000
HEAD = 100  # rows that decide the separator and the header

Row = tuple[int, list[Any]]  # a line's number, and its cells


class Header(NamedTuple):
    """The columns' names as written. With `row_names`, each row starts with one more cell."""

    line: int
    names: list[Any]
    row_names: bool = False


def check_size(size: int, columns: int = 0) -> None:
    """Refuse a table past the limits."""
    if size > MOST_BYTES:
        raise ValueError(f"The file holds more than the limit of {MOST_BYTES // 10**6} MB")
    if columns > MOST_COLUMNS:
        raise ValueError(f"The table has {columns:,} columns; the limit is {MOST_COLUMNS:,}")


def filled(rows: Iterable[Row]) -> Iterator[Row]:
    """The rows that hold anything."""
    return (row for row in rows if any(map(tidy, row[1])))


def holds(row: Sequence[Any], names: Sequence[str]) -> bool:
    """Whether the row has all these names, in any letter case."""
    return set(map(key, names)) <= set(map(key, row))


def find_header(head: list[Row], wanted: Sequence[str]) -> Header:
    """The first row with the wanted names; else the first about as full as the table's rows."""
    if not head:
        raise ValueError("The file is empty: it has no header and no rows")
    check_size(0, columns=max(len(row) for _, row in head))
    rows = [list(map(tidy, row)) for _, row in head]
    sizes = [sum(map(bool, row)) for row in rows]
    rows_of_size = Counter(size for size in sizes if size > 1)
    usual = max(rows_of_size, key=lambda size: (rows_of_size[size], size), default=1)
    wide = [i for i, size in enumerate(sizes) if size >= min(usual, 2)]
    named = next((i for i in wide if wanted and holds(rows[i], wanted)), None)
    full = (i for i in wide if sizes[i] + (not rows[i][0]) >= 0.75 * usual)  # an index has no name
    at = next(full) if named is None else named
    is_sure = named is not None and not all(map(is_number, wanted))
    if not is_sure and _is_data(rows[at], rows[at + 1 :]):
        if not at:
            raise ValueError(f"The file has no header: line {head[0][0]} holds data, not names")
        at -= 1  # too short to have been taken for one
    return Header(*head[at], _has_row_names(rows[at], rows[at + 1 :]))


def _is_data(row: list[str], below: list[list[str]]) -> bool:
    """Whether it has numbers over numbers, or mostly words that recur; and no word over numbers."""
    rises_alone = _rises(row) and sum(map(_rises, below)) < len(below) / 2
    if row[:2] == ["0", "1"] or rises_alone:
        return False  # positions or wavelengths, as names
    whole = [other for other in below if len(other) == len(row)]
    others = [other for other in whole if other != row] or whole  # a header may come again
    numbers, recurs = False, []
    for cell, *column in zip(row, *others, strict=True):
        if _has_value(cell) and (cells := list(filter(_has_value, column))):
            kind, kinds = _kind(cell), set(map(_kind, cells))
            if kind == "word" and kind not in kinds:
                return False
            numbers |= kind != "word" and kind in kinds
            recurs.append(cell in cells)
    return numbers or 2 * sum(recurs) > len(recurs)


def _has_value(cell: str) -> bool:
    return bool(cell) and cell.lower() not in NO_NUMBER


def _kind(cell: str) -> str:
    if re.fullmatch(r"(19|20)\d\d", cell):
        return "year"
    return "number" if is_number(cell) else "date" if DATE.fullmatch(cell) else "word"


def _rises(row: list[str]) -> bool:
    numbers = [number(cell, "point") for cell in row if is_number(cell)]
    return len(numbers) > 2 and all(a < b for a, b in pairwise(numbers))


def _has_row_names(names: list[str], below: list[list[str]]) -> bool:
    """R gives its row names no cell in the header. They are 1, 2, 3, ..., or at least unique."""
    if len(names) < 2 or {len(row) for row in below} != {len(names) + 1}:
        return False
    first = [row[0] for row in below]
    names_them = re.search(r"(id|name|no\.?|number|index|row|#)$", names[0], re.IGNORECASE)
    counted = all(map(str.isdecimal, first)) and first == sorted(first, key=int)
    words_first = not any(map(is_number, first))
    last_used = any(row[-1] for row in below)  # or it is only a separator at the end of each line
    unique = len(set(first)) == len(first)
    return last_used and unique and (counted or words_first) and not names_them


def gather(rows: Iterable[Row], header: Header, empty_rows: bool) -> tuple[pd.DataFrame, list[int]]:
    """The cells under the header, by line and position; and the lines that hold no cells."""
    width, lines, cells, blank = len(header.names), [], [], []
    named = max(i for i, name in enumerate(header.names, 1) if tidy(name))
    for line, row in rows:
        if line <= header.line:
            continue
        row = row[header.row_names :]
        if len(row) != width:
            could_be_row = len(row) > 1 or (width == 1 and empty_rows)
            if not could_be_row and not any(map(tidy, row)):
                blank.append(line)
                continue
            if any(map(tidy, row[width:])) or (len(row) < named and any(map(tidy, row))):
                raise ValueError(
                    f"Line {line} has {len(row)} cells, but the header on line {header.line} "
                    f"has {named}"
                )
            row = (row + [""] * width)[:width]
        lines.append(line)
        cells += row
    grid = np.array(cells, object).reshape(-1, width)
    return pd.DataFrame(grid, pd.Index(lines, name="line"), dtype=object), blank


def no_rows(cells: pd.DataFrame, header: Header, empty_rows: bool) -> list[int]:
    """The lines of a repeated header, of units under the header, of totals, or of nothing."""
    again = lines_like(cells, header.names)  # where two files were joined
    empty = lines_like(cells, [""] * cells.shape[1])
    rest = cells.index.difference(again + empty)
    units = [rest[0]] if len(rest) > 1 and _are_units(cells.loc[rest[0]]) else []
    totals = [rest[-1]] if len(rest) > 2 and _are_totals(cells, rest) else []
    return again + units + totals + ([] if empty_rows else empty)


def lines_like(cells: pd.DataFrame, row: Sequence[Any]) -> list[int]:
    """The lines that hold these cells."""
    lines = cells.index
    for (_, column), cell in zip(cells.items(), map(tidy, row), strict=True):
        column = column.loc[lines] if len(lines) < len(column) else column
        if column.dtype == object:
            same = column.isin([each for each in column.unique() if tidy(each) == cell])
        else:
            same = column.eq(number(cell, "point")).fillna(False) if cell else column.isna()
        if (lines := lines[same]).empty:
            break
    return lines.tolist()


def _are_units(row: pd.Series) -> bool:
    """Whether it holds nothing but dashes and units such as (kg)."""
    words = [key(cell) for cell in row.dropna() if key(cell)]
    units = all(re.fullmatch(r"-+|[(\[]\D.*[)\]]", word) for word in words)
    return units and len(words) > 1 and set(words) != {"-"}  # lone dashes are missing values


def _are_totals(cells: pd.DataFrame, lines: pd.Index) -> bool:
    """Whether the last of these lines is labelled as a total, and is bare or adds up a column."""
    words = [key(cell) for cell in cells.loc[lines[-1]].dropna() if key(cell)]
    if not any(re.fullmatch("(grand )?(totals?|sum):?", word) for word in words):
        return False
    for (_, column), mark in product(cells.loc[lines].items(), MARKS):
        *values, last = (number(tidy(cell), mark) for cell in column)
        if last and np.isclose(np.nansum(values), last, rtol=1e-3):
            return True
    return len(words) == 1 < cells.shape[1]
