"""Explorers on the learner's own data."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import rfteach as rf
from tools.controls import drive

pytestmark = pytest.mark.filterwarnings("error")

LEARNERS = ["resampled_trees", "first_questions", "features_tried", "trees_by_cases", "more_trees"]


def own_data(noise):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"$a_$": np.repeat([0.0, 5.0], 30) + rng.random(60), "<b>": rng.random(60)})
    X.loc[3, "<b>"] = np.nan
    return X, np.where((X["$a_$"] > 3) ^ (rng.random(60) < noise), "yes", "no")


LOANS = rf.datasets.load("loans")

ON_TABLES = ["oob_by_row", "oob_against_test", "before_and_after", "rebalancing"]

ON_SCORES = ["auc_game", "newton_steps", "validation_size", "moving_threshold", "cost_of_errors"]

SCORES = np.random.default_rng(0).random(80)

LABELS = np.random.default_rng(1).random(80) < SCORES


@pytest.mark.parametrize("name", LEARNERS)
@pytest.mark.parametrize("noise", [0, 0.3])
def test_explorers_take_your_own_table(name, noise):
    X, y = own_data(noise)
    drive(getattr(rf.explore, name)(X if noise else X.to_numpy(), y))


@pytest.mark.parametrize("name", LEARNERS)
def test_explorers_refuse_tables_that_they_cannot_use(name):
    explore, (X, y) = getattr(rf.explore, name), own_data(0)
    for arguments, message in [
        ((X,), "y must"),
        ((X, ["a"] * 60), "two or more classes"),
        ((X, y[:5]), "y has 5"),
        ((np.zeros((3001, 2)), np.arange(3001) % 2), "10 to 3,000"),
    ]:
        with pytest.raises(ValueError, match=message):
            explore(*arguments)


@pytest.mark.parametrize(
    ("name", "words"),
    [("bag_draws", "of the 60"), ("missed_rows", "60 rows"), ("feature_deals", "of the 2 f")],
)
def test_explorers_of_draws_take_your_tables_size(name, words):
    explorer = getattr(rf.explore, name)(own_data(0)[0])
    assert words in explorer.sentence
    drive(explorer)


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("two_children", [list("abc")], "two classes"),
        ("best_threshold", [LOANS.X["credit_history"], LOANS.y], "one numeric column"),
        ("best_threshold", [[1, 1], [0, 1]], "two different values"),
        ("your_rule", [LOANS.X, LOANS.y], "y must hold only"),
        ("tree_limits", [LOANS.X, LOANS.y], "two numeric columns"),
        ("tree_path", [LOANS.X, LOANS.y], "two numeric columns"),
    ],
)
def test_unusable_data_is_named(name, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(rf.explore, name)(*arguments)


@pytest.mark.parametrize("name", ON_TABLES)
def test_it_takes_the_learners_table(name):
    data = rf.datasets.load("penguins")
    drive(getattr(rf.explore, name)(data.X, data.y == "Adelie"))
    with pytest.raises(ValueError, match="344 rows but y has 2"):
        getattr(rf.explore, name)(data.X, [0, 1])


@pytest.mark.parametrize("name", ON_SCORES)
def test_it_takes_the_learners_scores(name):
    explorer = getattr(rf.explore, name)
    for scores in (SCORES, LABELS * 1.0, np.full(80, 0.5)):
        drive(explorer(LABELS, scores))
    with pytest.raises(ValueError, match="both classes"):
        explorer([1, 1], [0.2, 0.3])
    with pytest.raises(ValueError, match="from 0 to 1"):
        explorer(LABELS, SCORES * 10)


def test_the_explorers_state_what_the_learners_scores_give():
    assert f"{roc_auc_score(LABELS, SCORES):.3f}" in rf.explore.auc_game(LABELS, SCORES).sentence
    rows = [1, 1, 1, 0], [0.9, 0.4, 0.1, 0.5]
    assert "Precision is 50.0%, recall is 33.3%" in rf.explore.moving_threshold(*rows).sentence
    assert "the cost is 2.750" in rf.explore.cost_of_errors(*rows).sentence
