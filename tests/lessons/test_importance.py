"""The explorers, pictures and exercises of lesson 10."""

import numpy as np
import pandas as pd
import pytest
from sklearn.inspection import partial_dependence

import rfteach as rf
from rfteach.exercises import check
from tools.controls import drive

pytestmark = pytest.mark.filterwarnings("error")


SQUARE = pd.DataFrame({"a": [0, 0, 1, 1], "b": ["p", "q", "p", "q"]})


def test_added_columns_replace_none_of_the_users(penguins):
    X, y = penguins
    assert f"of {X.shape[1] + 1}." in drive(rf.explore.noise_column(X, y))[0]
    explorer = rf.explore.twin_columns(X, y)
    assert "twin 1'" in [label.get_text() for label in explorer.picture.axes[0].get_yticklabels()]
    assert len(set(drive(explorer))) == 3


@pytest.mark.parametrize("name", ["one_case", "partial_dependence"])
def test_a_users_own_model_is_explained(name, penguins):
    (X, y), explore = penguins, getattr(rf.explore, name)
    forest = rf.ForestClassifier(5, random_state=0).fit(X, y)
    assert drive(explore(forest, X, "Adelie")) != drive(explore(forest, X))
    numbers = np.random.default_rng(0).normal(size=(30, 2))
    assert drive(explore(rf.TreeRegressor().fit(numbers, numbers[:, 0]), numbers))
    with pytest.raises(ValueError, match=r"label.*Emperor"):
        explore(forest, X, "Emperor")
    with pytest.raises(ValueError, match="as X"):
        explore(forest)


def test_one_case_states_the_steps_worked_by_hand():
    explorer = rf.explore.one_case(rf.TreeRegressor().fit(SQUARE, [0, 2, 8, 14]), SQUARE)
    assert explorer.sentence == (
        "Row 3 gets 14.000: the base of 6.000, +5.000 from a and +3.000 from the rest."
    )


@pytest.mark.parametrize("label, low, high", [("yes", "p", "q"), ("no", "q", "p")])
def test_partial_dependence_follows_the_class_asked_for(label, low, high):
    tree = rf.TreeClassifier().fit(SQUARE, ["no", "yes", "no", "yes"])
    sentence = rf.explore.partial_dependence(tree, SQUARE, label).sentence
    assert f"{low} gives the lowest mean prediction, 0.00, and {high} the highest, 1.00" in sentence


def test_any_true_shuffle_passes_the_permutation_exercise():
    def permutation_importance(score, X, rng):
        falls = []
        for column in range(X.shape[1]):
            table = X.copy()
            rng.random(3)
            rng.shuffle(table[:, column])
            falls.append(score(X) - score(table))
        return np.array(falls)

    assert check(permutation_importance)


def test_no_label_of_the_partial_dependence_is_cut_off_or_overlaps():
    explorer = rf.explore.partial_dependence()
    (ax,), menu = explorer.picture.axes, explorer.controls["column"]
    for _, column in menu.options:
        menu.value = column
        boxes = [label.get_window_extent() for label in ax.get_xticklabels()]
        edges = [0, *(x for box in boxes for x in box.intervalx), explorer.picture.bbox.x1]
        assert edges == sorted(edges), column


def test_ice_curves_are_scikit_learns():
    X = pd.DataFrame(np.random.default_rng(0).integers(4, size=(30, 2)), dtype=float)
    forest = rf.ForestRegressor(5, random_state=0).fit(X, X[0] * X[1])
    explorer = rf.explore.partial_dependence(forest, X)
    explorer.controls["column"].value = 1
    drawn = np.array(explorer.picture.axes[0].collections[0].get_segments())
    theirs = partial_dependence(forest, X.to_numpy(), [1], kind="individual")
    assert drawn[:, :, 1] == pytest.approx(theirs["individual"][0])
