"""Path contributions, permutation importance and scikit-learn's partial dependence."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.exceptions import NotFittedError
from sklearn.inspection import partial_dependence
from sklearn.linear_model import LinearRegression
from sklearn.metrics import get_scorer

import rfteach as rf
from rfteach.models.jungle_votes import VOTES
from rfteach.steps.growing import path
from rfteach.steps.voting import ballots

pytestmark = pytest.mark.filterwarnings("error")

SQUARE = pd.DataFrame({"a": [0, 0, 1, 1], "b": [0, 1, 0, 1]}, index=list("wxyz"))
MODELS = {
    "tree": rf.TreeClassifier(),
    "soft": rf.ForestClassifier(4, min_samples_leaf=2),
    "hard": rf.ForestClassifier(4, min_samples_leaf=2, voting="hard"),
    "regression tree": rf.TreeRegressor(),
    "regression": rf.ForestRegressor(4, max_features=1),
}


def messy(rng, rows, levels="pqr"):
    """Numbers, text and flags, with gaps."""
    X = pd.DataFrame({"number": rng.normal(size=rows), "text": rng.choice(list(levels), rows)})
    return X.mask(rng.random(X.shape) < 0.15).assign(flag=rng.random(rows) < 0.5)


def walked(model, X):
    """Base and contributions (rows by classes by columns), one node at a time."""
    value = ballots if getattr(model, "voting", "") == "hard" else np.asarray
    roots = [tree.root_ for tree in getattr(model, "estimators_", [model])]
    total = np.zeros((len(X), len(roots[0].value), X.shape[1]))
    for row, case in enumerate(X.to_dict("records")):
        for root in roots:
            nodes = path(root, case)
            for node, child in pairwise(nodes):
                column = X.columns.get_loc(node.question.feature)
                total[row, :, column] += value(child.value) - value(node.value)
    return np.mean([value(root.value) for root in roots], axis=0), total / len(roots)


def test_contributions_worked_by_hand():
    # The mean is 6. Asking about a moves it to 1 or 11; b then moves those by 1 and by 3.
    base, parts = rf.explain(rf.TreeRegressor().fit(SQUARE, [0, 2, 8, 14]), SQUARE)
    assert base == 6
    assert parts.to_dict("list") == {"a": [-5, -5, 5, 5], "b": [-1, 1, -3, 3]}
    assert list(parts.index) == list("wxyz")


@pytest.mark.parametrize("kind", MODELS)
@settings(max_examples=10)
@given(seed=st.integers(0, 10**6), rows=st.integers(8, 40))
def test_contributions_match_a_plain_walk_and_add_up_to_the_score(kind, seed, rows):
    rng, numbers = np.random.default_rng(seed), "regression" in kind
    y = rng.normal(size=rows) if numbers else rng.choice(["a", "b", "c"], rows)
    model = MODELS[kind].set_params(random_state=seed).fit(messy(rng, rows), y)
    new = messy(rng, 12, levels="pqrs")
    base, parts = rf.explain(model, new)
    wanted_base, wanted = walked(model, new)
    np.testing.assert_allclose(base, wanted_base, atol=1e-12)
    np.testing.assert_allclose(parts, wanted.reshape(12, -1), atol=1e-12)
    if numbers:
        np.testing.assert_allclose(base + parts.sum(axis=1), model.predict(new), atol=1e-12)
    else:
        sums = [base[label] + parts[label].sum(axis=1) for label in model.classes_]
        np.testing.assert_allclose(np.transpose(sums), model.predict_proba(new), atol=1e-12)


@pytest.mark.parametrize("no, yes", [(0, 1), (1, 0), (False, True), ("ok", "fraud"), (7, -1)])
def test_any_kind_of_label_picks_out_its_class(no, yes):
    base, parts = rf.explain(rf.TreeClassifier().fit(SQUARE, [no, no, yes, yes]), SQUARE)
    assert base[yes] == 0.5
    assert parts[yes].to_dict("list") == {"a": [-0.5, -0.5, 0.5, 0.5], "b": [0] * 4}


def test_a_tree_that_asks_nothing_credits_nothing():
    base, parts = rf.explain(rf.TreeRegressor().fit([[1], [1]], [2, 4]), [[5]])
    assert (base, parts.to_dict("list")) == (3, {"x0": [0]})


@pytest.mark.parametrize("strategy", VOTES)
@pytest.mark.parametrize("least", [2, 1000])  # with 1000, no tree asks anything
def test_a_jungles_contributions_are_for_the_tables_own_columns_and_add_up(strategy, least):
    X, y = (data := rf.datasets.load("penguins")).X, data.y
    jungle = rf.JungleClassifier(4, strategy=strategy, min_samples_split=least, random_state=0)
    base, parts = rf.explain(jungle.fit(X, y), X)
    assert list(parts["Adelie"]) == list(X)
    sums = [base[label] + parts[label].sum(axis=1) for label in jungle.classes_]
    np.testing.assert_allclose(np.transpose(sums), jungle.predict_proba(X), atol=1e-12)


def test_an_engineered_columns_credit_goes_half_to_each_source():
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 2)), columns=["a", "b"])
    jungle = rf.JungleClassifier(3, strategy="mean", random_state=0).fit(X, X.a > X.b)
    tables = jungle.engineer(X)
    by_member = [walked(jungle.members_[name], tables[name])[1][:, 1] for name in tables]
    a, b, pair = np.mean(by_member, axis=0).T
    assert pair.any()
    parts = rf.explain(jungle, X).contributions[True]
    np.testing.assert_allclose(parts, np.transpose([a + pair / 2, b + pair / 2]), atol=1e-12)


def test_a_jungles_members_score_its_rows_as_they_score_their_own_tables():
    rng = np.random.default_rng(0)
    X, new = (messy(rng, 60, levels).assign(more=rng.random(60)) for levels in ("qrs", "pqrs"))
    jungle = rf.JungleClassifier(4, random_state=0).fit(X, rng.integers(3, size=60))
    expected = [jungle.members_[name].predict_proba(t) for name, t in jungle.engineer(new).items()]
    np.testing.assert_array_equal(jungle.member_scores(new), expected)


@pytest.mark.parametrize("name", ["one_case", "partial_dependence"])
def test_the_explorers_of_a_fitted_model_open_on_a_jungle(name):
    data = rf.datasets.load("penguins")
    jungle = rf.JungleClassifier(3, random_state=0).fit(data.X, data.y)
    getattr(rf.explore, name)(jungle, data.X[:30])


def test_a_shuffle_costs_what_chance_says_and_an_unused_column_nothing():
    # Once shuffled, a balanced column that is the label agrees with it half the time.
    X = pd.concat([SQUARE] * 500)
    falls = rf.permutation_importance(rf.TreeClassifier().fit(X, X.a), X, X.a, repeats=20)
    assert falls.shape == (20, 2)
    assert falls.a.mean() == pytest.approx(0.5, abs=0.01)
    assert (falls.b == 0).all()


@pytest.mark.parametrize(
    "kind, target, scoring, theirs",
    [
        ("soft", "species", None, "accuracy"),
        ("hard", "species", "accuracy", "accuracy"),
        ("tree", "species", "roc_auc", "roc_auc_ovr"),
        ("hard", "sex", "roc_auc", "roc_auc"),
        ("jungle", "species", None, "accuracy"),
        ("jungle", "sex", "roc_auc", "roc_auc"),
        ("regression", "body_mass_g", None, "r2"),
    ],
)
def test_it_equals_shuffling_the_raw_table_under_sklearns_scorer(kind, target, scoring, theirs):
    table = rf.datasets.load("penguins").table.dropna(subset=target)
    X, y = table.drop(columns=target), table[target]
    model = rf.JungleClassifier(4) if kind == "jungle" else MODELS[kind]
    model.set_params(random_state=0).fit(X[::2], y[::2])
    X, y, before = X[1::2], y[1::2], X[1::2].copy()
    rng, score = np.random.default_rng(3), get_scorer(theirs)

    def fall(name):
        shuffled = X.assign(**{name: X[name].array[rng.permutation(len(X))]})
        return score(model, X, y) - score(model, shuffled, y)

    wanted = pd.DataFrame({name: [fall(name), fall(name)] for name in X})
    got = rf.permutation_importance(model, X, y, scoring, repeats=2, seed=3)
    pd.testing.assert_frame_equal(got, wanted, atol=1e-12)
    pd.testing.assert_frame_equal(X, before)


@pytest.mark.parametrize(
    "change, message",
    [
        ({"y": [0, 1]}, "4 rows but y has 2"),
        ({"y": ["0", "0", "1", "1"]}, "'0', which the model never saw"),
        ({"y": [1, 1, 1, 1]}, "two different"),
        ({"X": SQUARE[["b", "a"]]}, "Out of place"),
        ({"scoring": "r2"}, "scoring"),
        ({"repeats": 0}, "repeats"),
        ({"seed": -1}, "seed"),
        ({"model": LinearRegression()}, "LinearRegression"),
    ],
)
def test_bad_input_is_named(change, message):
    good = {"model": rf.TreeClassifier().fit(SQUARE, SQUARE.a), "X": SQUARE, "y": SQUARE.a}
    with pytest.raises(ValueError, match=message):
        rf.permutation_importance(**good | change)


def test_an_unfitted_model_is_refused():
    with pytest.raises(NotFittedError):
        rf.explain(rf.ForestClassifier(), SQUARE)


@pytest.mark.parametrize("column, text", [("duration_months", None), ("checking", ["checking"])])
def test_sklearns_partial_dependence_is_the_mean_score_with_the_column_set(column, text):
    data = rf.datasets.load("german_credit")
    X = data.X.astype({"duration_months": float})
    forest = rf.ForestClassifier(5, random_state=0).fit(X, data.y)
    found = partial_dependence(forest, X, [column], categorical_features=text, grid_resolution=5)
    grid = found["grid_values"][0]
    wanted = [forest.predict_proba(X.assign(**{column: value}))[:, 1].mean() for value in grid]
    assert len(set(wanted)) == (4 if text else 5)
    np.testing.assert_allclose(found["average"][0], wanted)
