"""A tree: ask the best question, then do the same on each side."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from ..node import Node


def must_stop(y: np.ndarray, depth: int, max_depth: int | None, min_leaf: int) -> bool:
    """Deep enough, too few draws for two leaves, or pure."""
    return depth == max_depth or len(y) < 2 * min_leaf or bool(np.all(y == y[0]))


def goes_left(node: dict, values: Any) -> Any:
    """Whether these values of the node's column answer it with yes."""
    return node["question"].ask(values) if "question" in node else values <= node["threshold"]


def grow(
    X: np.ndarray,
    y: np.ndarray,
    find_question: Callable,
    max_depth: int | None,
    min_leaf: int,
    depth: int = 0,
) -> Node:
    """Divide the rows by the question that `find_question` picks, until a node must stop."""
    node = Node(draws=len(y), share=y.mean(axis=0))
    found = None if must_stop(y, depth, max_depth, min_leaf) else find_question(X, y, min_leaf)
    if found is not None:
        node.update(zip(["column", "threshold", "question"], found, strict=False))
        yes = goes_left(node, X[:, node["column"]])
        node["left"] = grow(X[yes], y[yes], find_question, max_depth, min_leaf, depth + 1)
        node["right"] = grow(X[~yes], y[~yes], find_question, max_depth, min_leaf, depth + 1)
    return node


def path(node: Node, row: Any) -> list[Node]:
    """The nodes that one row passes, from the root to its leaf."""
    nodes = [node]
    while "column" in node:
        node = node["left"] if goes_left(node, row[node["column"]]) else node["right"]
        nodes.append(node)
    return nodes


def leaf_share(node: Node, row: Any) -> Any:
    """The "share" of the leaf that this row reaches."""
    return path(node, row)[-1]["share"]


def descend(node: Node, columns: Any, rows: np.ndarray) -> Iterator[tuple[Node, np.ndarray]]:
    """Send many rows down at once: each node, with those of `rows` that reach it."""
    yield node, rows
    if "column" in node:
        yes = goes_left(node, columns[node["column"]][rows])
        yield from descend(node["left"], columns, rows[yes])
        yield from descend(node["right"], columns, rows[~yes])


def predict(root: Node, columns: Mapping[Any, np.ndarray]) -> np.ndarray:
    """The share of the leaf that each row reaches. `columns` has the table by column."""
    n_rows = len(next(iter(columns.values())))
    shares = np.empty((n_rows, *np.shape(root["share"])))
    for node, rows in descend(root, columns, np.arange(n_rows)):
        if "column" not in node:
            shares[rows] = node["share"]
    return shares
