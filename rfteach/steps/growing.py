"""The textbook tree: ask the best question, then do the same on each side."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .impurity import CRITERIA
from .inputs import Table, as_examples, check_choice
from .levels import order_levels
from .questions import Question
from .sampling import draw_features, feature_generator
from .splits import Split, best_split

# A column's levels and their places, with one more place at the end for any other level.
Order = tuple[Sequence[Any], np.ndarray]


@dataclass
class Node:
    """A group of draws and, unless it is a leaf, the question that divides it."""

    draws: int
    value: np.ndarray  # each class's share, or the mean as its only entry
    question: Question | None = None
    gain: float = 0.0
    children: tuple["Node", ...] = ()  # yes, then no
    rows: int | None = None  # how many distinct rows the draws are, where that is known

    def walk(self) -> Iterator["Node"]:
        """This node and all below it, yes before no."""
        waiting = [self]
        while waiting:
            node = waiting.pop()
            yield node
            waiting.extend(reversed(node.children))


def take(X: Table, rows: np.ndarray) -> Table:
    """These rows of the table."""
    return {feature: column[rows] for feature, column in X.items()}


def must_stop(y: np.ndarray, depth: int, max_depth: int | None, min_leaf: int) -> bool:
    """Deep enough, too few draws for two leaves, or pure."""
    return depth == max_depth or len(y) < 2 * min_leaf or bool(np.all(y == y[0]))


def grow(
    X: Table,
    y: np.ndarray,
    choose: Callable[[Table, np.ndarray, int], Split | None],
    leaf_value: Callable[[np.ndarray], np.ndarray],
    depth: int = 0,
) -> Node:
    """Divide the rows by the question that `choose` picks, until it picks none."""
    split = choose(X, y, depth)
    if split is None:
        return Node(len(y), leaf_value(y))
    yes = split.question.ask(X[split.question.feature])
    left = grow(take(X, yes), y[yes], choose, leaf_value, depth + 1)
    right = grow(take(X, ~yes), y[~yes], choose, leaf_value, depth + 1)
    return Node(len(y), leaf_value(y), split.question, split.gain, (left, right))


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


def name_levels(root: Node, feature: str, order: Order) -> None:
    """Turn each threshold on this feature's places into a question about its levels.

    It names only levels that can reach the node, and the side that an unseen level does not take.
    """
    levels, places = order
    unseen = len(levels)
    waiting = [(root, np.arange(len(places)))]  # a node, and the codes that can reach it
    while waiting:
        node, codes = waiting.pop()
        question, sides = node.question, (codes, codes)
        if question and question.feature == feature and question.kind == "<=":
            left = places[codes] <= question.value
            yes, no = sides = codes[left], codes[~left]
            negated = unseen in yes
            named = tuple(levels[code] for code in (no if negated else yes))
            node.question = Question(
                feature, "not in" if negated else "in", named, question.missing_left
            )
        waiting.extend(zip(node.children, sides, strict=False))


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
    classes, rng = np.unique(y), feature_generator(seed)
    rows = np.arange(len(y)) if bag is None else np.asarray(bag)
    if rows.shape != y.shape:
        raise ValueError(f"bag must hold a row number for each of the {len(y)} draws")
    distinct = np.unique(rows, return_index=True)[1]
    table, orders = order_columns(table, y, distinct, criterion != "squared_error", seed)

    def choose(X: Table, y: np.ndarray, depth: int) -> Split | None:
        if len(y) < min_split or must_stop(y, depth, max_depth, min_leaf):
            return None
        drawn = draw_features(X, n_features or len(X), rng)
        return best_split(drawn, y, CRITERIA[criterion], min_leaf)

    def leaf_value(y: np.ndarray) -> np.ndarray:
        if criterion == "squared_error":
            return np.array([y.mean()])
        return np.mean(y[:, None] == classes, axis=0)

    root = grow(table, y, choose, leaf_value)
    for feature, order in orders.items():
        name_levels(root, feature, order)
    return root


def path(node: Node, case: Mapping[str, Any]) -> list[Node]:
    """The nodes that one case passes, from the root to its leaf."""
    nodes = [node]
    while node.question is not None:
        yes = node.question.ask(case[node.question.feature])
        node = node.children[0 if yes else 1]
        nodes.append(node)
    return nodes


def predict(node: Node, X: Table) -> np.ndarray:
    """The value of the leaf that each row reaches: rows by classes."""
    values = np.tile(node.value, (len(next(iter(X.values()))), 1))
    if node.question is not None and len(values):
        yes = node.question.ask(X[node.question.feature])
        for child, side in zip(node.children, (yes, ~yes), strict=True):
            values[side] = predict(child, take(X, side))
    return values
