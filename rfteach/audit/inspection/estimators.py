"""Any estimator as a subject. The forests that we can read are found inside their wrappers."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, is_regressor
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble._forest import BaseForest
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import check_cv
from sklearn.model_selection._search import BaseSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import TargetEncoder

from ...inputs import to_pandas
from ...models import forest, tree
from ...models.columns import Columns
from ...models.jungle import JungleClassifier
from ...tables.options import ReadOptions
from ...tables.table import Source, Table, open_table
from ...tables.values import listed
from ...training.names import says_identifier
from .. import crashes
from .contents import check_forest, contents
from .fitted import Answers, Fitted
from .forests import Forest, OurEstimator, Prepare, ScikitForest
from .rows import Rows, gather, typed

CROSS_FITTED = "Its TargetEncoder gave the training rows values that the model does not keep."
NO_FOLDS = "Each forest grew on a fold of the rows, and the model does not record which."


class Estimator(Fitted):
    """Anything with `predict` or `predict_proba`."""

    def __init__(self, model: Any, train: Source, target: str, test: Source | None) -> None:
        self.model, self.target, self.name = model, target, type(model).__name__
        can_predict = hasattr(model, "predict") or hasattr(model, "predict_proba")
        if isinstance(model, type) or not can_predict:
            kind = f"the class {model.__name__}" if isinstance(model, type) else self.name
            raise ValueError(f"The model must be fitted, and able to predict, not {kind}")
        self.names = list(getattr(model, "feature_names_in_", []))
        self.takes_array = not self.names and hasattr(model, "n_features_in_")
        self.levels, self.text_columns = _levels(model)

        table = self._open(train)
        self.names = self.names or self._columns_in_order(table)
        self.classes = _classes(model, table, target)
        self.table = self._rows(train, table)
        self.answers(self.table.X)  # a table that the model cannot take is bad input
        if test is not None:
            try:
                self.given_test = self._rows(test, self._open(test))
                self.test_answers  # noqa: B018
            except ValueError as error:
                raise ValueError(f"In the test table: {error}") from None

        try:
            self.known_forests = list(self._forests(model, self._as_given))
        except AttributeError as error:
            raise ValueError(f"The model is damaged, or from an old library: {error}") from None
        if self.known_forests:
            self.calibrator = bool(self.calibrator)
            inner = self.known_forests[0].kind
            self.name += f" around {inner}" * (inner != self.name)

    def _open(self, source: Source) -> Table:
        return open_table(source, ReadOptions(self.text_columns, wanted=[self.target, *self.names]))

    def _columns_in_order(self, table: Table) -> list[str]:
        """For a model that knows no names: all but the target and, if need be, identifiers."""
        names = [column.name for column in table if column is not table[self.target]]
        wanted = getattr(self.model, "n_features_in_", len(names))
        for chosen in names, [name for name in names if not says_identifier(name)]:
            if len(chosen) == wanted:
                return chosen
        raise ValueError(
            f"The model takes {wanted} columns, whose names it does not know, but besides the"
            f" target the table has {len(names)}: {listed(names)}"
        )

    def _rows(self, source: Source, table: Table) -> Rows:
        is_frame, X = isinstance(to_pandas(source), pd.DataFrame), {}
        for name in self.names:
            column, is_text = table[name], name in self.text_columns
            X[name] = column.cells.array if is_frame else typed(table, column, self.levels, is_text)
        return gather(table, pd.DataFrame(X), self.target, self.classes)

    def _as_given(self, X: pd.DataFrame) -> Any:
        return X.to_numpy() if self.takes_array else X

    def answers(self, X: pd.DataFrame) -> Answers:
        p = self._ask("predict_proba", X, max(len(self.classes), 1)) if self.classes else None
        said = self._ask("predict", X, 1)
        if said is None:
            assert p is not None
            return Answers(p.argmax(axis=1), p)
        if not self.classes:
            return Answers(said[:, 0].astype(float))
        guess = pd.Index(self.classes, dtype=object).get_indexer(said[:, 0].astype(object))
        if (guess < 0).any():
            odd = said[:, 0].tolist()[guess.argmin()]
            raise ValueError(f"The model predicts {odd!r}, which is none of the classes")
        return Answers(guess, p)

    def _ask(self, method: str, X: pd.DataFrame, width: int) -> np.ndarray | None:
        if not hasattr(self.model, method):
            return None
        try:
            with warnings.catch_warnings(action="ignore"):
                said = np.asarray(getattr(self.model, method)(self._as_given(X)))
        except Exception as error:
            raise ValueError(f"The model cannot predict: {crashes.describe(error)}") from None
        if said.size != len(X) * width or len(said) != len(X) or pd.isna(said).any():
            raise ValueError(f"The model's {method} must give {width} value(s) a row, none missing")
        return said.reshape(len(X), width)

    def _forests(self, model: Any, prepare: Prepare) -> Iterator[Forest]:
        """Those inside this estimator. A subclass with a `fit` of its own may draw other bags."""
        if type(model) is Pipeline:
            steps = [step for _, step in model.steps[:-1] if step not in (None, "passthrough")]
            cross_fitted = any(isinstance(part, TargetEncoder) for part in _contents(steps))
            for found in self._forests(model.steps[-1][1], partial(_through, steps, prepare)):
                found.no_replay = found.no_replay or CROSS_FITTED * cross_fitted
                yield found
        elif isinstance(model, CalibratedClassifierCV):
            self.calibrator = True
            yield from self._calibrated(model, prepare)
        elif isinstance(model, FrozenEstimator):
            yield from self._forests(model.estimator, prepare)
        elif isinstance(model, BaseSearchCV):
            yield from self._forests(model.best_estimator_, prepare)
        elif isinstance(model, JungleClassifier):
            for name, member in model.members_.items():
                yield OurEstimator(member, lambda X, n=name: model.engineer(prepare(X))[n])  # type: ignore[misc]
        elif isinstance(model, forest.Forest | tree.Tree):
            yield OurEstimator(model, prepare)
        elif isinstance(model, BaseForest) and type(model).fit is BaseForest.fit:
            check_forest(model)
            yield ScikitForest(model, prepare)

    def _calibrated(self, model: Any, prepare: Prepare) -> Iterator[Forest]:
        inner = [each.estimator for each in model.calibrated_classifiers_]
        if len(inner) == 1 or isinstance(inner[0], FrozenEstimator):
            yield from self._forests(inner[0], prepare)
            return
        folds = _folds(model.cv, self.table)
        for at, estimator in enumerate(inner):
            for found in self._forests(estimator, prepare):
                if len(folds) == len(inner):
                    found.rows = folds[at]
                else:
                    found.rows, found.no_bags = np.arange(len(self.table)), NO_FOLDS
                yield found


def _through(steps: list[Any], prepare: Prepare, X: pd.DataFrame) -> Any:
    X = prepare(X)
    for step in steps:
        X = step.transform(X)
    return X


def _folds(cv: Any, table: Rows) -> list[np.ndarray]:
    """Each fold's training rows; none if they need groups, or differ from one call to the next."""
    with suppress(ValueError, IndexError), warnings.catch_warnings(action="ignore"):
        splitter = check_cv(cv, table.y, classifier=True)
        once, again = ([rows for rows, _ in splitter.split(table.X, table.y)] for _ in range(2))
        if all(map(np.array_equal, once, again)) and all(r.max() < len(table) for r in once):
            return once
    return []


