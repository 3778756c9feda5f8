"""The estimators as scikit-learn sees them."""

import pickle
from itertools import pairwise

import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

import rfteach as rf
from rfteach.steps.growing import path

ESTIMATORS = [
    rf.TreeClassifier(),
    rf.TreeRegressor(),
    rf.ForestClassifier(10),
    rf.ForestRegressor(10),
]


def expected_failures(estimator):
    reason = "weights are chances of being drawn, as in scikit-learn's forests"
    return {"check_sample_weight_equivalence_on_dense_data": reason}


@parametrize_with_checks(ESTIMATORS, expected_failed_checks=expected_failures)
def test_check_estimator(estimator, check):
    check(estimator)


@pytest.mark.parametrize("estimator", ESTIMATORS, ids=str)
def test_column_names_are_checked_as_scikit_learn_does(estimator):
    check_dataframe_column_names_consistency(type(estimator).__name__, estimator)


def test_text_and_gaps_go_through_a_pipeline_cross_validation_and_a_grid_search():
    data = rf.datasets.load("penguins")
    pipeline = make_pipeline(FunctionTransformer(), rf.ForestClassifier(30, random_state=0))
    assert cross_val_score(pipeline, data.X, data.y).mean() > 0.95
    search = GridSearchCV(pipeline, {"forestclassifier__min_samples_leaf": [1, 200]})
    assert search.fit(data.X, data.y).best_params_ == {"forestclassifier__min_samples_leaf": 1}


def test_a_pickled_forest_predicts_the_same():
    data = rf.datasets.load("german_credit")
    forest = rf.ForestClassifier(5, random_state=0).fit(data.X, data.y)
    copy = pickle.loads(pickle.dumps(forest))
    np.testing.assert_array_equal(copy.predict_proba(data.X), forest.predict_proba(data.X))


# One column leaves no choice of feature, and random targets leave no ties.
LINE = np.random.default_rng(0).permutation(150)[:, None].astype(float)
HEIGHTS = np.random.default_rng(1).normal(size=150)


@pytest.mark.parametrize("least", [2, 3, 10, 11, 150, 151, 0.001, 0.07, 0.25, 1.0])
@pytest.mark.parametrize("leaf", [1, 4])
def test_min_samples_split_stops_where_scikit_learn_does(least, leaf):
    options = {"min_samples_split": least, "min_samples_leaf": leaf}
    ours = rf.TreeRegressor(**options).fit(LINE, HEIGHTS)
    theirs = DecisionTreeRegressor(**options).fit(LINE, HEIGHTS)
    assert ours.get_n_leaves() == theirs.get_n_leaves()
    np.testing.assert_allclose(ours.predict(LINE), theirs.predict(LINE))


def test_min_samples_split_counts_draws():
    forest = rf.ForestRegressor(3, min_samples_split=20, random_state=0).fit(LINE, HEIGHTS)
    for tree, bag in zip(forest.estimators_, forest.estimators_samples_, strict=True):
        theirs = DecisionTreeRegressor(min_samples_split=20).fit(LINE[bag], HEIGHTS[bag])
        np.testing.assert_allclose(tree.predict(LINE), theirs.predict(LINE))


@pytest.mark.parametrize("kind", [rf.TreeClassifier, rf.ForestClassifier, rf.JungleClassifier])
def test_every_classifier_obeys_min_samples_split(kind):
    model = kind(min_samples_split=151).fit(LINE, HEIGHTS > 0)
    assert len(np.unique(model.predict_proba(LINE), axis=0)) == 1


def test_without_the_bootstrap_each_tree_gets_every_row_as_in_scikit_learn():
    ours = rf.ForestRegressor(3, bootstrap=False, max_depth=4).fit(LINE, HEIGHTS)
    theirs = RandomForestRegressor(3, bootstrap=False, max_depth=4).fit(LINE, HEIGHTS)
    np.testing.assert_allclose(ours.predict(LINE), theirs.predict(LINE))
    np.testing.assert_array_equal(ours.estimators_samples_, theirs.estimators_samples_)
    assert (ours.in_bag_ == 1).all()
    with pytest.raises(ValueError, match="bootstrap=True"):
        rf.oob_curve(ours, LINE, HEIGHTS)


def test_without_the_bootstrap_trees_still_draw_their_own_features():
    X = np.random.default_rng(0).normal(size=(150, 4))
    forest = rf.ForestClassifier(20, bootstrap=False, max_features=1, random_state=0)
    roots = {tree.root_.question.feature for tree in forest.fit(X, HEIGHTS > 0).estimators_}
    assert len(roots) == 4


@pytest.mark.parametrize(
    ("name", "value"), [("oob_score", True), ("max_samples", 0.5), ("class_weight", "balanced")]
)
def test_what_needs_the_bootstrap_is_refused_without_it(name, value):
    with pytest.raises(ValueError, match=f"{name} needs? bootstrap=True"):
        rf.ForestClassifier(bootstrap=False, **{name: value}).fit(LINE, HEIGHTS > 1)


def rows_of_each_node(paths):
    """Sorted, since the two libraries number their nodes differently."""
    return sorted(paths.toarray().T.tolist())


@pytest.mark.parametrize("least", [2, 30, 151])
def test_a_trees_decision_path_is_scikit_learns_and_runs_from_root_to_leaf(least):
    ours = rf.TreeRegressor(min_samples_split=least).fit(LINE, HEIGHTS)
    theirs = DecisionTreeRegressor(min_samples_split=least).fit(LINE, HEIGHTS)
    paths, expected = ours.decision_path(LINE), theirs.decision_path(LINE)
    assert (paths.format, paths.dtype) == (expected.format, expected.dtype)
    assert rows_of_each_node(paths) == rows_of_each_node(expected)
    assert (paths.indices[paths.indptr[:-1]] == 0).all()
    np.testing.assert_array_equal(paths.indices[paths.indptr[1:] - 1], ours.apply(LINE))


def test_a_forests_decision_path_is_scikit_learns():
    options = {"n_estimators": 3, "bootstrap": False, "max_depth": 4}
    paths, starts = rf.ForestRegressor(**options).fit(LINE, HEIGHTS).decision_path(LINE)
    theirs = RandomForestRegressor(**options).fit(LINE, HEIGHTS)
    expected, expected_starts = theirs.decision_path(LINE)
    np.testing.assert_array_equal(starts, expected_starts)
    assert rows_of_each_node(paths) == rows_of_each_node(expected)


def test_decision_paths_through_text_and_gaps_visit_the_nodes_of_a_plain_walk():
    data = rf.datasets.load("penguins")
    forest = rf.ForestClassifier(3, random_state=0).fit(data.X, data.y)
    paths, starts = forest.decision_path(data.X)
    for tree, (start, end) in zip(forest.estimators_, pairwise(starts), strict=True):
        root = tree.root_
        lengths = [len(path(root, case)) for case in data.X.to_dict("records")]
        assert paths[:, start:end].toarray().sum(axis=1).tolist() == lengths
