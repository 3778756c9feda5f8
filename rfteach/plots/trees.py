"""Pictures of a tree: its questions, and the regions that they cut out."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba_array
from numpy.typing import ArrayLike

from ..inputs import as_examples, as_numbers, check_whole
from ..models.tree_text import answer, counted, digits_for, has_repeats, missing_note, one_line
from ..node import Node, Question
from ..steps.growing import path
from .style import BLUE, GREY, INK, PALE, colour, described, marker, panel, styled
from .tree_layout import Box, arrange, joined, levels_of, room_in, shortened, text_width

__all__ = ["regions", "tree_diagram"]

LIT = "#FFF6BF"
BAR, KEY = 7, 18  # heights in points: of a node's bar, and of the key under the tree
NARROWEST = 41  # points across a node; a level whose nodes would get less is folded
MOST_POINTS = 2000
MOST_NAMED, ALT_ROOM = 4, 60  # levels that a question names, and font sizes for them in alt text


@styled
def tree_diagram(
    tree: Any,
    case: Any = None,
    ax: Axes | None = None,
    depth: int = 4,
    classes: Sequence[Any] | None = None,
) -> Axes:
    """A tree's questions, with the mix of classes (or the mean) in each node.

    Args:
        tree: A fitted tree, such as `forest.estimators_[0]`, or a `Node`.
        case: One row, whose path is lit.
        depth: The deepest nodes to draw. What lies below, or does not fit the panel, is folded.
        classes: The names of the classes of a `Node`. An estimator knows its own.
    """
    check_whole("depth", depth, least=0)
    root, classes = _root_and_classes(tree, classes)
    levels = levels_of(root, depth)
    ax = panel(ax, (10 if len(levels) > 2 else 6, min(4.5, 0.8 + 1.1 * len(levels))))
    width, height = room_in(ax)
    while len(levels) > 1 and (
        width / max(map(len, levels)) < NARROWEST or (height - KEY) / len(levels) < 50
    ):
        levels.pop()
    row = {} if case is None else _as_case(case, tree, root)
    route = [] if case is None else path(root, row)
    lit, shown = set(map(id, route)), [node for level in levels for node in level]
    digits, repeats = digits_for(shown + route), has_repeats(root)

    def words(node: Node, folded: bool, room: float) -> list[str]:
        label, share = answer(node, classes, digits)
        size = [counted(node.draws, "row")]
        if repeats:
            size = joined(f"{node.draws:,}", " ", f"({node.rows:,})", room, cut=False)
        elif text_width(size[0]) > room:
            size = [f"{node.draws:,}"]
        if node.question is not None and not folded:
            return [*_question(node, node.question, row if id(node) in lit else {}, room), *size]
        return [*(joined(label, ": ", share, room) if share else [label]), *size]

    boxes = arrange(levels, words, width, (KEY, height), BAR)
    _branches(ax, boxes, root, lit)
    _nodes(ax, boxes, lit, classes is None)
    note = "Counts are draws (distinct rows)." if repeats else ""
    if any(node.children for node in levels[-1]):
        note += " Dashed: more below."
    _key(ax, classes, note, width)
    leaves = sum(not node.children for node in root.walk())
    title = f"A tree with {leaves:,} {'leaf' if leaves == 1 else 'leaves'}"
    alt = f"{title}."
    if first := root.question:
        asked = " ".join(_subset(first, None, ALT_ROOM)) if first.is_subset else first
        alt += f" It first asks whether {asked}."
    if route:
        label, share = answer(route[-1], classes, digits)
        title = f"This case: {shortened(label, 14)}" + (share and f" ({share} of its leaf)")
        alt += f" One case's path is lit; its leaf predicts {label}."
    ax.set(xlim=(0, width), ylim=(0, height), title=title)
    ax.set_axis_off()
    return described(ax, alt)


def _root_and_classes(tree: Any, classes: Any) -> tuple[Node, Sequence[Any] | None]:
    if not isinstance(tree, Node) and not hasattr(type(tree), "root_"):
        raise ValueError("tree must be one tree, such as forest.estimators_[0], or a Node")
    root = tree if isinstance(tree, Node) else tree.root_
    classes = getattr(tree, "classes_", None) if classes is None else classes
    if classes is None:
        return root, [f"class {i}" for i in range(n)] if (n := len(root.value)) > 1 else None
    if len(classes) != len(root.value):
        raise ValueError(f"classes must name {len(root.value)} classes, not {len(classes)}")
    return root, list(classes)


def _as_case(case: Any, tree: Any, root: Node) -> dict[str, Any]:
    """One row by column name, from a mapping, a Series, a one-row table or a list of values."""
    if isinstance(case, pd.DataFrame):
        if len(case) != 1:
            raise ValueError(f"case must be one row, not {len(case)}")
        case = case.astype(object).iloc[0]
    if hasattr(case, "keys"):
        row = {name if isinstance(name, str) else f"x{name}": case[name] for name in case.keys()}  # noqa: SIM118
    else:
        values = np.array(case, dtype=object).ravel()
        names = [f"x{i}" for i in range(len(values))] if tree is root else tree.columns_.names
        if len(values) != len(names):
            raise ValueError(f"case must have {len(names)} values, not {len(values)}")
        row = dict(zip(names, values, strict=True))
    for name, kind in {(q.feature, q.kind): 0 for node in root.walk() if (q := node.question)}:
        if name not in row:
            raise ValueError(f"case has no value for column {name!r}")
        if kind == "<=":
            row[name] = as_numbers(name, [row[name]])[0]
    return row


def _question(node: Node, question: Question, row: dict[str, Any], room: float) -> list[str]:
    """A question on one or two lines. Names may be shortened, but never a threshold."""
    value = row.get(question.feature, np.nan)
    note = missing_note(node, always=bool(row) and pd.isna(value))
    if question.is_subset:
        return [*_subset(question, value, room), note]
    name, test = one_line(question.feature), question.text(value).removeprefix(question.feature)
    test = one_line(test.strip())
    test = test.replace("<=", "≤") if question.kind == "<=" else shortened(test, room)
    return [*joined(name, " ", test, room), note]


def _subset(question: Question, own: Any, room: float) -> list[str]:
    """As many of the levels as fit, the case's `own` first, and a count of the rest."""
    levels = list(question.value)
    if not pd.isna(own) and own in levels:
        levels.insert(0, levels.pop(levels.index(own)))
    verb = "is" if len(levels) == 1 else "in"
    if question.kind == "not in":
        verb = "is not" if len(levels) == 1 else "not in"
    for count in range(min(len(levels), MOST_NAMED), 0, -1):
        names = ", ".join(map(one_line, levels[:count]))
        rest = f" +{len(levels) - count:,} more" if count < len(levels) else ""
        if text_width(names + rest) <= room:
            break
    else:
        rest = rest.removesuffix(" more")
    name = shortened(one_line(question.feature), room - text_width(f" {verb}"))
    return joined(
        f"{name} {verb}", " ", shortened(names, room - text_width(rest)) + rest, room, False
    )


