"""Exercises of the lesson on gain."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...steps.impurity import gini
from ...steps.splits import best_split, first_best, gain, gini_gain
from ...steps.sweeps import running_split
from ..checker import Exercise, arrays
from ..random_cases import classes, numbers, sides, words

POST = {
    "parent gini": 0.48,
    "history gain": 0.48,
    "age left gini": 0.34,
    "age right gini": 0,
    "age gain": 0.276,
    "worst gain": 0.016,
}


def corrections() -> dict[str, float]:
    left = 1 - (1 / 3) ** 2 - (2 / 3) ** 2
    return {
        "age left gini": left,
        "age gain": 0.48 - 3 / 5 * left,
        "worst gain": 0.48 - (3 / 5 * left + 2 / 5 * 0.5),
    }


def _weighted(weight: Callable[[float], float], labels: np.ndarray, goes_left: np.ndarray) -> float:
    """The gain if each child's share were replaced by `weight(share)`."""
    children = goes_left, ~goes_left
    return gini(labels) - sum(weight(side.mean()) * gini(labels[side]) for side in children)


def _search(flaw: str, values: np.ndarray, labels: np.ndarray, min_leaf: int = 1) -> object:
    """`best_split` with one flaw."""
    ordered = values if flaw == "unsorted" else np.unique(values)
    cuts = ordered[:-1] if flaw == "on a value" else (ordered[:-1] + ordered[1:]) / 2
    least = {"no limit": 1, "strict limit": min_leaf + 1}.get(flaw, min_leaf)
    found = [
        (cut, gini_gain(labels, values <= cut))
        for cut in cuts[:: -1 if flaw == "last tie" else 1]
        if least <= np.sum(values <= cut) <= len(values) - least
    ]
    best = max(found, key=lambda pair: round(pair[1], 12), default=None)
    if best and flaw == "swapped":
        return best[::-1]
    return None if best and flaw == "needs gain" and best[1] == 0 else best


def _verdicts(function: Callable[[], dict[str, float]]) -> dict[str, str]:
    """Whether each figure that an answer alters is now right, to three places."""
    truth, verdicts = POST | corrections(), {}
    for name, value in function().items():
        figure = round(float(value), 3)
        if name not in POST:
            verdicts[name] = "no such name"
        elif figure == POST[name]:
            continue
        elif figure == round(truth[name], 3):
            verdicts[name] = "right"
        else:
            verdicts[name] = "too few places" if figure == round(truth[name], 2) else "wrong"
    return verdicts


def _rough(*names: str) -> Callable[[], dict[str, float]]:
    return lambda: corrections() | {name: round(corrections()[name], 2) for name in names}


def _only(*names: str) -> Callable[[], dict[str, float]]:
    return lambda: {name: corrections()[name] for name in names}


def _off(name: str) -> Callable[[], dict[str, float]]:
    return lambda: corrections() | {name: 1.0}


def random_column(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, int]:
    """A case for `best_split`, with no tie for the best gain, which rounding might settle."""
    while True:
        labels, min_leaf = classes(rng, 4), int(rng.integers(1, 4))
        values = numbers(rng, len(labels))
        if _search("", values, labels, min_leaf) == _search("last tie", values, labels, min_leaf):
            return values, labels, min_leaf


THRESHOLD_CASES = arrays(
    ([1.0, 3.0], [0, 1], 1),
    ([5.0, 5.0], [0, 1], 1),
    ([1.0, 8.0, 2.0], [0, 1, 0], 1),
    ([1.0, 2.0, 3.0], [1, 0, 0], 2),
    ([1.0, 2.0, 3.0, 4.0], [0, 1, 1, 0], 1),
    ([1.0, 1.0, 2.0, 2.0], [0, 1, 0, 1], 1),
    ([24.0, 45.0, 29.0, 52.0, 31.0], [0, 0, 1, 0, 1], 1),
    ([1.0, 2.0, 3.0, 4.0, 5.0, 6.0], [1, 0, 0, 0, 0, 0], 2),
    ([1.0, 2.0, 3.0, 4.0, 5.0, 6.0], [0, 0, 0, 0, 0, 1], 3),
)

