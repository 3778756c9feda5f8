"""Pictures of which columns mattered."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from ..inputs import as_labels, as_numbers, check_whole
from .style import BLUE, GREY, ORANGE, described, panel, styled

__all__ = ["importance_bars"]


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
    """Axes with a row for each name, and room for a number beside the longest bar."""
    low, high = min(low, 0), max(high, 0)
    ax.set(xlim=(low * 1.1, high + 0.28 * (high - low or 4)), ylim=(len(names) - 0.5, -0.5))
    ax.set_yticks(range(len(names)), [short(name) for name in names], parse_math=False)
    ax.set_xlabel(xlabel, parse_math=False)
    ax.tick_params(axis="y", length=0)
    ax.locator_params(axis="x", nbins=4)
    ax.spines["left"].set_visible(False)


def draw_bars(ax: Axes, values: pd.Series, marked: Collection[Any], decimals: int = 3) -> Axes:
    """A bar for each value, in the order given. A missing value leaves its row empty."""
    for place, (name, value) in enumerate(values.items()):
        if not np.isnan(value):
            bar(ax, place, 0, value, lit=name in marked)
            ax.text(max(value, 0), place, f" {value:z.{decimals}f}", va="center", size=12)
    ax.axvline(0, color=GREY, linewidth=1)
    leaders = ", ".join(f"{short(n)} {v:z.{decimals}f}" for n, v in values.nlargest(3).items())
    return described(ax, f"Bars of importance by column. The largest: {leaders}.")


def bar(ax: Axes, place: int, start: float, length: float, lit: bool) -> None:
    fill, hatch = (ORANGE, "//") if lit else (BLUE, None)
    bar = Rectangle((start, place - 0.36), length, 0.72, facecolor=fill, hatch=hatch)
    bar.set(edgecolor="white", linewidth=0)
    ax.add_artist(bar)  # several times as quick as `barh`, which an explorer would feel
