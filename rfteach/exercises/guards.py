"""Watch a learner's function inside the forest, so that any fault is laid at its door."""

import contextlib
import functools
import reprlib
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from ..steps.growing import descend

Function = Callable[..., Any]


class StepError(ValueError):
    """One of the learner's functions raised an error, or returned what no forest could use."""

    def _render_traceback_(self) -> list[str]:  # a notebook shows the message alone
        return [str(self)]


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


def guarded(name: str, function: Function) -> Function:
    """The same step, which works on copies of its arrays and raises only `StepError`."""
    needed, is_usable = NEEDS[name]

    @functools.wraps(function)
    def step(*arguments: Any, **earlier_steps: Function) -> Any:
        copies = (each.copy() if isinstance(each, np.ndarray) else each for each in arguments)
        try:
            with warnings.catch_warnings(action="ignore"):
                answer = function(*copies, **earlier_steps)
        except StepError:
            raise  # from a step that this one called, which is the one to name
        except (Exception, SystemExit) as error:
            raise StepError(f"Your {name} raised {type(error).__name__}: {error}") from None
        with contextlib.suppress(TypeError, ValueError, LookupError, RecursionError):
            if is_usable(answer, *arguments):
                return answer
        told = reprlib.repr(answer.tolist() if hasattr(answer, "tolist") else answer)
        raise StepError(f"Your {name} returned {told}; the forest needs {needed}.")

    return step
