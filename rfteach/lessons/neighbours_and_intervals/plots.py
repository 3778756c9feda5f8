"""Pictures of a case's neighbours, and of the rows that an interval covers."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from ...plots.importance import short
from ...plots.style import BLUE, INK, ORANGE, SKY, colour, described, marker, panel, styled

__all__ = ["interval_band", "neighbour_map"]


@styled
def neighbour_map(
    X: pd.DataFrame, y: ArrayLike, weights: ArrayLike, ax: Axes | None = None
) -> Axes:
    """Rows by the two columns of `X` and their labels `y`. `weights` from 0 to 1 enlarge them."""
    ax, y, weights = panel(ax), np.asarray(y), np.asarray(weights, dtype=float)
    points, key = X.to_numpy(dtype=float), {}
    for i, label in enumerate(np.unique(y)):
        look: dict[str, Any] = {"marker": marker(i), "color": colour(i)}
        far, near = (y == label) & (weights == 0), (y == label) & (weights > 0)
        ax.plot(*points[far].T, linestyle="", markersize=4, alpha=0.5, mew=0, **look)
        sizes = 20 + 300 * weights[near]
        ax.scatter(
            points[near, 0], points[near, 1], sizes, edgecolor=INK, alpha=0.8, zorder=3, **look
        )
        key[Line2D([], [], linestyle="", markersize=9, **look)] = short(label, 12)
    ax.legend(list(key)[:10], list(key.values())[:10], loc="upper left", handletextpad=0)
    across, up = map(short, X.columns)
    ax.set(xlabel=across, ylabel=up)
    count = np.count_nonzero(weights)
    return described(ax, f"{len(y)} rows by {across} and {up}, of which {count} are enlarged.")


@styled
def interval_band(
    x: ArrayLike, y: ArrayLike, low: ArrayLike, high: ArrayLike, ax: Axes | None = None
) -> Axes:
    """A band from `low` to `high` along `x`, and the rows' `y`: crosses where it misses them."""
    ax, order = panel(ax), np.argsort(np.asarray(x), kind="stable")
    x, y, low, high = (np.asarray(values, dtype=float)[order] for values in (x, y, low, high))
    inside = (low <= y) & (y <= high)
    ax.fill_between(x, low, high, color=SKY, alpha=0.45, linewidth=0)
    ax.plot(x, low, x, high, color=BLUE, linewidth=0.8)
    ax.plot(x[inside], y[inside], "^", color=ORANGE, markersize=5, markeredgewidth=0)
    ax.plot(x[~inside], y[~inside], "x", color=INK, markersize=5)
    ax.set(xlabel="x", ylabel="y")
    return described(ax, f"A band that covers {inside.mean():.0%} of {len(y)} held-out rows.")
