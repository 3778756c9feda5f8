"""What runs inside a notebook's kernel: define one answer, check it, and write down the result."""

import ast
import json
import linecache
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import rfteach as rf

from ...lessons.checker import Feedback, error_text
from ...lessons.limits import NeverFinished, hushed, within

STATEMENT_SECONDS = 5
MOST_MEMORY = 4 * 2**30
SEEDS = 3  # so three times the random cases of a lesson's `check`


def prepare(modules: list[str]) -> None:
    """Import these lessons' exercises before any clock starts, and cap the memory if we can."""
    for module in modules:
        import_module(module)
    with suppress(ImportError, ValueError, OSError):  # Windows has no such limit
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))


def examine(
    module: str, name: str, function: str, statements: list[tuple[str, int]], seed: int, file: str
) -> None:
    """The result goes to a file, where nothing that a student prints can pass for it."""
    exercise = next(each for each in import_module(module).EXERCISES if each.name == name)
    names: dict[str, Any] = {"__name__": "__main__", "np": np, "pd": pd, "rf": rf}
    faults = "\n".join(filter(None, (_run(*statement, names) for statement in statements)))
    feedback = Feedback("wrong", f"Your notebook does not make a function called {function}.")
    for round_ in range(SEEDS if callable(names.get(function)) else 0):
        feedback = exercise.check(names[function], seed * SEEDS + round_)
        if not feedback or feedback.reason:
            break
    status = feedback.reason or feedback.status
    result = status, feedback.message, f"{feedback.details}\n{faults}".strip()
    if status == "right":
        result = status, "It passed every case.", ""
    Path(file).write_text(json.dumps(result), "utf-8")


def _run(cell: str, position: int, names: dict[str, Any]) -> str:
    """Run one statement of a cell, and say what went wrong, if anything did."""
    node, filename = ast.parse(cell).body[position], f"<cell {hash(cell)}>"
    linecache.cache[filename] = len(cell), None, cell.splitlines(keepends=True), filename
    try:
        with hushed():
            code = compile(ast.Module([node], []), filename, "exec")
            within(STATEMENT_SECONDS, exec, code, names)
    except NeverFinished:
        fault = "never finished"
    except (Exception, SystemExit) as error:
        fault = f"raised {error_text(error)[:300]}"
    else:
        return ""
    return f"Before that, `{linecache.getline(filename, node.lineno).strip()[:100]}` {fault}"
