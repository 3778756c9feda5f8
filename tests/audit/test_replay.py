"""The replay agrees with scikit-learn about scikit-learn's trees, and notices what is altered."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

import rfteach as rf
from rfteach.audit import adapters, choices, figures, replay


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 4)).astype(np.float32).astype(float)
    y = np.digitize(X[:, 0] + rng.normal(size=300), [-0.5, 0.5])
    X[rng.random(X.shape) < 0.1] = np.nan
    return X, y


@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
def test_scikit_learns_trees_replay_and_one_changed_label_shows(table, criterion):
    X, y = table
    numbers = criterion == "squared_error"
    kind = RandomForestRegressor if numbers else RandomForestClassifier
    forest = kind(3, criterion=criterion, random_state=0).fit(X, y)
    targets = y[:, None] * 1.0 if numbers else np.eye(3)[y]
    for fitted, drawn in zip(forest.estimators_, forest.estimators_samples_, strict=True):
        tree, bag = adapters.from_scikit(fitted.tree_), np.bincount(drawn, minlength=len(y))
        assert (replay.leaves(tree, X) == fitted.apply(X)).all()
        found = replay.tally(tree, X, targets, bag, criterion == "entropy")
        assert not any(nodes.any() for nodes in replay.mismatches(tree, found).values())
        asks = ~tree.is_leaf
        earned = np.bincount(tree.feature[asks], (found.draws * found.gain)[asks])
        assert earned / earned.sum() == pytest.approx(fitted.feature_importances_)

        altered = targets.copy()
        altered[drawn[0]] = targets[y != y[drawn[0]]][0]
        wrong = replay.mismatches(tree, replay.tally(tree, X, altered, bag))["value"]
        assert np.flatnonzero(wrong & tree.is_leaf).tolist() == [fitted.apply(X)[drawn[0]]]


def test_each_broken_rule_is_named():
    data = rf.datasets.load("penguins")
    levels = adapters.levels_of(data.X)
    fitted = rf.TreeClassifier(max_depth=3, random_state=5).fit(data.X, data.y)
    tree = adapters.from_nodes(fitted.root_, list(data.X), levels)
    X, targets = adapters.encode(data.X, levels), np.array(data.y)[:, None] == fitted.classes_
    level_columns = frozenset(map(data.X.columns.get_loc, levels))

    def faults(tree=tree, max_depth=3):
        rules = choices.Rules(max_depth=max_depth, level_columns=level_columns)
        draw = choices.shuffler(np.random.RandomState(5).random, 99, list(range(X.shape[1])))
        return choices.faults(tree, X, targets, np.ones(len(X)), rules, draw)

    assert not faults()
    assert "a leaf with no reason to stop" in faults(max_depth=4)
    assert "a question where it should stop" in faults(max_depth=2)
    assert list(faults(replace(tree, threshold=tree.threshold + 1e-6))) == ["not the best question"]


def test_nodes_that_loop_are_refused():
    zeros = np.zeros(2, int)
    with pytest.raises(ValueError, match="no tree"):
        replay.leaves(replay.Tree(zeros, zeros, zeros, zeros, zeros), np.zeros((1, 1)))


def test_the_figures_are_scikit_learns(table):
    y, rng = table[1], np.random.default_rng(1)
    p = rng.multinomial(8, [0.2, 0.3, 0.5], len(y)) / 8  # with many ties
    assert figures.mean_auc(y, p, range(3)) == pytest.approx(
        metrics.roc_auc_score(y, p, multi_class="ovr")
    )
    assert figures.brier_terms(y, p, [1]).mean() == pytest.approx(
        metrics.brier_score_loss(y == 1, p[:, 1])
    )
    theirs = metrics.r2_score, metrics.root_mean_squared_error, metrics.mean_absolute_error
    assert list(figures.errors(y, p[:, 0]).values()) == pytest.approx(
        [f(y, p[:, 0]) for f in theirs]
    )
