"""Send rows down trees, quickly. `trees.py` checks every shape and index first."""

import numpy as np
from numba import uint64

from .compiler import kernel, part

GROUP = 16  # rows that walk together: while one waits for memory, the others move


@part
def descend(nodes: np.ndarray, X: np.ndarray, rows: np.ndarray, at: np.ndarray) -> None:
    """Set `at` to the leaves that these rows reach. A leaf sends every row back to itself."""
    for i in range(len(rows)):
        at[i] = 0
    moved = True
    while moved:
        moved = False
        for i in range(len(rows)):
            node = nodes[at[i]]
            x = X[uint64(rows[i]), node.feature]
            yes = (x == node.threshold) | ((x < node.threshold) & (not node.is_level))
            yes |= np.isnan(x) & node.missing_left
            child = node.left + (not yes)
            moved |= child != at[i]
            at[i] = child


@kernel
def find_leaves(nodes: np.ndarray, X: np.ndarray, rows: np.ndarray, leaves: np.ndarray) -> None:
    """The leaf of one tree that each of these rows reaches."""
    for first in range(0, len(rows), GROUP):
        descend(nodes, X, rows[first : first + GROUP], leaves[first : first + GROUP])


@kernel
def add_leaves(
    nodes: np.ndarray,
    values: np.ndarray,
    starts: np.ndarray,
    X: np.ndarray,
    rows: np.ndarray,
    leaves: np.ndarray,
    total: np.ndarray,
) -> None:
    """Add to each row's total the value of its leaf in every tree."""
    for tree in range(len(starts) - 1):
        find_leaves(nodes[starts[tree] :], X, rows, leaves)
        own = values[starts[tree] :]
        for i in range(len(rows)):
            for c in range(total.shape[1]):
                total[i, c] += own[leaves[i], c]
