"""From a CSV, TSV or xlsx file to a grid of cells, indexed by the line that each row is on."""

import csv
import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, tee
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from bs4.dammit import UnicodeDammit

from .cells import key, number, tidy
from .options import TrainOptions, setting
from .quick import quick_grid

MOST_BYTES = 500_000_000
MOST_COLUMNS = 10_000
HEAD = 100  # rows that decide the delimiter and the header

Row = tuple[int, list[Any]]


class Grid(NamedTuple):
    """Cells under their column names, and how the file was written."""

    cells: pd.DataFrame
    delimiter: str = ","
    decimal: str | None = None  # the mark of the cells that are already numbers
    passed_over: tuple[int, ...] = ()  # lines among the rows that are no rows themselves
    sheet: str | None = None


def read_bytes(source: str | Path | bytes) -> bytes:
    """A file's contents, unless it is past the limit."""
    if not isinstance(source, str | Path | bytes):
        raise ValueError(f"The table must be a DataFrame or a path, not {type(source).__name__}")
    if not isinstance(source, bytes):
        path = Path(source).expanduser()
        if not path.exists() or path.is_dir():
            raise ValueError(f"There is no file {str(source)!r}")
        _check_size(path.stat().st_size)
        with path.open("rb") as file:
            source = file.read(MOST_BYTES + 1)  # a pipe has no size to ask for
    _check_size(len(source))
    return source


