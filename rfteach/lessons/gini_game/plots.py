"""Pictures of how mixed a group is."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ...analysis.game import mismatches
from ...inputs import as_labels
from ...plots.parts import running_mean
from ...plots.style import BLUE, GREEN, GREY, INK, colour, described, marker, panel, styled
from ...steps.impurity import entropy, gini

__all__ = ["bucket", "game_progress", "impurity_curves", "pair_grid"]

MOST_DOTS = 400


@styled
def bucket(labels: ArrayLike, ax: Axes | None = None, classes: Sequence[Any] = ()) -> Axes:
    """A dot for each of the `labels`, or fewer if many. `classes` fixes the colours' order."""
    ax, tally = panel(ax, (5, 3.6)), Counter(as_labels(labels).tolist())
    classes = classes or sorted(tally)
    counts = np.array([tally[label] for label in classes])
    scale = math.ceil(counts.sum() / MOST_DOTS)
    dots = np.repeat(np.arange(len(classes)), np.ceil(counts / scale).astype(int))
    width = max(5, math.ceil(math.sqrt(len(dots))))
    row, column = np.divmod(np.arange(len(dots)), width)
    names = [f"{label}: {count:,}" for label, count in zip(classes, counts, strict=True)]
    for i, name in enumerate(names):
        x, y = (column[dots == i] + 0.5) / width, (row[dots == i] + 0.5) / width
        ax.plot(x, y, marker(i), color=colour(i), markersize=125 / width)
        if i < 9:
            ax.plot(1.14, 0.955 - i * 0.11, marker(i), color=colour(i), markersize=10)
            ax.text(1.2, 0.95 - i * 0.11, name, va="center")
    ax.plot([-0.04, -0.04, 1.04, 1.04], [1, -0.04, -0.04, 1], color=GREY)
    ax.set(xlim=(-0.08, 1.9), ylim=(-0.08, 1.05))
    ax.set_title(f"Gini {gini(labels):.3f}" + (f" (a dot is {scale} rows)" if scale > 1 else ""))
    ax.set_axis_off()
    return described(ax, f"A bucket holding {', '.join(names[:9])}.")


@styled
def pair_grid(labels: ArrayLike, ax: Axes | None = None) -> Axes:
    """Every ordered pair of up to 12 `labels`, with the pairs that differ shaded."""
    labels = np.sort(as_labels(labels))
    if len(labels) > 12:
        raise ValueError(f"labels has {len(labels)} values; the grid has room for 12")
    ax, n = panel(ax, (5, 4)), len(labels)
    differ = labels[:, None] != labels
    ax.pcolormesh(differ, cmap="Greys", vmin=-0.15, vmax=1.5, edgecolor="white", linewidth=2)
    for (i, j), unlike in np.ndenumerate(differ):
        sign, ink = ("≠", "white") if unlike else ("=", INK)
        ax.text(j + 0.5, i + 0.5, sign, color=ink, ha="center", va="center", size=16)
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_ticks(np.arange(n) + 0.5, [str(label) for label in labels], parse_math=False)
    title = f"{differ.sum()} of {n * n} pairs differ"
    ax.set(xlabel="Second draw", ylabel="First draw", ylim=(n, 0), aspect=1, title=title)
    return described(ax, f"A grid of first draw by second draw, in which {title}.")


@styled
def game_progress(
    labels: ArrayLike, rounds: int = 10_000, seed: int = 0, ax: Axes | None = None
) -> Axes:
    """The running share of pairs of `labels` that differ, over `rounds` draws from this `seed`."""
    ax, exact = panel(ax), gini(labels)
    rate = running_mean(ax, mismatches(labels, rounds, seed), exact)
    ax.text(0.99, 0.97, f"- - Gini {exact:.3f}", transform=ax.transAxes, ha="right", va="top")
    ax.set(ylabel="Share of pairs that differed", title=f"The game says {rate:.3f}")
    alt = f"The mismatch rate ends at {rate:.3f} after {rounds:,} rounds; Gini is {exact:.3f}."
    return described(ax, alt)


@styled
def impurity_curves(first: ArrayLike | None = None, ax: Axes | None = None) -> Axes:
    """Gini and entropy for every mix of two classes.

    To show one group on the curves, give `first`, which is true for its rows of the first class.
    """
    ax, p = panel(ax), np.linspace(1e-9, 1 - 1e-9, 101)
    ax.plot(p, -p * np.log2(p) - (1 - p) * np.log2(1 - p), color=GREEN, linestyle="--")
    ax.plot(p, 2 * p * (1 - p), color=BLUE)
    ax.text(0.5, 1.04, "Entropy (bits)", color=GREEN, ha="center", weight="bold")
    ax.text(0.5, 0.54, "Gini", color=BLUE, ha="center", weight="bold")
    ax.set(
        xlabel="Share of the first class", ylabel="Impurity", xlim=(-0.03, 1.03), ylim=(-0.04, 1.15)
    )
    alt = (
        "Two arches that are 0 for a pure group and peak at an even mix: Gini at 0.5, entropy at 1."
    )
    if first is not None:
        first = np.asarray(first, dtype=bool)
        heights = gini(first), entropy(first)
        ax.plot([first.mean()] * 2, heights, "o", color=INK, markersize=10)
        ax.set_title(f"Entropy {heights[1]:.3f}")
    return described(ax, alt)
