"""Is it any good? Intervals are checked by formula and by simulation, pictures by their lines."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from rfteach.plots.evidence import class_curves, error_bands
from rfteach.reports.evidence import evidence_page
from rfteach.training import diagnostics, uncertainty


def noise(rows, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).random((rows, 2)), columns=["a", "b"])


def test_the_standard_error_of_an_auc_is_delongs():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=300)
    scores = (y + rng.normal(size=300)).round(1)
    wins = (np.sign(scores[y == 1, None] - scores[y == 0]) + 1) / 2
    variance = sum(wins.mean(axis=side).var(ddof=1) / wins.shape[1 - side] for side in (0, 1))
    auc = uncertainty.auc_of(y, np.c_[-scores, scores], [1])
    assert auc.value == pytest.approx(metrics.roc_auc_score(y, scores))
    error = uncertainty.standard_error(auc.influence, np.arange(300))[0]
    assert error == pytest.approx(variance**0.5, rel=0.005)


@pytest.mark.parametrize("right", [0, 700, 1000])
def test_the_interval_of_an_accuracy_is_wilsons(right):
    share = uncertainty.mean_of(1.0 * (np.arange(1000) < right), is_share=True)
    expected = stats.binomtest(right, 1000).proportion_ci(method="wilson")
    assert uncertainty.interval(share, np.arange(1000)) == pytest.approx(expected, abs=2e-4)


@pytest.mark.parametrize("size", [1, 10])
def test_intervals_hold_the_true_score_about_19_times_in_20(size):
    rng, clusters = np.random.default_rng(0), np.arange(60 * size) // size
    truth = {"r2": 0.5, "rmse": 1, "mae": (2 / np.pi) ** 0.5, "accuracy": stats.norm.cdf(0.5)}
    truth["roc_auc"], held = stats.norm.cdf(0.5**0.5), []
    for _ in range(300):
        signal, error = rng.normal(size=(2, 60))[:, clusters]
        y = rng.integers(2, size=60)[clusters]
        p = stats.logistic.cdf(y - 0.5 + error)
        found = diagnostics.of_numbers(signal + error, signal, clusters)["intervals"]
        found |= diagnostics.of_classes(y, np.c_[1 - p, p], 1 * (p > 0.5), 1, clusters)["intervals"]
        held.append([found[name][0] <= value <= found[name][1] for name, value in truth.items()])
    assert np.mean(held, axis=0) == pytest.approx([0.95] * 5, abs=0.035)


def test_it_opens_with_the_verdict_then_the_file_the_split_and_the_forest(train, table, tmp_path):
    table.to_excel(tmp_path / "shop.xlsx", sheet_name="2024", index=False)
    verdict, account, *_ = repr(train(tmp_path / "shop.xlsx")).split("\n\n")
    assert verdict.startswith("The model is clearly better than guessing") and "0.500" in verdict
    assert "shop.xlsx, sheet '2024'" in account
    assert account.index("Data:") < account.index("Split: At random") < account.index("Forest: 15")


def test_noise_is_seldom_called_better_than_guessing(train):
    tables = (noise(300, seed).assign(y=np.arange(300) % 2) for seed in range(30))
    assert sum("NoSignal" not in train(t, "y").evidence.warning_codes for t in tables) <= 1


def test_missed_rare_events_are_said_at_the_top_with_a_table_of_thresholds(train):
    table = noise(4000).assign(y=lambda t: np.random.default_rng(1).random(4000) < 0.1 * t.a**3)
    model = train(table, "y")
    y, p = table.y[model.splits.test], model.predict(table).probability_True[model.splits.test]
    assert f"catches 0 of the {y.sum()} events" in repr(model).split("Task")[0]
    assert len(model.evidence.thresholds) > 2
    for row in model.evidence.thresholds:
        passed, alarms, missed, caught = metrics.confusion_matrix(y, p >= row["threshold"]).ravel()
        assert list(row.values())[1:] == [caught, alarms, missed, passed]


@pytest.mark.parametrize(("power", "borne_out"), [(1, True), (2, False)])
def test_calibration_is_judged_against_luck(power, borne_out):
    rng = np.random.default_rng(0)
    p = rng.random(2000)
    y = 1 * (rng.random(2000) < p**power)
    found = diagnostics.of_classes(y, np.c_[1 - p, p], 1 * (p > 0.5), 1, np.arange(2000))[
        "calibration"
    ]
    assert (found["gap"] <= found["by_chance"]) == borne_out
    assert found["gap"] == pytest.approx(1 / 2 - 1 / (power + 1), abs=0.03)


def test_each_of_many_classes_has_its_own_curve(train):
    labels = np.random.default_rng(1).choice(["a", "b", "<c>"], 3000, p=[0.85, 0.1, 0.05])
    table = noise(3000).assign(y=labels)
    model = train(table, "y")
    e, answers = model.evidence, model.predict(table).iloc[model.splits.test]
    ax = class_curves({label: e.curves[f"roc_{k}"] for k, label in enumerate(e.classes)})
    drawn = sorted(np.trapezoid(line.get_ydata(), line.get_xdata()) for line in ax.lines[1:])
    truth = labels[model.splits.test]
    areas = [metrics.roc_auc_score(truth == k, answers[f"probability_{k}"]) for k in e.classes]
    assert drawn == pytest.approx(sorted(areas), abs=0.005)
    assert "ROC curves" in evidence_page(e) and "<c>" not in evidence_page(e)


def test_the_picture_of_errors_shows_a_known_bias():
    guess = np.arange(30.0)
    errors = diagnostics.of_numbers(2 * guess, guess, np.arange(30))["curves"]["errors"]
    ax = error_bands(errors, "y")
    assert ax.lines[-1].get_xydata().ravel() == pytest.approx([7, 7, 22, 22])
    assert ax.collections[0].get_segments()[0][:, 1] == pytest.approx([1.4, 12.6])
