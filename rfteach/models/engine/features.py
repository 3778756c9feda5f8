"""Draw the features that a node will try, and spare it those that cannot divide its rows."""

from typing import NamedTuple

import numpy as np
from numba import int64

from .compiler import part
from .records import Data, Ordered, Scratch
from .unusual import drop_constant


class Column(NamedTuple):
    """A feature as one tree sees it. Levels that the tree has put in order count as numbers."""

    ranks: np.ndarray
    n_ranks: int
    is_level: bool  # whether the tree asks "is it this level?"


@part
def column_of(feature: int, data: Data, ordered: Ordered) -> Column:
    """The table's own ranks, or the tree's."""
    order = ordered.which[feature]
    if order < 0:
        return Column(data.ranks[feature], data.n_ranks[feature], data.is_level[feature])
    return Column(ordered.ranks[order], data.n_ranks[feature], False)


@part
def varies(rows: np.ndarray, ranks: np.ndarray) -> bool:
    """Whether these rows have two different ranks."""
    first = ranks[rows[0]]
    for i in range(len(rows)):  # noqa: SIM110 (numba has no generators)
        if ranks[rows[i]] != first:
            return True
    return False


@part
def draw_features(
    rows: np.ndarray, data: Data, ordered: Ordered, n_tried: int, s: Scratch
) -> tuple[int, int]:
    """Fill `s.drawn` as `steps.sampling.features_to_try` does.

    Returns where those that are worth trying start and end in it.
    """
    n_features, n_drawn, n_constant = len(s.deck), 0, 0
    while n_drawn < n_features and (n_drawn < n_tried or n_constant == n_drawn):
        j = n_drawn + int(np.random.random() * (n_features - n_drawn))
        feature = s.drawn[n_drawn] = int64(s.deck[j])
        s.deck[j] = s.deck[n_drawn]
        if n_constant == n_drawn and not varies(rows, column_of(feature, data, ordered).ranks):
            n_constant += 1
        n_drawn += 1
    for i in range(n_drawn):  # only these cards are out of place
        s.deck[i], s.deck[s.drawn[i]] = i, s.drawn[i]
    if data.unusual.shape[1]:
        return n_constant, drop_constant(rows, n_constant, n_drawn, data, s)
    return n_constant, n_drawn
