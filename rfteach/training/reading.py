"""Tables from files, as people save them."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .features import numbers_or_advice
from .files import read_bytes, read_cells
from .options import TrainOptions
from .table import Table

Source = pd.DataFrame | str | Path | bytes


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
        sheet: The workbook's sheet, if not the first.
    """
    text = [text] if isinstance(text, str) else text
    table = open_table(path, [], text, decimal, encoding, sheet)
    as_text = {table[name] for name in text}
    columns: dict[str, Any] = {}
    for column in table.columns.values():
        if column in as_text:
            columns[column.name] = column.renamed(list(column.words))
        elif column.is_numeric:
            values = numbers_or_advice(table, column)
            whole = (values % 1 == 0).all() and np.abs(values).max() < 2**53
            columns[column.name] = values.astype(np.int64) if whole else values
        else:
            columns[column.name] = pd.Series(column.text).astype("str")
    return pd.DataFrame(columns)


def open_table(
    source: Source,
    wanted: Sequence[str],
    text: Sequence[str],
    decimal: str | None,
    encoding: str | None,
    sheet: str | None,
) -> Table:
    """A DataFrame or a file, with no column yet taken for numbers or levels by guesswork."""
    TrainOptions(decimal=decimal)  # checks it
    if isinstance(source, pd.DataFrame):
        cells, delimiter = source, ","
    elif isinstance(source, str | Path | bytes):
        data = source if isinstance(source, bytes) else read_bytes(source)
        cells, delimiter = read_cells(data, wanted, text, encoding, sheet)
    else:
        raise ValueError(f"The table must be a DataFrame or a path, not {type(source).__name__}")
    if not len(cells):
        raise ValueError("The table has no rows")
    return Table(cells, delimiter, decimal)
