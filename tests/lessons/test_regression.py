"""The explorers, pictures and exercises of lesson 11."""

import numpy as np
import pytest

import rfteach as rf
from tools.controls import drive

pytestmark = pytest.mark.filterwarnings("error")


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
    assert len(set(drive(explorer))) > 1
    assert explorer.picture.axes[0].get_xlabel() == "$a_$"
    assert drive(explore([1, 2, 3], [5, 5, 5]))
    for x, y, message in [
        ([1, 2, 3], None, "equal length"),
        ([1, 1, 2], [1, 2, 3], "three different"),
        (["a", "b", "c"], [1, 2, 3], "'x' must hold numbers"),
    ]:
        with pytest.raises(ValueError, match=message):
            explore(x, y)
