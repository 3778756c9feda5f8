"""The subject of an inspection: a model, with its tables and its card."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..checks import NotCheckable
from ..protocol import Subject
from .forests import Forest
from .rows import Rows
from .survey import Survey


class Answers(NamedTuple):
    """What a model says of some rows."""

    guess: np.ndarray  # class numbers, or predictions
    p: np.ndarray | None = None  # rows by classes


class Fitted(Subject):
    """All that a check may see. To ask for what is not there is `not-checkable`."""

    card: dict[str, Any]
    classes: list[Any]  # none, in regression
    table: Rows  # the training table, whole
    known_forests: list[Forest]
    given_test: Rows | None = None
    calibrator: bool | None = None  # whether it has a calibration step; None if we cannot see
    by_time = False  # whether its test rows are the latest

    def answers(self, X: pd.DataFrame) -> Answers:
        """The model's own answers, after any calibration and threshold."""
        raise NotImplementedError

    @property
    def events(self) -> list[int]:
        """The classes that are set against the rest: of two, only one."""
        return [1] if len(self.classes) == 2 else list(range(len(self.classes)))

    @property
    def forests(self) -> list[Forest]:
        """One, or several as in a model calibrated by cross-validation."""
        if not self.known_forests:
            raise NotCheckable("The model is no forest whose trees rfteach can read.")
        return self.known_forests

    @property
    def training_rows(self) -> int:
        """How many rows it learnt from, by its own record where it has one."""
        whole = [forest.n_rows for forest in self.known_forests if forest.rows is None]
        return whole[0] if whole else len(self.table)

    @property
    def seen(self) -> Rows:
        """The rows that no honest test may hold."""
        return self.table

    @property
    def test(self) -> Rows:
        """The rows that its test scores are about."""
        if self.given_test is None:
            raise NotCheckable("No test table was given.")
        return self.given_test

    @cached_property
    def test_answers(self) -> Answers:
        """Its answers for those."""
        return self.answers(self.test.X)

    @cached_property
    def surveys(self) -> list[Survey]:
        """The table's walk down each forest."""
        return [Survey(forest, self.table, self.classes) for forest in self.forests]

    def oob_rows(self) -> np.ndarray:
        """The rows of the table that an out-of-bag figure is about, if some tree left them out."""
        return np.arange(len(self.table))
