"""Each step against hand-worked values, exact fractions or another library."""

from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats
from sklearn import calibration
from sklearn import metrics as sk

import rfteach as rf
from rfteach.steps import importance, metrics, oob, sampling, voting
from rfteach.steps.metrics import reliability

seeds = st.integers(0, 2**32 - 1)


def scored(seed, n=60):
    rng = np.random.default_rng(seed)
    labels = np.append(rng.random(n) < rng.random(), [True, False])
    return np.round(rng.random(n + 2) * 0.7 + labels * rng.random() * 0.3, 2), labels


@given(st.lists(st.sampled_from("abcd"), min_size=1, max_size=20))
def test_gini_is_the_share_of_ordered_pairs_that_differ(labels):
    differ = sum(a != b for a in labels for b in labels)
    assert rf.gini(labels) == pytest.approx(differ / len(labels) ** 2)
    counts = [labels.count(label) for label in set(labels)]
    assert rf.entropy(labels) == pytest.approx(stats.entropy(counts, base=2))


def test_the_game_settles_on_gini():
    assert rf.gini_game(list("NNYNY"), 100_000, seed=0) == pytest.approx(12 / 25, abs=0.006)


def test_all_fifteen_questions_about_the_five_loans():
    loans = rf.datasets.load("loans")
    table = rf.candidate_splits(loans.X, loans.y)
    expected = {
        "income <=": {31500: F(9, 50), 38500: F(1, 75), 58500: F(16, 75), 92500: F(2, 25)},
        "age <=": {26.5: F(2, 25), 30: F(1, 75), 38: F(16, 75), 48.5: F(2, 25)},
        "loan <=": {12500: F(2, 25), 17500: F(1, 75), 25000: F(1, 75), 40000: F(2, 25)},
        "credit_history is": {"Poor": F(12, 25), "Good": F(16, 75), "Excellent": F(2, 25)},
    }
    flat = {f"{ask} {v}": float(g) for ask, gains in expected.items() for v, g in gains.items()}
    assert dict(zip(table.question, table.gain, strict=True)) == pytest.approx(flat)
    assert table.gain.round(9).is_monotonic_decreasing


def test_gain_of_the_age_split_and_of_no_split():
    labels = list("NNYNY")
    assert rf.gini_gain(labels, [True, False, True, False, True]) == pytest.approx(16 / 75)
    assert rf.gini_gain(labels, [True] * 5) == 0


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda: rf.gini([]), "labels"),
        (lambda: rf.gini([1, "a"]), "mixes"),
        (lambda: rf.gini(["a", np.nan]), "missing"),
        (lambda: rf.gini_gain([0, 1], [True]), "goes_left"),
        (lambda: rf.gini_gain([0, 1, 1], [0, 2, 1]), "goes_left"),
        (lambda: rf.gini_game([0, 1], 0), "rounds"),
        (lambda: rf.features_per_split(1.5, 4), "fraction"),
        (lambda: rf.fit_platt([0.1, 0.9], ["no", "yes"]), "labels"),
        (lambda: rf.fit_platt([0.1, np.nan], [0, 1]), "scores"),
        (lambda: rf.candidate_splits([[1], [2]], [0]), "2 rows"),
        (lambda: rf.candidate_splits(np.arange(20_000), np.zeros(20_000)), "limit"),
        (lambda: rf.datasets.load("iris"), "penguins"),
    ],
)
def test_bad_input_is_named(call, named):
    with pytest.raises(ValueError, match=named):
        call()


def test_seeds_wrap_to_signed_32_bits():
    assert rf.derive_seed(1, 0) == 7936
    assert rf.derive_seed(300000, 5) == rf.derive_seed(np.int32(300000), 5) == -1918743634


