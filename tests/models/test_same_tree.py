"""The engine against the textbook grower and against scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import rfteach as rf
from rfteach.inputs import as_table
from rfteach.models.columns import Columns
from rfteach.models.engine import records, shortlist
from rfteach.models.engine.batches import grow_trees, prepare
from rfteach.models.textbook_tree import grow_tree
from rfteach.steps import growing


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
    rules = criterion, max_depth, min_leaf, tree.max_features_, tree.random_state
    textbook = grow_tree(X.iloc[bag], y[bag], *rules, bag=bag)
    assert_same_tree(tree.root_, textbook)

    new = X.mask(rng.random(X.shape) < 0.2).replace("a", "unseen")
    expected = growing.predict(tree.root_, as_table(new))
    np.testing.assert_array_equal(forest.tree_scores(new)[0], expected)
    one_by_one = [growing.path(tree.root_, row)[-1].value for _, row in new[:5].iterrows()]
    np.testing.assert_array_equal(one_by_one, expected[:5])


def table_of_levels(rng, n_rows, n_levels, n_classes):
    """Two text columns that matter, one with rare levels, beside messy ones. 0 classes: numbers."""
    chances = 1 / np.arange(1, n_levels + 1)
    town, shop = (
        rng.choice(n_levels, n_rows, p=chances / chances.sum()),
        rng.integers(6, size=n_rows),
    )
    shape = max(n_classes, 1)
    scores = 3 * rng.normal(size=(n_levels, shape))[town] + 2 * rng.normal(size=(6, shape))[shop]
    scores += rng.normal(size=scores.shape)
    X = pd.DataFrame({"town": [f"T{t}" for t in town], "shop": pd.Categorical(shop)})
    X = X.mask(rng.random(X.shape) < rng.choice([0, 0.15], 2)).join(messy_table(rng, n_rows, 2))
    return X, scores.argmax(axis=1) if n_classes else scores[:, 0]


@pytest.mark.parametrize(
    ("criterion", "n_classes"),
    [("gini", 2), ("gini", 5), ("entropy", 2), ("entropy", 3), ("squared_error", 0)],
)
def test_they_ask_the_same_questions_about_subsets_of_levels(criterion, n_classes):
    kind, seen = rf.ForestClassifier if n_classes else rf.ForestRegressor, set()
    for seed in range(12):
        rng = np.random.default_rng(seed)
        X, y = table_of_levels(rng, 200, [5, 15, 60][seed % 3], n_classes)
        weights = rng.choice([0, 1, 1, 4], len(y)) if seed % 2 else None
        min_leaf, n_tried = int(rng.choice([1, 4])), int(rng.integers(1, 5))
        options = {"min_samples_leaf": min_leaf, "max_features": n_tried, "random_state": seed}
        forest = kind(3, criterion=criterion, **options).fit(X, y, weights)
        tree, bag = forest.estimators_[2], forest.estimators_samples_[2]
        rules = criterion, None, min_leaf, n_tried, tree.random_state
        textbook = grow_tree(X.iloc[bag], y[bag], *rules, bag=bag)
        assert_same_tree(tree.root_, textbook)
        asked = [node.question for node in textbook.walk() if node.question]
        seen |= {(q.kind, weights is None) for q in asked}
        seen |= {(q.kind, "gaps") for q in asked if X[q.feature].isna().any()}

        # The bag, sent down the tree, fills each leaf with the draws that it was grown on.
        draws = np.bincount(tree.apply(X.iloc[bag]), minlength=len(tree.trees_.nodes))
        np.testing.assert_array_equal(draws, tree.trees_.facts["draws"] * tree.trees_.is_leaf)

        new = X.assign(town=X.town.mask(rng.random(len(X)) < 0.2, "unseen"))
        new = new.mask(rng.random(X.shape) < 0.1)
        each = [growing.predict(one.root_, as_table(new)) for one in forest.estimators_]
        np.testing.assert_array_equal(forest.tree_scores(new), each)
        np.testing.assert_allclose(forest.trees_.mean(forest.encode(new)), np.mean(each, axis=0))
        one_by_one = [growing.path(tree.root_, row)[-1].value for _, row in new[:10].iterrows()]
        np.testing.assert_array_equal(one_by_one, each[2][:10])
    assert seen >= {(kind, case) for kind in ("in", "not in") for case in (True, False, "gaps")}


@pytest.mark.parametrize("min_split", [2, 7, 40])
def test_they_leave_the_same_small_nodes_unsplit(min_split):
    X, y = table_of_levels(np.random.default_rng(0), 150, 12, 3)
    columns, limits = Columns.of(X), records.Settings(records.GINI, 2**31, 1, 4, min_split)
    root = grow_trees(columns.encode(X), columns.is_level, y, limits, [0]).root(0, columns)
    assert_same_tree(root, grow_tree(X, y, min_split=min_split))
    assert min(node.draws for node in root.walk() if node.children) >= min_split


def test_they_agree_where_a_small_bag_is_spread_over_thousands_of_ranks():
    rng = np.random.default_rng(0)
    X, y = messy_table(rng, 20_000, 1).assign(a=rng.random(20_000)), rng.integers(3, size=20_000)
    X["b"] = np.where(rng.random(20_000) < 0.1, np.nan, rng.normal(size=20_000))
    forest = rf.ForestClassifier(1, max_samples=400, max_features=2, random_state=0).fit(X, y)
    tree, bag = forest.estimators_[0], forest.estimators_samples_[0]
    textbook = grow_tree(X.iloc[bag], y[bag], n_features=2, seed=tree.random_state, bag=bag)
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


def large_table(rng, n_rows):
    """Columns that strain the bands of `shortlist`, of which the second and third tie."""
    even = rng.random(n_rows)
    X = pd.DataFrame({"normal": rng.normal(size=n_rows), "even": even, "mirrored": -even})
    X["mostly 0"] = np.where(rng.random(n_rows) < 0.5, 0, rng.exponential(size=n_rows))
    X["gaps"] = np.where(rng.random(n_rows) < 0.25, np.nan, rng.normal(size=n_rows))
    return X


TARGETS = {
    "noise": lambda rng, X: rng.normal(size=len(X)),
    "signal": lambda rng, X: X.fillna(1) @ rng.normal(size=5) + rng.normal(size=len(X)),
    "missing matters": lambda rng, X: 2 * X.gaps.isna() + rng.normal(size=len(X)),
    "a narrow peak": lambda rng, X: 9 * X.even.between(0.97, 0.985) + rng.normal(size=len(X)),
    "outliers on an offset": lambda rng, X: 1e6 + rng.standard_cauchy(len(X)),
}


@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("n_classes", [0, 2, 3])
def test_they_agree_in_nodes_large_enough_to_shortlist(target, n_classes):
    for seed, min_leaf in enumerate([1, 1, 30]):
        rng = np.random.default_rng([seed, n_classes, len(target)])
        X = large_table(rng, 800)
        y = np.asarray(TARGETS[target](rng, X))
        kind, criterion = rf.ForestRegressor, "squared_error"
        if n_classes:
            edges = np.quantile(y, [0.6, 0.9][: n_classes - 1])
            kind, criterion, y = rf.ForestClassifier, "gini", np.digitize(y, edges)
        options = {"max_depth": 2, "min_samples_leaf": min_leaf, "max_features": 3}
        forest = kind(1, random_state=seed, **options).fit(X, y)
        tree, bag = forest.estimators_[0], forest.estimators_samples_[0]
        assert tree.root_.rows > shortlist.MANY_ROWS * max(n_classes, 1)
        rules = criterion, 2, min_leaf, 3, tree.random_state
        assert_same_tree(tree.root_, grow_tree(X.iloc[bag], y[bag], *rules, bag=bag))


@pytest.mark.parametrize("n_classes", [0, 2, 4])
def test_on_noise_a_large_stump_gains_what_scikit_learns_does(n_classes):
    """Many thresholds are then nearly as good as the best, which a low ceiling would lose."""
    kinds = rf.TreeRegressor, DecisionTreeRegressor
    if n_classes:
        kinds = rf.TreeClassifier, DecisionTreeClassifier
    for seed in range(100):
        rng = np.random.default_rng(seed)
        X = rng.integers(2**20, size=(3000, 2)).astype(float)
        X[rng.random(3000) < seed % 2 / 5, 0] = np.nan
        y = rng.integers(n_classes, size=3000) if n_classes else rng.exponential(size=3000)
        options = {"max_depth": 1, "min_samples_leaf": [1, 1, 200][seed % 3]}
        ours, theirs = (kind(**options).fit(X, y) for kind in kinds)
        whole, *sides = theirs.tree_.impurity * theirs.tree_.n_node_samples / 3000
        assert ours.root_.gain == pytest.approx(whole - sum(sides), rel=1e-7)


@pytest.mark.parametrize("criterion", ["gini", "squared_error"])
@pytest.mark.parametrize("n_columns", [12, 64, 70])
def test_they_agree_where_most_columns_are_constant_in_a_node(criterion, n_columns):
    rng = np.random.default_rng(n_columns)
    usual = rng.integers(2, size=n_columns)
    X = np.where(rng.random((80, n_columns)) < 0.1, rng.choice([0, 1, 2, np.nan], (80, 1)), usual)
    y, n_tried = rng.integers(3, size=80), 9
    kind = rf.ForestClassifier if criterion == "gini" else rf.ForestRegressor
    forest = kind(2, max_features=n_tried, random_state=0).fit(X, y)
    limits = records.Settings(records.GINI, 99, 1, n_tried)
    assert prepare(X, np.zeros(n_columns, bool), y, limits).unusual.size
    for tree, bag in zip(forest.estimators_, forest.estimators_samples_, strict=True):
        rules = criterion, None, 1, n_tried, tree.random_state
        assert_same_tree(tree.root_, grow_tree(X[bag], y[bag], *rules, bag=bag))


@pytest.mark.parametrize("seed", range(6))
def test_they_agree_on_a_regression_with_flags_among_other_columns(seed):
    rng = np.random.default_rng(seed)
    flags = rng.random((90, 70)) < rng.choice([0.05, 0.2, 0.9], 70)
    X = pd.DataFrame(flags * 1.0).add_prefix("flag ").join(messy_table(rng, 90, 5))
    X["text"] = np.where(flags[:, 0] ^ flags[:, 1], "yes", "no")
    X["twin"], X["gappy"] = 1 - X["flag 2"], X["flag 3"].mask(flags[:, 4])
    X = X.iloc[:, rng.permutation(X.shape[1])]
    y = 1e3 * (seed % 2) + flags[:, :5] @ rng.normal(size=5) + 2 * (X.text == "yes").to_numpy()
    y, min_leaf, n_tried = y + rng.normal(0, 0.3, 90), 1 + seed % 3, [10, 78][seed // 3]
    options = {"min_samples_leaf": min_leaf, "max_features": n_tried, "max_depth": 6}
    forest = rf.ForestRegressor(1, random_state=seed, **options).fit(X, y)
    limits = records.Settings(records.SQUARED_ERROR, 6, min_leaf, n_tried)
    data = prepare(forest.encode(X), forest.columns_.is_level, y, limits)
    assert set(data.flag_rank) == {0, 1, 2}
    tree, bag = forest.estimators_[0], forest.estimators_samples_[0]
    rules = "squared_error", 6, min_leaf, n_tried, tree.random_state
    assert_same_tree(tree.root_, grow_tree(X.iloc[bag], y[bag], *rules, bag=bag))


@pytest.mark.parametrize("depth", [1, 3, 9])  # small trees are sifted, and large ones descended
@pytest.mark.parametrize("n_classes", [0, 2, 9])
def test_many_rows_get_the_textbooks_scores_and_are_left_as_they_were(depth, n_classes):
    rng = np.random.default_rng(depth)
    X, y = table_of_levels(rng, 500, 15, n_classes)
    X["side"] = rng.choice(["left", "right", None], 500)
    new = X.assign(town=X.town.mask(rng.random(500) < 0.2, "unseen"))
    numbers = pd.DataFrame(rng.integers(9, size=(500, 3)), columns=[*"abc"])
    kind = rf.ForestClassifier if n_classes else rf.ForestRegressor
    for table, rows in [
        (X, new.mask(rng.random(X.shape) < 0.1)),
        (numbers, numbers + 0.5),  # on the thresholds
        (numbers, numbers.mask(rng.random(numbers.shape) < 0.1)),
    ]:
        forest = kind(12, max_depth=depth, max_features=2, random_state=0).fit(table, y)
        each = [growing.predict(one.root_, as_table(rows)) for one in forest.estimators_]
        matrix = forest.encode(rows)
        before = matrix.copy()
        np.testing.assert_allclose(forest.trees_.mean(matrix), np.mean(each, axis=0), atol=1e-12)
        np.testing.assert_array_equal(matrix, before)
