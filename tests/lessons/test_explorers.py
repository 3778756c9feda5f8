"""nbval never moves a slider, so these tests do."""

import io

import ipywidgets as widgets
import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image

import rfteach as rf
from rfteach.lessons.explorer import Explorer, slider
from tools.controls import ends

pytestmark = pytest.mark.filterwarnings("error")
every_explorer = pytest.mark.parametrize("name", rf.explore.__all__)


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)), dtype=int)


def state(explorer):
    return bytes(explorer.image.value), explorer.sentence


@every_explorer
def test_every_control_goes_to_both_ends_and_changes_what_is_shown(name):
    explorer = getattr(rf.explore, name)()
    assert isinstance(explorer, widgets.Box)
    size, opening = pixels(explorer.image.value).shape, explorer.sentence
    for label, control in explorer.controls.items():
        start, seen = control.value, {state(explorer)}
        for value in ends(control):
            control.value = value
            seen.add(state(explorer))
            assert pixels(explorer.image.value).shape == size
            assert "nan" not in explorer.sentence.replace("%", " ").replace(".", " ").split()
        assert len(seen) > 1 or not ends(control), f"{label} changes nothing"
        control.value = start
    assert explorer.sentence == opening
    assert plt.get_fignums() == []


@every_explorer
@pytest.mark.parametrize("end", [0, -1])
def test_all_controls_go_to_one_end_together(name, end):
    explorer = getattr(rf.explore, name)()
    for control in explorer.controls.values():
        if ends(control):
            control.value = ends(control)[end]
    data, metadata = explorer._repr_mimebundle_()
    assert data["text/plain"] == explorer.sentence != ""
    assert {"image/png", "application/vnd.jupyter.widget-view+json"} < set(data)
    assert len(metadata["image/png"]["alt"]) > 20


def test_a_slider_moved_through_25_values_leaves_the_picture_that_a_fresh_drawing_gives():
    explorer = rf.explore.gini_and_entropy(["a"] * 20 + ["b"] * 20)
    artists = len(explorer.picture.findobj())
    for explorer.controls["count"].value in range(5, 30):
        assert len(explorer.picture.findobj()) == artists
    difference = np.abs(pixels(explorer.image.value) - pixels(explorer.picture.png()))
    assert (difference > 128).mean() < 0.002


def test_a_callback_that_fails_only_at_an_end_is_noticed():
    explorer = Explorer(rf.plots.panels(1), lambda n: f"{1 / n}", n=slider("n", 2, 0, 5))
    with pytest.raises(ZeroDivisionError):
        explorer.controls["n"].value = ends(explorer.controls["n"])[0]


def test_the_users_labels_stay_text():
    explorer = rf.explore.gini_and_entropy(["$a_$", "<b>x</b>", "$a_$"])
    assert "$a_$" in explorer.sentence
    explorer = rf.explore.gini_and_entropy(["<b>x</b>", "z"])
    assert "&lt;b&gt;x" in explorer.children[-1].value
