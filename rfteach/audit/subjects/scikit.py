"""scikit-learn's forest, as a subject."""

import warnings
from typing import Any

import numpy as np
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.frozen import FrozenEstimator
from sklearn.model_selection import train_test_split
from sklearn.tree import DecisionTreeClassifier

from ...node import Node
from ..protocol import Grown, Options, Subject, Trained, from_estimator, link


def linked(estimator: Any) -> Node:
    """One of scikit-learn's trees."""
    t = estimator.tree_
    return link(t.feature, t.threshold, t.children_left, t.children_right, t.value[:, 0, -1])


def library_tree(
    X: np.ndarray, y: np.ndarray, find_question: Any, max_depth: int | None, min_leaf: int
) -> Node:
    """A tree borrowed from scikit-learn, for the broken forest that does not grow its own."""
    tree = DecisionTreeClassifier(max_depth=max_depth, min_samples_leaf=min_leaf, random_state=0)
    return linked(tree.fit(X, y)) if len(set(y)) == 2 else Node(share=float(y[0]))


def default_features(p: int) -> int:
    """How many of p features its classifier tries, unless told otherwise."""
    return RandomForestClassifier(1).fit(np.eye(2, p), [0, 1]).estimators_[0].max_features_


class Scikit(Subject):
    """Its random forests, with `CalibratedClassifierCV` for Platt scaling."""

    name = "scikit-learn"
    declines = {  # noqa: RUF012
        **dict.fromkeys(("J38", "J39", "J43"), "It keeps no evidence; you work that out yourself."),
        **dict.fromkeys(
            ("J40", "J47", "J49"), "You choose whether to calibrate, and on which rows."
        ),
    }

    def _fit(self, X: np.ndarray, y: np.ndarray, options: Options, oob: bool = False) -> Any:
        forest = (RandomForestRegressor if options.regression else RandomForestClassifier)(
            options.tree_count,
            max_depth=options.max_depth,
            min_samples_leaf=options.min_leaf_size,
            max_samples=float(options.sample_fraction),
            oob_score=oob,
            random_state=options.seed,
            n_jobs=options.threads,
        )
        if options.feature_fraction:
            forest.set_params(max_features=float(options.feature_fraction))
        return forest.fit(X, y)

    def grow(self, X: np.ndarray, y: np.ndarray, options: Options) -> Grown:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)  # about small bags, and rows in all bags
            forest = self._fit(X, y, options, oob=True)
            return from_estimator(forest, X, linked)

    def train(self, X: np.ndarray, y: np.ndarray, options: Options) -> Trained:
        split = {"random_state": options.seed}
        train, rest = train_test_split(np.arange(len(y)), test_size=0.4, stratify=y, **split)
        validation, test = train_test_split(rest, test_size=0.5, stratify=y[rest], **split)
        forest = self._fit(X[train], y[train], options)
        platt = CalibratedClassifierCV(FrozenEstimator(forest)).fit(X[validation], y[validation])
        return Trained(
            train_rows=train,
            validation_rows=validation,
            test_rows=test,
            raw_scores=forest.predict_proba(X)[:, 1],
            probabilities=platt.predict_proba(X)[:, 1],
        )

    def defaults(self) -> dict[str, Any]:
        own = RandomForestClassifier()
        return {
            "tree_count": own.n_estimators,
            "max_depth": own.max_depth,
            "min_leaf_size": own.min_samples_leaf,
            "feature_fraction": 0 if own.max_features == "sqrt" else own.max_features,
            "sample_fraction": own.max_samples or 1,
        }
