"""The tables that the forests are timed on."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits, make_classification, make_friedman1

import rfteach as rf

from .r_tables import r_table

HELD_OUT = 20_000
Tables = tuple[pd.DataFrame, np.ndarray, pd.DataFrame, np.ndarray]


@dataclass(frozen=True)
class Case:
    """A table, and how many trees to grow on it: fewer on large ones, to keep the run short."""

    make: Callable[[], Tables]
    trees: int
    regression: bool = False
    quick: bool = False


def classes(rows: int, columns: int, n_classes: int, few_values: bool = False) -> Tables:
    X, y = make_classification(
        rows + HELD_OUT,
        columns,
        n_informative=min(columns, 12),
        n_redundant=0,
        n_classes=n_classes,
        n_clusters_per_class=1 if n_classes > 5 else 2,
        random_state=2,
    )
    return _split(pd.DataFrame(np.round(X) if few_values else X), y, rows)


def numbers(rows: int, columns: int) -> Tables:
    X, y = make_friedman1(rows + HELD_OUT, columns, noise=1, random_state=2)
    return _split(pd.DataFrame(X), y, rows)


def wide(rows: int, columns: int) -> Tables:
    """As gene expression tables are. It has fewer rows to predict, or they would fill 1.6 GB."""
    X, y = make_classification(rows + 2000, columns, n_informative=12, random_state=2)
    return pd.DataFrame(X[:rows]), y[:rows], pd.DataFrame(X[rows:]), y[rows:]


def bundled(name: str, gaps: float = 0) -> Tables:
    data, rng = rf.datasets.load(name), np.random.default_rng(3)
    return _real(data.X.mask(rng.random(data.X.shape) < gaps) if gaps else data.X, data.y)


def digits() -> Tables:
    return _real(*load_digits(return_X_y=True, as_frame=True))


def from_r(package: str, name: str, target: str, y_type: type = str, text: str = "kept") -> Tables:
    """`text` is "kept", or "one-hot", or "numbers" where R holds 0 and 1 as levels."""
    X = r_table(package, name)
    y = X.pop(target).astype(y_type)
    if text == "one-hot":
        X = pd.get_dummies(X)
    return _real(X if text == "kept" else X.astype(float), y)


def _real(X: pd.DataFrame, y: pd.Series) -> Tables:
    order = np.random.default_rng(2).permutation(len(y))
    targets = y.to_numpy() if y.dtype == float else pd.factorize(y)[0]
    return _split(X.iloc[order], targets[order], len(y) * 4 // 5)


def _split(X: pd.DataFrame, y: np.ndarray, rows: int) -> Tables:
    """Training rows, then HELD_OUT rows to predict, of which the first have labels.

    A short table is filled up by drawing each column on its own. Repeating whole rows would let
    the processor learn their paths.
    """
    new, rng = X.iloc[rows:], np.random.default_rng(2)
    if short := HELD_OUT - len(new):
        filler = {name: new[name].array[rng.integers(len(new), size=short)] for name in new}
        new = pd.concat([new, pd.DataFrame(filler)])
    return X.iloc[:rows], y[:rows], new, y[rows:]


CASES = {
    "200 x 2": Case(partial(classes, 200, 2, 2), 100, quick=True),
    "ionosphere": Case(partial(bundled, "ionosphere"), 100),
    "german_credit (text)": Case(partial(bundled, "german_credit"), 100, quick=True),
    "concrete": Case(partial(bundled, "concrete"), 100, regression=True, quick=True),
    "3,000 x 500": Case(partial(classes, 3000, 500, 2), 100),
    "5,000 x 30, 5 classes": Case(partial(classes, 5000, 30, 5), 100, quick=True),
    "20,000 x 16, 26 classes, few values": Case(partial(classes, 20_000, 16, 26, True), 50),
    "credit_default": Case(partial(bundled, "credit_default"), 50, quick=True),
    "credit_default, 10% missing": Case(partial(bundled, "credit_default", 0.1), 50),
    "digits, 10 classes": Case(digits, 100, quick=True),
    "DNA, 180 yes-or-no, 3 classes": Case(
        partial(from_r, "mlbench", "DNA", "Class", text="numbers"), 100
    ),
    "Letter, 26 classes": Case(partial(from_r, "mlbench", "LetterRecognition", "lettr"), 50),
    "Satellite, 6 classes": Case(partial(from_r, "mlbench", "Satellite", "classes"), 100),
    "Shuttle, 7 classes": Case(partial(from_r, "mlbench", "Shuttle", "Class"), 50),
    "spam, mostly zeros": Case(partial(from_r, "kernlab", "spam", "type"), 100),
    "ames, one-hot, regression": Case(
        partial(from_r, "modeldata", "ames", "Sale_Price", float, "one-hot"), 30, regression=True
    ),
    "InstEval, 2,972 levels, regression": Case(
        partial(from_r, "lme4", "InstEval", "y", float), 20, regression=True
    ),
    "200 x 10,000": Case(partial(wide, 200, 10_000), 100),
    "30,000 x 12, regression": Case(partial(numbers, 30_000, 12), 30, regression=True),
    "30,000 x 20": Case(partial(classes, 30_000, 20, 2), 12),
    "300,000 x 20": Case(partial(classes, 300_000, 20, 2), 12),
    "1,000,000 x 10": Case(partial(classes, 1_000_000, 10, 2), 5),
}
