"""Shapley values, by their definition, for any model of a few columns."""

from collections.abc import Callable
from itertools import combinations
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from .base import TreeModel
from .columns import as_grid
from .explain import Explanation, labelled

MOST_COLUMNS = 12  # each one more doubles the work
BATCH = 2**16  # the most rows that are made and predicted at once

Grid: TypeAlias = pd.DataFrame | np.ndarray
Predict = Callable[[Grid], np.ndarray]


def mean_over_orders(value: Callable, n_columns: int) -> list:
    """Each column's marginal contribution, averaged over all orders."""
    means = []
    for column in range(n_columns):
        others, by_place = set(range(n_columns)) - {column}, []
        for place in range(n_columns):
            coalitions = map(set, combinations(others, place))
            added = [value(known | {column}) - value(known) for known in coalitions]
            by_place.append(np.mean(added, axis=0))
        means.append(np.mean(by_place, axis=0))
    return means


def shapley_values(model: Any, X: Any, background: Any) -> Explanation:
    """Each row's prediction as the background's mean prediction plus each column's Shapley value.

    A coalition's value is the mean prediction over the background, with the coalition's columns
    set to the row's own. These are the shap package's "interventional" values, with no sampling.
    They describe the model, and say nothing of causes.

    Explaining one row of p columns takes up to 2^p predictions for each background row, so more
    than 12 columns are refused. The predictions are made in batches, in bounded memory.

    Args:
        model: A fitted regressor, or a classifier with class scores: rfteach's, or any with
            scikit-learn's interface, such as a pipeline.
        X: The rows to explain.
        background: The rows to compare them with, with the same columns. Every one is used, so
            give a sample: 100 training rows is usual.

    Returns:
        An `Explanation`, which unpacks as the base and the contributions, as `explain` gives.

    Example:
        >>> X = [[0, 0], [0, 1], [1, 0], [1, 1]]
        >>> tree = rf.TreeRegressor().fit(X, [0, 0, 0, 8])
        >>> base, values = rf.shapley_values(tree, [[1, 1]], background=X)
        >>> base, values.to_dict("records")
        (2.0, [{'x0': 3.0, 'x1': 3.0}])
    """
    predict, classes = _predictor(model)
    X, background = _tables(X, background)
    rows, n_columns = X, X.shape[1]
    names = [f"x{column}" for column in range(n_columns)]
    if isinstance(model, TreeModel):
        rows, background, names = model.encode(X), model.encode(background), model.columns_.names
    step, parts = BATCH >> n_columns, []
    for start in range(0, len(rows), step):
        values = coalition_values(predict, rows[start : start + step], background)
        parts.append(np.stack(mean_over_orders(by_coalition(values), n_columns), axis=1))
    return labelled(values[0, 0], np.concatenate(parts), X, names, classes)


