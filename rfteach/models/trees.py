"""Grown trees, laid end to end in flat arrays, and what can be asked of them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..steps.growing import Node
from ..steps.importance import impurity_importance
from ..steps.questions import Question
from . import walker
from .columns import Columns

# What a row needs on its way down. `left` counts from the tree's root, and the right child
# comes next. A leaf is its own left child; "is it missing?" has the threshold -inf.
NODE = np.dtype(
    [("threshold", "f8"), ("left", "u4"), ("feature", "u2")]
    + [(flag, "?") for flag in ("missing_left", "is_level")],
    align=True,
)
# What only a reader needs, kept apart so that more nodes fit in the processor's cache.
FACT = np.dtype([("gain", "f8"), ("margin", "f8"), ("draws", "u4"), ("rows", "u4")], align=True)
BLOCK = 4096  # rows a call: they stay in the cache, and Ctrl-C is heard between calls


def read_only(array: np.ndarray) -> np.ndarray:
    """A read-only view. numba would compile again for each mix of writable and read-only."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


@dataclass(frozen=True, repr=False, eq=False)
class Trees:
    """One or more trees. Tree t is entries `starts[t]` up to `starts[t + 1]` of each array."""

    nodes: np.ndarray
    facts: np.ndarray
    values: np.ndarray  # nodes by classes: shares, or the mean as the only column
    starts: np.ndarray
    n_features: int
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
        return Trees(*arrays, self.n_features, self.unit)

    @property
    def is_leaf(self) -> np.ndarray:
        """True for each node that asks nothing."""
        return self.nodes["threshold"] == np.inf

    def mean(self, X: np.ndarray) -> np.ndarray:
        """The mean over the trees of each encoded row's leaf value: rows by classes."""
        X = self._checked(X)
        arrays = read_only(self.nodes), read_only(self.values), read_only(self.starts)
        total = np.zeros((len(X), self.values.shape[1]))
        leaves = np.empty(min(len(X), BLOCK), np.uint32)
        for first in range(0, len(X), BLOCK):
            rows = np.arange(first, min(first + BLOCK, len(X)))
            walker.add_leaves(*arrays, X, rows, leaves, total[first:])
        total /= len(self)
        return total

    def leaves(self, tree: int, X: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """The leaf, counted from that tree's root, that each row (or each of `rows`) reaches."""
        X = self._checked(X)
        rows = np.arange(len(X)) if rows is None else np.array(rows, np.int64, ndmin=1)
        if rows.ndim != 1 or (len(rows) and not 0 <= rows.min() <= rows.max() < len(X)):
            raise ValueError(f"rows must be a flat list of numbers from 0 to {len(X) - 1}")
        leaves = np.empty(len(rows), np.uint32)
        walker.find_leaves(read_only(self[tree].nodes), X, rows, leaves)
        return leaves

    def scores(self, tree: int, X: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """What one tree says of each row (or each of `rows`): rows by classes."""
        return self[tree].values.take(self.leaves(tree, X, rows), axis=0)

    def with_values(self, values: np.ndarray) -> "Trees":
        """The same questions with other values in the nodes."""
        if values.ndim != 2 or len(values) != len(self.nodes):
            raise ValueError(f"values must have a row for each of the {len(self.nodes)} nodes")
        return replace(self, values=np.ascontiguousarray(values, float))

    def importances(self) -> np.ndarray:
        """Each feature's share of all the gain. Leaves gain nothing, so they may stay in."""
        draws, gains = self.facts["draws"], self.facts["gain"]
        return impurity_importance(self.nodes["feature"], draws, gains, self.n_features)

    def root(self, tree: int, columns: Columns) -> Node:
        """One tree as the textbook's linked nodes, with names and levels put back."""
        one = self[tree]
        linked = [
            Node(draws, value, gain=gain * self.unit * self.unit, rows=rows)
            for (gain, _, draws, rows), value in zip(one.facts.tolist(), one.values, strict=True)
        ]
        for at in np.flatnonzero(~one.is_leaf):
            threshold, left, feature, missing_left, is_level = one.nodes[at].item()
            name, margin = columns.names[feature], float(one.facts["margin"][at])
            if is_level:
                question = Question(name, "is", columns.levels[name][int(threshold)], missing_left)
            elif threshold == -np.inf:
                question = Question(name, "missing", missing_left=True)
            else:
                question = Question(name, "<=", threshold, missing_left, margin)
            linked[at].question, linked[at].children = question, (linked[left], linked[left + 1])
        return linked[0]

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Plain arrays by name, for a file."""
        fields = {name: a[name] for a in (self.nodes, self.facts) for name in a.dtype.names or ()}
        return {**fields, "values": self.values, "starts": self.starts, "unit": np.array(self.unit)}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], n_features: int) -> "Trees":
        """Trees from `to_arrays`, refused unless every walk stays inside them and ends."""

        def need(condition: object, what: str) -> None:
            if not condition:
                raise ValueError(f"The trees are inconsistent: {what}")

        def get(name: str, dtype: object, ndim: int) -> np.ndarray:
            need(name in arrays, f"{name!r} is missing")
            array = arrays[name]
            need(array.dtype == dtype and array.ndim == ndim, f"{name!r} has the wrong type")
            return array

        values, starts, unit = get("values", "f8", 2), get("starts", "i8", 1), get("unit", "f8", 0)
        need(values.size and np.isfinite(values).all(), "'values' must be finite")
        need(len(starts) > 1 and starts[0] == 0 and starts[-1] == len(values), "'starts' is off")
        need((starts[1:] > starts[:-1]).all(), "'starts' must rise")
        nodes, facts = np.empty(len(values), NODE), np.empty(len(values), FACT)
        for records in (nodes, facts):
            for name in records.dtype.names or ():
                field = get(name, records.dtype[name], 1)
                need(len(field) == len(values), f"{name!r} has the wrong length")
                records[name] = field != 0 if field.dtype == bool else field
        trees = cls(nodes, facts, values, starts, n_features, float(unit))
        need(nodes["feature"].max() < n_features, "a node asks about a column that is not there")
        need(not np.isnan(nodes["threshold"]).any(), "a threshold is not a number")
        for one in map(trees.__getitem__, range(len(trees))):
            at, left = np.arange(len(one.nodes)), one.nodes["left"]
            stays = (left == at) & one.nodes["missing_left"] & ~one.nodes["is_level"]
            descends = (left > at) & (left < len(at) - 1)
            need(np.where(one.is_leaf, stays, descends).all(), "a node's children are out of place")
        return trees

    def _checked(self, X: np.ndarray) -> np.ndarray:
        if X.ndim != 2 or X.shape[1] != self.n_features or X.dtype != float:
            raise ValueError(f"X must be encoded: float64, with {self.n_features} columns")
        return read_only(X)
