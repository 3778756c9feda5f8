"""The column to predict: the task that it sets, its classes and the positive one."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from ..tables.columns import Column
from ..tables.options import OptionNeeded
from ..tables.table import Table
from ..tables.values import MISSING, NO_NUMBER, YES_NO, key, number, tidy
from .options import TrainOptions

MOST_CLASSES = 256
_TRUTH = (
    YES_NO
    | dict.fromkeys(["1", "+1", "t", "positive", "pos", "+"], True)
    | dict.fromkeys(["0", "-1", "f", "negative", "neg", "-"], False)
)
_PLAIN = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+|,0+)?")  # labels such as 01 and 5% stay as written


@dataclass(frozen=True)
class Target:
    """`values` has each row's number, or its position in `classes`; NaN where it has none."""

    name: str
    values: np.ndarray
    classes: list[Any] = field(default_factory=list)
    positive: Any = None


def read_target(table: Table, name: str, options: TrainOptions) -> Target:
    """Settle what is to be predicted, or say which option would."""
    column = table[name]
    if column.is_date:
        raise ValueError(f"{column.name!r} holds dates; the target must hold labels or numbers")
    numeric = column.is_numeric and column not in [table[name] for name in options.text]
    if numeric or options.task == "regression":
        values = table.numbers(column, may_be_text=options.task != "regression")
        distinct = np.unique(values[~np.isnan(values)])
        _check_varies(column, [tidy(value) for value in distinct[:2]])
        if (options.task or _task(column, values)) == "regression":
            _check_no_event(options, f"{column.name!r} is a number to predict")
            return Target(column.name, values)
        words = [word for word in column.words if word.lower() not in NO_NUMBER]
        numeric = len(words) > len(distinct) or all(map(_PLAIN.fullmatch, words))  # 1 and 01 merge
    if numeric:
        names = (distinct if (distinct % 1).any() else distinct.astype(np.int64)).tolist()
        which = pd.Index(distinct).get_indexer(values)
    else:
        names, which = _labels(column, options)
        _check_varies(column, names)
    if len(names) > MOST_CLASSES:
        raise ValueError(f"{column.name!r} has {len(names):,} classes; the limit is {MOST_CLASSES}")
    classes = sorted(names)
    codes = np.array([*map(classes.index, names), np.nan])[which]
    if len(classes) > 2:
        _check_no_event(options, f"{column.name!r} has {len(classes)} classes")
        return Target(column.name, codes, classes)
    return Target(column.name, codes, classes, _positive(classes, codes, options))


def _task(column: Column, values: np.ndarray) -> str:
    distinct, rows = np.unique(values[~np.isnan(values)], return_counts=True)
    like_codes = distinct[0] in (0, 1) and distinct[-1] <= MOST_CLASSES and rows.min() >= 5
    all_whole = (distinct % 1 == 0).all()
    if all_whole and len(distinct) > 2 and (len(distinct) <= 20 or like_codes):
        problem = f"{column.name!r} holds {len(distinct)} different whole numbers"
        problem += ", which could be classes or amounts"
        raise OptionNeeded(problem, "task", ["classification", "regression"], "Say which with")
    return "classification" if len(distinct) == 2 else "regression"


def _labels(column: Column, options: TrainOptions) -> tuple[list[Any], np.ndarray]:
    labels = column.levels(options.letter_case)
    # None is left out because it is a common grade, as in None, Mild, Severe.
    unsure = [label for label in labels.categories if label.lower() in MISSING - {"none"}]
    if unsure and not options.na_label:
        rows = np.asarray(labels.isin(unsure))
        problem = column.point_at(rows, "could be a class or a missing label")
        raise OptionNeeded(problem, "na_label", ["keep", "drop"], "Say which with")
    if options.na_label == "drop":
        labels = labels.remove_categories(unsure)
    # Booleans, and categories that are numbers, go back to the caller as they came.
    given = column.written.dropna().unique().tolist()
    kept = {tidy(c): c for c in given} if all(isinstance(c, int | float) for c in given) else {}
    return [kept.get(label, label) for label in labels.categories], labels.codes


def _positive(classes: list[Any], codes: np.ndarray, options: TrainOptions) -> Any:
    truths = [_TRUTH.get(key(label)) for label in classes]
    if (given := options.positive_label) is not None:
        for same in (tidy, key, lambda label: number(tidy(label), "point")):
            if found := [label for label in classes if same(label) == same(given)]:
                return found[0]
        if set(truths) == {True, False} and key(given) in _TRUTH:
            return classes[truths.index(_TRUTH[key(given)])]
        raise ValueError(f"positive_label must be {classes[0]!r} or {classes[1]!r}, not {given!r}")
    if set(truths) == {True, False}:
        return classes[truths.index(True)]
    if options.decision_threshold != 0.5:
        problem = "A decision_threshold other than 0.5 needs to know which label it flags"
        raise OptionNeeded(problem, "positive_label", classes, "Pass")
    return classes[0] if np.sum(codes == 0) < np.sum(codes == 1) else classes[1]


def _check_varies(column: Column, distinct: list[Any]) -> None:
    if not distinct:
        raise ValueError(f"No row has a value in {column.name!r}, so there is nothing to learn")
    if len(distinct) == 1:
        raise ValueError(
            f"{column.name!r} has only one class or value, {distinct[0]!r}; a model needs two"
        )


def _check_no_event(options: TrainOptions, reason: str) -> None:
    if options.positive_label is not None or options.decision_threshold != 0.5:
        raise ValueError(f"positive_label and decision_threshold need two classes, but {reason}")
