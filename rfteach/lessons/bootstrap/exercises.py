"""Exercises on bags."""

import math
from collections import Counter

import numpy as np

from ...steps.sampling import bootstrap
from ..checker import Exercise, Function
from ..random_answers import OTHER_RANDOMNESS, even, watch, with_rng


def chance_missed(n_rows: int, n_draws: int) -> float:
    return (1 - 1 / n_rows) ** n_draws


def _watch_bags(function: Function, n_rows: int, n_draws: int, rng: np.random.Generator) -> str:
    if isinstance(bags := watch(function, n_rows, n_draws, rng), str):
        return bags
    if (bags == bags[0]).all():
        return "the same bag every time"
    distinct = np.array([len(set(bag)) for bag in bags.tolist()])
    if (distinct == n_draws).all():
        return "bags in which no row is ever repeated"
    if (distinct == 1).all():
        return "bags of one row, repeated"
    if len(tally := Counter(bags.ravel().tolist())) < n_rows:
        return f"bags that never hold row {min(set(range(n_rows)) - set(tally))}"
    if not even(tally, n_rows):
        return "some rows more often than others"
    if abs(distinct.mean() - n_rows * (1 - chance_missed(n_rows, n_draws))) > 0.25:
        return "draws that depend on each other"
    return f"{n_draws} fair draws with replacement"


def _random_bag(rng: np.random.Generator) -> tuple[int, int, np.random.Generator]:
    n_rows = int(rng.integers(2, 13))
    return n_rows, int(rng.integers(2, n_rows + 1)), rng.spawn(1)[0]


EXERCISES = [
    Exercise(
        bootstrap,
        cases=with_rng((3, 3), (5, 5), (10, 4), (20, 20)),
        observe=_watch_bags,
        random_case=_random_bag,
        n_random=3,
        edge_cases=with_rng((3, 7)),
        hint="rng.integers(6, size=3) gives three whole numbers from 0 to 5, each drawn afresh.",
        mistakes={
            lambda n, draws, rng: rng.permutation(n)[:draws]: (
                "You draw without replacement. Put each row back, so that it can come up again."
            ),
            lambda n, draws, rng: np.unique(rng.integers(n, size=draws)): (
                "Your bags differ in length. Keep all n_draws draws, even the repeats."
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
                OTHER_RANDOMNESS
            ),
        },
    ),
    Exercise(
        chance_missed,
        cases=[(2, 1), (2, 2), (5, 5), (10, 3), (1, 1), (200, 200)],
        random_case=lambda rng: tuple(rng.integers(1, rng.choice([10, 300]), 2).tolist()),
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
]
