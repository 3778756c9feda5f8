"""`rfteach lab` brings newer lessons, and never touches the learner's."""

import shutil

from typer.testing import CliRunner

from rfteach.cli import app, lab


def run(folder):
    return CliRunner().invoke(app, ["lab", str(folder), "--no-open"], catch_exceptions=False).stdout


def test_a_newer_lesson_is_put_beside_the_learners_once(tmp_path, monkeypatch):
    shipped = shutil.copytree(lab.lessons()[0].parent, tmp_path / "shipped")
    monkeypatch.setattr(lab, "lessons", lambda: sorted(shipped.glob("0[01]*.ipynb")))
    folder, lesson = tmp_path / "course", shipped / "01_gini_game.ipynb"
    assert "2 lessons copied" in run(folder)
    (folder / lesson.name).write_text("my work")
    assert "newer editions" not in run(folder)

    for name in "01_gini_game_new.ipynb", "01_gini_game_new2.ipynb":
        lesson.write_bytes(lesson.read_bytes().replace(b"Gini game", b"Gini game!"))
        assert name in run(folder) and (folder / name).read_bytes() == lesson.read_bytes()
        assert "newer editions" not in run(folder)
    assert (folder / lesson.name).read_text() == "my work"
    assert len(list(folder.glob("*.ipynb"))) == 4


def test_a_folder_with_no_record_gets_each_lesson_that_differs(tmp_path):
    first, second, *_ = lab.lessons()
    shutil.copy(first, tmp_path)
    (tmp_path / second.name).write_text("an older edition")
    run(tmp_path)
    assert [path.name for path in tmp_path.glob("*_new.ipynb")] == [f"{second.stem}_new.ipynb"]
