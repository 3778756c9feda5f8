"""Exercises of the lesson on out-of-bag scores."""

import numpy as np

from ...steps.metrics import roc_auc
from ...steps.oob import oob_scores
from ..checker import Exercise, arrays
from ..random_cases import events, shares


def auc_by_pairs(labels: np.ndarray, scores: np.ndarray) -> float:
    points = []
    for event in scores[labels == 1]:
        for other in scores[labels == 0]:
            points.append(1 if event > other else 0.5 if event == other else 0)
    return float(np.mean(points))


def _always_divides(shares: np.ndarray, in_bag: np.ndarray) -> list[float]:
    judges = [said[counts == 0] for said, counts in zip(shares.T, in_bag.T, strict=True)]
    return [sum(said) / len(said) for said in judges]


def _gaps(labels: np.ndarray, scores: np.ndarray) -> np.ndarray:
    return scores[labels == 1, None] - scores[labels == 0]


def _random_bags(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    n_trees, n_rows = rng.integers(1, 13), rng.integers(2, 7)
    in_bag = rng.multinomial(n_rows, np.full(n_rows, 1 / n_rows), n_trees)
    return shares(rng, *in_bag.shape), in_bag


EXERCISES = [
    Exercise(
        oob_scores,
        cases=arrays(
            ([[1.0, 0.4], [0.8, 0.0]], [[2, 0], [0, 2]]),
            ([[0.9, 0.2, 0.6], [0.7, 0.5, 0.1]], [[0, 3, 0], [0, 1, 2]]),
            (
                [[0.0, 1.0, 0.25, 0.5], [0.5, 0.75, 0.0, 1.0], [0.2, 0.1, 1.0, 0.3]],
                [[0, 2, 1, 1], [0, 0, 1, 3], [1, 0, 3, 0]],
            ),
        ),
        random_case=_random_bags,
        hint="Take one row at a time. in_bag[:, row] == 0 is true for the trees that never drew "
        "it. Use that to pick from shares[:, row], and take the mean, or np.nan if none is left.",
        mistakes={
            lambda shares, in_bag: shares.mean(axis=0): (
                "Every tree is voting, even those that learned from the row. Leave those out."
            ),
            lambda shares, in_bag: oob_scores(shares, in_bag == 0): (
                "You kept the trees that drew the row. Keep those whose count is 0."
            ),
            lambda shares, in_bag: (shares * (in_bag == 0)).mean(axis=0): (
                "You divided by all the trees. Divide by the number that never drew the row."
            ),
            lambda shares, in_bag: oob_scores(shares, in_bag) * (in_bag == 0).mean(0): (
                "You kept the right trees, but divided by all of them. Count only the judges."
            ),
            _always_divides: "A row that every tree drew has no judges. Give it np.nan.",
            lambda shares, in_bag: np.nan_to_num(oob_scores(shares, in_bag)): (
                "A row that every tree drew has no score. Give it np.nan: 0 would be a firm no."
            ),
            lambda shares, in_bag: oob_scores(shares.T, in_bag.T): (
                "That is one score a tree. The trees run down the table: average down each column."
            ),
            lambda shares, in_bag: oob_scores(shares, in_bag == 1): (
                "A tree that drew the row twice has seen it too. Only a count of 0 is out of bag."
            ),
        },
    ),
    Exercise(
        auc_by_pairs,
        cases=arrays(
            ([0, 1], [0.2, 0.7]),
            ([0, 1], [0.4, 0.4]),
            ([1, 0, 0], [0.3, 0.1, 0.2]),
            ([1, 0, 1, 0, 0], [0.9, 0.6, 0.4, 0.4, 0.1]),
        ),
        random_case=lambda rng: (labels := events(rng), shares(rng, len(labels))),
        equivalents=[roc_auc],
        hint="Loop over scores[labels == 1], and inside that over scores[labels == 0]. "
        "Note 1, 0.5 or 0 for each pair, and return the mean of what you noted.",
        mistakes={
            lambda *case: np.mean(_gaps(*case) > 0): "A tie is worth half a point, not none.",
            lambda *case: np.mean(_gaps(*case) >= 0): "A tie is worth half a point, not one.",
            lambda *case: 1 - auc_by_pairs(*case): (
                "The sides are swapped. The point is won when the event has the higher score."
            ),
            lambda *case: auc_by_pairs(*case) * _gaps(*case).size: (
                "That is the total of the points. Divide it by the number of pairs."
            ),
            lambda *case: auc_by_pairs(*case) * _gaps(*case).size / len(case[0]): (
                "You divided by the number of rows. There are events times others pairs."
            ),
        },
    ),
]
