"""The R claims hold, and catch realistic bugs in the code that they recompute."""

from dataclasses import replace

import numpy as np
import pytest

from rfteach import audit
from rfteach.audit.ledger import Ledger
from rfteach.models import forest
from rfteach.models.engine import batches as growth
from rfteach.models.engine import nodes
from rfteach.steps import impurity, metrics, smart_voting
from rfteach.training import procedure, scoring

IDS = [id for id in audit.catalogue() if id.startswith("R")]


@pytest.mark.parametrize("id", IDS)
def test_a_claim_holds_with_another_seed(id):
    finding = audit.run(id, seed=1_000_000)[id]
    assert finding.verdict == "holds", finding.observed


def then(change):
    """A bug that changes a function's result."""
    return lambda real: lambda *args, **options: change(real(*args, **options))


def trains_on_test_rows(plan_split):
    def plan(*args):
        splits, *rest = plan_split(*args)
        return splits._replace(train=np.union1d(splits.train, splits.test)), *rest

    return plan


def with_error_for_accuracy(result):
    scores, warning = result
    return replace(scores, accuracy=scores.accuracy and 1 - scores.accuracy), warning


def with_other_names(evidence):
    shares = evidence.importances
    return replace(evidence, importances=dict(zip(sorted(shares), shares.values(), strict=True)))


def not_rescaled(real):
    def probabilities(self, scores):
        if len(self.platts) < 2:
            return real(self, scores)
        return np.column_stack([fit(s) for fit, s in zip(self.platts, scores.T, strict=True)])

    return probabilities


def multiplied(real):
    def weigh(self, targets, weights):
        if self.class_weight == "balanced":
            return weights * np.bincount(targets, weights)[targets]
        return real(self, targets, weights)

    return weigh


# The engine is compiled, so its bugs are imitated where its trees come out or its table goes in.
def with_wrong_means(batch):
    if batch.values.shape[1] == 1:
        batch.values[batch.nodes["threshold"] == np.inf] *= 1.001
    return batch


def with_missing_on_the_right(batch):
    grown = batch.nodes
    grown["goes_right"][np.isfinite(grown["threshold"])] |= nodes.MISSING
    return batch


def with_two_classes(data):
    return data._replace(y=np.minimum(data.y, 1)) if data.y.max() > 2 else data


BUGS = {
    "the test rows are trained on": ("R14", procedure, "plan_split", trains_on_test_rows),
    "events get twice the weight": (
        "R14",
        procedure,
        "fit",
        lambda _: lambda model, X, y: model.fit(X, y, 1 + (y == "yes")),
    ),
    "accuracy as the error": ("R14", procedure, "out_of_bag", then(with_error_for_accuracy)),
    "importances under other names": ("R15", procedure, "Evidence", then(with_other_names)),
    "AUC from hard guesses": (
        "R14",
        scoring,
        "mean_auc",
        lambda real: lambda y, p, positive: real(y, p.round(), positive),
    ),
    "RMSE with no root": (
        "R15",
        scoring,
        "score_numbers",
        then(lambda scores: replace(scores, rmse=scores.rmse and scores.rmse**2)),
    ),
    "Brier by absolute error": ("R11", metrics, "brier", lambda _: lambda y, p: abs(y - p).mean()),
    "probabilities not rescaled": ("R14", scoring.Decider, "probabilities", not_rescaled),
    "gini returns purity": ("R10", impurity.CRITERIA, "gini", then(lambda gini: 1 - gini)),
    "strategy 2 is precision": (
        "R09",
        smart_voting.STRATEGIES,
        2,
        lambda _: lambda precision, prob: smart_voting.weighted_mean(precision, prob),
    ),
    "balanced weights multiplied": ("R04", forest.ForestClassifier, "_weigh_classes", multiplied),
    "a regression leaf is wrong": ("R06", growth, "grow_batch", then(with_wrong_means)),
    "missing never goes left": ("R04", growth, "grow_batch", then(with_missing_on_the_right)),
    "many classes scored as two": ("R09", growth, "prepare", then(with_two_classes)),
}


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_differs(bug, monkeypatch):
    id, owner, name, spoil = BUGS[bug]
    if isinstance(owner, dict):
        monkeypatch.setitem(owner, name, spoil(owner[name]))
    else:
        monkeypatch.setattr(owner, name, spoil(getattr(owner, name)))
    assert audit.run(id)[id].verdict == "differs"


@pytest.mark.parametrize(
    ("seen", "expected", "words"),
    [
        ({"auc": 0.95}, {"auc": 0.77}, "test auc is 0.95, not 0.77"),
        ({"auc": 0.5, "new": 1}, {"auc": 0.5}, "test new is 1, not absent"),
        ([1, np.nan], [1, 2], "test is nan, not 2"),
        (None, 0, "test is None, not 0"),
        ([1, 1], 1, "shape"),
    ],
)
def test_the_ledger_says_what_it_saw(seen, expected, words):
    ledger = Ledger()
    ledger.same("test", seen, expected)
    finding = ledger.finding("figures")
    assert finding.verdict == "differs" and words in finding.observed
