"""How the lessons are stored, and proof that nbval notices a changed result."""

import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from rfteach.exercises import catalogue
from tools.run_notebooks import METADATA

FOLDER = Path(__file__).parents[2] / "notebooks"
LESSONS = sorted(FOLDER.glob("*.ipynb"))


@pytest.fixture(params=LESSONS, ids=lambda path: path.stem)
def lesson(request):
    return nbformat.read(request.param, as_version=4)


def cells(lesson, kind):
    return [cell for cell in lesson.cells if cell.cell_type == kind]


def outputs(lesson):
    return [output for cell in cells(lesson, "code") for output in cell.outputs]


def prose(lesson):
    return "\n\n".join(cell.source for cell in cells(lesson, "markdown"))


def test_it_was_executed_in_order(lesson):
    counts = [cell.execution_count for cell in cells(lesson, "code")]
    assert counts == list(range(1, len(counts) + 1))
    assert len(outputs(lesson)) > len(counts) / 2


def test_it_stores_no_error_warning_or_path(lesson):
    for output in outputs(lesson):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
        text = output.get("text") or output.data["text/plain"]
        assert not re.search(r"/(home|root|tmp|work|Users)/|site-packages| at 0x", text)


def test_it_stores_no_widget_state_timing_or_private_kernel(lesson):
    assert lesson.metadata == METADATA
    assert "vnd.jupyter.widget" not in nbformat.writes(lesson)
    assert not any("execution" in cell.metadata for cell in lesson.cells)


def test_no_cell_is_excused_from_nbval(lesson):
    assert "nbval" not in nbformat.writes(lesson).lower()
    # The tag lets Run All go on past a learner's slip. nbval still compares the cell's outputs.
    tagged = [cell for cell in lesson.cells if "raises-exception" in cell.metadata.get("tags", [])]
    assert all("exercise" in cell.metadata.tags for cell in tagged)


def test_every_picture_has_alt_text(lesson):
    pictures = [output for output in outputs(lesson) if "image/png" in output.get("data", {})]
    assert pictures
    assert all(len(output.metadata["image/png"]["alt"]) > 20 for output in pictures)
    assert "![](" not in prose(lesson)


def test_links_resolve_inside_the_course(lesson):
    for target in re.findall(r"\]\((?!https://)([^)]+)\)", prose(lesson)):
        assert FOLDER / target in LESSONS


def test_it_states_its_length_and_ends_with_folded_answers(lesson):
    assert 25 <= int(re.search(r"(\d+) minutes", prose(lesson))[1]) <= 50
    assert prose(lesson).count("<details>") >= 2


def test_every_cell_has_a_place_in_the_slide_show(lesson):
    kinds = [cell.metadata["slideshow"]["slide_type"] for cell in lesson.cells]
    assert kinds[0] == "slide"
    assert "notes" in kinds


def test_every_exercise_is_in_a_lesson():
    code = "".join(path.read_text(encoding="utf-8") for path in LESSONS)
    assert [name for name in catalogue() if f"check({name})" not in code] == []


def test_nbval_fails_on_one_changed_number_and_on_cleared_outputs(tmp_path):
    for name in ("intact", "changed", "cleared"):
        lesson = nbformat.read(FOLDER / "01_gini_game.ipynb", as_version=4)
        cell = next(c for c in cells(lesson, "code") if "Gini: 0.48" in str(c.outputs))
        if name == "changed":
            cell.outputs[0].text = cell.outputs[0].text.replace("Gini: 0.48", "Gini: 0.49")
        if name == "cleared":
            cell.outputs = []
        nbformat.write(lesson, tmp_path / f"{name}.ipynb")
    command = [sys.executable, "-m", "pytest", "--nbval", "--nbval-current-env", "-rf", "--tb=no"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert re.findall(r"FAILED (\w+)\.ipynb", run.stdout) == ["changed", "cleared"]
