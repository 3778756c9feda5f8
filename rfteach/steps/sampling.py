"""Where a forest's randomness comes from: seeds, bags of rows and draws of features."""

import math
from collections.abc import Callable

import numpy as np
import pandas as pd

from ..inputs import check_fraction, check_whole


def derive_seed(seed: int, index: int) -> int:
    """One tree's seed, wrapped to a signed 32-bit integer.

    Args:
        seed: The forest's seed.
        index: The tree's number, from 0.
    """
    check_whole("seed", seed)
    check_whole("index", index, least=0)
    return (int(seed) * 7919 + int(index) * 104729 + 17 + 2**31) % 2**32 - 2**31


def bag_generator(tree_seed: int) -> np.random.Generator:
    """The random numbers that draw one tree's rows."""
    return np.random.default_rng(tree_seed % 2**32)


def feature_generator(tree_seed: int) -> np.random.Generator:
    """The random numbers that draw one tree's features, of the kind that numba has too."""
    twister = np.random.MT19937(0)
    seeded = np.random.RandomState(tree_seed % 2**32).get_state(legacy=False)
    twister.state = seeded  # type: ignore[assignment]
    return np.random.Generator(twister)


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
    """How many features a node tries: at least 1.

    Args:
        fraction: The share of them to try, rounded up. 0 asks for the rule of thumb.
        n_features: How many there are.
        regression: Makes the rule of thumb a third, not the square root. Both round down.
    """
    check_fraction("fraction", fraction)
    check_whole("n_features", n_features, least=1)
    if fraction == 0:
        return max(1, n_features // 3 if regression else math.isqrt(n_features))
    return max(1, math.ceil(round(fraction * n_features, 9)))  # 0.28 * 25 is 7.000000000000001


def draw_features(n_features: int, k: int, rng: np.random.Generator) -> list[int]:
    """k different column numbers, with every choice equally likely (Fisher-Yates)."""
    deck = list(range(n_features))
    for i in range(k):
        j = i + int(rng.random() * (n_features - i))  # from i onwards, as the engine draws it
        deck[i], deck[j] = deck[j], deck[i]
    return deck[:k]


def shuffle(n: int, rng: np.random.Generator) -> list[int]:
    """0 to n - 1 in random order."""
    return draw_features(n, n, rng)


def features_to_try(
    X: np.ndarray, k: int, rng: np.random.Generator, draw_features: Callable = draw_features
) -> list[int]:
    """k random columns of X, and more for as long as all those drawn are constant."""
    n_features, start = X.shape[1], rng.bit_generator.state
    drawn = draw_features(n_features, min(k, n_features), rng)
    while k < n_features and all(len(pd.unique(X[:, column])) == 1 for column in drawn):
        rng.bit_generator.state, k = start, k + 1  # the same shuffle, taken one swap further
        drawn = draw_features(n_features, k, rng)
    return drawn
