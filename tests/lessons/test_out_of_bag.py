"""The explorers, pictures and exercises of lesson 07."""

import numpy as np
import pytest

from rfteach.exercises import catalogue, check
from rfteach.steps import metrics

pytestmark = pytest.mark.filterwarnings("error")


def test_roc_auc_passes_the_exercise_on_pairs():
    assert check(metrics.roc_auc, "auc_by_pairs")


def test_the_oob_solution_gives_the_hand_worked_scores():
    shares, in_bag = np.array([[0.9, 0.2, 0.6], [0.7, 0.5, 0.1]]), np.array([[0, 3, 0], [0, 1, 2]])
    scores = catalogue()["oob_scores"].solution(shares, in_bag)
    assert scores == pytest.approx([0.8, np.nan, 0.6], nan_ok=True)
