"""The copy of a table that a run keeps: a file as it is, or a frame as JSON."""

import json

import pandas as pd

from ..inputs import to_pandas
from ..tables.table import File, Source, read_file


def pack(source: Source) -> tuple[str, File]:
    """The kind of copy, and the copy."""
    if not isinstance(source := to_pandas(source), pd.DataFrame):
        return "file", read_file(source)
    columns = [
        [str(name), _kind(column), column.to_numpy(object, na_value=None).tolist()]
        for name, column in source.items()
    ]
    return "frame", File(None, json.dumps(columns, default=str).encode())


def unpack(kind: str, copy: File) -> Source:
    """The reverse of `pack`."""
    if kind == "file":
        return copy
    return pd.DataFrame({name: _column(*rest) for name, *rest in json.loads(copy.content)})


def _kind(column: pd.Series) -> str | bool:
    """What the cells alone would not show. In version 1 this was true for categories, or false."""
    return "duration" if column.dtype.kind == "m" else bool(column.dtype == "category")


def _column(kind: str | bool, cells: list[object]) -> pd.Series:
    if kind == "duration":
        return pd.Series(pd.to_timedelta(cells))
    if kind:
        return pd.Series(cells, dtype=object).astype("category")
    whole = all(type(cell) is int for cell in cells if cell is not None)
    return pd.Series(cells, dtype=object if whole and None in cells else None)  # keep every digit
