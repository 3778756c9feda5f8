"""Exercises of the lesson on Shapley values."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations
from typing import Any

import numpy as np

from ..checker import Exercise, arrays
from .steps import coalition_value, marginal_contributions, mean_over_orders


def squared_sum(rows: Any) -> np.ndarray:
    """A model in which columns interact, and the mean row does not get the mean prediction."""
    rows = np.atleast_2d(rows)
    return (rows @ np.arange(1, rows.shape[1] + 1)) ** 2


def _coalitions(n_columns: int) -> list[set[int]]:
    sizes = range(n_columns + 1)
    return [set(known) for size in sizes for known in combinations(range(n_columns), size)]


@dataclass(frozen=True)
class _Game:
    """A value for each coalition, smallest first. A failing case prints it as a table."""

    n_columns: int
    values: Sequence[float]

    def __call__(self, known: Iterable[int]) -> float:
        return self.values[_coalitions(self.n_columns).index(set(known))]

    def __repr__(self) -> str:
        return ", ".join(f"{known or '{}'}: {self(known)}" for known in _coalitions(self.n_columns))


def _random_game(rng: np.random.Generator) -> tuple[_Game, int]:
    n_columns = int(rng.integers(2, 6))
    return _Game(n_columns, rng.integers(-20, 21, 2**n_columns).tolist()), n_columns


def _random_coalition(rng: np.random.Generator) -> tuple[Any, ...]:
    n_rows, n_columns = rng.integers(1, 7), rng.integers(1, 6)
    case, *background = rng.integers(-9, 10, (n_rows + 1, n_columns)) / 2
    known = set(np.flatnonzero(rng.random(n_columns) < 0.5).tolist())
    return squared_sum, case, np.array(background), known


def _by_order(value: Callable, n_columns: int) -> np.ndarray:
    orders = list(permutations(range(n_columns)))
    return np.array([marginal_contributions(value, order) for order in orders])


def _by_place(value: Callable, n_columns: int) -> np.ndarray:
    orders = np.array(list(permutations(range(n_columns))))
    return np.take_along_axis(_by_order(value, n_columns), orders, axis=1).mean(axis=0)


def _by_coalition(value: Callable, n_columns: int) -> list[Any]:
    every = _coalitions(n_columns)
    return [
        np.mean([value(known | {column}) - value(known) for known in every if column not in known])
        for column in range(n_columns)
    ]


EXERCISES = [
    Exercise(
        coalition_value,
        cases=arrays(
            (squared_sum, [1.0, 1], [[0.0, 0]], {0}),
            (squared_sum, [1.0, 1], [[0.0, 0], [2, 3]], set()),
            (squared_sum, [1.0, 1], [[0.0, 0], [2, 3]], {1}),
            (squared_sum, [3.0, 1, 2], [[0.0, 0, 1], [1, 2, 0], [5, 0, 4]], {0, 2}),
            (squared_sum, [3.0, 1], [[0.0, 0], [2, 3]], {0, 1}),
        ),
        random_case=_random_coalition,
        hint="Copy the background. For each known column j, set rows[:, j] = case[j]. Then take "
        "the mean of predict(rows).",
        mistakes={
            lambda predict, case, rows, known: coalition_value(
                predict, case, rows, set(range(len(case))) - known
            ): "It is the known columns that take the case's values. The others stay as they are.",
            lambda predict, case, rows, known: coalition_value(
                predict, case, rows.mean(axis=0, keepdims=True), known
            ): "You predicted for the mean row. Predict for every row, and then take the mean.",
            lambda predict, case, rows, known: coalition_value(predict, case, 0 * rows, known): (
                "An unknown column is not 0. It keeps the values that it has in the background."
            ),
            lambda predict, case, rows, known: (
                len(rows) * coalition_value(predict, case, rows, known)
            ): "That is the sum of the predictions. Return their mean.",
            lambda predict, case, rows, known: np.mean(predict(rows)): (
                "The rows that you scored are unchanged. Store the case's values in your copy."
            ),
        },
    ),
    Exercise(
        mean_over_orders,
        cases=[
            (_Game(1, [2, 5]), 1),
            (_Game(2, [2, 4, 4, 8]), 2),
            (_Game(2, [1, 7, 0, 2]), 2),
            (_Game(3, [0, 6, 0, 3, 12, 6, 0, 30]), 3),
        ],
        random_case=_random_game,
        hint="Start from np.zeros(n_columns). For each order, begin with known = set(). For each "
        "column in it, add value(known | {column}) - value(known) to that column's total, and put "
        "the column in known. At the end, divide by the number of orders.",
        mistakes={
            lambda value, n: _by_order(value, n)[0]: (
                "That is one order. Go through every one in permutations(range(n_columns))."
            ),
            lambda value, n: _by_order(value, n).sum(axis=0): (
                "Those are the totals. Divide them by the number of orders."
            ),
            lambda value, n: _by_order(value, n).sum(axis=0) / n: (
                "You divided by the number of columns. Three columns have six orders."
            ),
            lambda value, n: [value({column}) - value(set()) for column in range(n)]: (
                "Each column is joining nobody. Once it has had its turn, put it in known."
            ),
            lambda value, n: -_by_order(value, n).mean(axis=0): (
                "The sign is backwards. Take the value without the column from the value with it."
            ),
            _by_place: "You credited places in the order. Credit the column that stands there.",
            _by_coalition: "You counted each coalition once. Some are met in more orders than "
            "others, so average over the orders.",
        },
    ),
]
