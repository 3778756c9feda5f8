"""The explorers, pictures and exercises of lesson 06."""

import numpy as np
import pandas as pd
import pytest

import rfteach as rf

pytestmark = pytest.mark.filterwarnings("error")


def own_data(noise):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"$a_$": np.repeat([0.0, 5.0], 30) + rng.random(60), "<b>": rng.random(60)})
    X.loc[3, "<b>"] = np.nan
    return X, np.where((X["$a_$"] > 3) ^ (rng.random(60) < noise), "yes", "no")


# Three jurors of skill 1/2 + 1/4: independent, 27/32. With correlation 0.2 the chances follow
# Beta(3, 1), so 3 E[p^2] - 2 E[p^3] = 9/5 - 1. Copies of one juror are right as often as it is.
@pytest.mark.parametrize(("correlation", "right"), [(0, "84.4%"), (0.2, "80.0%"), (1, "75.0%")])
def test_a_jury_of_three_matches_the_hand_calculation(correlation, right):
    explorer = rf.explore.jury(0.75, correlation)
    explorer.controls["size"].value = 3
    assert f"right {right}" in explorer.sentence


def test_the_error_curve_is_that_of_smaller_forests():
    from rfteach.lessons.held_out import errors_by_size

    X, y = own_data(0.3)
    forests = [rf.ForestClassifier(n, random_state=1).fit(X[::2], y[::2]) for n in (1, 2, 7)]
    expected = [1 - forest.score(X, y) for forest in forests]
    assert errors_by_size(forests[-1], X, y, np.array([1, 2, 7])) == pytest.approx(expected)
