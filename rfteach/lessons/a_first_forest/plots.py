"""Pictures of how well a rule, or a tree, has learned."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from ...inputs import as_mask
from ...plots.parts import rectangle
from ...plots.style import BLUE, INK, ORANGE, PALE, SKY, described, panel, styled

__all__ = ["event_rates", "rule_scores"]


@styled
def event_rates(rates: pd.Series, flagged: ArrayLike, ax: Axes | None = None) -> Axes:
    """Bars of the event's `rates`, a Series by band of a column, dark where `flagged` is true."""
    ax, flagged = panel(ax), as_mask(flagged, len(rates), "flagged")
    bars = [rectangle(i - 0.4, i + 0.4, 0, rate) for i, rate in enumerate(rates)]
    ax.add_collection(PolyCollection(bars, facecolors=np.where(flagged, BLUE, PALE).tolist()))
    for edge in np.flatnonzero(np.diff(flagged)):
        ax.axvline(edge + 0.5, color=INK, linestyle="--")
    ticks = range(0, len(rates), 1 if max(map(len, rates.index)) < 3 else 3)
    ax.set_xticks(ticks, rates.index[ticks])
    ax.set(xlim=(-0.6, len(rates) - 0.4), ylim=(0, 1), ylabel=rates.name, xlabel=rates.index.name)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    span = f"from {rates.min():.0%} to {rates.max():.0%}"
    return described(ax, f"{rates.name}, by {rates.index.name}: {span}. Flagged bands are dark.")


@styled
def rule_scores(scores: Mapping[str, tuple[float, float]], ax: Axes | None = None) -> Axes:
    """Two bars a rule, from `scores`: by its name, its accuracy and the share of events caught."""
    ax, bars, words = panel(ax), [], []
    for i, pair in enumerate(scores.values()):
        for y, score, word in zip((i - 0.2, i + 0.2), pair, ("right", "caught"), strict=True):
            bars.append(rectangle(0, score, y - 0.18, y + 0.18))
            words.append(f"{score:.1%} {word}")
            ax.text(0.02, y, words[-1], va="center")
    ax.add_collection(PolyCollection(bars, facecolors=[SKY, ORANGE]))
    ax.set_yticks(range(len(scores)), list(scores))
    ax.set(xlim=(0, 1), ylim=(len(scores) - 0.5, -0.5), xlabel="Share of rows, or of events")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    parts = (f"{name}: {words[2 * i]}, {words[2 * i + 1]}." for i, name in enumerate(scores))
    return described(ax, " ".join(parts))
