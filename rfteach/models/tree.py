"""One decision tree, as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from ..node import Node
from .base import Classifier, Regressor, TreeModel
from .growth import grow_trees
from .paths import visits
from .rules import as_rules


class Tree(TreeModel):
    """What the classifier and the regressor share."""

    def fit(self, X: Any, y: Any) -> Self:
        """Grow the tree on every row of X."""
        matrix, targets, rules = self._begin_fit(X, y)
        self.trees_ = grow_trees(matrix, self.columns_.is_level, targets, rules, [self.seed_])
        return self

    def apply(self, X: Any) -> np.ndarray:
        """The number of the leaf that each row reaches."""
        matrix = self.encode(X)
        return self.trees_.leaves(0, matrix).astype(np.intp)

    def decision_path(self, X: Any) -> sparse.csr_matrix:
        """Rows by nodes, with 1 where the row passes through. Nodes are numbered as in `apply`."""
        matrix = self.encode(X)
        return visits(self.trees_, matrix)

    @property
    def root_(self) -> Node:
        """The tree as linked nodes, to read, draw or walk."""
        check_is_fitted(self)
        return self.trees_.root(0, self.columns_)

    def rules(self) -> str:
        """The tree as plain if/else rules."""
        return as_rules(self.root_, getattr(self, "classes_", None))

    def get_n_leaves(self) -> int:
        """How many leaves the tree has."""
        check_is_fitted(self)
        return int(self.trees_.is_leaf.sum())

    def get_depth(self) -> int:
        """The most questions that any row is asked."""
        check_is_fitted(self)
        asks, left = ~self.trees_.is_leaf, self.trees_.nodes["left"]
        depth, level = 0, np.array([0])
        while len(lefts := left[level[asks[level]]]):
            depth, level = depth + 1, np.concatenate([lefts, lefts + 1])
        return depth


class TreeClassifier(Classifier, Tree):
    """A tree for two or more classes. X may hold numbers, text, categories and gaps.

    `criterion` is "gini" or "entropy". The other options are those of `ForestClassifier`.
    Features are tried in random order, so `random_state` settles ties. It also steers the
    order that the tree gives to a column's levels.
    """

    def __init__(
        self,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: int = 1,
        max_features: float | str | None = None,
        random_state: Any = None,
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.random_state = random_state


class TreeRegressor(Regressor, Tree):
    """A tree that predicts a number. Its options are those of `ForestRegressor`."""

    def __init__(
        self,
        *,
        criterion: str = "squared_error",
        max_depth: int | None = None,
        min_samples_split: float = 2,
        min_samples_leaf: int = 1,
        max_features: float | str | None = None,
        random_state: Any = None,
    ) -> None:
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_split = min_samples_split
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.random_state = random_state
