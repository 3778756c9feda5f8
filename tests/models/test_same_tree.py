"""The engine against the textbook grower and against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import rfteach as rf
from rfteach.steps import growing
from rfteach.steps.inputs import as_table


def messy_table(rng, n_rows, n_columns):
    makers = [
        lambda: rng.normal(size=n_rows),
        lambda: rng.integers(3, size=n_rows).astype(float),
        lambda: rng.integers(n_rows, size=n_rows).astype(float),
        lambda: rng.choice(list("abcde"), n_rows),
        lambda: np.char.add("level ", rng.integers(n_rows, size=n_rows).astype(str)),
        lambda: rng.random(n_rows) < 0.3,
        lambda: np.ones(n_rows),
    ]
    X = pd.DataFrame({f"c{i}": rng.choice(makers)() for i in range(n_columns)})
    return X.mask(rng.random(X.shape) < rng.choice([0, 0, 0.1, 0.6], n_columns))


def assert_same_tree(ours, textbook):
    for a, b in zip(ours.walk(), textbook.walk(), strict=True):
        assert (a.question, str(a.question), a.draws) == (b.question, str(b.question), b.draws)
        assert a.gain == pytest.approx(b.gain, abs=1e-9)
        # The textbook knows only the classes in its bag.
        np.testing.assert_allclose(a.value[a.value != 0], b.value[b.value != 0], atol=1e-12)


@settings(max_examples=150)
@given(
    seed=st.integers(0, 2**32),
    n_rows=st.sampled_from([1, 2, 5, 12, 30, 70, 160]),
    n_columns=st.integers(1, 5),
    n_classes=st.integers(2, 5),
    criterion=st.sampled_from(["gini", "entropy", "squared_error"]),
    max_depth=st.sampled_from([None, None, 1, 3]),
    min_leaf=st.sampled_from([1, 1, 2, 5]),
    fraction=st.sampled_from([0.2, 0.5, 1.0]),
)
def test_engine_and_textbook_grow_the_same_tree_from_the_same_bag(
    seed, n_rows, n_columns, n_classes, criterion, max_depth, min_leaf, fraction
):
    rng = np.random.default_rng(seed)
    X, y = messy_table(rng, n_rows, n_columns), rng.integers(n_classes, size=n_rows)
    kind = rf.ForestClassifier
    if criterion == "squared_error":
        kind, y = rf.ForestRegressor, 1 + y + rng.choice([0, 1]) * rng.random(n_rows)
    options = {"max_depth": max_depth, "min_samples_leaf": min_leaf, "max_features": fraction}
    forest = kind(1, criterion=criterion, random_state=seed, **options).fit(X, y)
    tree, bag = forest.estimators_[0], forest.estimators_samples_[0]
    textbook = growing.grow_tree(
        X.iloc[bag], y[bag], criterion, max_depth, min_leaf, tree.max_features_, tree.random_state
    )
    assert_same_tree(tree.root_, textbook)

    new = X.mask(rng.random(X.shape) < 0.2).replace("a", "unseen")
    expected = growing.predict(tree.root_, as_table(new))
    np.testing.assert_array_equal(forest.tree_scores(new)[0], expected)
    one_by_one = [growing.path(tree.root_, row)[-1].value for _, row in new[:5].iterrows()]
    np.testing.assert_array_equal(one_by_one, expected[:5])


def test_they_agree_where_a_small_bag_is_spread_over_thousands_of_ranks():
    rng = np.random.default_rng(0)
    X, y = messy_table(rng, 20_000, 1).assign(a=rng.random(20_000)), rng.integers(3, size=20_000)
    X["b"] = np.where(rng.random(20_000) < 0.1, np.nan, rng.normal(size=20_000))
    forest = rf.ForestClassifier(1, max_samples=400, max_features=2, random_state=0).fit(X, y)
    tree, bag = forest.estimators_[0], forest.estimators_samples_[0]
    textbook = growing.grow_tree(X.iloc[bag], y[bag], n_features=2, seed=tree.random_state)
    assert_same_tree(tree.root_, textbook)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("criterion", ["gini", "entropy", "squared_error"])
def test_trees_agree_with_scikit_learn_where_the_rules_coincide(seed, criterion):
    # Values that float32 holds exactly, and leaves large enough that ties are rare.
    rng = np.random.default_rng(seed)
    X = rng.integers(4096, size=(6000, 4)) / 64
    y = X[:, 0] + X[:, 1] * (X[:, 2] > 30) + rng.normal(0, 15, len(X))
    kinds, method = (rf.TreeRegressor, DecisionTreeRegressor), "predict"
    if criterion != "squared_error":
        kinds, method = (rf.TreeClassifier, DecisionTreeClassifier), "predict_proba"
        y = np.digitize(y, [30, 60][: 1 + seed % 2])
    options = {"criterion": criterion, "max_depth": 3, "min_samples_leaf": 50, "random_state": 0}
    ours, theirs = (kind(**options).fit(X[:5000], y[:5000]) for kind in kinds)
    np.testing.assert_allclose(getattr(ours, method)(X), getattr(theirs, method)(X), atol=1e-9)
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-9)
    assert (ours.get_depth(), ours.get_n_leaves()) == (theirs.get_depth(), theirs.get_n_leaves())
