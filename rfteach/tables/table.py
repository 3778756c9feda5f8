"""The way in: a file or a frame becomes a `Table` of columns, with a record of how."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from ..inputs import check_choice, to_pandas
from . import delimited, layout
from .columns import Column
from .options import OptionNeeded, ReadOptions
from .quick import gather_quickly
from .values import MARKS, key, listed, tidy


class File(NamedTuple):
    """A file's name and contents, as an upload or the run queue holds them."""

    name: str | None
    content: bytes


Source: TypeAlias = pd.DataFrame | str | Path | bytes | File


@dataclass
class Record:
    """What was decided about a file. For a frame there is nothing to decide."""

    name: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    header_line: int | None = None
    passed_over: list[int] = field(default_factory=list)  # lines under the header that are no rows


def read_table(
    path: str | Path | bytes,
    *,
    text: Sequence[str] = (),
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    r"""A CSV, TSV or xlsx file as a DataFrame of numbers and text.

    Args:
        path: The file, or its contents as bytes.
        text: Columns whose numbers are only codes. They become categories.
        decimal: "point" or "comma", where the file does not show which mark it uses.
        encoding: Needed unless it is UTF-8, marked as Unicode, or cp1252.
        sheet: The workbook's sheet, if several hold a table.

    Example:
        >>> rf.read_table(b"item;price\ntea;1.234,5\nrice;7")["price"].tolist()
        [1234.5, 7.0]
    """
    codes = [text] if isinstance(text, str) else list(map(str, text))
    table = open_table(path, ReadOptions(codes, decimal, encoding, sheet))
    as_text = {table[name] for name in codes}
    columns: dict[str, Any] = {}
    for column in table:
        if column in as_text:
            columns[column.name] = column.renamed(list(column.words))
        elif column.is_numeric and not column.has_long_codes:
            values = table.numbers(column)
            whole = (values % 1 == 0).all() and np.abs(values).max() < 2**53
            columns[column.name] = values.astype(np.int64) if whole else values
        else:
            # Not astype("str"), with which pandas 2 turns a gap into the word "nan".
            columns[column.name] = np.asarray(column.text, dtype=object)
    return pd.DataFrame(columns)


def read_file(source: Any) -> File:
    """A file's name and contents, unless it is past the limit."""
    if isinstance(source, str | Path):
        path = Path(source).expanduser()
        if not path.exists() or path.is_dir():
            raise ValueError(f"There is no file {str(source)!r}")
        layout.check_size(path.stat().st_size)
        with path.open("rb") as file:
            source = File(path.name, file.read(layout.MOST_BYTES + 1))  # a pipe has no size
    elif isinstance(source, bytes):
        source = File(None, source)
    elif not isinstance(source, File):
        raise ValueError(f"The table must be a DataFrame or a path, not {type(source).__name__}")
    layout.check_size(len(source.content))
    return source


def open_table(source: Source, options: ReadOptions) -> "Table":
    """A frame or a file as columns, before any is settled as numbers or levels."""
    check_choice("decimal", options.decimal, (None, *MARKS))
    if isinstance(source := to_pandas(source), pd.DataFrame):
        layout.check_size(0, columns=source.shape[1])
        return Table([Column(name, cells) for name, cells in source.items()], Record(), options)

    name, data = read_file(source)
    record, quick = Record(name), None
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from .workbook import sheet_rows

        record.sheet, in_sheet = sheet_rows(data, options)
        rows: Callable[[], Iterable[layout.Row]] = in_sheet.__iter__
    else:
        content, record.encoding = delimited.decode(data, options)
        record.separator = separator = delimited.find_separator(content)
        content = delimited.close_up_quotes(content, separator).rstrip("\r\n")
        rows = partial(delimited.csv_rows, content, separator)
    head = list(islice(layout.filled(rows()), layout.HEAD))
    header = layout.find_header(head, options.wanted)
    if record.separator:
        quick = gather_quickly(content, separator, header, head, options)
    cells, blank = (quick[0], []) if quick else layout.gather(rows(), header, options.empty_rows)

    passed = layout.no_rows(cells, header, options.empty_rows or len(header.names) == 1)
    record.header_line, record.passed_over = header.line, sorted(map(int, blank + passed))
    cells, columns = cells.drop(passed) if passed else cells, []
    for i, name in enumerate(header.names):
        column = Column(tidy(name) or f"Unnamed: {i}", cells[i])
        if quick and column.is_typed:
            column.mark_read, column.reread = quick[1], partial(quick[2], i)
        if tidy(name) or not column.is_blank:
            columns.append(column)
    return Table(columns, record, options)


class Table:
    """Columns by name, and the decimal mark that they share."""

    def __init__(self, columns: list[Column], record: Record, options: ReadOptions) -> None:
        if not columns or not len(columns[0]):
            raise ValueError("The table has no rows")
        self.record, self.options = record, options
        self._columns: dict[str, Column] = {}
        self.usual_decimal: str | None = None  # what training met, for a file too short to tell
        self._in_any_case: dict[str, list[Column]] = {}
        for column in columns:
            if self._columns.setdefault(column.name, column) is not column:
                raise ValueError(f"Two columns are named {column.name!r}; rename one")
            self._in_any_case.setdefault(key(column.name), []).append(column)
        self.names = list(self._columns)

    def __iter__(self) -> Iterator[Column]:
        return iter(self._columns.values())

    def __getitem__(self, name: Any) -> Column:
        """The column of exactly this name, or else the only one like it but for letter case."""
        if tidy(name) in self._columns:
            return self._columns[tidy(name)]
        if len(alike := self._in_any_case.get(key(name), [])) == 1:
            return alike[0]
        near = get_close_matches(key(name), self._in_any_case, 1)
        names = " or ".join(repr(c.name) for each in near for c in self._in_any_case[each])
        hint = f"Did you mean {names}?" if near else f"The columns are {listed(self.names)}"
        raise ValueError(f"The table has no column {name!r}. {hint}")

    @cached_property
    def decimal(self) -> str | None:
        """The decimal mark, if it is stated or all the columns that show one agree."""
        codes = set(map(key, self.options.text))
        numeric = (c for c in self if key(c.name) not in codes and c.is_numeric)
        shown = {mark for column in numeric for mark in column.marks_shown}
        return self.options.decimal or (shown.pop() if len(shown) == 1 else None)

    def numbers(self, column: Column, may_be_text: bool = True) -> np.ndarray:
        """A column as floats, with NaN for missing. Any cell in doubt is refused."""
        if column.is_typed:
            values = column.rough_numbers
        else:
            mark = self._mark(column)
            read = column.readings[mark]
            if (bad := np.isnan(read) & ~column.means_no_number).any():
                problem = column.point_at(column.spread(bad), "is not a number")
                if not np.isnan(np.fmax(*column.readings.values())[bad]).any():
                    raise ValueError(f"{problem} with a decimal {mark}, as others are")
                if may_be_text:
                    lead = "Correct it, or read the column as levels with"
                    raise OptionNeeded(problem, "text", [column.name], lead)
                raise ValueError(problem)
            column.check_units(~np.isnan(read) & (read != 0))
            values = column.spread(read, np.nan)
        if np.isinf(values).any():
            raise column.fault(np.isinf(values), "is infinite; give a number or leave it blank")
        return values + 0.0  # -0 is 0

    def _mark(self, column: Column) -> str:
        if self.options.decimal:
            return self.options.decimal
        if column.marks_shown:
            return max(column.marks_shown, key=column.marks_shown.__getitem__)
        point, comma = column.readings.values()
        unsure = (point != comma) & ~np.isnan(point)
        if not unsure.any():
            return "point"
        marks = {mark for mark in (self.decimal, self.usual_decimal) if mark}
        if len(marks) == 1:
            return marks.pop()
        points_only = not any("," in word for word in column.words)
        if not marks and points_only and self.record.separator in (",", " ", None):
            return "point"
        problem = "is ambiguous: its mark could be a decimal one or separate thousands"
        problem = column.point_at(column.spread(unsure), problem)
        raise OptionNeeded(problem, "decimal", MARKS, "State the decimal mark with")
