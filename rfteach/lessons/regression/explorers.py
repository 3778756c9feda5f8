"""Explorers of trees that predict a number from one column, x."""

from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection

from ... import datasets
from ...models.forest import ForestRegressor
from ...plots.predictions import fitted_curve
from ...plots.style import BLUE, INK, ORANGE, PALE, RED, SKY, described, panels
from ...steps.impurity import variance
from ...steps.splits import gain, midpoint
from ..explorer import Explorer, slider, stops
from ..held_out import MOST_PAIRS, number_pairs

__all__ = ["beyond_the_range", "smoothing", "variance_split"]


def variance_split(x: Any = None, y: Any = None) -> Explorer:
    """Drag a threshold along the numbers `x`, and see how much variance of `y` it removes."""
    if x is None and y is None:
        month = datasets.load("concrete").table.query("age_days == 28")
        x, y = month.cement, month.strength_mpa
    x, y = number_pairs(x, y)
    values = np.unique(x)
    thresholds = np.array([midpoint(*pair) for pair in pairwise(values)])
    gains = np.array([gain(y.to_numpy(), x.to_numpy() <= t, variance) for t in thresholds])
    left, right = panels(widths=(1.3, 1))

    def draw(at: int) -> str:
        threshold, yes = thresholds[at], x <= thresholds[at]
        means = y[yes].mean(), y[~yes].mean()
        corners = [values[0], threshold, threshold, values[-1]]
        fitted_curve(x, y, corners, np.repeat(means, 2), left)
        left.axvline(threshold, color=RED, linestyle="--", linewidth=1.5)
        left.set_title(f"Means {means[0]:.4g} and {means[1]:.4g}")
        right.plot(thresholds, gains, color=BLUE)
        right.plot(threshold, gains[at], "o", color=RED, markersize=11)
        right.set(xlabel="Threshold", ylabel="Variance removed", title=f"Gain {gains[at]:.4g}")
        described(right, f"The gain of each threshold, peaking at {thresholds[gains.argmax()]:g}.")
        return (
            f"A threshold of {threshold:g} removes {gains[at]:.4g} of a variance of "
            f"{variance(y):.4g}. The best removes {gains.max():.4g}."
        )

    options = [(f"{threshold:g}", at) for at, threshold in enumerate(thresholds)]
    return Explorer([left, right], draw, at=stops("Threshold", len(options) // 4, options))


def smoothing(x: Any = None, y: Any = None) -> Explorer:
    """Average trees over a noisy wave, or half of the numbers `x` and `y`; test on the rest."""
    if simulated := x is None and y is None:
        rng = np.random.default_rng(0)
        x = rng.uniform(0, 10, MOST_PAIRS)
        y = np.sin(x) + rng.normal(0, 0.3, MOST_PAIRS)
    x, y = number_pairs(x, y)
    train = np.arange(len(x)) < (100 if simulated else len(x) // 2)
    grid, (ax,) = np.linspace(x.min(), x.max(), 400), panels(1)

    @cache
    def answers(leaf: int) -> list[np.ndarray]:
        """Trees by places: along the grid, and at the held-out rows."""
        forest = ForestRegressor(100, min_samples_leaf=leaf, random_state=0)
        forest.fit(np.c_[x[train]], y[train])
        return [forest.tree_scores(np.c_[places])[:, :, 0] for places in (grid, x[~train])]

    def draw(trees: int, leaf: int) -> str:
        curves, held_out = (each[:trees] for each in answers(leaf))
        lines = [np.column_stack([grid, curve]) for curve in curves[:10]]
        ax.add_collection(LineCollection(lines, color=SKY, linewidth=1, alpha=0.6, zorder=1))
        fitted_curve(x[train], y[train], grid, curves.mean(axis=0), ax)
        if simulated:
            ax.plot(grid, np.sin(grid), color=RED, linestyle="--", linewidth=2, zorder=4)
        ax.set_title(
            "Thick: the forest. Thin: its first trees." + " Dashed: the truth." * simulated
        )
        return (
            f"With {trees} tree{'s' * (trees > 1)} and leaves of at least {leaf}, the RMSE on "
            f"held-out rows is {_rmse(y[~train], held_out.mean(axis=0))}."
        )

    return Explorer(
        [ax],
        draw,
        trees=stops("Trees", 10, [1, 2, 3, 5, 10, 30, 100]),
        leaf=stops("Leaf size", 1, [1, 2, 3, 5, 10, 20, 40]),
    )


def beyond_the_range(x: Any = None, y: Any = None) -> Explorer:
    """Learn the numbers `y` from the rows of low `x`, and predict the rest."""
    if x is None and y is None:
        penguins = datasets.load("penguins").table
        x, y = penguins.flipper_length_mm, penguins.body_mass_g
    x, y = number_pairs(x, y)
    values, (ax,) = np.unique(x), panels(1)
    grid, margin = np.linspace(values[0], values[-1], 300), 0.1 * np.ptp(y) or 1

    def draw(percent: int) -> str:
        edge = np.clip(np.percentile(x, percent, method="lower"), values[1], values[-2])
        seen, beyond = x <= edge, x > edge
        forest = ForestRegressor(50, min_samples_leaf=5, random_state=0)
        forest.fit(np.c_[x[seen]], y[seen])
        line, curve = np.polynomial.Polynomial.fit(x[seen], y[seen], 1), forest.predict(np.c_[grid])
        ax.axvspan(edge, values[-1], color=PALE, alpha=0.5, linewidth=0)
        ax.plot(x[beyond], y[beyond], "^", color=ORANGE, markersize=6, mew=0, clip_on=False)
        fitted_curve(x[seen], y[seen], grid, curve, ax)
        ax.plot(grid, line(grid), color=INK, linestyle="--", linewidth=2)
        ax.set(xlim=values[[0, -1]], ylim=(y.min() - margin, y.max() + margin))
        ax.set_title("Thick: the forest. Dashed: a straight line. Shaded: never seen.")
        return (
            f"Trained up to {edge:g}, the forest says {curve[-1]:.4g} for everything beyond. Its "
            f"RMSE there is {_rmse(y[beyond], curve[-1])}; "
            f"the straight line's is {_rmse(y[beyond], line(x[beyond]))}."
        )

    return Explorer([ax], draw, percent=slider("Rows seen (%)", 60, 10, 95, 5))


def _rmse(y: pd.Series, predicted: Any) -> str:
    """Always to four figures, so that one setting's is easy to compare with the next."""
    return f"{np.sqrt(np.mean((y - predicted) ** 2)):#.4g}".rstrip(".")
