"""Find a notebook's explorers, and the least of its code that makes them."""

import ast
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

CALLS_AN_EXPLORER = re.compile(r"\bexplore\.\w+\(|\bExplorer\(")


class Statement(NamedTuple):
    """A top-level statement, and the index of its cell. It `shows` if it may give an explorer."""

    cell: int
    node: ast.stmt
    shows: bool


def needed_statements(notebook: Any) -> list[Statement]:
    """The explorers' cells' last lines and all that they rest on, in the notebook's order.

    Any use of a variable may change it, as `forest.fit(X, y)` or `rng.random()` does, so every
    earlier statement that mentions one of their variables is kept.
    """
    statements = list(_statements(notebook))
    imported = {name for statement in statements for name in _imported(statement.node)}
    mentions = [_mentioned(statement.node) for statement in statements]
    touches = [
        (names - imported) | _imported(statement.node)
        for statement, names in zip(statements, mentions, strict=True)
    ]
    needed = {i for i, statement in enumerate(statements) if statement.shows}
    for last in sorted(needed):
        wanted, size = set(mentions[last]), 0
        while size < len(wanted):
            size = len(wanted)
            for i in range(last):
                if touches[i] & wanted or "*" in touches[i]:
                    needed.add(i)
                    wanted |= mentions[i]
    return [statements[i] for i in sorted(needed)]


def _statements(notebook: Any) -> Iterator[Statement]:
    for index, cell in enumerate(notebook.cells):
        if cell.cell_type != "code" or "exercise" in cell.metadata.get("tags", ()):
            continue
        try:
            body = ast.parse(re.sub(r"(?m)^[%!].*", "", cell.source)).body  # less IPython's magics
        except SyntaxError:  # it cannot have run, so nothing rests on it
            continue
        for node in body:
            is_result = node is body[-1] and isinstance(node, ast.Expr)
            yield Statement(index, node, is_result and bool(CALLS_AN_EXPLORER.search(cell.source)))


def _imported(node: ast.stmt) -> set[str]:
    aliases = (part for part in ast.walk(node) if isinstance(part, ast.alias))
    return {alias.asname or alias.name.partition(".")[0] for alias in aliases}


def _mentioned(node: ast.stmt) -> set[str]:
    parts = list(ast.walk(node))
    defined = {part.name for part in parts if isinstance(part, ast.FunctionDef | ast.ClassDef)}
    return defined | {part.id for part in parts if isinstance(part, ast.Name)}
