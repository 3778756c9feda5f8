"""Every exercise's checker, against its solution, its known mistakes and hostile answers."""

import contextlib
import inspect
import sys

import numpy as np
import pytest

import rfteach as rf
from rfteach.exercises import catalogue, check, hint, solution

every_exercise = pytest.mark.parametrize("exercise", catalogue().values(), ids=list(catalogue()))


@every_exercise
def test_the_solution_passes(exercise):
    assert check(exercise.solution).status == "right"
    assert all(outcome.error is None for outcome in exercise._outcomes(exercise.solution))
    assert f"def {exercise.name}(" in repr(solution(exercise.name))
    assert hint(exercise.name).message


STEPS = {
    name: function
    for module in rf.steps.__all__
    for name, function in inspect.getmembers(getattr(rf.steps, module), inspect.isfunction)
    if function.__module__.startswith("rfteach.steps.")
}


@pytest.mark.parametrize("name", sorted(STEPS.keys() & catalogue().keys()))
def test_a_step_is_the_solution_of_the_exercise_of_its_name(name):
    assert catalogue()[name].solution is STEPS[name]
    assert check(STEPS[name])


def test_only_these_exercises_are_no_step():
    assert catalogue().keys() - STEPS.keys() == {
        "accuracy_holds",
        "decompose", "variance_of_mean",
        "auc_by_pairs", "chance_missed", "corrected_error", "corrections", "gaps_are_right",
        "highest_gini", "path_contributions", "precision_and_recall", "rmse", "variance_gain",
    }  # fmt: skip


@every_exercise
def test_a_printed_solution_runs_when_pasted_and_replaces_no_other_answer(exercise):
    names = {"np": np, "rf": rf}
    exec(repr(solution(exercise.name)), names)
    assert check(names[exercise.name])
    assert names.keys() & catalogue().keys() == {exercise.name}


@every_exercise
def test_each_recognised_mistake_gets_its_own_message(exercise):
    assert len(set(exercise.mistakes.values())) == len(exercise.mistakes) > 0
    for mistake, message in exercise.mistakes.items():
        feedback = check(mistake, exercise.name)
        assert (feedback.status, feedback.message) == ("wrong", message)


@every_exercise
def test_a_stub_is_not_attempted(exercise):
    def unwritten(*arguments):
        raise NotImplementedError

    for stub in (lambda *_: None, lambda *_: ..., unwritten):
        assert check(stub, exercise.name).status == "not attempted"


@every_exercise
def test_the_checker_survives_any_function(exercise):
    def vandal(*arguments):
        for argument in arguments:
            with contextlib.suppress(Exception):
                argument[:] = argument[0]
        return "done"

    def endless(*arguments):
        return endless(*arguments)

    odd = ["<b>text</b>", object(), {1: 2}, np.zeros((2, 3, 4)), [[1], [2, 3]], iter([]), 1j]
    hostile = [lambda *_: 1 / 0, lambda *_: sys.exit(), lambda a, b, c, d, e, f, g, h: 0, endless]
    for function in [vandal, *hostile, *(lambda *_, value=value: value for value in odd)]:
        feedback = check(function, exercise.name)
        assert feedback.status == "wrong"
        assert "<b>text" not in feedback._repr_html_()
    assert check(exercise.solution)


def test_a_wrong_answer_shows_the_smallest_failing_case():
    text = repr(check(lambda labels: 0.5, "gini"))
    assert text.splitlines()[1:] == ["labels:   ['No', 'No']", "expected: 0", "got:      0.5"]


def test_a_right_answer_that_changes_its_input_is_told_so():
    def gini(labels):
        labels.sort()
        return catalogue()["gini"].solution(labels)

    assert "changed its input" in check(gini).message


def test_an_unknown_name_lists_the_exercises():
    with pytest.raises(ValueError, match=r"'ginni'.*gini"):
        hint("ginni")
