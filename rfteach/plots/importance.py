"""Pictures of which columns mattered."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..steps.inputs import as_labels, as_numbers, check_whole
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
    """The `top` most important columns, by name. Any `marked` ones stand out, however low."""
    check_whole("top", top, least=1)
    importances = pd.Series(importances)
    values = as_numbers("importances", as_labels(importances, "importances"))
    order = np.argsort(-values, kind="stable")
    lit = importances.index.isin(list(marked))[order]
    keep = lit | (np.cumsum(~lit) <= top - lit.sum())
    names, values, lit = (
        [short(n) for n in importances.index[order[keep]]],
        values[order],
        lit[keep],
    )
    values, places = values[keep], np.arange(len(names))

    ax = panel(ax, (7.5, min(4.5, 1.4 + 0.31 * len(names))))
    for bar in np.array(ax.barh(places, values, 0.72, color=BLUE))[lit]:
        bar.set(facecolor=ORANGE, hatch="//", edgecolor="white")
    for place, value in enumerate(values):
        ax.text(max(value, 0), place, f" {value:z.3f}", va="center", size=12)
    ax.axvline(0, color=GREY, linewidth=1)
    ax.set_yticks(places, names, parse_math=False)
    ax.tick_params(axis="y", length=0)
    ax.locator_params(axis="x", nbins=4)
    ax.spines["left"].set_visible(False)
    low, high = min(values.min(), 0), max(values.max(), 0)
    ax.set(xlim=(low * 1.1, high + 0.25 * (high - low or 4)), ylim=(len(names) - 0.5, -0.5))
    ax.set_xlabel(xlabel, parse_math=False)
    if len(names) < len(order):
        ax.set_title(f"{len(names)} of {len(order):,} columns")
    leaders = ", ".join(f"{n} {v:z.3f}" for n, v in zip(names[:3], values, strict=False))
    return described(ax, f"Bars of importance by column. The largest: {leaders}.")
