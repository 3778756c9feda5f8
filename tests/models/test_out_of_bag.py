"""Which rows count in `oob_score_`, and when there is no score."""

import numpy as np
import pytest
from sklearn.metrics import accuracy_score, r2_score, recall_score

import rfteach as rf
from rfteach.models.forest import OutOfBagWarning

pytestmark = pytest.mark.filterwarnings("error")

X = np.random.default_rng(0).normal(size=(4000, 3))
ROWS = np.arange(4000)
OPTIONS = {"n_estimators": 30, "max_depth": 4, "oob_score": True, "random_state": 0}


@pytest.mark.parametrize("by_class", [True, False])
def test_no_score_when_the_events_are_in_every_bag(by_class):
    y = np.where(ROWS < 60, "fraud", "fine")
    forest = rf.ForestClassifier(**OPTIONS, class_weight="balanced" if by_class else None)
    with pytest.warns(OutOfBagWarning, match="no row of class 'fraud'") as caught:
        forest.fit(X, y, sample_weight=None if by_class else np.where(ROWS < 60, 65, 1))
    assert caught[0].filename == __file__
    assert np.isnan(forest.oob_score_)
    assert rf.oob_curve(forest, X, y).error.isna().all()


def test_an_event_of_weight_zero_does_not_stand_in_for_its_class():
    with pytest.warns(OutOfBagWarning, match="class True"):
        rf.ForestClassifier(**OPTIONS, class_weight="balanced").fit(X, ROWS < 60, ROWS > 0)


def test_a_class_that_is_seldom_left_out_keeps_its_share_of_the_score():
    y = ROWS < 400
    forest = rf.ForestClassifier(**OPTIONS | {"max_depth": None}, class_weight="balanced").fit(X, y)
    scored = (forest.in_bag_ == 0).any(axis=0)
    assert 0 < y[scored].mean() < 0.03
    picks = forest.oob_decision_function_[scored].argmax(axis=1)
    expected = recall_score(y[scored], picks, average=None) @ [0.9, 0.1]
    assert forest.oob_score_ == pytest.approx(expected)
    assert forest.oob_score_ < 0.9  # on noise, nothing beats always saying no
    assert rf.oob_curve(forest, X, y).error[30] == pytest.approx(1 - expected)


def test_rows_of_weight_zero_do_not_count():
    kept, options = ROWS < 2000, OPTIONS | {"n_estimators": 100}  # enough to cover every row
    y = np.where(kept, X[:, 0] > 0, 2)  # a whole class has weight 0
    forest = rf.ForestClassifier(**options).fit(X, y, kept)
    picks = forest.oob_decision_function_[kept].argmax(axis=1)
    assert forest.oob_score_ == pytest.approx(accuracy_score(y[kept], picks))
    assert rf.oob_curve(forest, X, y).covered[100] == 2000

    y = np.where(kept, X[:, 0], 100)
    forest = rf.ForestRegressor(**options).fit(X, y, kept)
    assert forest.oob_score_ == pytest.approx(r2_score(y[kept], forest.oob_prediction_[kept]))


def test_a_regressor_with_no_row_out_of_the_bag_says_so():
    with pytest.warns(OutOfBagWarning, match="fewer than two rows"):
        forest = rf.ForestRegressor(**OPTIONS, max_samples=500).fit(X[:5], ROWS[:5])
    assert np.isnan(forest.oob_score_)


def test_a_jungle_whose_members_miss_a_class_still_votes():
    jungle = rf.JungleClassifier(1, random_state=0).fit(X[:20], [*range(5), *[5] * 15])
    assert any(np.isnan(member.oob_score_) for member in jungle.members_.values())
    np.testing.assert_allclose(jungle.predict_proba(X[:9]).sum(axis=1), 1)
