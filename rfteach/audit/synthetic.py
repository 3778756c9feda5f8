"""Awkward tables to recompute on: ties, gaps, a constant, and levels both common and rare."""

import numpy as np
import pandas as pd

LABELS = {2: ["no", "yes"], 3: list("abc"), 4: list("abcd"), 7: list("abcdefg")}


def mixed(
    seed: int, rows: int, classes: int, noise: float = 1, towns: int = 14
) -> tuple[pd.DataFrame, np.ndarray]:
    """A table and its labels; with no classes, numbers. The classes are of unequal size."""
    rng = np.random.default_rng([seed, rows, classes])
    town = (towns * rng.random(rows) ** 2.5).astype(int)
    shop, kind, grade = (rng.integers(count, size=rows) for count in (4, 3, 5))
    size, income = rng.normal(size=(2, rows))
    no_income, no_town, no_kind = rng.random((3, rows)) < [[0.2], [0.08], [0.15]]
    X = pd.DataFrame(
        {
            "size": size,
            "town": pd.Series(np.char.add("t", town.astype(str))).mask(no_town),
            "Grade": grade**2 - 3.0,
            "flat": 1.5,
            "income": np.where(no_income, np.nan, income.round(1)),
            "kind": pd.Series(np.array(list("uvw"))[kind]).mask(no_kind),
            "shop": np.array(list("pqrs"))[shop],
        }
    )
    levels_effect = 1.5 * np.sin(2.4 * town) + shop % 2 + (kind == 1)
    signal = size + grade / 3 + np.where(no_income, -1, income / 2) + levels_effect
    return X, as_target(signal + rng.normal(0, noise, rows), classes)


def as_target(amounts: np.ndarray, classes: int, last_share: float | None = None) -> np.ndarray:
    """Amounts cut into classes, of which the last is the rarest; or, with none, in a new unit."""
    if not classes:
        return 40 * amounts - 25
    cuts = (np.arange(1, classes) / classes) ** 0.7
    cuts[-1] = 1 - last_share if last_share else cuts[-1]
    return np.array(LABELS[classes])[np.digitize(amounts, np.quantile(amounts, cuts))]


def strangers(X: pd.DataFrame, seed: int, rows: int = 150) -> pd.DataFrame:
    """New rows for a model of X, with gaps in every column, unseen levels and likely thresholds."""
    rng, columns = np.random.default_rng([seed, rows]), {}
    for name, column in X.items():
        one, other = rng.choice(column.to_numpy(), (2, rows))
        unusual = one / 2 + other / 2 if column.dtype.kind == "f" else "unseen"
        values = pd.Series(np.where(rng.random(rows) < 0.3, unusual, one))
        columns[name] = values.mask(rng.random(rows) < 0.1)
    return pd.DataFrame(columns)
