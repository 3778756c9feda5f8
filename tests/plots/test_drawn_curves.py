"""The ROC, reliability and precision-recall pictures, read from the lines that they draw."""

import numpy as np
from numpy.testing import assert_allclose
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.calibration import calibration_curve

import rfteach as rf
from rfteach.plots.metrics import curves
from rfteach.steps.metrics import reliability

CHANCES = np.random.default_rng(0).random(200)
EVENTS = np.random.default_rng(1).random(200) < CHANCES**2  # so that no curve is the diagonal


def drawn(ax):
    (line,) = curves(ax)
    return line.get_xdata(), line.get_ydata()


def test_roc_has_false_positives_across_and_recall_up():
    false_positive_rates, recalls, _ = metrics.roc_curve(EVENTS, CHANCES)
    ax = rf.plots.roc_curve(false_positive_rates, recalls)
    assert_allclose(drawn(ax), (false_positive_rates, recalls))
    assert (ax.get_xlabel(), ax.get_ylabel()[:6]) == ("False positive rate", "Recall")


def test_a_second_roc_curve_is_drawn_under_its_own_name():
    ax = rf.plots.roc_curve([0, 0.1, 1], [0, 0.8, 1], label="deep")
    rf.plots.roc_curve([0, 0.3, 1], [0, 0.6, 1], ax, label="shallow")
    assert [line.get_xydata()[1].tolist() for line in curves(ax)] == [[0.1, 0.8], [0.3, 0.6]]
    legend = ax.get_legend()
    assert [text.get_text() for text in legend.get_texts()] == ["deep", "shallow"]
    assert [key.get_color() for key in legend.get_lines()] == [c.get_color() for c in curves(ax)]


def test_precision_recall_has_recall_across_and_a_floor_at_the_event_rate():
    precisions, recalls, _ = metrics.precision_recall_curve(EVENTS, CHANCES)
    ax = rf.plots.precision_recall_curve(recalls, precisions)
    assert_allclose(drawn(ax), (recalls, precisions))
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Recall", "Precision")
    (floor,) = set(ax.lines) - set(curves(ax))
    assert_allclose(floor.get_ydata(), EVENTS.mean())


def test_reliability_has_predictions_across_and_outcomes_up():
    observed, predicted = calibration_curve(EVENTS, CHANCES, n_bins=10)
    ax = rf.plots.reliability_curve(reliability(EVENTS, CHANCES))
    assert_allclose(drawn(ax), (predicted, observed))
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Predicted chance", "Share of events")


def test_a_reliability_bar_stands_on_its_point_and_spans_wilsons_interval():
    ax = rf.plots.reliability_curve(reliability([1] * 3 + [0] * 7, [0.75] * 10))
    low, high = binomtest(3, 10).proportion_ci(method="wilson")
    assert_allclose(ax.collections[0].get_segments(), [[(0.75, low), (0.75, high)]], atol=1e-6)
