"""The exercise on drawing features."""

import math
from collections import Counter

import numpy as np

from ...steps.sampling import draw_features
from ..checker import Exercise, Function
from ..random_answers import OTHER_RANDOMNESS, even, watch, with_rng


def _watch_subsets(function: Function, n_features: int, k: int, rng: np.random.Generator) -> str:
    if isinstance(subsets := watch(function, n_features, k, rng), str):
        return subsets
    tally = Counter(map(frozenset, subsets.tolist()))
    if any(len(subset) < k for subset in tally):
        return "the same column twice"
    if len(tally) == 1 and k < n_features:
        return "the same columns every time"
    if not even(tally, math.comb(n_features, k)):
        return "some choices more often than others"
    return f"a fair choice of {k} of the {n_features} columns"


def _swapping(first: Function) -> Function:
    """A partial shuffle that picks its card from place `first(i)` onwards."""

    def draw(n_features: int, k: int, rng: np.random.Generator) -> list[int]:
        deck = list(range(n_features))
        for i in range(k):
            j = rng.integers(first(i), n_features)
            deck[i], deck[j] = deck[j], deck[i]
        return deck[:k]

    return draw


EXERCISES = [
    Exercise(
        draw_features,
        cases=with_rng((3, 1), (3, 2), (4, 4), (5, 2), (6, 3)),
        observe=_watch_subsets,
        hint="For each i in range(k), pick j = rng.integers(i, n_features) and swap with "
        "deck[i], deck[j] = deck[j], deck[i]. Then return the first k cards.",
        mistakes={
            lambda n, k, rng: rng.integers(n, size=k): (
                "You draw with replacement, as for rows. A node gains nothing from a column twice."
            ),
            lambda n, k, rng: rng.permutation(n): "Return the first k cards, not the whole deck.",
            lambda n, k, rng: list(range(k)): (
                "Every node would get the same columns. Shuffle with rng before you deal."
            ),
            _swapping(lambda i: 0): (
                "Pick j from i onwards. Swapping with a card already dealt favours some columns."
            ),
            _swapping(lambda i: i + 1): (
                "Let j be i too. A card must have its fair chance to stay where it is."
            ),
            lambda n, k, rng: np.random.default_rng().permutation(n)[:k]: OTHER_RANDOMNESS,
        },
    ),
]
