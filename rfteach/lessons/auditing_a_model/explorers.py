"""The explorer of the lesson on auditing a model."""

from functools import cache
from typing import Any

import numpy as np

from ... import datasets
from ...audit.figures import mean_auc
from ...models.forest import ForestClassifier
from ...plots.style import panels
from ..explorer import Explorer, slider, stops
from ..held_out import MOST_ROWS, train_and_test
from .plots import leak_curve

__all__ = ["leaky_test"]

PERCENTS = range(0, 101, 10)


def leaky_test(X: Any = None, y: Any = None) -> Explorer:
    """Swap test rows for training rows, and watch the score. `y` holds the classes of `X`."""
    if X is None and y is None:
        accounts = datasets.load("credit_default").table.sample(MOST_ROWS, random_state=0)
        X, y = accounts.drop(columns="default"), accounts["default"]
    X_train, X_test, y_train, y_test = train_and_test(X, y)
    (ax,) = panels(1, (8, 4))

    @cache
    def aucs(depth: int) -> list[float]:
        forest = ForestClassifier(max_depth=depth, random_state=0).fit(X_train, y_train)
        seen, new = forest.predict_proba(X_train[: len(y_test)]), forest.predict_proba(X_test)
        found = []
        for percent in PERCENTS:
            swapped = np.arange(len(y_test)) < len(y_test) * percent / 100
            labels = np.where(swapped, y_train[: len(y_test)], y_test)
            classes = np.searchsorted(forest.classes_, labels)
            scores = np.where(swapped[:, None], seen, new)
            found.append(mean_auc(classes, scores, range(forest.n_classes_)) or 0.5)
        return found

    def draw(percent: int, depth: int) -> str:
        at = PERCENTS.index(percent)
        leak_curve(PERCENTS, aucs(depth), at, ax)
        return (
            f"With {percent}% of its rows from training, the test reports an AUC of"
            f" {aucs(depth)[at]:.2f}. On held-out rows the same forest gets {aucs(depth)[0]:.2f}."
        )

    return Explorer(
        [ax],
        draw,
        percent=slider("Training rows (%)", 40, 0, 100, 10),
        depth=stops("Depth limit", 12, [1, 2, 4, 6, 8, 12, 20]),
    )
