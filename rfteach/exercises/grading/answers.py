"""Find a student's answers among a notebook's cells, and the statements that each one needs.

Nothing is run here. Leaving the rest of a lesson out makes marking quick, and keeps a fault in
one cell from costing an answer that does not use it.
"""

import ast
import re
import symtable
import warnings
from collections.abc import Collection, Sequence
from typing import NamedTuple

from IPython.core.inputtransformer2 import TransformerManager

from .hand_in import Cell

WRAPPERS = re.compile(r"\A\s*%%(time|capture)\b.*")  # cell magics whose body is ordinary Python
DEFINITION = re.compile(r"^\s*def\s+(\w+)", re.MULTILINE)


class Statement(NamedTuple):
    """One statement at the top level of a cell."""

    cell: int
    position: int  # within the cell
    node: ast.stmt
    sets: set[str]  # the notebook's names that it binds
    changes: set[str]  # those whose contents it may alter, as in `post["age gain"] = 0.2`
    uses: set[str]

    @property
    def place(self) -> tuple[int, int]:
        return self.cell, self.position


class Answer(NamedTuple):
    """A function's name and text, and what to run for it: cells, each with a statement's place."""

    function: str
    text: str
    statements: list[tuple[str, int]]
    is_stub: bool


class Code:
    """The Python in a notebook. `unreadable` has the syntax error that spoils a function's cell."""

    def __init__(self, cells: Sequence[Cell], exercises: Collection[str]) -> None:
        self.sources: dict[int, str] = {}
        self.statements: list[Statement] = []
        self.unreadable: dict[str, str] = {}
        for at, (kind, source) in enumerate(cells):
            defined = set(DEFINITION.findall(source))
            if kind == "code" or defined.intersection(exercises):  # one key makes a cell Markdown
                try:
                    self._add(at, source)
                except Exception as error:  # IPython and the parser raise several kinds
                    spoilt = defined if kind == "code" else ()
                    self.unreadable |= dict.fromkeys(spoilt, f"{type(error).__name__}: {error}")
        self.checks = [
            (statement, function, exercise)
            for statement in self.statements
            for function, exercise in _checks(statement.node)
            if exercise in exercises
        ]
        self.defined = {name for s in self.statements if _is_function(s.node) for name in s.sets}

    def _add(self, at: int, source: str) -> None:
        with warnings.catch_warnings(action="ignore"):
            python = TransformerManager().transform_cell(WRAPPERS.sub("", source))
            nodes = ast.parse(python, "its cell").body
            self.statements += [Statement(at, i, n, *_names(n)) for i, n in enumerate(nodes)]
        self.sources[at] = python

    def answer(self, exercise: str) -> Answer | None:
        """The last attempt that was checked; failing that, the last one; failing that, the stub."""
        functions = [s for s in self.statements if _is_function(s.node)]
        candidates = [(s, exercise, False) for s in functions if exercise in s.sets]
        for check, function, checked in self.checks:
            before = [s for s in self.statements if function in s.sets and s.place < check.place]
            if checked == exercise and before:
                candidates.append((before[-1], function, True))
        if not candidates:
            return None
        chosen, function, _ = max(
            candidates, key=lambda each: (not _is_stub(each[0].node), each[2], each[0].place)
        )
        needed = [(self.sources[s.cell], s.position) for s in self._needed(chosen, function)]
        text = ast.get_source_segment(self.sources[chosen.cell], chosen.node) or ""
        return Answer(function, text, needed, _is_stub(chosen.node))

    def _needed(self, answer: Statement, function: str) -> list[Statement]:
        """The answer, and all that gives a value to a name that it uses, in their order."""
        imports = [s for s in self.statements if isinstance(s.node, ast.Import | ast.ImportFrom)]
        modules = {name for statement in imports for name in statement.sets}
        usable = [
            s
            for s in self.statements
            if not _is_stub(s.node) and not (function in s.sets and s.place > answer.place)
        ]
        needed, waiting, seen = {answer.place: answer}, {"*", *answer.uses}, set()
        while waiting:
            seen.add(name := waiting.pop())
            givers = [s for s in usable if name in s.sets or name in s.changes - modules]
            # A helper may have been added further down, and run first.
            for giver in [s for s in givers if s.cell <= answer.cell] or givers:
                needed[giver.place] = giver
                waiting |= giver.uses - seen
        return [needed[place] for place in sorted(needed)]


def _names(node: ast.stmt) -> tuple[set[str], set[str], set[str]]:
    """What a statement sets, changes and uses."""
    if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
        return {"*"}, set(), set()
    top = symtable.symtable(ast.unparse(node), "its cell", "exec")
    sets = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
    uses = {s.get_name() for s in top.get_symbols() if s.is_referenced()}
    scopes = top.get_children()
    for scope in scopes:
        uses |= {s.get_name() for s in scope.get_symbols() if s.is_global()}
        scopes += scope.get_children()
    changes = set()
    for part in () if isinstance(node, ast.FunctionDef | ast.ClassDef) else ast.walk(node):
        match part:
            case (
                ast.Subscript(value=ast.Name(name), ctx=ast.Store() | ast.Del())
                | ast.Attribute(value=ast.Name(name), ctx=ast.Store())
                | ast.Expr(ast.Call(ast.Attribute(ast.Name(name))))
            ):
                changes.add(name)
    return sets, changes, uses


def _checks(node: ast.stmt) -> list[tuple[str, str]]:
    """The function and the exercise of each `check(gini)` or `check(my_gini, "gini")`."""
    found = []
    for part in ast.walk(node):
        match part:
            case ast.Call(ast.Name("check") | ast.Attribute(attr="check"), [ast.Name(name), *rest]):
                others = [*rest, *(keyword.value for keyword in part.keywords)]
                named = [each.value for each in others if isinstance(each, ast.Constant)]
                found.append((name, str(named[0]) if named else name))
    return found


def _is_function(node: ast.stmt) -> bool:
    is_lambda = isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)
    return is_lambda or isinstance(node, ast.FunctionDef)


def _is_stub(node: ast.stmt) -> bool:
    """A function as the lesson gives it: at most a docstring, and `return ...`."""
    if not isinstance(node, ast.FunctionDef):
        return False
    body = node.body[1:] if ast.get_docstring(node) else node.body
    return all(ast.unparse(line) in ("return ...", "...", "pass") for line in body)
