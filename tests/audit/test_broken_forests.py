"""Every check can fail, and every bug is caught."""

from dataclasses import replace

import numpy as np
import pytest

from rfteach import audit
from rfteach.audit import Options, Steps, Textbook, plain, runner
from rfteach.audit.subjects.ours import Rfteach

AIMED_AT = {
    "J20": "library_defaults",
    "J23": "borrowed_trees",
    "J24": "seed_plus_index one_seed_for_all",
    "J25": "bag_rounded_down",
    "J26": "no_replacement last_row_never_drawn",
    "J27": "root_rounded_up",
    "J28": "neighbouring_features swap_with_any",
    "J29": "features_once_a_tree",
    "J30": "one_level_too_deep",
    "J31": "threshold_on_a_value",
    "J32": "small_leaves",
    "J33": "error_for_gini unweighted_children last_tie_wins",
    "J34": "pruned",
    "J35": "leaves_store_a_class",
    "J36": "majority_vote",
    "J37": "in_bag_rows_scored divided_by_all_trees",
    "J38": "uncovered_rows_count",
    "J39": "ten_rows_suffice",
    "J40": "platt_on_training_rows platt_sees_test_rows platt_on_one_class",
    "J41": "platt_on_raw_labels low_target_from_events",
    "J42": "one_newton_step low_target_from_events",
    "J43": "threshold_on_raw_score",
    "J44": "scaled_tree_by_tree gain_without_draws",
    "J45": "zero_over_zero",
    "J46": "regressor_takes_root",
    "J47": "always_calibrated",
    "J50": "library_defaults",
}
DECLARED = {"J48", "J49"}  # the unbroken forest differs on these; test_departures.py mends it
PAIRS = [(id, bug) for id, bugs in AIMED_AT.items() for bug in bugs.split()]


def test_the_pairs_cover_every_check_and_every_bug():
    assert {*AIMED_AT, *DECLARED} == {
        claim.id for claim in runner.suited(Textbook()) if claim.is_behaviour
    }
    assert {bug for _, bug in PAIRS} == set(audit.broken_forests())


@pytest.mark.parametrize(("id", "bug"), PAIRS)
def test_the_check_catches_the_bug(id, bug):
    forest = audit.broken_forests()[bug]
    assert replace(forest.steps, **{forest.step: getattr(Steps(), forest.step)}) == Steps()
    assert audit.run(id, forest)[id].verdict == "differs"


def test_unbroken_it_passes_every_check():
    assert audit.run(subject=Textbook()).counts == {
        "holds": len(AIMED_AT),
        "departs": len(DECLARED),
    }


@pytest.mark.parametrize("seed", range(4))
def test_unbroken_it_is_our_forest(seed):
    X, y = plain.sample(seed, rows=150, columns=5)
    options = Options(6, 4, 1 + seed, sample_fraction=0.8, seed=seed)
    slow, quick = Textbook().train(X, y, options), Rfteach().train(X, y, options)
    np.testing.assert_allclose(slow.probabilities, quick.probabilities, atol=1e-6)
    for part in "bags", "scores", "oob_scores", "importances":
        np.testing.assert_allclose(getattr(slow.forest, part), getattr(quick.forest, part))


def test_the_mysteries_are_all_the_bugs_and_name_none():
    bugs = audit.broken_forests()
    mysteries = [audit.mystery(number + 1) for number in range(len(bugs))]
    assert sorted(m.bug for m in mysteries) == sorted(forest.bug for forest in bugs.values())
    assert repr(mysteries[2]) == "<mystery forest 3>"
    assert mysteries[2].bug in repr(mysteries[2].reveal())
    for number in 0, len(bugs) + 1, "3":
        with pytest.raises(ValueError, match="number"):
            audit.mystery(number)


@pytest.mark.parametrize("steps", [{"ginny": len}, {"gini": 0.5}])
def test_a_wrong_replacement_is_named(steps):
    with pytest.raises(ValueError, match=next(iter(steps))):
        Textbook(**steps)


def test_a_step_that_crashes_is_an_error_and_no_verdict():
    finding = audit.run("J33", Textbook(gini=lambda labels: 1 / 0))["J33"]
    assert finding.verdict == "error"
    assert finding.observed.startswith("ZeroDivisionError: division by zero")
