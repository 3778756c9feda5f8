"""The explorers, pictures and solutions of the lessons on learning, gain and growing."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import rfteach as rf
from rfteach.exercises import check, growing, splits
from tools.controls import ends

pytestmark = pytest.mark.filterwarnings("error")
LOANS = rf.datasets.load("loans")


def to_every_end(explorer):
    for control in explorer.controls.values():
        for value in ends(control):
            control.value = value
            assert "nan" not in explorer.sentence


def test_the_solutions_give_the_loans_exact_gains():
    age, labels = LOANS.X["age"].to_numpy(), LOANS.y.to_numpy()
    assert splits.gain(labels, age <= 30) == pytest.approx(1 / 75)
    assert splits.best_split(age, labels) == pytest.approx((38, 16 / 75))
    assert splits.best_split(age, labels, min_leaf=3) is None


@pytest.mark.parametrize(
    "figures", [(0.444, 0.213, 0.013), map(Fraction, ("4/9", "16/75", "1/75"))]
)
def test_the_three_corrections_pass_alone_or_among_the_posts_right_figures(figures):
    answer = dict(zip(["age left gini", "age gain", "worst gain"], figures, strict=True))
    assert check(lambda: answer, "corrections")
    assert check(lambda: splits.POST | answer, "corrections")
    assert not check(lambda: answer | {"parent gini": 0.5}, "corrections")


@pytest.mark.parametrize("seed", range(8))
def test_the_solutions_grow_and_walk_scikit_learns_tree(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(200, 3))
    y = (X.sum(axis=1) + rng.normal(size=200) > 0).astype(int)
    tree = growing.grow(X, y, growing.find_question, 2, 10)
    peer = DecisionTreeClassifier(max_depth=2, min_samples_leaf=10, random_state=0).fit(X, y)
    shares = [growing.leaf_share(tree, row) for row in X]
    assert shares == pytest.approx(peer.predict_proba(X)[:, 1])


@pytest.mark.parametrize(
    "name", ["accuracy", "gain", "best_split", "corrections", "grow", "leaf_share"]
)
def test_a_solution_runs_when_pasted_into_its_lesson(name):
    lesson = {"np": np, "rf": rf}
    exec(rf.exercises.solution(name).text, lesson)
    assert check(lesson[name])


def test_each_block_is_as_wide_as_its_share_and_as_tall_as_its_gini():
    ax = rf.plots.child_areas(LOANS.y, LOANS.X["age"] < 30)
    sizes = [np.ptp(block.get_xy(), axis=0) for block in ax.patches]
    assert np.array(sizes) == pytest.approx(np.array([[2 / 5, 1 / 2], [3 / 5, 4 / 9]]))


def test_two_children_of_your_own_labels():
    explorer = rf.explore.two_children(LOANS.y)
    explorer.controls["first"].value, explorer.controls["second"].value = 1, 2
    assert explorer.sentence.endswith("have 0.444 and 0.000. The gain is 0.213.")
    to_every_end(explorer)


def test_best_threshold_on_your_own_column_leaves_out_gaps():
    explorer = rf.explore.best_threshold([*LOANS.X["age"], np.nan], [*LOANS.y, "No"])
    explorer.controls["at"].value = 1
    assert explorer.sentence == (
        "On 5 rows, x0 <= 30 gains 0.013. The best of these 4 thresholds gains 0.213."
    )
    long = rf.explore.best_threshold(np.arange(1001), np.arange(1001) % 3)
    assert "these 200 (out of 1,000)" in long.sentence


def test_your_rule_on_your_own_table():
    x = np.tile([1.0, 2, 3, 4], 25)
    X = pd.DataFrame({"$x_$": x, "gappy": np.where(x == 1, np.nan, np.arange(100)), "word": "a"})
    explorer = rf.explore.your_rule(X, x == 1)
    assert explorer.sentence.startswith("Flagging $x_$ ≤ 1 is right on 100.0% of 20 held-out")
    explorer.controls["above"].value = True
    assert "right on 0.0% of 20 held-out rows and catches 0.0%" in explorer.sentence
    to_every_end(explorer)


def test_the_tree_explorers_on_your_own_table():
    X = pd.DataFrame({"$a_$": np.tile([0, 1, 2, np.nan], 10), "b": 0.0})
    y = np.tile(list("pqrs"), 10)
    explorer = rf.explore.tree_limits(X, y)
    explorer.controls["depth"].value = 3
    assert explorer.sentence == (
        "A tree with 4 leaves is right on 100.0% of its 20 training rows "
        "and 100.0% of 20 held-out rows."
    )
    to_every_end(explorer)
    explorer = rf.explore.tree_path(X, y)
    explorer.controls["row"].value = 20
    assert "led to s (100%" in explorer.sentence and explorer.sentence.endswith("truth is s.")
    to_every_end(explorer)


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
