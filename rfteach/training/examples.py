"""A table checked and made ready to learn from. Whatever is wrong with it is found here."""

import hashlib
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..tables.table import Source, open_table
from .features import Feature, choose_features
from .options import TrainOptions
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
    features: list[Feature]
    left_out: dict[str, str]
    groups: dict[str, np.ndarray]  # by identifier: each row's group, numbered from 0
    dates: dict[str, np.ndarray]  # by column: each row's time; one with none counts as earliest
    decimals: dict[str, str | None]
    source: dict[str, Any]

    @property
    def strata(self) -> np.ndarray:
        """Each row's class; in regression all are alike."""
        return self.y if self.classes else np.zeros(len(self.y), int)

    def digest(self) -> str:
        """SHA-256 of the names and values learnt from, however the file was laid out."""
        digest = hashlib.sha256(repr([self.target, self.classes]).encode())
        digest.update(self.y.astype("<f8").tobytes())
        for name in sorted(self.X):
            column = self.X[name]
            is_level = column.dtype == "category"
            digest.update(repr([name, list(column.cat.categories) if is_level else []]).encode())
            digest.update(np.array(column.cat.codes if is_level else column, "<f8").tobytes())
        return digest.hexdigest()


def read_examples(source: Source, target: str, options: TrainOptions) -> Examples:
    """Read the table, settle the target and choose the columns."""
    if not isinstance(options, TrainOptions):
        raise ValueError(f"options must be a TrainOptions, not {options!r}")
    table = open_table(source, options.reading(target))
    goal = read_target(table, target, options)
    choice = choose_features(table, target, options)
    X = pd.DataFrame(choice.values, copy=False)
    rows = np.flatnonzero(~np.isnan(goal.values))
    return Examples(
        X if len(rows) == len(X) else X.iloc[rows],
        goal.values[rows].astype(int if goal.classes else float),
        goal.name,
        goal.classes,
        None if goal.positive is None else goal.classes.index(goal.positive),
        rows,
        len(X) - len(rows),
        choice.features,
        dict(sorted(choice.left_out.items())),
        {name: _groups(codes[rows]) for name, codes in choice.groups.items()},
        {name: np.nan_to_num(times[rows], nan=-np.inf) for name, times in choice.dates.items()},
        {table.record.separator or ",": table.decimal},
        asdict(table.record),
    )


def _groups(codes: np.ndarray) -> np.ndarray:
    """A row with no identifier is a group of its own."""
    return pd.factorize(np.where(codes < 0, -1 - np.arange(len(codes)), codes))[0]
