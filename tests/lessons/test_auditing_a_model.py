"""What lesson 21 shows holds for other seeds than its own."""

import re

import pytest
from sklearn.metrics import roc_auc_score

import rfteach as rf
from rfteach.lessons.auditing_a_model.exercises import handover


@pytest.mark.parametrize("seed", range(1, 6))
def test_two_statements_are_false_and_the_true_score_flatters(seed):
    model, train, test, card, fresh = handover(seed)
    report = rf.audit.inspect(model, train, "default", test, card)
    assert report.failures == ["M02", "M11", "M20"]
    assert report["M19"].verdict == "holds"
    scores = model.predict_proba(fresh.drop(columns="default"))[:, 1]
    assert roc_auc_score(fresh["default"], scores) < float(card["test_roc_auc"]) - 0.05


def test_a_leak_flatters_a_deep_forest_more_than_a_shallow_one():
    explorer, flattery = rf.explore.leaky_test(), {}
    for depth in 1, 12:
        explorer.controls["depth"].value = depth
        reported, honest = map(float, re.findall(r"0\.\d+", explorer.sentence))
        flattery[depth] = reported - honest
    assert flattery[12] > flattery[1] + 0.05


def test_the_explorer_takes_a_table_of_three_classes():
    data = rf.datasets.load("penguins")
    assert "gets 1.00" in rf.explore.leaky_test(data.X, data.y).sentence
