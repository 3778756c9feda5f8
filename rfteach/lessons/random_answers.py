"""Check a function whose answers are random, by watching many of them."""

import copy
from collections import Counter

import numpy as np
from scipy.special import chdtrc

from .checker import Function

TRIES = 1500

OTHER_RANDOMNESS = "Your randomness does not come from rng, so no seed can repeat it. Use rng."


def watch(function: Function, n: int, size: int, rng: np.random.Generator) -> np.ndarray | str:
    """Many answers as a table, or the first thing that is plainly wrong with them."""
    twin = copy.deepcopy(rng)
    answers = [np.array(function(n, size, rng)) for _ in range(TRIES)]
    if any(answer.ndim != 1 for answer in answers):
        return "something other than a flat list or array"
    if len(lengths := {len(answer) for answer in answers}) > 1:
        return "answers of different lengths"
    if lengths != {size}:
        return f"answers of length {lengths.pop()}"
    table = np.array(answers)
    if table.dtype.kind not in "iu":
        return "values that are not integers"
    if table.min() < 0 or table.max() >= n:
        return f"numbers outside 0 to {n - 1}"
    if any(list(function(n, size, twin)) != list(answer) for answer in answers[:50]):
        return "other answers from the same seed"
    return table


def even(tally: Counter, n_outcomes: int) -> bool:
    """Could equal chances have given this tally? A fair one fails once in a million times."""
    counts = np.array([*tally.values(), *[0] * (n_outcomes - len(tally))])
    misfit = np.sum((counts - counts.mean()) ** 2) / counts.mean()
    return n_outcomes == 1 or bool(chdtrc(n_outcomes - 1, misfit) > 1e-6)


def with_rng(*cases: tuple[int, int]) -> list[tuple[int, int, np.random.Generator]]:
    return [(*case, np.random.default_rng(seed)) for seed, case in enumerate(cases)]
