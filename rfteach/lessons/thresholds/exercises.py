"""Exercises of the lesson on thresholds."""

import numpy as np

from ...steps.decisions import expected_cost
from ..checker import Exercise, arrays
from ..random_cases import events, shares, sides


def precision_and_recall(labels: np.ndarray, flagged: np.ndarray) -> tuple[float, float]:
    caught = np.sum(flagged & (labels == 1))
    return caught / np.sum(flagged), caught / np.sum(labels == 1)


def _random_costs(rng: np.random.Generator) -> tuple:
    labels = events(rng)
    threshold, *probabilities = shares(rng, len(labels) + 1).tolist()
    miss_cost, alarm_cost = (rng.integers(1, 41, 2) / 2).tolist()
    return labels, np.array(probabilities), threshold, miss_cost, alarm_cost


EXERCISES = [
    Exercise(
        precision_and_recall,
        cases=[
            (np.array(labels), np.array(flagged, dtype=bool))
            for labels, flagged in (
                ([1, 0], [1, 1]),
                ([1, 1, 0], [1, 0, 0]),
                ([1, 1, 1, 0, 0, 0, 0], [1, 1, 0, 1, 1, 1, 0]),
            )
        ],
        random_case=lambda rng: (labels := events(rng), sides(rng, len(labels))),
        hint="np.sum(flagged & (labels == 1)) counts the events caught. Precision divides that "
        "by the number of flags, and recall by the number of events.",
        mistakes={
            lambda y, flagged: precision_and_recall(y, flagged)[::-1]: (
                "They are swapped. Precision is a share of the flags; recall, of the events."
            ),
            lambda y, flagged: (np.mean(flagged & (y == 1)),) * 2: (
                "You divided by all the rows. Divide by the flags, and then by the events."
            ),
            lambda y, flagged: np.sum(y == flagged) / np.array([flagged.sum(), y.sum()]): (
                "You counted every right decision, not just the events caught. "
                "If you used &, put brackets round the comparison: (labels == 1) & flagged."
            ),
            lambda y, flagged: (np.mean(flagged == y), np.mean(flagged[y == 1])): (
                "Your first number is accuracy. Precision looks only at the flagged rows."
            ),
        },
    ),
    Exercise(
        expected_cost,
        cases=arrays(
            ([1, 0], [0.2, 0.1], 0.5, 5, 1),
            ([1, 0], [0.9, 0.5], 0.5, 5, 1),
            ([1, 1, 0, 0, 0], [0.4, 0.1, 0.7, 0.35, 0.2], 0.3, 10, 2),
        ),
        random_case=_random_costs,
        hint="flagged = probabilities >= threshold, and ~flagged is its opposite. A miss is an "
        "event that is not flagged; a false alarm is a flagged row that is no event.",
        mistakes={
            lambda y, p, t, miss, alarm: expected_cost(y, p, t, alarm, miss): (
                "The costs are swapped. A miss is an event that was not flagged."
            ),
            lambda y, p, t, miss, alarm: expected_cost(y, p, t, miss, alarm) * len(y): (
                "That is the total cost. Divide it by the number of rows."
            ),
            lambda y, p, t, miss, alarm: expected_cost(y, p, t + 1e-9, miss, alarm): (
                "A row exactly at the threshold is flagged too: use >=."
            ),
            lambda y, p, t, miss, alarm: expected_cost(y, p, 0.5, miss, alarm): (
                "You always flag at 0.5. Use the threshold that is given."
            ),
            lambda y, p, t, miss, alarm: expected_cost(y, p, t, 1, 1): (
                "That is the error rate. Multiply each kind of mistake by its own cost."
            ),
        },
    ),
]
