"""The learner's own forest, and the pictures and explorers of the lesson on the audit."""

import json
from pathlib import Path

import nbformat
import numpy as np
import pandas as pd
import pytest

import rfteach as rf
from rfteach.audit.plain import sample
from rfteach.exercises import catalogue, solution
from rfteach.exercises.guards import StepError
from rfteach.exercises.own_forest import LESSONS, OwnForest, reset_steps

every_step = pytest.mark.parametrize("step", LESSONS)

# For each step: a wrong version that still runs, and a check that must object to it.
WRONG = {
    "gini": ("lambda labels: min(labels.mean(), 1 - labels.mean())", "J33"),
    "gain": ("lambda y, left: rf.gini(y) - (rf.gini(y[left]) + rf.gini(y[~left])) / 2", "J33"),
    "best_split": ("lambda values, labels, leaf, right=best_split: right(values, labels)", "J32"),
    "grow": ("lambda X, y, *limits: {'share': y.mean()}", "J30"),
    "bootstrap": ("lambda n, draws, rng: rng.permutation(n)[:draws]", "J26"),
    "draw_features": ("lambda n, k, rng: list(range(k))", "J29"),
    "soft_vote": ("lambda shares: shares.max(axis=0)", "J36"),
    "oob_scores": ("lambda shares, in_bag: shares.mean(axis=0)", "J37"),
    "platt_targets": ("lambda labels: labels * 1.0", "J41"),
    "newton_step": ("lambda *given, right=newton_step: -right(*given)", "J42"),
    "impurity_importance": ("lambda f, draws, gains, n: np.bincount(f, gains, n)", "J44"),
}


def pasted(*steps, then=""):
    """A notebook's names, after the printed solutions of these steps are pasted into it."""
    names = {"np": np, "rf": rf}
    exec("\n".join([*(repr(solution(step)) for step in steps), then]), names)
    return names


def test_all_the_solutions_together_pass_the_audit():
    forest = OwnForest(pasted(*LESSONS))
    assert forest.whose == dict.fromkeys(LESSONS, "yours")
    assert set(rf.audit.run(subject=forest).counts) == {"holds", "departs"}


@pytest.mark.parametrize("others", [LESSONS, ()], ids=["among the solutions", "alone"])
@every_step
def test_each_pasted_step_is_really_used(step, others):
    wrong, id = WRONG[step]
    forest = OwnForest(pasted(step, *others, then=f"{step} = {wrong}"))
    assert rf.audit.run(id, forest)[id].verdict == "differs"
    assert forest.whose[step] == f"yours, though check({step}) is not satisfied"


def test_absent_steps_and_stubs_fall_back_to_ours_and_say_so():
    stubs = "def gini(labels): return ...\ndef grow(*given): raise NotImplementedError\ngain = 0.2"
    forest = OwnForest(pasted("soft_vote", then=stubs))
    shown = {line.split()[0]: line.split(maxsplit=3)[3] for line in repr(forest).splitlines()}
    assert shown == dict.fromkeys(LESSONS, "ours") | {
        "gini": "ours: yours returns nothing yet",
        "grow": "ours: yours returns nothing yet",
        "gain": "ours: your gain is not a function",
        "soft_vote": "yours",
    }
    assert "1 of 11" in forest.name
    assert set(rf.audit.run(["J30", "J33", "J36"], forest).counts) == {"holds"}


def test_a_function_that_never_finishes_gives_way_to_ours():
    forest = OwnForest(pasted(then="def bootstrap(*given):\n    while True: pass"))
    assert forest.whose["bootstrap"] == "ours: yours never finished"
    assert rf.audit.run("J26", forest).counts == {"holds": 1}


def test_a_function_deleted_from_the_lessons_paste_cell_goes_out_of_use():
    lesson = nbformat.read(Path(__file__).parents[2] / "notebooks/13_audit.ipynb", as_version=4)
    (cell,) = (cell.source for cell in lesson.cells if "def soft_vote" in cell.source)
    names, gain = {"reset_steps": reset_steps}, GAIN.replace("GINI", "gini")
    exec(f"{cell}\n{gain}\ngini = {WRONG['gini'][0]}", names)
    assert rf.audit.run("J33", OwnForest(names)).counts == {"differs": 1}
    exec(f"{cell}\n{gain}", names)  # their gain still calls a gini
    forest = OwnForest(names)
    assert (forest.whose["gini"], forest.whose["gain"]) == ("ours", "yours")
    assert rf.audit.run("J33", forest).counts == {"holds": 1}


GAIN = """
def gain(labels, goes_left):
    sides = [side for side in (goes_left, ~goes_left) if side.any()]
    return GINI(labels) - sum(side.mean() * GINI(labels[side]) for side in sides)
"""


@pytest.mark.parametrize(
    ("called", "whose"), [("gini", "yours"), ("rf.gini", "yours; your trees never call it")]
)
def test_a_step_is_passed_off_as_used_only_if_it_is(called, whose):
    forest = OwnForest(pasted("gini", then=GAIN.replace("GINI", called)))
    assert (forest.whose["gini"], forest.whose["gain"]) == (whose, "yours")
    assert rf.audit.run("J33", forest).counts == {"holds": 1}


