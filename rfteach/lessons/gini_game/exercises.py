"""Exercises of the lesson on the Gini game."""

from itertools import permutations

import numpy as np

from ...steps.impurity import class_shares, gini
from ..checker import Exercise
from ..random_cases import classes, words


def highest_gini(n_classes: int) -> float:
    # An even mix: each of the n classes has the share 1/n, so the squares add up to 1/n.
    return 1 - 1 / n_classes


def _without_replacement(labels: np.ndarray) -> float:
    return float(np.mean([a != b for a, b in permutations(labels, 2)]))


EXERCISES = [
    Exercise(
        gini,
        helpers=[class_shares],
        cases=[
            (np.array(labels.split()),)
            for labels in (
                "No Yes",
                "No No",
                "No No Yes",
                "a b c",
                "No No Yes No Yes",
                "a b b c d d d",
            )
        ],
        random_case=lambda rng: (words(rng) if rng.random() < 0.5 else classes(rng),),
        hint="np.unique(labels, return_counts=True) gives the labels and how often each occurs. "
        "Divide the counts by len(labels), square them, add them up, and take that from 1.",
        mistakes={
            lambda labels: np.sum(class_shares(labels) ** 2): (
                "That is the chance that the two draws match. Gini is the chance that they differ."
            ),
            lambda labels: 1 - np.sum(class_shares(labels)): (
                "The shares always add up to 1. Square each one first: a match takes two draws."
            ),
            lambda labels: 1 - np.sum(np.unique(labels, return_counts=True)[1] ** 2): (
                "You squared the counts. Divide them by the number of labels first, to get shares."
            ),
            lambda labels: 2 * class_shares(labels)[0] * (1 - class_shares(labels)[0]): (
                "2p(1 - p) works for two classes only. Add up the squared share of every class."
            ),
            lambda labels: 1 - np.mean(labels == "No") ** 2 - np.mean(labels == "Yes") ** 2: (
                "This knows only the labels No and Yes. Let np.unique find whichever are there."
            ),
            lambda labels: 1 - class_shares(labels)[0] ** 2 - class_shares(labels)[1] ** 2: (
                "This expects exactly two classes. There may be one, or many: loop over them all."
            ),
            lambda labels: round(gini(labels), 2): "Do not round the answer, only what you print.",
            _without_replacement: (
                "Your first draw is not put back. In the game it is, so it may come up again."
            ),
        },
    ),
    Exercise(
        highest_gini,
        cases=[(2,), (3,), (1,), (4,), (10,)],
        random_case=lambda rng: (int(rng.integers(1, 100)),),
        hint="The most mixed bucket gives each class the same share, 1 / n_classes. "
        "What do n_classes such squares add up to?",
        mistakes={
            lambda n: 0.5: "0.5 is the ceiling for two classes only. Try three in the explorer.",
            lambda n: 1 / n: "That is the chance of a match in an even mix. Take it from 1.",
            lambda n: 1 - 1 / n**2: "That counts one class's matches. Every class has as many.",
        },
    ),
]
