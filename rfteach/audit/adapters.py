"""Trees and tables of each kind, as the plain arrays that `replay` takes. They are only read."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..node import Node
from .replay import Subset, Tree

Levels = Mapping[str, Sequence[Any]]  # by column; a column of numbers has no entry


def levels_of(table: pd.DataFrame) -> dict[str, list[Any]]:
    """The sorted levels of each column that does not hold numbers."""
    others = [name for name in table if table[name].dtype.kind not in "fiu"]
    return {name: sorted(set(table[name].dropna().tolist())) for name in others}


def encode(table: pd.DataFrame, levels: Levels) -> np.ndarray:
    """Numbers as they are; a level as its position, or -1 if it is new; NaN for missing."""
    X = np.empty(table.shape)
    for at, (name, column) in enumerate(table.items()):
        if name in levels:
            codes = pd.Index(levels[name], dtype=object).get_indexer(column.astype(object))
            X[:, at] = np.where(column.isna(), np.nan, codes)
        else:
            X[:, at] = column.to_numpy(float, na_value=np.nan)
    return X


def flatten(root: Node) -> tuple[list[Any], np.ndarray, np.ndarray]:
    """Linked nodes as a list, yes before no, with the positions of each one's two children."""
    nodes: list[Any] = []
    links: list[list[int]] = []
    waiting = [(root, [-1], 0)]  # a node, its parent's links, and which of them it is
    while waiting:
        node, parent_links, side = waiting.pop()
        parent_links[side] = len(nodes)
        nodes.append(node)
        links.append([-1, -1])
        if "column" in node:
            waiting += [(node["right"], links[-1], 1), (node["left"], links[-1], 0)]
    yes, no = np.transpose(links)
    return nodes, yes, no


def from_subject(root: Node) -> tuple[list[Node], Tree]:
    """A subject's tree: its nodes in order, and their arrays. Only the leaves state a value."""
    nodes, yes, no = flatten(root)
    feature = np.array([node.get("column", 0) for node in nodes])
    threshold = np.array([node.get("threshold", np.nan) for node in nodes])
    value = np.array([[np.nan if "column" in node else node["share"]] for node in nodes])
    missing_yes = np.zeros(len(nodes), bool)
    return nodes, Tree(feature, threshold, yes, no, missing_yes, stated={"value": value})


def from_nodes(root: Node, names: Sequence[str], levels: Levels) -> Tree:
    """A fitted tree, such as `tree.root_`, with all that its nodes state."""
    nodes, yes, no = flatten(root)
    feature, missing_yes = np.zeros(len(nodes), int), np.zeros(len(nodes), bool)
    threshold, margin = np.full((2, len(nodes)), np.nan)
    positions = {name: at for at, name in enumerate(names)}
    codes = {name: {level: at for at, level in enumerate(own)} for name, own in levels.items()}
    subsets = {}
    for at in np.flatnonzero(yes >= 0).tolist():
        question = nodes[at].question
        feature[at], missing_yes[at] = positions[question.feature], question.missing_left
        if question.kind == "<=":
            threshold[at], margin[at] = question.value, question.margin
        elif question.kind == "missing":
            threshold[at] = -np.inf
        else:
            named = [question.value] if question.kind == "is" else question.value
            named_codes = sorted(codes[question.feature][level] for level in named)
            subsets[at] = Subset(tuple(named_codes), negated=question.kind == "not in")
    facts = "draws", "rows", "value", "gain"
    stated = {fact: np.array([getattr(node, fact) for node in nodes], float) for fact in facts}
    return Tree(feature, threshold, yes, no, missing_yes, subsets, stated | {"margin": margin})


def from_arrays(arrays: Mapping[str, np.ndarray]) -> Tree:
    """One tree under the names of docs/formats.md. Give it places for the levels that it orders."""
    threshold, left = arrays["threshold"], arrays["left"].astype(np.int32)
    yes, no = (np.where(threshold == np.inf, -1, child) for child in (left, left + 1))
    asks_level = np.flatnonzero(arrays["is_level"])
    levels = zip(asks_level.tolist(), threshold[asks_level].astype(int).tolist(), strict=True)
    subsets = {node: Subset((level,)) for node, level in levels}
    stated = {"draws": arrays["draws"], "rows": arrays["rows"], "value": arrays["values"]}
    return Tree(arrays["feature"], threshold, yes, no, arrays["missing_left"], subsets, stated)


def from_scikit(tree: Any) -> Tree:
    """A scikit-learn estimator's `tree_`, of one target. Give it X rounded to float32."""
    stated = {
        "draws": tree.weighted_n_node_samples,
        "rows": tree.n_node_samples,
        "value": tree.value[:, 0],
    }
    yes, no, missing_yes = tree.children_left, tree.children_right, tree.missing_go_to_left != 0
    return Tree(tree.feature, tree.threshold, yes, no, missing_yes, stated=stated)
