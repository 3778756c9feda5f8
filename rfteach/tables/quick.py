"""`layout.gather` for a large, regular file, by pandas. A property test holds the two equal.

Columns of plain numbers come back already read. Their text can still be had, by `reread`.
"""

import io
import re
from collections.abc import Callable
from typing import Any

import pandas as pd

from .layout import Header, Row
from .options import ReadOptions
from .values import key, marks_of

LEAST_SIZE = 500_000  # characters; a smaller file takes no time either way
# Before 3.1, pandas may read a number's last digit wrongly unless it is asked not to.
EXACT = {"float_precision": "round_trip"} if pd.__version__.startswith(("2.", "3.0.")) else {}


def gather_quickly(
    content: str, separator: str, header: Header, head: list[Row], options: ReadOptions
) -> tuple[pd.DataFrame, str, Callable[[int], pd.Series]] | None:
    """The cells, the decimal mark of those read as numbers, and `reread`.

    None unless each line after the header is one full row.
    """
    rows, width = [row for line, row in head if line > header.line], len(header.names)
    regular = width > 1 and {len(row) for row in rows} == {width}
    if len(content) < LEAST_SIZE or not regular or re.search("[\r\n]", "".join(header.names)):
        return None
    body = re.split(r"\r*\n|\r", content, maxsplit=header.line)[-1].rstrip("\r\n")
    n_lines = body.count("\n") + 1
    whole_cell = rf'(?<![^{separator}\n])"[^"{separator}\r\n]*"(?![^{separator}\r\n])'
    # pandas refuses a long line but pads a short one. With the count right, there is neither.
    if body.count(separator) != n_lines * (width - 1):
        return None
    if '"' in body and '"' in re.sub(whole_cell, "", body):
        return None

    marks = [{marks_of(cell.strip()) for cell in column} for column in zip(*rows, strict=True)]
    mark = options.decimal or ("comma" if any(("comma",) in seen for seen in marks) else "point")
    codes, words = set(map(key, options.text)), set()
    for i, name in enumerate(map(key, header.names)):
        # A target of few values is likely to be labels, whose text would have to be read again.
        is_target = [name] == list(map(key, options.wanted))
        is_labels = is_target and len({row[i] for row in rows}) < 30
        if options.as_written or name in codes or is_labels or marks[i] == {()}:
            words.add(i)
    data, lines = body.encode(), pd.RangeIndex(n_lines, name="line") + header.line + 1

    def read(**how: Any) -> pd.DataFrame:
        how |= {"sep": separator, "skipinitialspace": True, "skip_blank_lines": False, **EXACT}
        how |= {"header": None, "keep_default_na": False, "low_memory": False}
        return pd.read_csv(io.BytesIO(data), **how).set_axis(lines)

    def reread(position: int) -> pd.Series:
        return read(usecols=[position], dtype=object)[position]

    try:
        cells = read(
            decimal="," if mark == "comma" else ".",
            dtype=dict.fromkeys(words, object),
            na_values={i: [""] for i in range(width) if i not in words},
            dtype_backend="numpy_nullable",  # so that whole numbers with gaps are known for such
        )
    except (ValueError, OverflowError):
        return None
    if cells.shape[1] != width:
        return None
    kinds = [dtype.kind for dtype in cells.dtypes]
    # 1.234 is sure only where another cell has shown the mark.
    sure = {
        i for i, kind in enumerate(kinds) if kind in "iu" or (kind == "f" and (mark,) in marks[i])
    }
    if unsure := sorted(set(range(width)) - sure - words):
        cells[unsure] = read(usecols=unsure, dtype=object)
    return cells, mark, reread
