"""Draw a notebook's explorers at many settings, so that a page can play them with no kernel."""

import ast
import hashlib
import io
import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import chdir, redirect_stdout, suppress
from functools import cache
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import nbformat
from PIL import Image

from ..lessons.explorer import Explorer
from . import grid
from .cells import Statement, needed_statements

Recording = dict[str, Any]  # as `record` describes
INDEX = "recordings.json"


def record(
    explorer: Explorer, folder: Path, frames: int, named: Mapping[str, Sequence[Any]]
) -> Recording:
    """Save about `frames` pictures of an explorer in `folder`, and return what a player needs.

    That is the pictures' `size`; the `controls`, each with the texts of its recorded values; and
    the `frames`, the default first. A frame has its `setting`, as places in those texts, its
    `picture`'s file name, its `alt` text and its `sentence`. An explorer that `needs_file` has one.
    """
    needs_file = _takes_a_file(explorer)
    live = {} if needs_file else explorer.controls
    controls = [grid.read_control(name, widget) for name, widget in live.items()]
    settings = grid.settings(controls, {} if needs_file else named, frames)
    recorded = [sorted(set(places)) for places in zip(*settings, strict=True)]
    for widget in live.values():
        with suppress(ValueError):  # draw once a setting, and not once for each control that moves
            widget.unobserve(explorer.refresh, "value")
    folder.mkdir(parents=True, exist_ok=True)
    shots = []
    for setting in settings:
        if setting != settings[0]:  # which is drawn already
            for control, place in zip(controls, setting, strict=True):
                live[control.name].value = control.values[place]
            explorer.refresh()
        shots.append(
            {
                "setting": [kept.index(at) for kept, at in zip(recorded, setting, strict=True)],
                "picture": _save(bytes(explorer.image.value), folder),
                "alt": explorer.picture.alt,
                "sentence": explorer.sentence,
            }
        )
    return {
        "needs_file": needs_file,
        "size": explorer.picture.canvas.get_width_height(),
        "controls": [
            {"label": c.label, "kind": c.kind, "texts": [c.texts[place] for place in kept]}
            for c, kept in zip(controls, recorded, strict=True)
        ],
        "frames": shots,
    }


def record_lesson(path: Path, folder: Path, frames: int) -> dict[int, Recording]:
    """Record a notebook's explorers in `folder`, by the index of their cells.

    Only the code that they need is run, and the notebook is only read. What the folder holds is
    used again if that code, the files that it names and the package are as they were.
    """
    notebook, folder = nbformat.read(path, as_version=4), folder.resolve()
    statements = needed_statements(notebook)
    cells = [statement.cell for statement in statements if statement.shows]
    named = {cell: notebook.cells[cell].metadata.get("named_settings", {}) for cell in cells}
    fingerprint = _fingerprint(statements, path.parent, [frames, *named.values()])
    if (recordings := _stored(folder, fingerprint)) is None:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        recordings = []
        namespace: dict[str, Any] = {"__name__": "__main__"}
        with chdir(path.parent), redirect_stdout(io.StringIO()):
            for statement in statements:
                try:
                    result = _run(statement.node, namespace)
                    if isinstance(result, Explorer) and statement.shows:
                        recordings.append(record(result, folder, frames, named[statement.cell]))
                    elif statement.shows:
                        recordings.append(None)
                except Exception as error:  # the notebook's own code may raise anything
                    line = ast.unparse(statement.node).splitlines()[0]
                    where = f"{path.name}, cell {statement.cell + 1}, at `{line}`"
                    raise ValueError(f"{where}: {type(error).__name__}: {error}") from error
        (folder / INDEX).write_text(json.dumps({fingerprint: recordings}), "utf-8")
    return {cell: found for cell, found in zip(cells, recordings, strict=True) if found}


def _run(node: ast.stmt, namespace: dict[str, Any]) -> Any:
    if isinstance(node, ast.Expr):
        return eval(compile(ast.Expression(node.value), "<cell>", "eval"), namespace)
    exec(compile(ast.Module([node], []), "<cell>", "exec"), namespace)
    return None


def _takes_a_file(widget: widgets.Widget) -> bool:
    children = getattr(widget, "children", ())
    return isinstance(widget, widgets.FileUpload) or any(map(_takes_a_file, children))


def _save(png: bytes, folder: Path) -> str:
    """The same pixels in half the bytes, under a name that equal pictures share."""
    file = folder / f"{hashlib.sha256(png).hexdigest()[:12]}.webp"
    if not file.exists():
        Image.open(io.BytesIO(png)).save(file, lossless=True, method=1, quality=0)
    return file.name


def _stored(folder: Path, fingerprint: str) -> list[Recording | None] | None:
    with suppress(OSError, ValueError, KeyError):
        recordings = json.loads((folder / INDEX).read_bytes())[fingerprint]
        pictures = {frame["picture"] for r in recordings if r for frame in r["frames"]}
        if pictures <= {file.name for file in folder.iterdir()}:
            return recordings
    return None


def _fingerprint(statements: list[Statement], home: Path, options: object) -> str:
    code = [ast.dump(statement.node) for statement in statements]
    files = list(_named_files(statements, home))
    return hashlib.sha256(repr([_package(), code, files, options]).encode()).hexdigest()


def _named_files(statements: list[Statement], home: Path) -> Iterator[int]:
    """When each file that the code names, such as a lecturer's own table, was last changed."""
    for node in (part for statement in statements for part in ast.walk(statement.node)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            with suppress(OSError, ValueError):
                if (file := home / node.value).is_file():
                    yield file.stat().st_mtime_ns


@cache
def _package() -> str:
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in sources)).hexdigest()
