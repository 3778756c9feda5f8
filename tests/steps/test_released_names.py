"""Learners hold copies of the 0.1.0 lessons, which must find what they ask of `steps`."""

from collections import Counter
from importlib import import_module

import numpy as np
import pytest

from rfteach.steps import sweeps

USED = {
    "decisions": "threshold_table",
    "diversity": "Diversity from_margins measure raw_margins",
    "metrics": "reliability",
    "sampling": "shuffle",
    "sweeps": "METHODS brute_force counted_tree rank sort_and_sweep sweep",
}


@pytest.mark.parametrize("module", USED)
def test_the_names_are_where_they_were(module):
    found = import_module(f"rfteach.steps.{module}")
    assert all(hasattr(found, name) for name in USED[module].split())
    assert not hasattr(found, "any_other_name")


def test_tally_takes_the_empty_counter_that_the_lesson_on_speed_gives_it():
    table = sweeps.tally(np.array([1, 0, 1]), np.array([1, 0, 1]), 2, Counter())
    assert table.tolist() == [[1, 0], [0, 2]]