def _contents(model: Any) -> list[Any]:
    with suppress(Exception):  # a user's step may hold anything, such as an open file
        return contents(model)
    return []


def _levels(model: Any) -> tuple[set[str], list[str]]:
    """The words that its encoders know, and the columns in which they know nothing but words."""
    known: list[tuple[str, Any]] = []
    for part in _contents(model) if isinstance(model, BaseEstimator) else []:
        if isinstance(part, Columns):
            known += part.levels.items()
        elif isinstance(part, BaseEstimator) and "categories_" in vars(part):
            names = getattr(part, "feature_names_in_", [""] * len(part.categories_))
            known += zip(names, part.categories_, strict=True)
    words = {level for _, levels in known for level in levels if isinstance(level, str)}
    return words, [name for name, levels in known if name and any(v in words for v in levels)]


def _classes(model: Any, table: Table, target: str) -> list[Any]:
    """Its own, or else the target's labels unless they are amounts."""
    if hasattr(model, "classes_"):
        if np.ndim(model.classes_[0]):
            raise ValueError("The model predicts several targets; inspect takes one")
        return np.asarray(model.classes_).tolist()
    column = table[target]
    if isinstance(model, BaseEstimator) and is_regressor(model):
        return []
    if column.is_numeric and not hasattr(model, "predict_proba"):
        return []
    labels = pd.Series(table.numbers(column) if column.is_numeric else column.cells)
    return sorted(labels.dropna().unique().tolist())
