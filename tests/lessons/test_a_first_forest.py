"""The explorers, pictures and exercises of lesson 00."""

import numpy as np
import pandas as pd
import pytest

import rfteach as rf
from tools.controls import drive

pytestmark = pytest.mark.filterwarnings("error")


def test_your_rule_on_your_own_table():
    x = np.tile([1.0, 2, 3, 4], 25)
    X = pd.DataFrame({"$x_$": x, "gappy": np.where(x == 1, np.nan, np.arange(100)), "word": "a"})
    explorer = rf.explore.your_rule(X, x == 1)
    assert explorer.sentence.startswith("Flagging $x_$ ≤ 1 is right on 100.0% of 20 held-out")
    explorer.controls["above"].value = True
    assert "right on 0.0% of 20 held-out rows and catches 0.0%" in explorer.sentence
    drive(explorer)
