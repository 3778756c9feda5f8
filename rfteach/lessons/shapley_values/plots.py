"""A picture of how much the order of the columns matters."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ...plots.importance import short
from ...plots.style import GREY, INK, PALE, RED, described, panel, styled

__all__ = ["order_dots"]


@styled
def order_dots(added: pd.DataFrame, chosen: int = 0, ax: Axes | None = None) -> Axes:
    """The marginal contributions `added`, orders by columns, as dots with a bar at each mean.

    Those of the order at position `chosen` are ringed.
    """
    ax, places, means = panel(ax), np.arange(added.shape[1]), added.mean()
    heights = places + np.linspace(-0.25, 0.25, len(added))[:, None]  # so that equal dots show
    ax.axvline(0, color=PALE, linewidth=1.5, zorder=0)
    ax.plot(added.to_numpy().ravel(), heights.ravel(), "o", color=GREY, markersize=4)
    ax.plot(means.to_numpy(), places, "|", color=INK, markersize=34, markeredgewidth=3)
    ring = added.iloc[chosen].to_numpy(), heights[chosen]
    ax.plot(*ring, "o", color=RED, markersize=13, fillstyle="none", markeredgewidth=2.5)
    ax.set_yticks(places, [short(name, 16) for name in added], parse_math=False)
    ax.set(ylim=(len(places) - 0.5, -0.5), xlabel="Marginal contribution")
    ax.set_title("Ring: this order. Bar: mean.")
    listed = ", ".join(f"{short(name)} {mean:+z.3f}" for name, mean in means.items())
    return described(ax, f"What each column adds in {len(added)} orders. The means: {listed}.")
