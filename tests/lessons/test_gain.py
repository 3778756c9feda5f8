"""The explorers, pictures and exercises of lesson 02."""

from fractions import Fraction

import numpy as np
import pytest

import rfteach as rf
from rfteach.exercises import check
from rfteach.lessons.gain import exercises as splits
from tools.controls import drive

pytestmark = pytest.mark.filterwarnings("error")

LOANS = rf.datasets.load("loans")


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


def test_each_block_is_as_wide_as_its_share_and_as_tall_as_its_gini():
    ax = rf.plots.child_areas(LOANS.y, LOANS.X["age"] < 30)
    sizes = [np.ptp(block.get_xy(), axis=0) for block in ax.patches]
    assert np.array(sizes) == pytest.approx(np.array([[2 / 5, 1 / 2], [3 / 5, 4 / 9]]))


def test_two_children_of_your_own_labels():
    explorer = rf.explore.two_children(LOANS.y)
    explorer.controls["first"].value, explorer.controls["second"].value = 1, 2
    assert explorer.sentence.endswith("have 0.444 and 0.000. The gain is 0.213.")
    drive(explorer)


def test_best_threshold_on_your_own_column_leaves_out_gaps():
    explorer = rf.explore.best_threshold([*LOANS.X["age"], np.nan], [*LOANS.y, "No"])
    explorer.controls["at"].value = 1
    assert explorer.sentence == (
        "On 5 rows, x0 <= 30 gains 0.013. The best of these 4 thresholds gains 0.213."
    )
    long = rf.explore.best_threshold(np.arange(1001), np.arange(1001) % 3)
    assert "these 200 (out of 1,000)" in long.sentence


def test_the_dot_on_a_gain_of_nothing_has_room_below_it():
    low, high = rf.plots.gain_curve([1, 2], [0, 0.3], at=0).get_ylim()
    assert (0 - low) / (high - low) > 0.04


def test_every_column_of_bare_codes_in_the_german_loans_is_explained():
    german = rf.datasets.load("german_credit")
    coded = [name for name in german.X.select_dtypes("number") if german.X[name].nunique() < 5]
    assert len(coded) == 4
    assert all(name in german.about for name in coded)
