"""Exercises of the lessons on bags and on random features."""

import copy
import math
from collections import Counter

import numpy as np
from scipy.special import chdtrc

from ..steps.sampling import bootstrap, draw_features
from .checker import Exercise, Function

TRIES = 1500


def chance_missed(n_rows: int, n_draws: int) -> float:
    return (1 - 1 / n_rows) ** n_draws


def _watch(function: Function, n: int, size: int, rng: np.random.Generator) -> np.ndarray | str:
    """Many answers as a table, or the first thing that is plainly wrong with them."""
    twin = copy.deepcopy(rng)
    answers = [np.array(function(n, size, rng)) for _ in range(TRIES)]
    if any(answer.ndim != 1 for answer in answers):
        return "something other than a flat list or array"
    if len(lengths := {len(answer) for answer in answers}) > 1:
        return "answers of different lengths"
    if lengths != {size}:
        return f"answers of length {lengths.pop()}"
    table = np.array(answers)
    if table.dtype.kind not in "iu":
        return "values that are not integers"
    if table.min() < 0 or table.max() >= n:
        return f"numbers outside 0 to {n - 1}"
    if any(list(function(n, size, twin)) != list(answer) for answer in answers[:50]):
        return "other answers from the same seed"
    return table


def _even(tally: Counter, n_outcomes: int) -> bool:
    """Could equal chances have given this tally? A fair one fails once in a million times."""
    counts = np.array([*tally.values(), *[0] * (n_outcomes - len(tally))])
    misfit = np.sum((counts - counts.mean()) ** 2) / counts.mean()
    return n_outcomes == 1 or bool(chdtrc(n_outcomes - 1, misfit) > 1e-6)


def _watch_bags(function: Function, n_rows: int, n_draws: int, rng: np.random.Generator) -> str:
    if isinstance(bags := _watch(function, n_rows, n_draws, rng), str):
        return bags
    if (bags == bags[0]).all():
        return "the same bag every time"
    distinct = np.array([len(set(bag)) for bag in bags.tolist()])
    if (distinct == n_draws).all():
        return "bags in which no row is ever repeated"
    if len(tally := Counter(bags.ravel().tolist())) < n_rows:
        return f"bags that never hold row {min(set(range(n_rows)) - set(tally))}"
    if not _even(tally, n_rows):
        return "some rows more often than others"
    if abs(distinct.mean() - n_rows * (1 - chance_missed(n_rows, n_draws))) > 0.25:
        return "draws that depend on each other"
    return f"{n_draws} fair draws with replacement"


def _watch_subsets(function: Function, n_features: int, k: int, rng: np.random.Generator) -> str:
    if isinstance(subsets := _watch(function, n_features, k, rng), str):
        return subsets
    tally = Counter(map(frozenset, subsets.tolist()))
    if any(len(subset) < k for subset in tally):
        return "the same column twice"
    if len(tally) == 1 and k < n_features:
        return "the same columns every time"
    if not _even(tally, math.comb(n_features, k)):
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


def _with_rng(*cases: tuple[int, int]) -> list[tuple[int, int, np.random.Generator]]:
    return [(*case, np.random.default_rng(seed)) for seed, case in enumerate(cases)]


_OTHER_RANDOMNESS = "Your randomness does not come from rng, so no seed can repeat it. Use rng."

EXERCISES = [
    Exercise(
        bootstrap,
        cases=_with_rng((3, 3), (5, 5), (10, 4), (20, 20)),
        observe=_watch_bags,
        hint="rng.integers(6, size=3) gives three whole numbers from 0 to 5, each drawn afresh.",
        mistakes={
            lambda n, draws, rng: rng.permutation(n)[:draws]: (
                "You draw without replacement. Put each row back, so that it can come up again."
            ),
            lambda n, draws, rng: np.unique(rng.integers(n, size=draws)): (
                "Keep the repeats. A row that was drawn twice counts twice."
            ),
            lambda n, draws, rng: rng.permutation(n)[: 2 * draws // 3]: (
                "A bag is not two thirds of the rows. It is n_draws draws, with replacement."
            ),
            lambda n, draws, rng: rng.integers(n, size=n): (
                "Your bag is n_rows long. Make n_draws draws, each from all n_rows rows."
            ),
            lambda n, draws, rng: rng.integers(n - 1, size=draws): (
                "The last row never comes up. rng.integers already leaves out its upper end."
            ),
            lambda n, draws, rng: [rng.integers(n)] * draws: (
                "That repeats one draw. Call rng.integers afresh for each."
            ),
            lambda n, draws, rng: rng.integers(n, draws): (
                "Two plain numbers are the lower and upper ends. Ask for many draws with size=."
            ),
            lambda n, draws, rng: rng.integers(1, n + 1, size=draws): (
                "Rows are numbered from 0 to n_rows - 1."
            ),
            lambda n, draws, rng: np.random.default_rng(0).integers(n, size=draws): (
                "Every tree would get the same bag. Use the rng that you are given."
            ),
            lambda n, draws, rng: np.random.default_rng().integers(n, size=draws): (
                _OTHER_RANDOMNESS
            ),
        },
    ),
    Exercise(
        chance_missed,
        cases=[(2, 1), (2, 2), (5, 5), (10, 3), (1, 1), (200, 200)],
        hint="One draw finds the row with chance 1 / n_rows. What is the chance that it does not? "
        "The draws do not affect each other, so multiply n_draws such chances together.",
        mistakes={
            lambda n, draws: 1 - (1 - 1 / n) ** draws: "That is the chance that the row is drawn.",
            lambda n, draws: (1 - 1 / n) ** n: "The power is the number of draws, not of rows.",
            lambda n, draws: (1 / n) ** draws: "That is the chance that every draw finds the row.",
            lambda n, draws: 1 - draws / n: (
                "That holds without replacement. Here every draw faces all the rows again."
            ),
            lambda n, draws: math.exp(-draws / n): (
                "That is only the limit for large tables. Give the exact chance."
            ),
        },
    ),
    Exercise(
        draw_features,
        cases=_with_rng((3, 1), (3, 2), (4, 4), (5, 2), (6, 3)),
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
            lambda n, k, rng: np.random.default_rng().permutation(n)[:k]: _OTHER_RANDOMNESS,
        },
    ),
]
