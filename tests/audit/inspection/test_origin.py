"""Did it come from this table? Each kind of forest, on its own table and on altered ones."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import ExtraTreesClassifier, RandomForestRegressor
from sklearn.ensemble import RandomForestClassifier as Scikit
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler, TargetEncoder

import rfteach as rf
from rfteach.audit import inspect

FIXTURES = Path(__file__).parents[2] / "fixtures"
SEEDED = {"n_estimators": 25, "random_state": 0}
WEIGHTS = {"sample_weight": np.arange(300) % 4 + 0.5}
FORESTS = {
    "plain": (Scikit(**SEEDED), {}),
    "stumps": (Scikit(**SEEDED, max_depth=1), {}),
    "weights": (Scikit(**SEEDED, max_samples=0.5), WEIGHTS),
    "balanced": (Scikit(**SEEDED, class_weight="balanced"), {}),
    "balanced bags": (Scikit(**SEEDED, class_weight="balanced_subsample"), {}),
    "no bootstrap": (Scikit(**SEEDED, bootstrap=False), WEIGHTS),
    "extra trees": (ExtraTreesClassifier(**SEEDED), {}),
    "regressor": (RandomForestRegressor(**SEEDED, min_samples_leaf=5), {}),
    "pipeline": (make_pipeline(StandardScaler(), Scikit(**SEEDED)), {}),
    "calibrated": (CalibratedClassifierCV(Scikit(**SEEDED), cv=KFold(2)), {}),
    "calibrated whole": (CalibratedClassifierCV(Scikit(**SEEDED), cv=2, ensemble=False), {}),
    "ours": (rf.ForestClassifier(**SEEDED, voting="hard", max_samples=200), WEIGHTS),
    "our regressor": (rf.ForestRegressor(**SEEDED, bootstrap=False), {}),
    "our jungle": (rf.JungleClassifier(**SEEDED), {}),
}


def relabelled(table, row):
    other = table.y[table.y != table.y[row]].dropna().iloc[0]
    return table.assign(y=table.y.mask(table.index == row, other))


@pytest.mark.parametrize("name", FORESTS)
def test_its_own_table_passes_and_one_changed_label_is_named(make, fit, name):
    table = make(task="numbers" if "regressor" in name else "classes")
    table.loc[::7, "a"] = np.nan
    model = fit(FORESTS[name][0], table, **FORESTS[name][1])
    honest = inspect(model, table, "y")
    assert not honest.failures
    assert honest["M08"].verdict == honest["M09"].verdict == honest["M06"].verdict == "holds"
    altered = inspect(model, relabelled(table, 17), "y")["M09"]
    assert (altered.verdict, altered.inferred) == ("differs", "The faults point to row 17.")


def test_the_leaves_counted_are_scikit_learns(make, fit):
    model = fit(Scikit(**SEEDED), make())
    leaves = sum(tree.get_n_leaves() for tree in model.estimators_)
    assert inspect(model, make(), "y")["M09"].observed.startswith(f"{leaves:,} of {leaves:,} ")


def test_rows_are_compared_in_float32_as_scikit_learn_compares_them(fit):
    # 1 + 1.5 * 2**-23 is halfway between two float32s, so it is the threshold, and rounds above it.
    table = pd.DataFrame({"a": 1 + np.tile([1, 1.5], 20) * 2.0**-23, "y": [0, 1] * 20})
    table["a"] *= 2**20
    model = fit(Scikit(**SEEDED), table)
    assert model.estimators_[0].tree_.threshold[0] == table.a[1]
    assert inspect(model, table, "y")["M09"].verdict == "holds"


def test_another_order_is_not_called_another_table(make, fit):
    model = fit(Scikit(**SEEDED), make())
    reordered, other = inspect(model, make()[::-1], "y"), inspect(model, make(seed=1), "y")
    assert reordered.failures == ["M09"]
    assert "the trees do not show which" in reordered["M09"].inferred
    assert reordered["M14"].verdict == "not-checkable"  # it would be flattered by in-bag rows
    assert other.failures == ["M08", "M09"]
    assert "300 rows, but this table gives the forest 299" in repr(inspect(model, make()[1:], "y"))


def test_a_frozen_forest_is_checked_on_the_rows_that_it_grew_on(make, fit):
    model = fit(
        CalibratedClassifierCV(FrozenEstimator(fit(Scikit(**SEEDED), make()))), make(seed=1)
    )
    assert inspect(model, make(), "y")["M09"].verdict == "holds"


def test_bags_that_cannot_be_derived_are_no_alarm(make, fit):
    shuffled = fit(CalibratedClassifierCV(Scikit(**SEEDED), cv=KFold(2, shuffle=True)), make())
    report = inspect(shuffled, make(), "y")
    assert (report["M08"].verdict, report["M09"].verdict) == ("holds", "not-checkable")
    table = make().round()
    encoded = fit(make_pipeline(TargetEncoder(), Scikit(**SEEDED)), table)
    assert "TargetEncoder" in inspect(encoded, table, "y")["M09"].observed


def test_any_other_predictor_gets_the_checks_that_need_no_trees(make, fit):
    report = inspect(fit(LogisticRegression(), make()), make(), "y", make(seed=1))
    assert report["M01"].verdict == report["M09"].verdict == "not-checkable"
    assert (report["M11"].verdict, report["M19"].verdict) == ("holds", "measured")


@pytest.fixture
def towns(make):
    """Levels that a tree puts in order, one that looks missing, gaps, and True or False."""
    table = make()
    town = np.take(["None", *(f"t{i}" for i in range(7))], pd.qcut(table.a, 8, labels=False))
    return table.assign(a=town, c=table.c > 0, d=table.d.mask(table.d > 1))


def test_a_file_gives_the_model_what_its_frame_did(towns, fit, tmp_path):
    towns.to_csv(tmp_path / "t.csv", index=False)
    relabelled(towns, 17).to_csv(tmp_path / "altered.csv", index=False)
    one_hot = make_column_transformer((OneHotEncoder(), ["a"]), remainder="passthrough")
    for model in rf.ForestClassifier(**SEEDED), make_pipeline(one_hot, Scikit(**SEEDED)):
        assert inspect(fit(model, towns), tmp_path / "t.csv", "y")["M09"].verdict == "holds"
        assert "line 19." in inspect(model, tmp_path / "altered.csv", "y")["M09"].inferred
    as_pandas_reads = fit(model, pd.read_csv(tmp_path / "t.csv"))  # None is now a gap
    assert inspect(as_pandas_reads, tmp_path / "t.csv", "y")["M09"].verdict == "holds"


@pytest.mark.parametrize("grouped", [False, True])
def test_a_trained_model_and_its_file_are_checked_on_the_whole_table(towns, tmp_path, grouped):
    table = towns.assign(customer_id=np.arange(300) // 3) if grouped else towns
    table.loc[5, "y"] = None
    model = rf.train(table, "y", rf.TrainOptions(20, 4, 2, 0))
    model.save(tmp_path / "m.rf")
    table.to_csv(tmp_path / "t.csv", index=False)
    for report in inspect(model, table, "y"), inspect(tmp_path / "m.rf", tmp_path / "t.csv", "y"):
        assert not report.failures
        assert {report[id].verdict for id in ("M09", "M10", "M24")} == {"holds"}
        assert report["M12"].verdict == ("holds" if grouped else "not-checkable")
    for row in model.splits.train[0], model.splits.test[0]:
        altered = inspect(tmp_path / "m.rf", relabelled(table, row), "y")
        assert f"if row {row} is labelled {table.y[row]!r}" in altered["M10"].observed
    reordered = inspect(model, table[::-1], "y")
    assert reordered.failures == ["M09", "M10"]
    assert reordered["M19"].verdict == "not-checkable"


def test_a_version_1_file_is_checked_too():
    report = inspect(FIXTURES / "model_v1.rf", rf.datasets.load("penguins").table[::4], "species")
    assert not report.failures
    assert {report[id].verdict for id in ("M09", "M10", "M24")} == {"holds"}
