"""The explorers, pictures and exercises of lesson 08."""

import numpy as np
import pytest

import rfteach as rf

pytestmark = pytest.mark.filterwarnings("error")


def test_newtons_steps_overshoot_from_afar_unless_halved():
    explorer = rf.explore.newton_steps()
    explorer.controls["slope"].value, explorer.controls["steps"].value = 12, 8
    assert explorer.sentence.count(explorer.sentence.split()[-1]) == 2
    explorer.controls["halve"].value = False
    assert "overshot" in explorer.sentence


def test_a_point_beyond_the_map_is_drawn_hollow_by_the_edge_that_faces_it():
    # The map's centre is (5, -2), and it reaches 9 either way in slope.
    losses = np.arange(37 * 37).reshape(37, 37) / 1000
    ax = rf.plots.loss_valley(losses, [(12, 0), (-85, 28)])
    end = ax.lines[-1]
    assert end.get_xydata()[0] == pytest.approx([5 - 0.95 * 9, -2 + 0.95 * 3])
    assert end.get_markerfacecolor() == "white"
    assert "off the map" in ax.get_title("left")
    assert "slope -85.00" in ax.alt
    assert "off the map" not in rf.plots.loss_valley(losses, [(12, 0), (4, -2)]).get_title("left")


def test_a_path_that_stays_on_the_map_leaves_the_panels_their_room():
    # With no hollow point, their empty and unclipped line once squeezed the layout.
    assert all(ax.get_position().width > 0.35 for ax in rf.explore.newton_steps().picture.axes)
