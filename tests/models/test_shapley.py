"""Shapley values, against hand calculation, the definition and the shap package."""

import re
import tracemalloc
from itertools import permutations
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestClassifier
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC

import rfteach as rf
from rfteach.models import shapley

RNG = np.random.default_rng(0)
X = RNG.integers(0, 4, (120, 5)).astype(float)  # few values, so that rows often agree
Y = X[:, 0] * X[:, 1] + X[:, 2] ** 2 + RNG.normal(size=120)
CLASSES = np.digitize(Y, [3, 8])


@pytest.fixture(scope="module")
def shap():
    return pytest.importorskip("shap")


def by_definition(predict, case, background):
    """Every order in turn, with one call of the model for each step."""
    orders, total = list(permutations(background)), dict.fromkeys(background, 0)
    for order in orders:
        rows = background.copy()
        for name in order:
            before = predict(rows).mean(axis=0)
            rows[name] = case[name].iloc[[0] * len(rows)].array
            total[name] += predict(rows).mean(axis=0) - before
    return np.array(list(total.values())) / len(orders)


def test_three_columns_by_hand():
    """y = 12ab + 6c from a background of zeros: a and b share 12, and c keeps its 6."""
    cube = np.indices((2, 2, 2)).reshape(3, -1).T
    tree = rf.TreeRegressor().fit(cube, 12 * cube[:, 0] * cube[:, 1] + 6 * cube[:, 2] + 1)
    base, values = rf.shapley_values(tree, [[1, 1, 1], [1, 0, 1]], [[0, 0, 0]])
    assert base == 1
    np.testing.assert_allclose(values, [[6, 6, 6], [0, 0, 6]])


@pytest.mark.parametrize("batch", [32, 100, 2**16])
def test_a_linear_model_gets_slope_times_distance_from_the_mean(batch, monkeypatch):
    monkeypatch.setattr(shapley, "BATCH", batch)
    line = LinearRegression().fit(X, Y)
    base, values = rf.shapley_values(line, X[:7], X[50:61])
    assert base == pytest.approx(line.predict(X[50:61]).mean())
    np.testing.assert_allclose(values, line.coef_ * (X[:7] - X[50:61].mean(axis=0)), atol=1e-12)


@pytest.mark.parametrize(
    "model",
    [
        rf.ForestRegressor(10, random_state=0),
        rf.ForestClassifier(10, voting="hard", min_samples_leaf=3, random_state=0),
        rf.JungleClassifier(random_state=0),
    ],
    ids=lambda model: type(model).__name__,
)
def test_our_models_agree_with_shap(model, shap):
    """Its kernel explainer tries every coalition of so few columns, and needs no compiling."""
    by_class = hasattr(model, "predict_proba")
    model.fit(X, CLASSES > 0 if by_class else Y)
    predict = (lambda rows: model.predict_proba(rows)[:, 1]) if by_class else model.predict
    theirs = shap.KernelExplainer(predict, X[100:])(X[:4], l1_reg=False, silent=True)
    base, values = rf.shapley_values(model, X[:4], X[100:])
    np.testing.assert_allclose(values[True] if by_class else values, theirs.values, atol=1e-10)
    np.testing.assert_allclose(base[True] if by_class else base, theirs.base_values)


def test_the_lessons_shap_example_gives_our_numbers_and_others_without_a_background(shap):
    lesson = nbformat.read(Path(__file__).parents[2] / "notebooks/19_shapley_values.ipynb", 4)
    text = "\n".join(cell.source for cell in lesson.cells)
    *setup, last = re.search(r"```python\n(import shap.*?)```", text, re.DOTALL)[1].splitlines()
    table = pd.DataFrame(X, columns=list("abcde"))
    model = RandomForestClassifier(10, random_state=0).fit(table, CLASSES)
    names = {"model": model, "case": table[:4], "background": table[20:], "numbers": list(table)}
    exec("\n".join(setup), names)
    ours = rf.shapley_values(model, table[:4], table[20:]).contributions[1]
    np.testing.assert_allclose(ours, eval(last, names), atol=1e-6)
    assert not np.allclose(ours, shap.TreeExplainer(model)(table[:4]).values[:, :, 1], atol=1e-3)


