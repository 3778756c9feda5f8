"""`rfteach slides`, on small notebooks of a lecturer's own."""

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from typer.testing import CliRunner

from rfteach.cli import app


def marked(cell, kind, *tags):
    cell.metadata.update(slideshow={"slide_type": kind}, tags=[*tags])
    return cell


def prose(text, kind="slide", *tags):
    return marked(new_markdown_cell(text), kind, *tags)


def code(source, printed, *tags):
    return marked(new_code_cell(source, outputs=[new_output("stream", text=printed)]), "-", *tags)


def slides(folder, *options, **notebooks):
    for name, cells in notebooks.items():
        nbformat.write(new_notebook(cells=cells), folder / f"{name}.ipynb")
    return CliRunner().invoke(app, ["slides", str(folder), *options])


def sections(folder, name):
    page = (folder / f"slides/{name}.html").read_text("utf-8")
    return BeautifulSoup(page, "html.parser").select("section")


def test_the_marks_decide_what_is_shown_and_when(tmp_path):
    cells = [
        prose("# One"),
        prose("Left out", "skip"),
        prose("About one", "notes"),
        prose("Towards two", "notes", "lead-in"),
        prose("**Predict first.** $x_1$?"),
        code("hidden()", "<b>4</b>"),
        code("shown()", "Using the package's gini until yours passes.\n5", "show-code"),
        prose("Later", "fragment"),
        code("stub()", "Not attempted", "exercise"),
        prose("Next: [B](b.ipynb), not [C](c.ipynb)", "skip", "next"),
    ]
    assert slides(tmp_path, "--lesson", "b", a=cells, b=[prose("# B")]).exit_code == 0
    assert not (tmp_path / "slides/a.html").exists()
    before = (tmp_path / "a.ipynb").read_bytes()
    assert slides(tmp_path, "--lesson", "a").exit_code == 0
    assert (tmp_path / "a.ipynb").read_bytes() == before

    one, two, end = sections(tmp_path, "a")
    assert one.text.split() == ["One", "About", "one"]
    assert two.aside.text.strip() == "Towards two"
    assert two.select("math msub")
    assert [(block["data-step"], block.text.strip()) for block in two.select(".block")[1:]] == [
        ("1", "<b>4</b>"),
        ("1", "shown()"),
        ("1", "5"),
        ("2", "Later"),
        ("2", "stub()"),
    ]
    assert [link["href"] for link in end.select("a")] == ["b.html", "index.html"]


def test_a_folder_with_no_notebooks_gets_the_courses_decks(tmp_path):
    result = slides(tmp_path / "new", "--lesson", "01", "--frames", "1")
    assert "[1/1] 01_gini_game" in result.output
    assert [path.name for path in (tmp_path / "new").iterdir()] == ["slides"]
    played = [s for s in sections(tmp_path / "new", "01_gini_game") if s.select(".explorer")]
    assert played
    for section in played:
        (picture,) = section.select("img")  # the stored still has given way
        assert (tmp_path / "new/slides" / picture["src"]).is_file()


@pytest.mark.parametrize(
    ("cells", "options", "message"),
    [
        ([prose("# A")], ["--lesson", "9"], "no lesson's name starts with '9'"),
        ([new_markdown_cell("# A")], [], "no notebook has a cell marked as a slide"),
        ([prose("$x^$")], [], "a.ipynb: the formula 'x^' cannot be read"),
        ([prose("# A"), code("rf.explore.jury()", "")], [], "a.ipynb, cell 2, at `rf.explore"),
    ],
)
def test_bad_input_is_named(tmp_path, cells, options, message):
    result = slides(tmp_path, *options, a=cells)
    assert result.exit_code == 2
    assert message in result.output


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"nbformat": 4}'])
def test_a_file_that_is_no_notebook_is_named(tmp_path, text):
    (tmp_path / "a.ipynb").write_text(text)
    assert "a.ipynb cannot be read as a notebook" in slides(tmp_path).output


def test_a_folder_of_the_lecturers_own_slides_is_left_alone(tmp_path):
    (tmp_path / "slides").mkdir()
    (tmp_path / "slides/index.html").write_text("mine")
    assert "holds files that are not these decks" in slides(tmp_path, a=[prose("# A")]).output
    assert [file.read_text() for file in (tmp_path / "slides").iterdir()] == ["mine"]
