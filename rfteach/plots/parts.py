"""Parts that several pictures are built from."""

from collections.abc import Collection

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator, StrMethodFormatter

from .style import INK, PINK

TICKS = 1, 3, 10, 30, 100, 300, 1000


def rectangle(left: float, right: float, bottom: float, top: float) -> list[tuple[float, float]]:
    """A bar's corners. One PolyCollection of them draws far faster than `ax.bar`."""
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def log_axis(ax: Axes, most: float, ticks: Collection[int] = TICKS) -> None:
    """Make x a log axis of counts from 1 to `most`, with those of the `ticks` that it reaches."""
    shown = [tick for tick in ticks if tick <= most]
    ax.set(xscale="log", xlim=(0.85, 1.2 * most))
    ax.set_xticks(shown, map(str, shown))
    ax.xaxis.set_minor_locator(NullLocator())


def running_mean(ax: Axes, points: np.ndarray, exact: float) -> float:
    """Draw a game's mean so far, round by round, beside its `exact` value. Return the last."""
    means = np.cumsum(points) / np.arange(1, len(points) + 1)
    shown = np.unique(np.geomspace(1, len(points), 300).round().astype(int))
    ax.axhline(exact, color=INK, linestyle="--", linewidth=1.5)
    ax.plot(shown, means[shown - 1], color=PINK, marker="o", markevery=[-1], markersize=9)
    ax.set(xscale="log", xlim=(0.8, max(len(points), 10_000) * 1.4), ylim=(-0.03, 1.03))
    ax.xaxis.set(major_formatter=StrMethodFormatter("{x:,.0f}"), minor_locator=NullLocator())
    ax.set_xlabel("Rounds played")
    return means[-1]
