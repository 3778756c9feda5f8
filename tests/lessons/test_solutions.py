"""Solutions against hand calculation, and right answers in other styles."""

import contextlib
import math
import statistics
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, roc_auc_score
from sklearn.model_selection import PredefinedSplit, cross_val_score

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
        assert all(verdict in exercise.outcome(exercise.solution, c).value for c in exercise.cases)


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


def _grow_forgetting_min_leaf(X, y, find_question, max_depth, min_leaf, depth=0):
    node = {"draws": len(y), "share": y.mean()}
    if depth == max_depth or len(set(y)) == 1 or not (found := find_question(X, y, min_leaf)):
        return node
    left = X[:, found[0]] <= found[1]
    sides = {"left": (left, min_leaf), "right": (~left, 1)}
    for side, (rows, least) in sides.items():
        below = X[rows], y[rows], find_question, max_depth, least, depth + 1
        node[side] = _grow_forgetting_min_leaf(*below)
    return node | {"column": found[0], "threshold": found[1]}


def _walk(node, row, most=99):
    if "column" not in node or not most:
        return node["share"]
    return _walk(
        node["right" if row[node["column"]] > node["threshold"] else "left"], row, most - 1
    )


def _cost(y, p, threshold, miss, alarm, count=np.sum):
    flagged = p >= threshold
    return (miss * count((y == 1) & ~flagged) + alarm * np.sum((y == 0) & flagged)) / len(y)


WRONG_BUT_RIGHT_ON_SMALL_CASES = {
    "oob_scores": lambda shares, bags: np.nanmedian(np.where(bags == 0, shares, np.nan), axis=0),
    "grow": _grow_forgetting_min_leaf,
    "auc_by_pairs": lambda y, s: max(roc_auc_score(y, s), 1 - roc_auc_score(y, s)),
    "leaf_share": partial(_walk, most=2),
    "expected_cost": partial(_cost, count=np.any),
}


@pytest.mark.parametrize("name", WRONG_BUT_RIGHT_ON_SMALL_CASES)
def test_random_cases_refuse_what_the_small_ones_let_through(name):
    exercise, answer = catalogue()[name], WRONG_BUT_RIGHT_ON_SMALL_CASES[name]
    assert replace(exercise, random_case=None).check(answer)
    assert [exercise.check(answer, seed).status for seed in range(3)] == ["wrong"] * 3


def _best_split(values, labels, min_leaf=1):
    best, distinct = None, sorted(set(values))
    for low, high in pairwise(distinct):
        left = values <= (low + high) / 2
        if min_leaf <= left.sum() <= len(values) - min_leaf:
            gain = rf.gini_gain(labels, left)
            if best is None or gain > best[1]:  # with no allowance for rounding
                best = [(low + high) / 2, gain]
    return best


def _running_split(values, labels, min_leaf=1):
    rows, found = sorted(zip(values, labels, strict=True)), []
    total = np.bincount(labels)
    for i in range(min_leaf, len(rows) - min_leaf + 1):
        if rows[i - 1][0] != rows[i][0]:
            left = np.bincount([label for _, label in rows[:i]], minlength=len(total))
            gain = rf.steps.sweeps.gain_from_counts(left, total)
            found.append(((rows[i - 1][0] + rows[i][0]) / 2, round(gain, 12)))
    return max(found, key=lambda pair: pair[1], default=None)


def _grow(X, y, find_question, max_depth, min_leaf, depth=0):
    node = {"share": sum(y) / len(y), "draws": len(y)}
    if (max_depth is None or depth < max_depth) and 0 < node["share"] < 1:
        with contextlib.suppress(TypeError):
            node["column"], node["threshold"] = find_question(X, y, min_leaf)
            right = X[:, node["column"]] > node["threshold"]
            for side, rows in ("right", right), ("left", ~right):
                node[side] = _grow(X[rows], y[rows], find_question, max_depth, min_leaf, depth + 1)
    return node


def _newton_step(line, scores, targets):
    p = 1 / (1 + np.exp(-line[0] * scores - line[1]))
    bend, gap = p * (1 - p), p - targets
    curvature = [[sum(bend * scores**2), sum(bend * scores)], [sum(bend * scores), sum(bend)]]
    return tuple(np.linalg.inv(curvature) @ [-sum(gap * scores), -sum(gap)])


def _by_column(columns, amounts, n):
    return pd.Series(amounts).groupby(columns).sum().reindex(range(n), fill_value=0)


