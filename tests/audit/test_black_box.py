"""Any estimator is taken as it comes, and left as it was."""

import json
import pickle
import random
import sys

import numpy as np
import pytest
from sklearn.ensemble import BaggingClassifier, RandomForestClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.tree import DecisionTreeClassifier
from typer.testing import CliRunner

from rfteach import audit
from rfteach.audit import runner, subjects
from rfteach.audit.subjects.option_names import recognise
from rfteach.cli import app
from rfteach.cli import audit as audit_command
from tests.audit.tutorial_forest import Tutorial, WithShares, broken

X = np.random.default_rng(0).random((60, 36))
y = (X[:, 0] > 0.5).astype(int)
QUICK = ["F02", "F10", "F12", "F19", "F20"]


def verdicts(ids, subject):
    return " ".join(audit.run(ids, subject).verdicts.values())


@pytest.mark.parametrize(
    ("option", "names"),
    [
        ("trees", "n_estimators n_trees num_trees ntree numTrees tree_count number_of_trees"),
        ("depth", "max_depth depth tree_depth depth_limit"),
        ("leaf", "min_samples_leaf min_leaf min_leaf_size min_data_in_leaf min_child_samples"),
        ("split", "min_samples_split min_size min_samples nodesize min_split leaf_size"),
        ("features", "max_features n_features n_feature n_feats mtry feature_fraction"),
        ("seed", "random_state seed random_seed rng"),
        ("bag", "max_samples sample_size sample_sz subsample"),
        (None, "max_leaf_nodes min_split_gain subsample_freq bootstrap_features n_classes"),
    ],
)
def test_options_are_known_by_their_usual_names(option, names):
    for name in names.split():
        assert recognise([name]) == ({option: name} if option else {})


@pytest.mark.parametrize("kind", [RandomForestClassifier, Tutorial])
def test_a_fitted_forest_and_the_global_random_states_are_left_alone(kind):
    forest = kind(5, max_depth=1)
    forest.fit(X, y)  # the tutorial now holds n_features=6, more than our tables have
    before = pickle.dumps((forest, np.random.get_state(), random.getstate()))
    assert verdicts(QUICK, forest) == "holds holds holds holds holds"
    assert pickle.dumps((forest, np.random.get_state(), random.getstate())) == before


def test_settings_for_a_big_table_fail_nothing_and_the_report_names_them():
    forest = RandomForestClassifier(
        min_samples_leaf=200,
        max_samples=5000,
        ccp_alpha=0.4,
        class_weight={"bad": 9, "good": 1},
        warm_start=True,
        criterion="entropy",
    )
    report = audit.run([*QUICK, "F09"], forest)
    assert report.counts == {"holds": 6}
    changed, kept = report.opening()[0].entries[0].text.split("They kept")
    assert "min_samples_leaf=200" in changed and "ccp_alpha=0.4" in changed
    assert kept == " criterion='entropy'."


class Renamed(Tutorial):
    def __init__(self, num_trees, bagging=True):
        super().__init__(num_trees)
        self.resample = bagging

    def draw_rows(self, n):
        return super().draw_rows(n) if self.resample else np.arange(n)


def test_a_setting_that_breaks_the_forest_is_kept_however_it_is_stored():
    assert "bootstrap=False" in audit.run("F10", RandomForestClassifier(bootstrap=False)).text()
    assert verdicts("F10", RandomForestClassifier(bootstrap=False)) == "differs"
    assert verdicts("F10", Renamed(7, bagging=False)) == "differs"
    assert verdicts("F10", Renamed(7)) == verdicts("F10", Renamed) == "holds"


def test_a_missing_option_leaves_only_its_own_claim_unchecked():
    report = audit.run(subject=Renamed)
    assert report.failures == []
    assert list(report.only("not-checkable").verdicts) == ["F14", "F18", "F20", "F21", "F22"]
    assert "max_depth" in report["F20"].observed