EXERCISES = [
    Exercise(
        gain,
        cases=[
            (np.array(labels.split()), np.array([side == "L" for side in letters]))
            for labels, letters in (
                ("No Yes", "LR"),
                ("No Yes No", "LLR"),
                ("No Yes No Yes", "LLRR"),
                ("No No Yes No Yes", "RRLRR"),
                ("a b b c c c a", "LLLRRRR"),
            )
        ],
        random_case=lambda rng: (labels := words(rng), sides(rng, len(labels))),
        edge_cases=[(np.array(["No", "Yes"]), np.full(2, all_left)) for all_left in (True, False)],
        equivalents=[gini_gain],
        hint="The children are labels[goes_left] and labels[~goes_left]. Multiply each one's "
        "rf.gini by len(child) / len(labels), and take both from the Gini of all the labels.",
        mistakes={
            partial(_weighted, lambda share: 1): (
                "You added the children's Ginis as they are. Weight each by its share of the rows."
            ),
            partial(_weighted, lambda share: 0.5): (
                "That plain average lets a tiny child count as much as a large one. Weight each by "
                "its share of the rows."
            ),
            partial(_weighted, lambda share: 1 - share): (
                "The weights are swapped: each child takes its own share of the rows."
            ),
            lambda labels, goes_left: gini(labels) - gain(labels, goes_left): (
                "That is the impurity that remains. Take it from the parent's Gini."
            ),
            lambda labels, goes_left: -gain(labels, goes_left): (
                "The sign is reversed: gain is before minus after."
            ),
            partial(_weighted, lambda share: share): (
                "Nearly. An empty child has no Gini, so leave it out of the sum."
            ),
        },
    ),
    Exercise(
        best_split,
        helpers=[first_best],
        cases=THRESHOLD_CASES,
        random_case=random_column,
        equivalents=[running_split],
        hint="np.unique(values) sorts the values and drops repeats. For each midpoint, make the "
        "mask values <= threshold, skip it if either side has fewer than min_leaf rows, and "
        "remember the best so far, starting from None.",
        mistakes={
            partial(_search, flaw): message
            for flaw, message in {
                "on a value": "Your threshold sits on a value. Put it midway to the next one.",
                "unsorted": "Your midpoints join neighbouring rows. Sort the values first.",
                "no limit": "You ignore min_leaf. Skip a threshold that leaves a side too small.",
                "strict limit": "A side with exactly min_leaf rows is allowed.",
                "last tie": "Among equal gains you keep the last. Keep the first: use >, not >=.",
                "needs gain": "A gain of 0 is still an answer. Start from None, not from 0.",
                "swapped": "Return the threshold first, then its gain.",
            }.items()
        },
    ),
    Exercise(
        corrections,
        cases=[()],
        observe=_verdicts,
        hint="Find each question in the table of all fifteen. Age under 40 makes the same groups "
        "as age <= 38, and the worst question is the last. Give three decimal places.",
        mistakes={
            _rough(*corrections()): "All three found, but to two decimal places. Give three.",
            _rough("age left gini", "age gain"): "Give the two for age to three decimal places.",
            _only(): "These are still the post's figures. Put your own where they disagree.",
            _only("age left gini"): "That is one. Which gain was worked out from it?",
            _only("age gain"): "That is one. Which child's Gini led the post astray?",
            _only("worst gain"): "That is one. Now check the question about age.",
            _only("age left gini", "age gain"): "Two found. The third is off in its third decimal.",
            _only("age left gini", "worst gain"): "Two found. A wrong Gini makes a wrong gain.",
            _only("age gain", "worst gain"): "Two found. Now check the children of the age split.",
            _off("age left gini"): "Age under 40: one No and two Yes. Give three places.",
            _off("age gain"): "Check the gain for age. Do not round the Gini before using it.",
            _off("worst gain"): "The worst question is the table's last. Give three places.",
        },
    ),
]
