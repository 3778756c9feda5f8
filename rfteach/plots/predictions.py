"""Pictures of predicted numbers."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from sklearn.metrics import root_mean_squared_error

from .importance import short
from .style import BLUE, GREY, INK, described, panel, styled

__all__ = ["fitted_curve", "predicted_against_actual"]


@styled
def fitted_curve(
    x: ArrayLike, y: ArrayLike, grid: ArrayLike, predicted: ArrayLike, ax: Axes | None = None
) -> Axes:
    """Dots of `y` against `x`, and a line of what is `predicted` along a `grid` of values of x."""
    ax, across, up = panel(ax), _name(x, "x"), _name(y, "y")
    ax.plot(np.asarray(x), np.asarray(y), "o", color=GREY, markersize=5, markeredgewidth=0)
    ax.plot(grid, predicted, color=BLUE, linewidth=3, zorder=3)
    ax.set(xlabel=across, ylabel=up)
    low, high = np.nanmin(np.asarray(predicted)), np.nanmax(np.asarray(predicted))
    return described(
        ax, f"Dots of {up} against {across}, and a prediction between {low:.4g} and {high:.4g}."
    )


@styled
def predicted_against_actual(y: ArrayLike, predicted: ArrayLike, ax: Axes | None = None) -> Axes:
    """A dot a row, of `predicted` against `y`. A perfect prediction lies on the dashed line."""
    ax, name, error = panel(ax, (6, 4.2)), _name(y, "y"), root_mean_squared_error(y, predicted)
    ax.plot(np.asarray(y), np.asarray(predicted), "o", color=BLUE, markersize=5, alpha=0.6)
    ends = min(ax.dataLim.min), max(ax.dataLim.max)
    ax.plot(ends, ends, color=INK, linestyle="--", linewidth=1.5)
    ax.set(xlabel=f"Actual {name}", ylabel="Predicted", title=f"RMSE {error:.4g}")
    return described(ax, f"Predicted against actual {name}, with an RMSE of {error:.4g}.")


def _name(column: ArrayLike, otherwise: str) -> str:
    return short(getattr(column, "name", None) or otherwise)
