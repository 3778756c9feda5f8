"""The order in which each tree puts a column's levels, as the walker reads it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

TreeOrders = Mapping[int, np.ndarray]  # by column, what `level_orders.order_levels` gave one tree


class Orders(NamedTuple):
    """The places of the levels of `columns[i]` are `places[tree, starts[i] : starts[i + 1]]`.

    The last of them is for any other level. A tree that does not order the column has 0, 1, 2, ...
    there, and a column that no tree orders is left out: a level's place is then its code.
    """

    columns: np.ndarray
    starts: np.ndarray
    places: np.ndarray

    @classmethod
    def of(cls, trees: Sequence[TreeOrders]) -> "Orders":
        """Lay out these trees' orders."""
        sizes = {column: len(places) for tree in trees for column, places in tree.items()}
        columns = sorted(sizes)
        starts = np.cumsum([0, *(sizes[column] for column in columns)], dtype=np.int64)
        places = np.empty((len(trees), starts[-1]), np.uint32)
        for column, start, end in zip(columns, starts[:-1], starts[1:], strict=True):
            identity = np.arange(end - start)
            for row, tree in zip(places, trees, strict=True):
                row[start:end] = tree.get(column, identity)
        return cls(np.array(columns, np.int64), starts, places)

    def of_tree(self, tree: int) -> dict[int, np.ndarray]:
        """By column, the places of the levels that this tree orders."""
        spans = zip(self.columns.tolist(), self.starts[:-1], self.starts[1:], strict=True)
        every = {column: self.places[tree, start:end] for column, start, end in spans}
        return {column: own for column, own in every.items() if (own != np.arange(len(own))).any()}
