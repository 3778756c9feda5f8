"""Look through a model's parts, and refuse trees that scikit-learn's compiled code would trust."""

import io
import pickle
from types import FunctionType, MethodType
from typing import Any

import numpy as np
from sklearn.ensemble._forest import BaseForest
from sklearn.tree import BaseDecisionTree
from sklearn.tree._tree import Tree


def contents(model: Any) -> list[Any]:
    """Every object inside a model. A pickler knows how to reach them all; nothing is kept of it."""
    found = []

    class Walker(pickle.Pickler):
        def persistent_id(self, part: Any) -> int | None:
            found.append(part)
            is_numbers = isinstance(part, np.ndarray) and not part.dtype.hasobject
            return 0 if is_numbers or isinstance(part, Tree | type | FunctionType) else None

    Walker(io.BytesIO()).dump(model)
    return found


def check_trees(parts: list[Any]) -> None:
    """Refuse these parts of a model, unless every walk of every tree stays in bounds and ends."""
    for part in parts:
        if isinstance(part, BaseForest) and hasattr(part, "estimators_"):
            check_forest(part)
        elif isinstance(part, BaseDecisionTree) and hasattr(part, "tree_"):
            _check_tree(part, getattr(part, "n_features_in_", 0))
        elif isinstance(part, MethodType):
            # It could stand in for the check of X's width, or call a tree that no estimator owns.
            _need(False, "it holds a method where data should be")


def check_forest(forest: Any) -> None:
    """A forest checks the width of X once, and its trees then check nothing."""
    _need(len(forest.estimators_), "a forest has no trees")
    for member in forest.estimators_:
        _need(isinstance(member, BaseDecisionTree), "a forest holds something that is no tree")
        _check_tree(member, getattr(forest, "n_features_in_", 0))


def _check_tree(estimator: Any, width: int) -> None:
    tree = getattr(estimator, "tree_", None)
    if not isinstance(tree, Tree) or not 0 < tree.node_count == tree.capacity:
        # Before any array is read, since `node_count` is taken for their length.
        raise ValueError("The model is damaged: a tree's count of nodes is wrong")
    _need(isinstance(width, int | np.integer) and width > 0, "its count of columns is missing")
    left, right, at = tree.children_left, tree.children_right, np.arange(tree.node_count)
    asks = left != -1
    children = np.concatenate([left[asks], right[asks]])
    _need(np.array_equal(np.sort(children), at[1:]), "a node has no parent, or two")
    _need((np.minimum(left, right) > at)[asks].all(), "a node's children are out of place")
    asked = tree.feature[asks]
    _need(((asked >= 0) & (asked < width)).all(), "a node asks about a column that is not there")


def _need(condition: object, otherwise: str) -> None:
    if not condition:
        raise ValueError(f"The model is damaged: {otherwise}")
