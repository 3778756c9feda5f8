"""The verdicts are pinned, so an expected refutation is green and any change is red."""

import json
import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup

from rfteach import audit
from rfteach.audit import calls, plain, runner
from rfteach.audit.documents import BREIMAN, MANUAL
from rfteach.audit.subjects.r import RECORDING
from rfteach.models.engine import grower
from rfteach.reports.audit import page

ROOT = Path(__file__).parents[2]


def by_verdict(report):
    return {verdict: " ".join(report.only(verdict).verdicts) for verdict in report.counts}


@pytest.fixture(scope="module")
def watched():
    """One whole audit, which is slow, and by id the functions that each check called in it."""
    ran, compiled, settle, grow = {}, set(), runner.settle, grower.grow

    def spy(*arguments, **named):  # a profiler cannot see compiled code
        compiled.add("rfteach.models.engine.grower.grow.")
        return grow(*arguments, **named)

    def watch(claim, *rest):
        if not claim.code:
            return settle(claim, *rest)
        compiled.clear()
        found = []
        ran[claim.id] = calls.during(lambda: found.append(settle(claim, *rest))) | compiled
        return found[0]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(grower, "grow", spy)
        patch.setattr(runner, "settle", watch)
        return audit.run(), ran


@pytest.fixture(scope="module")
def ours(watched):
    return watched[0]


def test_our_verdicts(ours):
    sources = replace(ours, results=[r for r in ours if r.claim.source != MANUAL])
    assert by_verdict(sources) == {
        "holds": "G01 G02 G03 G04 G07 G09 G11 G14 G15 J01 J02 J03 J04 J07 J08 J09 J10 J11 J12 "
        + " ".join(f"J{n}" for n in range(20, 48))
        + " S03 S04 B01 B02 B03",
        "caveat": "G10 S01",
        "inconclusive": "S02",
        "refuted": "G05 G06 G08 G13 J05 J06 J14",
        "departs": "J48 J49 J50",
        "not-checkable": "G12 J13 S05",
    }
    assert ours.failures == []


@pytest.mark.parametrize(
    ("id", "worked_by_hand"),
    [
        ("G05", "4/9"),
        ("G06", "16/75"),
        ("G08", "1/75"),
        ("J08", "32.8% of 5"),
        ("J24", "7936"),
        ("J14", "63.2%"),
        ("G06", "0.276"),
        ("G08", "0.016"),
        ("S01", "1 of 7"),
    ],
)
def test_the_evidence_has_the_known_figure(ours, id, worked_by_hand):
    assert worked_by_hand in ours[id].observed


def test_what_lessons_store_is_rounded_and_labels_the_recording(ours):
    for claim, finding in ours:
        assert not re.search(r"\.\d{5}|np\.", finding.observed), claim.id
        assert ("randomForest" in finding.observed) == ("(recorded)" in finding.observed)


def test_every_claim_names_its_source_and_a_lesson(ours):
    course = (ROOT / "notebooks").glob("*.ipynb")
    lessons = {"13_audit", "14_your_own_data", *(path.stem for path in course)}
    for claim, _ in ours:
        assert claim.source and claim.section and claim.lesson in lessons, claim.id


def test_every_claim_can_be_traced_to_its_place_and_gives_its_method(ours):
    addresses = {
        "G": "https://azzedde.github.io/technical/random-forests",
        "J": "https://github.com/jube-home/aml-fraud-transaction-monitoring",
        "S": "https://sbelhaouari.github.io/projects/randomjungle.html",
    }
    for claim in ours.to_dict()["claims"]:
        assert claim["method"], claim["id"]
        if claim["source"] != MANUAL:
            assert re.search("paragraph|picture|formula|row for", claim["place"]), claim["id"]
        if claim["source"] not in (MANUAL, BREIMAN):  # we have the paper only at second hand
            assert claim["address"] == addresses[claim["id"][0]]


@pytest.mark.parametrize(
    "claim", [c for c in audit.catalogue().values() if c.code], ids=lambda c: c.id
)
def test_a_claim_calls_the_code_that_it_cites(claim, watched):
    ran = watched[1][claim.id]
    for place in claim.code.split():
        assert any(call.startswith(f"rfteach.{place.replace(':', '.')}.") for call in ran), place


def test_the_reported_lines_hold_the_named_code(ours):
    places = [place for claim in ours.to_dict()["claims"] for place in claim["code"]]
    assert len(places) > 50
    for place in places:
        lines = (ROOT / place["file"]).read_text(encoding="utf-8").splitlines()
        code = "\n".join(lines[place["first"] - 1 : place["last"]])
        assert re.search(rf"(def|class) {place['name'].split('.')[-1]}\b", code)


@pytest.mark.filterwarnings("error")
def test_the_page_stands_alone_and_holds_all_the_evidence(ours):
    soup = BeautifulSoup(page([ours]), "html.parser")
    for claim, finding in ours:
        section = soup.find("section", id=claim.id)
        assert finding.observed in section.text
        assert section.find(class_="badge").text == finding.verdict
        assert bool(section.img) == bool(finding.chart)
    assert all(image["src"].startswith("data:") and image["alt"] for image in soup("img"))
    inner = [link["href"][1:] for link in soup("a") if not link["href"].startswith("https://")]
    assert inner and all(soup.find(id=id) for id in inner)
    assert not soup(["script", "link"])
    for words in "Nothing here examines Jube's own code", "seed 1", "rfteach/steps/sampling.py":
        assert words in soup.text


def test_scikit_learns_verdicts():
    found = by_verdict(audit.run(subject="sklearn"))
    assert found.keys() == {"holds", "differs", "not-checkable"}
    assert found["differs"] == "J20 J23 J24 J25 J27 J30 J33 J37 J44 J48"
    assert found["not-checkable"] == "J38 J39 J40 J43 J47 J49 J50"


def test_rs_verdicts(r):
    found = by_verdict(audit.run(subject=r))
    assert found.keys() == {"holds", "differs", "not-checkable"}
    assert found["holds"] == "J26 J28 J29 J31 J34 J37 J46"
    assert found["differs"] == "J20 J24 J27 J30 J32 J33 J35 J36 J44"


def test_the_recording_is_what_r_says_now(r):
    assert r.record()["facts"] == json.loads(RECORDING.read_text(encoding="utf-8"))["facts"]


def test_without_r_its_statements_stand_and_its_subject_says_what_is_missing(ours, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert audit.run("J06")["J06"] == ours["J06"]
    with pytest.raises(ValueError, match="Rscript is not on the PATH"):
        audit.run(subject="r")


def test_the_checks_own_arithmetic():
    y = np.array([0, 1, 1, 0, 0])  # the five loans by age; half of Gini's 16/75
    assert plain.gain(y, np.arange(5) < 3) == pytest.approx(Fraction(8, 75))
    assert plain.pairs_won(y, np.array([1, 2, 4, 2, 3])) == 4.5 / 6
    assert plain.gap([np.nan, 1], [np.nan, 3]) == 2
    assert plain.gap([np.nan], [0]) == np.inf
    assert plain.fits(np.array([55, 45]), np.array([0.5, 0.5]))
    assert not plain.fits(np.array([80, 20]), np.array([0.5, 0.5]))  # six standard deviations
    assert not plain.fits(np.array([99, 1]), np.array([1.0, 0.0]))