class NoOptions(Tutorial):
    def __init__(self):
        super().__init__(n_trees=15)


class FixedSeed(WithShares):
    def __init__(self, n_trees=10):
        super().__init__(n_trees, seed=42)


@pytest.mark.parametrize("forest", [NoOptions, FixedSeed])
def test_a_forest_that_can_hardly_be_steered_is_not_blamed_for_it(forest):
    report = audit.run(subject=forest)
    assert report.failures == []
    assert (report["F10"].verdict, report["F11"].verdict) == ("holds", "not-checkable")


class OnFrames(Tutorial):
    def fit(self, X, y):
        super().fit(X.values, y.values)

    def predict(self, X):
        return super().predict(X.values)


class PassesUp(Tutorial):
    def __init__(self, **options):
        super().__init__(min_leaf=1, **options)


@pytest.mark.parametrize(
    "forest",
    [
        OnFrames,
        PassesUp,
        PassesUp(max_depth=1),
        BaggingClassifier(DecisionTreeClassifier(max_features="sqrt")),
        make_pipeline(PolynomialFeatures(), RandomForestClassifier()),
        GridSearchCV(RandomForestClassifier(), {"max_depth": [8]}),
    ],
)
def test_other_shapes_of_estimator_need_no_adapter(forest):
    assert verdicts(QUICK, forest) == "holds holds holds holds holds"


def test_a_seed_repeats_the_report_of_a_forest_that_uses_the_global_state():
    first, again, other = (audit.run("F11", Renamed, seed)["F11"] for seed in (1, 1, 2))
    assert first == again != other


def test_each_kind_of_subject_gets_its_own_claims():
    assert not any(claim.id[0] == "F" for claim in runner.suited(subjects.load("rfteach")))
    table = audit.compare([Tutorial, "sklearn"], ["F02", "J36"])
    assert [list(report.verdicts.values()) for report in table.reports] == [
        ["holds", "not-checkable"],
        ["not-checkable", "holds"],
    ]


class NeedsAPath(Tutorial):
    def __init__(self, path):
        super().__init__()


class Crashes(Tutorial):
    def leaf(self, y):
        return 1 / 0


Unbagged = broken(Tutorial, "no bootstrap")
with_a_path = NeedsAPath("anywhere")


@pytest.fixture
def command(tmp_path, monkeypatch):
    (tmp_path / "expect.toml").write_text('F10 = "Every tree sees every row."')
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setitem(sys.modules, "mine", sys.modules[__name__])
    return lambda line: CliRunner().invoke(app, ["audit", *line.split()])


@pytest.mark.parametrize(
    ("line", "verdict", "code"),
    [
        ("F10 --subject rfteach:ForestClassifier", "holds", 0),
        ("F10 --subject mine:with_a_path", "holds", 0),
        ("F04 --subject mine:Tutorial --strict", "convention", 0),
        ("F10 --subject mine:Unbagged", "differs", 1),
        ("F10 --subject mine:Unbagged --expect expect.toml", "departs", 0),
        ("F10 --subject mine:Tutorial --expect expect.toml", "holds", 1),
        ("F20 --subject mine:Renamed", "not-checkable", 0),
        ("F20 --subject mine:Renamed --strict", "not-checkable", 1),
        ("F10 --subject mine:Crashes", "error", 1),
    ],
)
def test_the_exit_code_follows_the_verdict(command, line, verdict, code):
    result = command(f"{line} --format json")
    assert [claim["verdict"] for claim in json.loads(result.stdout)["claims"]] == [verdict]
    assert result.exit_code == code


def test_a_class_that_cannot_be_built_gets_one_line(command):
    result = command("--subject mine:NeedsAPath")
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1)
    assert "needs a value for path" in result.stderr


def test_a_slow_audit_logs_its_progress(command, monkeypatch):
    monkeypatch.setattr(audit_command, "PATIENCE", -1)
    assert "Checking F03, 2 of 2" in command("F02 F03 --subject mine:Tutorial").stderr
