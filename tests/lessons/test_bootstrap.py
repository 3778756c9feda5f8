"""The explorers, pictures and exercises of lesson 04."""

import re

import numpy as np
import pytest

import rfteach as rf

pytestmark = pytest.mark.filterwarnings("error")


def test_the_bag_table_counts_the_whole_table_and_shows_the_chosen_row():
    counts = np.ones((50, 100), int)
    counts[10:, 77] = 0
    ax = rf.plots.bag_table(counts, row=77)
    assert ax.get_title("left") == "40 of 50 trees never drew row 77"
    assert ax.get_xlim()[0] < 77 < ax.get_xlim()[1]
    assert "25.0%" in rf.plots.bag_table([[2, 0], [1, 1]]).get_title("left")


def test_one_tree_is_not_spoken_of_as_several():
    titles = [rf.plots.bag_table([[2, 0]], row).get_title("left") for row in (0, 1)]
    assert titles == ["The only tree drew row 0", "The only tree never drew row 1"]


def test_the_tallest_bar_of_missed_rows_fits_its_panel():
    explorer = rf.explore.missed_rows()
    explorer.controls["n_rows"].value = 3  # 18 of the 27 possible bags miss exactly one row
    ax = explorer.picture.axes[1]
    tallest = ax.patches[0].get_data().values.max()
    assert tallest == pytest.approx(18 / 27, abs=0.05)
    assert tallest < ax.get_ylim()[1]


def test_each_fit_is_drawn_beside_the_truth():
    ax = rf.plots.curve_fits([0, 1], [0, 2], [[1, 2], [0, 0]])
    assert [line.get_ydata().tolist() for line in ax.lines] == [[1, 2], [0, 0], [0, 2]]
    assert ax.alt == "2 models miss the true curve by 0.75 on average."  # (1 + 0 + 0 + 2) / 4


@pytest.mark.parametrize("seed", [1, 2])
def test_bagging_helps_deep_trees_much_and_stumps_little(seed):
    explorer = rf.explore.bagging_a_curve(seed=seed)
    stump, stumps = map(float, re.findall(r"\d\.\d+", explorer.sentence))
    explorer.controls["depth"].value = 0
    deep, bagged = map(float, re.findall(r"\d\.\d+", explorer.sentence))
    # A full tree repeats its nearest row's noise, whose mean size is 0.4 * sqrt(2 / pi).
    assert deep == pytest.approx(0.32, abs=0.04)
    assert bagged < 0.8 * deep
    assert stumps > 0.85 * stump > deep


def test_a_stump_has_no_trouble_with_your_own_step():
    sentence = rf.explore.bagging_a_curve(lambda x: x > 5).sentence
    assert max(map(float, re.findall(r"\d\.\d+", sentence))) < 0.06


@pytest.mark.parametrize("curve", [[1, 2], np.zeros_like, lambda x: 1, lambda x: x + np.nan, str])
def test_an_unusable_curve_is_named(curve):
    with pytest.raises(ValueError, match="curve must be a function"):
        rf.explore.bagging_a_curve(curve)
