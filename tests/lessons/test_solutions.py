"""Solutions against hand calculation, and right answers in other styles."""

import numpy as np
import pytest

import rfteach as rf
from rfteach.exercises import catalogue, check

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("bootstrap", lambda n, draws, rng: rng.choice(n, draws)),
        ("bootstrap", lambda n, draws, rng: sorted(int(rng.random() * n) for _ in range(draws))),
        ("draw_features", lambda n, k, rng: rng.permutation(n)[:k]),
        ("draw_features", lambda n, k, rng: sorted(rng.choice(n, k, replace=False))),
        ("draw_features", lambda n, k, rng: list(rf.steps.sampling.shuffle(n, rng))[-k:]),
    ],
)
def test_any_fair_use_of_rng_passes(name, answer):
    assert check(answer, name)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("bootstrap", lambda n, draws, rng: [rng.integers(n)] * draws),
        ("bootstrap", lambda n, draws, rng: np.round(rng.random(draws) * (n - 1)).astype(int)),
        ("draw_features", lambda n, k, rng: (rng.integers(n) + np.arange(k)) % n),
    ],
)
def test_subtly_unfair_draws_fail(name, answer):
    assert check(answer, name).status == "wrong"


def test_the_solutions_give_hand_worked_answers():
    solve = {name: exercise.solution for name, exercise in catalogue().items()}
    shares = np.array([[0.4, 0.5], [0.4, 0.5], [1.0, 0.8]])
    assert solve["soft_vote"](shares) == pytest.approx([0.6, 0.6])
    assert solve["hard_vote"](shares) == pytest.approx([1 / 3, 1 / 3])
    assert solve["chance_missed"](5, 5) == pytest.approx(1024 / 3125)
    for name, verdict in ("bootstrap", "fair draws"), ("draw_features", "a fair choice"):
        exercise = catalogue()[name]
        assert all(verdict in got.value for got in exercise._outcomes(exercise.solution))


@pytest.mark.parametrize(
    "name", ["accuracy", "gain", "best_split", "corrections", "grow", "leaf_share"]
)
def test_a_solution_runs_when_pasted_into_its_lesson(name):
    lesson = {"np": np, "rf": rf}
    exec(rf.exercises.solution(name).text, lesson)
    assert check(lesson[name])


@pytest.mark.parametrize(
    "name, case, answer",
    [
        ("impurity_importance", ([0, 1, 0], [8, 4, 4], [0.25, 0.25, 0.25], 3), [0.75, 0.25, 0]),
        ("path_contributions", ([0.5, 0.75, 0.25, 1], [1, 0, 1], 2), [-0.5, 1]),
        ("variance_gain", ([1, 3, 8], [True, True, False]), 8),
        ("rmse", ([0, 0], [1, -7]), 5),
    ],
)
def test_solutions_give_the_answers_worked_by_hand(name, case, answer):
    case = [np.array(part) if isinstance(part, list) else part for part in case]
    assert catalogue()[name].solution(*case) == pytest.approx(answer)
