"""How a test score rises as training rows get into the test."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ...plots.style import BLUE, INK, ORANGE, described, panel, styled

__all__ = ["leak_curve"]


@styled
def leak_curve(percents: ArrayLike, aucs: ArrayLike, chosen: int, ax: Axes | None = None) -> Axes:
    """The test's `aucs` by the `percents` of its rows that were trained on, which start from 0.

    The point at the position `chosen` is marked.
    """
    ax, percents, aucs = panel(ax, (8, 4)), np.asarray(percents), np.asarray(aucs)
    ax.plot(percents, aucs, color=BLUE, label="What the test reports")
    ax.axhline(aucs[0], color=ORANGE, linestyle="--", label="On held-out rows alone")
    ax.vlines(percents[chosen], aucs[0], aucs[chosen], color=INK, linewidth=1.5)
    ax.plot(percents[chosen], aucs[chosen], "o", color=INK, markersize=9, clip_on=False)
    ax.set(xlim=(0, 100), ylim=(min(0.5, aucs.min() - 0.02), 1.02))
    ax.set(xlabel="Test rows that are training rows (%)", ylabel="ROC AUC")
    ax.legend(loc="lower right")
    ends = f"{aucs[0]:.2f} with no training rows in the test to {aucs[-1]:.2f} with nothing else"
    return described(ax, f"A curve of the test's ROC AUC, which goes from {ends}.")