def _shuffled(X, column, rng):
    table = X.copy()
    rng.shuffle(table[:, column])
    return table


def _by_coalitions(value, n):
    """Shapley's own formula, which weighs each coalition and lists no orders."""
    every = [set(known) for size in range(n) for known in combinations(range(n), size)]
    return [
        sum((value(k | {j}) - value(k)) / n / math.comb(n - 1, len(k)) for k in every if j not in k)
        for j in range(n)
    ]


# Loops, pandas and scikit-learn; and fair uses of the package's earlier steps.
OTHER_STYLES = {
    "accuracy": accuracy_score,
    "accuracy_holds": lambda y, guesses, stated: (
        f"{accuracy_score(y, guesses):.{len(stated) - 2}f}" == stated
    ),
    "auc_by_pairs": roc_auc_score,
    "best_split": _best_split,
    "brier": lambda y, p: sum((a - b) ** 2 for a, b in zip(y, p, strict=True)) / len(y),
    "chance_missed": lambda n, draws: Fraction(n - 1, n) ** draws,
    "corrected_error": lambda d, k: statistics.stdev(d) * (1 / len(d) + 1 / (k - 1)) ** 0.5,
    "expected_cost": _cost,
    "gain": lambda y, left: (
        rf.gini(y) - sum(s.mean() * rf.gini(y[s]) for s in (left, ~left) if s.any())
    ),
    "gini": lambda labels: np.mean([a != b for a in labels for b in labels]),
    "grow": _grow,
    "hard_vote": lambda shares: rf.steps.voting.soft_vote(shares > 0.5),
    "highest_gini": lambda n: rf.gini(range(n)),
    "impurity_importance": lambda f, draws, gains, n: (
        _by_column(f, draws * gains, n) / (draws @ gains or 1)
    ),
    "leaf_share": _walk,
    "newton_step": _newton_step,
    "oob_scores": lambda shares, bags: pd.DataFrame(shares).where(bags == 0).mean(),
    "path_contributions": lambda values, f, n: _by_column(f, np.diff(values), n),
    "permutation_importance": lambda score, X, rng: [
        score(X) - score(_shuffled(X, column, rng)) for column in range(X.shape[1])
    ],
    "platt_targets": lambda y: [
        (sum(y) + 1) / (sum(y) + 2) if event else 1 / (len(y) - sum(y) + 2) for event in y
    ],
    "precision_and_recall": lambda y, flagged: [y[flagged].mean(), flagged[y == 1].mean()],
    "rmse": lambda a, b: math.dist(a, b) / math.sqrt(len(a)),
    "running_split": _running_split,
    "soft_vote": lambda shares: [statistics.fmean(column) for column in shares.T],
    "strategy_4": lambda weight, f1, prob: np.average(prob, weights=weight + f1),
    "tally": lambda ranks, y, n_slots, n_classes: [
        [np.sum((ranks == rank) & (y == label)) for label in range(n_classes)]
        for rank in range(n_slots)
    ],
    "variance_gain": lambda y, left: rf.steps.splits.gain(y, left, np.var),
    "decompose": lambda p, truth: [
        np.mean((p - truth) ** 2) - (variance := pd.DataFrame(p).var(ddof=0).mean()),
        variance,
    ],
    "variance_of_mean": lambda variance, rho, n: variance * (n + n * (n - 1) * rho) / n**2,
    "fold_scores": lambda model, X, y, fold: cross_val_score(
        model, X, y, cv=PredefinedSplit(fold), scoring="roc_auc"
    ),
    "winners_score": lambda validation, test: max(zip(validation, test, strict=True))[1],
    "boost_round": lambda tree, X, y, p, rate: p - rate * tree.fit(X, p - y).predict(X),
    "coalition_value": lambda predict, case, rows, known: statistics.fmean(
        predict(np.where([j in known for j in range(len(case))], case, rows))
    ),
    "mean_over_orders": _by_coalitions,
    "proximity": lambda leaves, case: [sum(row == case) / len(case) for row in leaves],
    "prediction_interval": lambda predicted, residuals, level: [
        predicted + np.percentile(residuals, 50 + side * 50 * level) for side in (-1, 1)
    ],
}


@pytest.mark.parametrize("name", OTHER_STYLES)
def test_a_right_answer_in_another_style_passes(name):
    feedback = check(OTHER_STYLES[name], name)
    assert (feedback.status, feedback.reason) == ("right", ""), feedback
