"""The explorers, pictures and exercises of lesson 04."""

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
