"""Pictures of what a threshold catches, and what it costs."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ...plots.metrics import TICKS, add_curve
from ...plots.style import BLUE, GREEN, GREY, described, panel, styled

__all__ = ["cost_curve", "precision_recall_curve"]


@styled
def precision_recall_curve(
    recalls: ArrayLike, precisions: ArrayLike, ax: Axes | None = None, label: str | None = None
) -> Axes:
    """`precisions` against `recalls`, each with a value a threshold.

    To compare curves, call it again on the same axes, with a `label` for the legend.
    """
    ax, recalls, precisions = panel(ax, (5, 4.2)), np.asarray(recalls), np.asarray(precisions)
    floor = precisions[recalls == recalls.max()].min()  # that of flagging everyone
    ax.axhline(floor, color=GREY, linestyle=":", linewidth=1.5)
    alt = f"A curve of precision against recall; guessing gives a precision of {floor:.3f}."
    add_curve(ax, recalls, precisions, label, "upper right", alt)
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xticks=TICKS, yticks=TICKS)
    ax.set(xlabel="Recall", ylabel="Precision")
    return ax


@styled
def cost_curve(costs: pd.Series, break_even: float, ax: Axes | None = None) -> Axes:
    """`costs` per row, a Series by threshold, beside `break_even`, the threshold in theory."""
    ax, top = panel(ax), 1.15 * costs.max()
    ax.plot(costs.index, costs, color=BLUE)
    ax.axvline(break_even, color=GREEN, linestyle="--", linewidth=2)
    side, words = ("left", " break-even") if break_even < 0.6 else ("right", "break-even ")
    ax.text(break_even, 0.99 * top, words, color=GREEN, weight="bold", ha=side, va="top")
    ax.set(xlim=(-0.02, 1.02), ylim=(0, top), xticks=TICKS)
    ax.set(xlabel="Threshold", ylabel="Cost per row")
    lowest = f"lowest at {costs.idxmin():.2f}; break-even is {break_even:.2f}"
    return described(ax, f"A curve of cost against threshold, {lowest}.")
