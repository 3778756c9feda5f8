"""Pictures of the same model, fitted to many tables."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from numpy.typing import ArrayLike

from ...plots.parts import rectangle
from ...plots.style import BLUE, GREY, INK, PALE, RED, SKY, described, panel, styled

__all__ = ["error_parts", "many_fits"]

FILLS = PALE, RED, SKY


@styled
def many_fits(
    grid: ArrayLike, predictions: ArrayLike, truth: ArrayLike, ax: Axes | None = None
) -> Axes:
    """Each table's `predictions` along a `grid` of values of x, their average, and the `truth`."""
    ax, grid, predictions = panel(ax), np.ravel(grid), np.asarray(predictions)
    curves = [np.column_stack([grid, curve]) for curve in predictions]
    ax.add_collection(LineCollection(curves, color=SKY, linewidth=0.8, alpha=0.5))
    average = predictions.mean(axis=0)
    ax.plot(grid, average, color=BLUE, linewidth=3, label="Their average")
    ax.plot(grid, truth, "--", color=RED, linewidth=2, label="The truth")
    ax.margins(y=0.2)
    ax.legend(loc="upper center", ncols=2, borderaxespad=0)
    ax.set(xlabel="x", ylabel="Prediction", title=f"Fitted to {len(curves)} tables")
    gap = np.abs(average - truth).max()
    return described(ax, f"{len(curves)} fitted curves. Their average is off by up to {gap:.2f}.")


@styled
def error_parts(parts: pd.DataFrame, chosen: object = None, ax: Axes | None = None) -> Axes:
    """A stacked bar for each row of `parts`, whose three columns add up to a squared error.

    The row whose index is `chosen` is outlined.
    """
    ax, places, tops = panel(ax), range(len(parts)), parts.cumsum(axis=1)
    for name, fill in zip(parts, FILLS, strict=True):
        bars = map(_bar, places, tops[name] - parts[name], tops[name])
        ax.add_collection(PolyCollection(list(bars), fc=fill, ec=GREY, lw=0.5, label=name))
    totals = parts.sum(axis=1)
    if chosen is not None:
        outline = _bar(parts.index.get_loc(chosen), 0, totals[chosen])
        ax.add_collection(PolyCollection([outline], fc="none", ec=INK, lw=3))
    ax.set_xticks(places, map(str, parts.index))
    ax.set(xlim=(-0.6, len(parts) - 0.4), ylim=(0, 1.4 * totals.max()))
    ax.set(xlabel=parts.index.name, ylabel="Mean squared error")
    ax.legend(loc="upper right", reverse=True, borderaxespad=0, labelspacing=0.2)
    lowest = f"{totals.min():.3g}, where {parts.index.name} is {totals.idxmin()}"
    return described(ax, f"Stacked bars of {', '.join(parts)}. The lowest total is {lowest}.")


def _bar(place: float, bottom: float, top: float) -> list[tuple[float, float]]:
    return rectangle(place - 0.38, place + 0.38, bottom, top)