def read_grid(data: bytes, wanted: Sequence[str], options: TrainOptions) -> Grid:
    """A file's table. A row that holds the `wanted` names is surely the header."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        sheet, rows = _sheet_rows(data, wanted, options.sheet)
        return _grid(rows, wanted)._replace(sheet=sheet)
    content = _decode(data, options.encoding)
    delimiter = _delimiter(content)
    content = re.sub(f'" +(?=[{delimiter}\r\n]|$)', '"', content)  # as if the spaces were inside
    head = list(islice(_filled(_csv_rows(content, delimiter)), HEAD))
    if _header(head, wanted)[0] == 1:
        first = [row for _, row in head]
        if quick := quick_grid(content, delimiter, first, options.text, options.decimal):
            return Grid(quick[0], delimiter, quick[1])
    return _grid(_csv_rows(content, delimiter), wanted)._replace(delimiter=delimiter)


def check_width(columns: int) -> None:
    """Refuse a table past the limit."""
    if columns > MOST_COLUMNS:
        raise ValueError(f"The table has {columns:,} columns; the limit is {MOST_COLUMNS:,}")


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise ValueError(f"The file holds more than the limit of {MOST_BYTES // 10**6} MB")


def _decode(data: bytes, encoding: str | None) -> str:
    try:
        # By the byte-order mark; else UTF-8 if that fits; else Western Windows.
        usual = ["utf-8", "windows-1252"]
        text = (
            data.decode(encoding)
            if encoding
            else UnicodeDammit(data, user_encodings=usual).unicode_markup
        )
    except (LookupError, UnicodeError) as error:
        raise ValueError(f"The file cannot be read with encoding {encoding!r}: {error}") from None
    if text is None or text[:100].count("\0") > 10:
        raise ValueError(
            "The file is not a workbook, nor text in a usual encoding. Save it as CSV UTF-8, "
            f"or name its encoding, as in {setting('encoding', 'utf-16-le')}"
        )
    return text.lstrip("\ufeff").replace("\0", "")


def _csv_rows(content: str, delimiter: str, strict: bool = True) -> Iterator[Row]:
    lines = (match[0] for match in re.finditer(r"[^\r\n]*(?:\r+\n|\r|\n)|[^\r\n]+", content))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)
    line = 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"Line {line} cannot be read; is a quotation mark open? ({error})"
        ) from None


def _delimiter(content: str) -> str:
    """The one with which the csv module finds the most rows of equal width."""

    def regularity(delimiter: str) -> int:
        rows = islice(_filled(_csv_rows(content[:100_000], delimiter, strict=False)), HEAD)
        return max(Counter(len(row) for _, row in rows if len(row) > 1).values(), default=0)

    best = max("\t;|,", key=regularity)  # commas come last: they may be decimal ones
    return best if regularity(best) else ","


def _sheet_rows(data: bytes, wanted: Sequence[str], sheet: str | None) -> tuple[str, Iterator[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if data.startswith(b"PK"):
            _check_size(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).filelist))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if sheet is not None and sheet not in book.sheet_names:
            raise ValueError(f"sheet must be one of {book.sheet_names}, not {sheet!r}")
        # calamine announces a change to merged cells, which are of no use here.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            sheets = list(map(book.get_sheet_by_name, [sheet] if sheet else book.sheet_names))
        # A sheet of notes seldom has two columns, and never the names that are wanted.
        best = max(
            sheets,
            key=lambda s: _promise(list(islice(s.iter_rows(), HEAD)) if s.height else [], wanted),
        )
        rows = best.to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(f"The file is not a workbook that can be read: {error}") from None
    return best.name, ((line, list(map(tidy, row))) for line, row in enumerate(rows, 1))


def _promise(head: list[list[Any]], wanted: Sequence[str]) -> tuple[bool, bool]:
    named = any(set(map(key, wanted)) <= set(map(key, row)) for row in head)
    return named, any(len(row) > 1 for row in head)


def _filled(rows: Iterable[Row]) -> Iterator[Row]:
    return (row for row in rows if any(map(str.strip, row[1])))


def _header(head: list[Row], wanted: Sequence[str]) -> Row:
    """The first row with the wanted names; else the first about as full as the table's rows."""
    if not head:
        raise ValueError("The file is empty: it has no header and no rows")
    check_width(max(len(row) for _, row in head))
    sizes = [sum(bool(cell.strip()) for cell in row) for _, row in head]
    usual = max(Counter(s for s in sizes if s > 1).items(), key=lambda i: i[::-1], default=[1])[0]
    names = set(map(key, wanted))
    full = [(*row, size) for row, size in zip(head, sizes, strict=True) if size >= min(usual, 2)]
    for line, row, _ in full:
        if names and names <= set(map(key, row)):
            return line, row
    line, row, _ = next(r for r in full if r[2] + (not r[1][0].strip()) >= 0.75 * usual)
    is_data = not any(np.isnan(number(cell.strip(), "point")) for cell in row)
    return head[0] if is_data else (line, row)


def _grid(rows: Iterable[Row], wanted: Sequence[str]) -> Grid:
    rows, again = tee(rows)
    start, header = _header(list(islice(_filled(again), HEAD)), wanted)
    del again  # or tee would keep every row for it
    width, lines, cells, passed = len(header), [], [], []
    named = max(i for i, name in enumerate(header, 1) if name.strip())
    for line, row in rows:
        lone_gap = width == 1 and row == [""]  # a missing value, written as "", not an empty line
        # The header comes again where two files were joined.
        if line <= start or row == header or not (lone_gap or any(map(str.strip, row))):
            passed.append(line)
            continue
        if len(row) != width:
            if len(row) < named or any(map(str.strip, row[width:])):
                raise ValueError(
                    f"Line {line} has {len(row)} cells, but the header on line {start} has {named}"
                )
            row = (row + [""] * width)[:width]
        lines.append(line)
        cells += row
    grid = np.array(cells, object).reshape(-1, width)
    used = [i for i in range(width) if header[i].strip() or any(map(str.strip, grid[:, i]))]
    names = [header[i].strip() or f"Unnamed: {i}" for i in used]
    frame = pd.DataFrame(grid[:, used], pd.Index(lines, name="line"), names, dtype=object)
    return Grid(frame, passed_over=tuple(n for n in passed if lines and lines[0] < n < lines[-1]))
