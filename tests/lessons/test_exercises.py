"""Every exercise's checker, against its solution, its known mistakes and hostile answers."""

import contextlib
import inspect
import linecache
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import rfteach as rf
from rfteach.exercises import catalogue, check, guards, hint, solution
from rfteach.exercises.own_forest import OwnForest
from rfteach.lessons.checker import Exercise
from rfteach.lessons.limits import within

every_exercise = pytest.mark.parametrize("exercise", catalogue().values(), ids=list(catalogue()))


@every_exercise
def test_the_solution_passes(exercise):
    assert check(exercise.solution).status == "right"
    cases = [*exercise.cases, *exercise.random_cases(0), *exercise.edge_cases]
    assert all(exercise.outcome(exercise.solution, case).error is None for case in cases)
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
        "boost_round", "decompose", "fold_scores", "variance_of_mean", "winners_score",
        "auc_by_pairs", "chance_missed", "corrected_error", "corrections", "gaps_are_right",
        "highest_gini", "path_contributions", "precision_and_recall", "rmse", "variance_gain",
        "coalition_value", "mean_over_orders", "prediction_interval", "proximity",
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
        feedback = replace(exercise, n_random=exercise.n_random // 4).check(mistake)  # for speed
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
    odd += [9**9999]
    hostile = [lambda *_: 1 / 0, lambda *_: sys.exit(), lambda a, b, c, d, e, f, g, h: 0, endless]
    exercise = replace(exercise, mistakes=dict(list(exercise.mistakes.items())[:1]))  # for speed
    for function in [vandal, *hostile, *(lambda *_, value=value: value for value in odd)]:
        feedback = exercise.check(function)
        assert feedback.status == "wrong"
        assert "<b>text" not in feedback._repr_html_()
    assert check(exercise.solution)


def test_a_wrong_answer_shows_the_smallest_failing_case():
    text = repr(check(lambda labels: 0.5, "gini"))
    assert text.splitlines()[1:] == ["labels:   ['No', 'No']", "expected: 0", "got:      0.5"]


def test_a_right_answer_that_changes_its_input_is_told_so():
    def gini(labels):
        labels.sort()
        return rf.gini(labels)

    assert "changed its input" in check(gini).message


def test_an_unknown_name_lists_the_exercises():
    with pytest.raises(ValueError, match=r"'ginni'.*gini"):
        hint("ginni")


def written(code, name):
    """A function as a notebook's cell would define it, with lines that a traceback can show."""
    names, code = {"np": np, "rf": rf}, textwrap.dedent(code).strip()
    linecache.cache["<cell>"] = len(code), None, code.splitlines(keepends=True), "<cell>"
    exec(compile(code, "<cell>", "exec"), names)
    return names[name]


@pytest.fixture
def short_limit(monkeypatch):
    monkeypatch.setattr(Exercise.outcome, "__defaults__", (0.2,))
    monkeypatch.setattr(guards, "SECONDS", 0.2)
    monkeypatch.setattr(guards, "PATIENCE", 0.2)
    monkeypatch.setattr(guards, "SECONDS_A_VALUE", 0)


LOOPS = {
    "plain": "pass",
    # Not the array: NumPy, if stopped while it prints one, may later print another as "...".
    "printing": "print(len(labels))",
    "sleeping": "__import__('time').sleep(0.01)",
    "catching everything": "try: labels[99]\n        except: pass",
}


@pytest.mark.parametrize("body", LOOPS.values(), ids=list(LOOPS))
def test_an_endless_loop_is_stopped(body, short_limit, capsys):
    feedback = check(written(f"def gini(labels):\n    while True:\n        {body}", "gini"))
    assert (feedback.status, feedback.reason) == ("wrong", "never finished")
    assert "in gini" in feedback.details
    assert len(repr(feedback).splitlines()) < 15
    assert capsys.readouterr().out == ""
    assert check(rf.gini)  # and no exception is still on its way


def test_the_limit_needs_neither_signals_nor_the_main_thread(short_limit):
    looping = written("def leaf_share(node, row):\n    while node: pass", "leaf_share")
    with ThreadPoolExecutor() as pool:
        assert pool.submit(check, looping).result().reason == "never finished"


def test_a_slow_first_import_is_not_the_learners_time(tmp_path, monkeypatch):
    (tmp_path / "slow_library.py").write_text("import time\nfor _ in range(30): time.sleep(0.01)")
    monkeypatch.syspath_prepend(tmp_path)
    assert within(0.02, __import__, "slow_library").__name__ == "slow_library"


def test_print_for_return_is_named_and_floods_nothing(capsys):
    code = "def bootstrap(n_rows, n_draws, rng): print(rng.integers(n_rows, size=n_draws))"
    feedback = check(written(code, "bootstrap"))
    assert feedback.status == "wrong"
    assert "prints, but returns nothing" in feedback.message
    assert len(repr(feedback).splitlines()) <= 4
    assert capsys.readouterr().out == ""


def test_what_a_failing_case_printed_is_shown():
    feedback = check(lambda labels: print("so far", len(labels)) or 7, "gini")
    assert feedback.details.endswith("printed:  so far 2")


def test_an_unknown_error_is_shown_with_its_line_and_no_guess():
    code = """
        def bootstrap(n_rows, n_draws, rng):
            bag = []
            for i in range(n_draws):
                bag.append(rng.integers(i))
            return bag
    """
    feedback = check(written(code, "bootstrap"))
    assert feedback.message not in catalogue()["bootstrap"].mistakes.values()
    assert "ValueError" in feedback.details
    assert "line 4, in bootstrap: bag.append(rng.integers(i))" in feedback.details


def test_a_swap_in_two_lines_is_not_taken_for_drawing_with_replacement():
    def draw_features(n_features, k, rng):
        deck = list(range(n_features))
        for i in range(k):
            j = rng.integers(i, n_features)
            deck[j] = deck[i]
            deck[i] = deck[j]
        return deck[:k]

    def the_other_way(n_features, k, rng):
        deck = list(range(n_features))
        for i in range(k):
            j = rng.integers(i, n_features)
            deck[i] = deck[j]
            deck[j] = deck[i]
        return deck[:k]

    assert "replacement" not in repr(check(draw_features))
    assert "two lines" in check(the_other_way, "draw_features").message


@pytest.mark.parametrize("gini", [rf.gini, lambda y: 1 - sum(np.mean(y == c) ** 2 for c in set(y))])
def test_an_unweighted_gain_is_named_whatever_it_does_with_an_empty_child(gini):
    feedback = check(lambda y, left: gini(y) - gini(y[left]) - gini(y[~left]), "gain")
    assert "Weight each by its share" in feedback.message


def test_corrections_to_two_places_are_named():
    answer = {"age left gini": 0.44, "age gain": 0.21, "worst gain": 0.01}
    assert "two decimal places" in check(lambda: answer, "corrections").message
    answer["age gain"] = 0.213
    assert "too few places" in check(lambda: answer, "corrections").details


@every_exercise
def test_an_answer_that_only_calls_the_packages_own_is_told_so(exercise):
    feedback = replace(exercise, n_random=0).check(lambda *given: exercise.solution(*given))
    assert (feedback.status, feedback.reason) == ("wrong", "calls the package")


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("gini", partial(rf.gini)),
        ("gain", lambda labels, left: rf.gini_gain(labels, left)),
        ("auc_by_pairs", lambda labels, scores: rf.steps.metrics.roc_auc(labels, scores)),
        ("running_split", lambda *given: rf.steps.splits.best_split(*given)),
    ],
)
def test_so_is_one_that_calls_it_by_another_name(name, answer):
    assert check(answer, name).reason == "calls the package"


