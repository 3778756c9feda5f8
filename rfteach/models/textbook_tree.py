"""The steps put together, to grow one tree on any table. The engine must grow the same."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..inputs import Table, as_examples, check_choice
from ..node import Node
from ..steps.growing import descend, grow
from ..steps.impurity import CRITERIA
from ..steps.sampling import feature_generator, features_to_try
from ..steps.splits import best_split, find_question, gain
from .level_names import Order, name_levels
from .level_orders import order_levels
from .textbook_questions import best_question


def order_columns(
    X: Table, y: np.ndarray, distinct: np.ndarray, by_class: bool, seed: int
) -> tuple[Table, dict[str, Order]]:
    """The table with places instead of the levels that are worth ordering, and their orders."""
    codes, levels = {}, {}
    for feature, column in X.items():
        if column.dtype == object:
            codes[feature], levels[feature] = pd.factorize(column, sort=True)
    targets = np.unique(y, return_inverse=True)[1] if by_class else y
    (found,) = order_levels(
        {feature: codes[feature][distinct] for feature in codes},
        {feature: len(levels[feature]) for feature in codes},
        targets[distinct],
        by_class,
        in_bag=np.ones((1, len(distinct)), bool),  # a batch of one tree
        seeds=[seed],
    )
    placed, orders = dict(X), {}
    for feature, places in found.items():
        placed[feature] = np.where(codes[feature] < 0, np.nan, places[codes[feature]])
        orders[feature] = levels[feature].tolist(), places
    return placed, orders


def annotate(root: Node, table: Table, y: np.ndarray, measure: Callable) -> None:
    """Give each node that asks its column's name, in place of the number, and its gain."""
    for node, rows in descend(root, table, np.arange(len(y))):
        if question := node.question:
            node["column"] = question.feature  # before `descend` looks it up
            node["gain"] = gain(y[rows], question.ask(table[question.feature][rows]), measure)


def grow_tree(
    X: Any,
    y: ArrayLike,
    criterion: str = "gini",
    max_depth: int | None = None,
    min_leaf: int = 1,
    n_features: int | None = None,
    seed: int = 0,
    min_split: int = 2,
    *,
    bag: ArrayLike | None = None,
) -> Node:
    """One tree by the forest's rules. The engine grows the same tree, only faster.

    If X and y are a bag's draws, give their row numbers as `bag`: a row drawn twice must not pass
    for two rows of a level that agree.
    """
    check_choice("criterion", criterion, CRITERIA)
    table, y = as_examples(X, y)
    rows = np.arange(len(y)) if bag is None else np.asarray(bag)
    if rows.shape != y.shape:
        raise ValueError(f"bag must hold a row number for each of the {len(y)} draws")
    distinct, by_class = np.unique(rows, return_index=True)[1], criterion != "squared_error"
    table, orders = order_columns(table, y, distinct, by_class, seed)
    names, measure, rng = list(table), CRITERIA[criterion], feature_generator(seed)
    search_numbers = partial(best_split, gain=partial(gain, measure=measure))

    def search(name: str, values: np.ndarray, labels: np.ndarray, min_leaf: int) -> tuple | None:
        values = values.astype(table[name].dtype)
        return best_question(name, values, labels, min_leaf, search_numbers)

    def find(X: np.ndarray, targets: np.ndarray, min_leaf: int) -> tuple | None:
        if len(targets) < min_split:
            return None
        labels = targets.argmax(axis=1) if by_class else _standardised(targets[:, 0])
        drawn = features_to_try(X, n_features or len(names), rng)
        return find_question(X, labels, min_leaf, {at: partial(search, names[at]) for at in drawn})

    # With a column of 0 and 1 for each class, a node's mean target is its classes' shares.
    targets = y[:, None] == np.unique(y) if by_class else y[:, None]
    matrix = np.array(list(table.values()), dtype=object).T
    root = grow(matrix, targets.astype(float), find, max_depth, min_leaf)
    annotate(root, table, y, measure)
    for feature, order in orders.items():
        name_levels(root, feature, order)
    return root


def _standardised(y: np.ndarray) -> np.ndarray:
    """So that neither the target's offset nor its unit decides which gains tie."""
    residuals = y - y.mean()
    return residuals / (residuals.std() or 1)
