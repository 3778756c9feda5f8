"""What trees and forests share as scikit-learn estimators: options, input checks, answers."""

import math
from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from ..inputs import (
    as_labels,
    as_numbers,
    check_choice,
    check_fraction,
    check_whole,
    column_names,
)
from ..steps.sampling import features_per_split
from ..steps.voting import winner
from .columns import Columns, as_grid
from .engine import records
from .engine.arrays import Trees
from .paths import contributions


def class_positions(classes: np.ndarray, y: np.ndarray, owner: str) -> np.ndarray:
    """Each label's position among the classes that `owner` was fitted on."""
    positions = pd.Index(classes).get_indexer(y)
    if (positions < 0).any():
        raise ValueError(f"y holds {y.tolist()[positions.argmin()]!r}, which the {owner} never saw")
    return positions


class TreeModel(BaseEstimator):
    """A model made of `trees_`, grown on a table with these `columns_`.

    Each estimator is a dataclass of its parameters, which leaves `==` and `repr` to scikit-learn.
    """

    _criteria: dict[str, int]
    criterion: str
    max_depth: int | None
    min_samples_split: float
    min_samples_leaf: int
    max_features: float | str | None
    random_state: Any
    trees_: Trees

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "trees_")

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each feature's share of draws times gain, summed over all the trees."""
        check_is_fitted(self)
        return self.trees_.importances()

    def encode(self, X: Any) -> np.ndarray:
        """`X`, checked against the training columns, as the float matrix that `trees_` reads."""
        check_is_fitted(self)
        X = as_grid(X)
        names = self.columns_.names
        given = [] if isinstance(X, np.ndarray) else column_names(X)
        if given != names and len(given) == len(names) and set(given) == set(names):
            moved = [name for name, usual in zip(given, names, strict=True) if name != usual]
            raise ValueError(
                "The feature names should match those that were passed during fit.\n"
                "Feature names must be in the same order as they were in fit.\n"
                f"Out of place: {', '.join(moved)}"
            )
        as_trained = given == names if given else not hasattr(self, "feature_names_in_")
        if not as_trained or X.shape[1] != self.n_features_in_:
            validate_data(self, X, reset=False, skip_check_array=True)
        return self.columns_.encode(X)

    def _begin_fit(self, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray, records.Settings]:
        """Forget any earlier fit; check the options and the table; encode them for the engine."""
        for name in [name for name in vars(self) if name.endswith("_") and name[0] != "_"]:
            delattr(self, name)
        check_choice("criterion", self.criterion, self._criteria)
        check_whole("min_samples_leaf", self.min_samples_leaf, least=1)
        if self.max_depth is not None:
            check_whole("max_depth", self.max_depth, least=1)
        X = as_grid(X)
        self.columns_ = Columns.of(X)
        validate_data(self, X, y, skip_check_array=True)
        self.max_features_ = self._features_tried()
        self.seed_ = self._seed()
        if isinstance(y, list | tuple) and np.ndim(y) == 1:
            as_labels(y, "y")  # before NumPy turns a NaN among text into "nan"
        targets = self._targets(column_or_1d(y, warn=True))
        limits = self.max_depth or math.inf, self.min_samples_leaf, self._min_split(len(targets))
        depth, leaf, split = (int(min(limit, 2**31)) for limit in limits)
        criterion = self._criteria[self.criterion]
        settings = records.Settings(criterion, depth, leaf, self.max_features_, split)
        return self.columns_.encode(X), targets, settings

    def _min_split(self, n_rows: int) -> int:
        if isinstance(self.min_samples_split, Integral):
            check_whole("min_samples_split", self.min_samples_split, least=2)
            return int(self.min_samples_split)
        check_fraction("min_samples_split", self.min_samples_split, allow_zero=False)
        return max(2, math.ceil(self.min_samples_split * n_rows))

    def _features_tried(self) -> int:
        asked, p = self.max_features, self.n_features_in_
        if asked is None or isinstance(asked, str):
            counts = {"sqrt": features_per_split(0, p), "log2": max(1, int(math.log2(p))), None: p}
            check_choice("max_features", asked, counts)
            return counts[asked]
        if isinstance(asked, Integral):
            check_whole("max_features", asked, least=1)
            if asked > p:
                raise ValueError(f"max_features is {asked}, but X has n_features = {p}")
            return int(asked)
        check_fraction("max_features", asked)
        return features_per_split(asked, p, regression=isinstance(self, RegressorMixin))

    def _seed(self) -> int:
        if self.random_state is None or isinstance(self.random_state, np.random.RandomState):
            return int(check_random_state(self.random_state).randint(2**31 - 1))
        check_whole("random_state", self.random_state)
        return int(self.random_state)

    def _targets(self, y: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def _scores(self, X: Any) -> np.ndarray:
        return self._score_matrix(self.encode(X))

    def _score_matrix(self, matrix: np.ndarray) -> np.ndarray:
        """The scores of encoded rows: rows by classes (one, for regression)."""
        return self._voters().mean(matrix)

    def _scores_with(self, matrix: np.ndarray) -> Callable[[int], Callable[..., np.ndarray]]:
        """For a column, and then for a shuffle of it, those scores again."""
        return self._voters().means_with(matrix)

    def _explain_matrix(self, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Those scores as a base, plus contributions: rows by columns by classes."""
        return contributions(self._voters(), matrix)

    def _voters(self) -> Trees:
        """The trees as they vote."""
        return self.trees_


class Classifier(ClassifierMixin, TreeModel):
    """A model whose leaves hold class shares."""

    _criteria = {"gini": records.GINI, "entropy": records.ENTROPY, "log_loss": records.ENTROPY}  # noqa: RUF012

    def predict_proba(self, X: Any) -> np.ndarray:
        """The scores of the rows `X`, rows by `classes_`. A row's scores add up to 1."""
        return self._scores(X)

    def predict(self, X: Any) -> np.ndarray:
        """For each row of `X`, the class with the highest score; on a tie, the first."""
        best = winner(self._scores(X))
        return self.classes_[best]

    def _targets(self, y: np.ndarray) -> np.ndarray:
        as_labels(y, "y")
        try:
            self.classes_, codes = np.unique(y, return_inverse=True)
        except TypeError:
            raise ValueError("y mixes text with other kinds of label") from None
        self.n_classes_ = len(self.classes_)
        if y.dtype.kind not in "biu" and not isinstance(y[0], str | bool):
            if y.dtype.kind == "f":
                as_numbers("y", y)
            check_classification_targets(y)  # refuses a continuous target
        return codes


class Regressor(RegressorMixin, TreeModel):
    """A model whose leaves hold means."""

    _criteria = {"squared_error": records.SQUARED_ERROR}  # noqa: RUF012

    def predict(self, X: Any) -> np.ndarray:
        """The predicted number for each row of `X`."""
        return self._scores(X)[:, 0]

    def _targets(self, y: np.ndarray) -> np.ndarray:
        targets = as_labels(as_numbers("y", y), "y")
        if np.abs(targets).max() > 1e300:
            raise ValueError("y holds a number beyond 1e300, too large to add up over the trees")
        return targets
