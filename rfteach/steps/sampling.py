"""Where a forest's randomness comes from: seeds, bags of rows and draws of features."""

import math
from collections.abc import Iterator
from itertools import islice

import numpy as np
import pandas as pd

from .inputs import Table, check_fraction, check_whole

Random = np.random.Generator | np.random.RandomState


def derive_seed(seed: int, index: int) -> int:
    """The seed of tree number `index`, wrapped to a signed 32-bit integer."""
    check_whole("seed", seed)
    check_whole("index", index, least=0)
    return (int(seed) * 7919 + int(index) * 104729 + 17 + 2**31) % 2**32 - 2**31


def bag_generator(tree_seed: int) -> np.random.Generator:
    """The random numbers that draw one tree's rows."""
    return np.random.default_rng(tree_seed % 2**32)


def feature_generator(tree_seed: int) -> np.random.RandomState:
    """The random numbers that draw one tree's features, of the kind that numba has too."""
    return np.random.RandomState(tree_seed % 2**32)


def bag_size(fraction: float, n_rows: int) -> int:
    """How many draws a bag holds."""
    check_fraction("fraction", fraction, allow_zero=False)
    return max(1, round(fraction * n_rows))


def bootstrap(
    n_rows: int, n_draws: int, rng: np.random.Generator, chances: np.ndarray | None = None
) -> np.ndarray:
    """Row numbers drawn with replacement: uniformly, or with each row's given chance."""
    if chances is None:
        return rng.integers(n_rows, size=n_draws)
    return rng.choice(n_rows, size=n_draws, p=chances)


def bag_counts(bag: np.ndarray, n_rows: int) -> np.ndarray:
    """How often each row was drawn. A row with 0 is out of the bag."""
    return np.bincount(bag, minlength=n_rows)


def features_per_split(fraction: float, n_features: int, regression: bool = False) -> int:
    """How many features a node tries. Fraction 0 asks for the rule of thumb."""
    check_fraction("fraction", fraction)
    check_whole("n_features", n_features, least=1)
    if fraction == 0:
        return max(1, n_features // 3 if regression else math.isqrt(n_features))
    return max(1, math.ceil(round(fraction * n_features, 9)))  # 0.28 * 25 is 7.000000000000001


def shuffle(n: int, rng: Random) -> Iterator[int]:
    """0 to n - 1 in random order (Fisher-Yates). Stop early, and the shuffle is partial."""
    deck = list(range(n))
    for i in range(n):
        j = i + int(rng.random() * (n - i))
        deck[i], deck[j] = deck[j], deck[i]
        yield deck[i]


def draw_features(X: Table, count: int, rng: Random) -> Table:
    """`count` random columns, and more for as long as all those drawn are constant."""
    names = list(X)
    deck = (names[i] for i in shuffle(len(names), rng))
    drawn = list(islice(deck, count))
    while len(drawn) < len(names) and all(len(pd.unique(X[name])) == 1 for name in drawn):
        drawn.append(next(deck))
    return {name: X[name] for name in drawn}
