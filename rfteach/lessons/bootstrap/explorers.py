"""Explorers of bags, and of the trees that grow on them."""

from collections.abc import Callable
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ... import datasets
from ...inputs import as_frame, as_numbers, check_whole
from ...models.forest import ForestClassifier, ForestRegressor
from ...models.tree import TreeRegressor
from ...plots.bags import bag_table
from ...plots.style import GREY, panels
from ...plots.trees import regions
from ...steps.sampling import bag_counts, bag_size, bootstrap
from ...steps.voting import soft_vote, winner
from ..explorer import Explorer, slider, stops, switch
from ..held_out import train_and_test
from .plots import curve_fits, missed_curve, missed_shares

__all__ = ["bag_draws", "bagging_a_curve", "missed_rows", "resampled_trees"]

TABLES, ROWS, TREES = 6, 100, 100


def bag_draws(X: Any = None) -> Explorer:
    """Eight bags as counts, from 20 rows or from as many as `X` has."""
    n_rows = 20 if X is None else len(as_frame(X))
    (ax,) = panels(1, (9, 3.8))

    def draw(fraction: float, replace: bool, seed: int) -> str:
        rng, size = np.random.default_rng(seed), bag_size(fraction, n_rows)
        bags = [rng.choice(n_rows, size, replace) for _ in range(8)]
        counts = np.array([bag_counts(bag, n_rows) for bag in bags])
        bag_table(counts, ax=ax)
        seen = np.count_nonzero(counts, axis=1)
        fewest, most = seen.min(), seen.max()
        span = f"{most:,}" if fewest == most else f"from {fewest:,} to {most:,}"
        return (
            f"Draws in each bag: {size:,}. Different rows in a bag: {span} "
            f"of the {n_rows:,}. The highest count is {counts.max()}."
        )

    return Explorer(
        [ax],
        draw,
        fraction=slider("Sample fraction", 1.0, 0.1, 1.0, 0.1),
        replace=switch("Put each row back", True),
        seed=slider("Seed", 1, 1, 10),
    )


def missed_rows(X: Any = None) -> Explorer:
    """How much of a table a bag misses, starting from 20 rows or from as many as `X` has."""
    start = 20 if X is None else len(as_frame(X))
    left, right = panels()

    @cache
    def missed(n_rows: int) -> np.ndarray:
        rng, n_bags = np.random.default_rng(0), min(500, max(10, 2_000_000 // n_rows))
        bags = (bootstrap(n_rows, n_rows, rng) for _ in range(n_bags))
        return np.array([1 - np.count_nonzero(bag_counts(b, n_rows)) / n_rows for b in bags])

    def draw(n_rows: int) -> str:
        shares = missed(n_rows)
        missed_curve(n_rows, left)
        missed_shares(shares, right)
        return (
            f"With {n_rows:,} rows, {len(shares)} bags missed from {shares.min():.0%} to "
            f"{shares.max():.0%} of them, and {shares.mean():.1%} on average."
        )

    sizes = sorted({2, 3, 5, 10, 20, 50, 100, 200, 500, 1000, start})
    return Explorer([left, right], draw, n_rows=stops("Rows", start, sizes))


def resampled_trees(X: Any = None, y: ArrayLike | None = None) -> Explorer:
    """One tree on its bag, beside the mean so far, for two numeric columns `X` and labels `y`."""
    if X is None and y is None:
        birds = datasets.load("penguins").table.query("species == 'Adelie'").dropna()
        X, y = {"bill": birds["bill_length_mm"], "mass": birds["body_mass_g"]}, birds["sex"]
    X, X_test, y, _ = train_and_test(X, y)
    forest = ForestClassifier(100, max_features=None, random_state=0).fit(X, y)
    classes, bags, scores = forest.classes_, forest.in_bag_, forest.tree_scores(X_test)
    left, right = panels()

    def draw(tree: int) -> str:
        so_far = SimpleNamespace(
            classes_=classes,
            predict_proba=lambda grid: forest.trees_[:tree].mean(grid),
        )
        drawn = bags[tree - 1] > 0
        regions(so_far, X, y, right, cells=70)
        regions(forest.estimators_[tree - 1], X, y, left, legend=False, cells=70)
        left.plot(*X[~drawn].to_numpy().T, "o", color="white", markersize=9, mec=GREY, mew=0.8)
        left.set_title(f"Tree {tree}, on its own bag")
        right.set_title(f"The average of {tree} trees")
        apart = np.sum(winner(scores[tree - 1]) != winner(scores[tree - 2]))
        moved = np.sum(winner(soft_vote(scores[:tree])) != winner(soft_vote(scores[: tree - 1])))
        return (
            f"Trees {tree - 1} and {tree} disagree on {apart:,} of {len(X_test):,} held-out rows. "
            f"Adding tree {tree} changed the average's answer on {moved:,}."
        )

    return Explorer([left, right], draw, tree=slider("Tree", 10, 2, 100))


def bagging_a_curve(curve: Callable[[np.ndarray], np.ndarray] = np.sin, seed: int = 0) -> Explorer:
    """One tree beside bagged trees, on each of six noisy tables drawn from a known curve.

    Args:
        curve: Gives the truth for an array of numbers from 0 to 10.
        seed: Fixes the tables and the bags.
    """
    grid = np.linspace(0, 10, 200)
    is_curve = callable(curve) and np.shape(curve(grid)) == grid.shape
    truth = as_numbers("curve", curve(grid)) if is_curve else np.full(1, np.nan)
    if not np.ptp(truth) > 0:  # a gap makes this NaN
        raise ValueError("curve must be a function that gives a number for each x, not all alike")
    check_whole("seed", seed, least=0)
    rng, height = np.random.default_rng(seed), np.ptp(truth)
    features = rng.uniform(0, 10, (TABLES, ROWS))
    tables = [(x[:, None], curve(x) + rng.normal(0, height / 5, ROWS)) for x in features]
    left, right = panels()

    def fit(depth: int | None) -> list[np.ndarray]:
        tree = TreeRegressor(max_depth=depth, random_state=seed)
        bagged = ForestRegressor(TREES, max_depth=depth, random_state=seed)
        return [
            np.array([model.fit(X, y).predict(grid[:, None]) for X, y in tables])
            for model in (tree, bagged)
        ]

    depths = {"1": 1, "2": 2, "3": 3, "4": 4, "6": 6, "no limit": 0}
    fits = {depth: fit(depth or None) for depth in depths.values()}

    def draw(depth: int) -> str:
        single, bagged = fits[depth]
        limits = truth.min() - 0.7 * height, truth.max() + 0.9 * height
        curve_fits(grid, truth, single, left).set(title="One tree", ylim=limits)
        curve_fits(grid, truth, bagged, right).set(title=f"{TREES} trees, bagged", ylim=limits)
        return (
            f"On average one tree misses the truth by {np.abs(single - truth).mean():.2f}, "
            f"and {TREES} bagged trees by {np.abs(bagged - truth).mean():.2f}."
        )

    return Explorer([left, right], draw, depth=stops("Depth", 1, depths.items()))
