"""The way out: a CSV file that a spreadsheet shows as it is, and never runs."""

import csv
from typing import Any

import pandas as pd

from .values import is_number


def inert(cell: Any) -> Any:
    """Text that a spreadsheet would take for a formula, with ' before it."""
    text = cell.strip() if isinstance(cell, str) else ""
    return f"'{cell}" if len(text) > 1 and text[0] in "=+-@" and not is_number(text) else cell


def to_csv(frame: pd.DataFrame) -> bytes:
    """The frame as UTF-8, with every name and cell made inert."""
    columns, risky = {}, False
    for name, column in frame.items():
        if column.dtype.kind in "OU":
            codes, cells = pd.factorize(column, use_na_sentinel=False)
            column = pd.Index([inert(cell) for cell in cells], object)[codes]
            risky |= any(sign in str(cell) for cell in (name, *cells) for sign in ";\t\r")
        columns[inert(name)] = column.array
    # Unquoted, a cell with one of those signs is two cells to some spreadsheets.
    quoting: Any = csv.QUOTE_NONNUMERIC if risky else csv.QUOTE_MINIMAL
    return pd.DataFrame(columns).to_csv(index=False, lineterminator="\n", quoting=quoting).encode()
