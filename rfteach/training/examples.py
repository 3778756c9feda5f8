"""A table checked and made ready to learn from. Whatever is wrong with it is found here."""

import hashlib
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .features import choose_features
from .options import TrainOptions
from .reading import Source, open_table
from .target import read_target


@dataclass(frozen=True)
class Examples:
    """The rows that have a target. For classes, `y` and `positive` are positions in `classes`."""

    X: pd.DataFrame
    y: np.ndarray
    target: str
    classes: list[Any]
    positive: int | None
    rows: np.ndarray  # where they are in the table
    rows_without_target: int
    kinds: dict[str, str]
    left_out: dict[str, str]
    decimals: dict[str, str | None]

    def digest(self) -> str:
        """SHA-256 of the names and values learnt from, however the file was laid out."""
        digest = hashlib.sha256(repr([self.target, self.classes]).encode())
        digest.update(self.y.astype("<f8").tobytes())
        for name, column in self.X.items():
            is_level = self.kinds[name] == "level"
            digest.update(repr([name, list(column.cat.categories) if is_level else []]).encode())
            digest.update(np.array(column.cat.codes if is_level else column, "<f8").tobytes())
        return digest.hexdigest()


def read_examples(source: Source, target: str, options: TrainOptions) -> Examples:
    """Read the table, settle the target and choose the columns."""
    if not isinstance(options, TrainOptions):
        raise ValueError(f"options must be a TrainOptions, not {options!r}")
    table = open_table(source, [target], options)
    goal = read_target(table, target, options)
    X, kinds, left_out = choose_features(table, target, options)
    rows = np.flatnonzero(~np.isnan(goal.values))
    return Examples(
        X if len(rows) == len(X) else X.iloc[rows],
        goal.values[rows].astype(int if goal.classes else float),
        goal.name,
        goal.classes,
        None if goal.positive is None else goal.classes.index(goal.positive),
        rows,
        len(X) - len(rows),
        kinds,
        left_out,
        {table.delimiter: table.decimal},
    )
