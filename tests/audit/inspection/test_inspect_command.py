"""The command, its files and its bad input."""

import json
import pickle
import sys
from pathlib import Path

import joblib
import numpy as np
import pytest
import skops.io
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier, VotingClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler
from typer.testing import CliRunner

import rfteach as rf
from rfteach.cli import app
from rfteach.reports.audit import page


@pytest.fixture
def forest(make, fit):
    return fit(RandomForestClassifier(3, max_depth=3, random_state=0), make())


@pytest.fixture
def run(make, forest, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    make().to_csv("train.csv", index=False)
    make(seed=1).to_csv("test.csv", index=False)
    skops.io.dump(forest, "model")

    def run(*options, card=None, model=None):
        if model is not None:
            skops.io.dump(model, "model")
        if card is not None:
            Path("card.toml").write_text(card, encoding="utf-8")
            options = (*options, "--card", "card.toml")
        tables = "--train", "train.csv", "--target", "y", "--test", "test.csv"
        return CliRunner().invoke(app, ["inspect", "model", *tables, *options])

    return run


def refusal(result):
    assert (result.exit_code, result.stdout) == (2, "")
    return result.stderr


def test_the_exit_code_and_the_three_formats(run):
    assert run(card="n_estimators = 3").exit_code == 0
    text, data, html = (
        run("--format", f, card="n_estimators = 4") for f in ("text", "json", "html")
    )
    assert text.exit_code == data.exit_code == html.exit_code == 1
    assert json.loads(data.stdout)["failures"] == ["M01"]
    for report in text.stdout, html.stdout:
        assert "It has 3 trees." in report and "Is the test honest?" in report


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("sprung"),)


@pytest.mark.parametrize("compress", [0, 3])
def test_a_pickle_is_opened_only_with_trust_whatever_its_name(run, forest, compress):
    joblib.dump(Trap(), "model", compress=compress)
    assert "--trust-pickle" in refusal(run())
    Path("model.rf").write_bytes(pickle.dumps(Trap()))
    with pytest.raises(ValueError, match="may be a pickle"):
        rf.audit.inspect("model.rf", "train.csv", "y")
    assert not Path("sprung").exists()
    assert "able to predict" in refusal(run("--trust-pickle"))
    assert Path("sprung").exists()
    joblib.dump(forest, "model", compress=compress)
    assert run("--trust-pickle").exit_code == 0


def test_our_file_and_a_wrapped_forest_in_skops_need_no_trust(run, make, fit, forest):
    wrapped = CalibratedClassifierCV(make_pipeline(StandardScaler(), forest), cv=2)
    assert run(model=fit(wrapped, make()), card="n_estimators = 3").exit_code == 0
    Path("model").unlink()
    rf.train("train.csv", "y", rf.TrainOptions(3, 3, 1, 0)).save("model")
    assert run(card="n_estimators = 3").exit_code == 0


def test_a_skops_file_with_other_types_needs_trust(run, make, fit, forest):
    with_function = fit(make_pipeline(FunctionTransformer(np.copy), forest), make())
    assert "copy" in refusal(run(model=with_function))
    assert run("--trust-pickle").exit_code == 0
    assert "GradientBoosting" in refusal(
        run(model=fit(GradientBoostingClassifier(max_depth=1), make()))
    )


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("left_child", 10**9),
        ("right_child", -1),
        ("left_child", 0),
        ("feature", 4),
        ("feature", -2),
    ],
)
def test_a_damaged_tree_is_refused_before_it_is_walked(
    run, make, fit, forest, hidden, field, value
):
    model = fit(VotingClassifier([("forest", forest)], voting="soft"), make()) if hidden else forest
    tree = (model.estimators_[0] if hidden else model).estimators_[1].tree_
    state = tree.__getstate__()
    state["nodes"] = state["nodes"].copy()
    state["nodes"][field][0] = value
    state["values"] = state["values"].copy()
    tree.__setstate__(state)
    assert "damaged" in refusal(run(model=model))


def test_a_forest_that_would_not_check_the_width_of_its_rows_is_refused(run, forest):
    del forest.n_features_in_
    assert "damaged" in refusal(run(model=forest))


def test_without_skops_the_message_says_what_to_install(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "skops.io", None)
    assert "pip install skops" in refusal(run())


@pytest.mark.parametrize(
    ("card", "message"),
    [
        ("test_auc = 0.8", "Did you mean 'test_roc_auc'?"),
        ("[model]\nn_estimators = 3", "the key 'model'"),
        ("test_accuracy = 85", "from 0 to 1"),
        ("test_accuracy = nan", "from 0 to 1"),
        ("test_accuracy = 0,85", "line 1"),
        ("n_estimators = true", "whole number"),
        ("max_depth = 0", "whole number"),
        ("max_features = 1.5", "a fraction"),
        ('bootstrap = "no"', "true or false"),
        ("test_r2 = 0.5", "the model predicts classes"),
        ("", "states nothing"),
    ],
)
def test_a_bad_card_is_refused(run, card, message):
    assert message in refusal(run(card=card))


def test_a_table_or_a_model_that_does_not_fit_is_refused(run, make):
    make().drop(columns="b").to_csv("test.csv", index=False)
    assert "In the test table: The table has no column 'b'" in refusal(run())
    make().replace({"y": {"yes": "maybe"}}).to_csv("train.csv", index=False)
    assert "'maybe' is none of the model's classes" in refusal(run())
    assert "not fitted" in refusal(run(model=RandomForestClassifier()))
    Path("model").write_bytes(Path("model").read_bytes()[:500])
    assert "damaged" in refusal(run())


def test_nothing_from_a_model_or_a_table_becomes_markup(make, fit):
    markup = "<script>{{7*7}}\x1b[31m"
    table = make().assign(**{markup: lambda table: table.y == "yes"})
    table.index = [f"{markup}{row}" for row in table.index]
    model = fit(type("<script>", (RandomForestClassifier,), {})(3), table)
    report = rf.audit.inspect(model, table, "y", table[:50])
    for html in page([report]), report._repr_html_():
        assert "<script>" not in html and "&lt;script&gt;{{7*7}}" in html
    assert "\x1b" not in report.text()