def test_a_tree_of_plain_dicts_is_audited_as_it_is():
    def grow(*arguments):
        trees.append(json.loads(json.dumps(rf.steps.growing.grow(*arguments))))
        return trees[-1]

    trees = []
    forest = OwnForest({"grow": grow})
    assert forest.grow(*sample(1), rf.audit.Options(1)).trees[0] is trees[-1]
    assert rf.audit.run(["J30", "J33", "J35", "J44"], forest).counts == {"holds": 4}


def test_a_tree_that_loops_is_named():
    def grow(X, *_):
        node = {"share": 0.5, "column": 0, "threshold": X[:, 0].min()}
        node["left"] = node["right"] = node
        return node

    assert OwnForest({"grow": grow}).fault.startswith("Your grow returned ")


@every_step
def test_a_step_that_raises_is_named(step):
    forest = OwnForest(pasted(*LESSONS, then=f"{step} = lambda *given: 1 / 0"))
    message = f"Your {step} raised ZeroDivisionError: division by zero"
    assert repr(forest).startswith(message)
    finding = rf.audit.run("J42", forest)["J42"]
    assert finding.verdict == "error"
    assert message in finding.observed


@every_step
def test_a_step_that_returns_rubbish_is_named(step):
    for rubbish in "<b>x", {}, [], [[1], [2, 3]], np.zeros((2, 2)), np.inf, [-9] * 4, object():
        forest = OwnForest({step: lambda *given, rubbish=rubbish: rubbish})
        assert forest.fault.startswith(f"Your {step} returned "), rubbish
        assert "<b>x" not in forest._repr_html_()


@every_step
def test_no_usual_mistake_crashes_the_forest_without_naming_its_step(step):
    for mistake in catalogue()[step].mistakes:  # among them, a tree with its sides swapped
        fault = OwnForest({step: mistake}).fault
        assert fault == "" or fault.startswith(f"Your {step} ")


def test_a_step_that_changes_its_input_harms_no_other():
    def gini(labels):
        labels.sort()
        return catalogue()["gini"].solution(labels)

    assert rf.audit.run(["J33", "J35"], OwnForest({"gini": gini})).counts == {"holds": 2}


def test_constant_columns_do_not_end_a_tree():
    X = pd.DataFrame({"a": 1, "b": 1, "c": [0] * 20 + [1] * 20})
    scores = OwnForest(pasted(*LESSONS)).fit(X, X.c == 1).scores(X[["c", "b", "a"]])
    assert scores.tolist() == X.c.tolist()


def test_the_solutions_predict_real_data_about_as_well_as_scikit_learn():
    from sklearn.ensemble import RandomForestClassifier

    cancer = rf.datasets.load("breast_cancer")
    X = cancer.X.dropna()
    y = cancer.y[X.index] == "malignant"
    own = OwnForest(pasted(*LESSONS)).fit(X[::2], y[::2]).scores(X[1::2]) >= 0.5
    peer = RandomForestClassifier(random_state=0).fit(X[::2], y[::2]).predict(X[1::2])
    assert np.mean(own == y[1::2]) > np.mean(peer == y[1::2]) - 0.03


def test_bad_tables_and_faulty_steps_get_plain_refusals():
    X, y, forest = pd.DataFrame({"a": [1.0, 2.0]}), [0, 1], OwnForest({})
    for message, call in {
        "fit first": lambda: forest.scores(X),
        "Column 'b'": lambda: forest.fit(X.assign(b=["p", "q"]), y),
        "Column 'c'": lambda: forest.fit(X.assign(c=pd.array([1, None])), y),
        "y must": lambda: forest.fit(X, ["No", "Yes"]),
        "50,000": lambda: forest.fit(np.zeros((50_001, 1)), y),
        "no column 'a'": lambda: forest.fit(X, y).scores({"z": [1]}),
        "globals": lambda: OwnForest(len),
    }.items():
        with pytest.raises(ValueError, match=message):
            call()
    with pytest.raises(StepError, match="Your bootstrap returned"):
        OwnForest({"bootstrap": lambda n, draws, rng: [n]}).fit(X, y)


def test_the_browser_takes_any_report_and_runs_no_check_again():
    calls = []

    @rf.audit.claim("mine")
    def sums(seed):
        """Two and two make five."""
        calls.append(seed)
        return rf.audit.judge(2 + 2 == 5, "5", "They make 4.")

    explorer = rf.explore.claim_browser(rf.audit.run(["G03", sums]))
    assert explorer.sentence == "mine: Two and two make five. Verdict: refuted. They make 4."
    for explorer.controls["claim"].value in "G03", "mine", "G03":
        pass
    assert "Verdict: holds" in explorer.sentence
    assert len(calls) == 1


def test_the_hunt_hides_the_bug_and_accepts_only_the_right_guess():
    explorer, forest = rf.explore.bug_hunt(), rf.audit.mystery(25)
    assert forest.bug not in explorer.sentence + explorer.picture.alt
    guess = explorer.controls["guess"]
    for label, value in guess.options[1:]:
        guess.value = value
        assert explorer.sentence.startswith("Right" if label == forest.bug else "Not that")


def test_the_grid_puts_each_verdict_at_its_forest_and_check():
    forests = {"sound": rf.audit.Textbook(), "hands": rf.audit.broken_forests()["majority_vote"]}
    ax = rf.plots.catch_grid({k: rf.audit.run(["J36", "J25"], v) for k, v in forests.items()})
    marks = {marks.get_label(): marks.get_offsets().tolist() for marks in ax.collections}
    assert marks == {"holds": [[0, 0], [1, 0], [1, 1]], "differs": [[0, 1]]}
