"""Where the nodes of a drawn tree go, and how much text fits in them. Lengths are in points."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from ..node import Node
from .parts import rectangle

GAP, PADDING = 3, 5


@cache
def _letter_width(letter: str) -> float:
    font = FontProperties(size=100)
    pair, single = (
        text_to_path.get_text_width_height_descent(f"|{middle}|", font, False)[0]
        for middle in (letter, "")
    )
    return 1.04 * (pair - single) / 100  # small type is drawn a little wider


def text_width(text: str) -> float:
    """The width of one line, as a multiple of its font size."""
    return sum(map(_letter_width, text))


def shortened(text: str, room: float) -> str:
    """Text cut to `room` font sizes. Both ends stay, since long names often differ only there."""
    short, kept = text, min(len(text), int(4 * room))
    while kept > 2 and text_width(short) > room:
        kept -= 1
        short = f"{text[: kept - kept // 3]}…{text[len(text) - kept // 3 :]}"
    return short


def joined(first: str, link: str, second: str, room: float, cut: bool = True) -> list[str]:
    """Two texts on one line if they fit, else on two, of which only the first may be cut."""
    if text_width(first + link + second) <= room:
        return [first + link + second]
    return [shortened(first, room) if cut else first, second]


def room_in(ax: Axes) -> tuple[float, float]:
    """The width and height that a panel without ticks will have, near enough."""
    figure, spec = ax.get_figure(root=True), ax.get_subplotspec()
    assert figure is not None
    share = np.array(ax.get_position().size)
    if spec is not None and figure.get_constrained_layout():  # which has yet to trim the margins
        share = np.multiply(spec.get_position(figure).size, (1.27, 1.16))
    width, height = share * figure.get_size_inches() * 72
    return width, height


def levels_of(root: Node, depth: int) -> list[list[Node]]:
    """The nodes at each depth up to this one, left to right."""
    levels = [[root]]
    while len(levels) <= depth and (below := [c for node in levels[-1] for c in node.children]):
        levels.append(below)
    return levels


@dataclass
class Box:
    """A node, its words and its place."""

    node: Node
    folded: bool
    text: str
    size: float
    width: float
    top: float
    bottom: float
    x: float = 0

    def corners(self, start: float, end: float, height: float) -> list[tuple[float, float]]:
        """A strip along the bottom, between two fractions of the width."""
        left, right = (self.x + (part - 0.5) * self.width for part in (start, end))
        return rectangle(left, right, self.bottom, self.bottom + height)


def arrange(
    levels: list[list[Node]],
    words: Callable[[Node, bool, float], list[str]],
    width: float,
    heights: tuple[float, float],
    footer: float,
) -> dict[int, Box]:
    """A box for each node, by its id, root first. `words(node, folded, room)` gives its lines."""
    rows, tallest = [], (heights[1] - heights[0]) / len(levels)
    for level in levels:
        room, row = min(width / len(level), 260) - GAP - PADDING, []
        size = float(np.clip(min(room / 6, tallest / 5.8), 8.5, 13))
        for node in level:
            folded = level is levels[-1] and bool(node.children)
            lines = [line for line in words(node, folded, room / size) if line]
            widest = max(map(text_width, lines))
            fitted = min(size, room / widest)  # numbers are never cut, so they may have to shrink
            across = min(max(widest * fitted + 8, 50), room) + PADDING
            tall = len(lines) * fitted * 1.15 + PADDING + footer
            row.append(Box(node, folded, "\n".join(lines), fitted, across, 0, -tall))
        rows.append(row)

    talls = [-min(box.bottom for box in row) for row in rows]
    between = min(110, (heights[1] - heights[0] - sum(talls) - 2) / max(1, len(rows) - 1))
    top = heights[1] - 1
    for row, tall in zip(rows, talls, strict=True):
        for box in row:
            box.top, box.bottom = top, top + box.bottom
        top -= tall + between

    boxes = {id(box.node): box for row in rows for box in row}
    ends = [boxes[id(n)] for n in levels[0][0].walk() if id(n) in boxes]
    ends = [box for box in ends if box.folded or not box.node.children]
    for slot, box in enumerate(ends):
        box.x = (slot + 0.5) / len(ends) * width
    for row in reversed(rows):
        for box in row:
            if box.node.children and not box.folded:
                box.x = sum(boxes[id(child)].x for child in box.node.children) / 2
        _spread(row, width)
    return boxes


def _spread(row: list[Box], width: float) -> None:
    """Nudge a row's boxes apart until none overlaps another or the panel's edge."""
    widths = np.array([box.width + GAP for box in row])
    packed = np.cumsum(widths) - widths / 2  # their places if all were pushed to the left
    slack = np.array([box.x for box in row]) - packed  # no overlap means that this never falls
    slack = (np.maximum.accumulate(slack) + np.minimum.accumulate(slack[::-1])[::-1]) / 2
    for box, x in zip(row, packed + np.clip(slack, 0, width - widths.sum()), strict=True):
        box.x = float(x)
