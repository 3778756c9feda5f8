"""Every question that a node could ask, as a table."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..inputs import as_examples, as_numbers, check_choice
from ..node import Question
from ..steps.impurity import CRITERIA, variance
from ..steps.splits import gain, midpoint

MOST_ANSWERS = 200_000_000  # rows times questions that `candidate_splits` will work through


def questions(feature: str, column: np.ndarray) -> Iterator[Question]:
    """Every question about one column, in the order in which ties are settled."""
    missing = pd.isna(column)
    values = np.unique(column[~missing]).tolist()
    for missing_left in (False, True) if missing.any() else (False,):
        if missing_left:
            yield Question(feature, "missing", missing_left=True)
        if column.dtype == object:
            for level in values:
                yield Question(feature, "is", level, missing_left)
        else:
            for lower, upper in pairwise(values):
                threshold = midpoint(lower, upper)
                yield Question(feature, "<=", threshold, missing_left, threshold - lower)


def candidate_splits(X: Any, y: ArrayLike, criterion: str = "gini") -> pd.DataFrame:
    """Every question that splits these rows, with its children and its gain, best first.

    Levels are listed one at a time. A tree may also ask about several at once: see `steps.levels`.

    Args:
        X: A table of numbers, text or categories, which may have gaps.
        y: Each row's class or, for "squared_error", its number.
        criterion: "gini", "entropy" or "squared_error".

    Returns:
        A row a question: its "feature", wording, "gain" and "value", and each child's rows and
        impurity.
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
    for question in (each for name in table for each in questions(name, table[name])):
        column = table[question.feature]
        yes, text = question.ask(column), str(question)
        if yes.all() or not yes.any():
            continue
        if question.kind != "missing" and question.missing_left and pd.isna(column).any():
            text += " or missing"
        children = yes.sum(), (~yes).sum(), impurity(y[yes]), impurity(y[~yes])
        rows.append((question.feature, text, gain(y, yes, impurity), *children, question.value))
    parent = impurity(y) or 1
    rows.sort(key=lambda row: -round(row[2] / parent, 12))  # ties keep their order
    names = "feature question gain left_rows right_rows left_impurity right_impurity value"
    return pd.DataFrame(rows, columns=names.split())
