"""The explorers and exercises of the lessons on importance and regression, on other data."""

import numpy as np
import pandas as pd
import pytest

import rfteach as rf
from rfteach.exercises import catalogue, check
from tools.controls import ends

pytestmark = pytest.mark.filterwarnings("error")

SQUARE = pd.DataFrame({"a": [0, 0, 1, 1], "b": ["p", "q", "p", "q"]})


def sentences(explorer):
    seen = [explorer.sentence]
    for control in explorer.controls.values():
        for value in ends(control):
            control.value = value
            seen.append(explorer.sentence)
    assert not any("nan" in sentence for sentence in seen)
    return seen


@pytest.fixture
def penguins():
    """Three classes, text, categories and gaps, under names that the explorers also use."""
    data = rf.datasets.load("penguins")
    names = {"year": "noise", "island": "twin 1", "bill_length_mm": "$a_$"}
    return data.X.astype({"sex": "category"}).rename(columns=names)[::2], data.y[::2]


def test_added_columns_replace_none_of_the_users(penguins):
    X, y = penguins
    assert f"of {X.shape[1] + 1}." in sentences(rf.explore.noise_column(X, y))[0]
    explorer = rf.explore.twin_columns(X, y)
    assert "twin 1'" in [label.get_text() for label in explorer.picture.axes[0].get_yticklabels()]
    assert len(set(sentences(explorer))) == 3


@pytest.mark.parametrize("name", ["one_case", "partial_dependence"])
def test_a_users_own_model_is_explained(name, penguins):
    (X, y), explore = penguins, getattr(rf.explore, name)
    forest = rf.ForestClassifier(5, random_state=0).fit(X, y)
    assert sentences(explore(forest, X, "Adelie")) != sentences(explore(forest, X))
    numbers = np.random.default_rng(0).normal(size=(30, 2))
    assert sentences(explore(rf.TreeRegressor().fit(numbers, numbers[:, 0]), numbers))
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


def test_variance_split_states_the_gain_worked_by_hand():
    # The variance of 1, 3, 8 is 26/3. Cutting off the 1 leaves 25/6, and the 8 leaves 2/3.
    sentence = rf.explore.variance_split([1, 2, 3], [1, 3, 8]).sentence
    assert sentence == "A threshold of 1.5 removes 4.5 of a variance of 8.667. The best removes 8."


def test_a_straight_trend_is_followed_by_the_line_and_not_by_the_forest():
    x = np.arange(101.0)
    explorer = rf.explore.beyond_the_range(x, 2 * x)
    *_, forest, line = explorer.picture.axes[0].lines
    beyond = forest.get_ydata()[forest.get_xdata() > 60]
    assert 100 < beyond.min() == beyond.max() <= 120
    assert line.get_ydata()[-1] == pytest.approx(200)


@pytest.mark.parametrize("name", ["variance_split", "smoothing", "beyond_the_range"])
def test_regression_explorers_take_your_own_columns(name, penguins):
    explore, (X, _) = getattr(rf.explore, name), penguins
    explorer = explore(X["$a_$"], X.body_mass_g)
    assert len(set(sentences(explorer))) > 1
    assert explorer.picture.axes[0].get_xlabel() == "$a_$"
    assert sentences(explore([1, 2, 3], [5, 5, 5]))
    for x, y, message in [
        ([1, 2, 3], None, "equal length"),
        ([1, 1, 2], [1, 2, 3], "three different"),
        (["a", "b", "c"], [1, 2, 3], "'x' must hold numbers"),
    ]:
        with pytest.raises(ValueError, match=message):
            explore(x, y)


@pytest.mark.parametrize(
    "name, case, answer",
    [
        ("impurity_importance", ([0, 1, 0], [8, 4, 4], [0.25, 0.25, 0.25], 3), [0.75, 0.25, 0]),
        ("path_contributions", ([0.5, 0.75, 0.25, 1], [1, 0, 1], 2), [-0.5, 1]),
        ("variance_gain", ([1, 3, 8], [True, True, False]), 8),
        ("rmse", ([0, 0], [1, -7]), 5),
    ],
)
def test_solutions_give_the_answers_worked_by_hand(name, case, answer):
    case = [np.array(part) if isinstance(part, list) else part for part in case]
    assert catalogue()[name].solution(*case) == pytest.approx(answer)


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
