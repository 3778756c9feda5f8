"""Every exercise's checker, against its solution, its known mistakes and hostile answers."""

import contextlib
import sys

import numpy as np
import pytest

from rfteach.exercises import catalogue, check, hint, solution

every_exercise = pytest.mark.parametrize("exercise", catalogue().values(), ids=list(catalogue()))


@every_exercise
def test_the_solution_passes(exercise):
    assert check(exercise.solution).status == "right"
    assert all(outcome.error is None for outcome in exercise._outcomes(exercise.solution))
    assert f"def {exercise.name}(" in repr(solution(exercise.name))
    assert hint(exercise.name).message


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
