"""A short cut through pandas for a large, regular file. It must agree with files.py."""

import io
import math
import re
from collections.abc import Sequence

import pandas as pd

from .cells import key, number

LEAST_SIZE = 500_000  # characters; a smaller file takes no time either way
# Before 3.1, pandas may read a number's last digit wrongly unless it is asked not to.
EXACT = {"float_precision": "round_trip"} if pd.__version__.startswith("3.0.") else {}


def quick_grid(
    content: str, delimiter: str, head: list[list[str]], text: Sequence[str], decimal: str | None
) -> tuple[pd.DataFrame, str | None] | None:
    """The cells, with plain numbers already read, and the decimal mark that the first rows show.

    None unless the header comes first and each line after it is one full row.
    """
    header, *rows = head
    names = [name.strip() or f"Unnamed: {i}" for i, name in enumerate(header)]
    n_lines = content.count("\n") + (not content.endswith("\n"))
    # pandas refuses a long line but pads a short one. With this count right, there is neither.
    if len(content) < LEAST_SIZE or content.count(delimiter) != n_lines * (len(names) - 1):
        return None
    marks = [
        set() if key(name) in map(key, text) else {_marks(cell.strip()) for cell in column}
        for name, *column in zip(names, *rows, strict=False)
    ]
    shown = {seen[0] for column in marks for seen in column if len(seen) == 1}
    mark = decimal or (min(shown) if len(shown) == 1 else None)
    typed = {i for i, column in enumerate(marks) if any(column) and (mark or delimiter == ",")}
    typed -= {i for row in rows for i, cell in enumerate(row) if re.match(r"0\d|\+", cell)}  # codes
    try:
        cells = pd.read_csv(
            io.BytesIO(content.encode()),
            sep=delimiter,
            decimal="," if mark == "comma" else ".",
            header=None,
            skiprows=1,
            skipinitialspace=True,
            dtype={i: object for i in range(len(names)) if i not in typed},
            keep_default_na=False,
            na_values=[""],
            low_memory=False,
            **EXACT,
        )
    except ValueError:
        return None
    words = [map(str, c.unique()) for _, c in cells.items() if c.dtype.kind == "O"]
    blank = cells.isna()
    if (
        cells.shape != (n_lines - 1, len(names))
        or any(delimiter in "".join(column) for column in [names, *words])
        or blank.all(axis=1).any()
        or any(empty and not name.strip() for empty, name in zip(blank.all(), header, strict=True))
        or (cells[len(names) - 1] == header[-1]).any()
    ):
        return None
    lines = pd.RangeIndex(2, n_lines + 1, name="line")
    return cells.set_axis(names, axis=1).set_axis(lines), mark


def _marks(cell: str) -> tuple[str, ...]:
    return tuple(mark for mark in ("point", "comma") if not math.isnan(number(cell, mark)))