def _branches(ax: Axes, boxes: dict[int, Box], root: Node, lit: set[int]) -> None:
    """A line to each child, as thick as its share of the draws."""
    pairs = [(b, boxes[id(c)]) for b in boxes.values() for c in b.node.children if id(c) in boxes]
    lines = [[(a.x, a.bottom), (b.x, b.top)] for a, b in pairs]
    inks = [INK if id(b.node) in lit else "#BBBBBB" for _, b in pairs]
    widths = [1 + 2 * (id(b.node) in lit) + 4 * b.node.draws / root.draws for _, b in pairs]
    ax.add_collection(LineCollection(lines, colors=inks, linewidths=widths, zorder=1), False)
    for (a, b), word, side in zip(pairs, ("yes", "no"), (-1, 1), strict=False):
        x, align = a.x + side * (a.width / 2 + 8), "right" if side < 0 else "left"
        ax.text(x, a.bottom + 2, word, ha=align, size=b.size, style="italic")


def _nodes(ax: Axes, boxes: dict[int, Box], lit: set[int], regression: bool) -> None:
    """Each node's frame, words and bar. A mean's bar runs from the lowest mean to the highest."""
    means = [box.node.value[0] / 2 for box in boxes.values()]  # halved, against overflow
    low, spread = min(means), max(means) - min(means)
    bars, fills = [], []
    for box, mean in zip(boxes.values(), means, strict=True):
        shares = box.node.value
        if regression:
            filled = (mean - low) / spread if spread else 1
            shares = np.array([filled, 1 - filled])
        ends = np.cumsum(shares)
        for i in np.flatnonzero(shares).tolist():
            bars.append(box.corners(ends[i] - shares[i], ends[i], BAR))
            fills.append((BLUE, PALE)[i] if regression else colour(i))
        middle = (box.top + box.bottom + BAR) / 2
        ax.text(box.x, middle, box.text, size=box.size, ha="center", va="center", linespacing=1.1)
    frames = PolyCollection(
        [box.corners(0, 1, box.top - box.bottom) for box in boxes.values()],
        facecolors=[LIT if key in lit else "white" for key in boxes],
        edgecolors=[INK if key in lit else GREY for key in boxes],
        linewidths=[2.5 if key in lit else 1 for key in boxes],
        linestyles=["--" if box.folded else "-" for box in boxes.values()],
    )
    for collection in (frames, PolyCollection(bars, facecolors=fills, linewidths=0)):
        collection.set(zorder=2, clip_on=False)
        ax.add_collection(collection, False)


def _key(ax: Axes, classes: Sequence[Any] | None, note: str, width: float) -> None:
    """The classes in the order of the bars, as many as fit, then what the counts are."""
    size = 11 if width > 500 else 9
    end, x = width - size * text_width(note) - 25, 0.0
    for i, label in enumerate(["mean"] if classes is None else classes):
        name = shortened(one_line(label), 8)
        if x + size * text_width(name) > end:
            ax.text(x, 6, "…", size=size, va="center")
            break
        ax.plot(x + 5, 6, marker(i), color=colour(i), markersize=8, clip_on=False)
        ax.text(x + 12, 6, name, size=size, va="center")
        x += 20 + size * text_width(name)
    ax.text(width, 6, note, size=size, ha="right", va="center", color="#555555")


