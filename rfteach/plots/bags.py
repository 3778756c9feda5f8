"""Pictures of bags: which rows each tree drew."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.font_manager import FontProperties
from matplotlib.patches import Rectangle
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.ticker import MaxNLocator, NullLocator, PercentFormatter, StrMethodFormatter
from numpy.typing import ArrayLike

from ..inputs import as_labels, check_whole
from .style import BLUE, INK, ORANGE, RED, SKY, described, panel, styled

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
        title = f"{np.sum(counts[:, row] == 0)} of {n_trees} trees never drew row {row}"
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


@styled
def missed_curve(n_rows: int, ax: Axes | None = None) -> Axes:
    """The chance that a full-sized bag misses a row, by table size, with `n_rows` marked."""
    check_whole("n_rows", n_rows, least=1)
    ax, most, chance = panel(ax), max(n_rows, 1000), (1 - 1 / n_rows) ** n_rows
    n = np.unique(np.geomspace(1, most, 80).round())
    ax.axhline(1 / np.e, color=INK, linestyle="--", linewidth=1.5)
    ax.axhline(1 / 3, color=RED, linestyle=":", linewidth=2)
    ax.text(most, 0.38, f"1/e = {1 / np.e:.1%}", ha="right")
    ax.text(most, 0.3, "One third", ha="right", color=RED)
    ax.plot(n, (1 - 1 / n) ** n, color=BLUE)
    ax.plot(n_rows, chance, "o", color=INK, markersize=11, clip_on=False)
    ax.set(xscale="log", xlim=(0.85, most * 1.2), ylim=(0, 0.43), yticks=[0, 0.1, 0.2, 0.3, 0.4])
    ax.xaxis.set(major_formatter=StrMethodFormatter("{x:,.0f}"), minor_locator=NullLocator())
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set(xlabel="Rows in the table", ylabel="Chance that a row is missed")
    ax.set_title(f"The formula says {chance:.1%}")
    return described(ax, f"A curve that levels off at 1/e. At {n_rows:,} rows it is {chance:.1%}.")


@styled
def missed_shares(shares: ArrayLike, ax: Axes | None = None) -> Axes:
    """A histogram of `shares`, the share of the rows that each bag missed, beside one third."""
    ax, shares = panel(ax), as_labels(shares, "shares")
    edges = np.linspace(-0.005, 1.005, 102)
    counts, _ = np.histogram(shares + 1e-9, edges)
    ax.stairs(counts / len(shares), edges, fill=True, color=BLUE)
    ax.axvline(1 / 3, color=RED, linestyle=":", linewidth=2)
    ax.text(0.32, 0.61, "One third", ha="right", color=RED)
    ax.set(xlim=(-0.02, 0.82), ylim=(0, 0.66), xlabel="Rows missed", ylabel="Share of the bags")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set_title(f"{len(shares):,} bags say {shares.mean():.1%}")
    return described(ax, f"Bags missed from {shares.min():.0%} to {shares.max():.0%} of the rows.")


@cache
def _digits(count: int) -> Path:
    """A number as a marker. Hundreds of markers draw faster than ten texts."""
    path = TextPath((0, 0), str(count), prop=FontProperties(weight="bold"))
    box = path.get_extents()
    return Path(np.asarray(path.vertices) - box.get_points().mean(axis=0), path.codes)
