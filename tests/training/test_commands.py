"""The commands and the report, as a user meets them."""

import csv
import io
import json
import os
import re
import subprocess
import sys
from dataclasses import fields

import pytest
from typer.testing import CliRunner

import rfteach as rf
from rfteach.cli import app


@pytest.fixture(autouse=True)
def folder(table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table.to_csv("t.csv", index=False)


def run(line, code=0):
    result = CliRunner().invoke(app, line, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def test_every_option_is_a_flag():
    chosen = {
        "tree_count": 3, "max_depth": None, "min_leaf_size": 2, "feature_fraction": 0.5,
        "sample_fraction": 0.5, "decision_threshold": 0.3, "validation_fraction": 0.1,
        "test_fraction": 0.3, "seed": -4, "positive_label": "no", "task": "classification",
        "keep": "income", "drop": "visits", "text": "city", "letter_case": "merge",
        "na_label": "drop", "decimal": "point", "encoding": "utf-8", "sheet": "a",
        "date_order": "dmy", "group": "visits", "time": "visits", "split": "auto",
    }  # fmt: skip
    assert {*chosen, "calibrate"} == {field.name for field in fields(rf.TrainOptions)}
    flags = " ".join(f"--{name.replace('_', '-')}={value}" for name, value in chosen.items())
    evidence = json.loads(
        run(f"train t.csv --target left --no-calibrate {flags} --format json").stdout
    )
    assert rf.TrainOptions(**evidence["options"]) == rf.TrainOptions(**chosen, calibrate=False)
    assert {"rows", "roc_auc", "brier", "true_positives"} < set(evidence["test"])


def test_a_file_and_a_recalled_run_predict_alike_and_in_order(table):
    run("train t.csv --target left --positive yes --out m.rf")
    assert run("submit t.csv --target left").stdout == "1\n"
    assert [r["status"] for r in json.loads(run("runs --format json").stdout)] == ["queued"]
    run("worker --until-empty")
    assert re.search("succeeded.*Data hash.*tree_count=100.*numpy", run("runs 1").stdout, re.S)
    expected = rf.train(table, "left").predict(table).to_csv(index=False, lineterminator="\n")
    assert run("predict m.rf t.csv").stdout == run("predict 1 t.csv").stdout == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("train t.csv --target lef", "Did you mean 'left'"),
        ("train absent.csv --target left", "no file 'absent.csv'"),
        ("train t.csv --target left --max-depth deep", "max_depth"),
        ("train t.csv --target left --out t.csv", "not overwritten"),
        ("train t.csv --target left --out no/m.rf", "folder that exists"),
        ("predict t.csv t.csv", "not an rfteach model"),
        ("predict 7 t.csv", "no run 7"),
        ("submit t.csv --target left --db t.csv", "not a database"),
        ("cancel 99999999999999999999", "no run"),
    ],
)
def test_bad_input_gets_a_message_and_no_output(line, message):
    result = run(line, code=2)
    assert message in result.stderr and result.stdout == ""


def test_the_users_text_stays_text(table):
    table["left"] = ["=1+1", "-1", "<b>x</b>", "$a_$"] * 50
    table.rename(columns={"city": "<b>x</b>", "visits": "$a_$"}).to_csv("t.csv", index=False)
    page = run("train t.csv --target left --out m.rf --format html --max-depth none").stdout
    assert (
        "<b>x" not in page and "&lt;b&gt;x" in page and "http" not in re.sub('src=".*?"', "", page)
    )
    assert len(re.findall('<img src="data:image/svg[+]xml;base64,[^"]+" alt="[^"]{20}', page)) == 4
    inline = rf.load("m.rf").evidence._repr_html_()
    assert "<b>x" not in inline and "$a_$" not in inline and "&lt;b&gt;x" in inline
    rows = list(csv.reader(io.StringIO(run("predict m.rf t.csv").stdout)))
    assert {row[0] for row in rows[1:]} == {"'=1+1", "-1", "<b>x</b>", "$a_$"}


def test_the_cells_stand_beside_the_answers_as_written_and_inert():
    run("train t.csv --target left --out m.rf")
    rows = [
        ["=id", "income", "visits", "city", "prediction"],
        ["007", "1 234,50", "-5", "Zürich", "=1+1"],
        ["", "", "", "", ""],
        ["12345678901234567", "-0,5", "3", "new york", "a;=b\r@c"],
    ]
    with open("new.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=";").writerows(rows)
    joined, plain = (
        list(csv.reader(io.StringIO(run(f"predict m.rf new.csv {flag}").stdout_bytes.decode())))
        for flag in ("--with-columns", "")
    )
    rows[0][0], rows[0][4], rows[1][4] = "'=id", "prediction (input)", "'=1+1"
    assert joined == [cells + answers for cells, answers in zip(rows, plain, strict=True)]


@pytest.mark.parametrize("unbuffered", ["1", ""])
def test_answers_that_do_not_fit_on_the_disk_are_an_error(unbuffered):
    resource = pytest.importorskip("resource")
    run("train t.csv --target left --out m.rf")
    with open("answers.csv", "wb") as out:
        result = subprocess.run(
            [sys.executable, "-m", "rfteach", "predict", "m.rf", "t.csv"],
            stdout=out,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000)),
        )
    assert result.returncode == 2 and re.fullmatch(b"Error: .*\n", result.stderr)


def test_listing_runs_loads_no_heavy_library():
    code = "import sys; from rfteach.cli import app; app(['runs'], standalone_mode=False); "
    code += "print({'pandas', 'numba', 'sklearn', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).endswith("set()\n")
