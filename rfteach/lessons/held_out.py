"""The training rows, held-out rows and scores that explorers work on."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from .. import datasets
from ..inputs import as_frame, as_labels, as_mask, as_numbers, as_scored
from ..models.forest import ForestClassifier
from ..steps.voting import winner

SHALLOW: dict[str, Any] = {"max_depth": 6, "min_samples_leaf": 5}
MOST_ROWS = 3000  # for an explorer that fits many forests before it opens
MOST_PAIRS = 500  # for one that draws every row as a dot


class Scored(NamedTuple):
    """Whether the event happened in each row, and the row's score."""

    labels: np.ndarray
    scores: np.ndarray


def examples(X: Any, y: Any, default: str = "credit_default") -> tuple[pd.DataFrame, np.ndarray]:
    """The learner's table and labels, or else a bundled data set."""
    if X is None and y is None:
        data = datasets.load(default)
        X, y = data.X, data.y
    X, y = as_frame(X), as_labels(y, "y")
    if len(X) != len(y):
        raise ValueError(f"X has {len(X)} rows but y has {len(y)}")
    return X, y


def complete_pairs(x: Any, y: Any, most: int) -> pd.DataFrame:
    """Up to `most` of the rows that have both numbers, shuffled, as the columns x and y."""
    if np.ndim(x) != 1 or np.shape(x) != np.shape(y):
        raise ValueError("x and y must be two flat lists of numbers, of equal length")
    table = pd.DataFrame({"x": as_numbers("x", x), "y": as_numbers("y", y)}).dropna()
    return table.iloc[np.random.default_rng(0).permutation(len(table))[:most]]


def number_pairs(x: Any, y: Any) -> tuple[pd.Series, pd.Series]:
    """Up to MOST_PAIRS of those rows, under their own names. A curve needs three values of x."""
    table = complete_pairs(x, y, MOST_PAIRS)
    if table.x.nunique() < 3:
        raise ValueError("x must hold at least three different values where y is known")
    return table.x.rename(getattr(x, "name", "x")), table.y.rename(getattr(y, "name", "y"))


def train_and_test(
    X: Any, y: Any, default: str = "german_credit", seed: int = 0
) -> tuple[pd.DataFrame, pd.DataFrame, np.ndarray, np.ndarray]:
    """X and y, each as 70% to train on and 30% to test on, with the classes in proportion."""
    X, y = examples(X, y, default)
    if not 10 <= len(y) <= MOST_ROWS:
        raise ValueError(f"X has {len(y):,} rows; this explorer takes 10 to {MOST_ROWS:,}")
    counts = pd.Series(y).value_counts()
    if len(counts) < 2 or counts.min() < 2:
        raise ValueError("y must hold two or more classes, each with two or more rows")
    return train_test_split(X, y, test_size=0.3, stratify=y, random_state=seed)


def validation_and_test(X: pd.DataFrame, y: np.ndarray, **options: Any) -> tuple[Scored, Scored]:
    """Train a forest on half the rows and score the rest, in two parts.

    Training and validation take at most 5,000 rows each, so that an explorer opens quickly.
    """
    y, order = as_mask(y, len(X), "y"), np.random.default_rng(0).permutation(len(y))
    parts = np.split(order, np.cumsum([min(len(y) // 2, 5000), min(len(y) // 4, 5000)]))
    if any(len(set(y[rows])) < 2 for rows in parts):
        raise ValueError("y has too few rows of one class to train, validate and test on both")
    forest = ForestClassifier(random_state=0, **options).fit(X.iloc[parts[0]], y[parts[0]])
    validation, test = (Scored(y[r], forest.predict_proba(X.iloc[r])[:, 1]) for r in parts[1:])
    return validation, test


def errors_by_size(
    forest: ForestClassifier, X: Any, y: np.ndarray, sizes: np.ndarray
) -> np.ndarray:
    """The error of the first few trees, for each of these sizes."""
    matrix, runs = forest.encode(X), pairwise([0, *sizes])
    totals = np.cumsum([forest.trees_[a:b].mean(matrix) * (b - a) for a, b in runs], axis=0)
    return np.mean(forest.classes_[winner(totals)] != y, axis=1)


def checked(labels: Any, scores: Any) -> Scored:
    """The learner's own labels and scores, which must hold both classes and lie from 0 to 1."""
    scores, labels = as_scored(scores, labels)
    if labels.all() or not labels.any():
        raise ValueError("labels must hold both classes")
    if scores.min() < 0 or scores.max() > 1:
        raise ValueError("scores must lie from 0 to 1")
    return Scored(labels, scores)


def scored(labels: Any, scores: Any, **options: Any) -> Scored:
    """The learner's labels and scores, or else a shallow forest's for the credit card accounts."""
    if labels is None and scores is None:
        X, y = examples(None, None)
        return validation_and_test(X, y, **SHALLOW, **options)[1]
    return checked(labels, scores)
