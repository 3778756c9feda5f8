"""Pictures of how many rows a bag misses, and of what bagging does to a tree's errors."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator, PercentFormatter, StrMethodFormatter
from numpy.typing import ArrayLike

from ...inputs import as_labels, check_whole
from ...plots.style import BLUE, INK, RED, described, panel, styled

__all__ = ["curve_fits", "missed_curve", "missed_shares"]


@styled
def missed_curve(n_rows: int, ax: Axes | None = None) -> Axes:
    """The chance that a full-sized bag misses a row, by table size, with `n_rows` marked."""
    check_whole("n_rows", n_rows, least=1)
    ax, most, chance = panel(ax), max(n_rows, 1000), (1 - 1 / n_rows) ** n_rows
    n = np.unique(np.geomspace(1, most, 80).round())
    ax.axhline(1 / np.e, color=INK, linestyle="--", linewidth=1.5)
    ax.axhline(1 / 3, color=RED, linestyle=":", linewidth=2)
    ax.text(most, 0.39, f"1/e = {1 / np.e:.1%}", ha="right")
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
    ax.text(0.32, 0.74, "One third", ha="right", color=RED)
    ax.set(xlim=(-0.02, 0.82), ylim=(0, 0.8), xlabel="Rows missed", ylabel="Share of the bags")
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.set_title(f"{len(shares):,} bags say {shares.mean():.1%}")
    return described(ax, f"Bags missed from {shares.min():.0%} to {shares.max():.0%} of the rows.")


@styled
def curve_fits(x: ArrayLike, truth: ArrayLike, fits: ArrayLike, ax: Axes | None = None) -> Axes:
    """The `truth` at each `x`, dashed, over a thin line for each model: a row of `fits`."""
    ax, x, truth, fits = panel(ax), np.asarray(x), np.asarray(truth), np.atleast_2d(fits)
    thin = ax.plot(x, fits.T, color=BLUE, linewidth=1, alpha=0.6)
    (dashed,) = ax.plot(x, truth, color=INK, linestyle="--")
    names = ["The truth", "A model from each table"]
    ax.legend([dashed, thin[0]], names, loc="upper center", ncols=2, columnspacing=1, borderpad=0)
    ax.set(xlabel="Feature", ylabel="Prediction")
    miss = np.abs(fits - truth).mean()
    return described(ax, f"{len(fits)} models miss the true curve by {miss:.2f} on average.")
