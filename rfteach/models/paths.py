"""The nodes that rows pass through, found by climbing from their leaves to the root."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from .engine.arrays import Trees, dense


def climb(tree: Trees, matrix: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each step up one tree: the rows still climbing, their nodes, and those nodes' parents."""
    asks = np.flatnonzero(~tree.is_leaf)
    left, parent_of = tree.nodes["left"][asks], np.zeros(len(tree.nodes), np.intp)
    parent_of[left] = parent_of[left + 1] = asks
    rows, nodes = np.arange(len(matrix)), tree.leaves(0, matrix)
    while (climbing := nodes > 0).any():
        rows, nodes = rows[climbing], nodes[climbing]
        parents = parent_of[nodes]
        yield rows, nodes, parents
        nodes = parents


def visits(tree: Trees, matrix: np.ndarray) -> sparse.csr_matrix:
    """Rows by the nodes of one tree, with 1 where the row passes through the node."""
    n_rows = len(matrix)
    at_root = np.arange(n_rows), np.zeros(n_rows, np.intp)
    below_root = [(rows, nodes) for rows, nodes, _ in climb(tree, matrix)]
    rows, nodes = np.concatenate([at_root, *below_root], axis=1)
    ones = np.ones(len(rows), np.intp)
    return sparse.csr_matrix((ones, (rows, nodes)), shape=(n_rows, len(tree.nodes)))


def contributions(trees: Trees, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The roots' mean value, and what each column adds to it: rows by columns by classes."""
    n_rows, n_columns = matrix.shape
    total = np.zeros((n_rows * n_columns, trees.values.shape[1]))  # one index is quicker than two
    for index in range(len(trees)):
        tree = trees[index]
        values = dense(tree.values)
        for rows, nodes, parents in climb(tree, matrix):
            change = values.take(nodes, axis=0) - values.take(parents, axis=0)
            cells = rows * n_columns + tree.nodes["feature"][parents]
            total[cells] = total.take(cells, axis=0) + change
    base = dense(trees.values[trees.starts[:-1]]).mean(axis=0)
    return base, total.reshape(n_rows, n_columns, -1) / len(trees)
