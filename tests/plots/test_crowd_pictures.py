"""Pictures of bags, and of many trees at once."""

import pytest

import rfteach as rf

pytestmark = pytest.mark.filterwarnings("error")


def test_plots_state_hand_worked_numbers():
    assert "25.0%" in rf.plots.missed_curve(2).get_title("left")
    assert "scores 1 of them" in rf.plots.vote_grid([[0.4, 0.9], [0.6, 0.3]], [0, 1]).alt
    assert "wrong on 1 of the 2" in rf.plots.mistake_grid([[1, 0], [1, 1], [0, 0]]).alt


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("bag_table", ([1, 2],), "in_bag"),
        ("bag_table", ([[-1]],), "in_bag"),
        ("bag_table", ([[1, 1]], 2), "row"),
        ("vote_grid", ([[2.0]],), "shares"),
        ("vote_grid", ([[0.5]], [0, 1]), "events"),
    ],
)
def test_plots_name_bad_input(name, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(rf.plots, name)(*arguments)
