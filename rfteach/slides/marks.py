"""Sort a notebook's cells into slides, by their slide marks."""

import re
from dataclasses import dataclass, field
from typing import Any

PREDICTION = "**Predict first.**"


@dataclass
class Slide:
    """Cells by their index: those shown, each with the key press that brings it, and the notes."""

    steps: dict[int, int] = field(default_factory=dict)
    notes: list[int] = field(default_factory=list)


def mark(cell: Any) -> str:
    return cell.metadata.get("slideshow", {}).get("slide_type", "-")


def tagged(cell: Any, *tags: str) -> bool:
    return any(tag in cell.metadata.get("tags", ()) for tag in tags)


def is_exercise(cell: Any) -> bool:
    """By its tag, or in copies of the 0.1.0 lessons, which have no tags, by its last line."""
    return tagged(cell, "exercise") or bool(re.search(r"^check\(\w+\)\s*\Z", cell.source, re.M))


def slides(notebook: Any) -> list[Slide]:
    """Notes go with the slide before them, unless they are tagged as the next one's lead-in."""
    found: list[Slide] = []
    waiting: list[int] = []
    step, predicting = 0, False
    for index, cell in enumerate(notebook.cells):
        if mark(cell) == "skip" or cell.cell_type == "raw":
            continue
        if mark(cell) == "notes":
            leads_in = tagged(cell, "lead-in") or not found
            (waiting if leads_in else found[-1].notes).append(index)
            continue
        if mark(cell) in ("slide", "subslide") or not found:
            found.append(Slide(notes=waiting))
            waiting, step = [], 0
        elif mark(cell) == "fragment" or predicting:
            step += 1
        found[-1].steps[index] = step
        predicting = cell.cell_type == "markdown" and PREDICTION in cell.source
    if found:
        found[-1].notes += waiting
    return found
