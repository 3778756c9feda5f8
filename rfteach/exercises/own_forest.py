"""The exercises add up: a forest made of the learner's own functions."""

import inspect
from collections.abc import Mapping, MutableMapping
from html import escape
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..audit import calls, plain
from ..audit.protocol import Options
from ..audit.report import table
from ..audit.subjects.textbook import Steps, Textbook, tree_shares
from ..inputs import check_whole
from . import check
from .guards import StepError, guarded

LESSONS = {
    "gini": 1,
    "gain": 2,
    "best_split": 2,
    "grow": 3,
    "bootstrap": 4,
    "draw_features": 5,
    "soft_vote": 6,
    "oob_scores": 7,
    "platt_targets": 8,
    "newton_step": 8,
    "impurity_importance": 10,
}
MOST_CELLS = 50_000  # rows times columns: every threshold is tried by a loop in Python
OURS = {name: getattr(Steps(), name) for name in LESSONS}


def reset_steps(functions: MutableMapping[str, Any]) -> None:
    """Give each step's name to our function: `reset_steps(globals())`, above your own.

    A notebook remembers a function even after its code is deleted. This makes it forget.
    """
    functions.update(OURS)


class OwnForest(Textbook):
    """The textbook forest, with each step that `functions` has by name: `OwnForest(globals())`.

    A step that is absent, still a stub or endless is ours. A wrong one is kept, for the audit.
    Functions run as they are: for your `best_split` to use your `gain`, it must call that and not
    `rf.gini_gain`, or take it as an argument called `gain`.
    `whose` says which is which, and `fault` is what went wrong in a small trial, if anything did.
    """

    def __init__(self, functions: Mapping[str, Any]) -> None:
        if not isinstance(functions, Mapping):
            raise ValueError("functions must hold your functions by name: OwnForest(globals())")
        self.whose = {name: _whose(name, functions) for name in LESSONS}
        yours = {name: functions[name] for name in LESSONS if self.whose[name].startswith("yours")}
        title = f"your forest ({len(yours)} of {len(LESSONS)} steps yours)"
        super().__init__(title, **{name: guarded(name, step) for name, step in yours.items()})
        self.fault, self._columns = "", pd.Index([])
        trial = *plain.sample(1, rows=100), Options(3, 3)
        try:
            self.train(*trial)
            ran = calls.during(self._tree, *trial, 1)
        except StepError as error:
            self.fault = str(error)
            return
        for name in "gini", "gain":  # the two that a later step of theirs may take from `rf`
            if inspect.isfunction(step := yours.get(name)) and calls.name_of(step) not in ran:
                self.whose[name] += "; your trees never call it"

    def fit(self, X: Any, y: ArrayLike, trees: int = 20, seed: int = 1) -> Self:
        """Grow trees on columns of numbers with nothing missing. `y` is true for the event."""
        check_whole("trees", trees, least=1)
        X, y = pd.DataFrame(X), np.asarray(y)
        if not 0 < X.size <= MOST_CELLS:
            raise ValueError(f"X must hold 1 to {MOST_CELLS:,} values, not {X.size:,}")
        if y.shape != (len(X),) or y.dtype.kind not in "biuf" or not np.isin(y, (0, 1)).all():
            raise ValueError('y must be True or False for each row of X, as in labels == "Yes"')
        self._trees = self.grow(_numbers(X), y.astype(int), Options(trees, seed=seed)).trees
        self._columns = X.columns
        return self

    def scores(self, X: Any) -> np.ndarray:
        """The fitted forest's score for each row: its trees' vote, not calibrated."""
        if self._columns.empty:
            raise ValueError("This forest has no trees yet. Call fit first")
        X = pd.DataFrame(X)
        if absent := [name for name in self._columns if name not in X]:
            raise ValueError(f"X has no column {absent[0]!r}")
        rows = _numbers(X[self._columns])
        return np.asarray(self.steps.soft_vote(tree_shares(self._trees, rows)))

    def _rows(self) -> list[tuple[str, str, str]]:
        return [(name, f"{LESSONS[name]:02}", whose) for name, whose in self.whose.items()]

    def __repr__(self) -> str:
        lines = [f"{name:<20} lesson {lesson}  {whose}" for name, lesson, whose in self._rows()]
        return "\n".join([self.fault, *lines]).strip()

    def _repr_html_(self) -> str:
        rows = [[c if r[2].startswith("ours") else f"<b>{c}</b>" for c in r] for r in self._rows()]
        fault = f"<p><b>{escape(self.fault)}</b></p>" if self.fault else ""
        return fault + table(("Step", "Lesson", "Whose"), rows, "")


def _whose(name: str, functions: Mapping[str, Any]) -> str:
    if functions.get(name, OURS[name]) is OURS[name]:
        return "ours"
    if not callable(functions[name]):
        return f"ours: your {name} is not a function"
    feedback = check(functions[name], name)
    if feedback.status == "not attempted":
        return "ours: yours returns nothing yet"
    if feedback.reason == "never finished":
        return "ours: yours never finished"
    if feedback.reason == "calls the package":
        return "yours, though it calls ours to do the job"
    return "yours" if feedback else f"yours, though check({name}) is not satisfied"


def _numbers(X: pd.DataFrame) -> np.ndarray:
    for name, column in X.items():
        if column.dtype.kind not in "biuf" or not np.isfinite(column.astype(float)).all():
            raise ValueError(f"Column {name!r} must hold finite numbers, with none missing")
    return X.to_numpy(float)
