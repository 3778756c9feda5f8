"""Smart Voting against hand-worked numbers, and the jungle against its definition."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import accuracy_score, precision_recall_fscore_support
from sklearn.utils.estimator_checks import (
    check_dataframe_column_names_consistency,
    parametrize_with_checks,
)

import rfteach as rf
from rfteach.models.jungle_votes import (
    VOTES,
    MemberMetrics,
    jungle_vote,
    macro_scores,
    member_weights,
)
from rfteach.models.pairs import sample_pairs
from rfteach.steps.smart_voting import STRATEGIES

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

METRICS = MemberMetrics(
    weight=np.array([0.9, 0.6, 0.5]),
    precision=np.array([0.8, 0.7, 0.3]),
    recall=np.array([0.6, 0.5, 0.1]),
    f1=np.array([0.5, 0.3, 0.2]),
    training=np.array([1.0, 0.8, 0.7]),
    purity=np.array([0.4, 0.8, 0.8]),
)
SHARES = np.array([[[0.1, 0.9]], [[0.6, 0.4]], [[0.7, 0.3]]])


def small(**options):
    return rf.JungleClassifier(**{"n_estimators": 5, "random_state": 0} | options)


@pytest.mark.parametrize(
    ("strategy", "second_class"),
    [
        (1, (0.81 + 0.24 + 0.15) / 2),
        (2, (1.71 + 0.60 + 0.18) / 4),  # the sums of the three marks are 1.9, 1.5 and 0.6
        (3, (0.90 + 0.32 + 0.21) / 2.5),
        (4, (1.26 + 0.36 + 0.21) / 3),  # weight + f1 is 1.4, 0.9 and 0.7
        (5, 0.99 + 0.408 + 0.264),  # the weights are 1.1, 1.02 and 0.88
    ],
)
def test_each_strategy_by_hand(strategy, second_class):
    total = 3 if strategy == 5 else 1
    published = np.array([[total - second_class, second_class]])
    assert_allclose(np.tensordot(member_weights(strategy, METRICS), SHARES, 1), published)
    assert_allclose(jungle_vote(strategy, METRICS, SHARES), published / total)


def test_one_sure_member_wins_the_mean_and_loses_the_majority():
    assert_allclose(jungle_vote("mean", METRICS, SHARES), [[1.4 / 3, 1.6 / 3]])
    assert_allclose(jungle_vote("majority", METRICS, SHARES), [[2 / 3, 1 / 3]])


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_marks_that_sum_to_zero_give_the_plain_mean(strategy):
    assert_allclose(
        jungle_vote(strategy, MemberMetrics(*np.zeros((6, 3))), SHARES), [[1.4 / 3, 1.6 / 3]]
    )


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abd")), min_size=1, max_size=12))
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_macro_scores_are_scikit_learns(pairs):
    labels, predicted = zip(*pairs, strict=True)
    expected = precision_recall_fscore_support(labels, predicted, average="macro", zero_division=0)
    assert_allclose(macro_scores(labels, predicted), expected[:3])


@parametrize_with_checks([rf.JungleClassifier(5)])
def test_check_estimator(estimator, check):
    check(estimator)


def test_column_names_are_checked_as_scikit_learn_does():
    check_dataframe_column_names_consistency("JungleClassifier", small())


def test_columns_are_scaled_by_their_training_spread_and_not_centred():
    X = pd.DataFrame({"a": [1, 5], "b": [10, 30], "same": 0.1, "kind": ["x", "y"]})  # 2 and 10
    new = pd.DataFrame({"a": [6, None], "b": 40, "same": 7, "kind": "z"}, index=[9, 9])
    tables = small().fit(X, [0, 1]).engineer(new)
    for member, name, value in ("add", "a + b", 7), ("sub", "a - b", -1), ("mul", "a * b", 12):
        assert list(tables[member]) == [*X, name]
        assert_allclose(tables[member][name], [value, np.nan])


def test_a_name_that_is_taken_gets_a_prime():
    X = pd.DataFrame({"a": [1, 2], "b": [3, 5], "a + b": ["x", "y"]})
    assert list(small().fit(X, [0, 1]).engineer(X)["add"]) == ["a", "b", "a + b", "a + b'"]


@given(st.integers(0, 12), st.integers(0, 70))
def test_pairs_are_distinct_and_all_there_if_they_fit(n, most):
    every = set(combinations(range(n), 2))
    pairs = list(zip(*sample_pairs(n, most, np.random.default_rng(0)), strict=True))
    assert set(pairs) <= every
    assert len(set(pairs)) == len(pairs) == min(most, len(every))


def test_a_wide_table_gets_a_seeded_sample_of_pairs():
    first, second = sample_pairs(60_000, 300, np.random.default_rng(0))  # of 1.8 billion
    assert len(first) == 300 and (first < second).all() and second.max() < 60_000
    X, y = np.random.default_rng(0).normal(size=(6, 30)), [0, 1] * 3
    a, b, c = (list(small(random_state=s).fit(X, y).engineer(X)["mul"]) for s in (1, 1, 2))
    assert a == b != c and len(a) == 330


def leaves(node):
    return [leaf for child in node.children for leaf in leaves(child)] if node.children else [node]


def test_marks_are_what_the_docs_say():
    data = rf.datasets.load("glass")
    jungle = small(max_depth=3).fit(data.X, data.y)
    for i, (name, table) in enumerate(jungle.engineer(data.X).items()):
        member = jungle.members_[name]
        rows = (member.in_bag_ == 0).any(axis=0)
        pair = data.y[rows], member.classes_[member.oob_decision_function_[rows].argmax(axis=1)]
        macro = precision_recall_fscore_support(*pair, average="macro", zero_division=0)[:3]
        ends = [leaf for tree in member.estimators_ for leaf in leaves(tree.root_)]
        purity = sum(leaf.draws * np.sum(leaf.value**2) for leaf in ends) / (5 * 214)
        expected = [accuracy_score(*pair), *macro, member.score(table, data.y), purity]
        assert not rows.all()
        assert_allclose(np.array(jungle.marks_)[:, i], expected)
    assert len({tuple(bag) for m in jungle.members_.values() for bag in m.in_bag_}) == 15


def test_a_new_strategy_needs_no_refit_and_text_and_gaps_are_taken():
    data = rf.datasets.load("penguins")
    jungle, seen = small(max_depth=2).fit(data.X, data.y), set()
    for strategy in VOTES:
        scores = jungle.set_params(strategy=strategy).predict_proba(data.X)
        fresh = small(max_depth=2, strategy=strategy, n_jobs=2).fit(data.X, data.y)
        assert_array_equal(scores, fresh.predict_proba(data.X))
        assert_allclose(scores.sum(axis=1), 1)
        assert_allclose(jungle.predict_proba(data.X[3:4]), scores[3:4])
        seen.add(scores.tobytes())
    assert len(seen) == len(VOTES)


@pytest.mark.parametrize(
    "X",
    [
        {"a": [1, 2]},
        {"kind": ["x", "y"], "flag": [True, False]},
        {"a": [1, 2], "same": [3, 3], "gone": [np.nan, np.nan]},
        {"a": [1.2e308, 1.6e308], "b": [-1.6e308, 1.6e308]},
        {"a": [0, 5e-324], "b": [1e-200, 3e-200]},
    ],
)
def test_odd_tables_are_still_learned(X):
    X, y = pd.concat([pd.DataFrame(X)] * 10), ["no", "yes"] * 10
    assert small().fit(X, y).predict(X).tolist() == y


def test_a_new_value_far_outside_the_training_range_is_answered():
    jungle = small().fit(np.array([[1e-200, 1e-200], [3e-200, 3e-200]] * 10), [0, 1] * 10)
    assert jungle.predict([[1e300, 1e300]]).tolist() == [1]


def test_with_no_out_of_bag_rows_the_members_count_equally():
    jungle = small().fit([[1, 2]], ["only"])
    assert jungle.marks_.weight.tolist() == [0, 0, 0]
    assert_allclose(jungle.predict_proba([[3, 4]]), [[1]])


def test_a_columns_unit_changes_nothing():
    data = rf.datasets.load("glass")
    rescaled = data.X * 2.0 ** np.arange(-40, 50, 10)
    scores = [small().fit(X[::2], data.y[::2]).predict_proba(X) for X in (data.X, rescaled)]
    assert_array_equal(*scores)


@pytest.mark.parametrize(
    "option", [{"strategy": 6}, {"strategy": "1"}, {"max_pairs": -1}, {"n_estimators": 0}]
)
def test_a_bad_option_is_named(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        small(**option).fit([[1, 2], [3, 5]], [0, 1])


def test_a_bad_strategy_after_the_fit_is_named():
    with pytest.raises(ValueError, match="strategy"):
        small().fit([[1, 2], [3, 5]], [0, 1]).set_params(strategy="best").predict([[1, 2]])
