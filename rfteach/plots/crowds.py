"""Pictures of many trees at once: each one's scores, and what they achieve together."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, ListedColormap
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from .parts import log_axis
from .style import BLUE, GREY, INK, RED, described, panel, styled

__all__ = ["mistake_grid"]


@styled
def mistake_grid(wrong: ArrayLike, ax: Axes | None = None, voter: str = "Tree") -> Axes:
    """A grid of voters by cases, dark where `wrong` is true. `voter` is what to call one.

    A dark column is a mistake that they share.
    """
    ax, wrong = panel(ax), as_grid("wrong", wrong)
    lost = np.flatnonzero(wrong.mean(axis=0) > 0.5)
    cells(ax, wrong, (0, 1), ListedColormap(["#F1F1F1", INK]))
    ax.plot(lost, np.full(len(lost), 1.05), "^", color=RED, markersize=8, clip_on=False)
    ax.set(ylim=(1.1, 0), yticks=[], ylabel=f"{voter}s", xlabel="Case (▲ most are wrong)")
    ax.set_title("Mistakes, in black")
    return described(
        ax, f"A grid of mistakes. Most are wrong on {len(lost)} of the {wrong.shape[1]} cases."
    )


def marked_curves(
    ax: Axes,
    x: np.ndarray,
    curves: Mapping[str, np.ndarray],
    at: int,
    top: float = 1,
    low: float = 0,
    inks: Sequence[str] = (BLUE, RED),
) -> None:
    """Two named curves over a log axis, marked at position `at`. The key is in the headroom."""
    ax.axvline(x[at], color=GREY, linewidth=1, ymax=0.8)
    for i, (name, y) in enumerate(curves.items()):
        ink, sign, dashes, height = inks[i], "os"[i], ("-", "--")[i], 0.96 - 0.09 * i
        ax.plot(x, y, dashes, color=ink, zorder=4 - i, clip_on=False)
        ax.plot(x[at], y[at], sign, color=ink, markersize=9, zorder=4 - i, clip_on=False)
        ax.plot(0.05, height, sign, color=ink, markersize=9, transform=ax.transAxes)
        ax.annotate(
            name, (0.05, height), (9, -1), ax.transAxes, textcoords="offset points", va="center"
        )
    log_axis(ax, x[-1])
    ax.set_ylim(low, low + (top - low) * 1.27)
    levels = MaxNLocator(6, steps=[1, 2, 5]).tick_values(low, top)
    ax.set_yticks([y for y in levels if low <= y <= top * 1.001])


def as_grid(name: str, values: ArrayLike) -> np.ndarray:
    grid = np.asarray(values, dtype=float)
    if grid.ndim != 2 or not grid.size or not ((grid >= 0) & (grid <= 1)).all():
        raise ValueError(f"{name} must be a table with two axes, of numbers from 0 to 1")
    return grid


def cells(ax: Axes, grid: np.ndarray, span: tuple[float, float], shades: Colormap) -> None:
    """A grid between two heights, with gaps between its cells where they are large."""
    height, width = grid.shape
    x, y = np.arange(width + 1) - 0.5, np.linspace(*span, height + 1)
    ax.pcolormesh(x, y, grid, cmap=shades, vmin=0, vmax=1)
    if width <= 70:
        ax.vlines(x, *span, color="white", linewidth=1)
    if height <= 25:
        ax.hlines(y, x[0], x[-1], color="white", linewidth=1)
    ax.set_xlim(x[0], x[-1])
    ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5], integer=True, min_n_ticks=1))
