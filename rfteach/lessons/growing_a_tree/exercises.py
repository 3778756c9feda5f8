"""Exercises of the lesson on growing a tree. A node is a dict, and y holds 0 and 1."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...node import Node
from ...steps.growing import grow, leaf_share, must_stop, path
from ...steps.splits import find_question
from ..checker import Exercise
from ..random_cases import numbers, sides


def _grow(
    flaw: str, X: np.ndarray, y: np.ndarray, find: Callable, limit: Any, leaf: int, depth: int = 0
) -> dict:
    """`grow` with one flaw."""
    node: dict = {"draws": len(y), "share": y.sum() if flaw == "count" else y.mean()}
    deep = depth >= limit if flaw == "no None" else depth - (flaw == "too deep") == limit
    small = len(y) < 2 * leaf + (flaw == "too small")
    if deep or small or (y.mean() in (0, 1) and flaw != "splits pure"):
        return node
    if (question := find(X, y, leaf)) is None and flaw != "no question":
        return node
    node["column"], node["threshold"] = question
    yes = (X[:, node["column"]] <= node["threshold"]) != (flaw == "swapped")
    for side, rows in (("left", yes), ("right", ~yes)):
        node[side] = _grow(
            flaw, X[rows], y[rows], find, limit, leaf, depth + (flaw != "same depth")
        )
    return node


def _walk(goes_left: Callable, node: dict, row: np.ndarray, steps: int = 99) -> float:
    while "column" in node and (steps := steps - 1) >= 0:
        node = node["left" if goes_left(row[node["column"]], node["threshold"]) else "right"]
    return node["share"]


def _case(rows: list, y: list[int], max_depth: int | None, min_leaf: int) -> tuple:
    X = np.array(rows, dtype=float).reshape(len(y), -1)
    return X, np.array(y), find_question, max_depth, min_leaf


_XOR = [[0, 0], [0, 1], [1, 0], [1, 1]]
_STUMP = grow(*_case([1, 3, 3], [0, 1, 0], 1, 1))
_DEEPER = grow(*_case(_XOR, [0, 1, 1, 0], None, 1))


def _random_table(rng: np.random.Generator) -> tuple:
    y = sides(rng, int(rng.integers(6, 21))).astype(int)
    n_columns, min_leaf = rng.integers(1, 4, 2).tolist()
    max_depth = [0, 1, 2, 3, 4, None, None][rng.integers(7)]
    return numbers(rng, len(y), n_columns), y, find_question, max_depth, min_leaf


def _random_walk(rng: np.random.Generator) -> tuple[dict, np.ndarray]:
    """A row, and a tree that is built upwards from its leaf, so that its path may be long."""
    row, events = numbers(rng, 3), rng.choice(101, rng.integers(2, 12), replace=False)
    node, *others = (Node(draws=100, share=count / 100) for count in events)
    for other in others:
        column, gap = int(rng.integers(3)), rng.choice([-2, -0.25, 0, 0.25, 2])
        left, right = (node, other) if gap >= 0 else (other, node)
        draws = left["draws"] + right["draws"]
        share = (left["draws"] * left["share"] + right["draws"] * right["share"]) / draws
        node = Node(draws=draws, share=round(share, 3), column=column)
        node.update(threshold=row[column] + gap, left=left, right=right)
    return node, row


EXERCISES = [
    Exercise(
        grow,
        helpers=[must_stop],
        cases=[
            _case([1, 2], [1, 1], 3, 1),
            _case([1, 2], [0, 1], 3, 1),
            _case([5, 5], [0, 1], 3, 1),
            _case([1, 2, 3], [0, 0, 1], 3, 2),
            _case(_XOR, [0, 1, 1, 0], 1, 1),
            _case(_XOR, [0, 1, 1, 0], None, 1),
            _case([1, 2, 3, 4, 5, 6, 7, 8], [1, 0, 0, 0, 0, 1, 1, 1], 3, 2),
            _case([1, 2, 3, 4, 5, 6], [0, 1, 0, 1, 0, 1], 2, 1),
        ],
        random_case=_random_table,
        n_random=20,
        hint='Start with node = {"draws": len(y), "share": y.mean()}, and return it as it is if '
        "a stopping rule applies. Otherwise make the mask X[:, column] <= threshold, and call "
        "grow on X[mask], y[mask] and on X[~mask], y[~mask], both with depth + 1.",
        mistakes={
            partial(_grow, flaw): message
            for flaw, message in {
                "splits pure": "You go on asking in a pure node. Stop when the share is 0 or 1.",
                "no question": "find_question may return None. That node is a leaf.",
                "same depth": "Your tree ignores max_depth. Test it, and pass depth + 1 down.",
                "too deep": "Your tree is one level too deep. Stop when depth equals max_depth.",
                "no None": "max_depth may be None, for no limit. depth == max_depth copes with it.",
                "too small": "A node with exactly 2 * min_leaf rows may still be split.",
                "swapped": "Your sides are swapped: rows at or below the threshold go left.",
                "count": "The share is the fraction of the labels that are 1, not their number.",
            }.items()
        },
    ),
    Exercise(
        leaf_share,
        helpers=[path],
        cases=[
            ({"draws": 4, "share": 0.25}, np.array([7.0])),
            *((_STUMP, np.array([x])) for x in (1.0, 3.0, 2.0)),
            *((_DEEPER, np.array(row, dtype=float)) for row in _XOR),
        ],
        random_case=_random_walk,
        hint='While "column" in node, compare row[node["column"]] with node["threshold"] and '
        'replace node by its "left" or its "right". Then return the share.',
        mistakes={
            partial(_walk, np.less): "A value equal to the threshold goes left: use <=.",
            partial(_walk, np.greater): "You turn the wrong way. Yes, at or below, goes left.",
            partial(_walk, np.less_equal, steps=1): "You ask only once. Go on until a leaf.",
            lambda node, row: node["share"]: "That is the root's share. Walk down to a leaf first.",
        },
    ),
]
