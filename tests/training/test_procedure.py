"""From a table to evidence. Expected values come from scikit-learn or from counting."""

import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn import metrics

import rfteach as rf
from rfteach.training.procedure import calibrate, out_of_bag
from rfteach.training.scoring import Decider


def bundled(name, **options):
    data = rf.datasets.load(name)
    return data, rf.train(data.table, data.target, rf.TrainOptions(**options))


def noise(rows, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).random((rows, 3)), columns=list("abc"))


def test_the_documents_example():
    _, model = bundled("fraud_example")
    cases = pd.DataFrame({"amount": [35, 260], "velocity": [1, 10]})
    assert model.evidence.oob_error <= 0.02
    assert model.predict(cases).prediction.tolist() == [0, 1]


def test_evidence_for_two_classes_agrees_with_scikit_learn():
    data, model = bundled("credit_default", decision_threshold=0.3)
    evidence, p = model.evidence, model.predict(data.X).probability_1
    assert sorted(np.concatenate(model.splits)) == list(range(30_000))
    assert [len(rows) for rows in model.splits] == [18_000, 6000, 6000]
    for name, rows in model.splits._asdict().items():
        scores, y = getattr(evidence, name), data.y[rows]
        assert y.mean() == pytest.approx(6636 / 30_000, abs=1e-4)
        assert scores.roc_auc == pytest.approx(metrics.roc_auc_score(y, p[rows]))
        assert scores.brier == pytest.approx(metrics.brier_score_loss(y, p[rows]))
        counts = metrics.confusion_matrix(y, p[rows] >= 0.3).tolist()
        assert scores.confusion == counts
        assert counts[0] == [scores.true_negatives, scores.false_positives]
        assert counts[1] == [scores.false_negatives, scores.true_positives]
    oob = model.forest.oob_decision_function_[:, 1]
    assert evidence.oob_roc_auc == pytest.approx(
        metrics.roc_auc_score(data.y[model.splits.train], oob)
    )
    assert evidence.test.roc_auc == pytest.approx(0.77, abs=0.015)
    assert (evidence.baseline.roc_auc, evidence.baseline.accuracy) == (0.5, 4673 / 6000)
    x, y = evidence.curves["roc"].values()
    assert np.trapezoid(y, x) == pytest.approx(evidence.test.roc_auc, abs=0.002)
    assert evidence.warnings == []


def test_many_classes_sum_to_one_and_average_their_aucs():
    data, model = bundled("glass")
    rows = model.splits.test
    result = model.predict(data.X).iloc[rows]
    p = result.drop(columns="prediction").to_numpy()
    assert len(model.platts) == 6
    assert result.prediction.tolist() == np.array([1, 2, 3, 5, 6, 7])[p.argmax(axis=1)].tolist()
    expected = metrics.roc_auc_score(data.y[rows].astype(int), p, multi_class="ovr")
    assert model.evidence.test.roc_auc == pytest.approx(expected)


def test_regression_tries_a_third_of_the_columns_and_agrees_with_scikit_learn():
    data, model = bundled("concrete", feature_fraction=0, split="random")
    e, (train, _, test) = model.evidence, model.splits
    for scores, pair in [
        ((e.test.r2, e.test.rmse, e.test.mae), (data.y[test], model.predict(data.X).iloc[test])),
        ((e.oob_r2, e.oob_rmse, e.oob_mae), (data.y[train], model.forest.oob_prediction_)),
    ]:
        measures = metrics.r2_score, metrics.root_mean_squared_error, metrics.mean_absolute_error
        assert scores == pytest.approx([measure(*pair) for measure in measures])
    assert e.features_per_split == 2


@pytest.mark.parametrize("name", rf.datasets.names())
def test_every_bundled_set_trains_with_all_its_columns(name):
    data, model = bundled(name, tree_count=10)
    assert set(json.loads(model.evidence.to_json())["importances"]) == set(data.X)
    assert " nan" not in repr(model)


@pytest.mark.parametrize(
    ("common", "rare", "given", "expected"),
    [
        ("ok", "fraud", None, "fraud"),
        ("YES", "No", None, "YES"),
        ("y", "n", None, "y"),
        (1, 0, None, 1),
        (True, False, None, True),
        (1, -1, None, 1),
        ("Positive", "Negative", None, "Positive"),
        ("T", "F", None, "T"),
        ("ok", "fraud", " OK", "ok"),
        (1, 0, "0", 0),
        (0.5, 1.5, 0.5, 0.5),
    ],
)
def test_the_positive_label_rules_auc_platt_and_threshold(train, common, rare, given, expected):
    table = noise(200).sort_values("a").assign(y=[rare] * 30 + [common] * 170)
    model = train(table, "y", positive_label=given)
    assert repr(model.evidence.positive_label) == repr(expected)
    test = model.evidence.test
    assert test.roc_auc > 0.95 and model.platts[0].slope > 0
    assert test.true_positives + test.false_negatives == (6 if str(expected) == str(rare) else 34)


def test_a_tie_makes_the_last_label_positive_but_allows_no_other_threshold(train):
    table = noise(40).assign(y=["b", "a"] * 20)
    assert train(table, "y").evidence.positive_label == "b"
    with pytest.raises(ValueError, match="positive_label"):
        train(table, "y", decision_threshold=0.2)


def test_a_probability_equal_to_the_threshold_is_positive():
    assert Decider([], 0, 0.25).decide(np.array([[0.25, 0.75], [0.2, 0.8]])).tolist() == [0, 1]


