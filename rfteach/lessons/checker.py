"""How an answer to an exercise is checked."""

import copy
import html
import inspect
import linecache
import math
import reprlib
import sys
import textwrap
import traceback
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from numbers import Real
from types import FrameType
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from .limits import SECONDS, NeverFinished, hushed, within

Function = Callable[..., Any]
Case = tuple[Any, ...]
Status = Literal["not attempted", "right", "wrong", "hint"]

_HEADINGS = {
    "not attempted": ("Not attempted yet.", "#777777"),
    "right": ("Right.", "#009E73"),
    "wrong": ("Not right yet.", "#D55E00"),
    "hint": ("Hint.", "#0072B2"),
}


@dataclass(frozen=True, repr=False)
class Feedback:
    """What the learner is told. It is true only when the answer is right.

    `reason` is set for the two faults that a gradebook tells from an ordinary wrong answer.
    """

    status: Status
    message: str
    details: str = ""
    reason: Literal["", "never finished", "calls the package"] = ""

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
    """What a function did with one case."""

    value: Any = None
    error: BaseException | None = None
    changed_input: bool = False
    printed: str = ""


class Trial(NamedTuple):
    """One case, with the learner's outcome and the solution's."""

    case: Case
    got: Outcome
    wanted: Outcome

    @property
    def passed(self) -> bool:
        return _alike(self.got, self.wanted)


class _Attempt:
    """The learner's function, watched: does it answer, and does it call one of `ours` to do so?"""

    def __init__(self, function: Function, ours: Iterable[Function]) -> None:
        self.function, self._ours = function, {each.__code__ for each in ours}
        self.answered, self.borrowed = False, ""
        self.is_followed = False  # following is slow, so only a small case's first call is

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        before, self.answered = self.answered, True  # raising is an attempt too
        profile = sys.getprofile()
        try:
            if self.is_followed:
                sys.setprofile(self._follow)
            result = self.function(*arguments, **named)
        except NotImplementedError:
            result = None
        finally:
            if self.is_followed:
                sys.setprofile(profile)
            self.is_followed = False
        self.answered = before or not (result is None or result is ...)
        return result

    def _follow(self, frame: FrameType, event: str, _: object) -> None:
        if event == "call" and frame.f_code in self._ours and frame.f_back:
            caller = str(frame.f_back.f_globals.get("__name__"))
            # What the package calls inside another of its functions is not the learner's doing.
            if caller == __name__ or not caller.startswith("rfteach."):
                self.borrowed = frame.f_code.co_name


@dataclass(frozen=True)
class Exercise:
    """A function to write, named as its `solution` is. For a step, that is the step itself.

    `cases` are tuples of arguments, smallest first. Then `random_case(rng)` makes `n_random` more,
    so that no answer passes by suiting the small ones; rounding must decide none of them.
    `edge_cases` come last, so that a slip there does not hide the main one.
    `mistakes` pairs each usual wrong version with what to say to a learner whose function
    behaves like it on every case. Where many answers are right, as with random ones,
    `observe(function, *case)` reduces an answer to the facts to compare.
    `helpers` are shown with the solution, where they hold part of the answer.
    `equivalents` are the package's other functions that do the whole job.
    """

    solution: Function
    cases: Sequence[Case]
    hint: str
    mistakes: Mapping[Function, str] = field(default_factory=dict)
    observe: Function = lambda function, *case: function(*case)
    helpers: Sequence[Function] = ()
    random_case: Callable[[np.random.Generator], Case] | None = None
    n_random: int = 30
    edge_cases: Sequence[Case] = ()
    equivalents: Sequence[Function] = ()

    @property
    def name(self) -> str:
        return self.solution.__name__

    def random_cases(self, seed: int) -> list[Case]:
        """The cases that this seed gives, shortest first."""
        rng, make = np.random.default_rng(seed), self.random_case
        cases = [make(rng) for _ in range(self.n_random)] if make else []
        return sorted(cases, key=lambda case: len(_text(case)))

    def check(self, function: Function, seed: int = 0) -> Feedback:
        """Try a function. Nothing that it returns, raises, prints or changes gets past here."""
        ours = (self.solution, *self.equivalents)
        attempt = _Attempt(function, ours)
        ordinary = [*self.cases, *self.random_cases(seed)]
        cases = [*ordinary, *self.edge_cases]

        @cache  # a case is run only when it is needed, and then once
        def trial(at: int) -> Trial:
            wanted = self.outcome(self.solution, cases[at], math.inf)  # first, to set things up
            attempt.is_followed = at < len(self.cases)
            return Trial(cases[at], self.outcome(attempt, cases[at]), wanted)

        small: list[Trial] = []
        while not attempt.answered:  # None may be the right answer to some
            if len(small) == len(self.cases):
                return self._unanswered(small)
            small.append(trial(len(small)))
        for at in range(len(cases)):
            if isinstance(trial(at).got.error, NeverFinished):
                message = "It never finished, so it was stopped. Does every loop reach its end?"
                return Feedback("wrong", message, self._show(trial(at), function), "never finished")
            if not trial(at).passed:
                witnesses = [at, *range(len(ordinary if at < len(ordinary) else cases))]
                message = self._recognise(trial, witnesses) or _describe(trial(at))
                return Feedback("wrong", message, self._show(trial(at), function))
        if function in ours:
            message = f"This is the package's own {function.__name__}. Write one of your own."
            return Feedback("right", message, reason="calls the package")
        if attempt.borrowed:
            message = (
                f"Your function calls the package's own {attempt.borrowed}, which does the whole "
                "job. Work the answer out without it."
            )
            return Feedback("wrong", message, reason="calls the package")
        count = "its check" if len(cases) == 1 else f"all {len(cases)} cases"
        return Feedback("right", f"{self.name} passed {count}.")

    def outcome(self, function: Function, case: Case, seconds: float = SECONDS) -> Outcome:
        """Run a function on a copy of one case."""
        arguments = copy.deepcopy(case)
        with hushed() as printed:
            try:
                value = within(seconds, self.observe, function, *arguments)
            except (Exception, SystemExit, NeverFinished) as error:
                return Outcome(error=error, printed=printed.getvalue())
        data = [pair for pair in zip(arguments, case, strict=True) if isinstance(pair[1], _DATA)]
        return Outcome(value, None, not all(same(*pair) for pair in data), printed.getvalue())

    def _unanswered(self, trials: list[Trial]) -> Feedback:
        if printing := next((trial for trial in trials if trial.got.printed.strip()), None):
            message = (
                "Your function prints, but returns nothing. print only shows a value: "
                "give the answer back with return."
            )
            return Feedback("wrong", message, f"printed: {_start(printing.got.printed, 3)}")
        return Feedback(
            "not attempted", f"Make {self.name} return its answer, then run this cell again."
        )

    def _recognise(self, trial: Callable[[int], Trial], witnesses: list[int]) -> str:
        """The message of the usual mistake that does just the same on all these cases, if any."""
        for mistake, message in self.mistakes.items():
            if all(_alike(t.got, self.outcome(mistake, t.case)) for t in map(trial, witnesses)):
                return message
        return ""

    def _show(self, trial: Trial, function: Function) -> str:
        case, got, wanted = trial
        names = inspect.signature(self.solution).parameters
        lines = dict(zip(names, map(_text, case), strict=False))
        if case:  # without arguments, the expected value would give the whole solution away
            lines["expected"] = _text(wanted.value)
        if not isinstance(got.error, NeverFinished):
            lines["got"] = error_text(got.error) or _text(got.value)
        lines["at"] = learners_line(got.error, function)
        lines["printed"] = _start(got.printed, 8)
        lines = {name: _start(text, 14) for name, text in lines.items() if text}
        width = max(map(len, lines), default=0) + 2
        return "\n".join(
            f"{name + ':':<{width}}" + textwrap.indent(text, " " * width).lstrip()
            for name, text in lines.items()
        )


