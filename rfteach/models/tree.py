"""One decision tree, as a scikit-learn estimator."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from ..docstrings import with_args
from ..node import Node
from . import parameters
from .base import Classifier, Regressor, TreeModel
from .engine.batches import grow_trees
from .paths import visits
from .tree_text import as_rules


class Tree(TreeModel):
    """What the classifier and the regressor share."""

    def fit(self, X: Any, y: Any) -> Self:
        """Grow the tree on all the rows `X` and their targets `y`, and return it."""
        matrix, targets, settings = self._begin_fit(X, y)
        self.trees_ = grow_trees(matrix, self.columns_.is_level, targets, settings, [self.seed_])
        return self

    def apply(self, X: Any) -> np.ndarray:
        """The number of the leaf that each row of `X` reaches."""
        matrix = self.encode(X)
        return self.trees_.leaves(0, matrix).astype(np.intp)

    def decision_path(self, X: Any) -> sparse.csr_matrix:
        """A sparse matrix of the rows of `X` by nodes, with 1 where the row passes through."""
        matrix = self.encode(X)
        return visits(self.trees_, matrix)

    @property
    def root_(self) -> Node:
        """The tree as linked nodes, to read, draw or walk."""
        check_is_fitted(self)
        return self.trees_.root(0, self.columns_)

    def rules(self) -> str:
        """The tree as a text of if/else rules."""
        return as_rules(self.root_, getattr(self, "classes_", None))

    def get_n_leaves(self) -> int:
        """How many leaves the tree has."""
        check_is_fitted(self)
        return int(self.trees_.is_leaf.sum())

    def get_depth(self) -> int:
        """The most questions that any row is asked."""
        check_is_fitted(self)
        is_leaf, left = self.trees_.is_leaf, self.trees_.nodes["left"]
        depth, nodes = 0, np.array([0])
        while len(parents := nodes[~is_leaf[nodes]]):
            depth, nodes = depth + 1, np.concatenate([left[parents], left[parents] + 1])
        return depth


@with_args(parameters.CLASSIFIER)
@dataclass(eq=False, repr=False, kw_only=True)
class TreeClassifier(Classifier, Tree):
    """A decision tree for two or more classes, from numbers, text, categories and gaps.

    Attributes:
        classes_: The labels, sorted.

    Example:
        >>> loans = rf.datasets.load("loans")
        >>> tree = rf.TreeClassifier(max_depth=1).fit(loans.X[["income"]], loans.y)
        >>> print(tree.root_.question)
        income <= 58500
    """

    criterion: str = "gini"
    max_depth: int | None = None
    min_samples_split: float = 2
    min_samples_leaf: int = 1
    max_features: float | str | None = None
    random_state: Any = None


@with_args(parameters.REGRESSOR)
@dataclass(eq=False, repr=False, kw_only=True)
class TreeRegressor(Regressor, Tree):
    """A decision tree that predicts a number, as the mean of the training targets in a leaf.

    Example:
        >>> tree = rf.TreeRegressor(max_depth=1).fit([[1], [2], [8], [9]], [10, 20, 70, 90])
        >>> tree.predict([[0], [100]]).tolist()
        [15.0, 80.0]
    """

    criterion: str = "squared_error"
    max_depth: int | None = None
    min_samples_split: float = 2
    min_samples_leaf: int = 1
    max_features: float | str | None = None
    random_state: Any = None
