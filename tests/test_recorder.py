"""Recording explorers: the grid, the frames, and the code that is run."""

import ast
import io

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from PIL import Image

import rfteach as rf
from rfteach.explore import grid
from rfteach.explore.cells import needed_statements
from rfteach.explore.player import player
from rfteach.explore.recorder import record, record_lesson
from rfteach.lessons.explorer import choice, slider, stops, switch


def recorded(frames, named=None, **widgets):
    """The grid, as values."""
    controls = [grid.read_control(name, widget) for name, widget in widgets.items()]
    return [
        tuple(control.values[place] for control, place in zip(controls, setting, strict=True))
        for setting in grid.settings(controls, named or {}, frames)
    ]


def test_a_small_explorer_is_recorded_whole_with_its_default_first():
    found = recorded(150, n=stops("N", 10, [1, 10]), on=switch("On"))
    assert found == [(10, False), (1, False), (1, True), (10, True)]


def test_a_long_slider_is_recorded_at_round_values_and_its_ends():
    found = recorded(12, trees=slider("Trees", 37, 1, 100))
    assert sorted(n for (n,) in found) == [1, 10, 20, 30, 37, 40, 50, 60, 70, 80, 90, 100]


def test_the_grid_is_full_and_within_its_budget():
    found = recorded(150, {"a": [0.07]}, a=slider("A", 0.5, 0, 1, 0.01), b=slider("B", 3, 1, 99))
    a, b = map(set, zip(*found, strict=True))
    assert 75 < len(set(found)) == len(a) * len(b) <= 150
    assert a >= {0, 0.07, 0.5, 1}


def test_the_coarsest_grid_has_the_default_the_ends_and_the_named_settings_together():
    found = recorded(1, {"a": [2], "b": [7]}, a=slider("A", 5, 0, 9), b=slider("B", 4, 0, 9))
    assert set(found) == {(5, 4), (0, 4), (9, 4), (5, 0), (5, 9), (2, 4), (5, 7), (2, 7)}


def test_every_entry_of_two_long_menus_can_be_chosen():
    found = recorded(150, a=choice("A", 0, range(100)), b=choice("B", 0, range(30)))
    assert len(found) == 150
    assert [set(values) for values in zip(*found, strict=True)] == [{*range(100)}, {*range(30)}]


@pytest.mark.parametrize(
    ("named", "message"),
    [
        ({"a": [0.55]}, "0.55 for 'a', which that control does not offer"),
        ({"b": [1]}, r"'b', but the controls are \['a'\]"),
        ({"a": 0.5}, "must look like"),
    ],
)
def test_a_named_setting_that_the_explorer_lacks_is_an_error(named, message):
    with pytest.raises(ValueError, match=message):
        recorded(150, named, a=slider("A", 0.5, 0, 1, 0.1))


def test_a_frame_is_what_the_live_explorer_shows(tmp_path):
    labels = ["<b>", "<b>", "<b>", "</script>"]
    recording = record(rf.explore.gini_and_entropy(labels), tmp_path, 150, {})
    assert recording["controls"][0]["texts"] == ["0", "1", "2", "3", "4"]
    (frame,) = (frame for frame in recording["frames"] if frame["setting"] == [2])
    assert "Gini is 0.500 and entropy is 1.000" in frame["sentence"]
    live = rf.explore.gini_and_entropy(labels)
    live.controls["count"].value = 2
    shown = Image.open(io.BytesIO(live.image.value))
    assert np.array_equal(Image.open(tmp_path / frame["picture"]), shown)
    page = player(recording, "frames", "lesson.ipynb")
    assert (page.count("</script>"), page.count("<b>")) == (1, 0)  # labels stay text


def test_only_the_code_that_an_explorer_rests_on_is_run():
    sources = [
        "%time 1\nimport rfteach as rf\nimport numpy as np",
        "def labels():\n    return rng.choice(2, 9)",
        "rng = np.random.default_rng(0)\nslow = rf.audit.run()",
        "rng.random()",
        "rf.explore.gini_game(labels())",
        "rng.random(2)",
    ]
    needed = needed_statements(new_notebook(cells=[*map(new_code_cell, sources)]))
    assert [ast.unparse(statement.node).splitlines()[0] for statement in needed] == [
        "import rfteach as rf",
        "import numpy as np",
        "def labels():",
        "rng = np.random.default_rng(0)",
        "rng.random()",
        "rf.explore.gini_game(labels())",
    ]


def test_frames_are_used_again_until_the_code_or_its_table_changes(tmp_path):
    code = """\
import rfteach as rf
from pathlib import Path
rf.explore.gini_and_entropy(Path("labels.txt").read_text().split())"""
    lesson, frames = tmp_path / "own.ipynb", tmp_path / "frames"
    nbformat.write(new_notebook(cells=[new_code_cell(code)]), lesson)

    def sentence():
        return record_lesson(lesson, frames, 1)[0]["frames"][0]["sentence"]

    (tmp_path / "labels.txt").write_text("a b")
    assert "1 of 2 a" in sentence()
    (frames / "kept").touch()
    assert "1 of 2 a" in sentence()
    assert (frames / "kept").exists()
    (tmp_path / "labels.txt").write_text("a a b")
    assert "2 of 3 a" in sentence()
    nbformat.write(
        new_notebook(cells=[new_code_cell(code.replace("split()", "split()*2"))]), lesson
    )
    assert "4 of 6 a" in sentence()
