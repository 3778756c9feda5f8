"""Costs and rates, against hand-worked values and scikit-learn."""

import numpy as np
import pytest
from sklearn import metrics

from rfteach.steps.decisions import break_even, expected_cost, threshold_table

LABELS, CHANCES = [1, 0, 1, 1, 0, 1, 0, 0], [0.9, 0.7, 0.6, 0.4, 0.3, 0.2, 0.1, 0.1]


@pytest.mark.parametrize(("threshold", "total"), [(0.5, 11), (0.2, 2), (0, 4), (1, 20)])
def test_the_cost_counts_misses_and_false_alarms(threshold, total):
    assert expected_cost(LABELS, CHANCES, threshold, 5, 1) == total / 8


def test_no_threshold_is_cheaper_than_break_even_for_calibrated_chances():
    chances = np.repeat(np.arange(11) / 10, 10)
    labels = np.concatenate([np.arange(10) < events for events in range(11)])
    for costs in [(1, 1), (5, 1), (2, 7)]:
        lowest = min(expected_cost(labels, chances, t / 20, *costs) for t in range(22))
        assert expected_cost(labels, chances, break_even(*costs), *costs) == pytest.approx(lowest)


@pytest.mark.parametrize("cost", [0, -1, np.nan, np.inf])
def test_break_even_needs_real_costs(cost):
    with pytest.raises(ValueError, match="miss_cost"):
        break_even(cost, 1)


@pytest.mark.parametrize("seed", range(3))
def test_the_rates_are_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    chances = rng.integers(101, size=200) / 100
    labels = rng.random(200) < chances
    table = threshold_table(labels, chances)
    precision, recall, thresholds = metrics.precision_recall_curve(labels, chances)
    assert table.precision[thresholds].tolist() == pytest.approx(precision[:-1])
    assert table.recall[thresholds].tolist() == pytest.approx(recall[:-1])
    area = -np.trapezoid(table.recall, table.false_positive_rate)
    assert area == pytest.approx(metrics.roc_auc_score(labels, chances))
