"""The behaviour checks' own tables and arithmetic. Nothing here calls the code under audit."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import scipy

from ..node import Node
from .adapters import from_subject
from .protocol import Grown
from .replay import leaves as leaves_reached
from .replay import members

CLOSE = 1e-9  # numbers that differ only by rounding
ROUNDING = f"{CLOSE:g}, for rounding"
RARE = 1e-6  # a statistical check objects to what chance would do less often than this
BY_CHANCE = "chance would do worse at least once in a million runs"


def sample(seed: int, rows: int = 60, columns: int = 3) -> tuple[np.ndarray, np.ndarray]:
    """Noisy labels that follow the first two columns.

    A column has six values, unevenly spaced and exact in any floating-point type.
    """
    rng = np.random.default_rng(seed)
    ranks = rng.integers(6, size=(rows, columns))
    lean = ranks[:, :2].sum(axis=1) + rng.normal(0, 2, rows)
    return ranks.astype(float) ** 2, (lean > np.median(lean)).astype(int)


class Visit(NamedTuple):
    """A node, with the draws that reach it."""

    node: Node
    depth: int
    X: np.ndarray
    y: np.ndarray


def visit(root: Node, X: np.ndarray, y: np.ndarray) -> Iterator[Visit]:
    """Send these rows down a tree."""
    nodes, tree = from_subject(root)
    depths = {at: depth for depth, layer in enumerate(tree.layers) for at in layer.tolist()}
    for at, rows in enumerate(members(tree, X)):
        yield Visit(nodes[at], depths[at], X[rows], y[rows])


def replay(forest: Grown, X: np.ndarray, y: np.ndarray) -> list[Visit]:
    """Send each bag down its tree: every node of the forest."""
    return [
        at
        for tree, bag in zip(forest.trees, forest.bags, strict=True)
        for at in visit(tree, X.repeat(bag, axis=0), y.repeat(bag))
    ]


def splits(visits: list[Visit]) -> list[tuple[int, float, Visit]]:
    """The nodes that ask a question, each after its column and threshold."""
    return [(at.node["column"], at.node["threshold"], at) for at in visits if "column" in at.node]


def leaves(visits: list[Visit]) -> list[Visit]:
    """The nodes that ask none."""
    return [at for at in visits if "column" not in at.node]


def deepest(trees: Sequence[Node]) -> int:
    """The most questions that any of these trees can ask of a row."""
    return max(len(from_subject(root)[1].layers) - 1 for root in trees)


def stored_shares(root: Node, X: np.ndarray) -> np.ndarray:
    """For each row, what its leaf stores."""
    _, tree = from_subject(root)
    return tree.stated["value"][leaves_reached(tree, X), 0]


def leaf_shares(root: Node, bag: np.ndarray, X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """For each row, the share of events among the draws in its leaf."""
    leaf = leaves_reached(from_subject(root)[1], X)
    events, draws = np.bincount(leaf, bag * y), np.bincount(leaf, bag)
    return events[leaf] / np.maximum(1, draws[leaf])


def gain(y: np.ndarray, yes: np.ndarray) -> float:
    """The fall in mean * (1 - mean), the page's impurity."""
    parts = [(1, y), (-1, y[yes]), (-1, y[~yes])]
    return sum(sign * p.sum() * (1 - p.mean()) for sign, p in parts if len(p)) / len(y)


def midpoints(column: np.ndarray) -> list[float]:
    """Halfway between each pair of neighbouring distinct values."""
    return [(lower + upper) / 2 for lower, upper in pairwise(sorted(set(column)))]


def allowed(at: Visit, min_leaf: int) -> dict[tuple[int, float], float]:
    """The gain of every (feature, threshold) that leaves enough draws on both sides."""
    return {
        (feature, cut): gain(at.y, column <= cut)
        for feature, column in enumerate(at.X.T)
        for cut in midpoints(column)
        if min_leaf <= np.sum(column <= cut) <= len(column) - min_leaf
    }


def earned(visits: list[Visit], columns: int) -> np.ndarray:
    """Draws times gain, summed for each column."""
    total = np.zeros(columns)
    for feature, threshold, at in splits(visits):
        total[feature] += len(at.y) * gain(at.y, at.X[:, feature] <= threshold)
    return total


def pairs_won(y: np.ndarray, scores: np.ndarray) -> float:
    """ROC AUC, by comparing every event with every non-event."""
    return float(np.mean(np.sign(scores[y == 1, None] - scores[y == 0]) + 1) / 2)


def gap(seen: object, expected: object) -> float:
    """The largest difference. It is infinite where only one side has a number."""
    a, b = np.asarray(seen, dtype=float), np.asarray(expected, dtype=float)
    if a.shape != b.shape:
        raise ValueError(f"the subject gave an array of shape {a.shape}, not {b.shape}")
    differences = np.where(np.isnan(a) & np.isnan(b), 0, np.abs(a - b))
    return float(np.max(np.where(np.isnan(differences), np.inf, differences)))


def matches(seen: object, expected: np.ndarray) -> int:
    """How many entries agree, but for rounding."""
    pairs = zip(np.asarray(seen, dtype=float), expected, strict=True)
    return sum(gap(a, b) <= CLOSE for a, b in pairs)


def fits(counts: np.ndarray, chances: np.ndarray) -> bool:
    """Could chance have given these counts? A chi-squared test; a chance of 0 allows none."""
    possible = chances > 0
    if counts[~possible].any():
        return False
    seen, expected = counts[possible], counts.sum() * chances[possible]
    return len(expected) == 1 or bool(scipy.stats.chisquare(seen, expected).pvalue > RARE)
