"""Explorers of simulated tables. Bias can be measured only where the truth is known."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from ...inputs import as_numbers
from ...models.forest import ForestRegressor
from ...models.tree import TreeRegressor
from ...plots.parts import log_axis
from ...plots.style import BLUE, GREY, INK, described, panels
from ..explorer import Explorer, stops, switch
from .plots import error_parts, many_fits
from .steps import decompose, variance_and_correlation, variance_of_mean

__all__ = ["bias_and_variance", "variance_floor"]

Rule = Callable[[np.ndarray], Any]
N_TABLES, N_ROWS = 30, 100


def bias_and_variance(curve: Rule = np.sin, noise: float = 0.3, seed: int = 0) -> Explorer:
    """Fit trees of each depth to many tables, and split their error into its three parts.

    Args:
        curve: The truth, as a function of an array of x from 0 to 10.
        noise: The standard deviation of what is added to each target.
        seed: Decides the tables.
    """
    rng, grid = np.random.default_rng(seed), np.linspace(0, 10, 200)
    tables = [_noisy(curve, rng.uniform(0, 10, N_ROWS), noise, rng) for _ in range(N_TABLES)]
    truth, depths = _truth(curve, grid), [1, 2, 3, 4, 6, 8, 12]

    def predictions(depth: int, bagged: bool) -> np.ndarray:
        model = ForestRegressor(30, max_depth=depth) if bagged else TreeRegressor(max_depth=depth)
        return np.array(
            [
                model.set_params(random_state=number).fit(np.c_[x], y).predict(np.c_[grid])
                for number, (x, y) in enumerate(tables)
            ]
        )

    fits = {bagged: {d: predictions(d, bagged) for d in depths} for bagged in (False, True)}
    parts = {bagged: _parts(fits[bagged], truth, noise, "Depth") for bagged in fits}
    low, high = fits[False][depths[-1]].min(), fits[False][depths[-1]].max()
    left, right = panels(widths=(1.25, 1))

    def draw(depth: int, bagged: bool) -> str:
        many_fits(grid, fits[bagged][depth], truth, left)
        left.set_ylim(low, high + 0.15 * (high - low))
        error_parts(parts[bagged], depth, right)
        right.set(ylim=(0, 1.1 * parts[False].sum(axis=1).max()), title="The error on new rows")
        _, squared_bias, variance = row = parts[bagged].loc[depth]
        return (
            f"{'30 bagged trees' if bagged else 'One tree'} of depth {depth}: noise {noise**2:.3f} "
            f"+ squared bias {squared_bias:.3f} + variance {variance:.3f} = {row.sum():.3f}."
        )

    return Explorer(
        [left, right], draw, depth=stops("Depth", 1, depths), bagged=switch("Bag 30 trees")
    )


def friedman(X: np.ndarray) -> np.ndarray:
    """Friedman's first test problem, which uses five columns of the ten."""
    a, b, c, d, e = X.T[:5]
    return 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e


def variance_floor(rule: Rule = friedman, noise: float = 1.0, seed: int = 0) -> Explorer:
    """Grow a forest on each of many tables, and see how far more trees lower its variance.

    Args:
        rule: The truth, as a function of an array of rows by ten columns, each from 0 to 1.
        noise: The standard deviation of what is added to each target.
        seed: Decides the tables.
    """
    rng, sizes = np.random.default_rng(seed), [1, 2, 3, 5, 10, 30, 100]
    tables = [_noisy(rule, rng.random((N_ROWS, 10)), noise, rng) for _ in range(N_TABLES)]
    cases = rng.random((100, 10))
    truth = _truth(rule, cases)

    def predictions(max_features: int) -> np.ndarray:
        """Tables by trees by cases."""
        forests = (
            ForestRegressor(sizes[-1], max_features=max_features, random_state=number).fit(*table)
            for number, table in enumerate(tables)
        )
        return np.array([forest.tree_scores(cases)[:, :, 0] for forest in forests])

    trees = {count: predictions(count) for count in (1, 3, 10)}
    measured = {count: variance_and_correlation(trees[count]) for count in trees}
    means = {n: {count: trees[count][:, :n].mean(axis=1) for count in trees} for n in sizes}
    parts = {n: _parts(means[n], truth, noise, "max_features") for n in sizes}
    left, right = panels(widths=(1.25, 1))

    def draw(n_trees: int, max_features: int) -> str:
        variance, correlation = measured[max_features]
        floor, along = correlation * variance, np.geomspace(1, sizes[-1], 60)
        found = pd.Series({n: parts[n].loc[max_features, "Variance"] for n in sizes})
        formula = [variance_of_mean(variance, correlation, n) for n in along]
        left.plot(found, "o", color=BLUE, markersize=8, zorder=3, label="Measured")
        left.plot(along, formula, color=GREY, linewidth=2, label="The formula")
        left.axhline(floor, color=INK, linestyle="--", linewidth=1.5, label="The floor")
        left.plot(n_trees, found[n_trees], "o", color=INK, markersize=15, mfc="none", mew=2)
        log_axis(left, sizes[-1])
        left.set_ylim(0, 1.15 * parts[1].Variance.max())
        left.set(xlabel="Trees", ylabel="Variance of the forest", title=f"Floor {floor:.2f}")
        left.legend(loc="upper right")
        described(left, f"Variance falls from {found[1]:.1f} towards a floor of {floor:.2f}.")
        error_parts(parts[n_trees], max_features, right)
        right.set(ylim=(0, 1.1 * parts[1].sum(axis=1).max()), title="The error on new rows")
        return (
            f"A tree has variance {variance:.1f} and two trees have correlation {correlation:.2f}, "
            f"so the floor is {floor:.2f}. A forest of {n_trees} has {found[n_trees]:.2f}."
        )

    return Explorer(
        [left, right],
        draw,
        n_trees=stops("Trees", 10, sizes),
        max_features=stops("max_features", 10, trees),
    )


def _truth(rule: Rule, X: np.ndarray) -> np.ndarray:
    truth = np.asarray(rule(X) if callable(rule) else None)
    if truth.shape != (len(X),) or np.isnan(as_numbers("the truth", truth)).any():
        raise ValueError("The truth must be a function that returns one number for each row")
    return truth


def _noisy(
    rule: Rule, X: np.ndarray, noise: float, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    if not 0 < noise < np.inf:
        raise ValueError(f"noise must be finite and above 0, not {noise}")
    return X, _truth(rule, X) + rng.normal(0, noise, len(X))


def _parts(fits: dict[int, np.ndarray], truth: np.ndarray, noise: float, name: str) -> pd.DataFrame:
    """The three parts of the error, for each setting of the hyperparameter called `name`."""
    rows = [(noise**2, *decompose(predictions, truth)) for predictions in fits.values()]
    return pd.DataFrame(rows, pd.Index(fits, name=name), ["Noise", "Squared bias", "Variance"])
