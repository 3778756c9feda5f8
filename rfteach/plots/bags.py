"""Pictures of bags: which rows each tree drew."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ..inputs import check_whole
from .style import BLUE, INK, ORANGE, SKY, described, panel, styled

__all__ = ["bag_table"]

MOST_TREES, MOST_ROWS = 12, 30
SHADES = ListedColormap(["#FBE9C3", "#C9E6F8", SKY, BLUE, ORANGE])  # 0, 1, 2, more; a lit 0


@styled
def bag_table(in_bag: ArrayLike, row: int | None = None, ax: Axes | None = None) -> Axes:
    """How often each tree drew each row, from `in_bag`, trees by rows, such as `forest.in_bag_`.

    `row` is outlined, and lit for the trees that never drew it. Of a large table, the first 12
    trees and 30 rows (those round `row`) are shown; the title counts the whole table.
    """
    counts = np.asarray(in_bag)
    if counts.ndim != 2 or not counts.size or counts.dtype.kind not in "biu" or counts.min() < 0:
        raise ValueError("in_bag must be a table of whole counts, trees by rows, none negative")
    n_trees, n_rows = counts.shape
    if row is not None:
        check_whole("row", row, least=0)
        if row >= n_rows:
            raise ValueError(f"row must be below {n_rows}, not {row}")
    page_start = (row or 0) // MOST_ROWS * MOST_ROWS
    first = max(0, min(page_start, n_rows - MOST_ROWS))
    shown = counts[:MOST_TREES, first : first + MOST_ROWS].astype(int)
    height, width = shown.shape
    ax = panel(ax, (min(10, 4.5 + width / 4), min(4.5, 1.4 + height / 3)))

    shades, title = np.minimum(shown, 3), f"{np.mean(counts == 0):.1%} of the counts are 0"
    if row is not None:
        shades[shown[:, row - first] == 0, row - first] = 4
        missed = np.sum(counts[:, row] == 0)
        title = f"{missed} of {n_trees} trees never drew row {row}"
        if n_trees == 1:
            title = f"The only tree {'never drew' if missed else 'drew'} row {row}"
        ax.add_patch(Rectangle((row - 0.5, -0.5), 1, height, fill=False, lw=3, clip_on=False))
    x, y = first + np.arange(width + 1) - 0.5, np.arange(height + 1) - 0.5
    ax.pcolormesh(x, y, shades, cmap=SHADES, vmin=0, vmax=4, edgecolor="white", lw=1, zorder=0)
    inches = ax.get_position().width * ax.figure.bbox.width / ax.figure.dpi / width
    for count in np.unique(shown):
        trees, rows = np.nonzero(shown == count)
        ink, size = "white" if count > 2 else INK, min(11, 50 * inches)
        ax.plot(first + rows, trees, ls="", marker=_digits(count), ms=size, mew=0, color=ink)

    ax.set(xlim=(x[0], x[-1]), ylim=(y[-1], y[0]), title=title)
    ax.set_xlabel("Row" + f" ({width} of {n_rows:,} shown)" * (width < n_rows))
    ax.set_ylabel("Tree" + f" ({height} of {n_trees:,} shown)" * (height < n_trees))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(12, steps=[1, 2, 5], integer=True, min_n_ticks=1))
    return described(ax, f"A table of how often each tree drew each row: {title}.")


@cache
def _digits(count: int) -> Path:
    """A number as a marker. Hundreds of markers draw faster than ten texts."""
    path = TextPath((0, 0), str(count), prop=FontProperties(weight="bold"))
    box = path.get_extents()
    return Path(np.asarray(path.vertices) - box.get_points().mean(axis=0), path.codes)
