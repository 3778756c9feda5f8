"""How an exercise is marked."""

import copy
import html
import inspect
import math
import reprlib
import textwrap
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

Function = Callable[..., Any]
Status = Literal["not attempted", "right", "wrong", "hint"]

_HEADINGS = {
    "not attempted": ("Not attempted yet.", "#777777"),
    "right": ("Right.", "#009E73"),
    "wrong": ("Not right yet.", "#D55E00"),
    "hint": ("Hint.", "#0072B2"),
}


@dataclass(frozen=True, repr=False)
class Feedback:
    """What the learner is told. It is true only when the answer is right."""

    status: Status
    message: str
    details: str = ""

    def __bool__(self) -> bool:
        return self.status == "right"

    def __repr__(self) -> str:
        return f"{_HEADINGS[self.status][0]} {self.message}\n{self.details}".strip()

    def _repr_html_(self) -> str:
        heading, colour = _HEADINGS[self.status]
        details = f"<pre>{html.escape(self.details)}</pre>" if self.details else ""
        return (
            f'<div style="border-left: 5px solid {colour}; padding: 0.4em 0.8em">'
            f"<b>{heading}</b> {html.escape(self.message)}{details}</div>"
        )


class Outcome(NamedTuple):
    """What one call did."""

    value: Any = None
    error: BaseException | None = None
    changed_input: bool = False


@dataclass(frozen=True)
class Exercise:
    """A function to write, named as its `solution` is. For a step, that is the step itself.

    `cases` are tuples of arguments, smallest first. `mistakes` pairs each usual wrong version
    with what to say to a learner whose function behaves like it. Where many answers are right,
    as with random ones, `observe(function, *case)` reduces an answer to the facts to compare.
    `helpers` are shown with the solution, where they hold part of the answer.
    `random_case(rng)` makes one more case, so that no answer passes by suiting the small ones.
    """

    solution: Function
    cases: Sequence[tuple[Any, ...]]
    hint: str
    mistakes: Mapping[Function, str] = field(default_factory=dict)
    observe: Function = lambda function, *case: function(*case)
    helpers: Sequence[Function] = ()
    random_case: Callable[[np.random.Generator], tuple[Any, ...]] | None = None

    @property
    def name(self) -> str:
        return self.solution.__name__

    def check(self, function: Function) -> Feedback:
        """Mark a function. Nothing that it returns, raises or changes gets past here."""
        answered = False

        def watched(*arguments: Any) -> Any:
            nonlocal answered
            before, answered = answered, True  # raising is an attempt too
            try:
                result = function(*arguments)
            except NotImplementedError:
                result = None
            answered = before or not (result is None or result is ...)
            return result

        outcomes = self._outcomes(watched)
        if not answered:
            return Feedback(
                "not attempted", f"Make {self.name} return its answer, then run this cell again."
            )
        for case, got, wanted in zip(
            self.cases, outcomes, self._outcomes(self.solution), strict=True
        ):
            if not _alike(got, wanted):
                return Feedback(
                    "wrong", self._diagnose(outcomes, got, wanted), self._show(case, got, wanted)
                )
        count = len(self.cases)
        return Feedback(
            "right", f"{self.name} passed {'its check' if count == 1 else f'all {count} cases'}."
        )

    def _outcomes(self, function: Function) -> list[Outcome]:
        return [self._run(function, case) for case in self.cases]

    def _run(self, function: Function, case: tuple[Any, ...]) -> Outcome:
        arguments = copy.deepcopy(case)
        try:
            with warnings.catch_warnings(action="ignore"):
                value = self.observe(function, *arguments)
        except (Exception, SystemExit) as error:
            return Outcome(error=error)
        data = [pair for pair in zip(arguments, case, strict=True) if isinstance(pair[1], _DATA)]
        return Outcome(value, changed_input=not all(same(*pair) for pair in data))

    def _diagnose(self, outcomes: list[Outcome], got: Outcome, wanted: Outcome) -> str:
        for mistake, message in self.mistakes.items():
            if all(map(_alike, outcomes, self._outcomes(mistake))):
                return message
        if got.error is not None:
            return "Your function raised an error, or gave an answer that could not be used."
        if got.changed_input:
            return "Your function changed its input. Work on a copy: the caller still needs it."
        if _kind(got.value) != _kind(wanted.value):
            return (
                f"Your function returned {_kind(got.value)}, where {_kind(wanted.value)} is needed."
            )
        return "Here is the smallest case that fails."

    def _show(self, case: tuple[Any, ...], got: Outcome, wanted: Outcome) -> str:
        lines = dict(
            zip(inspect.signature(self.solution).parameters, map(_text, case), strict=False)
        )
        if case:  # without arguments, the expected value would give the whole solution away
            lines["expected"] = _text(wanted.value)
        lines["got"] = f"{type(got.error).__name__}: {got.error}" if got.error else _text(got.value)
        width = max(map(len, lines)) + 2
        return "\n".join(
            f"{name + ':':<{width}}" + textwrap.indent(text, " " * width).lstrip()
            for name, text in lines.items()
        )


_LISTS = (list, tuple, np.ndarray, pd.Series, pd.DataFrame, pd.api.extensions.ExtensionArray)
_DATA = (*_LISTS, dict, set)
_KINDS = {
    type(None): "None",
    Real: "a number",
    str: "text",
    (list, tuple): "a list or array",
    dict: "a dict",
}


def _plain(value: Any) -> Any:
    """NumPy's and pandas' containers and numbers as Python's own."""
    if isinstance(value, pd.DataFrame):
        return value.to_numpy().tolist()
    return value.tolist() if isinstance(value, (*_LISTS[2:], np.generic)) else value


def same(a: Any, b: Any) -> bool:
    """Equal but for rounding and the kind of container. NaN equals NaN."""
    a, b = _plain(a), _plain(b)
    if _kind(a) != _kind(b):
        return False
    if isinstance(b, dict):
        return a.keys() == b.keys() and all(same(a[key], b[key]) for key in b)
    if isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(same, a, b))
    if isinstance(b, Real):
        return math.isclose(a, b, rel_tol=1e-7, abs_tol=1e-9) or (a != a and b != b)
    return bool(a == b)


def _alike(a: Outcome, b: Outcome) -> bool:
    return (
        type(a.error) is type(b.error)
        and a.changed_input == b.changed_input
        and same(a.value, b.value)
    )


def _kind(value: Any) -> str:
    value = _plain(value)
    known = (name for kind, name in _KINDS.items() if isinstance(value, kind))  # type: ignore[arg-type]
    return next(known, f"a {type(value).__name__}")


@reprlib.recursive_repr()  # a tree may loop
def _text(value: Any) -> str:
    if isinstance(value, pd.DataFrame):
        return value.to_string(max_rows=12)
    value = _plain(value)
    if isinstance(value, float):
        return f"{value:.9g}"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key!r}: {_text(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        items = ", ".join([*map(_text, value[:30]), *["..."] * (len(value) > 30)])
        return f"[{items}]" if isinstance(value, list) else f"({items})"
    if isinstance(value, np.random.Generator):
        return "a random generator"
    return f"the function {value.__name__}" if inspect.isfunction(value) else repr(value)
