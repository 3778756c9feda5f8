"""Tables from files, as people save them."""

import json
import re
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from ..steps.inputs import to_pandas
from .cells import key, number, tidy
from .features import numbers_or_advice
from .files import Grid, read_bytes, read_grid
from .options import TrainOptions
from .table import MARKS, Table

Source: TypeAlias = pd.DataFrame | str | Path | bytes


def read_table(
    path: str | Path | bytes,
    *,
    text: Sequence[str] = (),
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """A CSV, TSV or xlsx file as a DataFrame of numbers and text.

    Args:
        path: The file, or its contents as bytes.
        text: Columns whose numbers are only codes. They become categories.
        decimal: "point" or "comma", where the file does not show which mark it uses.
        encoding: Needed unless it is UTF-8, UTF-16 or Western Windows.
        sheet: The workbook's sheet, if not the first with a table.
    """
    options = TrainOptions(text=text, decimal=decimal, encoding=encoding, sheet=sheet)
    table = open_table(path, [], options)
    as_text = {table[name] for name in options.text}
    columns: dict[str, Any] = {}
    for column in table.columns.values():
        words = [] if column.cells.dtype == float else column.words
        too_long = any(len(word) > 15 and word.isdigit() for word in words)  # for a float to hold
        if column in as_text:
            columns[column.name] = column.renamed(list(column.words))
        elif column.is_numeric and not too_long:
            values = numbers_or_advice(table, column)
            whole = (values % 1 == 0).all() and np.abs(values).max() < 2**53
            columns[column.name] = values.astype(np.int64) if whole else values
        else:
            columns[column.name] = pd.Series(column.text).astype("str")
    return pd.DataFrame(columns)


def open_table(source: Source, wanted: Sequence[str], options: TrainOptions) -> Table:
    """A DataFrame or a file, before any column is settled as numbers or levels."""
    source = to_pandas(source)
    is_frame = isinstance(source, pd.DataFrame)
    grid = Grid(source) if is_frame else read_grid(read_bytes(source), wanted, options)
    for at, is_no_row in (-1, _ends_with_totals), (0, _starts_with_units):
        if not is_frame and is_no_row(grid.cells):
            line = grid.cells.index[at]
            grid = grid._replace(cells=grid.cells.drop(line), passed_over=(*grid.passed_over, line))
    if not len(grid.cells):
        raise ValueError("The table has no rows")
    return Table(grid, options)


def _starts_with_units(cells: pd.DataFrame) -> bool:
    """Whether the first row holds nothing but dashes and units such as (kg)."""
    filled = [key(cell) for cell in cells.iloc[0].dropna() if key(cell)] if len(cells) > 1 else []
    units = all(re.fullmatch(r"-+|[(\[]\D.*[)\]]", cell) for cell in filled)
    return units and len(filled) > 1 and set(filled) != {"-"}  # lone dashes are missing values


def _ends_with_totals(cells: pd.DataFrame) -> bool:
    """Whether the last row is labelled as a total, and is bare or adds up a column."""
    filled = [key(cell) for cell in cells.iloc[-1].dropna() if key(cell)] if len(cells) > 2 else []
    if not any(re.fullmatch("(grand )?(totals?|sum):?", cell) for cell in filled):
        return False
    for (_, column), mark in product(cells.items(), MARKS):
        *values, last = (number(tidy(cell), mark) for cell in column)
        if last and np.isclose(np.nansum(values), last, rtol=1e-3):
            return True
    return len(filled) == 1 < cells.shape[1]


def pack(source: Source) -> tuple[str, bytes]:
    """A copy to train on later: a file as it is, or a DataFrame as JSON."""
    source = to_pandas(source)
    if not isinstance(source, pd.DataFrame):
        return "file", read_bytes(source)
    columns = [
        [str(name), column.dtype == "category", column.to_numpy(object, na_value=None).tolist()]
        for name, column in source.items()
    ]
    return "frame", json.dumps(columns, default=str).encode()


def unpack(kind: str, content: bytes) -> Source:
    """The reverse of `pack`."""
    if kind == "file":
        return content
    return pd.DataFrame(
        {
            name: pd.Series(cells, dtype=object).astype("category") if coded else pd.Series(cells)
            for name, coded, cells in json.loads(content)
        }
    )
