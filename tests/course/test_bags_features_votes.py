"""The plots, explorers and exercises of lessons 04 to 06."""

import numpy as np
import pandas as pd
import pytest

import rfteach as rf
from rfteach.exercises import catalogue, check
from tools.controls import drive

pytestmark = pytest.mark.filterwarnings("error")
LEARNERS = ["resampled_trees", "first_questions", "features_tried", "trees_by_cases", "more_trees"]


def own_data(noise):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"$a_$": np.repeat([0.0, 5.0], 30) + rng.random(60), "<b>": rng.random(60)})
    X.loc[3, "<b>"] = np.nan
    return X, np.where((X["$a_$"] > 3) ^ (rng.random(60) < noise), "yes", "no")


@pytest.mark.parametrize("name", LEARNERS)
@pytest.mark.parametrize("noise", [0, 0.3])
def test_explorers_take_your_own_table(name, noise):
    X, y = own_data(noise)
    drive(getattr(rf.explore, name)(X if noise else X.to_numpy(), y))


@pytest.mark.parametrize("name", LEARNERS)
def test_explorers_refuse_tables_that_they_cannot_use(name):
    explore, (X, y) = getattr(rf.explore, name), own_data(0)
    for arguments, message in [
        ((X,), "y must"),
        ((X, ["a"] * 60), "two or more classes"),
        ((X, y[:5]), "y has 5"),
        ((np.zeros((3001, 2)), np.arange(3001) % 2), "10 to 3,000"),
    ]:
        with pytest.raises(ValueError, match=message):
            explore(*arguments)


@pytest.mark.parametrize(
    ("name", "words"),
    [("bag_draws", "of the 60"), ("missed_rows", "60 rows"), ("feature_deals", "of the 2 f")],
)
def test_explorers_of_draws_take_your_tables_size(name, words):
    explorer = getattr(rf.explore, name)(own_data(0)[0])
    assert words in explorer.sentence
    drive(explorer)


# Three jurors of skill 1/2 + 1/4: independent, 27/32. With correlation 0.2 the chances follow
# Beta(3, 1), so 3 E[p^2] - 2 E[p^3] = 9/5 - 1. Copies of one juror are right as often as it is.
@pytest.mark.parametrize(("correlation", "right"), [(0, "84.4%"), (0.2, "80.0%"), (1, "75.0%")])
def test_a_jury_of_three_matches_the_hand_calculation(correlation, right):
    explorer = rf.explore.jury(0.75, correlation)
    explorer.controls["size"].value = 3
    assert f"right {right}" in explorer.sentence


def test_the_error_curve_is_that_of_smaller_forests():
    from rfteach.explore.held_out import errors_by_size

    X, y = own_data(0.3)
    forests = [rf.ForestClassifier(n, random_state=1).fit(X[::2], y[::2]) for n in (1, 2, 7)]
    expected = [1 - forest.score(X, y) for forest in forests]
    assert errors_by_size(forests[-1], X, y, np.array([1, 2, 7])) == pytest.approx(expected)


def test_the_bag_table_counts_the_whole_table_and_shows_the_chosen_row():
    counts = np.ones((50, 100), int)
    counts[10:, 77] = 0
    ax = rf.plots.bag_table(counts, row=77)
    assert ax.get_title("left") == "40 of 50 trees never drew row 77"
    assert ax.get_xlim()[0] < 77 < ax.get_xlim()[1]
    assert "25.0%" in rf.plots.bag_table([[2, 0], [1, 1]]).get_title("left")


def test_plots_state_hand_worked_numbers():
    assert "25.0%" in rf.plots.missed_curve(2).get_title("left")
    assert "scores 1 of them" in rf.plots.vote_grid([[0.4, 0.9], [0.6, 0.3]], [0, 1]).alt
    assert "wrong on 1 of the 2" in rf.plots.mistake_grid([[1, 0], [1, 1], [0, 0]]).alt


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("bag_table", ([1, 2],), "in_bag"),
        ("bag_table", ([[-1]],), "in_bag"),
        ("bag_table", ([[1, 1]], 2), "row"),
        ("vote_grid", ([[2.0]],), "shares"),
        ("vote_grid", ([[0.5]], [0, 1]), "events"),
    ],
)
def test_plots_name_bad_input(name, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(rf.plots, name)(*arguments)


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
