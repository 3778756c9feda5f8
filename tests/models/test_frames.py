"""Other libraries' data frames, and numbers that arrive as text."""

import datetime as dt
import sys
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import polars as pl
import pytest

import rfteach as rf
from rfteach.inputs import to_pandas
from rfteach.models.columns import Columns

NUMBERS = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 2)), columns=["a", "b"])
Y = (NUMBERS.a > 0).to_numpy()
MODELS = [
    rf.TreeClassifier(random_state=0),
    rf.ForestClassifier(10, random_state=0),
    rf.ForestRegressor(10, random_state=0),
    rf.JungleClassifier(10, random_state=0),
]
each_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: type(model).__name__)


@pytest.fixture(autouse=True)
def without_pyarrow(monkeypatch):
    if "pyarrow" not in sys.modules:  # else pandas is already using it
        monkeypatch.setitem(sys.modules, "pyarrow", None)


def test_each_kind_of_polars_column_keeps_its_values_and_gaps():
    night = dt.datetime(2024, 1, 6, 0, 30, tzinfo=ZoneInfo("Asia/Tokyo"))  # Friday, in UTC
    values = {
        "whole": [1, 2],
        "id": [12345678901234567, None],
        "real": [0.5, None],
        "text": ["a", None],
        "flag": [True, None],
        "code": ["1", None],
        "grade": ["2", None],
        "day": [dt.datetime(2024, 1, 6), None],
        "zoned": [night, None],
        "list": [[1, 2], [3, 4]],
    }
    kinds = {"code": pl.Categorical, "grade": pl.Enum(["2", "3"]), "day": pl.Date}
    frame = to_pandas(pl.DataFrame(values).cast(kinds))
    assert frame.astype(object).where(frame.notna(), None).to_dict("list") == values
    assert list(frame.select_dtypes("category")) == ["code", "grade"]
    assert frame.day.dt.day_name()[0] == frame.zoned.dt.day_name()[0] == "Saturday"


@pytest.mark.parametrize(
    "other", [NUMBERS, Y, [[1]], {"a": [1]}, "a.csv", None, pl.Series([1]), pl.LazyFrame({"a": 1})]
)
def test_what_is_no_foreign_eager_frame_is_left_alone(other):
    assert to_pandas(other) is other


@each_model
def test_a_polars_frames_names_are_kept_and_checked(model):
    X = pl.DataFrame(NUMBERS.to_dict("list"))
    assert model.fit(X, pl.Series(Y)).feature_names_in_.tolist() == ["a", "b"]
    with pytest.raises(ValueError, match="Out of place: b, a"):
        model.predict(X.select("b", "a"))
    with pytest.raises(ValueError, match="unseen at fit time:\n- c"):
        model.predict(X.rename({"b": "c"}))
    with pytest.raises(ValueError, match="collect"):
        model.predict(X.lazy())


def test_a_polars_table_with_text_and_gaps_gives_what_pandas_gives():
    data = rf.datasets.load("penguins")
    X = pl.DataFrame(data.X.astype(object).where(data.X.notna(), None).to_dict("list"))
    y = pl.Series(list(data.y))
    theirs = rf.ForestClassifier(5, random_state=0).fit(X, y)
    ours = rf.ForestClassifier(5, random_state=0).fit(data.X, data.y)
    np.testing.assert_array_equal(theirs.predict_proba(X), ours.predict_proba(data.X))
    pd.testing.assert_frame_equal(rf.explain(theirs, X)[1], rf.explain(ours, data.X)[1])
    pd.testing.assert_frame_equal(
        rf.permutation_importance(theirs, X, y), rf.permutation_importance(ours, data.X, data.y)
    )
    pd.testing.assert_frame_equal(rf.candidate_splits(X, y), rf.candidate_splits(data.X, data.y))
    rf.explore.one_case(theirs, X)


@each_model
@pytest.mark.parametrize(
    ("X", "name"),
    [
        (NUMBERS.astype(str), "a"),
        (NUMBERS.to_numpy().astype(str), "x0"),
        (NUMBERS.assign(b=["7", "-2", "1e-05", "nan", "None", None] * 10), "b"),
        (pl.DataFrame(NUMBERS.to_dict("list")).cast({"b": pl.String}), "b"),
    ],
)
def test_numbers_written_as_text_are_refused_by_name(model, X, name):
    with pytest.raises(ValueError, match=f"'{name}' holds numbers written as text.*category"):
        model.fit(X, Y)


@each_model
@pytest.mark.parametrize(
    "codes",
    [
        pd.Categorical(["1", "2", "3"]),
        pd.Categorical(["01", "1", "1.0"]),
        ["01", "02", "10"],
        ["1", "2", "3+"],
        ["NA", "None", "nan"],
    ],
)
def test_categories_and_codes_are_levels(model, codes):
    X = pd.DataFrame({"code": codes}).iloc[[0, 1, 2] * 20]
    assert model.fit(X, [0, 1, 0] * 20).predict(X[:3]).tolist() == [0, 1, 0]
    assert model.columns_.levels == {"code": list(codes)}


@pytest.mark.parametrize("n_levels", [0, 1, 5, 127, 128, 300])  # a code takes 8 bits, or 16
def test_a_category_column_is_encoded_as_its_text_is(n_levels):
    rng, names = np.random.default_rng(0), [f"level {i:03}" for i in range(n_levels)]
    text = pd.Series([*names, *[None] * 60], dtype=object).sample(frac=1, random_state=0)
    unused = ["never", "used"] if n_levels == 5 else []
    column = text.astype(pd.CategoricalDtype(rng.permutation(names + unused).tolist()))
    columns = Columns.of(column.to_frame("c"))
    assert columns.levels["c"] == names
    expected = [np.nan if level is None else names.index(level) for level in text]
    np.testing.assert_array_equal(columns.encode(column.to_frame("c"))[:, 0], expected)
