"""Lesson 14's explorer, from a file to its answers."""

from pathlib import Path

import pandas as pd
import pytest

import rfteach as rf


@pytest.fixture
def explorer(table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table.to_csv("t.csv", index=False)
    return rf.explore.own_data()


def test_a_file_becomes_a_saved_model_and_answers_and_nothing_is_overwritten(explorer, table):
    explorer.chooser.path.value = "t.csv"
    Path("t.rf").write_text("mine")
    explorer.use.save.click()
    assert Path("t.rf").read_text() == "mine"
    assert rf.load("t-2.rf").evidence.target == "left"
    explorer.use.chooser.path.value = "t.csv"
    explorer.use.write.click()
    answers = pd.read_csv("t-answers.csv")
    assert len(answers) == len(table) and {*table, "prediction"} <= {*answers}


def test_a_path_entered_again_is_read_again(explorer, table):
    explorer.chooser.path.value = "t.csv"
    table.rename(columns={"left": "gone"}).to_csv("t.csv", index=False)
    explorer.chooser.path.value = "t.csv"
    assert explorer.model.evidence.target == "gone"


def test_a_question_is_answered_by_a_button(explorer):
    explorer.controls["target"].value = "year"
    assert explorer.model is None
    explorer.question.children[1].click()
    assert explorer.model.evidence.task == "regression"


def upload(button, name, content):
    """Send the button what its browser side sends, which differs between ipywidgets 7 and 8."""
    file = {"name": name, "type": "", "size": len(content)}
    if button.has_trait("_counter"):
        button.set_state({"metadata": [file], "data": [memoryview(content)], "_counter": 1})
    else:
        button.set_state({"value": [file | {"last_modified": 0, "content": memoryview(content)}]})


def test_an_upload_is_trained_on(explorer):
    upload(explorer.chooser.upload, "mine.csv", Path("t.csv").read_bytes())
    assert explorer.sentence.startswith("mine.csv: target 'left'")


def test_no_other_table_stands_in_for_one_that_fails(explorer):
    upload(explorer.chooser.upload, "big.csv", bytes(51_000_000))
    assert explorer.model is None and "limited to 50 MB" in explorer.sentence
    explorer.chooser.path.value = "absent.csv"
    explorer.controls["depth"].value = 2
    assert explorer.use is None and "no file 'absent.csv'" in explorer.sentence
