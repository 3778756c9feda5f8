"""Exercises on cross-validation, and on choosing a winner."""

from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from ...steps.metrics import roc_auc
from ..checker import Exercise, Function
from .steps import fold_scores, winners_score


def _random_folds(rng: np.random.Generator) -> tuple[Any, ...]:
    n_folds = int(rng.integers(2, 5))
    n_rows = int(n_folds * rng.integers(8, 14) + rng.integers(n_folds))
    # Dealing out rows that are sorted by class gives every fold some of each.
    y, fold = (np.arange(n_rows) < 0.4 * n_rows).astype(int), np.arange(n_rows) % n_folds
    X, order = (rng.normal(size=(n_rows, 2)) + y[:, None]).round(2), rng.permutation(n_rows)
    tree = DecisionTreeClassifier(max_depth=int(rng.integers(2, 4)), min_samples_leaf=3)
    return tree.set_params(random_state=0), X[order], y[order], fold[order]


def _random_candidates(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    scores = rng.choice(np.arange(50, 100), (2, rng.integers(2, 12)), replace=False) / 100
    return scores[0], scores[1]


def _slip(
    fit_on: Callable[[np.ndarray], np.ndarray] = np.logical_not,
    score_on: Callable[[np.ndarray], np.ndarray] = np.copy,
    metric: Function = lambda model, X, y: roc_auc(y, model.predict_proba(X)[:, 1]),
) -> Function:
    """`fold_scores` with one part changed. `fit_on` and `score_on` pick rows, given the fold's."""

    def wrong(model: Any, X: np.ndarray, y: np.ndarray, fold: np.ndarray) -> list[float]:
        rounds = [(fit_on(fold == n), score_on(fold == n)) for n in np.unique(fold)]
        return [metric(model.fit(X[a], y[a]), X[b], y[b]) for a, b in rounds]

    return wrong


EXERCISES = [
    Exercise(
        fold_scores,
        cases=[
            (
                DecisionTreeClassifier(max_depth=1),
                np.arange(1, 9).reshape(-1, 1),
                np.array([0, 0, 0, 1, 0, 1, 1, 1]),
                np.arange(8) % 2,
            ),
            _random_folds(np.random.default_rng(1)),
        ],
        random_case=_random_folds,
        n_random=6,  # each fits several trees
        hint="Loop over np.unique(fold). held_out = fold == number is a mask of that fold's rows, "
        "and ~held_out of all the others. Fit on the others, then score the fold.",
        mistakes={
            _slip(fit_on=np.ones_like): (
                "The model has seen the rows that it is scored on. Fit it without the fold."
            ),
            _slip(fit_on=np.copy, score_on=np.logical_not): (
                "The parts are swapped. Fit on the rows outside the fold, and score the fold."
            ),
            _slip(fit_on=np.copy): "You fit on the fold itself. Fit on the other rows: ~held_out.",
            _slip(score_on=np.logical_not): "Those are training scores. Score the fold's own rows.",
            _slip(score_on=np.ones_like): "You score every row. Score only those of the fold.",
            _slip(metric=lambda model, X, y: roc_auc(y, model.predict(X))): (
                "predict gives only classes. The AUC needs the scores: predict_proba(...)[:, 1]."
            ),
            _slip(metric=lambda model, X, y: roc_auc(y, model.predict_proba(X)[:, 0])): (
                "Column 0 is the score of class 0. The event's is column 1."
            ),
            _slip(metric=lambda model, X, y: model.score(X, y)): (
                "That is the accuracy. Use roc_auc(labels, scores)."
            ),
            lambda *case: np.mean(fold_scores(*case)): (
                "Return every fold's AUC in a list, not their mean."
            ),
            lambda *case: fold_scores(*case)[:1]: (
                "Only the first fold is there. Return after the loop, not inside it."
            ),
            lambda *case: fold_scores(*case)[:-1]: (
                "The last fold is missing. range leaves out its upper end."
            ),
        },
    ),
    Exercise(
        winners_score,
        cases=[
            (np.array([0.6, 0.9, 0.7]), np.array([0.8, 0.65, 0.5])),
            (np.array([0.8, 0.7, 0.6, 0.5]), np.array([0.72, 0.61, 0.79, 0.55])),
            (np.array([0.5, 0.6]), np.array([0.55, 0.75])),
        ],
        random_case=_random_candidates,
        hint="np.argmax(validation) is the winner's position. Look up that position in test.",
        mistakes={
            lambda validation, test: validation.max(): (
                "That is the score that won, luck and all. Report the winner's test score."
            ),
            lambda validation, test: test.max(): (
                "That chooses by the test rows, which spoils them. Choose by validation."
            ),
            lambda validation, test: validation[test.argmax()]: (
                "The parts are swapped. Choose by validation, and report from test."
            ),
            lambda validation, test: validation.argmax(): (
                "That is the winner's position. Return its test score."
            ),
            lambda validation, test: test[validation.argmin()]: "The highest score wins.",
        },
    ),
]
