"""Grown trees, laid end to end in flat arrays, and what can be asked of them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import TypeAlias

import numpy as np
from scipy import sparse

from ...node import Node, Question
from ...steps.importance import impurity_importance
from ..columns import Columns
from ..level_names import Order, name_levels
from . import walker
from .compiler import read_only
from .nodes import BELOW, MISSING
from .orders import Orders

BLOCK_BYTES = 2**18  # of rows, which stay in the cache while every tree is walked
SMALL_TREE = 64  # nodes; `walker.sift` is the quicker for fewer

# Nodes by classes: shares, or the mean as the only column. Sparse, where nearly all shares are 0.
Values: TypeAlias = np.ndarray | sparse.csr_array


def dense(values: Values) -> np.ndarray:
    """Values with their zeros written out."""
    return values if isinstance(values, np.ndarray) else values.toarray()


def only_class(values: Values) -> np.ndarray:
    """The field `only` for nodes with these values. The walker reads it only of sparse ones."""
    if isinstance(values, np.ndarray):
        return np.zeros(len(values), np.uint8)
    first = values.indptr[:-1].clip(max=values.nnz - 1)
    label = values.indices[first]
    pure = (np.diff(values.indptr) == 1) & (values.data[first] == 1)
    return np.where(pure & (label < 255), label + 1, 0)


@dataclass(frozen=True, repr=False, eq=False)
class Trees:
    """One or more trees. Tree t is entries `starts[t]` up to `starts[t + 1]` of each array."""

    nodes: np.ndarray
    facts: np.ndarray
    values: Values
    starts: np.ndarray
    n_features: int
    orders: Orders
    unit: float = 1.0  # gains are counted in this unit squared, so that they cannot overflow

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, which: int | slice) -> "Trees":
        """One tree, or a run of them, without a copy."""
        chosen = range(len(self))[which]
        run = range(chosen, chosen + 1) if isinstance(chosen, int) else chosen
        if not run or run.step != 1:
            raise ValueError("A slice of trees must hold at least one, and skip none")
        own = slice(self.starts[run.start], self.starts[run.stop])
        starts = self.starts[run.start : run.stop + 1] - own.start
        arrays = self.nodes[own], self.facts[own], self.values[own], starts
        orders = self.orders._replace(places=self.orders.places[run.start : run.stop])
        return Trees(*arrays, self.n_features, orders, self.unit)

    @property
    def is_leaf(self) -> np.ndarray:
        """True for each node that asks nothing."""
        return self.nodes["threshold"] == np.inf

    @property
    def is_level(self) -> np.ndarray:
        """True for each node that asks "is it this level?"."""
        return self.nodes["goes_right"] & BELOW != 0

    @property
    def nbytes(self) -> int:
        """The memory that the nodes take."""
        return sum(array.nbytes for array in (self.nodes, self.facts, *self._value_arrays))

    def mean(self, X: np.ndarray) -> np.ndarray:
        """The mean over the trees of each encoded row's leaf value: rows by classes."""
        X = self._checked(X)
        total, every_tree = np.zeros((len(X), self.values.shape[1])), np.arange(len(self))
        # Large trees take larger blocks: then it is the tree that is dear to fetch again.
        block_bytes = max(BLOCK_BYTES, 16 * self.nodes.nbytes // len(self))
        size, walk = max(walker.GROUP, block_bytes // (8 * self.n_features)), self._walker()
        # In a very wide table, looking for gaps would take longer than allowing for them.
        may_be_plain = self._plain and self.n_features < 8 * len(self)
        # Sifting costs each row about as much for a column as for a dozen nodes.
        sifts = len(self.nodes) + 12 * self.n_features < SMALL_TREE * len(self)
        for first in range(0, len(X), size):
            block = X[first : first + size]
            plain = may_be_plain and not np.isnan(block).any()
            rows = None if sifts and len(block) >= walker.GROUP else np.arange(len(block))
            own = block.copy() if len(self.orders.columns) else block
            walk(every_tree, own, rows, plain, total[first:])
        total /= len(self)
        return total

    def means_with(self, X: np.ndarray) -> Callable[[int], Callable[[np.ndarray], np.ndarray]]:
        """`means_with(X)(column)(values)` is the `mean` of X with that column shuffled to `values`.

        Only the trees that ask about the column are walked again, by the rows that changed.
        """
        X = self._checked(X).copy()
        unchanged, walk = self.mean(X), self._walker()
        plain = self._plain and not np.isnan(X).any()
        asks = np.zeros((self.n_features, len(self)), bool)
        tree_of_node = np.arange(len(self)).repeat(np.diff(self.starts))
        asks[self.nodes["feature"][~self.is_leaf], tree_of_node[~self.is_leaf]] = True

        def part(trees: np.ndarray, rows: np.ndarray) -> np.ndarray:
            total = np.zeros((len(rows), unchanged.shape[1]))
            walk(trees, X, rows, plain, total)
            return total / len(self)

        def for_column(column: int) -> Callable[[np.ndarray], np.ndarray]:
            trees, before = np.flatnonzero(asks[column]), X[:, column].copy()
            other_trees = unchanged - part(trees, np.arange(len(X)))

            def means(values: np.ndarray) -> np.ndarray:
                rows, result = np.flatnonzero(values != before), unchanged.copy()
                X[:, column] = values
                result[rows] = other_trees[rows] + part(trees, rows)
                X[:, column] = before
                return result

            return means

        return for_column

    def _walker(self) -> Callable[..., np.ndarray]:
        """`walker.walk`, with these trees already given."""
        nodes, starts, *values = map(read_only, (self.nodes, self.starts, *self._value_arrays))
        orders = Orders(*map(read_only, self.orders))
        return partial(walker.walk, walker.Forest(nodes, starts, orders, *values))

    @property
    def _value_arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        if isinstance(self.values, np.ndarray):
            return self.values.ravel(), np.empty(0, np.int32), np.empty(0, np.int32)
        return self.values.data, self.values.indices, self.values.indptr

    @cached_property
    def _plain(self) -> bool:
        return not self.is_level.any()

    def leaves(self, tree: int, X: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """The leaf, counted from that tree's root, that each row (or each of `rows`) reaches."""
        X = self._checked(X)
        rows = np.arange(len(X)) if rows is None else np.array(rows, np.int64, ndmin=1)
        if rows.ndim != 1 or (len(rows) and not 0 <= rows.min() <= rows.max() < len(X)):
            raise ValueError(f"rows must be a flat list of numbers from 0 to {len(X) - 1}")
        walk, trees = self._walker(), np.array([range(len(self))[tree]])
        leaves, no_total = np.empty(len(rows), np.uint32), np.empty((len(rows), 0))
        size = max(walker.GROUP, 4 * BLOCK_BYTES // (8 * self.n_features))
        for first in range(0, len(rows), size):
            block, own = X, rows[first : first + size]
            if len(self.orders.columns):  # so as to copy only these rows
                block, own = X.take(own, axis=0), np.arange(len(own))
            leaves[first : first + size] = walk(trees, block, own, False, no_total)
        return leaves

    def scores(self, tree: int, X: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """One tree's scores for each row (or each of `rows`): rows by classes."""
        nodes = self.starts[:-1][tree] + self.leaves(tree, X, rows)
        if isinstance(self.values, np.ndarray):
            return self.values.take(nodes, axis=0)
        return self.values[nodes].toarray()

    def map_values(self, change: Callable[[np.ndarray], np.ndarray]) -> "Trees":
        """The same questions, with `change(values)` in the nodes. Each node keeps its row."""
        if isinstance(self.values, np.ndarray):
            values = np.ascontiguousarray(change(self.values), float)
        else:  # a tree at a time, as all the zeros might not fit in memory
            changed = (change(dense(self[tree].values)) for tree in range(len(self)))
            values = sparse.vstack([sparse.csr_array(own, dtype=float) for own in changed], "csr")
        if values.ndim != 2 or values.shape[0] != len(self.nodes):
            raise ValueError(f"values must have a row for each of the {len(self.nodes)} nodes")
        nodes = self.nodes.copy()
        nodes["only"] = only_class(values)
        return replace(self, nodes=nodes, values=values)

    def renumbered(self, columns: np.ndarray) -> "Trees":
        """The same trees for a table in which their column i stands at `columns[i]`."""
        nodes, by_tree = self.nodes.copy(), map(self.orders.of_tree, range(len(self)))
        nodes["feature"] = columns[nodes["feature"]]
        orders = [{int(columns[i]): places for i, places in own.items()} for own in by_tree]
        return replace(self, nodes=nodes, orders=Orders.of(orders))

    def importances(self) -> np.ndarray:
        """Each feature's share of all the gain. Leaves gain nothing, so they may stay in."""
        draws, gains = self.facts["draws"], self.facts["gain"]
        return impurity_importance(self.nodes["feature"], draws, gains, self.n_features)

    def level_orders(self, tree: int, columns: Columns) -> dict[str, Order]:
        """By name, the columns that this tree orders: their levels, and those levels' places."""
        named = {columns.names[i]: places for i, places in self.orders.of_tree(tree).items()}
        return {name: (columns.levels[name][: len(p) - 1], p) for name, p in named.items()}

    def root(self, tree: int, columns: Columns) -> Node:
        """One tree as the textbook's linked nodes, with names and levels put back."""
        one = self[tree]
        values = dense(one.values)
        linked = [
            Node(draws=draws, share=value, gain=gain * self.unit * self.unit, rows=rows)
            for (gain, _, draws, rows), value in zip(one.facts.tolist(), values, strict=True)
        ]
        for at in np.flatnonzero(~one.is_leaf):
            threshold, left, feature, goes_right, _ = one.nodes[at].item()
            missing_left = not goes_right & MISSING
            name, margin = columns.names[feature], float(one.facts["margin"][at])
            if goes_right & BELOW:
                question = Question(name, "is", columns.levels[name][int(threshold)], missing_left)
            elif threshold == -np.inf:
                question = Question(name, "missing", missing_left=True)
            else:
                question = Question(name, "<=", threshold, missing_left, margin)
            linked[at].divide(question, linked[left], linked[left + 1])
        for name, order in self.level_orders(tree, columns).items():
            name_levels(linked[0], name, order)
        return linked[0]

    def _checked(self, X: np.ndarray) -> np.ndarray:
        if X.ndim != 2 or X.shape[1] != self.n_features or X.dtype != float:
            raise ValueError(f"X must be encoded: float64, with {self.n_features} columns")
        return read_only(X)
