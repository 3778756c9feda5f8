"""What a forest makes of a column of many levels: quick versions of `benchmarks/levels.py`."""

import numpy as np
import pandas as pd
import pytest

import rfteach as rf
from benchmarks.levels import FORESTS, TASKS, make_table, one_at_a_time, scores, target_encoded
from rfteach.inputs import as_table

SEED = 0


@pytest.mark.parametrize("forest", FORESTS)
@pytest.mark.parametrize("n_levels", [5, 400, 5000])
@pytest.mark.parametrize("task", TASKS)
def test_it_keeps_up_with_target_encoding_and_out_of_bag_is_honest(task, n_levels, forest):
    X, y = make_table(TASKS[task], n_levels, SEED)
    options = FORESTS[forest] | {"n_estimators": 60}
    held_out, out_of_bag = scores(X, y, **options)
    # One table and few trees: the benchmark's 0.02, and as much again for noise.
    assert held_out > scores(target_encoded(X, y), y, **options)[0] - 0.04
    assert out_of_bag < held_out + 0.04


@pytest.mark.parametrize("task", TASKS)
def test_levels_of_noise_are_not_ordered(task):
    X, y = make_table(TASKS[task], 1000, SEED, effect=0)
    options = FORESTS["depth 6"] | {"n_estimators": 60}
    held_out = scores(X, y, **options)[0]
    assert held_out == pytest.approx(one_at_a_time(X, y, **options), abs=0.005)
    assert held_out > scores(X.drop(columns="town"), y, **options)[0] - 0.04


def test_levels_that_matter_only_with_another_column_are_learnt():
    town, switch = np.arange(800) % 8, np.arange(800) // 8 % 2
    X, y = pd.DataFrame({"town": [f"T{t}" for t in town], "switch": switch}), (town + switch) % 2
    assert rf.ForestClassifier(20, random_state=0).fit(X, y).score(X, y) == 1


def test_a_full_tree_still_tells_apart_levels_with_the_same_mean():
    town, switch = np.arange(800) % 8, np.arange(800) // 8 % 2
    X = pd.DataFrame({"town": [f"T{t}" for t in town], "switch": switch})
    y = 10.0 * (town < 4) + (town + switch) % 2
    tree = rf.TreeRegressor(random_state=0).fit(X, y)
    assert tree.root_.question.is_subset
    np.testing.assert_array_equal(tree.predict(X), y)


def test_trees_that_order_a_column_and_trees_that_do_not_answer_together():
    # A bag that lacks the one row of the fourth town has too few levels to order.
    rng, town = np.random.default_rng(SEED), np.array([0, 1, 2] * 100 + [3])
    X = pd.DataFrame(rng.normal(size=(len(town), 2)), columns=["a", "b"])
    X, y = X.assign(town=[f"T{t}" for t in town]), 3 * town + X.a
    forest = rf.ForestRegressor(30, random_state=0).fit(X, y)
    orders = [forest.trees_.level_orders(tree, forest.columns_) for tree in range(30)]
    assert any(orders) and not all(orders)
    new = X.assign(town=X.town.mask(X.a > 1, "unseen").mask(X.b > 1))
    table = as_table(new)
    each = [rf.steps.growing.predict(tree.root_, table)[:, 0] for tree in forest.estimators_]
    np.testing.assert_allclose(forest.predict(new), np.mean(each, axis=0))
    base, contributions = rf.explain(forest, new)
    np.testing.assert_allclose(base + contributions.sum(axis=1), np.mean(each, axis=0))
