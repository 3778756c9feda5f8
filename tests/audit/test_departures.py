"""A declared departure is really observed, and excuses nothing else."""

from dataclasses import replace

import pytest

from rfteach import audit
from rfteach.audit import Textbook
from rfteach.training import procedure


def no_more_draws(X, k, rng, draw_features):
    return draw_features(X.shape[1], k, rng)


def any_curve(scores, labels, wanted, fit):
    return fit(scores, labels) if wanted and len(set(labels)) == 2 else None


def test_ours_are_observed_and_listed_with_their_reasons():
    report = audit.run(["J48", "J49", "J50"], strict=True)
    assert (report.counts, report.failures) == ({"departs": 3}, [])
    listed = {entry.id: entry.found for entry in dict(report.opening())["Declared departures"]}
    assert all(reason in listed[id] for id, reason in report.subject.departures.items())


@pytest.mark.parametrize(
    ("id", "steps"),
    [("J48", {"features_to_try": no_more_draws}), ("J49", {"calibrate": any_curve})],
)
def test_a_forest_that_follows_the_page_must_drop_its_declaration(id, steps):
    forest = Textbook(**steps)
    report = audit.run(id, forest)
    assert (report[id].verdict, report.failures) == ("holds", [id])
    assert "no longer departs" in report.text()
    forest.departures = {}
    assert audit.run(id, forest).failures == []


def test_if_train_kept_the_pages_forest_our_declaration_would_fail(monkeypatch):
    def keep(data, options, *_):
        return replace(options, max_depth=6, min_leaf_size=5, feature_fraction=0), ""

    monkeypatch.setattr(procedure, "choose_forest", keep)
    assert audit.run("J50").failures == ["J50"]


def test_an_undeclared_one_fails_beside_a_declared_one():
    report = audit.run(["J25", "J44"], "sklearn", expect={"j25": "It rounds down."})
    assert (report.verdicts, report.failures) == ({"J25": "departs", "J44": "differs"}, ["J44"])


def test_a_subjects_own_declarations_are_checked_too():
    forest = Textbook()
    forest.departures = {"J99": "why"}
    with pytest.raises(ValueError, match="J99"):
        audit.run("J25", forest)
