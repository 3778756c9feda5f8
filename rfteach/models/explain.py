"""Which columns a fitted tree or forest leans on: for each row, and over many rows."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.metrics import r2_score

from ..steps import importance
from ..steps.inputs import as_labels, as_numbers, check_choice, check_whole
from ..steps.metrics import roc_auc
from ..steps.voting import winner
from .base import Classifier, TreeModel, class_positions
from .forest import Forest
from .trees import Trees


class Explanation(NamedTuple):
    """`base` plus a row of `contributions` adds up to that row's prediction.

    A classifier has both for each class: `base[label]` and `contributions[label]`.
    """

    base: float | pd.Series
    contributions: pd.DataFrame


def explain(model: TreeModel, X: Any) -> Explanation:
    """Each row's score as the roots' value plus what each column's questions added to it.

    Every step from a node to its child changes the value, and the change is credited to the
    column that was asked about. Under hard voting a node's value is its ballot.
    """
    matrix, trees = _encoded(model, X)
    total = np.zeros((*matrix.shape, trees.values.shape[1]))  # rows by columns by classes
    for tree in range(len(trees)):
        _add_paths(trees[tree], matrix, total)
    total /= len(trees)
    base = trees.values[trees.starts[:-1]].mean(axis=0)
    rows, names = X.index if isinstance(X, pd.DataFrame) else None, _names(model, X)
    if not isinstance(model, Classifier):
        return Explanation(float(base[0]), pd.DataFrame(total[:, :, 0], rows, names))
    columns = pd.MultiIndex.from_product([model.classes_, names])
    by_class = total.transpose(0, 2, 1).reshape(len(matrix), -1)
    return Explanation(pd.Series(base, model.classes_), pd.DataFrame(by_class, rows, columns))


def _add_paths(tree: Trees, matrix: np.ndarray, total: np.ndarray) -> None:
    """Let all the rows climb from their leaves to the root together, one step at a time."""
    asks = np.flatnonzero(~tree.is_leaf)
    left, parent = tree.nodes["left"][asks], np.zeros(len(tree.nodes), np.intp)
    parent[left] = parent[left + 1] = asks
    feature, change = tree.nodes["feature"][parent], tree.values - tree.values[parent]
    cells = total.reshape(-1, total.shape[2])  # a view; one index is quicker than two
    at, first_cell = tree.leaves(0, matrix), np.arange(len(matrix)) * matrix.shape[1]
    while (climbing := at > 0).any():
        at, first_cell = at[climbing], first_cell[climbing]
        cell = first_cell + feature[at]
        cells[cell] = cells.take(cell, axis=0) + change.take(at, axis=0)
        at = parent[at]


def permutation_importance(
    model: TreeModel, X: Any, y: Any, scoring: str | None = None, repeats: int = 5, seed: int = 0
) -> pd.DataFrame:
    """How far the model's score falls when one column is shuffled: repeats by columns.

    Give it held-out rows. `scoring` is "accuracy" (the default) or "roc_auc" for classes, where
    many classes take the mean of one against the rest, and "r2" for regression.
    """
    check_whole("seed", seed, least=0)
    (matrix, trees), y = _encoded(model, X), as_labels(y, "y")
    if len(matrix) != len(y):
        raise ValueError(f"X has {len(matrix)} rows but y has {len(y)}")
    if len(pd.unique(y)) < 2:
        raise ValueError("y must hold at least two different values")
    if isinstance(model, Classifier):
        check_choice("scoring", scoring, (None, "accuracy", "roc_auc"))
        truth = class_positions(model.classes_, y, "model")
    else:
        check_choice("scoring", scoring, (None, "r2"))
        truth = as_numbers("y", y)

    unshuffled, gaps = trees.mean(matrix), np.isnan(matrix)

    def score(table: Any) -> float:
        table, scores = np.asarray(table), unshuffled.copy()
        changed = ((table != matrix) & ~(np.isnan(table) & gaps)).any(axis=1)
        scores[changed] = trees.mean(table[changed])  # a shuffle hands many rows their own value
        if not isinstance(model, Classifier):
            return float(r2_score(truth / trees.unit, scores[:, 0] / trees.unit))
        if scoring == "roc_auc":
            classes = [1] if model.n_classes_ == 2 else np.unique(truth).tolist()
            return float(np.mean([roc_auc(truth == k, scores[:, k]) for k in classes]))
        return float(np.mean(winner(scores) == truth))

    falls = importance.permutation_importance(score, matrix, repeats, seed)
    return falls.set_axis(_names(model, X), axis="columns")


def _encoded(model: TreeModel, X: Any) -> tuple[np.ndarray, Trees]:
    """The table as the trees read it, and the trees as they vote."""
    if not isinstance(model, TreeModel):
        raise ValueError(f"model must be an rfteach tree or forest, not a {type(model).__name__}")
    return model.encode(X), model._voters() if isinstance(model, Forest) else model.trees_


def _names(model: TreeModel, X: Any) -> Any:
    return X.columns if isinstance(X, pd.DataFrame) else model.columns_.names
