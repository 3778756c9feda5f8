"""Our own fault is never an author's, and a finding says no more than was seen."""

import subprocess
import sys

import numpy as np
import pytest

from rfteach import audit
from rfteach.audit import Finding, Grown, Textbook, runner
from rfteach.audit.documents import MANUAL
from rfteach.audit.subjects.ours import Rfteach
from rfteach.models.engine.arrays import Trees
from rfteach.steps import impurity

RESTING = "G10 G15 J01 J02 J07 S01 S02 B01 B02 B03".split()  # noqa: SIM905


@pytest.fixture
def few_checks(monkeypatch):
    """A catalogue with only a few quick checks of our forest, among them J36."""
    claims = {id: audit.catalogue()[id] for id in (*RESTING, "G05", "J36", *Rfteach.departures)}
    monkeypatch.setattr(runner, "catalogue", lambda: claims)
    return claims


@pytest.fixture
def wrong_scores(monkeypatch):
    mean = Trees.mean
    monkeypatch.setattr(Trees, "mean", lambda *given, **named: mean(*given, **named) ** 2)


def test_every_statement_that_is_judged_by_our_estimators_says_so():
    statements = [c for c in audit.catalogue().values() if c.kind == "statement"]
    judged_by_r = {"J03", "J04"}
    assert {c.id for c in statements if "models." in c.code} - judged_by_r == set(RESTING)
    assert [c.id for c in statements if c.rests_on_forest] == RESTING


@pytest.mark.parametrize("id", RESTING)
def test_a_statement_asked_for_alone_is_not_judged_by_a_faulty_forest(id, few_checks, wrong_scores):
    report = audit.run(id)
    assert (report.verdicts, report.failures) == ({id: "not-checkable"}, [id])
    assert "fails J36" in report[id].observed


def test_a_declaration_excuses_the_behaviour_but_judges_no_author(few_checks, wrong_scores):
    report = audit.run(["G05", "G10", "J36"], expect={"J36": "We square them."})
    assert report.verdicts == {"G05": "refuted", "G10": "not-checkable", "J36": "departs"}


def test_another_subjects_fault_is_not_ours(few_checks):
    report = audit.run(["J36", "G10"], audit.broken_forests()["majority_vote"])
    assert report.verdicts == {"J36": "differs", "G10": "caveat"}


def test_a_check_of_our_own_arithmetic_counts_and_runs_once(few_checks):
    runs = []

    @audit.claim("R99", MANUAL, "A page")
    def sums(seed):
        """Our sums are right."""
        runs.append(seed)
        return Finding("differs", "4", "They make 5.")

    few_checks["R99"] = sums
    report = audit.run(["G10", "R99"])
    assert (report.verdicts, runs) == ({"G10": "not-checkable", "R99": "differs"}, [1])


def test_a_wrong_gini_is_our_fault_and_not_the_posts(monkeypatch):
    gini = impurity.gini
    monkeypatch.setattr(impurity, "gini", lambda labels: 1 - gini(labels))
    ids = ["G01", "G02", "G03", "G04", "G05", "G06", "G07", "G08", "G09", "G13", "G14", "J09"]
    report = audit.run(ids)
    assert (report.counts, report.failures) == ({"not-checkable": len(ids)}, ids)


def test_the_number_of_features_tried_is_marked_as_inferred():
    worst_wins = Textbook(gain=lambda y, left: -abs(y[left].mean() - y[~left].mean()))
    finding = audit.run("J27", worst_wins)["J27"]
    assert "tries" not in finding.observed
    assert "if it draws them fairly and takes the best" in finding.inferred


def test_a_forest_in_another_process_is_not_called_its_own_work():
    class Remote(audit.Subject):
        def grow(self, X, y, options):
            subprocess.run([sys.executable, "-S", "-c", ""], check=True)
            return Grown()

    assert audit.run("J23", Remote)["J23"].verdict == "not-checkable"


class Showing(audit.Subject):
    """Another subject, with only some of its parts."""

    def __init__(self, whole, *parts):
        self.whole, self.parts = whole, parts

    def grow(self, X, y, options):
        forest = self.whole.grow(X, y, options)
        return Grown(**{part: getattr(forest, part) for part in self.parts})


@pytest.mark.parametrize(
    ("id", "parts", "bug", "in_part"),
    [
        ("J24", "bags", "seed_plus_index", False),
        ("J24", "seeds", "seed_plus_index", False),
        ("J29", "trees", "features_once_a_tree", False),
        ("J30", "trees", "one_level_too_deep", True),
        ("J31", "trees", "threshold_on_a_value", True),
        ("J35", "trees", "leaves_store_a_class", True),
        ("J36", "trees scores", "majority_vote", False),
        ("J36", "trees scores", "leaves_store_a_class", False),
        ("J37", "bags oob_scores", "divided_by_all_trees", True),
    ],
)
def test_a_check_runs_on_what_the_subject_does_show(id, parts, bug, in_part):
    sound = audit.run(id, Showing(Rfteach(), *parts.split()))[id]
    assert (sound.verdict, bool(sound.unchecked)) == ("holds", in_part)
    broken = Showing(audit.broken_forests()[bug], *parts.split())
    assert audit.run(id, broken)[id].verdict == "differs"


def test_importances_alone_must_still_sum_to_one():
    unscaled = Textbook(impurity_importance=lambda f, draws, gains, p: np.bincount(f, gains, p))
    found = [audit.run("J44", Showing(s, "importances"))["J44"] for s in (Textbook(), unscaled)]
    assert [finding.verdict for finding in found] == ["holds", "differs"]


def test_a_check_in_part_does_not_say_that_a_departure_has_gone():
    report = audit.run("J30", Showing(Rfteach(), "trees"), expect={"J30": "Leaves count rows."})
    assert report.failures == []
