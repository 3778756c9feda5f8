import json
import os
import subprocess
import sys

import pytest
from bs4 import BeautifulSoup
from typer.testing import CliRunner

from rfteach import audit
from rfteach.cli import app

OWN = """
import numpy as np
from rfteach.audit import Subject, Textbook

print("loading")
sound = Textbook("<script>alert(1)</script>")
wrong = Textbook(soft_vote=lambda shares: shares.max(axis=0))
crashing = Textbook(soft_vote=lambda shares: 1 / 0)
silent = Subject


def misuse(shares):
    return np.concatenate(shares, axis=5)


misusing = Textbook(soft_vote=misuse)
unicode = Textbook("森 é")
"""


@pytest.fixture
def command(tmp_path, monkeypatch):
    (tmp_path / "own_forests.py").write_text(OWN, encoding="utf-8")
    (tmp_path / "expect.toml").write_text('J36 = "We take the <b>boldest</b> tree."')
    (tmp_path / "unfinished.py").write_text("def (")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    yield lambda line: CliRunner().invoke(app, ["audit", *line.split()])
    sys.modules.pop("own_forests", None)


@pytest.mark.parametrize(
    ("line", "verdict", "code"),
    [
        ("G05", "refuted", 0),
        ("J36 --subject own_forests:sound", "holds", 0),
        ("J36 --subject own_forests:silent", "not-checkable", 0),
        ("J36 --subject own_forests:wrong", "differs", 1),
        ("J36 --subject own_forests:crashing", "error", 1),
        ("J36 --subject own_forests:silent --strict", "not-checkable", 1),
        ("J36 --subject own_forests:sound --strict", "holds", 0),
        ("J36 --subject own_forests:wrong --expect expect.toml --strict", "departs", 0),
        ("J36 --subject own_forests:sound --expect expect.toml", "holds", 1),
        ("J36 --subject own_forests:crashing --expect expect.toml", "error", 1),
        ("J36 --subject own_forests:silent --expect expect.toml", "not-checkable", 0),
    ],
)
def test_the_exit_code_follows_the_verdict_and_the_json_stands_alone(command, line, verdict, code):
    result = command(f"{line} --format json")
    assert [claim["verdict"] for claim in json.loads(result.stdout)["claims"]] == [verdict]
    assert result.exit_code == code


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("Z99", "Z99"),
        ("--subject nowhere:forest", "nowhere"),
        ("--subject unfinished:forest", "SyntaxError"),
        ("--subject json:dumps", "json:dumps"),
        ("--subject rfteach --subject weka", "weka"),
        ("J36 J07 --subject rfteach --subject sklearn", "J07"),
        ("--expect absent.toml", "absent.toml"),
        ("--subject rfteach --subject sklearn --expect expect.toml", "one --subject"),
        ("--seed -1", "seed"),
        ("--out absent/audit.html", "--out"),
    ],
)
def test_bad_input_gets_one_line(command, line, named):
    result = command(line)
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert named in result.stderr


@pytest.mark.parametrize(
    ("text", "named"),
    [
        (b"J36: votes", "not TOML"),
        (b'J36 = "\xe9"', "UTF-8"),
        (b'J99 = "why"', "J99"),
        (b'G05 = "why"', "not the id of a behaviour"),
        (b"J36 = true", "a reason"),
        (b'J36 = " "', "a reason"),
        (b'J36 = "a"\nj36 = "b"', "twice"),
        (b'[departures]\nJ36 = "why"', "A line looks like"),
    ],
)
def test_a_bad_expect_file_gets_one_line(command, tmp_path, text, named):
    (tmp_path / "bad.toml").write_bytes(text)
    result = command("J36 --expect bad.toml")
    assert (result.exit_code, result.stdout, len(result.stderr.splitlines())) == (2, "", 1)
    assert named in result.stderr and "bad.toml" in result.stderr


@pytest.mark.parametrize(("name", "code"), [("crashing", "1 / 0"), ("misusing", "axis=5")])
def test_a_crash_gives_the_subjects_file_and_line(command, name, code):
    line = next(n for n, text in enumerate(OWN.splitlines(), 1) if code in text)
    (claim,) = json.loads(command(f"J36 --subject own_forests:{name} --format json").stdout)[
        "claims"
    ]
    assert claim["observed"].endswith(f"(own_forests.py, line {line})")


@pytest.mark.parametrize("encoding", ["cp437", "cp1251"])
def test_the_report_is_written_in_an_old_code_page(command, encoding):
    line = [sys.executable, "-m", "rfteach", "audit", "J44", "--subject", "own_forests:unicode"]
    done = subprocess.run(
        line, capture_output=True, env=os.environ | {"PYTHONIOENCODING": encoding}
    )
    assert done.returncode == 0, done.stderr
    assert "draws x gain" in done.stdout.decode(encoding)


def test_subjects_stand_side_by_side(command):
    line = "J36 J44 --subject rfteach --subject sklearn"
    result = command(line)
    rows = [row.split()[:3] for row in result.stdout.splitlines()]
    head = rows.index(["rfteach", "scikit-learn", "The"])
    assert rows[head + 1 : head + 3] == [["J36", "holds", "holds"], ["J44", "holds", "differs"]]
    assert "Not so for scikit-learn: It reports" in " ".join(result.stdout.split())
    assert result.exit_code == 1
    reports = json.loads(command(f"{line} --format json").stdout)["reports"]
    assert [report["counts"] for report in reports] == [{"holds": 2}, {"holds": 1, "differs": 1}]


def test_a_subjects_name_stays_text(command, tmp_path):
    command("J36 --subject rfteach --subject own_forests:sound --format html --out a.html")
    notebook = audit.compare(["rfteach", "own_forests:sound"], "J36")._repr_html_()
    for html in (tmp_path / "a.html").read_text(encoding="utf-8"), notebook:
        soup = BeautifulSoup(html, "html.parser")
        assert "<script>alert(1)</script>" in soup.text
        assert not soup("script")


def test_an_arithmetic_claim_does_not_load_the_engine():
    code = (
        "import sys; from rfteach.cli import app; app(['audit', 'G05'], standalone_mode=False);"
        "sys.exit('numba' in sys.modules or 'sklearn' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, "4/9" in done.stdout) == (0, True)
