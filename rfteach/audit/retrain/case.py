"""One table to train on, with what the audit planted in it."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...training.options import TrainOptions


@dataclass(frozen=True)
class Case:
    """`X` holds the features that `train` should find in `table`."""

    X: pd.DataFrame
    labels: np.ndarray
    options: TrainOptions
    others: dict[str, Any] = field(default_factory=dict)  # identifiers and dates
    blocks: np.ndarray | None = None  # equal for rows that must share a part
    times: np.ndarray | None = None  # if the latest rows must be held out
    record: dict[str, Any] = field(default_factory=dict)  # what the evidence should say of those

    @property
    def table(self) -> pd.DataFrame:
        """What `train` is given. A first row with no target moves every row number on by one."""
        made_from_dates = [name for name in self.X if name.endswith(")")]
        table = self.X.drop(columns=made_from_dates).assign(**self.others, y=self.labels)
        return pd.concat([table[:1].drop(columns="y"), table], ignore_index=True)

    @cached_property
    def classes(self) -> list[str]:
        """None, in regression."""
        return [] if self.labels.dtype.kind == "f" else sorted(set(self.labels.tolist()))

    @cached_property
    def y(self) -> np.ndarray:
        """Each row's class number, or its target."""
        return np.searchsorted(self.classes, self.labels) if self.classes else self.labels

    @cached_property
    def events(self) -> list[int]:
        """The classes that are set against the rest: of two, only the positive one."""
        if len(self.classes) == 2:
            return [self.classes.index(str(self.options.positive_label or "yes"))]
        return list(range(len(self.classes)))

    def clusters(self, rows: np.ndarray) -> np.ndarray:
        """Equal for those of these rows that share a block or, by time, a tenth of the rows."""
        if self.times is not None:
            earlier = np.searchsorted(np.sort(self.times[rows]), self.times[rows])
            return 10 * earlier // len(rows)
        return rows if self.blocks is None else self.blocks[rows]

    def loners(self, rows: np.ndarray) -> np.ndarray:
        """Which of these training rows may be scored out of bag."""
        alone = ~pd.Series(self.clusters(rows)).duplicated(keep=False).to_numpy()
        return alone & (self.times is None and 2 * alone.sum() >= len(rows))

    def by_class(self, scores: np.ndarray, learnt_from: np.ndarray) -> np.ndarray:
        """Rows by outputs, with 0 for any class that the rows learnt from lack."""
        if not self.classes:
            return scores.reshape(-1, 1)
        return scores @ np.eye(len(self.classes))[np.unique(self.y[learnt_from])]
