"""Explorers of bags, and of the trees that grow on them."""

from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ... import datasets
from ...inputs import as_frame
from ...models.forest import ForestClassifier
from ...plots.bags import bag_table
from ...plots.style import GREY, panels
from ...plots.trees import regions
from ...steps.sampling import bag_counts, bag_size, bootstrap
from ...steps.voting import soft_vote, winner
from ..explorer import Explorer, slider, stops, switch
from ..held_out import train_and_test
from .plots import missed_curve, missed_shares

__all__ = ["bag_draws", "missed_rows", "resampled_trees"]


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
        return (
            f"Draws in each bag: {size:,}. Different rows in a bag: from {seen.min():,} "
            f"to {seen.max():,} of the {n_rows:,}. The highest count is {counts.max()}."
        )

    return Explorer(
        [ax],
        draw,
        fraction=slider("Sample fraction", 1.0, 0.1, 1.0, 0.1),
        replace=switch("Put each row back", True),
        seed=slider("Seed", 1, 1, 20),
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
