"""Exercises that check themselves: `check(my_function)`, `hint(...)` and `solution(...)`."""

import ast
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

from .. import lessons
from ..lessons.checker import Exercise, Feedback
from ..source import Source, show_source
from .guards import with_stand_in

__all__ = ["catalogue", "check", "hint", "solution", "working"]

Function = Callable[..., Any]


@cache
def catalogue() -> dict[str, Exercise]:
    """Every exercise by name. Each lesson's `exercises.py` lists its own in `EXERCISES`."""
    return {e.name: e for module in lessons.modules("exercises") for e in module.EXERCISES}


def check(function: Function, name: str | None = None) -> Feedback:
    """Try your function. Its name says which exercise it answers, unless `name` does.

    It gets small cases and then random ones, and is stopped if it takes seconds over one.
    What it prints is shown only for a case that fails.

    Returns:
        What to tell you, which is true only when the answer is right.
    """
    if not callable(function):
        raise ValueError("check takes your function itself, as in check(gini), without calling it")
    return _find(name or function).check(function)


def working(name: str) -> Function:
    """Your function called `name` if it passes its check, and the package's if it does not.

    A later cell takes its step from here, so that a wrong or missing answer cannot stop it.
    If yours raises an error or never finishes on that cell's data, the package's takes over.
    """
    exercise, yours = _find(name), getattr(sys.modules["__main__"], name, None)
    feedback = exercise.check(yours) if callable(yours) else None
    if yours and feedback and not feedback.reason:
        print(f"Using your {name}.")
        return with_stand_in(yours, exercise.solution)
    print(f"Using the package's {name} until yours passes.")
    return exercise.solution


def hint(exercise: Function | str) -> Feedback:
    """A nudge for an exercise, given by its name or by your function."""
    return Feedback("hint", _find(exercise).hint)


def solution(exercise: Function | str) -> Source:
    """The package's own function for an exercise, given by its name or by your function.

    The code comes with its imports, so it runs when pasted into a lesson.
    """
    found = _find(exercise)
    code = show_source(*found.helpers, found.solution).text
    nodes = list(ast.walk(ast.parse(code)))
    arguments = {node.arg for node in nodes if isinstance(node, ast.arg)}
    used = {node.id for node in nodes if isinstance(node, ast.Name)} - arguments
    at_hand = {"np", "rf", found.name, *(helper.__name__ for helper in found.helpers)}
    if names := sorted(used.intersection(found.solution.__globals__) - at_hand):
        code = f"from {found.solution.__module__} import {', '.join(names)}\n\n\n{code}"
    return Source(code)


def _find(exercise: Function | str) -> Exercise:
    name = exercise if isinstance(exercise, str) else getattr(exercise, "__name__", "")
    if name not in catalogue():
        raise ValueError(f"No exercise is called {name!r}. There are: {', '.join(catalogue())}")
    return catalogue()[name]
