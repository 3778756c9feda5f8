"""Trees as plain arrays for a file, and the checks that make it safe to walk them again."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse

from .arrays import Trees, only_class
from .nodes import ABOVE, BELOW, FACT, MISSING, NODE
from .orders import Orders


def _need(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(f"The trees are inconsistent: {what}")


def to_arrays(trees: Trees) -> dict[str, np.ndarray]:
    """Plain arrays by name, for a file."""
    values = {"values": trees.values}
    if not isinstance(trees.values, np.ndarray):
        values = {
            "shares": trees.values.data,
            "share_classes": trees.values.indices.astype(np.int32, copy=False),
            "share_starts": trees.values.indptr.astype(np.int64),
            "n_classes": np.array(trees.values.shape[1], np.int64),
        }
    return {
        **{name: trees.nodes[name] for name in ("threshold", "left", "feature")},
        "missing_left": trees.nodes["goes_right"] & MISSING == 0,
        "is_level": trees.is_level,
        **{name: trees.facts[name] for name in FACT.names or ()},
        **values,
        "starts": trees.starts,
        **{f"order_{name}": array for name, array in trees.orders._asdict().items()},
        "unit": np.array(trees.unit),
    }


def from_arrays(arrays: Mapping[str, np.ndarray], n_features: int, version: int = 2) -> Trees:
    """Trees from `to_arrays`, refused unless every walk stays inside them and ends.

    Version 1 has no orders, so each level's place is its code.
    """

    def get(name: str, dtype: object, ndim: int) -> np.ndarray:
        _need(name in arrays, f"{name!r} is missing")
        array = arrays[name]
        _need(array.dtype == dtype and array.ndim == ndim, f"{name!r} has the wrong type")
        return array

    if "shares" in arrays:
        numbers, ends = get("shares", "f8", 1), get("share_starts", "i8", 1)
        shape = len(ends) - 1, int(get("n_classes", "i8", 0))
        values = sparse.csr_array((numbers, get("share_classes", "i4", 1), ends), shape)
        values.check_format(full_check=True)  # that every index is in range
    else:
        values = numbers = get("values", "f8", 2)
    starts, unit, n_nodes = get("starts", "i8", 1), get("unit", "f8", 0), values.shape[0]
    _need(numbers.size and np.isfinite(numbers).all(), "'values' must be finite")
    _need(len(starts) > 1 and starts[0] == 0 and starts[-1] == n_nodes, "'starts' is off")
    _need((starts[1:] > starts[:-1]).all(), "'starts' must rise")

    def field(name: str, dtype: object) -> np.ndarray:
        _need(len(get(name, dtype, 1)) == n_nodes, f"{name!r} has the wrong length")
        return arrays[name]

    nodes, facts = np.empty(n_nodes, NODE), np.empty(n_nodes, FACT)
    for records in nodes, facts:
        for name in set(records.dtype.names or ()) - {"goes_right", "only"}:
            records[name] = field(name, records.dtype[name])
    missing_right, is_level = ~field("missing_left", bool), field("is_level", bool)
    threshold, left = arrays["threshold"], arrays["left"]
    asks, cases = threshold != np.inf, np.array([MISSING, BELOW, ABOVE], np.uint8)
    goes_right = cases[0] * missing_right + cases[1] * is_level + cases[2] * asks
    nodes["goes_right"], nodes["only"] = goes_right, only_class(values)
    orders = Orders.of([{}] * (len(starts) - 1))
    if version > 1:
        orders = Orders(
            get("order_columns", "i8", 1),
            get("order_starts", "i8", 1),
            get("order_places", "u4", 2),
        )
    trees = Trees(nodes, facts, values, starts, n_features, orders, float(unit))
    _check_orders(trees)
    _need(arrays["feature"].max() < n_features, "a node asks about a column that is not there")
    _need(not np.isnan(threshold).any(), "a threshold is not a number")
    for own in map(slice, starts[:-1], starts[1:]):
        at = np.arange(own.stop - own.start, dtype=np.uint32)
        stays = (left[own] == at) & (goes_right[own] == 0)
        descends = asks[own] & (left[own] > at) & (left[own] < len(at) - 1)
        _need((stays | descends).all(), "a node's children are out of place")
    return trees


def _check_orders(trees: Trees) -> None:
    columns, starts, places = trees.orders
    _need(((columns >= 0) & (columns < trees.n_features)).all(), "an order has no column")
    _need((columns[1:] > columns[:-1]).all(), "'order_columns' must rise")
    _need(len(starts) == len(columns) + 1 and starts[0] == 0, "'order_starts' is off")
    _need((starts[1:] > starts[:-1]).all(), "'order_starts' must rise")
    _need(places.shape == (len(trees), starts[-1]), "'order_places' has the wrong shape")
    sizes = np.diff(starts)
    _need((places < np.repeat(sizes, sizes)).all(), "a level's place is outside its order")


def check_levels(trees: Trees, n_levels: Sequence[int]) -> None:
    """Refuse trees that do not fit columns with this many levels; 0 is for numbers."""
    counts = np.array(n_levels)
    columns, starts, places = trees.orders
    _need((np.diff(starts) <= counts[columns] + 1).all(), "an order does not fit its column")
    _need(counts[columns].all(), "numbers are ordered as levels")
    ordered = np.zeros((len(trees), len(counts)), bool)
    for column, start, end in zip(columns, starts[:-1], starts[1:], strict=True):
        ordered[:, column] = (places[:, start:end] != np.arange(end - start)).any(axis=1)
    is_level, has_levels = trees.is_level, (counts > 0).take(trees.nodes["feature"])
    at = np.flatnonzero(is_level | (has_levels & np.isfinite(trees.nodes["threshold"])))
    is_level, feature, threshold = (
        is_level[at],
        trees.nodes["feature"][at],
        trees.nodes["threshold"][at],
    )
    in_order = ordered[np.searchsorted(trees.starts, at, side="right") - 1, feature]
    known = (threshold >= 0) & (threshold < counts[feature])
    is_code = known & (threshold == np.floor(threshold)) & ~in_order
    _need(is_code[is_level].all(), "a level is not there")
    _need((known & in_order)[~is_level].all(), "levels are compared without an order")
