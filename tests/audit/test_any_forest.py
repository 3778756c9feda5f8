"""Both sides of the F claims: sound forests pass, and each fault is caught and named.

RFTEACH_SEEDS=20 runs the seeds from 1 to 20, which takes about 20 minutes.
"""

import os

import numpy as np
import pytest
from sklearn import ensemble
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import rfteach as rf
from rfteach import audit
from tests.audit import list_forest
from tests.audit.tutorial_forest import FAULTS, ForAmounts, Tutorial, WithShares, broken

SEEDS = range(1, 1 + int(os.environ.get("RFTEACH_SEEDS", 1)))
IDS = [id for id in audit.catalogue() if id.startswith("F")]
every_seed = pytest.mark.parametrize("seed", SEEDS)


def conventions(report):
    return " ".join(report.only("convention").verdicts)


@every_seed
@pytest.mark.parametrize(
    ("forest", "its_conventions"),
    [
        (ensemble.RandomForestClassifier, ""),
        (ensemble.RandomForestRegressor, ""),
        (rf.ForestClassifier, "F21"),
        (rf.ForestRegressor, "F21"),
        (Tutorial, "F01 F04 F08 F21"),
        (WithShares, "F04 F08 F21"),
        (ForAmounts, "F04 F21"),
    ],
)
def test_a_sound_forest_passes_every_claim(forest, its_conventions, seed):
    report = audit.run(subject=forest, seed=seed, strict=True)
    assert (list(report.verdicts), report.failures) == (IDS, [])
    assert conventions(report) == its_conventions


@every_seed
@pytest.mark.parametrize(
    ("steps", "id", "words"),
    [
        ({"draw_rows": lambda _, n: np.random.permutation(n)[: n * 4 // 5]}, "F11", "subsamples"),
        ({"too_deep": lambda f, depth: depth + 1 >= f.max_depth}, "F20", "leaves as a level"),
    ],
)
def test_another_convention_is_reported_and_fails_nothing(steps, id, words, seed):
    report = audit.run(subject=type("Other", (Tutorial,), steps), seed=seed, strict=True)
    assert report.failures == []
    assert report[id].verdict == "convention" and words in report[id].evidence


@every_seed
@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_caught_and_named(fault, seed):
    id, words, _ = FAULTS[fault]
    finding = audit.run(id, broken(Tutorial, fault), seed)[id]
    assert finding.verdict == "differs" and words in finding.evidence


@every_seed
@pytest.mark.parametrize(
    ("base", "fault"),
    [
        (WithShares, "once a tree"),
        (WithShares, "one seed"),
        (ForAmounts, "no bootstrap"),
        (ForAmounts, "in-bag rows"),
        (ForAmounts, "no last row"),
    ],
)
def test_a_forest_is_blamed_only_for_the_fault_that_it_has(base, fault, seed):
    assert audit.run(subject=broken(base, fault), seed=seed).failures == [FAULTS[fault][0]]


LIST_FAULTS = [
    (list_forest.PositionForColumn, "F19", "the same columns"),
    (list_forest.ShiftedShares, "F23", "wrong classes"),
]


@every_seed
def test_a_forest_in_another_style_passes(seed):
    report = audit.run(subject=list_forest.ListForest, seed=seed)
    assert report.failures == []
    assert list(report.only("not-checkable").verdicts) == ["F14", "F15", "F21"]


@every_seed
@pytest.mark.parametrize(("forest", "id", "words"), LIST_FAULTS)
def test_its_faults_are_caught_and_named(forest, id, words, seed):
    finding = audit.run(id, forest, seed)[id]
    assert finding.verdict == "differs" and words in finding.evidence


@every_seed
def test_bags_drawn_from_bags_are_caught(seed):
    # The later bags hold so few rows that, with some seeds, they spoil even a plain rule.
    assert audit.run(["F12", "F13"], list_forest.BagsFromBags, seed).failures


class RandomNumbers:
    def fit(self, X, y):
        pass

    def predict_proba(self, X):
        return np.random.dirichlet([1, 1], len(X))


class OneTreeOnABag(WithShares):
    def __init__(self):
        super().__init__(n_trees=1)


IMPOSTORS = [
    (OneTreeOnABag, "F12"),
    (ensemble.RandomForestClassifier(1), "F12"),
    (RandomNumbers, "F02 F03"),
    (DummyClassifier, "F02"),
    (DecisionTreeClassifier, "F10 F12"),
    (DecisionTreeRegressor, "F10"),
    (KNeighborsClassifier, "F06"),
    (LogisticRegression, "F05"),
    (LinearRegression, "F05"),
    (ensemble.GradientBoostingClassifier, "F10 F12"),
    (ensemble.GradientBoostingRegressor(subsample=0.5), "F12"),
]


@every_seed
@pytest.mark.parametrize(("impostor", "ids"), IMPOSTORS)
def test_what_is_no_forest_fails(impostor, ids, seed):
    assert set(audit.run(ids.split(), impostor, seed).verdicts.values()) == {"differs"}


def test_every_claim_catches_something():
    by_impostors = {id for _, ids in IMPOSTORS for id in ids.split()}
    by_faults = {id for id, *_ in FAULTS.values()} | {id for _, id, _ in LIST_FAULTS}
    assert by_faults | by_impostors == set(IDS)


def test_every_claim_gives_its_method_and_a_lesson(pytestconfig):
    for claim in map(audit.catalogue().get, IDS):
        assert claim.method, claim.id
        assert (pytestconfig.rootpath / "notebooks" / f"{claim.lesson}.ipynb").exists()
