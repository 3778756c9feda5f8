"""The pictures of importance, read back from their artists."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from rfteach.lessons.importance.plots import contribution_steps
from rfteach.plots.importance import importance_bars
from rfteach.plots.predictions import predicted_against_actual

pytestmark = pytest.mark.filterwarnings("error")


def bars(ax):
    names = [label.get_text() for label in ax.get_yticklabels()]
    return list(zip(names, [bar.get_width() for bar in ax.patches], strict=True))


def test_the_largest_come_first_and_the_title_says_that_some_are_left_out():
    ax = importance_bars(pd.Series({"a": 0.1, "b": 0.6, "c": 0.3}), top=2)
    assert bars(ax) == [("b", 0.6), ("c", 0.3)]
    assert ax.get_title("left") == "2 of 3 columns"


def test_a_marked_column_is_shown_however_low_it_ranks():
    ax = importance_bars(pd.Series({"a": -0.1, "b": 0.6, "c": 0.3}), top=2, marked=["a"])
    assert bars(ax) == [("b", 0.6), ("a", -0.1)]
    assert [bool(bar.get_hatch()) for bar in ax.patches] == [False, True]


@pytest.mark.parametrize("own_axes", [False, True])
def test_awkward_names_stay_text_and_leave_room_for_the_bars(own_axes):
    names = ["$a_$", "two\nlines\x00", "W" * 500 + "1", "W" * 500 + "2", "<b>x</b>", 7]
    ax = Figure((7.5, 4), layout="constrained").add_subplot() if own_axes else None
    ax = importance_bars(pd.Series(0.1, names), ax)
    ax.figure.draw_without_rendering()
    shown = [name for name, _ in bars(ax)]
    assert shown[:2] + shown[4:] == ["$a_$", "two lines", "<b>x</b>", "7"]
    assert shown[2] != shown[3]
    assert ax.get_position().width > 0.25


@pytest.mark.parametrize("values", [[0.0, 0.0], [-0.2, -0.1]])
def test_importances_that_are_never_positive_still_draw(values):
    low, high = importance_bars(pd.Series(values)).get_xlim()
    assert low <= min(values) <= 0 < high


@pytest.mark.parametrize("values", [[], [np.nan], [np.inf], ["text"]])
def test_anything_but_numbers_is_refused(values):
    with pytest.raises(ValueError, match="importances"):
        importance_bars(pd.Series(values))


def test_steps_run_from_the_base_to_the_score_with_the_small_ones_gathered():
    parts = pd.Series({"a": 1.0, "b": -4.0, "c": 2.0, "d": 0.5})
    ax = contribution_steps(10, parts, {"b": "$x_$", "c": np.nan}, top=2)
    ax.figure.draw_without_rendering()
    assert [(bar.get_x(), bar.get_width()) for bar in ax.patches] == [(10, -4), (6, 2), (8, 1.5)]
    texts = [text.get_text().strip() for text in ax.texts]
    assert texts == ["b = $x_$: -4.000", "c = missing: +2.000", "2 more columns: +1.500"]
    assert ax.get_title("left").endswith("9.500")


def test_predicted_against_actual_states_the_error():
    assert predicted_against_actual([0, 0], [1, -7]).get_title("left") == "RMSE 5"
