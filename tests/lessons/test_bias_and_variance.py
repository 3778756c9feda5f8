"""Lesson 16's steps against hand calculation and NumPy, and what its explorers show."""

import re

import numpy as np
import pytest
from sklearn.datasets import make_friedman1
from sklearn.metrics import mean_squared_error

import rfteach as rf
from rfteach.exercises import check
from rfteach.lessons.bias_and_variance import steps
from rfteach.lessons.bias_and_variance.explorers import friedman

pytestmark = pytest.mark.filterwarnings("error")


def figures(explorer, **settings):
    for name, value in settings.items():
        explorer.controls[name].value = value
    return [float(number) for number in re.findall(r"\d+\.\d+", explorer.sentence)]


def test_the_decomposition_by_hand():
    # The averages are 2 and 5, so the biases are 0 and -3, and the variances 1 and 0.
    assert steps.decompose(np.array([[1, 5], [3, 5]]), np.array([2, 8])) == (4.5, 0.5)


def test_the_parts_add_up_to_the_mean_squared_error():
    rng = np.random.default_rng(0)
    predictions, truth = rng.normal(1, 2, (7, 5)), rng.normal(size=5)
    error = mean_squared_error(np.tile(truth, (7, 1)), predictions)
    assert sum(steps.decompose(predictions, truth)) == pytest.approx(error)


def test_the_variance_of_a_mean_is_the_mean_of_the_covariance_matrix():
    covariances = np.full((6, 6), 2.0) + 6 * np.eye(6)
    assert steps.variance_of_mean(8, 0.25, 6) == pytest.approx(covariances.mean())


def test_the_trees_correlation_pairs_no_tree_with_itself():
    rng = np.random.default_rng(0)
    predictions = rng.normal(size=(20, 1, 3)) + rng.normal(size=(20, 4, 3))
    matrix = np.mean([np.cov(case, bias=True) for case in predictions.T], axis=0)
    variance, covariance = matrix.diagonal().mean(), matrix[np.triu_indices(4, 1)].mean()
    expected = variance, covariance / variance
    assert steps.variance_and_correlation(predictions) == pytest.approx(expected)


def test_the_explorers_problem_is_the_one_that_the_lesson_takes_from_scikit_learn():
    X, truth = make_friedman1(20, random_state=0)
    assert friedman(X) == pytest.approx(truth)


def test_right_answers_in_other_styles_pass():
    assert check(lambda p, t: [((p - t).mean(0) ** 2).mean(), p.var(0).mean()], "decompose")
    assert check(lambda v, rho, n: v * (1 + (n - 1) * rho) / n, "variance_of_mean")


def test_on_another_curve_depth_lowers_the_bias_and_bagging_the_variance():
    explorer = rf.explore.bias_and_variance(lambda x: np.abs(x - 5), noise=0.5, seed=1)
    noise, shallow_bias, _, _ = figures(explorer, depth=1)
    _, bias, variance, _ = figures(explorer, depth=12)
    _, _, bagged_variance, _ = figures(explorer, bagged=True)
    assert noise == 0.25
    assert bias < shallow_bias / 10
    assert variance / 4 < bagged_variance < variance * 2 / 3


def test_fewer_features_make_a_tree_less_steady_and_lower_the_floor():
    explorer = rf.explore.variance_floor(seed=1)
    variance, _, floor, forest = figures(explorer, n_trees=100)
    narrow_variance, _, narrow_floor, _ = figures(explorer, max_features=1)
    assert narrow_variance > variance > 5 * forest
    assert narrow_floor < floor < forest


@pytest.mark.parametrize("name", ["bias_and_variance", "variance_floor"])
def test_an_unusable_simulation_is_named(name):
    explore = getattr(rf.explore, name)
    for truth in ([1, 2, 3], np.sum):
        with pytest.raises(ValueError, match="one number for each row"):
            explore(truth)
    with pytest.raises(ValueError, match="noise must"):
        explore(noise=-1)
