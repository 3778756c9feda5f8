"""The data sets that ship with the course. Nothing is downloaded."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..inputs import check_choice


@dataclass(frozen=True, repr=False)
class Dataset:
    """A table, the column to predict, and whom to thank.

    Attributes:
        name: What `load` knows it by.
        table: Every column, as a DataFrame.
        target: The name of the column to predict.
        about: What the rows are, and what was changed or is amiss.
        credit: The source and its licence.
    """

    name: str
    table: pd.DataFrame
    target: str
    about: str
    credit: str

    @property
    def X(self) -> pd.DataFrame:
        """Every column but the target."""
        return self.table.drop(columns=self.target)

    @property
    def y(self) -> pd.Series:
        """The target column."""
        return self.table[self.target]

    def __repr__(self) -> str:
        rows, columns = self.X.shape
        head = f"{self.name}: {rows:,} rows, {columns} features, target {self.target!r}"
        return f"{head}\n{self.about}\n{self.credit}"


class _Entry(NamedTuple):
    target: str
    about: str
    credit: str
    categories: tuple[str, ...] = ()  # numbers that are only codes


def _uci(authors: str, title: str, doi: str) -> str:
    source = f"UCI Machine Learning Repository. https://doi.org/10.24432/{doi}. CC BY 4.0."
    return f"{authors}. {title} [Dataset]. {source}"


_CATALOGUE = {
    "loans": _Entry(
        "defaulted",
        "Five loan applicants, few enough to work through by hand.",
        'The table in Aitsaid Azzedine Idir (2025), "Random forests", '
        "https://azzedde.github.io/technical/random-forests.",
    ),
    "fraud_example": _Entry(
        "fraud",
        "Simulated payments. The amount alone separates the classes.",
        'Simulated: the rows that the R example in Jube\'s "Random Forest Classifier" draws '
        "(R 4.2.2).",
    ),
    "credit_default": _Entry(
        "default",
        "Credit card accounts in Taiwan. The ID column is dropped; 35 rows repeat another.",
        _uci("Yeh (2009)", "Default of Credit Card Clients", "C55S3H"),
        ("SEX", "EDUCATION", "MARRIAGE"),
    ),
    "german_credit": _Entry(
        "bad",
        "Loans, with the bad ones oversampled. A missed bad loan costs 5, a refused good one 1.\n"
        "Four columns number ordered bands from 1 up, and are not amounts:\n"
        "  installment_rate  % of disposable income: 35 or more, 25 to 35, 20 to 25, under 20.\n"
        "                    It runs backwards: 4 is the lightest burden.\n"
        "  residence_since   years at this address: under 1, 1 to 4, 4 to 7, 7 or more.\n"
        "  existing_credits  loans at this bank, this one included: 1, 2 or 3, 4 or 5, 6 or more.\n"
        "  dependents        people supported: 0 to 2, 3 or more.",
        _uci("Hofmann (1994)", "Statlog (German Credit Data)", "C5NC77")
        + " Labels and bands follow the corrected code table of Grömping (2019).",
    ),
    "penguins": _Entry(
        "species",
        "Three species of penguin, with text columns and 19 missing values.",
        "Horst, Hill and Gorman (2020), palmerpenguins; collected by Palmer Station LTER. CC0.",
    ),
    "concrete": _Entry(
        "strength_mpa",
        "Concrete strength; columns renamed. Mixes recur at several ages, so random splits leak.",
        _uci("Yeh (1998)", "Concrete Compressive Strength", "C5PK67"),
    ),
    "glass": _Entry(
        "Type",
        "Six kinds of glass by their chemistry. The ID column is dropped.",
        _uci("German (1987)", "Glass Identification", "C5WW2P"),
        ("Type",),
    ),
    "ionosphere": _Entry(
        "Class",
        "Radar returns, good or bad. V2 is constant.",
        _uci("Sigillito, Wing, Hutton and Baker (1989)", "Ionosphere", "C5W01B"),
    ),
    "breast_cancer": _Entry(
        "class",
        "Cell samples; ID dropped, columns renamed. 16 missing values; 236 rows repeat another.",
        _uci("Wolberg (1990)", "Breast Cancer Wisconsin (Original)", "C5HP4Z"),
    ),
    "balance_scale": _Entry(
        "tips",
        "Which way a scale tips: the side with the larger weight times distance goes down.",
        "Balance Scale, generated here: all combinations of two weights and two distances, 1 to 5.",
    ),
}


def names() -> list[str]:
    """The names that `load` knows."""
    return list(_CATALOGUE)


def load(name: str) -> Dataset:
    """A fresh `Dataset`, by a `name` from `names`.

    Example:
        >>> loans = rf.datasets.load("loans")
        >>> loans.X.shape, loans.target
        ((5, 4), 'defaulted')
    """
    check_choice("name", name, _CATALOGUE)
    entry = _CATALOGUE[name]
    if name == "balance_scale":
        table = _balance_scale()
    else:
        table = pd.read_csv(next(Path(__file__).parent.glob(f"{name}.csv*")))
    table = table.astype(dict.fromkeys(entry.categories, "category"))
    return Dataset(name, table, entry.target, entry.about, entry.credit)


def _balance_scale() -> pd.DataFrame:
    columns = ["left_weight", "left_distance", "right_weight", "right_distance"]
    table = pd.DataFrame(product(range(1, 6), repeat=4), columns=columns)
    torque = table.left_weight * table.left_distance - table.right_weight * table.right_distance
    return table.assign(tips=np.select([torque > 0, torque < 0], ["left", "right"], "balanced"))
