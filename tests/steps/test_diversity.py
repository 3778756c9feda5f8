"""Strength and correlation, against hand-worked tables and Breiman's pairwise definition."""

from itertools import product

import numpy as np
import pytest

import rfteach as rf
from rfteach.steps.diversity import from_margins, measure


def votes(picks, n_classes=2):
    return np.eye(n_classes)[np.array(picks)]


def test_trees_that_share_their_mistake_have_correlation_one():
    assert measure(votes([[1, 0, 0]] * 3), [0, 0, 0], [0, 1]) == pytest.approx((1 / 3, 1))


def test_trees_that_take_turns_to_be_wrong_have_a_negative_correlation():
    assert measure(votes(np.eye(3, dtype=int)), [0, 0, 0], [0, 1]) == pytest.approx((1 / 3, -0.5))


def test_three_independent_trees_have_correlation_zero():
    every_outcome = np.array(list(product([-1, 1, 1], repeat=3))).T
    assert from_margins(every_outcome) == pytest.approx((1 / 3, 0))


@pytest.mark.parametrize("margins", [[[1, -1, 1]], [[1, -1, 1], [1, 1, 1]]])
def test_a_correlation_needs_two_trees_whose_margins_vary(margins):
    assert np.isnan(from_margins(np.array(margins)).correlation)


def test_only_the_most_popular_rival_counts_against_the_true_class():
    # Raw margins by tree: (1, 1), (-1, 1), (-1, 1), (0, -1), with spreads 0, 1, 1, 1/2.
    # The last three pairs have covariances 1, -1/2 and -1/2, which cancel.
    shares = votes([[0, 2], [1, 2], [1, 2], [2, 0]], 3)
    assert measure(shares, ["a", "c"], ["a", "b", "c"]) == pytest.approx((1 / 8, 0))


def test_an_even_leaf_votes_for_the_first_class():
    assert measure([[[0.5, 0.5], [0.6, 0.4]]], ["x", "x"], ["x", "y"]).strength == 1


def test_perfect_trees_have_no_correlation_to_measure():
    strength, correlation = measure(votes([[0, 1], [0, 1]]), [0, 1], [0, 1])
    assert strength == 1
    assert np.isnan(correlation)


@pytest.mark.parametrize("seed", range(10))
def test_it_is_the_mean_of_all_pairwise_correlations_weighted_by_spread(seed):
    rng = np.random.default_rng(seed)
    margins = np.where(rng.random((7, 60)) < rng.random(60), 1, -1)
    weights = np.outer(margins.std(axis=1), margins.std(axis=1))
    np.fill_diagonal(weights, 0)
    expected = np.average(np.corrcoef(margins), weights=weights)
    assert from_margins(margins).correlation == pytest.approx(expected)


def test_with_two_classes_strength_is_twice_a_trees_accuracy_less_one():
    data = rf.datasets.load("ionosphere")
    forest = rf.ForestClassifier(10, random_state=0).fit(data.X[::2], data.y[::2])
    X, y = data.X[1::2], data.y[1::2]
    accuracy = np.mean([tree.score(X, y) for tree in forest.estimators_])
    assert measure(forest.tree_scores(X), y, forest.classes_)[0] == pytest.approx(2 * accuracy - 1)


@pytest.mark.parametrize(
    ("shares", "labels", "classes", "message"),
    [
        (votes([[0, 1]]), [0], [0, 1], "trees by 1 rows"),
        (np.zeros((2, 2)), [0, 1], [0, 1], "shape"),
        (np.ones((2, 2, 1)), [0, 0], [0], "two or more"),
        (np.full((1, 1, 2), np.nan), [0], [0, 1], "finite"),
        (votes([[0, 1]]), ["0", "1"], [0, 1], "labels holds '0'"),
    ],
)
def test_bad_input_is_named(shares, labels, classes, message):
    with pytest.raises(ValueError, match=message):
        measure(shares, labels, classes)
