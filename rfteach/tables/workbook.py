"""From the bytes of a workbook to the rows of the sheet that holds the table."""

import io
import re
import zipfile
from itertools import islice
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from .layout import HEAD, Row, check_size, filled, find_header, holds
from .options import OptionNeeded, ReadOptions

MOST_EMPTY = 2_000_000  # cells between a sheet's table and a stray one far away


def sheet_rows(data: bytes, options: ReadOptions) -> tuple[str, list[Row]]:
    """The sheet's name and its rows, with merged cells as the sheet shows them."""
    try:
        if data.startswith(b"PK"):
            _check_extent(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if options.sheet is not None and options.sheet not in book.sheet_names:
            raise ValueError(f"sheet must be one of {book.sheet_names}, not {options.sheet!r}")
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        merges = b"opendocument" not in data[:100]  # calamine reads none from an ods file
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=merges)
            for name in ([options.sheet] if options.sheet else visible)
        ]
        sheet = _choose(sheets, options)
        grid = sheet.to_python(skip_empty_area=False)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ValueError(f"The file is not a table, or is a damaged workbook: {error}") from None
    rows = list(enumerate(grid, 1))
    header_line = find_header(list(islice(filled(rows), HEAD)), options.wanted).line
    for (top, left), (bottom, right) in sheet.merged_cell_ranges if merges else []:
        if header_line <= top < len(grid):  # a merged title must not come to look like a header
            for row in grid[top : bottom + 1]:
                row[left : right + 1] = grid[top][left : left + 1] * len(row[left : right + 1])
    return sheet.name, rows


def _choose(sheets: list[Any], options: ReadOptions) -> Any:
    """The sheet that is most like the table wanted. Between equals, ask."""

    def fit(sheet: Any) -> tuple[bool, ...]:
        head = list(islice(filled(enumerate(sheet.iter_rows() if sheet.height else [])), HEAD))
        wide = [row for _, row in head if sum(cell != "" for cell in row) > 1]
        # A sheet of notes may list the wanted names, but not in its first row, nor above numbers.
        named = [i for i, row in enumerate(wide) if holds(row, options.wanted)]
        numbers = any(isinstance(cell, int | float) for row in wide for cell in row)
        return bool(named), len(wide) > 1, 0 in named or numbers, numbers, bool(head)

    if not sheets:
        raise ValueError("Every sheet of the workbook is hidden; name one with the option sheet")
    fits = list(map(fit, sheets))
    best = [sheet for sheet, own in zip(sheets, fits, strict=True) if own == max(fits)]
    if len(best) > 1 and max(fits)[0]:
        names = [sheet.name for sheet in best]
        raise OptionNeeded(f"{len(best)} sheets hold such a table", "sheet", names, "Choose with")
    return best[0]


def _check_extent(book: zipfile.ZipFile) -> None:
    """calamine makes room for every cell up to the last, so one far away would fill the memory."""
    check_size(sum(part.file_size for part in book.filelist))
    for part in book.filelist:
        if re.search(r"worksheets/[^/]+\.xml$", part.filename):
            with book.open(part) as file:
                stated = re.findall(rb'dimension ref="\w+:([A-Z]+)(\d+)', file.read(2000))
            room = MOST_EMPTY + part.file_size / 10  # no cell is written in under ten bytes
            if stated and _area(*stated[0]) <= room:
                continue
            cells = re.findall(rb'c r="([A-Z]+)(\d+)"[^>/]*><(?!/)', book.read(part))
            column = max((c for c, _ in cells), key=lambda c: (len(c), c), default=b"A")
            row = max((r for _, r in cells), key=int, default=b"1")
            if _area(column, row) > room:
                raise ValueError(
                    f"A sheet reaches to {(column + row).decode()} but is nearly empty. "
                    "Delete the stray cells outside the table; one may hold only a space"
                )


def _area(column: bytes, row: bytes) -> int:
    return int(row) * sum((letter - 64) * 26**i for i, letter in enumerate(reversed(column)))
