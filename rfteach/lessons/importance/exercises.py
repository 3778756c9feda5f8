"""Exercises of the lesson on importance."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ...steps.importance import impurity_importance, permutation_importance
from ..checker import Exercise, Function, arrays, same
from ..random_answers import OTHER_RANDOMNESS
from ..random_cases import shares

Score = Callable[[np.ndarray], float]


def path_contributions(values: np.ndarray, features: np.ndarray, n_features: int) -> np.ndarray:
    credit = np.zeros(n_features)
    for step, feature in enumerate(features):
        credit[feature] += values[step + 1] - values[step]
    return credit


def _shares(earned: np.ndarray) -> np.ndarray:
    return earned / (earned.sum() or 1)


def _last_only(features: np.ndarray, amounts: np.ndarray, n_features: int) -> np.ndarray:
    earned = np.zeros(n_features)
    earned[features] = amounts
    return earned


def _scorer(X: np.ndarray, worth: list[float]) -> Score:
    """A score that every true shuffle lowers alike, so that luck plays no part in the check."""

    def score(table: Any) -> float:
        table = np.asarray(table)
        moved = (table != X).any(axis=0)
        altered = (np.sort(table, axis=0) != np.sort(X, axis=0)).any()
        return 0.0 if altered else 0.9 - float(moved @ worth)

    return score


def _case(worth: list[float]) -> tuple[Score, np.ndarray, np.random.Generator]:
    X = np.arange(12.0)[:, None] + 100 * np.arange(len(worth))
    return _scorer(X, worth), X, np.random.default_rng(0)


def _watch_shuffles(function: Function, score: Score, X: np.ndarray, rng: Any) -> Any:
    """The answer; or if that is right, what is wrong with the shuffles, if anything is."""

    def tables_scored(seed: int) -> list[np.ndarray]:
        tables = []

        def noting(table: Any) -> float:
            tables.append(np.array(table))
            return score(table)

        function(noting, X.copy(), np.random.default_rng(seed))
        return tables

    falls = function(score, X, rng)
    if same(falls, permutation_importance(score, X, rng)):
        if not same(tables_scored(1), tables_scored(1)):
            return "other shuffles from the same seed"
        if same(tables_scored(1), tables_scored(2)):
            return "the same order from every seed"
    return falls


def _spoiling(spoil: Function, restore: bool = True) -> Function:
    """The solution, with `spoil(column, rng)` giving the column's new values."""

    def wrong(score: Score, X: np.ndarray, rng: np.random.Generator) -> list[float]:
        table, falls = X.copy(), []
        for column in range(X.shape[1]):
            table = X.copy() if restore else table
            table[:, column] = spoil(X[:, column], rng)
            falls.append(score(X) - score(table))
        return falls

    return wrong


def _random_questions(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray, int]:
    n_questions, n_features = rng.integers(1, 9, 2).tolist()
    features, draws = rng.integers(n_features, size=n_questions), rng.integers(2, 50, n_questions)
    return features, draws, shares(rng, n_questions) / rng.choice([2, 100]), n_features


def _random_path(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, int]:
    features, _, _, n_features = _random_questions(rng)
    return shares(rng, len(features) + 1), features, n_features


