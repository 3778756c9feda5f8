"""Watch a learner's function in the forest or a later cell, and lay any fault at its door."""

import contextlib
import functools
import reprlib
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

from ..lessons.checker import error_text
from ..lessons.limits import SECONDS, NeverFinished, Printed, hushed, within
from ..steps.growing import descend

Function = Callable[..., Any]

SECONDS_A_VALUE = 0.01  # a right step, written with loops, is slow on a large table
PATIENCE = 20  # seconds, for an answer that has passed its check and may be given a slow model


class StepError(ValueError):
    """One of the learner's functions raised an error, never finished, or gave no usable answer."""

    def _render_traceback_(self) -> list[str]:  # a notebook shows the message alone
        return [str(self)]


class Endless(StepError):
    """One of them never finished."""


def are_numbers(answer: Any, *shape: int, gaps: bool = False) -> bool:
    """Finite numbers of this shape. With `gaps`, NaN is allowed too."""
    array = np.asarray(answer)
    if array.dtype.kind not in "biuf" or array.shape != shape:
        return False
    return bool((np.isfinite(array) | (gaps & np.isnan(array))).all())


def are_positions(answer: Any, n: int) -> bool:
    """One or more whole numbers from 0 to n - 1."""
    array = np.asarray(answer)
    return array.dtype.kind in "iu" and array.ndim == 1 and 0 <= array.min() <= array.max() < n


def divides(threshold: Any, values: np.ndarray) -> bool:
    """A number with some of the values on each side."""
    return are_numbers(threshold) and values.min() <= threshold < values.max()


def is_split(answer: Any, values: np.ndarray, *_: Any) -> bool:
    """None, or a threshold and its gain."""
    return answer is None or (are_numbers(answer, 2) and divides(answer[0], values))


def is_tree(root: Any, X: np.ndarray, *_: Any) -> bool:
    """Nested dicts, with some row of X in every node. So a tree that loops is refused too."""
    for node, rows in descend(root, X.T, np.arange(len(X))):
        if not isinstance(node, dict) or not are_numbers(node["share"]):
            return False
        if "column" in node and not (
            are_positions([node["column"]], X.shape[1])
            and divides(node["threshold"], X[rows, node["column"]])
        ):
            return False
    return True


# By step: what the forest needs of it, and a test of an answer, given the step's arguments.
NEEDS: dict[str, tuple[str, Function]] = {
    "gini": ("one number", lambda answer, *_: are_numbers(answer)),
    "gain": ("one number", lambda answer, *_: are_numbers(answer)),
    "best_split": ("None, or a threshold that divides the values and then its gain", is_split),
    "grow": (
        'nested dicts, each with a "share" and, unless it is a leaf, a "column" and a "threshold"'
        ' that divide its rows into "left" (at or below) and "right"',
        is_tree,
    ),
    "bootstrap": (
        "row numbers from 0 to n_rows - 1",
        lambda answer, n_rows, *_: are_positions(answer, n_rows),
    ),
    "draw_features": (
        "column numbers from 0 to n_features - 1",
        lambda answer, n_features, *_: are_positions(answer, n_features),
    ),
    "soft_vote": (
        "a number for each case, with no NaN",
        lambda answer, shares: are_numbers(answer, shares.shape[1]),
    ),
    "oob_scores": (
        "a number or NaN for each row",
        lambda answer, shares, _: are_numbers(answer, shares.shape[1], gaps=True),
    ),
    "platt_targets": (
        "a number for each label, with no NaN",
        lambda answer, labels: are_numbers(answer, len(labels)),
    ),
    "newton_step": ("two numbers, with no NaN", lambda answer, *_: are_numbers(answer, 2)),
    "impurity_importance": (
        "a number for each column, with no NaN",
        lambda answer, features, draws, gains, n_features: are_numbers(answer, n_features),
    ),
}


def _call(name: str, seconds: float, function: Function, arguments: tuple, named: dict) -> Any:
    """Call it in silence, on copies of its arrays, with more time the larger they are."""
    copies = [each.copy() if isinstance(each, np.ndarray) else each for each in arguments]
    size = max((getattr(each, "size", 0) for each in arguments), default=0)
    start, seconds = time.monotonic(), seconds + size * SECONDS_A_VALUE
    try:
        # Steps call one another many thousands of times, and only the first need hush the rest.
        with contextlib.nullcontext() if isinstance(sys.stdout, Printed) else hushed():
            return within(seconds, function, *copies, **named)
    except StepError:
        raise  # from a step that this one called, which is the one to name
    except (Exception, SystemExit) as error:
        raise StepError(f"Your {name} raised {error_text(error)}") from None
    except NeverFinished:
        if time.monotonic() - start < seconds / 2:
            raise  # the time that ran out is that of a step that called this one
        raise Endless(f"Your {name} never finished") from None


def guarded(name: str, function: Function) -> Function:
    """The same step, which cannot harm its arrays or hang, and raises only `StepError`."""
    needed, is_usable = NEEDS[name]
    endless = ""

    @functools.wraps(function)
    def step(*arguments: Any, **earlier_steps: Function) -> Any:
        nonlocal endless
        if endless:  # or an audit would wait again at each of its checks
            raise Endless(endless)
        try:
            answer = _call(name, SECONDS, function, arguments, earlier_steps)
        except Endless as error:
            endless = str(error)
            raise
        with contextlib.suppress(TypeError, ValueError, LookupError, RecursionError):
            if is_usable(answer, *arguments):
                return answer
        told = reprlib.repr(answer.tolist() if hasattr(answer, "tolist") else answer)
        raise StepError(f"Your {name} returned {told}; the forest needs {needed}.")

    return step


def with_stand_in(function: Function, ours: Function) -> Function:
    """The same function, until it raises an error or never finishes. From then on, `ours`."""
    has_failed = False

    @functools.wraps(function)
    def step(*arguments: Any, **named: Any) -> Any:
        nonlocal has_failed
        if not has_failed:
            try:
                return _call(ours.__name__, PATIENCE, function, arguments, named)
            except StepError as error:
                has_failed = True
                print(f"{error}. Using the package's from here on.")
        return ours(*arguments, **named)

    return step
