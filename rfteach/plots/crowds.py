"""Pictures of many trees at once: each one's scores, and what they achieve together."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap, ListedColormap
from matplotlib.ticker import MaxNLocator, NullLocator, PercentFormatter
from numpy.typing import ArrayLike

from ..inputs import as_mask
from .style import BLUE, GREY, INK, ORANGE, PALE, RED, described, panel, styled
from .tree_layout import shortened

SHARES = LinearSegmentedColormap.from_list("shares", [BLUE, "white", ORANGE])
LOOKS = (BLUE, "-"), (RED, "--")
HALF = 0.5 + 1e-12  # a tie goes to the non-event, whatever rounding did


@styled
def vote_grid(shares: ArrayLike, events: ArrayLike | None = None, ax: Axes | None = None) -> Axes:
    """A grid of `shares`, trees by cases: each score for the event, from blue (0) to gold (1).

    Below come each case's mean and, if `events` is given, whether the event really happened.
    """
    ax, shares = panel(ax, (9, 4.2)), _as_grid("shares", shares)
    n_trees, n_cases = shares.shape
    strips = {"Forest": shares.mean(axis=0)}
    if events is not None:
        strips["Truth"] = as_mask(events, n_cases, "events").astype(float)
    middles = 1.1 + 0.12 * np.arange(len(strips))
    _cells(ax, shares, (0, 1), SHARES)
    for middle, strip in zip(middles, strips.values(), strict=True):
        _cells(ax, strip[None], (middle - 0.05, middle + 0.05), SHARES)
        flagged = np.flatnonzero(strip > HALF)
        ax.plot(flagged, np.full(len(flagged), middle), "s", color=INK, ms=min(6, 250 / n_cases))
    ax.set_yticks([0.5, *middles], ["Trees", *strips])
    ax.set(ylim=(middles[-1] + 0.06, 0), xlabel="Case (blue 0, white 0.5, gold 1; ■ event)")
    title = f"{n_trees:,} tree{'s' * (n_trees > 1)} by {n_cases:,} case{'s' * (n_cases > 1)}"
    ax.set_title(title)
    over = np.sum(strips["Forest"] > HALF)
    return described(ax, f"A grid of {title}; the forest scores {over} of them above one half.")


@styled
def mistake_grid(wrong: ArrayLike, ax: Axes | None = None, voter: str = "Tree") -> Axes:
    """A grid of voters by cases, dark where `wrong` is true. `voter` is what to call one.

    A dark column is a mistake that they share.
    """
    ax, wrong = panel(ax), _as_grid("wrong", wrong)
    lost = np.flatnonzero(wrong.mean(axis=0) > 0.5)
    _cells(ax, wrong, (0, 1), ListedColormap(["#F1F1F1", INK]))
    ax.plot(lost, np.full(len(lost), 1.05), "^", color=RED, markersize=8, clip_on=False)
    ax.set(ylim=(1.1, 0), yticks=[], ylabel=f"{voter}s", xlabel="Case (▲ most are wrong)")
    ax.set_title("Mistakes, in black")
    return described(
        ax, f"A grid of mistakes. Most are wrong on {len(lost)} of the {wrong.shape[1]} cases."
    )


@styled
def dealt_features(dealt: ArrayLike, ax: Axes | None = None) -> Axes:
    """A grid of nodes by features, filled where `dealt` says that the node may try the feature."""
    ax, dealt = panel(ax, (9, 3.8)), _as_grid("dealt", dealt)
    _cells(ax, dealt, (-0.5, len(dealt) - 0.5), ListedColormap([PALE, BLUE]))
    title = f"{dealt.any(axis=0).sum()} of {dealt.shape[1]} features on offer somewhere"
    ax.set(ylim=(len(dealt) - 0.5, -0.5), xlabel="Feature (blue: on offer)", ylabel="Node")
    ax.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.set_title(title)
    return described(ax, f"A grid of the features dealt to each node, with {title}.")


@styled
def root_features(features: Sequence[str], ax: Axes | None = None) -> Axes:
    """Bars for the eight commonest `features`, given the name that each tree asks about first."""
    ax, tally = panel(ax), Counter(features)
    if not tally:
        raise ValueError("features is empty: no tree asks a question")
    top = tally.most_common(8)
    ax.hlines(range(len(top)), 0, [n / len(features) for _, n in top], color=ORANGE, linewidth=22)
    for place, (name, count) in enumerate(top):
        share = count / len(features)  # the name goes beside a short bar, and inside a long one
        ax.text(0.01 + share * (share < 0.5), place, f"{shortened(name, 18)}: {count}", va="center")
    ax.set(xlim=(0, 1), ylim=(7.6, -0.6), yticks=[], ylabel="Feature", xlabel="Share of the trees")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set_title(f"First questions use {len(tally)} feature{'s' * (len(tally) > 1)}")
    return described(ax, f"Bars of first questions. {top[0][1]} trees open with {top[0][0]}.")


def marked_curves(
    ax: Axes,
    x: np.ndarray,
    curves: Mapping[str, np.ndarray],
    at: int,
    top: float = 1,
    low: float = 0,
) -> None:
    """Named curves over a log axis, each marked at position `at`. The key is in the headroom."""
    ax.axvline(x[at], color=GREY, linewidth=1, ymax=0.8)
    for i, (name, y) in enumerate(curves.items()):
        ink, dashes = LOOKS[i]
        ax.plot(x, y, dashes, color=ink, marker="os"[i], markevery=[at], markersize=9, zorder=4 - i)
        key = f"{'●■'[i]} {name}"
        ax.text(0.03, 0.99 - 0.09 * i, key, color=ink, va="top", transform=ax.transAxes)
    ticks = [n for n in (1, 3, 10, 30, 100, 300, 1000) if n <= x[-1]]
    ax.set(xscale="log", xlim=(0.85, x[-1] * 1.2), ylim=(low, low + (top - low) * 1.27))
    ax.set_xticks(ticks, map(str, ticks))
    levels = MaxNLocator(6, steps=[1, 2, 5]).tick_values(low, top)
    ax.set_yticks([y for y in levels if low <= y <= top * 1.001])
    ax.xaxis.set_minor_locator(NullLocator())


def _as_grid(name: str, values: ArrayLike) -> np.ndarray:
    grid = np.asarray(values, dtype=float)
    if grid.ndim != 2 or not grid.size or not ((grid >= 0) & (grid <= 1)).all():
        raise ValueError(f"{name} must be a table with two axes, of numbers from 0 to 1")
    return grid


def _cells(ax: Axes, grid: np.ndarray, span: tuple[float, float], shades: Colormap) -> None:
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
