"""Find the notebooks in a folder, and read the cells of each, even if its file is damaged."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple


class Cell(NamedTuple):
    """A cell's kind and text. Its stored outputs and its tags count for nothing."""

    kind: str
    source: str


class HandIn(NamedTuple):
    """The cells that could be read from one file."""

    cells: list[Cell]
    is_damaged: bool


def files_in(folder: Path) -> list[Path]:
    """The files here and below, less the hidden ones, such as Jupyter's checkpoints."""
    found = (path for path in folder.rglob("*") if path.is_file())
    return sorted(
        path
        for path in found
        if not any(part.startswith((".", "__MACOSX")) for part in path.relative_to(folder).parts)
    )


def is_notebook(path: Path) -> bool:
    """By its name, or by how it starts, since browsers and students rename files."""
    with suppress(OSError), path.open("rb") as file:
        if re.match(rb'\W*\{\s*"(cells|nbformat)"', file.read(100)):
            return True
    return path.suffix.lower() == ".ipynb"


def read(path: Path) -> HandIn:
    """Never raises: a file of which nothing can be read has no cells."""
    try:
        data = path.read_bytes()
    except OSError:
        return HandIn([], is_damaged=True)
    try:
        cells = [_cell(cell["cell_type"], cell["source"]) for cell in json.loads(data)["cells"]]
    except (ValueError, TypeError, LookupError, RecursionError):
        return HandIn(_salvage(data.decode(json.detect_encoding(data), "replace")), is_damaged=True)
    return HandIn(cells, is_damaged=False)


def _cell(kind: str, source: Any) -> Cell:
    return Cell(kind, "".join(source))  # a text, or a list of lines


def _salvage(text: str) -> list[Cell]:
    """Every cell whose source is whole, in a file that was cut short or badly merged."""
    cells, kind = [], "code"
    for key in re.finditer(r'"(cell_type|source)"\s*:\s*', text):
        with suppress(ValueError, TypeError, RecursionError):
            value, _ = json.JSONDecoder().raw_decode(text, key.end())
            if key[1] == "source":
                cells.append(_cell(kind, value))
            else:
                kind = value
    return cells