@pytest.fixture
def birds():
    table = rf.datasets.load("penguins").table.iloc[[3, 8, *range(10, 344, 3)]]
    return table[["island", "sex", "bill_length_mm"]].astype({"sex": "category"}), table


def test_text_categories_and_gaps_follow_the_definition_for_every_class(birds):
    X, table = birds
    forest = rf.ForestClassifier(10, random_state=0).fit(X, table.species)
    cases, background = X.iloc[[0, 1, 60]], X[::9]
    assert cases.isna().any().sum() == 2
    base, values = rf.shapley_values(forest, cases, background)
    assert values.index.equals(cases.index)
    assert list(base.index) == ["Adelie", "Chinstrap", "Gentoo"]
    for row in range(3):
        wanted = by_definition(forest.predict_proba, cases.iloc[[row]], background)
        np.testing.assert_allclose(values.iloc[row], wanted.T.ravel(), atol=1e-12)


def test_a_pipeline_gets_its_text_categories_and_gaps_as_they_were(birds):
    X, table = birds
    encoder = make_column_transformer(
        (OneHotEncoder(sparse_output=False), ["island", "sex"]), remainder="passthrough"
    )
    booster = HistGradientBoostingRegressor(max_iter=5, min_samples_leaf=5)
    model = make_pipeline(encoder, booster).fit(X, table.body_mass_g.fillna(4000))
    for case in X.iloc[[0]], X.iloc[[60]]:
        wanted = by_definition(model.predict, case, X[::9])
        alone = case.assign(sex=case.sex.cat.remove_unused_categories())
        np.testing.assert_allclose(rf.shapley_values(model, alone, X[::9])[1], [wanted], atol=1e-9)


def test_an_array_of_text_and_a_polars_frame_give_what_a_dataframe_does(birds):
    X, table = birds
    X = X.astype({"sex": object}).dropna()
    tree = rf.TreeRegressor(max_depth=4, random_state=0)
    y = table.body_mass_g[X.index]
    wanted = rf.shapley_values(tree.fit(X, y), X[:3], X[::9]).contributions
    for other in X.to_numpy(), pl.DataFrame(X.to_dict("list")):
        got = rf.shapley_values(tree.fit(other, y), other[:3], other[::9]).contributions
        np.testing.assert_allclose(got, wanted)


def test_memory_does_not_grow_with_the_background():
    """Unbatched, the rows to predict would take 4,096 x 200 x 12 x 8 bytes, or 79 MB."""
    wide = RNG.random((201, shapley.MOST_COLUMNS))
    line = LinearRegression().fit(wide, wide.sum(axis=1))
    tracemalloc.start()
    values = rf.shapley_values(line, wide[:1], wide[1:]).contributions
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6
    np.testing.assert_allclose(values, wide[:1] - wide[1:].mean(axis=0))


FRAME = pd.DataFrame(X, columns=list("abcde"))
LINE = LinearRegression().fit(FRAME, Y)


@pytest.mark.parametrize(
    ("model", "rows", "background", "message"),
    [
        (LINE, np.zeros((1, 13)), np.zeros((1, 13)), "13 columns.*limit is 12"),
        (LINE, FRAME.iloc[0], FRAME, "two brackets"),
        (LINE, FRAME, FRAME[:0], "background must be a table of one or more rows"),
        (LINE, FRAME, None, "background must be a table"),
        (LINE, FRAME, X, "both be DataFrames"),
        (LINE, FRAME, FRAME[["a", "b"]], "5 columns but background has 2"),
        (LINE, FRAME, FRAME[list("bacde")], "same order"),
        (LINE.predict, FRAME, FRAME, "fitted classifier or regressor, not a method"),
        (LinearSVC().fit(X, CLASSES), X, X, "no predict_proba"),
        (LinearRegression().fit(X, X[:, :2]), X, X, "several targets"),
        (RandomForestClassifier(1).fit(X, X[:, :2]), X, X, "several targets"),
    ],
)
def test_bad_input_is_named(model, rows, background, message):
    with pytest.raises(ValueError, match=message):
        rf.shapley_values(model, rows, background)


@pytest.mark.parametrize("model", [rf.ForestRegressor(), RandomForestClassifier()], ids=str)
def test_an_unfitted_model_is_refused(model):
    with pytest.raises(NotFittedError):
        rf.shapley_values(model, X, X)
