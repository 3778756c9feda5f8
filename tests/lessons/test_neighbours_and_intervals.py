"""Lesson 20's steps and explorers, and its intervals' coverage by simulation."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import rfteach as rf
from rfteach.exercises import check
from rfteach.lessons.neighbours_and_intervals.steps import prediction_interval, proximity
from tools.controls import drive

pytestmark = pytest.mark.filterwarnings("error")


def test_proximity_is_one_less_the_hamming_distance_between_leaves(penguins):
    leaves = rf.ForestClassifier(20, random_state=0).fit(*penguins).apply(penguins[0])
    wanted = 1 - cdist(leaves[:1], leaves, "hamming")[0]
    np.testing.assert_allclose(proximity(leaves, leaves[0]), wanted, atol=1e-12)


def test_an_interval_by_hand():
    residuals = np.array([9, -6, -4, -2, -1, 0, 0, 1, 2, 3, 5])
    ends = prediction_interval(np.array([40, 0]), residuals, 0.8)
    np.testing.assert_allclose(ends, [[36, -4], [45, 5]])


def test_answers_in_other_styles_pass():
    def by_percentiles(predicted, residuals, level):
        return predicted + np.percentile(residuals, [[50 - 50 * level], [50 + 50 * level]])

    assert check(by_percentiles, "prediction_interval")
    assert check(lambda rows, case: [sum(row == case) / len(case) for row in rows], "proximity")


NOISES = {
    "normal": lambda rng, x: rng.normal(0, 0.3, len(x)),
    "lopsided": lambda rng, x: rng.exponential(0.3, len(x)),
    "uneven": lambda rng, x: rng.normal(0, 0.06 * x),
}


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("leaf", [1, 10])
def test_out_of_bag_intervals_cover_their_level_and_the_trees_spread_does_not(noise, leaf):
    """Over 20 tables the standard error of a share is under 0.008, so 0.025 is three of them."""
    outside, spread = [], []
    for seed in range(20):
        rng = np.random.default_rng(seed)
        x = rng.uniform(0, 10, (800, 1))
        y = np.sin(x[:, 0]) + NOISES[noise](rng, x[:, 0])
        forest = rf.ForestRegressor(50, min_samples_leaf=leaf, oob_score=True, random_state=seed)
        residuals = y[:300] - forest.fit(x[:300], y[:300]).oob_prediction_
        by_tree, truth = forest.tree_scores(x[300:])[:, :, 0], y[300:]
        for level in 0.5, 0.9:
            low, high = prediction_interval(by_tree.mean(axis=0), residuals, level)
            outside.append([np.mean(truth < low), np.mean(truth > high)])
        low, high = np.quantile(by_tree, [0.05, 0.95], axis=0)
        spread.append(np.mean((low <= truth) & (truth <= high)))
    tails = np.reshape(outside, (20, 2, 2)).mean(axis=0)
    np.testing.assert_allclose(tails, [[0.25, 0.25], [0.05, 0.05]], atol=0.025)
    np.testing.assert_allclose(1 - tails.sum(axis=1), [0.5, 0.9], atol=0.025)
    assert max(spread) < 0.7


def test_the_explorers_take_your_own_data(penguins):
    X, y = penguins
    drive(rf.explore.forest_neighbours(X[["$a_$", "body_mass_g"]], y))
    explorer = rf.explore.interval_coverage(X["$a_$"], X.body_mass_g)
    drive(explorer)
    assert list(explorer.controls) == ["leaf", "level"]
    assert explorer.picture.axes[0].get_xlabel() == "$a_$"


def test_unusable_data_is_named(penguins):
    X, y = penguins
    for columns in X, X[["sex", "body_mass_g"]]:
        with pytest.raises(ValueError, match="two numeric columns"):
            rf.explore.forest_neighbours(columns, y)
    with pytest.raises(ValueError, match="equal length"):
        rf.explore.interval_coverage([1, 2, 3])
    with pytest.raises(ValueError, match="2 complete rows"):
        rf.explore.interval_coverage([1, 2, 3], [1, np.nan, 2])
