"""The plots, explorers and solutions of the lessons on out-of-bag scores to thresholds."""

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import roc_auc_score

import rfteach as rf
from rfteach.exercises import catalogue, check
from rfteach.steps import metrics
from rfteach.steps.metrics import reliability
from rfteach.training.uncertainty import wilson_interval
from tools.controls import drive

pytestmark = pytest.mark.filterwarnings("error")
ON_TABLES = ["oob_by_row", "oob_against_test", "before_and_after", "rebalancing"]
ON_SCORES = ["auc_game", "newton_steps", "validation_size", "moving_threshold", "cost_of_errors"]
SCORES = np.random.default_rng(0).random(80)
LABELS = np.random.default_rng(1).random(80) < SCORES


@pytest.mark.parametrize("name", ON_TABLES)
def test_it_takes_the_learners_table(name):
    data = rf.datasets.load("penguins")
    drive(getattr(rf.explore, name)(data.X, data.y == "Adelie"))
    with pytest.raises(ValueError, match="344 rows but y has 2"):
        getattr(rf.explore, name)(data.X, [0, 1])


@pytest.mark.parametrize("name", ON_SCORES)
def test_it_takes_the_learners_scores(name):
    explorer = getattr(rf.explore, name)
    for scores in (SCORES, LABELS * 1.0, np.full(80, 0.5)):
        drive(explorer(LABELS, scores))
    with pytest.raises(ValueError, match="both classes"):
        explorer([1, 1], [0.2, 0.3])
    with pytest.raises(ValueError, match="from 0 to 1"):
        explorer(LABELS, SCORES * 10)


def test_the_explorers_state_what_the_learners_scores_give():
    assert f"{roc_auc_score(LABELS, SCORES):.3f}" in rf.explore.auc_game(LABELS, SCORES).sentence
    rows = [1, 1, 1, 0], [0.9, 0.4, 0.1, 0.5]
    assert "Precision is 50.0%, recall is 33.3%" in rf.explore.moving_threshold(*rows).sentence
    assert "the cost is 2.750" in rf.explore.cost_of_errors(*rows).sentence


def test_newtons_steps_overshoot_from_afar_unless_halved():
    explorer = rf.explore.newton_steps()
    explorer.controls["slope"].value, explorer.controls["steps"].value = 12, 8
    assert explorer.sentence.count(explorer.sentence.split()[-1]) == 2
    explorer.controls["halve"].value = False
    assert "overshot" in explorer.sentence


def test_roc_auc_passes_the_exercise_on_pairs():
    assert check(metrics.roc_auc, "auc_by_pairs")


def test_the_oob_solution_gives_the_hand_worked_scores():
    shares, in_bag = np.array([[0.9, 0.2, 0.6], [0.7, 0.5, 0.1]]), np.array([[0, 3, 0], [0, 1, 2]])
    scores = catalogue()["oob_scores"].solution(shares, in_bag)
    assert scores == pytest.approx([0.8, np.nan, 0.6], nan_ok=True)


@pytest.mark.parametrize(("events", "rows"), [(0, 1), (3, 10), (50, 50), (700, 20_000)])
def test_the_intervals_are_scipys(events, rows):
    wanted = binomtest(events, rows).proportion_ci(method="wilson")
    assert wilson_interval(events / rows, rows) == pytest.approx(tuple(wanted), abs=1e-7)


def test_two_reliability_curves_share_a_panel_with_their_bin_sizes():
    ax = rf.plots.reliability_curve(reliability([0, 1, 1], [0.1, 0.1, 0.9]), label="_raw")
    rf.plots.reliability_curve(reliability([0, 1], [0.5, 0.5]), ax, "$a_$")
    assert [text.get_text() for text in ax.texts] == ["2", "1", "rows", "2", "rows"]
    assert [text.get_text() for text in ax.get_legend().texts] == ["_raw", "$a_$"]
    assert "0.300 from the diagonal" in ax.figure.alt
    assert ax.figure.png()


def test_a_roc_curve_states_its_area():
    assert "0.750" in rf.plots.roc_curve([0, 0, 1], [0, 0.5, 1]).figure.alt
    with pytest.raises(ValueError, match="equally long"):
        rf.plots.roc_curve([0, 1], [0])


@pytest.mark.parametrize("n", [1, 2, 9, 100])
def test_a_confusion_grid_takes_any_number_of_classes(n):
    ax = rf.plots.confusion_grid(np.tri(n, dtype=int), [f"${i}_$" for i in range(n)])
    assert f"{n} of {n * (n + 1) // 2:,} rows are right" in ax.figure.alt
    assert ax.figure.png()


def test_a_confusion_grid_has_the_actual_classes_down_the_side():
    ax = rf.plots.confusion_grid([[1, 2], [3, 4]], ["a", "b"])
    assert {text.get_text(): text.get_position() for text in ax.texts}["2"] == (1.5, 0.5)
    with pytest.raises(ValueError, match="3 by 3"):
        rf.plots.confusion_grid([[1, 2], [3, 4]], ["a", "b", "c"])