def test_features_per_split_rounds_up_exactly():
    for percent in range(1, 101):
        for p in (1, 7, 25, 50, 100):
            assert rf.features_per_split(percent / 100, p) == -(-percent * p // 100)
    assert [rf.features_per_split(0, p) for p in (1, 3, 4, 24, 25)] == [1, 1, 2, 4, 5]
    assert [rf.features_per_split(0, p, regression=True) for p in (1, 5, 6)] == [1, 1, 2]


def test_every_order_of_a_shuffle_is_equally_likely():
    rng = np.random.default_rng(0)
    counts = pd.Series([tuple(sampling.shuffle(3, rng)) for _ in range(6000)]).value_counts()
    assert len(counts) == 6
    assert stats.chisquare(counts).pvalue > 0.001


def test_soft_and_hard_votes_can_disagree():
    shares = [[[0.6, 0.4]], [[0.5, 0.5]], [[0.1, 0.9]]]
    np.testing.assert_allclose(voting.soft_vote(shares), [[0.4, 0.6]])
    np.testing.assert_allclose(voting.hard_vote(shares), [[2 / 3, 1 / 3]])
    assert voting.winner([0.3, 0.1 + 0.2]) == 0


def test_oob_scores_by_hand():
    said, in_bag = np.array([[0.1, 0.2, 0.3], [0.5, 0.6, 0.7]]), np.array([[0, 2, 1], [0, 0, 3]])
    np.testing.assert_allclose(oob.oob_scores(said, in_bag), [0.3, 0.6, np.nan])
    by_class = oob.oob_scores(iter(np.dstack([1 - said, said])), iter(in_bag))
    np.testing.assert_allclose(by_class, [[0.7, 0.3], [0.4, 0.6], [np.nan, np.nan]])


@pytest.mark.parametrize(
    "scores", [[0, 0, 1, 1], [-1e9, -1e9, 1e9, 1e9], [1e9, 1e9, 1e9 + 1, 1e9 + 1]]
)
def test_platt_reaches_its_smoothed_targets(scores):
    platt = rf.fit_platt(scores, [0, 0, 1, 1])
    np.testing.assert_allclose(platt(scores), [0.25, 0.25, 0.75, 0.75], atol=1e-6)


def test_equal_scores_give_a_flat_fit():
    platt = rf.fit_platt([0.3] * 3, [0, 0, 1])
    assert platt.slope == 0
    assert platt(0.9) == pytest.approx((1 / 4 + 1 / 4 + 2 / 3) / 3)


@given(seeds)
def test_platt_agrees_with_an_independent_optimiser(seed):
    scores, labels = scored(seed)
    yes, no = labels.sum(), (~labels).sum()
    targets = np.where(labels, (yes + 1) / (yes + 2), 1 / (no + 2))

    def loss(line):
        p = special.expit(line[0] * scores + line[1])
        return -np.sum(special.xlogy(targets, p) + special.xlogy(1 - targets, 1 - p))

    best = optimize.minimize(loss, [0, 0], method="Nelder-Mead", tol=1e-9).x
    platt = rf.fit_platt(scores, labels)
    np.testing.assert_allclose([platt.slope, platt.intercept], best, atol=1e-4)


@given(seeds)
def test_metrics_agree_with_scikit_learn(seed):
    scores, labels = scored(seed)
    assert metrics.roc_auc(labels, scores) == pytest.approx(sk.roc_auc_score(labels, scores))
    assert metrics.brier(labels, scores) == pytest.approx(sk.brier_score_loss(labels, scores))
    tn, fp, fn, tp = sk.confusion_matrix(labels, scores >= 0.4).ravel()
    assert metrics.confusion(labels, scores, 0.4) == (tp, fp, fn, tn)
    off_edges = scores * 0.999 + 0.00001
    bins = reliability(labels, off_edges)
    expected = calibration.calibration_curve(labels, off_edges, n_bins=10, strategy="uniform")
    np.testing.assert_allclose([bins.observed, bins.predicted], expected)


def test_importances_by_hand():
    shares = importance.impurity_importance([0, 2, 0], np.array([10, 4, 6]), [0.1, 0.5, 0.5], 3)
    np.testing.assert_allclose(shares, [4 / 6, 0, 2 / 6])
    X, rng = np.c_[np.arange(1000) % 2, np.arange(1000)], np.random.default_rng(0)
    falls = importance.permutation_importance(lambda t: np.mean(t[:, 0] == X[:, 0]), X, rng, 2)
    assert falls == pytest.approx([0.5, 0.5, 0, 0], abs=0.05)


def test_data_sets_have_their_published_sizes_and_a_credit():
    rows = {
        "loans": 5, "fraud_example": 200, "credit_default": 30_000, "german_credit": 1000,
        "penguins": 344, "concrete": 1030, "glass": 214, "ionosphere": 351,
        "breast_cancer": 699, "balance_scale": 625,
    }  # fmt: skip
    sets = {name: rf.datasets.load(name) for name in rf.datasets.names()}
    assert {name: len(data.X) for name, data in sets.items()} == rows
    assert all(data.credit and data.target not in data.X for data in sets.values())
    assert sets["penguins"].table.isna().sum().sum() == 19
    assert sorted(sets["balance_scale"].y.value_counts()) == [49, 288, 288]
