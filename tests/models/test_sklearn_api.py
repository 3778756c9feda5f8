"""The estimators as scikit-learn sees them."""

import pickle

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

import rfteach as rf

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
