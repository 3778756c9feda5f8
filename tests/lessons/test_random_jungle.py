"""The jungle's pictures, and its explorers on a learner's own data."""

import numpy as np
import pandas as pd
import pytest

import rfteach as rf
from rfteach.models.jungle_votes import MemberMetrics
from tools.controls import ends

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("explorer", "columns"),
    [(rf.explore.jungle_members, slice(1, 3)), (rf.explore.jungle_weights, slice(None))],
)
def test_an_explorer_takes_your_own_table_with_its_gaps(explorer, columns):
    data = rf.datasets.load("penguins")
    X = data.X.iloc[:, columns]
    shown = explorer(X, data.y)
    assert not {"rule", "table"} & set(shown.controls)
    for control in shown.controls.values():
        for value in ends(control):
            control.value = value
            assert "held-out rows" in shown.sentence
    assert explorer(X.to_numpy()[:40], np.arange(40) % 2).sentence


def test_tables_that_an_explorer_cannot_use_are_refused():
    data = rf.datasets.load("penguins")
    with pytest.raises(ValueError, match="two numeric columns"):
        rf.explore.jungle_members(data.X, data.y)
    with pytest.raises(ValueError, match="at least 20 rows"):
        rf.explore.jungle_weights(data.X[:5], data.y[:5])
    with pytest.raises(ValueError, match="both X and y"):
        rf.explore.jungle_weights(data.X)


def test_the_bars_show_each_strategys_weights_scaled_to_1():
    ax = rf.plots.strategy_weights(MemberMetrics(*[np.array([0.2, 0.2, 0.4])] * 6))
    assert [text.get_text() for text in ax.texts] == ["0.250", "0.250", "0.500"] * 5


def test_a_tied_round_is_neither_won_nor_lost():
    scores = pd.DataFrame({"a": [5, 5, 5, 9], "b": [5, 7, 4, 4]}).rename_axis("fold")
    assert (
        "Ahead in 2 rounds, behind in 1; average +1.0" in rf.plots.fold_gains(scores, "a", "b").alt
    )


def test_an_interval_that_touches_0_does_not_leave_it_out():
    gains = pd.DataFrame({"gain": [2, 0, -3, 1], "low": [1, 0, -4, -1], "high": [3, 0, -2, 3]})
    assert "2 of 4 intervals leave out 0" in rf.plots.gain_intervals(gains).alt


def test_there_are_as_many_crosses_as_the_title_counts():
    explorer, counts = rf.explore.jungle_weights(), []
    explorer.controls["depth"].value = 1
    ax = explorer.picture.axes[1]
    for explorer.controls["table"].value in "glass", "balance_scale":
        for explorer.controls["strategy"].value in 2, 5:
            _, dots, crosses = (len(line.get_xdata()) for line in ax.lines)
            assert ax.get_title("left") == f"Crosses: {crosses} of {dots + crosses} rows change"
            counts.append(crosses)
    assert any(counts)
