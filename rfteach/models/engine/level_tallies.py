"""Add up some bags' targets by level, for `level_orders.py`."""

from typing import NamedTuple

import numpy as np
from numba import uint64

from ...steps.levels import Tally, dot
from .compiler import kernel


class DistinctRows(NamedTuple):
    """The distinct rows of some bags. Tree t's are from `starts[t]` up to `starts[t + 1]`."""

    rows: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, in_bag: np.ndarray) -> "DistinctRows":
        """From an array of trees by rows that is true for them."""
        bags = [tree.nonzero()[0] for tree in in_bag]
        return cls(np.concatenate(bags).astype(np.uint32), np.cumsum([0, *map(len, bags)]))


@kernel
def count_classes(codes: np.ndarray, y: np.ndarray, bags: DistinctRows, counts: np.ndarray) -> None:
    """Count the rows into `counts`: trees by levels by classes."""
    for tree, own in enumerate(counts):
        for row in bags.rows[bags.starts[tree] : bags.starts[tree + 1]]:
            if codes[row] >= 0:
                own[uint64(codes[row]), uint64(y[row])] += 1


@kernel
def add_steps(codes: np.ndarray, y: np.ndarray, bags: DistinctRows, sums: np.ndarray) -> None:
    """Add up 1, each row's step and that squared, for each tree and level.

    A step is measured from the bag's first target, so that an offset cancels exactly.
    """
    for tree, own in enumerate(sums):
        first = np.nan
        for row in bags.rows[bags.starts[tree] : bags.starts[tree + 1]]:
            if codes[row] >= 0:
                first = y[row] if np.isnan(first) else first
                level, step = uint64(codes[row]), y[row] - first
                own[level, 0] += 1
                own[level, 1] += step
                own[level, 2] += step**2


def tally_numbers(
    columns: list[np.ndarray], n_levels: int, y: np.ndarray, bags: DistinctRows
) -> Tally:
    """The tally of a numeric target."""
    totals = np.zeros((len(columns), len(bags.starts) - 1, n_levels, 3))
    for codes, own in zip(columns, totals, strict=True):
        add_steps(codes, y.astype(float, copy=False), bags, own)
    rows, sums, squares = totals.reshape(-1, n_levels, 3).transpose(2, 0, 1).copy()
    mean = sums.sum(axis=1, keepdims=True) / rows.sum(axis=1, keepdims=True).clip(1)
    sums, squares = sums - rows * mean, squares - mean * (2 * sums - rows * mean)
    return Tally(rows, sums[..., None], squares, np.ones(len(rows)))


def tally_classes(
    columns: list[np.ndarray], n_levels: int, y: np.ndarray, bags: DistinctRows
) -> Tally:
    """The same for class numbers: a row's target is 1 for its class and 0 for the others."""
    n_classes = y.max() + 1
    totals = np.zeros((len(columns), len(bags.starts) - 1, n_levels, n_classes), np.int64)
    for codes, own in zip(columns, totals, strict=True):
        count_classes(codes, y, bags, own)
    counts = totals.reshape(-1, n_levels, n_classes)
    rows = np.einsum("tlc->tl", counts)
    shares = np.einsum("tlc->tc", counts) / rows.sum(axis=1, keepdims=True).clip(1)
    purity = dot(shares, shares)
    sums = counts - rows[..., None] * shares[:, None]
    squares = dot(counts, (1 - 2 * shares + purity[:, None])[:, None])
    return Tally(rows, sums, squares, (1 / purity.clip(1 / n_classes) - 1).clip(1))
