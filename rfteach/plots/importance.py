"""Pictures of which columns mattered."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from ..inputs import as_labels, as_numbers, check_whole
from .style import BLUE, GREY, INK, ORANGE, described, panel, styled


def short(name: Any, room: int = 28) -> str:
    """A name on one line. A long one loses its middle: look-alikes tend to differ at an end."""
    text = " ".join("".join(c if c.isprintable() else " " for c in str(name)).split())
    return text if len(text) <= room else f"{text[: room // 2]}…{text[1 - room // 2 :]}"


@styled
def importance_bars(
    importances: pd.Series,
    ax: Axes | None = None,
    top: int = 10,
    xlabel: str = "Share of all the gain",
    marked: Collection[Any] = (),
) -> Axes:
    """Bars for the `top` largest `importances`, a Series by column, on an axis named `xlabel`.

    Columns named in `marked` stand out, and are shown however low they rank.
    """
    check_whole("top", top, least=1)
    importances = pd.Series(importances)
    values = as_numbers("importances", as_labels(importances, "importances"))
    ranked = pd.Series(values, importances.index).sort_values(ascending=False, kind="stable")
    lit = ranked.index.isin(list(marked))
    room_for_others = top - lit.sum()
    shown = ranked[lit | (np.cumsum(~lit) <= room_for_others)]
    ax = panel(ax, (7.5, min(4.5, 1.4 + 0.31 * len(shown))))
    if len(shown) < len(ranked):
        ax.set_title(f"{len(shown)} of {len(ranked):,} columns")
    label_bars(ax, shown.index, shown.min(), shown.max(), xlabel)
    return draw_bars(ax, shown, marked)


def label_bars(ax: Axes, names: Collection[Any], low: float, high: float, xlabel: str) -> None:
    """Axes with a line for each name, and room for a number beside the longest bar."""
    low, high = min(low, 0), max(high, 0)
    ax.set(xlim=(low * 1.1, high + 0.28 * (high - low or 4)), ylim=(len(names) - 0.5, -0.5))
    ax.set_yticks(range(len(names)), [short(name) for name in names], parse_math=False)
    ax.set_xlabel(xlabel, parse_math=False)
    ax.tick_params(axis="y", length=0)
    ax.locator_params(axis="x", nbins=4)
    ax.spines["left"].set_visible(False)


def draw_bars(ax: Axes, values: pd.Series, marked: Collection[Any]) -> Axes:
    """A bar for each value, in the order given. A missing value leaves its line empty."""
    for place, (name, value) in enumerate(values.items()):
        if not np.isnan(value):
            _bar(ax, place, 0, value, lit=name in marked)
            ax.text(max(value, 0), place, f" {value:z.3f}", va="center", size=12)
    ax.axvline(0, color=GREY, linewidth=1)
    leaders = ", ".join(f"{short(n)} {value:z.3f}" for n, value in values.nlargest(3).items())
    return described(ax, f"Bars of importance by column. The largest: {leaders}.")


def _bar(ax: Axes, place: int, start: float, length: float, lit: bool) -> None:
    fill, hatch = (ORANGE, "//") if lit else (BLUE, None)
    bar = Rectangle((start, place - 0.36), length, 0.72, facecolor=fill, hatch=hatch)
    bar.set(edgecolor="white", linewidth=0)
    ax.add_artist(bar)  # several times as quick as `barh`, which an explorer would feel


@styled
def contribution_steps(
    base: float,
    contributions: pd.Series,
    case: Mapping[Any, Any] | None = None,
    ax: Axes | None = None,
    top: int = 6,
    span: tuple[float, float] | None = None,
) -> Axes:
    """One row of `rf.explain`, as steps from the base to the score.

    Args:
        base: Where the steps start.
        contributions: A Series of the steps, by column.
        case: The row's values by column, to write beside the steps.
        top: How many of the largest steps to show. The rest are joined into one.
        span: The axis's two ends, or None to suit the steps.
    """
    check_whole("top", top, least=1)
    ranked = contributions.sort_values(key=abs, ascending=False, kind="stable")
    names = [
        short(name, 20) + ("" if case is None else f" = {_value(case[name])}")
        for name in ranked.index[:top]
    ]
    steps = ranked.iloc[:top].tolist()
    if rest := len(ranked.iloc[top:]):
        names.append(f"{rest:,} more column{'s' * (rest > 1)}")
        steps.append(ranked.iloc[top:].sum())
    ax, stops = panel(ax, (10, 4)), np.cumsum([base, *steps])
    reach = np.ptp(stops) or 1
    low, high = span or (stops.min() - reach, stops.max() + reach)
    for place, (name, step) in enumerate(zip(names, steps, strict=True)):
        _bar(ax, place, stops[place], step, lit=step > 0)
        left, right = sorted(stops[place : place + 2])
        x, side = (left, "right") if left - low > high - right else (right, "left")
        ax.text(x, place, f"  {name}: {step:+z.3f}  ", ha=side, va="center")
    places = np.arange(len(stops))
    ax.vlines(stops, places - 1.36, places + 0.36, color=INK, linewidth=1.2)
    ax.plot(stops[[0, -1]], [-1, len(steps)], "o", color=INK, markersize=9)
    title = f"From the base, {base:.3f}, to this case's {stops[-1]:.3f}"
    ax.set(xlim=(low, high), ylim=(len(steps) + 0.4, -1.4), yticks=[], title=title)
    ax.set_xlabel("Prediction")
    ax.spines["left"].set_visible(False)
    return described(ax, f"{title}, in steps. The largest is {names[0]}, with {steps[0]:+z.3f}.")


def _value(value: Any) -> str:
    if pd.isna(value):
        return "missing"
    return f"{value:g}" if isinstance(value, float) else short(value, 20)


@styled
def dependence_lines(curves: pd.DataFrame, ax: Axes | None = None, cases: int = 0) -> Axes:
    """Partial dependence: the mean of `curves`, and a thin line for each of the first `cases` rows.

    `curves` holds predictions, rows by the values that one feature was set to. Its `columns.name`
    is that feature's.
    """
    ax, x, mean = panel(ax), curves.columns.to_numpy(), curves.mean().to_numpy()
    if levels := curves.columns.dtype.kind not in "fiu":
        names = [short(name, max(8, 88 // len(x))) for name in x]
        x = np.arange(len(x))
        ax.set_xticks(x, names, parse_math=False)
    else:
        ax.xaxis.set(major_locator=MaxNLocator(6), major_formatter=StrMethodFormatter("{x:,g}"))
    lines = [np.column_stack([x, row]) for row in curves.to_numpy()[:cases]]
    ax.add_collection(LineCollection(lines, color=GREY, linewidth=1, alpha=0.5))
    ax.plot(x, mean, "o" if levels else "o-", color=BLUE, markersize=12 if levels else 6)
    name = short(curves.columns.name)
    ax.set(xlabel=f"{name}, as set for every row", ylabel="Prediction")
    return described(
        ax,
        f"As {name} changes, the mean prediction runs from {mean.min():.2f} to {mean.max():.2f}.",
    )
