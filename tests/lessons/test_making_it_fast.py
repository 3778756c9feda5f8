"""The work-counting searches, and the explorers and exercises that show them."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import rfteach as rf
from rfteach.analysis import counting
from rfteach.exercises import catalogue
from rfteach.models.textbook_tree import grow_tree
from rfteach.steps import sweeps

every_method = pytest.mark.parametrize("method", counting.METHODS)
INCOME, DEFAULTED = np.array([35.0, 75, 28, 110, 42]), np.array([0, 0, 1, 0, 1])


def search(method, values, labels, rows):
    work = Counter()
    found = list(counting.prepare(method, values, labels, Counter())(np.array(rows), work))
    return found, work


@every_method
def test_the_five_loans_give_the_hand_worked_gains(method):
    found, _ = search(method, INCOME, DEFAULTED, range(5))
    gains = [Fraction(9, 50), Fraction(1, 75), Fraction(16, 75), Fraction(2, 25)]
    assert [cut for cut, _ in found] == [31.5, 38.5, 58.5, 92.5]
    assert [gain for _, gain in found] == pytest.approx([float(gain) for gain in gains])


@pytest.mark.parametrize(
    ("method", "steps"),
    [
        # Sorting 35 | 75, 28 takes one comparison within the second half and two to merge.
        ("brute force", {"comparisons": 3, "rows": 6}),
        ("sort and sweep", {"comparisons": 3, "rows": 3}),
        ("tally and sweep", {"rows": 3, "used slots": 3, "empty slots": 2}),
    ],
)
def test_a_node_of_three_loans_takes_the_hand_counted_steps(method, steps):
    found, work = search(method, INCOME, DEFAULTED, [0, 1, 2])
    assert [cut for cut, _ in found] == [31.5, 55]  # midway in the node, not in the table
    assert work == steps


@pytest.mark.parametrize("seed", range(5))
def test_sorting_and_ranking_agree_with_numpy(seed):
    values = np.random.default_rng(seed).integers(-9, 9, 5 + 20 * seed).astype(float)
    assert counting.sort_rows(values, Counter()) == np.argsort(values, kind="stable").tolist()
    np.testing.assert_equal(
        counting.rank(values, Counter()), np.unique(values, return_inverse=True)
    )


@every_method
@pytest.mark.parametrize("seed", range(8))
def test_every_method_grows_the_textbooks_tree_and_the_engines(method, seed):
    rng, depth = np.random.default_rng(seed), (None, 3)[seed % 2]
    X = np.column_stack([rng.integers(k, size=50) for k in (1, 2, 5, 1000)])
    y = rng.choice(list("abcd"[: 2 + seed % 3]), 50)
    ours = counting.counted_tree(X, y, method, depth, seed)[0]
    for other in (
        grow_tree(X, y, max_depth=depth, seed=seed),
        rf.TreeClassifier(max_depth=depth, random_state=seed).fit(X, y).root_,
    ):
        for a, b in zip(ours.walk(), other.walk(), strict=True):
            assert (a.question, str(a.question), a.draws) == (b.question, str(b.question), b.draws)
            assert [a.gain, *a.value] == pytest.approx([b.gain, *b.value], abs=1e-12)


@pytest.mark.parametrize("seed", range(20))
def test_the_running_sweep_answers_as_the_brute_force_exercise_does(seed):
    rng = np.random.default_rng(seed)
    case = rng.integers(8, size=12).astype(float), rng.integers(3, size=12), 1 + seed % 6
    wanted = catalogue()["best_split"].solution(*case)
    assert catalogue()["running_split"].solution(*case) == pytest.approx(wanted)


def test_counts_may_be_lists_but_must_fit_their_total():
    assert sweeps.gain_from_counts([0, 1], [3, 2]) == pytest.approx(0.18)
    assert sweeps.gain_from_counts([0, 0], [3, 2]) == sweeps.gain_from_counts([3, 2], [3, 2]) == 0
    with pytest.raises(ValueError, match="both sides"):
        sweeps.gain_from_counts([1, 0], [0, 1])
    with pytest.raises(ValueError, match="3 classes"):
        sweeps.gain_from_counts([1, 0], [2, 2, 3])


def test_the_explorers_take_the_learners_own_data():
    income = pd.Series(INCOME, name="$a_$")
    explorer = rf.explore.slot_by_slot(income, ["No", "No", "Yes", "No", "Yes"])
    explorer.controls["moved"].value = 4
    assert "(No: 2, Yes: 2), the gain is 0.0800. Best so far: 0.2133, at 58.5." in explorer.sentence
    explorer = rf.explore.work_by_rows(pd.DataFrame({"$a_$": INCOME, "flat": 1}), DEFAULTED)
    assert "tally and sweep 10." in explorer.sentence  # five rows and five slots
    explorer.controls["name"].value = "flat"
    assert "tally and sweep 6." in explorer.sentence


@pytest.mark.parametrize("explorer", ["slot_by_slot", "work_by_rows"])
@pytest.mark.parametrize(
    ("values", "labels", "message"),
    [
        (["a", "b"], [0, 1], "'x0' must hold numbers"),
        ([1, np.nan], [0, 1], "none missing"),
        ([1, 2, 3], [0, 1], "3 rows but y has 2"),
        (np.arange(3001), np.arange(3001) % 2, "2 to 3,000"),
        (np.arange(40), np.arange(40), "40 classes"),
    ],
)
def test_the_explorers_refuse_what_they_cannot_sweep(explorer, values, labels, message):
    with pytest.raises(ValueError, match=message):
        getattr(rf.explore, explorer)(values, labels)


def test_a_constant_column_and_an_unknown_method_are_refused():
    with pytest.raises(ValueError, match="two different values"):
        rf.explore.slot_by_slot([1, 1], [0, 1])
    with pytest.raises(ValueError, match="method must be one of"):
        counting.counted_tree(INCOME, DEFAULTED, "guess")


def test_a_band_is_drawn_open_if_its_ceiling_reaches_the_gain_to_beat():
    ax = rf.plots.band_ceilings([0.1, 0.1, 0.2, 0.3, 0.1], [0.2, 0.2, 0.3, 0.3, 0.4], to_beat=0.3)
    ruled_out, still_open = (patch.get_data().values.tolist() for patch in ax.patches)
    assert (ruled_out, still_open) == ([0.2, 0.2, 0, 0, 0], [0, 0, 0.3, 0.3, 0.4])
    assert "3 of the 5 thresholds" in ax.alt
