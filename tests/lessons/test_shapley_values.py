"""Lesson 19's steps, exercises and explorers."""

import math
from itertools import permutations

import numpy as np
import pytest

import rfteach as rf
from rfteach.exercises import catalogue, check
from rfteach.lessons.shapley_values import steps
from tools.controls import drive

pytestmark = pytest.mark.filterwarnings("error")


def over_all_orders(value, n_columns):
    """As the lesson asks the learner to write it."""
    totals = np.zeros(n_columns)
    for order in permutations(range(n_columns)):
        for place, column in enumerate(order):
            totals[column] += value(order[: place + 1]) - value(order[:place])
    return totals / math.factorial(n_columns)


def test_the_short_cut_gives_the_mean_over_all_orders():
    assert check(over_all_orders, "mean_over_orders")
    for seed in range(10):
        game = catalogue()["mean_over_orders"].random_case(np.random.default_rng(seed))
        assert steps.mean_over_orders(*game) == pytest.approx(over_all_orders(*game))


def test_one_left_glove_earns_four_times_as_much_as_each_of_two_right_ones():
    def pairs(known):
        return int(0 in known and len(known) > 1)

    assert steps.marginal_contributions(pairs, [2, 0, 1]) == [1, 0, 0]
    assert steps.mean_over_orders(pairs, 3) == pytest.approx([2 / 3, 1 / 6, 1 / 6])


def test_a_coalitions_value_by_hand():
    case, background = np.array([0.5, 9]), np.array([[1, 2], [3, 6]])
    assert steps.coalition_value(lambda rows: rows.prod(axis=1), case, background, {0}) == 2


def test_the_lessons_two_steps_together_are_the_public_function():
    X = np.random.default_rng(0).random((40, 3))
    forest = rf.ForestRegressor(5, random_state=0).fit(X, X.prod(axis=1))
    ours = over_all_orders(lambda known: steps.coalition_value(forest.predict, X[0], X, known), 3)
    np.testing.assert_allclose(rf.shapley_values(forest, X[:1], X).contributions, [ours])


@pytest.mark.parametrize("seed", range(1, 4))
def test_ice_creams_take_the_credit_only_when_the_forecast_is_poor(seed):
    explorer = rf.explore.ice_creams(seed)
    for explorer.controls["error"].value, low, high in (4, 70, 100), (0, 0, 15):
        assert low < int(explorer.sentence.split()[3].rstrip("%")) < high


def test_the_orders_take_your_own_table(penguins):
    X, y = penguins
    assert "Over all 24" in drive(rf.explore.column_orders(X, y))[-1]
    assert "Over all 2 " in drive(rf.explore.column_orders(X[["sex", "$a_$"]], y))[-1]
    with pytest.raises(ValueError, match="two or more columns"):
        rf.explore.column_orders(X[["sex"]], y)
