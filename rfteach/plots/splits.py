"""Pictures of what a question gains."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ..models.tree_text import one_line
from .style import GREY, INK, PINK, described, panel, styled
from .tree_layout import shortened

__all__ = ["gain_curve"]


@styled
def gain_curve(
    thresholds: ArrayLike, gains: ArrayLike, at: int, name: str = "Value", ax: Axes | None = None
) -> Axes:
    """The `gains` of the `thresholds` on the column `name`, with a dot at position `at`."""
    ax, x, y = panel(ax), np.asarray(thresholds), np.asarray(gains)
    ax.plot(x, y, ".-", color=GREY, linewidth=1.5, markersize=12 if len(x) < 20 else 5)
    ax.axvline(x[at], color=INK)
    ax.plot(x[at], y[at], "D", color=PINK, markeredgecolor=INK, markersize=12)
    ax.set(xlabel=f"Threshold on {shortened(one_line(name), 14)}", ylabel="Gain")
    top = 1.12 * y.max() or 1
    ax.set(ylim=(-0.05 * top, top), title=f"Gain {y[at]:.3f}")
    return described(ax, f"Gain by threshold, which peaks at {y.max():.3f} at {x[y.argmax()]:g}.")