@pytest.mark.parametrize(("values", "task"), [(2, "classification"), (21, "regression")])
def test_few_whole_numbers_ask_for_the_task(train, values, task):
    assert train(noise(63).assign(y=np.arange(63) % values), "y").evidence.task == task
    for unclear in 3, 20:
        table = noise(63).assign(y=np.arange(63) % unclear)
        with pytest.raises(ValueError, match="task="):
            train(table, "y")
        assert train(table, "y", task=task).evidence.task == task


def test_class_codes_on_many_rows_ask_for_the_task_but_counts_and_ages_do_not(train):
    rng = np.random.default_rng(0)
    with pytest.raises(ValueError, match="26 different whole numbers"):
        train(noise(600).assign(y=rng.integers(1, 27, 600)), "y")
    for amounts in rng.geometric(0.1, 600), rng.integers(18, 50, 600):
        assert train(noise(600).assign(y=amounts), "y").evidence.task == "regression"


@pytest.mark.parametrize(
    "option",
    [
        {"tree_count": 0}, {"tree_count": 1.5}, {"max_depth": 0}, {"min_leaf_size": True},
        {"feature_fraction": 1.1}, {"sample_fraction": 0}, {"calibrate": "no"}, {"seed": None},
        {"decision_threshold": 1.0}, {"decision_threshold": float("nan")}, {"test_fraction": 0.71},
        {"validation_fraction": -0.1}, {"task": "both"}, {"keep": 3}, {"decimal": ";"},
        {"split": "time"}, {"group": 3}, {"max_depth": "deep"}, {"min_leaf_size": None},
    ],
)  # fmt: skip
def test_a_bad_option_is_named(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        rf.TrainOptions(**option)


@pytest.mark.parametrize("labels", [[1, 1, 1, 1], [1, 1, 0, 0]], ids=["one class", "backwards"])
def test_calibration_is_skipped_and_says_so(labels):
    raw = np.array([[0.9, 0.1], [0.8, 0.2], [0.3, 0.7], [0.1, 0.9]])
    platts, warning = calibrate(raw, np.array(labels), 1)
    assert (platts, warning.code) == ([], "CalibrationSkipped")


def test_no_held_out_rows_give_raw_scores_and_no_invented_figures(train, table):
    model = train(table, validation_fraction=0, test_fraction=0)
    assert model.evidence.warning_codes[:2] == ["CalibrationSkipped", "TinyTestSet"]
    assert model.evidence.test.roc_auc is None
    raw = model.forest.predict_proba(table.iloc[:, :3])
    assert np.array_equal(model.predict(table).iloc[:, 1:], raw)


@pytest.mark.parametrize(("rows", "available"), [(10, False), (11, True)])
def test_an_oob_score_needs_more_than_ten_rows(rows, available):
    y = np.arange(rows) % 2
    forest = rf.ForestClassifier(oob_score=True, random_state=0).fit(noise(rows), y)
    scores, warning = out_of_bag(forest, y, 1, 2, np.ones(rows, bool))
    assert (scores.roc_auc is not None, warning is None) == (available, available)


def test_each_warning_comes_with_its_cause_and_not_without(train):
    X, rng = noise(1000), np.random.default_rng(1)
    honest = X.assign(y=X.a + rng.normal(0, 0.2, 1000) > 0.5)
    tables = {
        "TinyTestSet": honest.head(100),
        "NoSignal": X.assign(y=rng.random(1000) > 0.5),
        "TargetLeak": honest.assign(refund=honest.y * X.b),
        "DuplicateRows": pd.concat([honest, honest.head(200)]),
        "MissingValues": honest.assign(c=X.c.mask(X.c < 0.1)),
    }
    assert train(honest, "y").evidence.warnings == []
    for code, table in tables.items():
        assert train(table, "y", calibrate=False, split="random").evidence.warning_codes == [code]
    for y in (X.a + X.b + X.c > 1.5, X.a + X.b + X.c):
        assert train(X.assign(y=y), "y", max_depth=1).evidence.warning_codes == ["DepthLimit"]
        assert train(X.assign(y=y), "y", max_depth=30).evidence.warnings == []


@pytest.mark.parametrize("name", ["german_credit", "concrete"])
def test_the_order_of_the_columns_changes_nothing(train, name):
    data = rf.datasets.load(name)
    one, other = (train(table, data.target) for table in (data.table, data.table.iloc[:, ::-1]))
    assert one.evidence == other.evidence and repr(one) == repr(other)
    assert one.predict(data.X).equals(other.predict(data.X))
    assert list(one.forest.feature_names_in_) == list(data.X)  # as its caller has them
    assert np.array_equal(one.forest.predict(data.X), other.forest.predict(data.X.iloc[:, ::-1]))


def test_a_polars_frame_trains_and_predicts_as_pandas_does(train, table):
    frame = pl.DataFrame(table.to_dict("list"))
    model = train(frame)
    assert model.evidence == train(table).evidence
    assert model.predict(frame[:, ::-1]).equals(model.predict(table))


def test_results_do_not_depend_on_threads(table):
    one, two = (rf.train(table, "left", n_jobs=n).evidence for n in (1, 2))
    assert one == two


def test_targets_in_huge_units_give_the_same_r2(train):
    table = noise(100).assign(y=lambda t: t.a + t.b)
    scaled = train(table.assign(y=table.y * 2.0**600), "y").evidence
    assert scaled.test.r2 == pytest.approx(train(table, "y").evidence.test.r2)
