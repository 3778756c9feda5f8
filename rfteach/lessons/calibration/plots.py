"""Pictures of Platt's curve, and of how it is fitted."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from ...plots.metrics import TICKS
from ...plots.style import BLUE, GREY, INK, ORANGE, RED, described, panel, styled
from ...steps.calibration import Platt

__all__ = ["brier_dots", "loss_valley", "platt_curves"]

SLOPES, INTERCEPTS = np.linspace(-4, 14, 37), np.linspace(-8, 4, 37)
CENTRE = np.array([SLOPES.mean(), INTERCEPTS.mean()])


@styled
def platt_curves(
    curves: Sequence[Platt], scores: ArrayLike = (), targets: ArrayLike = (), ax: Axes | None = None
) -> Axes:
    """A list of Platt's `curves`, and dots for any `scores` and `targets` they were fitted to."""
    ax, x, one = panel(ax, (6, 4)), np.linspace(0, 1, 61), len(curves) == 1
    lines = [np.column_stack([x, curve(x)]) for curve in curves]
    ax.plot([0, 1], [0, 1], color=GREY, linestyle=":", linewidth=1.5)
    ax.add_collection(LineCollection(lines, color=RED, lw=3 if one else 1.5, alpha=0.5 + one / 2))
    ax.plot(scores, targets, "o", color=BLUE, markersize=8, alpha=0.7, markeredgewidth=0)
    ax.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), xticks=TICKS, yticks=TICKS)
    ax.set(xlabel="Raw score", ylabel="Probability")
    at_eight_tenths = [float(curve(0.8)) for curve in curves]
    low, high = min(at_eight_tenths), max(at_eight_tenths)
    span = f"{low:.2f}" if one else f"anything from {low:.2f} to {high:.2f}"
    return described(ax, f"Platt's S-curve from score to probability: 0.8 becomes {span}.")


@styled
def loss_valley(losses: ArrayLike, path: ArrayLike, ax: Axes | None = None) -> Axes:
    """A map of Platt's `losses`, crossed by a `path` of (slope, intercept) pairs.

    `losses` is 37 intercepts from -8 to 4, by 37 slopes from -4 to 14, evenly spaced. A point
    beyond the map is drawn hollow, by the edge that faces it.
    """
    ax, losses, path = panel(ax, (5, 4)), np.asarray(losses), np.asarray(path)
    levels = losses.min() + np.array([0, 0.01, 0.04, 0.1, 0.25, 0.5, 1, 2, 1000])
    shades = [(shade, (1 + shade) / 2, 1.0) for shade in np.linspace(0.25, 1, 8)]
    ax.contourf(SLOPES, INTERCEPTS, losses, levels, colors=shades, zorder=0)
    reach = _reach(path)
    beyond, shown = reach > 1, path.astype(float)
    shown[beyond] = CENTRE + 0.95 * (path[beyond] - CENTRE) / reach[beyond, None]
    look: dict[str, Any] = {"markeredgecolor": INK, "clip_on": False, "in_layout": False}
    ax.plot(*shown.T, "o-", color=INK, linewidth=1.5, markersize=6, **look)
    ax.plot(*shown[beyond].T, "o", color="white", markersize=9, **look)
    ax.plot(*shown[-1], "D", color="white" if beyond[-1] else ORANGE, markersize=11, **look)
    ax.set(xlim=SLOPES[[0, -1]], ylim=INTERCEPTS[[0, -1]], xlabel="Slope", ylabel="Intercept")
    ax.set_title("Hollow points lie off the map" if beyond.any() else "Darker is a lower loss")
    end = f"slope {path[-1, 0]:.2f} and intercept {path[-1, 1]:.2f}"
    return described(ax, f"A map of the loss, shaped like a valley, with a path to {end}.")


def _reach(path: np.ndarray) -> np.ndarray:
    """How far out each point is: 0 at the map's centre, and 1 on its edge."""
    corner = np.array([SLOPES[-1], INTERCEPTS[-1]])
    return np.abs((path - CENTRE) / (corner - CENTRE)).max(axis=1)


@styled
def brier_dots(briers: ArrayLike, raw: float, ax: Axes | None = None) -> Axes:
    """`briers`, the Brier scores of several calibrations, against `raw`, the score without any."""
    ax, briers = panel(ax, (5, 4)), np.asarray(briers)
    samples, better, top = np.arange(1, len(briers) + 1), briers < raw, 1.5 * raw + 0.001
    ax.axhline(raw, color=INK, linestyle="--", linewidth=1.5)
    ax.text(0.99, 0.02, "- - raw scores", transform=ax.transAxes, ha="right", va="bottom")
    for rows, sign, ink in ((better, "o", BLUE), (~better, "^", RED)):  # the worst sit on the edge
        heights = briers[rows].clip(0.7 * raw, top)
        ax.plot(samples[rows], heights, sign, color=ink, markersize=9, clip_on=False)
    title = f"{better.sum()} of {len(briers)} beat the raw scores"
    ax.set(xlim=(0, len(briers) + 1), ylim=(0.7 * raw, top), xticks=samples[4::5], title=title)
    ax.set(xlabel="Validation sample", ylabel="Brier score on test rows")
    return described(ax, f"Brier scores after calibration: {title}.")