def arrays(*cases: Case) -> list[Case]:
    """These cases, with each list in them made an array."""
    return [tuple(np.array(v) if isinstance(v, list) else v for v in case) for case in cases]


def _describe(trial: Trial) -> str:
    _, got, wanted = trial
    if got.error is not None:
        return "Your function raised an error, or gave an answer that could not be used."
    if got.changed_input:
        return "Your function changed its input. Work on a copy: the caller still needs it."
    if _kind(got.value) != _kind(wanted.value):
        return f"Your function returned {_kind(got.value)}, where {_kind(wanted.value)} is needed."
    return "Here is the smallest case that fails."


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
    if isinstance(b, Real) and not (_is_vast(a) or _is_vast(b)):
        return math.isclose(a, b, rel_tol=1e-7, abs_tol=1e-9) or (a != a and b != b)
    return bool(a == b)


def _is_vast(value: Any) -> bool:
    """A whole number too large for a float, as a slip with ** can make."""
    return isinstance(value, int) and abs(value) > sys.float_info.max


def _alike(a: Outcome, b: Outcome) -> bool:
    # Many slips raise a ValueError, so two errors are alike only if their words are too.
    return (
        error_text(a.error) == error_text(b.error)
        and a.changed_input == b.changed_input
        and same(a.value, b.value)
    )


def error_text(error: BaseException | None) -> str:
    """An error's type and message."""
    return "" if error is None else f"{type(error).__name__}: {error}"


def learners_line(error: BaseException | None, function: Function) -> str:
    """The last line of their own that was running when the error came, if any was."""
    theirs = getattr(function, "__globals__", None)
    steps = traceback.walk_tb(error.__traceback__ if error else None)
    for frame, number in reversed(list(steps)):
        if frame.f_globals is theirs:
            text = linecache.getline(frame.f_code.co_filename, number).strip()
            return f"line {number}, in {frame.f_code.co_name}" + (f": {text}" if text else "")
    return ""


def _start(text: str, lines: int) -> str:
    """The first lines of a text that may be of any length."""
    start = "\n".join(text[:1500].splitlines()[:lines])
    return start if start == text.rstrip("\n") else f"{start} ..."


def _kind(value: Any) -> str:
    value = _plain(value)
    known = (name for kind, name in _KINDS.items() if isinstance(value, kind))  # type: ignore[arg-type]
    return next(known, f"a {type(value).__name__}")


@reprlib.recursive_repr()  # a tree may loop
def _text(value: Any) -> str:
    if isinstance(value, pd.DataFrame):
        return value.to_string(max_rows=12)
    value = _plain(value)
    if _is_vast(value):
        return "a vast number"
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
