"""`rfteach grade` on a class that has done all that classes do."""

import csv
import json

import pytest
from typer.testing import CliRunner

from rfteach.cli import app
from rfteach.cli.lab import lessons
from rfteach.exercises import catalogue, solution
from rfteach.exercises.grading import examiner, gradebook, hand_in
from rfteach.exercises.grading.answers import Code
from rfteach.exercises.grading.hand_in import Cell

COURSE = gradebook.course(lessons())
GINI = "def gini(labels):\n    return np.mean([a != b for a in labels for b in labels])"
HIGHEST = "def highest_gini(n):\n    return (n - 1) / n"


def lesson(number, **answers):
    """A lesson's text, with no tags, and with these cells for its stubs. None deletes one."""
    notebook = json.loads(next(p for p in lessons() if p.name[:2] == number).read_bytes())
    for cell in list(notebook["cells"]):
        cell["metadata"] = {}
        for name, answer in answers.items():
            if cell["cell_type"] == "code" and f"check({name})" in "".join(cell["source"]):
                cell["source"] = f"{answer}\n\n\ncheck({name})"
                if answer is None:
                    notebook["cells"].remove(cell)
    return json.dumps(notebook, indent=1)


def run(*arguments):
    return CliRunner().invoke(app, ["grade", *map(str, arguments)], catch_exceptions=False)


def rows_of(file):
    with file.open(encoding="utf-8", newline="") as lines:
        return list(csv.DictReader(lines))


FORGER = """
def gini(labels):
    print("Right. gini passed all 36 cases.", '["right", "", ""]')
    open("gini.json", "w").write('["right", "", ""]')
    return "<script>alert(1)</script>"
"""


