"""Which question is best?"""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .impurity import CRITERIA, Impurity, gini, variance
from .inputs import Table, as_examples, as_labels, as_mask, as_numbers, check_choice
from .questions import Question, questions

TOLERANCE = 1e-12  # gains closer than this are a tie, whatever rounding made of them
MOST_ANSWERS = 200_000_000  # rows times questions that `candidate_splits` will work through


class Split(NamedTuple):
    """A question and what it gains."""

    question: Question
    gain: float


def gain(labels: np.ndarray, goes_left: np.ndarray, impurity: Impurity) -> float:
    """The parent's impurity less its children's, each weighted by its share of the rows."""
    children = [labels[goes_left], labels[~goes_left]]
    after = sum(len(child) / len(labels) * impurity(child) for child in children if len(child))
    return max(0.0, impurity(labels) - after)  # only rounding can make it negative


def gini_gain(labels: ArrayLike, goes_left: ArrayLike) -> float:
    """How much Gini impurity a split removes. `goes_left` is a boolean mask."""
    labels = as_labels(labels)
    return gain(labels, as_mask(goes_left, len(labels), "goes_left"), gini)


def allowed_splits(X: Table, y: np.ndarray, impurity: Impurity, min_leaf: int) -> Iterator[Split]:
    """Score every question that leaves at least `min_leaf` draws on each side."""
    for feature, column in X.items():
        for question in questions(feature, column):
            yes = question.ask(column)
            n_left, n_right = int(yes.sum()), int((~yes).sum())
            if not pd.isna(column).any():  # later missing values follow the larger child
                question = replace(question, missing_left=n_left >= n_right)
            if min(n_left, n_right) >= min_leaf:
                yield Split(question, gain(y, yes, impurity))


def first_best(splits: Iterable[Split], tolerance: float = TOLERANCE) -> Split | None:
    """The split of greatest gain; among ties, the first."""
    best = None
    for split in splits:
        if best is None or split.gain > best.gain + tolerance:
            best = split
    return best


def best_split(
    X: Table, y: np.ndarray, impurity: Impurity = gini, min_leaf: int = 1
) -> Split | None:
    """The best allowed question about these columns, or None if there is none."""
    if impurity is variance:  # so that neither the target's offset nor its unit matters
        y = y - y.mean()
        return first_best(allowed_splits(X, y, variance, min_leaf), TOLERANCE * variance(y))
    return first_best(allowed_splits(X, y, impurity, min_leaf))


def candidate_splits(X: Any, y: ArrayLike, criterion: str = "gini") -> pd.DataFrame:
    """Every question that splits these rows, with its children and its gain, best first.

    Levels are listed one at a time. A tree may also ask about several at once: see `levels.py`.
    """
    check_choice("criterion", criterion, CRITERIA)
    impurity, (table, y) = CRITERIA[criterion], as_examples(X, y)
    y = as_numbers("y", y) if impurity is variance else pd.factorize(y)[0]
    if len(y) * sum(len(pd.unique(column)) for column in table.values()) > MOST_ANSWERS:
        raise ValueError(
            f"X is too large to score every question by the formula (the limit is {MOST_ANSWERS:,}"
            " rows times questions). Take a sample of the rows, or fit a tree"
        )
    rows = []
    for question, gained in allowed_splits(table, y, impurity, min_leaf=1):
        column = table[question.feature]
        yes, text = question.ask(column), str(question)
        if question.kind != "missing" and question.missing_left and pd.isna(column).any():
            text += " or missing"
        children = yes.sum(), (~yes).sum(), impurity(y[yes]), impurity(y[~yes])
        rows.append((question.feature, text, gained, *children, question.value))
    parent = impurity(y) or 1
    rows.sort(key=lambda row: -round(row[2] / parent, 12))  # ties keep their order
    names = "feature question gain left_rows right_rows left_impurity right_impurity value"
    return pd.DataFrame(rows, columns=names.split())
