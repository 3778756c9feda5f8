"""Explorers of one tree, beside the regions that it draws."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from ... import datasets
from ...inputs import as_examples
from ...models.tree import TreeClassifier
from ...models.tree_text import answer, counted
from ...plots.style import INK, panels
from ...plots.trees import regions, tree_diagram
from ...steps.growing import path
from ..explorer import Explorer, slider, stops

__all__ = ["tree_limits", "tree_path"]


def _halves(X: Any, y: Any) -> list[Any]:
    """X to train on, X held out, and the same of y. The default is the penguins."""
    if X is None and y is None:
        birds = datasets.load("penguins").table.dropna(subset="bill_length_mm")
        X, y = {"bill": birds["bill_length_mm"], "mass": birds["body_mass_g"]}, birds["species"]
    table, y = as_examples(X, y)
    return train_test_split(pd.DataFrame(table), y, test_size=0.5, random_state=0)


def tree_limits(X: Any = None, y: Any = None) -> Explorer:
    """Limit the depth and leaf size of a tree on half of two numeric columns `X` and labels `y`."""
    X_train, X_test, y_train, y_test = _halves(X, y)
    left, right = panels(size=(10, 4.3), widths=(1.6, 1))

    @cache
    def grown(depth: int | None, leaf: int) -> tuple[TreeClassifier, float, float]:
        tree = TreeClassifier(max_depth=depth, min_samples_leaf=leaf, random_state=0)
        tree.fit(X_train, y_train)
        seen, unseen = tree.predict(X_train) == y_train, tree.predict(X_test) == y_test
        return tree, seen.mean(), unseen.mean()

    def draw(depth: int, leaf: int) -> str:
        tree, seen, unseen = grown(depth or None, leaf)
        tree_diagram(tree, ax=left, depth=3)
        regions(tree, X_train, y_train, right, legend=False).set_title("Training rows")
        return (
            f"{left.get_title('left')} is right on {seen:.1%} of its {len(y_train):,} training "
            f"rows and {unseen:.1%} of {len(y_test):,} held-out rows."
        )

    depths = [*((str(depth), depth) for depth in range(1, 9)), ("no limit", 0)]
    return Explorer(
        [left, right],
        draw,
        depth=stops("Depth", 2, depths),
        leaf=stops("Smallest leaf", 1, [1, 2, 3, 5, 10, 20, 40]),
    )


def tree_path(X: Any = None, y: Any = None) -> Explorer:
    """Follow a held-out row down a tree of depth 3, on two numeric columns `X` and labels `y`."""
    X_train, X_test, y_train, y_test = _halves(X, y)
    tree = TreeClassifier(max_depth=3, random_state=0).fit(X_train, y_train)
    order = np.argsort(X_test.iloc[:, 0].to_numpy(), kind="stable")  # the star moves left to right
    root, classes = tree.root_, tree.classes_.tolist()
    left, right = panels(size=(10, 4.3), widths=(1.6, 1))

    def draw(row: int) -> str:
        case, truth = X_test.iloc[order[row - 1]], y_test[order[row - 1]]
        tree_diagram(root, case, left, classes=classes)
        regions(tree, X_train, y_train, right, legend=False, reach=X_test)
        right.set_title(f"The truth: {truth}")
        right.plot(*case, "*", color="white", mec=INK, mew=1.5, markersize=18, clip_on=False)
        *asked, leaf = path(root, case)
        label, share = answer(leaf, classes, 0)
        values = " and ".join(f"{name} {value:g}" for name, value in case.dropna().items())
        return (
            f"With {values or 'no values'}, {counted(len(asked), 'question')} led to {label} "
            f"({share} of {counted(leaf.draws, 'training row')}). The truth is {truth}."
        )

    row = slider("Held-out row", (len(order) + 1) // 2, 1, len(order))
    return Explorer([left, right], draw, row=row)
