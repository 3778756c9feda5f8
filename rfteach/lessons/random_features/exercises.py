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
        # A swap that loses a card repeats columns too, but does not give every order alike.
        orders = Counter(map(tuple, subsets.tolist()))
        return "draws with replacement" if even(orders, n_features**k) else "the same column twice"
    if len(tally) == 1 and k < n_features:
        return "the same columns every time"
    if not even(tally, math.comb(n_features, k)):
        return "some choices more often than others"
    return f"a fair choice of {k} of the {n_features} columns"


def _swapping(first: Function, loses_card: bool = False) -> Function:
    """A partial shuffle that picks its card from place `first(i)` onwards."""

    def draw(n_features: int, k: int, rng: np.random.Generator) -> list[int]:
        deck = list(range(n_features))
        for i in range(k):
            j = rng.integers(first(i), n_features)
            deck[i], deck[j] = deck[j], deck[j if loses_card else i]
        return deck[:k]

    return draw


def _random_deal(rng: np.random.Generator) -> tuple[int, int, np.random.Generator]:
    n_features = int(rng.integers(5, 10))
    return n_features, int(rng.integers(1, 4)), rng.spawn(1)[0]


EXERCISES = [
    Exercise(
        draw_features,
        cases=with_rng((3, 1), (3, 2), (4, 4), (5, 2), (6, 3)),
        observe=_watch_subsets,
        random_case=_random_deal,
        n_random=3,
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
            _swapping(lambda i: i, loses_card=True): (
                "A column comes up twice. If you swap in two lines, the first overwrites a card "
                "that the second needs: use deck[i], deck[j] = deck[j], deck[i]."
            ),
            _swapping(lambda i: 0): (
                "Some columns are favoured. If you swap, pick j from i onwards, so that no card "
                "that has been dealt moves again."
            ),
            _swapping(lambda i: i + 1): (
                "Let j be i too. A card must have its fair chance to stay where it is."
            ),
            lambda n, k, rng: np.random.default_rng().permutation(n)[:k]: OTHER_RANDOMNESS,
        },
    ),
]