def test_random_cases_follow_their_seed():
    cases = (catalogue()["rmse"].random_cases(seed) for seed in (1, 1, 2))
    first, again, other = ([np.asarray(case).tolist() for case in own] for own in cases)
    assert first == again != other


STUCK_ON_MANY = """
    def soft_vote(shares):
        print("voting")
        while len(shares) > 15: pass
        return shares.sum(axis=0) / len(shares)
"""


def test_a_later_cell_takes_the_learners_step_until_it_sticks(short_limit, monkeypatch, capsys):
    main = sys.modules["__main__"]
    monkeypatch.setattr(main, "soft_vote", written(STUCK_ON_MANY, "soft_vote"), raising=False)
    vote = rf.exercises.working("soft_vote")
    assert [vote(np.full((trees, 1), 0.5))[0] for trees in (2, 20, 20)] == [0.5] * 3
    assert capsys.readouterr().out.splitlines() == [
        "Using your soft_vote.",
        "Your soft_vote never finished. Using the package's from here on.",
    ]
    main.soft_vote = rf.steps.voting.soft_vote
    assert rf.exercises.working("soft_vote") is main.soft_vote
    assert "Using the package's" in capsys.readouterr().out


def test_the_learners_forest_names_a_step_that_sticks_only_on_its_larger_tables(short_limit):
    def gini(labels):
        while len(labels) > 20:
            pass
        return rf.gini(labels)

    forest = OwnForest({"gini": gini})
    assert forest.fault == "Your gini never finished"
    assert "Your gini never finished" in rf.audit.run("J33", forest)["J33"].observed


def test_a_loop_round_another_step_is_not_blamed_on_that_step(short_limit):
    def grow(X, y, find_question, *limits):
        while len(y) > 20:
            find_question(X[:4], y[:4], 1)
        return {}

    forest = OwnForest({"grow": grow, "gini": lambda labels: rf.gini(labels)})
    assert forest.fault == "Your grow never finished"
