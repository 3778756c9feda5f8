"""Lesson 17's steps against scikit-learn and hand calculation, and what its explorers show."""

import re

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import make_classification
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_score

import rfteach as rf
from rfteach.exercises import check
from rfteach.lessons.tuning import steps
from tools.controls import drive

pytestmark = pytest.mark.filterwarnings("error")


def by_scikit_learn(model, X, y, fold):
    return cross_val_score(model, X, y, cv=PredefinedSplit(fold), scoring="roc_auc")


def test_two_folds_by_hand():
    debt, bad = np.arange(1, 9).reshape(-1, 1), np.array([0, 0, 0, 1, 0, 1, 1, 1])
    scores = steps.fold_scores(rf.TreeClassifier(max_depth=1), debt, bad, np.arange(8) % 2)
    assert scores == pytest.approx([5 / 6, 2 / 3])


def test_fold_scores_are_those_of_cross_val_score_on_a_table_with_text():
    loans, fold = rf.datasets.load("german_credit"), np.arange(200) % 3
    case = rf.ForestClassifier(10, random_state=0), loans.X[:200], loans.y[:200].to_numpy(), fold
    assert steps.fold_scores(*case) == pytest.approx(by_scikit_learn(*case))


def test_the_winner_is_chosen_by_validation_and_scored_by_test():
    assert steps.winners_score(np.array([0.6, 0.9, 0.7]), np.array([0.8, 0.65, 0.5])) == 0.65


def test_right_answers_in_other_styles_pass():
    def with_copies(model, X, y, fold):
        tests = [fold == n for n in range(max(fold) + 1)]
        fits = [(clone(model).fit(X[~test], y[~test]), test) for test in tests]
        return [roc_auc_score(y[test], fit.predict_proba(X[test])[:, 1]) for fit, test in fits]

    assert check(with_copies, "fold_scores")
    assert check(
        lambda validation, test: max(zip(validation, test, strict=True))[1], "winners_score"
    )


def figures(sentence):
    return [float(number) for number in re.findall(r"\d\.\d+", sentence)]


def test_on_noise_only_the_training_score_is_good():
    rng = np.random.default_rng(0)
    explorer = rf.explore.validation_curve(rng.random((200, 2)), np.arange(200) % 2)
    training, crossed, out_of_bag, _, _ = figures(explorer.sentence)
    assert training == 1
    assert [crossed, out_of_bag] == pytest.approx([0.5, 0.5], abs=0.12)
    drive(explorer)


def test_a_validation_score_is_fair_until_it_chooses():
    X, y = make_classification(1200, 5, flip_y=0.6, random_state=0)
    explorer = rf.explore.winners_curse(X, y)
    promised, delivered = figures(explorer.sentence)
    assert promised > delivered + 0.02
    explorer.controls["tried"].value = 1
    promised, delivered = figures(explorer.sentence)
    assert promised == pytest.approx(delivered, abs=0.01)
    drive(explorer)


@pytest.mark.parametrize("name", ["validation_curve", "winners_curse"])
def test_unusable_labels_are_named(name):
    explore, X = getattr(rf.explore, name), np.zeros((300, 2))
    with pytest.raises(ValueError, match="rows of each class"):
        explore(X, np.arange(300) < 3)
    with pytest.raises(ValueError, match="y must"):
        explore(X, np.arange(300) % 3)
