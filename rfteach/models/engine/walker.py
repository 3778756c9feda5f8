"""Send rows down trees, quickly. `arrays.py` checks every shape and index first.

One row's steps must wait for each other, but different rows' need not. So a group of rows
takes each step together, with no branch for the processor to guess.
Where a tree has put levels in order, their places stand in for their codes while it is walked.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uint64

from .compiler import kernel, part, read_only
from .orders import Orders

GROUP = 128  # rows that walk together
STRIDE = 6  # steps between looks at who has arrived; a leaf sends a row back to itself
FEW_CLASSES = 7  # so short a loop is quicker outside the loop over the rows
# A cell of the table that holds a level, and the entry of `Orders.places` that has its place.
LEVEL = np.dtype([("cell", "u8"), ("entry", "u4"), ("code", "i4")])


class Forest(NamedTuple):
    """The arrays of `arrays.Trees`, read-only."""

    nodes: np.ndarray
    starts: np.ndarray
    orders: Orders
    values: np.ndarray  # the nodes' values, end to end
    value_classes: np.ndarray  # if they are sparse, the class of each; otherwise empty
    value_starts: np.ndarray  # and where each node's begin


class Rows(NamedTuple):
    """Rows of a table. Row i's value of a feature is `cells[offsets[i] + feature * step]`."""

    cells: np.ndarray
    offsets: np.ndarray
    step: int  # 1, unless the table lies column after column
    plain: bool  # promises no "is it this level?" and no missing values, which is quicker


def walk(
    forest: Forest,
    trees: np.ndarray,
    X: np.ndarray,
    rows: np.ndarray | None,
    plain: bool,
    total: np.ndarray,
) -> np.ndarray:
    """Add to each row's `total` its leaf's value in each tree. Returns its leaf in the last tree.

    Args:
        forest: All the trees.
        trees: The numbers of those to walk.
        X: An encoded table. If the forest has orders, it is written on and then put back, so it
            must be the caller's own.
        rows: The numbers of the rows to send down. None sends all, by `sift`.
        plain: As in `Rows`.
        total: Those rows by classes. With no columns, nothing is added.
    """
    if rows is None:
        cells, offsets, step = X.flatten("F"), np.arange(len(X)), len(X)
    else:
        cells, offsets, step = X.reshape(-1), rows * X.shape[1], 1
    n_ordered = len(forest.orders.columns)
    sent = Rows(read_only(cells), offsets.astype(np.uint64), step, plain)
    leaves, levels = np.empty(len(offsets), np.uint64), np.empty(len(offsets) * n_ordered, LEVEL)
    writable, scratch = cells if n_ordered else np.empty(0), np.empty((3, GROUP), np.uint64)
    walk_trees(forest, trees, sent, writable, total, leaves, levels, scratch)
    return leaves


@kernel
def walk_trees(
    forest: Forest,
    trees: np.ndarray,
    rows: Rows,
    writable: np.ndarray,
    total: np.ndarray,
    leaves: np.ndarray,
    levels: np.ndarray,
    scratch: np.ndarray,
) -> None:
    """The compiled part of `walk`."""
    n_levels = list_levels(forest.orders, rows, levels)
    for tree in trees:
        root, places = forest.starts[tree], forest.orders.places[tree]
        for i in range(n_levels):
            writable[levels[i].cell] = places[levels[i].entry]
        nodes = forest.nodes[root : forest.starts[tree + 1]]
        for first in range(0, len(leaves), GROUP):
            own = slice(first, first + GROUP)
            group = Rows(rows.cells, rows.offsets[own], rows.step, rows.plain)
            if rows.step == 1:
                descend(nodes, group, leaves[own], scratch)
            else:
                sift(nodes, group, leaves[own])
            if total.shape[1]:
                add_values(forest, uint64(root), leaves[own], total[own])
    for i in range(n_levels):
        writable[levels[i].cell] = levels[i].code


@part
def list_levels(orders: Orders, rows: Rows, levels: np.ndarray) -> int:
    """List the cells that hold a level of an ordered column. Returns how many there are."""
    n_levels = uint64(0)
    for offset in rows.offsets:
        for k, column in enumerate(orders.columns):
            start, unseen = orders.starts[k], orders.starts[k + 1] - orders.starts[k] - 1
            level, cell = levels[n_levels], offset + uint64(column * rows.step)
            code = rows.cells[cell]
            level.cell, level.code = cell, int64(code) if 0 <= code < unseen else -1
            level.entry = start + (unseen if level.code < 0 else level.code)
            n_levels += uint64(not np.isnan(code))  # a missing value stays as it is
    return n_levels


