"""Each library behind the same two calls, at equal settings and on one thread."""

import importlib.util
import shutil
import subprocess
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd


class Settings(NamedTuple):
    trees: int
    depth: int | None
    tried: int
    regression: bool


class Library(NamedTuple):
    """`fit(X, y)` returns a model, `predict(model, X)` its scores, and `nodes(model)` its size."""

    fit: Callable[[Any, np.ndarray], Any]
    predict: Callable[[Any, Any], np.ndarray]
    nodes: Callable[[Any], int]


def like_sklearn(module: Any, prefix: str, s: Settings) -> Library:
    kind = getattr(module, prefix + ("Regressor" if s.regression else "Classifier"))
    options = {"max_depth": s.depth, "max_features": s.tried, "n_jobs": 1, "random_state": 0}
    return Library(
        lambda X, y: kind(s.trees, **options).fit(X, y),
        lambda model, X: model.predict(X) if s.regression else model.predict_proba(X),
        lambda model: sum(2 * tree.get_n_leaves() - 1 for tree in model.estimators_),
    )


def rfteach(s: Settings) -> Library:
    return like_sklearn(importlib.import_module("rfteach"), "Forest", s)


def sklearn(s: Settings) -> Library:
    return like_sklearn(importlib.import_module("sklearn.ensemble"), "RandomForest", s)


def onedal(s: Settings) -> Library:
    return like_sklearn(importlib.import_module("sklearnex.ensemble"), "RandomForest", s)


def ydf(s: Settings) -> Library:
    import ydf

    ydf.verbose(0)
    learner = ydf.RandomForestLearner(
        label="y",
        task=ydf.Task.REGRESSION if s.regression else ydf.Task.CLASSIFICATION,
        num_trees=s.trees,
        max_depth=-1 if s.depth is None else s.depth + 1,  # YDF counts the root
        min_examples=1,
        # It tries one more than it is told, as `forests.features_tried` shows; 0 is its default.
        num_candidate_attributes=max(1, s.tried - 1),
        winner_take_all=False,
        compute_oob_performances=False,
        num_threads=1,
    )

    def named(X: np.ndarray) -> dict[str, np.ndarray]:
        return {f"x{i}": column for i, column in enumerate(X.T)}

    return Library(
        lambda X, y: learner.train(named(X) | {"y": y}),
        lambda model, X: model.predict(named(X), num_threads=1),
        lambda model: model.num_nodes(),
    )


IN_PYTHON = {"rfteach": rfteach, "scikit-learn": sklearn, "oneDAL": onedal, "YDF": ydf}
NAMES = [*IN_PYTHON, "ranger"]


def installed(name: str) -> bool:
    if name == "ranger":
        probe = ["Rscript", "-e", "library(ranger)"]
        return (
            bool(shutil.which("Rscript"))
            and not subprocess.run(probe, capture_output=True).returncode
        )
    module = {"oneDAL": "sklearnex", "YDF": "ydf"}.get(name, "sklearn")
    return importlib.util.find_spec(module) is not None


def as_input(name: str, X: pd.DataFrame, X_new: pd.DataFrame) -> tuple[Any, Any]:
    """Untimed help: text as codes (for us, categories), and gaps filled where need be."""
    both = pd.concat([X, X_new])
    text = both.select_dtypes(exclude="number").columns
    if name == "rfteach" and len(text):
        both = both.astype(dict.fromkeys(text, "category"))
        return both.iloc[: len(X)], both.iloc[len(X) :]
    for column in text:
        both[column] = both[column].astype("category").cat.codes.replace(-1, np.nan)
    if name in ("oneDAL", "ranger"):
        both = both.fillna(both.iloc[: len(X)].median())
    matrix = np.ascontiguousarray(both, dtype=float)
    return matrix[: len(X)], matrix[len(X) :]
