"""Send rows down trees, quickly. `trees.py` checks every shape and index first.

One row's steps must wait for each other, but different rows' need not. So a group of rows
takes each step together, with no branch for the processor to guess.
"""

import numpy as np
from numba import int64, uint64

from .compiler import kernel, part

GROUP = 128  # rows that walk together
STRIDE = 6  # steps between looks at who has arrived; a leaf sends a row back to itself


def make_scratch() -> np.ndarray:
    """For each walking row: its node, its place in the group, where it starts in X, its leaf."""
    return np.empty((4, GROUP), np.uint64)


@part
def descend(
    nodes: np.ndarray, X: np.ndarray, walking: int, plain: bool, scratch: np.ndarray
) -> None:
    """Find the leaves of a group of rows. `plain` promises no levels and no missing values."""
    at, who, offset, leaves = scratch[0], scratch[1], scratch[2], scratch[3]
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
        kept = uint64(0)
        for i in range(walking):
            leaves[who[i]] = here = at[i]
            at[kept], who[kept], offset[kept] = here, who[i], offset[i]
            kept += uint64(nodes[here].left != here)
        walking = int64(kept)


@kernel
def find_leaves(
    nodes: np.ndarray, X: np.ndarray, rows: np.ndarray, leaves: np.ndarray, scratch: np.ndarray
) -> None:
    """The leaf of one tree that each of these rows reaches."""
    for first in range(0, len(rows), GROUP):
        group, found = rows[first : first + GROUP], leaves[first:]
        for i in range(len(group)):
            scratch[2, i] = group[i] * X.shape[1]
        descend(nodes, X, len(group), False, scratch)
        for i in range(len(group)):
            found[i] = scratch[3, i]


@kernel
def add_leaves(
    nodes: np.ndarray,
    values: np.ndarray,
    starts: np.ndarray,
    X: np.ndarray,
    plain: bool,
    total: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """Add to each row's total the value of its leaf in every tree."""
    leaves, n_classes = scratch[3], total.shape[1]
    for tree in range(len(starts) - 1):
        own_nodes, own_values = nodes[starts[tree] :], values[starts[tree] :]
        for first in range(0, len(X), GROUP):
            size, sums = min(GROUP, len(X) - first), total[first:]
            for i in range(size):
                scratch[2, i] = (first + i) * X.shape[1]
            descend(own_nodes, X, size, plain, scratch)
            if n_classes <= 4:
                for c in range(n_classes):
                    for i in range(size):
                        sums[i, c] += own_values[leaves[i], c]
                continue
            for i in range(size):
                only = own_nodes[leaves[i]].only
                if only:  # spares fetching a long row of zeros
                    sums[i, only - 1] += 1
                else:
                    for c in range(n_classes):
                        sums[i, c] += own_values[leaves[i], c]
