"""Pictures of how good the scores, and the decisions made from them, are."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter
from numpy.typing import ArrayLike

from ..training.uncertainty import wilson_interval
from .style import BLUE, GREEN, GREY, INK, ORANGE, PINK, RED, described, marker, panel, styled

__all__ = ["confusion_grid", "reliability_curve", "roc_curve"]

LOOKS = (BLUE, "-"), (RED, "--"), (GREEN, "-."), (PINK, ":")  # all dark enough for text
TICKS = np.linspace(0, 1, 6)
MOST_WRITTEN = 26  # classes; with more, a confusion grid is colour alone


def curves(ax: Axes) -> list[Line2D]:
    """The curves that `add_curve` has drawn on these axes."""
    return [line for line in ax.lines if line.get_gid() == "curve"]


def add_curve(
    ax: Axes, x: ArrayLike, y: ArrayLike, label: str | None, corner: Any, alt: str, **look: Any
) -> Line2D:
    """One more curve, unlike those before it, with its place in the legend and the alt text."""
    count = len(curves(ax))
    ink, dashes = LOOKS[count % len(LOOKS)]
    (line,) = ax.plot(x, y, color=ink, linestyle=dashes, gid="curve", **look)
    vars(line).update(name=label, alt=f"{label}: {alt}" if label else alt)
    if named := [curve for curve in curves(ax) if vars(curve)["name"]]:
        ax.legend(named, [vars(curve)["name"] for curve in named], loc=corner)
    described(ax, " ".join(vars(curve)["alt"] for curve in curves(ax)))
    return line


def _diagonal(ax: Axes) -> None:
    if not curves(ax):
        ax.plot([0, 1], [0, 1], color=GREY, linestyle=":", linewidth=1.5)


@styled
def roc_curve(
    false_positive_rates: ArrayLike,
    true_positive_rates: ArrayLike,
    ax: Axes | None = None,
    label: str | None = None,
) -> Axes:
    """`true_positive_rates` against `false_positive_rates`, each with a value a threshold.

    To compare curves, call it again on the same axes, with a `label` for the legend.
    """
    x, y = np.asarray(false_positive_rates, float), np.asarray(true_positive_rates, float)
    if x.ndim != 1 or x.shape != y.shape:
        raise ValueError("false_positive_rates and true_positive_rates must be equally long lists")
    ax = panel(ax, (5, 4.2))
    _diagonal(ax)
    alt = f"A ROC curve with an area of {abs(np.trapezoid(y, x)):.3f} under it; guessing gives 0.5."
    add_curve(ax, x, y, label, "lower right", alt)
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xticks=TICKS, yticks=TICKS)
    ax.set(xlabel="False positive rate", ylabel="Recall (true positive rate)")
    return ax


@styled
def reliability_curve(
    counts: pd.DataFrame, ax: Axes | None = None, label: str | None = None
) -> Axes:
    """What happened against what was predicted, from the `counts` of `steps.metrics.reliability`.

    Bars are 95% intervals, and each bin's rows are written below. To compare curves, call it again
    on the same axes, with a `label` for the legend.
    """
    ax = panel(ax, (6, 4.5))
    names = "low", "high", "rows", "events", "predicted", "observed"
    low, high, rows, events, predicted, observed = (counts[name].to_numpy() for name in names)
    gap = np.average(abs(predicted - observed), weights=rows)
    alt = f"A reliability curve of {rows.sum():,} rows, on average {gap:.3f} from the diagonal."
    _diagonal(ax)
    index = len(curves(ax))
    line = add_curve(ax, predicted, observed, label, "upper left", alt, marker=marker(index), lw=2)
    ink, floor = line.get_color(), -0.08 * (index + 1)
    ax.vlines(predicted, *wilson_interval(events / rows, rows), color=ink, linewidth=2, alpha=0.5)
    size, short = min(10.5, 95 * (high - low).min()), EngFormatter(sep="")
    for middle, count in zip((low + high) / 2, rows, strict=True):
        text = str(count) if count < 1000 else short(float(f"{count:.2g}"))
        ax.text(middle, floor, text, color=ink, size=size, ha="center", va="center")
    ax.text(-0.015, floor, "rows", color=ink, size=10.5, ha="right", va="center")
    ax.set(xticks=TICKS, yticks=TICKS, xlim=(-0.14, 1.02), ylim=(floor - 0.06, 1.03))
    ax.set(xlabel="Predicted chance", ylabel="Share of events")
    return ax


@styled
def confusion_grid(counts: ArrayLike, labels: Sequence[Any], ax: Axes | None = None) -> Axes:
    """`counts` of rows, actual class by predicted class, both in the order of `labels`.

    A square is blue if right and orange if wrong. It is the darker the more of its actual class it
    holds, so rare classes show too.
    """
    counts, n = np.asarray(counts), len(labels)
    if not n or counts.shape != (n, n):
        raise ValueError(f"counts must be {n} by {n}, as labels has it, not {counts.shape}")
    ax = panel(ax, (5, 4.2) if n <= 6 else (8, 4.5))
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    hues = np.where(np.eye(n, dtype=bool)[..., None], to_rgb(BLUE), to_rgb(ORANGE))
    strength = np.where(counts > 0, 0.1 + 0.55 * shares, 0)[..., None]
    ax.pcolormesh(1 - strength * (1 - hues), edgecolor="white", linewidth=min(2, 20 / n))
    if n <= MOST_WRITTEN:
        size = min(18, 220 / n, (250 if n <= 6 else 550) / n / len(f"{counts.max():,}"))
        for (i, j), count in np.ndenumerate(counts):
            if count or n <= 6:
                look: dict[str, Any] = {"size": size, "weight": "bold" if i == j else "normal"}
                ax.text(j + 0.5, i + 0.5, f"{count:,}", color=INK, ha="center", va="center", **look)
    shown = np.arange(0, n, math.ceil(n / MOST_WRITTEN))
    names = [
        text if len(text := str(labels[int(i)])) <= 18 else f"{text[:10]}…{text[-7:]}"
        for i in shown
    ]
    crowded = max(map(len, names)) * len(names) > 30
    slant: dict[str, Any] = {"rotation": 40, "ha": "right"} if crowded else {}
    size = min(13, 220 / len(names))
    ax.set_xticks(shown + 0.5, names, parse_math=False, size=size, rotation_mode="anchor", **slant)
    ax.set_yticks(shown + 0.5, names, parse_math=False, size=size)
    ax.set(xlabel="Predicted", ylabel="Actual", xlim=(0, n), ylim=(n, 0))
    right = f"{np.trace(counts):,} of {counts.sum():,} rows are right"
    return described(ax, f"A grid of actual class by predicted class, in which {right}.")
