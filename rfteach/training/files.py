"""From a CSV, TSV or xlsx file to a grid of cells, indexed by the line that each row is on."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

import charset_normalizer
import numpy as np
import pandas as pd

from .cells import key, tidy
from .options import setting

MOST_BYTES = 500_000_000
MOST_COLUMNS = 10_000
HEAD = 100  # rows that decide the delimiter and the header
ENCODINGS = ["utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be", "cp1252"]

Row = tuple[int, list[Any]]


def read_bytes(path: str | Path) -> bytes:
    """A file's contents, unless it is past the limit."""
    if not Path(path).exists() or Path(path).is_dir():
        raise ValueError(f"There is no file {str(path)!r}")
    _check_size(Path(path).stat().st_size)
    with open(path, "rb") as file:
        data = file.read(MOST_BYTES + 1)  # a pipe has no size to ask for
    _check_size(len(data))
    return data


def read_cells(
    data: bytes, wanted: Sequence[str], text: Sequence[str], encoding: str | None, sheet: str | None
) -> tuple[pd.DataFrame, str]:
    """The cells and the delimiter. `wanted` names mark the header; `text` columns stay text."""
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _grid(_sheet_rows(data, sheet), wanted), ","
    content = _decode(data, encoding)
    delimiter = _delimiter(content)
    line, header = _header(list(islice(_filled(_csv_rows(content, delimiter)), HEAD)), wanted)
    cells = _plain_grid(content, delimiter, header, text) if line == 1 else None
    return _grid(_csv_rows(content, delimiter), wanted) if cells is None else cells, delimiter


def check_width(columns: int) -> None:
    """Refuse a table past the limit."""
    if columns > MOST_COLUMNS:
        raise ValueError(f"The table has {columns:,} columns; the limit is {MOST_COLUMNS:,}")


def _check_size(size: int) -> None:
    if size > MOST_BYTES:
        raise ValueError(f"The file holds more than the limit of {MOST_BYTES // 10**6} MB")


def _decode(data: bytes, encoding: str | None) -> str:
    codecs = [encoding] if encoding else ENCODINGS
    match = charset_normalizer.from_bytes(data, cp_isolation=codecs, threshold=10).best()
    if match is None or "\0" in str(match):
        raise ValueError(
            f"The file is not a workbook, nor text in {encoding or 'a usual encoding'}. Save it "
            f"as CSV UTF-8, or name its encoding, as in {setting('encoding', 'cp1250')}"
        )
    return str(match).lstrip("\ufeff").rstrip("\x1a")


def _csv_rows(content: str, delimiter: str, strict: bool = True) -> Iterator[Row]:
    lines = (match[0] for match in re.finditer(r"[^\r\n]*(?:\r+\n|\r|\n)|[^\r\n]+", content))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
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
        rows = islice(_filled(_csv_rows(content[:100_000], delimiter)), HEAD)
        return max(Counter(len(row) for _, row in rows if len(row) > 1).values(), default=0)

    best = max("\t;|,", key=regularity)  # commas come last: they may be decimal ones
    return best if regularity(best) else ","


def _sheet_rows(data: bytes, sheet: str | None) -> Iterator[Row]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if data.startswith(b"PK"):
            _check_size(sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).filelist))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if sheet is not None and sheet not in book.sheet_names:
            raise ValueError(f"sheet must be one of {book.sheet_names}, not {sheet!r}")
        sheets = map(book.get_sheet_by_name, [sheet] if sheet else book.sheet_names)
        rows = next((s.to_python(skip_empty_area=False) for s in sheets if s.height), [])
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(f"The file is not a workbook that can be read: {error}") from None
    return ((line, list(map(tidy, row))) for line, row in enumerate(rows, 1))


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
    full = [row for row, size in zip(head, sizes, strict=True) if size >= min(usual, 2)]
    for line, row in full:
        if names and names <= set(map(key, row)):
            return line, row
    return next(
        (line, row)
        for (line, row), size in zip(head, sizes, strict=True)
        if size >= min(usual, 2) and size + (not row[0].strip()) >= 0.75 * usual
    )


def _grid(rows: Iterable[Row], wanted: Sequence[str]) -> pd.DataFrame:
    rows = _filled(rows)
    head = list(islice(rows, HEAD))
    start, header = _header(head, wanted)
    width, lines, cells = len(header), [], []
    named = max(i for i, name in enumerate(header, 1) if name.strip())
    for line, row in chain((row for row in head if row[0] > start), rows):
        if len(row) != width:
            if len(row) < named or any(map(str.strip, row[width:])):
                raise ValueError(
                    f"Line {line} has {len(row)} cells, but the header on line {start} has {named}"
                )
            row = (row + [""] * width)[:width]
        if row != header:  # as where two files were joined
            lines.append(line)
            cells += row
    grid = np.array(cells, object).reshape(-1, width)
    used = [i for i in range(width) if header[i].strip() or any(map(str.strip, grid[:, i]))]
    names = [header[i].strip() or f"Unnamed: {i}" for i in used]
    return pd.DataFrame(grid[:, used], pd.Index(lines, name="line"), names, dtype=object)


def _plain_grid(
    content: str, delimiter: str, header: list[str], text: Sequence[str]
) -> pd.DataFrame | None:
    """What `_grid` gives, but quickly, if each line is one full row; else None."""
    return None
