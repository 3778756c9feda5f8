"""Fit a learner's functions, as the exercises asked for them, to the textbook forest's steps."""

import inspect
import reprlib
import warnings
from collections.abc import Callable
from types import FunctionType
from typing import Any

import numpy as np

import rfteach as rf

from ..audit.protocol import Fork

Array = np.ndarray
Function = Callable[..., Any]


class StepError(ValueError):
    """One of the learner's functions raised an error, or returned what no forest could use."""

    def _render_traceback_(self) -> list[str]:  # a notebook shows the message alone
        return [str(self)]


class _Package:
    """`rf`, with a few of its names replaced."""

    def __init__(self, **replaced: Function) -> None:
        vars(self).update(replaced)

    def __getattr__(self, name: str) -> Any:
        return getattr(rf, name)


def calling(function: Function, step: Function, *names: str) -> Function:
    """A copy of `function` in which these names, with or without `rf.`, mean `step`.

    The lessons let `gain` call `rf.gini`. In the learner's forest, that must be their own gini.
    """
    if not inspect.isfunction(function):
        return function

    def on_arrays(*arguments: Any) -> Any:
        return step(*map(np.asarray, arguments))

    replaced = dict.fromkeys(names, on_arrays)
    scope = function.__globals__ | replaced | {"rf": _Package(**replaced)}
    twin = FunctionType(function.__code__, scope, None, function.__defaults__, function.__closure__)
    twin.__kwdefaults__ = function.__kwdefaults__
    return twin


def numbers(answer: Any, *shape: int, gaps: bool = False) -> Array:
    """The answer as finite numbers of this shape. With `gaps`, NaN is allowed too."""
    array = np.asarray(answer)
    if array.dtype.kind not in "biuf" or array.shape != shape:
        raise ValueError
    if not (np.isfinite(array) | (gaps & np.isnan(array))).all():
        raise ValueError
    return array.astype(float)


def number(answer: Any) -> float:
    """The answer as one finite number."""
    return float(numbers(answer))


def positions(answer: Any, n: int) -> Array:
    """The answer as one or more whole numbers from 0 to n - 1."""
    array = np.asarray(answer)
    if array.dtype.kind not in "iu" or array.ndim != 1 or not 0 <= array.min() <= array.max() < n:
        raise ValueError
    return array


def as_fork(node: dict, X: Array) -> Fork | float:
    """A tree of nested dicts, as the audit reads trees. Some row of X must reach every node."""
    if not len(X):
        raise ValueError
    if "column" not in node:
        return number(node["share"])
    column, threshold = int(positions([node["column"]], X.shape[1])[0]), number(node["threshold"])
    yes = X[:, column] <= threshold
    return Fork(column, threshold, as_fork(node["left"], X[yes]), as_fork(node["right"], X[~yes]))


class OwnSteps:
    """Each method but `ask` takes a textbook step's arguments and calls the learner's function."""

    def __init__(self, functions: dict[str, Function]) -> None:
        self.functions = functions
        self.called: set[str] = set()

    def ask(
        self, name: str, arguments: tuple, read: Function, needed: str, using: tuple = ()
    ) -> Any:
        """Call one function on copies of the arrays, and `read` its answer or say what is wrong."""
        self.called.add(name)
        function = calling(self.functions[name], *using) if using else self.functions[name]
        try:
            with warnings.catch_warnings(action="ignore"):
                answer = function(*(a.copy() if isinstance(a, Array) else a for a in arguments))
        except StepError:
            raise  # from a step that this one called, which is the one to name
        except (Exception, SystemExit) as error:
            raise StepError(f"Your {name} raised {type(error).__name__}: {error}") from None
        try:
            return read(answer)
        except (TypeError, ValueError, LookupError, RecursionError):
            told = reprlib.repr(answer.tolist() if hasattr(answer, "tolist") else answer)
            raise StepError(f"Your {name} returned {told}; the forest needs {needed}.") from None

    def gini(self, labels: Array) -> float:
        return self.ask("gini", (labels,), number, "one number")

    def gain(self, labels: Array, goes_left: Array, impurity: Function) -> float:
        return self.ask("gain", (labels, goes_left), number, "one number", (impurity, "gini"))

    def best_split(self, values: Array, labels: Array, min_leaf: int, gain: Function) -> Any:
        def read(answer: Any) -> tuple[float, float] | None:
            if answer is None:
                return None
            threshold, gained = numbers(answer, 2)
            if not values.min() <= threshold < values.max():
                raise ValueError
            return threshold, gained

        needed = "None, or a threshold that divides the values and then its gain"
        using = gain, "gain", "gini_gain"
        return self.ask("best_split", (values, labels, min_leaf), read, needed, using)

    def grow(self, X: Array, *rest: Any) -> Fork | float:
        needed = (
            'nested dicts, each with a "share", or with a "column" and a "threshold" that divide'
            ' its rows into "left" (at or below) and "right"'
        )
        return self.ask("grow", (X, *rest), lambda node: as_fork(node, X), needed)

    def bootstrap(self, n: int, draws: int, rng: Any) -> Array:
        needed = f"row numbers from 0 to {n - 1}"
        return self.ask("bootstrap", (n, draws, rng), lambda rows: positions(rows, n), needed)

    def draw_features(self, X: dict, count: int, rng: Any) -> dict:
        def deal(deck: list, k: int) -> dict:
            n, needed = len(deck), f"column numbers from 0 to {len(deck) - 1}"
            hand = self.ask("draw_features", (n, k, rng), lambda hand: positions(hand, n), needed)
            return {deck[card]: X[deck[card]] for card in hand}

        drawn = deal(list(X), count)
        # The forest's rule: while all the columns drawn are constant, draw one more.
        while len(drawn) < len(X) and not any(map(np.ptp, drawn.values())):
            drawn |= deal([name for name in X if name not in drawn], 1)
        return drawn

    def soft_vote(self, shares: Array) -> Array:
        return self._array("soft_vote", (shares,), shares.shape[1], "case")

    def oob_scores(self, score: Function, bags: list[Array], shape: tuple[int, int]) -> Array:
        shares = np.array([score(tree, np.arange(shape[0]))[:, 0] for tree in range(len(bags))])
        return self._array("oob_scores", (shares, np.array(bags)), shape[0], "row", gaps=True)

    def platt_targets(self, labels: Array) -> Array:
        return self._array("platt_targets", (labels,), len(labels), "label")

    def newton_step(self, line: Array, scores: Array, targets: Array) -> Array:
        return self._array("newton_step", (line, scores, targets), 2, "entry of line")

    def impurity_importance(self, features: Array, draws: Array, gains: Array, n: int) -> Array:
        return self._array("impurity_importance", (features, draws, gains, n), n, "column")

    def _array(self, name: str, arguments: tuple, n: int, each: str, gaps: bool = False) -> Array:
        needed = f"{n} numbers, one for each {each}" + ("" if gaps else ", with no NaN")
        return self.ask(name, arguments, lambda answer: numbers(answer, n, gaps=gaps), needed)