@part
def descend(nodes: np.ndarray, rows: Rows, leaves: np.ndarray, scratch: np.ndarray) -> None:
    """Take a group of rows from the root to their `leaves`."""
    for i in range(uint64(len(leaves))):
        leaves[i] = child(nodes[0], rows, rows.offsets[i])
    stride(nodes, rows, rows.offsets, leaves, STRIDE - 1)
    who, at, offsets, n_walking = scratch[0], scratch[1], scratch[2], uint64(0)
    for i in range(uint64(len(leaves))):
        who[n_walking] = i
        n_walking += uint64(nodes[leaves[i]].left != leaves[i])
    for i in range(n_walking):
        at[i], offsets[i] = leaves[who[i]], rows.offsets[who[i]]
    while n_walking:
        stride(nodes, rows, offsets, at[:n_walking], STRIDE)
        kept = uint64(0)  # the rows that are not yet in a leaf move to the front
        for i in range(n_walking):
            leaves[who[i]] = here = at[i]
            at[kept], who[kept], offsets[kept] = here, who[i], offsets[i]
            kept += uint64(nodes[here].left != here)
        n_walking = kept


@part
def stride(
    nodes: np.ndarray, rows: Rows, offsets: np.ndarray, at: np.ndarray, n_steps: int
) -> None:
    """Move each row on from the node that it is `at`."""
    for _ in range(n_steps):
        for i in range(uint64(len(at))):  # unsigned, to spare a test for a negative index
            at[i] = child(nodes[at[i]], rows, offsets[i])


@part
def child(node: np.record, rows: Rows, offset: int) -> int:
    """Where this node sends the row that starts at `offset`."""
    x = rows.cells[offset + node["feature"]]
    return node["left"] + says_no(x, node["threshold"], node["goes_right"], rows.plain)


@part
def sift(nodes: np.ndarray, rows: Rows, at: np.ndarray) -> None:
    """What `descend` does, for small trees: ask every row every question, parents first.

    That is more work, but a processor compares several neighbouring values in one instruction.
    """
    at[:] = 0
    for here in range(uint64(len(nodes))):
        node = nodes[here]
        threshold, goes_right, to_left = node.threshold, node.goes_right, node.left - here
        if to_left:  # or it is a leaf
            column = rows.cells[int64(rows.offsets[0]) + node.feature * rows.step :]
            for i in range(uint64(len(at))):
                move = to_left + says_no(column[i], threshold, goes_right, rows.plain)
                at[i] += uint64(at[i] == here) * move


@part
def says_no(x: float, threshold: float, goes_right: int, plain: bool) -> int:
    """1 if this value goes to the right child, and 0 if to the left."""
    if plain:
        return uint64(not x <= threshold)  # compiles shorter than >
    case = (x <= threshold) + 2 * (x >= threshold)  # 0 if missing, 1 below, 2 above, 3 equal
    return uint64(goes_right >> case & 1)


@part
def add_values(forest: Forest, root: int, leaves: np.ndarray, sums: np.ndarray) -> None:
    """Add each leaf's value to its row's sums."""
    n_rows, n_classes = uint64(len(leaves)), uint64(sums.shape[1])
    if len(forest.value_classes):
        for i in range(n_rows):
            leaf = root + leaves[i]
            only = forest.nodes[leaf].only
            if only:  # spares three trips to memory
                sums[i, only - 1] += 1
            else:
                for k in range(forest.value_starts[leaf], forest.value_starts[leaf + uint64(1)]):
                    sums[i, forest.value_classes[k]] += forest.values[k]
        return
    values = forest.values[root * n_classes :]
    if n_classes <= FEW_CLASSES:
        for c in range(n_classes):
            for i in range(n_rows):
                sums[i, c] += values[leaves[i] * n_classes + c]
    else:
        for i in range(n_rows):
            first = leaves[i] * n_classes
            for c in range(n_classes):
                sums[i, c] += values[first + c]