@styled
def regions(
    model: Any,
    X: Any,
    y: ArrayLike,
    ax: Axes | None = None,
    legend: bool = True,
    cells: int = 120,
    reach: ArrayLike | None = None,
) -> Axes:
    """A map of what a classifier predicts, with an outline where one class gives way to another.

    Each class has its colour, the paler the lower its score.

    Args:
        model: Any classifier that was fitted on two numeric columns.
        X: Rows to draw as dots, which also set the map's edges. A long table is thinned evenly.
        y: Their labels.
        legend: Whether to name the classes.
        cells: How many points to predict along each side.
        reach: More rows of the same two columns, which the map covers but does not draw.
    """
    check_whole("cells", cells, least=2)
    table, y = as_examples(X, y)
    if len(table) != 2 or any(c.dtype == object or np.isnan(c).all() for c in table.values()):
        raise ValueError(f"X must have two numeric columns; it has {', '.join(table)}")
    if not hasattr(model, "classes_"):
        raise ValueError("model must be a fitted classifier")
    ax, classes, (across, up) = panel(ax, (6, 4.2)), list(model.classes_), table.values()
    covered = np.column_stack([across, up])
    if reach is not None:
        if np.ndim(reach) != 2 or np.shape(reach)[1] != 2:
            raise ValueError("reach must be rows of two numbers")
        covered = np.vstack([covered, np.asarray(reach, dtype=float)])
    limits = [_span(column) for column in covered.T]
    centres = [low + (np.arange(cells) + 0.5) / cells * (high - low) for low, high in limits]
    grid: Any = np.column_stack([part.ravel() for part in np.meshgrid(*centres)])
    if hasattr(model, "feature_names_in_"):
        columns = list(table) if hasattr(X, "keys") else model.feature_names_in_
        grid = pd.DataFrame(grid, columns=columns)
    if hasattr(model, "predict_proba"):
        scores = model.predict_proba(grid)
    else:
        scores = model.predict(grid)[:, None] == model.classes_
    best, even = scores.argmax(axis=1), 1 / max(2, len(classes))
    strength = 0.1 + 0.3 * (scores.max(axis=1, keepdims=True) - even) / (1 - even)
    hues = to_rgba_array([colour(i) for i in range(len(classes))])[best]
    tints = 1 - strength * (1 - hues)
    image = (255 * tints).astype(np.uint8).reshape(cells, cells, 4)
    x_edges, y_edges = (np.linspace(*limit, cells + 1) for limit in limits)
    ax.pcolorfast(x_edges, y_edges, image)
    ax.add_collection(_outline(best.reshape(cells, cells), x_edges, y_edges), False)

    classes += [label for label in pd.unique(y) if label not in classes]
    every = math.ceil(len(y) / MOST_POINTS)
    kept = np.arange(len(y)) % every == 0
    look: Any = {"markersize": 6.5 if kept.sum() < 500 else 4, "mec": INK, "mew": 0.5}
    dots = [
        ax.plot(across[rows], up[rows], marker(i), color=colour(i), **look)[0]
        for i, rows in enumerate(kept & (y == label) for label in classes)
    ]
    if legend:
        names = [shortened(one_line(label), 10) for label in classes[:10]]
        ax.legend(dots[:10], names, frameon=True, handletextpad=0, fontsize=11)
    xlabel, ylabel = (shortened(one_line(name), 20) for name in table)
    ax.set(xlim=limits[0], ylim=limits[1], xlabel=xlabel, ylabel=ylabel)
    areas = np.bincount(best) / len(best)
    parts = ", ".join(f"{classes[i]} on {area:.0%}" for i, area in enumerate(areas[:10]) if area)
    return described(ax, f"Rows by {xlabel} and {ylabel}. The model predicts {parts} of the map.")


def _outline(classes: np.ndarray, x_edges: np.ndarray, y_edges: np.ndarray) -> LineCollection:
    """The sides between cells of different classes, since some eyes see two tints as one."""
    upright = [
        [(x_edges[column + 1], y_edges[row]), (x_edges[column + 1], y_edges[row + 1])]
        for row, column in np.argwhere(classes[:, 1:] != classes[:, :-1])
    ]
    level = [
        [(x_edges[column], y_edges[row + 1]), (x_edges[column + 1], y_edges[row + 1])]
        for row, column in np.argwhere(classes[1:] != classes[:-1])
    ]
    return LineCollection(upright + level, colors=INK, linewidths=1, zorder=1)


def _span(column: np.ndarray) -> tuple[float, float]:
    low, high = np.nanmin(column), np.nanmax(column)
    margin = (high - low) / 20 or max(abs(high) / 20, 0.5)
    return low - margin, high + margin
