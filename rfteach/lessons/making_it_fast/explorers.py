"""Explorers of the search for the best threshold."""

from collections import Counter
from functools import cache
from typing import Any

import numpy as np

from ... import datasets
from ...analysis.counting import METHODS, as_plain, prepare, rank, sweep
from ...inputs import Table
from ...plots.splits import gain_curve
from ...plots.style import INK, panels
from ...steps.sweeps import tally
from ..explorer import Explorer, choice, slider, stops
from .plots import slot_bars, work_bars, work_lines

__all__ = ["slot_by_slot", "work_by_rows"]

MOST_ROWS = 3000  # brute force really runs
MOST_CLASSES = 30


def _columns(X: Any, y: Any, default: list[str]) -> tuple[Table, np.ndarray, np.ndarray]:
    if X is None and y is None:
        german = datasets.load("german_credit")
        X, y = german.X[default], german.y.map({0: "good", 1: "went bad"})  # sorts last: gold
    table, classes, labels = as_plain(X, y)
    if not 2 <= len(labels) <= MOST_ROWS:
        raise ValueError(f"There are {len(labels):,} rows; this explorer takes 2 to {MOST_ROWS:,}")
    if len(classes) > MOST_CLASSES:
        raise ValueError(f"There are {len(classes):,} classes; the limit is {MOST_CLASSES}")
    return table, classes, labels


def work_by_rows(X: Any = None, y: Any = None) -> Explorer:
    """Count each method's steps to split the labels `y` by a numeric column of `X` with no gaps."""
    table, _, labels = _columns(X, y, ["amount", "age", "installment_rate"])
    rows = np.random.RandomState(0).permutation(len(labels))
    sizes = [size for size in (3, 10, 30, 100, 300, 1000) if size < len(rows)] + [len(rows)]

    @cache
    def count(name: str) -> tuple[dict[int, dict[str, Counter[str]]], int]:
        once = Counter[str]()
        works = {size: {method: Counter[str]() for method in METHODS} for size in sizes}
        for method in METHODS:
            search = prepare(method, table[name], labels, once)
            for size in sizes:
                list(search(rows[:size], works[size][method]))
        return works, once.total()

    for name in list(table)[:3]:  # any others wait until they are chosen
        count(name)
    left, right = panels(widths=(3, 2))

    def draw(name: str, size: int) -> str:
        works, once = count(name)
        work_lines(sizes, {m: [works[n][m].total() for n in sizes] for m in METHODS}, left)
        heights = [work.total() for work in works[size].values()]
        left.plot([size] * len(heights), heights, "o", color=INK, markersize=16, fillstyle="none")
        left.set_title(f"{len(np.unique(table[name])):,} distinct values")
        work_bars(works[size], right).set_title(f"At {size:,} rows")
        steps = ", ".join(f"{method} {work.total():,}" for method, work in works[size].items())
        return (
            f"Steps to search {name} in a node of {size:,} rows: {steps}. "
            f"The tally's ranks took {once:,} more, once for all nodes."
        )

    name, size = choice("Column", next(iter(table)), table), stops("Rows", sizes[-1], sizes)
    return Explorer([left, right], draw, name=name, size=size)


def slot_by_slot(values: Any = None, labels: Any = None) -> Explorer:
    """Step a sweep through the tally of the `labels` by numeric `values` with no gaps."""
    columns, classes, labels = _columns(values, labels, ["duration_months"])
    (name, values), *others = columns.items()
    if others or values.min() == values.max():
        raise ValueError("values must be one column, with at least two different values")
    distinct, ranks = rank(values, Counter())
    table = tally(ranks, labels, len(distinct))
    cuts, gains = np.transpose(list(sweep(zip(distinct, table, strict=True), table.sum(axis=0))))
    left, right = panels()

    def draw(moved: int) -> str:
        slot_bars(table, moved, classes.tolist(), left)
        gain_curve(cuts[:moved], gains[:moved], moved - 1, name, right)
        right.set(xlim=(distinct[0], distinct[-1]), ylim=(0, 1.12 * gains.max() or 1))
        best, totals = gains[:moved].round(12).argmax(), table[:moved].sum(axis=0)
        held = ", ".join(
            f"{label}: {count:,}" for count, label in zip(totals, classes, strict=True)
        )
        return (
            f"With {moved} of {len(table)} slots on the left ({held}), the gain is "
            f"{gains[moved - 1]:.4f}. Best so far: {gains[best]:.4f}, at {cuts[best]:.10g}."
        )

    moved = slider("Slots moved", max(1, len(cuts) // 4), 1, len(cuts))
    return Explorer([left, right], draw, moved=moved)
