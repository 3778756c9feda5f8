"""Grown trees, laid end to end in flat arrays, and what can be asked of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...node import Node, Question
from ...steps.importance import impurity_importance
from ..columns import Columns
from ..level_names import Order, name_levels
from . import walker
from .nodes import ABOVE, BELOW, FACT, MISSING, NODE
from .orders import Orders

BLOCK_BYTES = 2**18  # of rows, which stay in the cache while every tree is walked


def read_only(array: np.ndarray) -> np.ndarray:
    """A read-only view. numba would compile again for each mix of writable and read-only."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


def _need(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(f"The trees are inconsistent: {what}")


def _only(values: np.ndarray) -> np.ndarray:
    """The field `only` for nodes with these values."""
    top = values.argmax(axis=1)
    pure = (values.max(axis=1) == 1) & (np.count_nonzero(values, axis=1) == 1)
    return np.where(pure & (top < 255), top + 1, 0)


@dataclass(frozen=True, repr=False, eq=False)
class Trees:
    """One or more trees. Tree t is entries `starts[t]` up to `starts[t + 1]` of each array."""

    nodes: np.ndarray
    facts: np.ndarray
    values: np.ndarray  # nodes by classes: shares, or the mean as the only column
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

    def mean(self, X: np.ndarray) -> np.ndarray:
        """The mean over the trees of each encoded row's leaf value: rows by classes."""
        X = self._checked(X)
        arrays = read_only(self.nodes), read_only(self.values), read_only(self.starts)
        total, scratch = np.zeros((len(X), self.values.shape[1])), walker.make_scratch()
        # Large trees take larger blocks: then it is the tree that is dear to fetch again.
        tree_bytes = (self.nodes.nbytes + self.values.nbytes) // len(self)
        block_bytes, row_bytes = max(BLOCK_BYTES, 8 * tree_bytes), 8 * self.n_features
        size = max(walker.GROUP, block_bytes // row_bytes)
        orders = Orders(*map(read_only, self.orders))
        for first in range(0, len(X), size):
            block = X[first : first + size]
            plain = self._plain and not np.isnan(block).any()
            placed = block.copy() if len(orders.columns) else np.empty((0, 0))
            walker.add_leaves(*arrays, orders, block, placed, plain, total[first:], scratch)
        total /= len(self)
        return total

    @cached_property
    def _plain(self) -> bool:
        return not self.is_level.any()

    def leaves(self, tree: int, X: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """The leaf, counted from that tree's root, that each row (or each of `rows`) reaches."""
        X = self._checked(X)
        rows = np.arange(len(X)) if rows is None else np.array(rows, np.int64, ndmin=1)
        if rows.ndim != 1 or (len(rows) and not 0 <= rows.min() <= rows.max() < len(X)):
            raise ValueError(f"rows must be a flat list of numbers from 0 to {len(X) - 1}")
        one, leaves = self[tree], np.empty(len(rows), np.uint32)
        nodes, orders = read_only(one.nodes), Orders(*map(read_only, one.orders))
        placed = np.empty((walker.GROUP, self.n_features))
        walker.find_leaves(nodes, orders, X, rows, placed, leaves, walker.make_scratch())
        return leaves

    def scores(self, tree: int, X: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """One tree's scores for each row (or each of `rows`): rows by classes."""
        return self[tree].values.take(self.leaves(tree, X, rows), axis=0)

    def with_values(self, values: np.ndarray) -> "Trees":
        """The same questions with other values in the nodes."""
        if values.ndim != 2 or len(values) != len(self.nodes):
            raise ValueError(f"values must have a row for each of the {len(self.nodes)} nodes")
        nodes, values = self.nodes.copy(), np.ascontiguousarray(values, float)
        nodes["only"] = _only(values)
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
        linked = [
            Node(draws=draws, share=value, gain=gain * self.unit * self.unit, rows=rows)
            for (gain, _, draws, rows), value in zip(one.facts.tolist(), one.values, strict=True)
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

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Plain arrays by name, for a file."""
        return {
            **{name: self.nodes[name] for name in ("threshold", "left", "feature")},
            "missing_left": self.nodes["goes_right"] & MISSING == 0,
            "is_level": self.is_level,
            **{name: self.facts[name] for name in FACT.names or ()},
            "values": self.values,
            "starts": self.starts,
            **{f"order_{name}": array for name, array in self.orders._asdict().items()},
            "unit": np.array(self.unit),
        }

    @classmethod
    def from_arrays(
        cls, arrays: Mapping[str, np.ndarray], n_features: int, version: int = 2
    ) -> "Trees":
        """Trees from `to_arrays`, refused unless every walk stays inside them and ends.

        Version 1 has no orders, so each level's place is its code.
        """

        def get(name: str, dtype: object, ndim: int) -> np.ndarray:
            _need(name in arrays, f"{name!r} is missing")
            array = arrays[name]
            _need(array.dtype == dtype and array.ndim == ndim, f"{name!r} has the wrong type")
            return array

        values, starts, unit = get("values", "f8", 2), get("starts", "i8", 1), get("unit", "f8", 0)
        _need(values.size and np.isfinite(values).all(), "'values' must be finite")
        _need(len(starts) > 1 and starts[0] == 0 and starts[-1] == len(values), "'starts' is off")
        _need((starts[1:] > starts[:-1]).all(), "'starts' must rise")

        def field(name: str, dtype: object) -> np.ndarray:
            _need(len(get(name, dtype, 1)) == len(values), f"{name!r} has the wrong length")
            return arrays[name]

        nodes, facts = np.empty(len(values), NODE), np.empty(len(values), FACT)
        for name in ("threshold", "left", "feature"):
            nodes[name] = field(name, NODE[name])
        for name in FACT.names or ():
            facts[name] = field(name, FACT[name])
        missing_right, is_level = ~field("missing_left", bool), field("is_level", bool)
        asks = nodes["threshold"] != np.inf
        nodes["goes_right"] = MISSING * missing_right + BELOW * is_level + ABOVE * asks
        nodes["only"] = _only(values)
        orders = Orders.of([{}] * (len(starts) - 1))
        if version > 1:
            orders = Orders(
                get("order_columns", "i8", 1),
                get("order_starts", "i8", 1),
                get("order_places", "u4", 2),
            )
        trees = cls(nodes, facts, values, starts, n_features, orders, float(unit))
        trees._check_orders()
        _need(nodes["feature"].max() < n_features, "a node asks about a column that is not there")
        _need(not np.isnan(nodes["threshold"]).any(), "a threshold is not a number")
        for one in map(trees.__getitem__, range(len(trees))):
            at, left = np.arange(len(one.nodes)), one.nodes["left"]
            stays = (left == at) & (one.nodes["goes_right"] == 0)
            descends = (left > at) & (left < len(at) - 1)
            _need(
                np.where(one.is_leaf, stays, descends).all(), "a node's children are out of place"
            )
        return trees

    def _check_orders(self) -> None:
        columns, starts, places = self.orders
        _need(((columns >= 0) & (columns < self.n_features)).all(), "an order has no column")
        _need((columns[1:] > columns[:-1]).all(), "'order_columns' must rise")
        _need(len(starts) == len(columns) + 1 and starts[0] == 0, "'order_starts' is off")
        _need((starts[1:] > starts[:-1]).all(), "'order_starts' must rise")
        _need(places.shape == (len(self), starts[-1]), "'order_places' has the wrong shape")
        sizes = np.diff(starts)
        _need((places < np.repeat(sizes, sizes)).all(), "a level's place is outside its order")

    def check_levels(self, n_levels: Sequence[int]) -> None:
        """Refuse trees that do not fit columns with this many levels; 0 is for numbers."""
        counts = np.array(n_levels)
        columns, starts, _ = self.orders
        _need((np.diff(starts) <= counts[columns] + 1).all(), "an order does not fit its column")
        _need(counts[columns].all(), "numbers are ordered as levels")
        for tree in range(len(self)):
            one = self[tree]
            feature, threshold = one.nodes["feature"], one.nodes["threshold"]
            ordered = np.isin(feature, list(self.orders.of_tree(tree)))
            known = (threshold >= 0) & (threshold < counts[feature])
            is_code = known & (threshold == np.floor(threshold)) & ~ordered
            _need(is_code[one.is_level].all(), "a level is not there")
            cuts_levels = np.isfinite(threshold) & ~one.is_level & (counts[feature] > 0)
            _need((known & ordered)[cuts_levels].all(), "levels are compared without an order")

    def _checked(self, X: np.ndarray) -> np.ndarray:
        if X.ndim != 2 or X.shape[1] != self.n_features or X.dtype != float:
            raise ValueError(f"X must be encoded: float64, with {self.n_features} columns")
        return read_only(X)