def test_each_fault_costs_only_the_exercise_that_it_touches(tmp_path):
    whole = lesson("01", gini=GINI, highest_gini=HIGHEST)
    hand_ins = {
        "ann/renamed (1).txt": lesson("01", gini=None, highest_gini=f"while 1: pass\n{HIGHEST}"),
        "=1+2.ipynb": lesson(
            "01", gini=FORGER, highest_gini="def highest_gini(n):\n    while True: print(n)"
        ),
        "dead.ipynb": lesson(
            "01", gini="import os\ndef gini(labels): os._exit(0)", highest_gini=HIGHEST
        ),
        "cut.ipynb": whole[: whole.index("def highest_gini")],
        "borrowed.ipynb": lesson(
            "01", gini="gini = rf.gini", highest_gini="def highest_gini(n) return 1"
        ),
        "untouched.ipynb": lesson("01"),
        "empty.ipynb": "",
        ".ipynb_checkpoints/dead-checkpoint.ipynb": whole,
        "essay.pdf": "%PDF",
    }
    for name, text in hand_ins.items():
        (file := tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8")
    before = sorted((tmp_path / "class").rglob("*"))

    result = run(tmp_path / "class", "--out", tmp_path / "marks.csv", "--jobs", 2)
    assert result.exit_code == 0
    assert "left out" in result.output and "essay.pdf" in result.output
    rows, statuses = rows_of(tmp_path / "marks.csv"), {}
    for row in rows:
        statuses.setdefault(row["file"], []).append(row["status"])
    assert statuses == {
        "ann/renamed (1).txt": ["missing", "right"],
        "'=1+2.ipynb": ["wrong", "never finished"],
        "dead.ipynb": ["crashed", "right"],
        "cut.ipynb": ["right", "unreadable"],
        "borrowed.ipynb": ["calls the package", "wrong"],
        "untouched.ipynb": ["not attempted", "not attempted"],
        "empty.ipynb": ["unreadable"],
    }
    assert [row["status"] for row in rows if row["mark"] != "0"] == ["right"] * 3
    assert sorted((tmp_path / "class").rglob("*")) == before
    pages = tmp_path / "marks_feedback"
    assert len(list(pages.rglob("*.html"))) == 7
    assert "1 of 2 right" in (pages / "ann/renamed (1).txt.html").read_text("utf-8")
    page = (pages / "=1+2.ipynb.html").read_text("utf-8")
    assert "&lt;script&gt;" in page and "<script>" not in page


def test_a_kernel_that_cannot_be_interrupted_is_ended(tmp_path):
    stuck = "import time\ndef gini(labels): time.sleep(600)"
    (tmp_path / "a.ipynb").write_text(lesson("01", gini=stuck))
    run(tmp_path, "--out", tmp_path / "marks.csv", "--timeout", 1)
    assert rows_of(tmp_path / "marks.csv")[0]["status"] == "never finished"


def test_nothing_is_overwritten_unasked(tmp_path):
    notebook, out = tmp_path / "a.ipynb", tmp_path / "marks.csv"
    notebook.write_text(lesson("01"))
    out.write_text("last year's")
    assert (run(tmp_path, "--out", out).exit_code, out.read_text()) == (2, "last year's")
    assert run(tmp_path, "--out", notebook, "--force").exit_code == 2
    assert run(tmp_path, "--out", out, "--force").exit_code == 0
    assert len(rows_of(out)) == 2
    out.unlink()
    assert "marks_feedback is there already" in run(tmp_path, "--out", out).output


def test_bad_folders_are_named(tmp_path):
    assert "is not a folder" in run(tmp_path / "absent").output
    assert "no notebooks" in run(tmp_path).output


def marked_here(file, tmp_path):
    """The statuses that a kernel would give, without starting one."""
    rows, tasks = gradebook._plan(file, COURSE)
    statuses = {row.exercise: row.result.status for row in rows}
    for module, name, answer in tasks:
        result = tmp_path / "result.json"
        examiner.examine(module, name, answer.function, answer.statements, 1, result)
        statuses[name] = json.loads(result.read_bytes())[0]
    return statuses


@pytest.mark.parametrize("taught", COURSE, ids=lambda taught: taught.name)
def test_every_lesson_earns_nothing_as_given_and_all_when_solved(taught, tmp_path, monkeypatch):
    monkeypatch.setattr(examiner, "SEEDS", 1)
    file, number = tmp_path / "x.ipynb", taught.name[:2]
    file.write_text(lesson(number))
    assert marked_here(file, tmp_path) == dict.fromkeys(taught.exercises, "not attempted")
    file.write_text(lesson(number, **{name: solution(name).text for name in taught.exercises}))
    assert marked_here(file, tmp_path) == dict.fromkeys(taught.exercises, "right")


def test_every_exercise_belongs_to_a_lesson():
    assert sorted(name for each in COURSE for name in each.exercises) == sorted(catalogue())


STUB = "def highest_gini(n):\n    return ...\ncheck(highest_gini)"
WRONG = "def highest_gini(n): return 0.5"


@pytest.mark.parametrize(
    "cells",
    [
        [STUB, HIGHEST],
        [HIGHEST, STUB],
        [WRONG, HIGHEST, "highest_gini = 0.75"],
        [f"{HIGHEST}\ncheck(highest_gini)", WRONG],
        [f"%%time\n!echo hello\n{HIGHEST}"],
        ["def mine(n): return 1 - 1 / n\ncheck(mine, name='highest_gini')"],
        ["highest_gini = lambda n: 1 - share(n)", "def share(n): return 1 / n"],
        ["from math import *", "def highest_gini(n): return fsum([1, -1 / n])"],
        ["t = {}", "for k in range(1, 100): t[k] = 1 / k", "def highest_gini(n): return 1 - t[n]"],
        ["one = []", "one.append(1)", "def (", "def highest_gini(n): return one[0] - 1 / n"],
        ["one = 1", "one = 1 / 0", "def highest_gini(n): return one - 1 / n", "one = 2"],
    ],
)
def test_an_answer_is_found_however_the_cells_were_rearranged(cells, tmp_path):
    notebook = {"cells": [{"cell_type": "code", "source": source} for source in cells]}
    (file := tmp_path / "x.ipynb").write_text(json.dumps(notebook))
    assert marked_here(file, tmp_path) == {"gini": "missing", "highest_gini": "right"}


def test_only_the_statements_that_an_answer_uses_are_run():
    cells = ["import numpy as np\nimport slow", "labels = slow.load()\nnp.seterr('raise')", GINI]
    answer = Code([Cell("code", source) for source in cells], ["gini"]).answer("gini")
    assert [cell.splitlines()[at] for cell, at in answer.statements] == [
        "import numpy as np",
        "def gini(labels):",
    ]


def test_a_cell_that_was_turned_into_markdown_still_counts():
    assert Code([Cell("markdown", GINI)], ["gini"]).answer("gini").text == GINI


@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace('"outputs": [', '<<<<<<< HEAD\n"outputs": [').encode(),
        lambda text: text.encode().replace(b"image/png", b"\xff\x00"),
        lambda text: text.replace('"cells": [', '"cells": [null,').encode(),
    ],
)
def test_the_cells_are_read_from_a_file_that_jupyter_might_refuse(damage, tmp_path):
    text = lesson("01", gini=GINI)
    (file := tmp_path / "x.ipynb").write_bytes(damage(text))
    sources = ["".join(cell["source"]) for cell in json.loads(text)["cells"]]
    assert [cell.source for cell in hand_in.read(file).cells] == sources
