"""Pictures of scores and decisions."""

import numpy as np
import pytest
from scipy.stats import binomtest

import rfteach as rf
from rfteach.steps.metrics import reliability
from rfteach.training.uncertainty import wilson_interval

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(("events", "rows"), [(0, 1), (3, 10), (50, 50), (700, 20_000)])
def test_the_intervals_are_scipys(events, rows):
    wanted = binomtest(events, rows).proportion_ci(method="wilson")
    assert wilson_interval(events / rows, rows) == pytest.approx(tuple(wanted), abs=1e-7)


def test_two_reliability_curves_share_a_panel_with_their_bin_sizes():
    ax = rf.plots.reliability_curve(reliability([0, 1, 1], [0.1, 0.1, 0.9]), label="_raw")
    rf.plots.reliability_curve(reliability([0, 1], [0.5, 0.5]), ax, "$a_$")
    assert [text.get_text() for text in ax.texts] == ["2", "1", "rows", "2", "rows"]
    assert [text.get_text() for text in ax.get_legend().texts] == ["_raw", "$a_$"]
    assert "0.300 from the diagonal" in ax.figure.alt
    assert ax.figure.png()


def test_a_roc_curve_states_its_area():
    assert "0.750" in rf.plots.roc_curve([0, 0, 1], [0, 0.5, 1]).figure.alt
    with pytest.raises(ValueError, match="equally long"):
        rf.plots.roc_curve([0, 1], [0])


@pytest.mark.parametrize("n", [1, 2, 9, 100])
def test_a_confusion_grid_takes_any_number_of_classes(n):
    ax = rf.plots.confusion_grid(np.tri(n, dtype=int), [f"${i}_$" for i in range(n)])
    assert f"{n} of {n * (n + 1) // 2:,} rows are right" in ax.figure.alt
    assert ax.figure.png()


def test_a_confusion_grid_has_the_actual_classes_down_the_side():
    ax = rf.plots.confusion_grid([[1, 2], [3, 4]], ["a", "b"])
    assert {text.get_text(): text.get_position() for text in ax.texts}["2"] == (1.5, 0.5)
    with pytest.raises(ValueError, match="3 by 3"):
        rf.plots.confusion_grid([[1, 2], [3, 4]], ["a", "b", "c"])
