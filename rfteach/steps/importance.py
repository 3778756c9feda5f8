"""Which columns mattered?"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from .inputs import check_whole, to_pandas


def impurity_importance(
    features: np.ndarray, draws: np.ndarray, gains: np.ndarray, n_features: int
) -> np.ndarray:
    """Each feature's share of all the gain. The arrays have an entry for every split."""
    earned = np.bincount(features, weights=draws * gains, minlength=n_features)
    return earned / (math.fsum(earned) or 1.0)  # fsum is exact, in any order of columns


def permutation_importance(
    score: Callable[[Any], float], X: Any, repeats: int = 5, seed: int = 0
) -> pd.DataFrame:
    """How far `score(X)` falls when one column is shuffled: repeats by columns."""
    check_whole("repeats", repeats, least=1)
    table = pd.DataFrame(to_pandas(X), copy=True)
    like_X = np.asarray if isinstance(X, np.ndarray | list) else pd.DataFrame
    rng, baseline = np.random.default_rng(seed), score(like_X(table))
    falls: dict[Any, list[float]] = {name: [] for name in table}
    for name in table:
        column = table[name].array
        for _ in range(repeats):
            table[name] = column[rng.permutation(len(column))]
            falls[name].append(baseline - score(like_X(table)))
        table[name] = column
    return pd.DataFrame(falls)
