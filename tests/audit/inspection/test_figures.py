"""Are the figures true, and is it calibrated? The true figures are scikit-learn's."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

import rfteach as rf
from rfteach.audit import inspect


def true_figures(model, train, test):
    X = test.drop(columns="y")
    if not hasattr(model, "classes_"):
        said = {"oob": (train.y, model.oob_prediction_), "test": (test.y, model.predict(X))}
        scores = {"r2": metrics.r2_score, "rmse": metrics.root_mean_squared_error}
    else:
        said = {"oob": (train.y, model.oob_decision_function_)}
        said["test"] = test.y, model.predict_proba(X)
        classes = model.classes_
        scores = {
            "accuracy": lambda y, p: metrics.accuracy_score(y, classes[p.argmax(axis=1)]),
            "roc_auc": lambda y, p: metrics.roc_auc_score(y.to_numpy()[:, None] == classes, p),
            "brier": lambda y, p: metrics.mean_squared_error(y.to_numpy()[:, None] == classes, p),
        }
    return {f"{rows}_{name}": scores[name](*said[rows]) for rows in said for name in scores}


@pytest.mark.parametrize("task", ["classes", "three", "numbers"])
def test_each_figure_holds_to_six_digits_and_fails_when_the_last_is_off(make, fit, task):
    train, test = make(task=task), make(seed=1, task=task)
    kind = RandomForestRegressor if task == "numbers" else RandomForestClassifier
    model = fit(kind(40, oob_score=True, random_state=0), train)
    figures = true_figures(model, train, test)
    for error, failures in (0, 0), (2e-6, len(figures)):
        card = {key: f"{value + error:.6f}" for key, value in figures.items()}
        report = inspect(model, train, "y", test, card)
        assert len(report.failures) == failures
        assert "caveat" not in report.counts


class Oracle:
    """Says what the column `p` says."""

    classes_ = (0, 1)

    def predict_proba(self, X):
        return np.column_stack([1 - X.p, X.p])


@pytest.mark.parametrize(
    ("stated", "verdict"),
    [("0.8", "holds"), ("0.80", "differs"), ("0.82", "holds"), ("0.83", "holds"),
     ("0.825", "holds"), ("0.8251", "differs"), ("1", "differs")],
)  # fmt: skip
def test_a_trailing_zero_in_the_card_is_a_digit(tmp_path, stated, verdict):
    table = pd.DataFrame({"p": np.linspace(0.6, 0.9, 40), "y": [1] * 33 + [0] * 7})  # 0.825
    (tmp_path / "card.toml").write_text(f"test_accuracy = {stated}")
    assert inspect(Oracle(), table, "y", table, tmp_path / "card.toml")["M20"].verdict == verdict


@pytest.mark.filterwarnings("ignore:Some inputs do not have OOB")
def test_a_librarys_own_convention_is_a_caveat(make, fit):
    train, test = make(task="three"), make(seed=1, task="three")
    scikit = fit(RandomForestClassifier(4, oob_score=True, random_state=0), train)
    ours = fit(rf.ForestClassifier(20, oob_score=True, class_weight={0: 9}, random_state=0), train)
    brier = metrics.brier_score_loss(test.y, scikit.predict_proba(test.drop(columns="y")))
    for model, key, value, id in [
        (scikit, "oob_accuracy", scikit.oob_score_, "M15"),
        (ours, "oob_accuracy", ours.oob_score_, "M15"),
        (scikit, "test_brier", brier, "M21"),
    ]:
        assert inspect(model, train, "y", test, {key: value})[id].verdict == "caveat"


def test_a_figure_with_no_test_table_is_listed_as_unchecked(make, fit):
    model = fit(RandomForestClassifier(3), make())
    report = inspect(model, make(), "y", card={"test_roc_auc": 0.99})
    assert report["M19"].verdict == "not-checkable"
    assert "M19" in str(report.opening()[2])


@pytest.mark.parametrize("task", ["classes", "numbers"])
def test_a_figure_changed_in_a_models_own_evidence_is_found(make, task):
    table = make(task=task)
    model = rf.train(table, "y", rf.TrainOptions(20, 4, 2, 0))
    evidence, name = model.evidence, "r2" if task == "numbers" else "roc_auc"
    assert inspect(model, table, "y")["M24"].verdict == "holds"
    for change in [
        {"test": replace(evidence.test, **{name: 0.99})},
        {f"oob_{name}": 0.99},
        {"intervals": evidence.intervals | {name: [0.9, 1]}},
        {"importances": dict.fromkeys("abcd", 0.25)},
    ]:
        forged = replace(model, evidence=replace(evidence, **change))
        assert inspect(forged, table, "y").failures == ["M24"]


def chances(seed, stretch=1.0, rows=2000):
    """Events with known chances, and scores whose log odds are stretched."""
    rng = np.random.default_rng(seed)
    odds = rng.normal(size=rows)
    happened = rng.random(rows) < 1 / (1 + np.exp(-odds))
    return pd.DataFrame({"p": 1 / (1 + np.exp(-stretch * odds)), "y": 1 * happened})


def calibration(test, card):
    return inspect(Oracle(), chances(99, rows=50), "y", test, card)["M25"]


def test_true_probabilities_pass_and_overconfident_ones_fail_only_if_the_card_claims_it():
    verdicts = [calibration(chances(seed), {"calibrated": True}).verdict for seed in range(20)]
    assert "differs" not in verdicts and verdicts.count("holds") >= 16
    bold = chances(0, stretch=2)
    assert calibration(bold, {"calibrated": True}).verdict == "differs"
    for card in None, {"calibrated": False}:
        assert calibration(bold, card).verdict == "measured"


def test_rows_that_err_together_count_as_fewer():
    tenfold = chances(0, rows=100).loc[np.repeat(range(100), 10)]
    assert calibration(tenfold, {"calibrated": True}).verdict != "differs"


def test_the_gap_is_the_one_worked_out_by_hand():
    # Of 10 rows at 0.25, 5 are events; of 30 at 0.9, 27: (10 * 0.25 + 30 * 0) / 40.
    table = pd.DataFrame({"p": [0.25] * 10 + [0.9] * 30, "y": [0, 1] * 5 + [0] * 3 + [1] * 27})
    assert "shares is 0.06" in calibration(table, None).observed


def test_a_card_that_denies_a_calibration_step_is_false(make):
    model = rf.train(make(), "y", rf.TrainOptions(10, 4, 2, 0))
    assert inspect(model, make(), "y", card={"calibrated": False}).failures == ["M25"]
