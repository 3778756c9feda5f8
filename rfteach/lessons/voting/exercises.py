"""Exercises of the lesson on voting."""

import numpy as np

from ...steps.voting import hard_vote, soft_vote
from .. import random_cases
from ..checker import Exercise, arrays

_CASES = arrays(
    ([[0.2], [0.6]],),
    ([[0.4], [0.4], [1.0]],),
    ([[0.5, 0.9]],),
    ([[0.0, 0.7], [0.5, 1.0], [0.8, 0.6]],),
    ([[0.1, 0.5, 1.0], [0.3, 0.75, 0.25], [0.0, 0.55, 1.0], [0.9, 0.45, 1.0]],),
)
_WRONG_WAY = "You averaged over the cases. The trees run down the table, along axis 0."
_ONE_NUMBER = "That is one number for the whole table. Give axis=0 to get one for each case."


def _random_shares(rng: np.random.Generator) -> tuple[np.ndarray]:
    return (random_cases.shares(rng, *rng.integers(1, 8, 2)),)


EXERCISES = [
    Exercise(
        soft_vote,
        cases=_CASES,
        random_case=_random_shares,
        hint="Each column is one case. An array's mean(axis=0) averages down its columns.",
        mistakes={
            lambda shares: shares.mean(axis=1): _WRONG_WAY,
            lambda shares: shares.mean(): _ONE_NUMBER,
            lambda shares: shares.sum(axis=0): "That is the total. Divide by the number of trees.",
            lambda shares: np.median(shares, axis=0): "That is the median. Take the mean.",
            lambda shares: shares.mean(axis=0) > 0.5: "Return the score itself, not a decision.",
            hard_vote: "That counts votes. A soft vote averages the shares as they are.",
        },
    ),
    Exercise(
        hard_vote,
        cases=_CASES,
        random_case=_random_shares,
        hint="shares > 0.5 is a table of True and False, which count as 1 and 0 in a mean.",
        mistakes={
            lambda shares: (shares >= 0.5).mean(axis=0): (
                "A leaf at exactly 0.5 votes for the non-event. Use > and not >=."
            ),
            lambda shares: (shares > 0.5).mean(axis=1): _WRONG_WAY,
            lambda shares: (shares > 0.5).mean(): _ONE_NUMBER,
            lambda shares: (shares > 0.5).sum(axis=0): (
                "That is the number of votes. Divide by the number of trees."
            ),
            lambda shares: (shares > 0.5).mean(axis=0) > 0.5: (
                "That is who won. Return the share of the trees that voted for the event."
            ),
            lambda shares: shares.mean(axis=0) > 0.5: (
                "You averaged and then decided. Let each tree decide first, then average."
            ),
            soft_vote: "That is the soft vote. Turn each share into a vote of 0 or 1 first.",
        },
    ),
]
