"""Which forest `train` grows."""

import numpy as np
import pandas as pd
import pytest

import rfteach as rf
from rfteach.training import forests


def settings(model):
    options = model.evidence.options
    return options.max_depth, options.min_leaf_size, options.feature_fraction


@pytest.fixture
def squares():
    """100 classes, which 6 questions cannot tell apart."""
    table = pd.DataFrame(np.random.default_rng(0).random((4000, 2)), columns=["a", "b"])
    return table.assign(y=[f"c{int(10 * a)}{int(10 * b)}" for a, b in table.to_numpy()])


@pytest.mark.parametrize("name", ["fraud_example", "credit_default"])
def test_the_documented_tables_keep_the_pages_forest_and_a_random_split(name):
    data = rf.datasets.load(name)
    model = rf.train(data.table, data.target)
    assert settings(model) == (6, 5, 0) and not model.evidence.split.related


def test_a_clearly_better_forest_is_grown_and_can_be_repeated(train, squares):
    model = train(squares, "y")
    assert model.forest.max_depth is None and model.evidence.test.accuracy > 0.9
    assert "clearly better" in model.evidence.forest_reason
    assert rf.train(squares, "y", model.evidence.options).evidence.test == model.evidence.test


@pytest.mark.parametrize("given", [{"max_depth": 6}, {"min_leaf_size": 5}, {"feature_fraction": 0}])
def test_an_option_that_is_set_is_obeyed(train, squares, given):
    ((name, value),) = given.items()
    evidence = train(squares, "y", **given).evidence
    assert getattr(evidence.options, name) == value
    assert ("DepthLimit" in evidence.warning_codes) == (name == "max_depth")


def test_a_forest_that_would_fill_the_memory_is_not_chosen(train, squares, monkeypatch):
    monkeypatch.setattr(forests, "MOST_BYTES", 1000)
    model = train(squares, "y")
    assert settings(model) == (6, 5, 0) and "memory" in model.evidence.forest_reason


@pytest.mark.parametrize("seed", range(5))
def test_twelve_rows_are_learnt_or_the_leaf_size_is_named(seed):
    table = pd.DataFrame({"x": [3, 1, 4, 2, 6, 5, 21, 29, 22, 26, 25, 23], "y": [0] * 6 + [1] * 6})
    model = rf.train(table, "y", rf.TrainOptions(seed=seed))
    assert model.predict(table).prediction.equals(table.y) or "min_leaf_size" in repr(model)
    assert "min_leaf_size" in repr(rf.train(table, "y", rf.TrainOptions(min_leaf_size=5)))
