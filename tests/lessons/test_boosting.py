"""Lesson 18's steps against hand calculation and scikit-learn, and what its explorers show."""

import re

import numpy as np
import pytest
from sklearn.ensemble import GradientBoostingRegressor

import rfteach as rf
from rfteach.exercises import check
from rfteach.lessons.boosting import steps
from tools.controls import drive

pytestmark = pytest.mark.filterwarnings("error")


def test_one_round_by_hand():
    # The residuals are -7, -4, 1, 3, 3 and 4, so the leaves say -5.5 and 2.75.
    ages, strength = np.c_[[7, 28, 90, 180, 270, 365]], np.array([30, 33, 38, 40, 40, 41])
    stump, mean = rf.TreeRegressor(max_depth=1), np.full(6, 37.0)
    assert steps.boost_round(stump, ages, strength, mean, 0.5) == pytest.approx(
        [34.25] * 2 + [38.375] * 4
    )


@pytest.mark.parametrize(("rate", "depth"), [(1.0, 1), (0.1, 2)])
def test_every_stage_is_that_of_scikit_learn_on_new_cases(rate, depth):
    rng = np.random.default_rng(0)
    X, X_new = rng.random((200, 3)), rng.random((30, 3))
    y = np.sin(6 * X[:, 0]) + X[:, 1] * X[:, 2] + rng.normal(0, 0.1, 200)
    library = GradientBoostingRegressor(n_estimators=15, learning_rate=rate, max_depth=depth)
    expected = [np.full(30, y.mean()), *library.fit(X, y).staged_predict(X_new)]
    assert steps.boost(X, y, X_new, 15, rate, depth) == pytest.approx(np.array(expected))


def test_a_right_answer_in_another_style_passes():
    def downhill(tree, X, y, predicted, rate):
        return list(predicted - rate * tree.fit(X, predicted - y).predict(X))

    assert check(downhill, "boost_round")


def test_too_many_rounds_overfit_the_learners_own_numbers():
    rng = np.random.default_rng(1)
    x = rng.uniform(0, 5, 200)
    explorer = rf.explore.boosting_rounds(x, x + rng.normal(0, 1, 200))
    explorer.controls["n_rounds"].value = 300
    training, held_out, lowest = map(float, re.findall(r"\d\.\d+", explorer.sentence))
    assert training < 0.2
    assert held_out > 1.1 * lowest
    drive(explorer)


def test_a_straight_boundary_suits_the_slope_and_fails_on_the_squares():
    explorer = rf.explore.three_models()
    logistic, *trees = map(int, re.findall(r"(\d+)%", explorer.sentence))
    assert logistic < min(trees)
    explorer.controls["pattern"].value, explorer.controls["n_rows"].value = "Four squares", 1000
    logistic, *trees = map(int, re.findall(r"(\d+)%", explorer.sentence))
    assert logistic > 3 * max(trees)


def test_three_models_take_two_columns_of_the_learners_and_refuse_others():
    birds = rf.datasets.load("penguins").table.dropna()[::4]
    X = birds[["bill_length_mm", "body_mass_g"]]
    assert "From 58 training rows" in drive(rf.explore.three_models(X, birds.species))[-1]
    for table in (X.assign(third=1), X.mask(X > 5000)):
        with pytest.raises(ValueError, match="two numeric columns, with no gaps"):
            rf.explore.three_models(table, birds.species)
    with pytest.raises(ValueError, match="must hold numbers"):
        rf.explore.three_models(birds[["island", "body_mass_g"]], birds.species)
