"""Explorers of the rows that a forest leans on, and of how sure it can be."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from ... import datasets
from ...models.forest import ForestClassifier, ForestRegressor
from ...plots.importance import short
from ...plots.style import INK, panels
from ..explorer import Explorer, slider, stops, switch
from ..held_out import complete_pairs, train_and_test
from .plots import interval_band, neighbour_map
from .steps import prediction_interval, proximity

__all__ = ["forest_neighbours", "interval_coverage"]

CASES = 15
MOST_ROWS = 1000


def forest_neighbours(X: Any = None, y: Any = None) -> Explorer:
    """See which rows share a held-out case's leaves, on two numeric columns `X` and labels `y`."""
    if X is None and y is None:
        birds = datasets.load("penguins").table.dropna(subset="bill_length_mm")
        X, y = birds[["bill_length_mm", "flipper_length_mm"]], birds.species
    X, X_test, y, _ = train_and_test(X, y)
    if X.shape[1] != 2 or X.select_dtypes("number").shape[1] != 2 or X_test.dropna().empty:
        raise ValueError(f"X must have two numeric columns; it has {', '.join(X)}")
    cases = X_test.dropna().sort_values(X.columns[0], kind="stable")
    cases = cases.iloc[np.unique(np.linspace(0, len(cases) - 1, CASES).astype(int))]
    (ax,) = panels(1)

    @cache
    def leaves(leaf: int) -> tuple[np.ndarray, np.ndarray]:
        forest = ForestClassifier(min_samples_leaf=leaf, random_state=0).fit(X, y)
        return forest.apply(X), forest.apply(cases)

    def draw(case: int, leaf: int) -> str:
        of_rows, of_cases = leaves(leaf)
        near = proximity(of_rows, of_cases[case - 1])
        neighbour_map(X, y, near, ax).set_title("Star: the case. The larger, the more proximity.")
        ax.plot(*cases.to_numpy(dtype=float).T, linestyle="")  # so that the axes stay still
        ax.plot(*cases.iloc[case - 1], "*", color="white", mec=INK, mew=1.5, ms=24, zorder=4)
        by_class = pd.Series(near).groupby(y).sum() / near.sum()
        return (
            f"Of {len(X)} training rows, {np.count_nonzero(near)} ever share its leaf, and "
            f"{np.count_nonzero(near > 0.5)} do so in most trees. "
            f"{short(by_class.idxmax())} has {by_class.max():.0%} of the proximity."
        )

    return Explorer(
        [ax],
        draw,
        case=slider("Case, left to right", (len(cases) + 1) // 2, 1, len(cases)),
        leaf=stops("Leaf size", 1, [1, 5, 20]),
    )


def noisy_wave(uneven: bool, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """A sine wave, whose noise is the same everywhere or grows from left to right."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, MOST_ROWS)
    return x, rng.normal(np.sin(x), 0.06 * x if uneven else 0.3)


def interval_coverage(x: Any = None, y: Any = None) -> Explorer:
    """Two intervals, from half of a noisy wave or of the numbers `x` and `y`; test on the rest."""
    own = None if x is None and y is None else _complete(x, y)
    names = [short(getattr(column, "name", None) or name) for column, name in [(x, "x"), (y, "y")]]
    axes = panels()

    @cache
    def fitted(leaf: int, uneven: bool) -> tuple[np.ndarray, ...]:
        """The held-out x and y, each tree's predictions there, and the out-of-bag residuals."""
        (x, x_test), (y, y_test) = (np.array_split(each, 2) for each in own or noisy_wave(uneven))
        forest = ForestRegressor(min_samples_leaf=leaf, oob_score=True, random_state=0)
        by_tree = forest.fit(np.c_[x], y).tree_scores(np.c_[x_test])[:, :, 0]
        return x_test, y_test, by_tree, y - forest.oob_prediction_

    def draw(leaf: int, level: int, uneven: bool = False) -> str:
        x, y, by_tree, residuals = fitted(leaf, uneven)
        tail, left_half = (1 - level / 100) / 2, x <= np.median(x)
        bands: dict[str, Any] = {
            "Trees' spread": np.quantile(by_tree, [tail, 1 - tail], axis=0),
            "Out-of-bag interval": prediction_interval(
                by_tree.mean(axis=0), residuals, level / 100
            ),
        }
        spread, inside = ((low <= y) & (y <= high) for low, high in bands.values())
        margin = 0.12 * np.ptp(y) or 1
        for ax, (title, band), covered in zip(axes, bands.items(), (spread, inside), strict=True):
            interval_band(x, y, band[0], band[1], ax).set_title(f"{title}: {covered.mean():.0%}")
            ax.set(xlabel=names[0], ylabel=names[1], ylim=(y.min() - margin, y.max() + margin))
        halves = ""
        if uneven:
            left, right = inside[left_half].mean(), inside[~left_half].mean()
            halves = f": {left:.0%} in its left half and {right:.0%} in its right"
        return (
            f"Asked for {level}%, the trees' spread covers {spread.mean():.0%} of the held-out "
            f"rows. The out-of-bag interval covers {inside.mean():.0%}{halves}."
        )

    controls = {
        "leaf": stops("Leaf size", 10, [1, 3, 10, 30]),
        "level": stops("Level (%)", 90, [50, 80, 90, 95]),
    }
    return Explorer(axes, draw, **controls, **({} if own else {"uneven": switch("Uneven noise")}))


def _complete(x: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
    """Up to MOST_ROWS of the rows that have both numbers, shuffled."""
    pairs = complete_pairs(x, y, MOST_ROWS).to_numpy()
    if len(pairs) < 40:
        raise ValueError(f"x and y have {len(pairs)} complete rows; this explorer needs 40")
    return pairs[:, 0], pairs[:, 1]
