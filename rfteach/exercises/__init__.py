"""Exercises that check themselves: `check(my_function)`, `hint(...)` and `solution(...)`."""

import importlib
import pkgutil
from collections.abc import Callable
from functools import cache
from typing import Any

from ..source import Source, show_source
from .checker import Exercise, Feedback

__all__ = ["catalogue", "check", "hint", "solution"]

Function = Callable[..., Any]


@cache
def catalogue() -> dict[str, Exercise]:
    """Every exercise by name. Each module here lists its own in `EXERCISES`."""
    names = (found.name for found in pkgutil.iter_modules(__path__))
    modules = (importlib.import_module(f"{__name__}.{name}") for name in names)
    return {e.name: e for module in modules for e in getattr(module, "EXERCISES", ())}


def check(function: Function, name: str | None = None) -> Feedback:
    """Try your function. Its name says which exercise it answers, unless `name` does."""
    if not callable(function):
        raise ValueError("check takes your function itself, as in check(gini), without calling it")
    return _find(name or function).check(function)


def hint(exercise: Function | str) -> Feedback:
    """A nudge for an exercise, given by its name or by your function."""
    return Feedback("hint", _find(exercise).hint)


def solution(exercise: Function | str) -> Source:
    """One way to write it."""
    return show_source(_find(exercise).solution)


def _find(exercise: Function | str) -> Exercise:
    name = exercise if isinstance(exercise, str) else getattr(exercise, "__name__", "")
    if name not in catalogue():
        raise ValueError(f"No exercise is called {name!r}. There are: {', '.join(catalogue())}")
    return catalogue()[name]
