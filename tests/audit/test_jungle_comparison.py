"""The comparison is fair, its intervals are the hand-worked ones, and the claims' verdicts stay."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator

import rfteach as rf
from benchmarks import jungle_comparison as benchmark
from rfteach.audit import study
from rfteach.audit.claims.jungle import weigh
from rfteach.audit.comparison import (
    Difference,
    contenders,
    corrected_error,
    cross_validate,
    difference,
    effects,
    folds,
    score_fold,
)
from rfteach.models.jungle_votes import VOTES
from rfteach.steps import smart_voting


def by_fold(**columns):
    index = pd.MultiIndex.from_product([[1, 2], [1, 2, 3]], names=["repeat", "fold"])
    return pd.DataFrame(columns, index)


def test_the_interval_by_hand():
    gains = np.array([1, -2, 0, 3, 2, 2])  # mean 1, variance 16/5
    error = (16 / 5 * (1 / 6 + 1 / 2)) ** 0.5
    assert corrected_error(gains, n_folds=3) == pytest.approx(error)
    baseline = np.array([50, 90, 70, 60, 80, 75])  # hard and easy folds cancel
    found = difference(by_fold(new=baseline + gains, old=baseline), "new", "old")
    margin = 2.570582 * error  # Student's t with 5 degrees of freedom, from a table
    assert found == pytest.approx((1, 1 - margin, 1 + margin))
    assert repr(found) == "+1.0 (-2.8 to +4.8)"


def test_each_effect_changes_one_thing():
    strategies = {f"strategy {n}": 80 + n for n in range(1, 6)}
    table = effects(by_fold(forest=70, majority=73, mean=80, **strategies))
    weights = {f"weights {n}": n for n in range(1, 6)}
    assert table.gain.to_dict() == {"features": 10, "averaging": 7, **weights}


def test_each_repeat_holds_out_every_row_once_with_the_classes_spread_evenly():
    y = np.array(["rare"] * 10 + ["usual"] * 40)
    masks = np.array(list(folds(np.arange(50), y, repeats=2))).reshape(2, 5, 50)
    assert (masks.sum(axis=1) == 1).all()
    assert (masks[..., :10].sum(axis=2) == 2).all() and (masks.sum(axis=2) == 10).all()
    assert (masks[0] != masks[1]).any()


@pytest.mark.parametrize("name", ["breast_cancer", "penguins"])
def test_models_share_their_folds_and_never_see_a_copy_of_a_held_out_row(name):
    data, rounds = rf.datasets.load(name), []

    class Spy(BaseEstimator):
        def fit(self, X, y):
            self.seen_ = set(map(str, X.to_numpy().tolist()))
            return self

        def predict(self, X):
            assert self.seen_.isdisjoint(map(str, X.to_numpy().tolist()))
            rounds.append(list(X.index))
            return data.y[X.index].to_numpy()

    scores = cross_validate({"a": Spy(), "b": Spy()}, data.X, data.y)
    assert rounds[::2] == rounds[1::2]
    assert sorted(np.concatenate(rounds[::2])) == list(data.X.index)
    assert (scores == 100).all(axis=None)


def test_copied_rows_of_noise_cannot_be_predicted():
    rng = np.random.default_rng(0)
    X, y = np.tile(rng.normal(size=(200, 3)), (3, 1)), np.tile(rng.integers(2, size=200), 3)
    assert cross_validate(contenders(5), X, y).mean().between(38, 62).all()


def test_one_fit_scores_each_vote_as_a_jungle_fitted_for_it_would():
    data = rf.datasets.load("glass")
    jungle = rf.JungleClassifier(3, max_depth=3, random_state=0)
    first = cross_validate({"jungle": jungle}, data.X, data.y).iloc[0]
    test = next(folds(data.X, data.y))
    for vote in VOTES:
        jungle.set_params(strategy=vote).fit(data.X[~test], data.y[~test])
        label = vote if isinstance(vote, str) else f"strategy {vote}"
        assert first[label] == pytest.approx(100 * jungle.score(data.X[test], data.y[test]))


def test_the_seed_settles_every_score():
    data = rf.datasets.load("glass")
    a, b, c = (cross_validate(contenders(2), data.X, data.y, seed=seed) for seed in (1, 1, 2))
    assert a.equals(b) and not a.equals(c)


@pytest.mark.parametrize("option", [{"n_folds": 1}, {"repeats": 0}, {"seed": 0.5}])
def test_a_bad_option_is_named(option):
    with pytest.raises(ValueError, match=next(iter(option))):
        cross_validate(contenders(2), np.arange(20), [0, 1] * 10, **option)


def test_two_jungles_may_not_overwrite_each_others_columns():
    with pytest.raises(ValueError, match="one jungle"):
        cross_validate(dict.fromkeys("ab", rf.JungleClassifier()), np.arange(20), [0, 1] * 10)


def test_the_full_comparison_takes_every_small_table_of_classes():
    targets = {name: rf.datasets.load(name).y for name in rf.datasets.names()}
    small = {name for name, y in targets.items() if 100 <= len(y) <= 2000 and y.nunique() <= 20}
    assert set(benchmark.TABLES) == small


def test_the_full_comparison_runs_on_text_and_gaps():
    scores = benchmark.measure("penguins", repeats=1, n_estimators=2)
    assert all((table.mean() > 85).all() for table in scores.values())
    assert "".join(benchmark.report({"penguins": scores})).count("| over boosting |") == 2


@pytest.mark.parametrize(
    ("intervals", "verdict"),
    [
        ([(1, 3), (1, 3)], "holds"),
        ([(1, 3), (-1, 1)], "caveat"),
        ([(1, 3), (-3, -1)], "caveat"),
        ([(-1, 2), (0, 0)], "inconclusive"),
        ([(-1, 1), (-3, -1)], "refuted"),
    ],
)
def test_a_claimed_gain_is_judged_by_its_intervals(intervals, verdict):
    found = {str(n): [Difference(np.mean(ends), *ends)] for n, ends in enumerate(intervals)}
    assert weigh(found, "It gives", None).verdict == verdict


@pytest.mark.parametrize("name", study.TABLES)
def test_the_recorded_study_is_what_the_jungle_scores_now(name):
    data = rf.datasets.load(name)
    test = next(folds(data.X, data.y, repeats=study.REPEATS))
    then = pd.read_csv(study.RECORDING, index_col=[0, 1, 2]).loc[name]
    assert len(then) == 50
    now = score_fold(contenders(), data.X, data.y, test, seed=0, number=0)
    assert now == pytest.approx(then.iloc[0].to_dict(), abs=1e-4)


def test_a_recording_that_our_jungle_no_longer_bears_out_is_not_used(monkeypatch):
    monkeypatch.setattr(study, "contenders", lambda: contenders(3, max_depth=1))
    with pytest.raises(rf.audit.NotCheckable, match="record it again"):
        study.recorded(1)


@pytest.mark.parametrize("number", range(1, 6))
def test_a_wrong_strategy_is_our_fault_and_not_the_authors(number, monkeypatch):
    monkeypatch.setitem(smart_voting.STRATEGIES, number, lambda prob: prob.mean(axis=0))
    report = rf.audit.run(["S03", "S04"])
    assert (report.counts, report.failures) == ({"not-checkable": 2}, ["S03", "S04"])
    assert f"rfteach's strategy {number}" in report["S03"].observed