def coalition_values(predict: Predict, rows: Grid, background: Grid) -> np.ndarray:
    """Coalitions by rows by classes. Bit j of a coalition's number says if it knows column j."""
    n_rows, n_background, n_columns = len(rows), len(background), rows.shape[1]
    step, total = max(1, (BATCH >> n_columns) // n_rows), np.zeros(())
    for start in range(0, n_background, step):
        total = total + _summed(predict, _stacked(rows, background[start : start + step]), n_rows)
    return total / n_background


def by_coalition(values: np.ndarray) -> Callable[[set[int]], Any]:
    """Those values, as a function of the set of known columns."""
    return lambda known: values[sum(1 << column for column in known)]


def _summed(predict: Predict, pool: Grid, n_rows: int) -> np.ndarray:
    """The pool's first rows are explained, and the predictions are summed over its others."""
    bits = 1 << np.arange(pool.shape[1])
    codes = np.column_stack([pd.factorize(cells)[0] for _, cells in pd.DataFrame(pool).items()])
    own, other = codes[:n_rows, None], codes[None, n_rows:]
    differing = ((own != other) | (own < 0)) @ bits  # None and NaN share the code -1
    # Knowing a column on which two rows agree changes nothing, so one prediction serves for both.
    every = np.arange(2 ** len(bits))
    stand_in = differing[:, :, None] & every  # rows by background rows by coalitions
    row, donor, coalition = np.nonzero(stand_in == every)
    source = np.where(coalition[:, None] & bits, row[:, None], n_rows + donor[:, None])
    said = predict(_gathered(pool, source))
    scores = np.zeros((*stand_in.shape, said.shape[1]))
    scores[row, donor, coalition] = said
    return np.take_along_axis(scores, stand_in[..., None], axis=2).sum(axis=1).swapaxes(0, 1)


def _stacked(rows: Grid, background: Grid) -> Grid:
    if isinstance(rows, np.ndarray):
        return np.concatenate([rows, background])
    pool = pd.concat([rows, background], ignore_index=True)
    # Categories that differ between the two come out as plain values.
    lost = rows.select_dtypes("category").columns.difference(pool.select_dtypes("category").columns)
    return pool.astype(dict.fromkeys(lost, "category"))


def _gathered(pool: Grid, source: np.ndarray) -> Grid:
    """New rows, each cell of which comes from the pool's row that `source` names."""
    if isinstance(pool, np.ndarray):
        return np.take_along_axis(pool, source, axis=0)
    columns = [pool.iloc[rows, j].reset_index(drop=True) for j, rows in enumerate(source.T)]
    return pd.concat(columns, axis=1)


def _predictor(model: Any) -> tuple[Predict, np.ndarray | None]:
    """What gives rows by classes (one, for regression); and the classes, if there are any."""
    kind = type(model).__name__
    if isinstance(model, type) or not hasattr(model, "predict"):
        raise ValueError(f"model must be a fitted classifier or regressor, not a {kind}")
    if isinstance(model, BaseEstimator):
        check_is_fitted(model)
    classes = getattr(model, "classes_", None)
    if isinstance(model, TreeModel):
        return model._score_matrix, classes
    by_class = classes is not None
    if by_class and not hasattr(model, "predict_proba"):
        raise ValueError(f"This {kind} has no predict_proba, so it has no scores to explain")
    several = f"This {kind} predicts several targets. Give a model of one"
    if isinstance(classes, list) and np.ndim(classes[0]):
        raise ValueError(several)

    def predict(rows: Grid) -> np.ndarray:
        said = model.predict_proba(rows) if by_class else model.predict(rows)
        scores = np.asarray(said, dtype=float).reshape(len(rows), -1)
        if not by_class and scores.shape[1] > 1:
            raise ValueError(several)
        return scores

    return predict, classes


def _tables(X: Any, background: Any) -> tuple[Grid, Grid]:
    """Both as tables of one kind, with the same few columns."""
    if isinstance(X, pd.Series):
        raise ValueError("X must be a table. For one row, use two brackets: X.iloc[[0]]")
    X = as_grid(X)
    if X.shape[1] > MOST_COLUMNS:
        raise ValueError(
            f"X has {X.shape[1]:,} columns. Exact Shapley values double in cost with each, so the "
            f"limit is {MOST_COLUMNS}. For more, use rf.explain or the shap package"
        )
    try:
        background = as_grid(background)
    except (TypeError, ValueError) as error:
        raise ValueError("background must be a table of one or more rows") from error
    if isinstance(X, pd.DataFrame) != isinstance(background, pd.DataFrame):
        raise ValueError("X and background must both be DataFrames, or both be arrays")
    if background.shape[1] != X.shape[1]:
        raise ValueError(f"X has {X.shape[1]} columns but background has {background.shape[1]}")
    if list(getattr(X, "columns", [])) != list(getattr(background, "columns", [])):
        raise ValueError("background must have the same columns as X, in the same order")
    return X, background
