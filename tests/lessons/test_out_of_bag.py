"""The explorers, pictures and exercises of lesson 07."""

import numpy as np
import pandas as pd
import pytest

import rfteach as rf
from rfteach.exercises import catalogue, check
from rfteach.steps import metrics

pytestmark = pytest.mark.filterwarnings("error")


def test_roc_auc_passes_the_exercise_on_pairs():
    assert check(metrics.roc_auc, "auc_by_pairs")


def test_the_oob_solution_gives_the_hand_worked_scores():
    shares, in_bag = np.array([[0.9, 0.2, 0.6], [0.7, 0.5, 0.1]]), np.array([[0, 3, 0], [0, 1, 2]])
    scores = catalogue()["oob_scores"].solution(shares, in_bag)
    assert scores == pytest.approx([0.8, np.nan, 0.6], nan_ok=True)


def test_the_pointer_stops_below_the_legend():
    errors = pd.DataFrame(dict.fromkeys(["Training", "Test", "Out of bag"], (0.3, 0.2, 0.1)))
    ax = rf.plots.oob_errors(errors.set_axis([1, 2, 3]), 2)
    ax.figure.png()
    legend = ax.get_legend().get_window_extent()
    assert all(line.get_window_extent().y1 < legend.y0 for line in ax.lines)
    assert "At 2: Training 20.0%" in ax.alt


def test_a_single_tree_either_judges_a_row_or_does_not():
    explorer = rf.explore.oob_by_row(np.arange(10)[:, None], np.arange(10) % 2)
    explorer.controls["trees"].value, endings = 1, set()
    for explorer.controls["row"].value in range(10):
        endings.add(explorer.sentence.split(". ")[-1].split(", is")[0])
    no_judge = "Every tree drew it, so it has no out-of-bag score."
    assert endings == {"Its out-of-bag score, from 1 tree", no_judge}


def test_out_of_bag_error_is_too_harsh_on_twenty_rows_of_noise():
    rng, labels = np.random.default_rng(1), np.arange(20) % 2
    forest = rf.ForestClassifier(oob_score=True, random_state=1)
    errors = [1 - forest.fit(rng.random((20, 100)), labels).oob_score_ for _ in range(40)]
    standard_error = np.std(errors) / np.sqrt(len(errors))
    assert np.mean(errors) > 0.5 + 2 * standard_error
