"""Which columns a fitted model leans on: for each row, and over many rows."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..inputs import as_labels, as_numbers, check_choice, check_whole
from ..steps import importance
from ..steps.metrics import roc_auc
from ..steps.voting import winner
from .base import Classifier, TreeModel, class_positions


class Explanation(NamedTuple):
    """`base` plus a row of `contributions` adds up to that row's prediction.

    Attributes:
        base: The mean value of the trees' roots or, for Shapley values, the background's mean
            prediction. A classifier's is a Series, by class.
        contributions: A DataFrame of rows by columns. A classifier has one for each class, as
            `contributions[label]`.
    """

    base: float | pd.Series
    contributions: pd.DataFrame


def explain(model: TreeModel, X: Any) -> Explanation:
    """Each row's score as the roots' value plus what each column's questions added to it.

    Every step from a node to its child changes the value, and the change is credited to the column
    that was asked about. Under hard voting a node's value is its ballot.

    A jungle weighs its members' contributions as it weighs their scores, and an engineered column's
    credit goes half to each of the two it was made from. Under "majority", what counting picks adds
    to the members' mean is shared out by the size of the contributions.

    Args:
        model: A fitted tree, forest or jungle.
        X: The rows to explain.

    Returns:
        An `Explanation`, which unpacks as the base and the contributions.

    Example:
        >>> tree = rf.TreeRegressor(max_depth=1).fit([[1], [2], [8], [9]], [10, 20, 70, 90])
        >>> base, contributions = rf.explain(tree, [[9]])
        >>> base, contributions.to_dict("records")
        (47.5, [{'x0': 32.5}])
    """
    matrix = _encoded(model, X)
    base, total = model._explain_matrix(matrix)
    return labelled(base, total, X, model.columns_.names, getattr(model, "classes_", None))


def labelled(base: np.ndarray, parts: np.ndarray, X: Any, names: Any, classes: Any) -> Explanation:
    """`parts` is rows by columns by classes. `names` serve unless `X` has names of its own."""
    rows, names = (X.index, X.columns) if isinstance(X, pd.DataFrame) else (None, names)
    if classes is None:
        return Explanation(float(base[0]), pd.DataFrame(parts[:, :, 0], rows, names))
    columns = pd.MultiIndex.from_product([classes, names])
    by_class = parts.transpose(0, 2, 1).reshape(len(parts), -1)
    return Explanation(pd.Series(base, classes), pd.DataFrame(by_class, rows, columns))


def permutation_importance(
    model: TreeModel, X: Any, y: Any, scoring: str | None = None, repeats: int = 5, seed: int = 0
) -> pd.DataFrame:
    """How far a model's score falls when one column is shuffled.

    Args:
        model: A fitted tree, forest or jungle. A jungle's engineered columns are made afresh from
            the shuffled one.
        X: Rows that the model was not fitted on.
        y: Their targets.
        scoring: For classes, "accuracy" (the default) or "roc_auc", where many classes take the
            mean of one against the rest. For regression, "r2".
        repeats: How many times each column is shuffled.
        seed: The seed of the shuffles.

    Returns:
        A DataFrame of the falls, repeats by columns.
    """
    check_whole("repeats", repeats, least=1)
    check_whole("seed", seed, least=0)
    matrix, y = _encoded(model, X), as_labels(y, "y")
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

    def metric(scores: np.ndarray) -> float:
        if not isinstance(model, Classifier):
            targets, predictions = truth / model.trees_.unit, scores[:, 0] / model.trees_.unit
            return float(1 - np.mean((targets - predictions) ** 2) / targets.var())
        if scoring == "roc_auc":
            classes = [1] if model.n_classes_ == 2 else np.unique(truth).tolist()
            scores = scores.round(12)  # so that the order of a sum settles no tie
            return float(np.mean([roc_auc(truth == k, scores[:, k]) for k in classes]))
        return float(np.mean(winner(scores) == truth))

    rng, scores_with = np.random.default_rng(seed), model._scores_with(matrix)

    def falls(column: int) -> list[float]:
        """The step is given this column alone, so that no shuffle copies the table."""
        scores = scores_with(column)
        return importance.permutation_importance(
            lambda alone: metric(scores(alone[:, 0])), matrix[:, [column]], rng, repeats
        )

    by_column = [falls(column) for column in range(matrix.shape[1])]
    names = X.columns if isinstance(X, pd.DataFrame) else model.columns_.names
    return pd.DataFrame(np.transpose(by_column), columns=names)


def _encoded(model: TreeModel, X: Any) -> np.ndarray:
    if not isinstance(model, TreeModel):
        kind = type(model).__name__
        raise ValueError(f"model must be an rfteach tree, forest or jungle, not a {kind}")
    return model.encode(X)
