"""From a threshold on the places of ordered levels back to a question about the levels."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..node import Node, Question

# A column's levels and their places, with one more place at the end for any other level.
Order = tuple[Sequence[Any], np.ndarray]


def name_levels(root: Node, feature: str, order: Order) -> None:
    """Turn each threshold on this feature's places into a question about its levels.

    It names only levels that can reach the node, and the side that an unseen level does not take.
    """
    levels, places = order
    unseen = len(levels)
    waiting = [(root, np.arange(len(places)))]  # a node, and the codes that can reach it
    while waiting:
        node, codes = waiting.pop()
        question, sides = node.question, (codes, codes)
        if question and question.feature == feature and question.kind == "<=":
            left = places[codes] <= question.value
            yes, no = sides = codes[left], codes[~left]
            negated = unseen in yes
            named = tuple(levels[code] for code in (no if negated else yes))
            subset = Question(feature, "not in" if negated else "in", named, question.missing_left)
            node.divide(subset, *node.children)
        waiting.extend(zip(node.children, sides, strict=False))
