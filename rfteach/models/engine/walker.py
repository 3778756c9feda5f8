"""Send rows down trees, quickly. `arrays.py` checks every shape and index first.

One row's steps must wait for each other, but different rows' need not. So a group of rows
takes each step together, with no branch for the processor to guess.
Where a tree has put levels in order, it walks a copy of the rows with places instead of codes.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uint64

from .compiler import kernel, part
from .orders import Orders

GROUP = 128  # rows that walk together
STRIDE = 6  # steps between looks at who has arrived; a leaf sends a row back to itself
# Of a walking row: its node, its place in the group, where it starts in X, and its leaf.
AT, WHO, OFFSET, LEAF = range(4)


class LeafValues(NamedTuple):
    """The nodes' values, end to end. If sparse, a node's are from its start to the next node's."""

    numbers: np.ndarray
    classes: np.ndarray  # empty, unless sparse
    starts: np.ndarray


def make_scratch() -> np.ndarray:
    """Working memory: those four numbers, for each row of a group."""
    return np.empty((4, GROUP), np.uint64)


@part
def place_levels(orders: Orders, tree: int, X: np.ndarray, placed: np.ndarray) -> None:
    """Write into `placed` this tree's place for each level in X, which may be the same array."""
    for k in range(len(orders.columns)):
        column = uint64(orders.columns[k])
        places = orders.places[tree, orders.starts[k] : orders.starts[k + 1]]
        unseen = len(places) - 1
        for i in range(len(X)):
            code = X[i, column]
            place = places[uint64(int64(code) if 0 <= code < unseen else unseen)]
            placed[i, column] = code if np.isnan(code) else place


@part
def descend(
    nodes: np.ndarray, X: np.ndarray, walking: int, plain: bool, scratch: np.ndarray
) -> None:
    """Find the leaves of a group of rows. `plain` promises no "is" and no missing values."""
    at, who, offset, leaves = scratch[AT], scratch[WHO], scratch[OFFSET], scratch[LEAF]
    for i in range(walking):
        at[i], who[i] = 0, i
    while walking:
        for _ in range(STRIDE):
            for i in range(walking):
                node = nodes[at[i]]
                x = X[0, offset[i] + uint64(node.feature)]  # X's rows lie end to end
                if plain:
                    at[i] = node.left + (x > node.threshold)
                else:  # 0 if missing, 1 if below, 2 if above, 3 if equal
                    case = (x <= node.threshold) + 2 * (x >= node.threshold)
                    at[i] = node.left + (node.goes_right >> case & 1)
        kept = uint64(0)  # the rows that are not yet in a leaf move to the front
        for i in range(walking):
            leaves[who[i]] = here = at[i]
            at[kept], who[kept], offset[kept] = here, who[i], offset[i]
            kept += uint64(nodes[here].left != here)
        walking = int64(kept)


@kernel
def find_leaves(
    nodes: np.ndarray,
    orders: Orders,
    X: np.ndarray,
    rows: np.ndarray,
    placed: np.ndarray,
    leaves: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """The leaf of one tree that each of these rows reaches. `placed` has room for a group."""
    copied = len(orders.columns) > 0
    for first in range(0, len(rows), GROUP):
        group, found = rows[first : first + GROUP], leaves[first:]
        for i in range(len(group)):
            scratch[OFFSET, i] = (i if copied else group[i]) * X.shape[1]
        if copied:
            for i in range(len(group)):
                for column in range(X.shape[1]):
                    placed[i, column] = X[group[i], column]
            place_levels(orders, 0, placed[: len(group)], placed)
        descend(nodes, placed if copied else X, len(group), False, scratch)
        for i in range(len(group)):
            found[i] = scratch[LEAF, i]


@part
def add_values(
    nodes: np.ndarray, root: int, leaves: np.ndarray, values: LeafValues, sums: np.ndarray
) -> None:
    """Add each leaf's value to its row's sums."""
    n_classes = uint64(sums.shape[1])
    if len(values.classes):
        for i in range(len(leaves)):
            leaf = root + leaves[i]
            only = nodes[leaf].only
            if only:  # spares three trips to memory
                sums[i, only - 1] += 1
            else:
                for k in range(values.starts[leaf], values.starts[leaf + uint64(1)]):
                    sums[i, values.classes[k]] += values.numbers[k]
    elif n_classes <= 4:  # so short a loop is quicker on the outside
        for c in range(n_classes):
            for i in range(len(leaves)):
                sums[i, c] += values.numbers[(root + leaves[i]) * n_classes + c]
    else:
        for i in range(len(leaves)):
            first = (root + leaves[i]) * n_classes
            for c in range(n_classes):
                sums[i, c] += values.numbers[first + c]


@kernel
def add_leaves(
    nodes: np.ndarray,
    values: LeafValues,
    starts: np.ndarray,
    orders: Orders,
    scratch: np.ndarray,
    trees: np.ndarray,
    X: np.ndarray,
    rows: np.ndarray,
    placed: np.ndarray,
    plain: bool,
    total: np.ndarray,
) -> None:
    """Add to the total of each of these rows the value of its leaf in each of these trees.

    `placed` is a copy of X to write on, unless there are no orders.
    """
    walked = placed if len(orders.columns) else X
    for tree in trees:
        place_levels(orders, tree, X, placed)
        for first in range(0, len(rows), GROUP):
            group = rows[first : first + GROUP]
            for i in range(len(group)):
                scratch[OFFSET, i] = group[i] * X.shape[1]
            descend(nodes[starts[tree] :], walked, len(group), plain, scratch)
            leaves = scratch[LEAF][: len(group)]
            add_values(nodes, uint64(starts[tree]), leaves, values, total[first:])
