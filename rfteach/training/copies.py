"""Rows that match more often than coincidence explains: copies, and near copies."""

import numpy as np
import pandas as pd

from .examples import Examples
from .features import DATE_PARTS, MANY


def find_copies(data: Examples) -> np.ndarray | None:
    """A block for each distinct row, if rows repeat beyond chance and mostly with one target."""
    blocks = _matches(data.X, data.y, data.strata)
    if blocks is None:
        return None
    targets_met = pd.Series(data.y).groupby(blocks).nunique().to_numpy()
    return blocks if np.mean(targets_met[np.bincount(blocks) > 1] == 1) >= 0.5 else None


def find_near_copies(data: Examples) -> np.ndarray | None:
    """Likewise for rows that match in every column of few values, whatever their measurements.

    These may be one case, measured again or given noise. If a single column all but names the
    blocks, as a town names its county, they are only that column's levels.
    """
    names = [feature.name for feature in data.features if feature.kind not in DATE_PARTS]
    counts = {name: data.X[name].iloc[:20_000].nunique() for name in names}
    coarse = [name for name in names if counts[name] <= min(len(data.y), 20_000) / 10]
    if not 1 < len(coarse) < len(names):
        return None
    blocks = _matches(data.X[coarse], data.strata, data.strata)
    finest = max(counts[name] for name in coarse)
    return blocks if blocks is not None and blocks.max() >= 3 * finest else None


def _matches(X: pd.DataFrame, y: np.ndarray, strata: np.ndarray) -> np.ndarray | None:
    """A block for each distinct row of X, unless the rows that repeat another are too few.

    They must be over 1% of some class, and over twice as many as when each column is shuffled
    within its class.
    """

    def repeats(blocks: np.ndarray, y: np.ndarray, strata: np.ndarray) -> np.ndarray:
        return np.bincount(strata, pd.DataFrame({"X": blocks, "y": y}).duplicated())

    blocks, sizes = _distinct(X), np.bincount(strata)
    seen = repeats(blocks, y, strata)
    enough = seen > sizes / 100
    if blocks.max() + 1 < MANY or not enough.any():
        return None
    rng, by_class = np.random.default_rng(0), np.argsort(strata, kind="stable")
    classes = strata[by_class]
    members = np.split(by_class, np.cumsum(sizes)[:-1])
    shuffled = {
        name: X[name].array[np.concatenate([rng.permutation(own) for own in members])]
        for name in sorted(X)
    }
    by_chance = repeats(_distinct(pd.DataFrame(shuffled, copy=False)), classes, classes)
    clearly_more = seen > 2 * by_chance + 3 * np.sqrt(by_chance + 1)
    return blocks if (enough & clearly_more).any() else None


def _distinct(X: pd.DataFrame) -> np.ndarray:
    return pd.factorize(pd.util.hash_pandas_object(X, index=False))[0]