EXERCISES = [
    Exercise(
        impurity_importance,
        cases=arrays(
            ([0], [4], [0.5], 1),
            ([0, 1], [10, 5], [0.2, 0.1], 2),
            ([1, 0, 1], [8, 4, 4], [0.25, 0.125, 0.375], 3),
            ([0], [4], [0.0], 2),
        ),
        random_case=_random_questions,
        hint="Start from np.zeros(n_features). For each question, add draws times gain to its "
        "column's entry. Then divide by the total, unless that is 0.",
        mistakes={
            lambda f, draws, gains, n: _shares(np.bincount(f, gains, n)): (
                "A question that many draws reach counts for more. Multiply gain by draws."
            ),
            lambda f, draws, gains, n: np.bincount(f, draws * gains, n): (
                "Those are the totals. Divide by their sum, so that they add up to 1."
            ),
            lambda f, draws, gains, n: _shares(_last_only(f, draws * gains, n)): (
                "A column that is asked about twice earns twice. Add each question with +=."
            ),
            lambda f, draws, gains, n: np.bincount(f, draws * gains, n) / (draws @ gains): (
                "When nothing was gained you divide 0 by 0. Return the zeros as they are."
            ),
            lambda f, draws, gains, n: _shares(np.bincount(f, draws * gains)): (
                "A column that is never asked about still needs its 0. Return n_features numbers."
            ),
            lambda f, draws, gains, n: _shares(draws * gains): (
                "Those are the questions' shares. Gather them by column, in n_features numbers."
            ),
        },
    ),
    Exercise(
        permutation_importance,
        cases=[_case(worth) for worth in ([0.3], [0.3, 0.0], [0.1, 0.4, -0.05])],
        random_case=lambda rng: _case((rng.integers(-5, 20, rng.integers(1, 8)) / 100).tolist()),
        n_random=10,
        observe=_watch_shuffles,
        hint="For each column j: copy X, set copy[:, j] = rng.permutation(X[:, j]), and note "
        "score(X) - score(copy).",
        mistakes={
            lambda *case: -np.array(permutation_importance(*case)): (
                "The sign is backwards. Take the shuffled score from the score of X."
            ),
            lambda score, X, rng: score(X) - np.array(permutation_importance(score, X, rng)): (
                "Those are the scores after shuffling. Report how far each fell from score(X)."
            ),
            lambda *case: np.abs(permutation_importance(*case)): (
                "Keep the sign. A score that rises after a shuffle is no sign of a useful column."
            ),
            lambda score, X, rng: [score(X) - score(rng.permutation(X)) for _ in X.T]: (
                "You shuffled every column at once. Shuffle one, and leave the others in place."
            ),
            _spoiling(lambda column, rng: rng.permutation(column), restore=False): (
                "Earlier columns are still shuffled. Start from a fresh copy of X for each column."
            ),
            _spoiling(lambda column, rng: column): (
                "The table that you scored is unchanged. Store the shuffled column in your copy."
            ),
            _spoiling(lambda column, rng: column[::-1]): (
                "Your new order is always the same one. Let rng.permutation choose it."
            ),
            _spoiling(lambda column, rng: np.random.default_rng().permutation(column)): (
                OTHER_RANDOMNESS
            ),
            _spoiling(lambda column, rng: 0): (
                "The column's values have changed. Keep the very same values, in a new order."
            ),
        },
    ),
    Exercise(
        path_contributions,
        cases=arrays(
            ([0.3, 0.5], [0], 1),
            ([0.3, 0.5, 0.1], [1, 0], 2),
            ([0.5, 0.75, 0.25, 1.0], [2, 0, 2], 4),
        ),
        random_case=_random_path,
        hint="Question i leads from values[i] to values[i + 1]. Add that change to entry "
        "features[i] of np.zeros(n_features).",
        mistakes={
            lambda values, f, n: np.bincount(f, -np.diff(values), n): (
                "The sign is backwards. A step's change is the child's value less its parent's."
            ),
            lambda values, f, n: np.bincount(f, values[1:] - values[0], n): (
                "You measure each node from the root. Measure it from the node just before."
            ),
            lambda values, f, n: np.bincount(f, (values - np.roll(values, 1))[:-1], n): (
                "You are one step early: question i leads from values[i] to values[i + 1]."
            ),
            lambda values, f, n: np.bincount(f, np.abs(np.diff(values)), n): (
                "Keep the sign: a question can lower the score as well as raise it."
            ),
            lambda values, f, n: _last_only(f, np.diff(values), n): (
                "A column that is asked about twice gets both changes. Add with +=."
            ),
            lambda values, f, n: np.diff(values): (
                "Those are the changes step by step. Gather them by column, in n_features numbers."
            ),
        },
    ),
]
