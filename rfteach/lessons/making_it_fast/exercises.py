"""Exercises of the lesson on speed."""

from functools import partial

import numpy as np

from ...steps.splits import best_split
from ...steps.sweeps import gain_from_counts, running_split, tally
from ..checker import Exercise, arrays
from ..gain.exercises import THRESHOLD_CASES, random_column
from ..random_cases import classes


def _sweep(flaw: str, values: np.ndarray, labels: np.ndarray, min_leaf: int = 1) -> object:
    """`running_split` with one flaw."""
    order = np.arange(len(values)) if flaw == "unsorted" else np.argsort(values)
    values, labels = values[order], labels if flaw == "labels stay" else labels[order]
    least = {"no limit": 1, "strict limit": min_leaf + 1}.get(flaw, min_leaf)
    total, found = np.bincount(labels), []
    left = np.zeros_like(total)
    for i in range(len(values) - 1):
        gap = values[i] != values[i + 1] or flaw == "no gap"
        allowed = gap and least <= i + 1 <= len(values) - least
        left[labels[i]] += allowed or flaw != "skips rows"
        if allowed:
            cut = values[i] if flaw == "on a value" else (values[i] + values[i + 1]) / 2
            found.append((cut, gain_from_counts(left, total)))
    found = found[::-1] if flaw == "last tie" else found
    best = max(found, key=lambda pair: round(pair[1], 12), default=None)
    return None if best and flaw == "needs gain" and best[1] == 0 else best


def _random_ranks(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, int, int]:
    labels, n_slots = classes(rng), int(rng.integers(1, 8))
    n_classes = int(labels.max() + rng.integers(1, 3))
    return rng.integers(n_slots, size=len(labels)), labels, n_slots, n_classes


EXERCISES = [
    Exercise(
        running_split,
        cases=[
            *THRESHOLD_CASES,
            (np.array([4.0, 2, 7, 2, 9, 4, 7]), np.array([1, 0, 2, 0, 2, 1, 2]), 1),
        ],
        random_case=random_column,
        equivalents=[best_split],
        hint="Put values and labels in the order np.argsort(values). Start left at zeros. For each "
        "row but the last, add 1 to left[its label]. Then, if the next value is larger and both "
        "sides have min_leaf rows, score gain_from_counts(left, total).",
        mistakes={
            partial(_sweep, flaw): message
            for flaw, message in {
                "unsorted": "You sweep the rows as they come. Sort them by value first.",
                "labels stay": "You sorted the values alone. Put the labels in the same order.",
                "no gap": "No threshold parts equal values. Score only where the next is larger.",
                "skips rows": "A row moves left even where you score nothing. Count it first.",
                "on a value": "Your threshold sits on a value. Put it midway to the next one.",
                "no limit": "You ignore min_leaf. Skip a threshold that leaves a side too small.",
                "strict limit": "A side with exactly min_leaf rows is allowed.",
                "last tie": "Among equal gains you keep the last. Replace the best only when a "
                "gain beats it by more than 1e-12.",
                "needs gain": "A gain of 0 is still an answer. Start from None, not from 0.",
            }.items()
        },
    ),
    Exercise(
        tally,
        cases=arrays(
            ([0, 1], [0, 1], 2, 2),
            ([0, 0, 1], [1, 1, 0], 2, 2),
            ([2, 0, 2], [0, 0, 1], 4, 2),
            ([1, 0, 1, 2, 1], [0, 1, 0, 1, 1], 3, 3),
        ),
        random_case=_random_ranks,
        hint="Start with np.zeros((n_slots, n_classes), dtype=int). Loop over zip(ranks, labels), "
        "and add 1 to table[rank, label].",
        mistakes={
            lambda *case: tally(*case).clip(max=1): (
                "No count gets past 1. Add 1 for each row, in a loop: table[ranks, labels] += 1 "
                "with whole arrays counts a repeated pair only once."
            ),
            lambda *case: tally(*case).T: "The table is on its side. Index it by rank, then label.",
            lambda *case: tally(*case).cumsum(axis=0): (
                "Those are running totals, which the sweep makes. Count each slot's own rows."
            ),
            lambda *case: tally(*case).sum(axis=1): "Keep a count for each class in each slot.",
            lambda *case: tally(*case)[np.unique(case[0])]: (
                "Keep the empty slots too: there are n_slots."
            ),
            lambda *case: [tally(*case).sum(axis=0)] * case[2]: (
                "Every slot has the same counts. [[0, 0]] * n repeats one list: use np.zeros."
            ),
        },
    ),
]
