"""Replace each column by its ranks, once for the whole forest.

NumPy sorts values two or three times as fast as it finds the order that sorts them. So each value
becomes a key that ends in its row's number, and the order is read off the sorted keys.
"""

import math

import numpy as np
from numba import int64, uint64

from .compiler import kernel

BLOCK_CELLS = 2**15  # ranked at once, so that a wide table needs few calls
ALL_BUT_SIGN = 2**63 - 1


def rank_columns(X: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The `ranks` and `n_ranks` of `records.Data`, for X's rows in this order."""
    ranks, n_ranks = np.empty(X.shape[::-1], np.uint32), np.zeros(X.shape[1], np.int64)
    rank_by_counting(X, rows, np.empty(len(X), np.uint32), ranks, n_ranks)
    others, width = np.flatnonzero(n_ranks == 0), max(1, BLOCK_CELLS // len(X))
    row_bits, room = 2 ** len(X).bit_length() - 1, np.empty((2, min(width, len(others)), len(X)))
    for first in range(0, len(others), width):
        which = others[first : first + width]
        columns, keys = room[0, : len(which)], room[1, : len(which)].view(np.int64)
        make_keys(X, rows, which, row_bits, columns, keys)
        keys.sort()
        orders = np.bitwise_and(keys, row_bits, out=keys)
        while not rank_in_order(columns, orders, which, ranks, n_ranks):
            # Some values differ only in those last bits. This sort is quick on the nearly sorted.
            mended = np.take_along_axis(columns, orders, 1).argsort(kind="stable")
            orders = np.take_along_axis(orders, mended, 1)
    return ranks, n_ranks


def mark_unusual(ranks: np.ndarray, n_tried: int) -> np.ndarray:
    """The `unusual` of `records.Data`. It has no words where a node would not gain by them."""
    n_columns, n_rows = ranks.shape
    n_words, sample = math.ceil(n_columns / 64), np.sort(ranks[:, :: n_rows // 16 + 1])
    usual = sample[:, sample.shape[1] // 2, None]  # a value that most rows have is their median
    if (sample == usual).mean() < 0.6 or n_tried < 4 * n_words:
        return np.empty((n_rows, 0), np.uint64)
    marks = np.zeros((n_rows, 64 * n_words), bool)
    marks[:, :n_columns] = (ranks != usual).T
    return np.packbits(marks, axis=1, bitorder="little").view("<u8")


@kernel
def rank_by_counting(
    X: np.ndarray, rows: np.ndarray, rank_of: np.ndarray, ranks: np.ndarray, n_ranks: np.ndarray
) -> None:
    """Rank the columns of small whole numbers, such as levels and counts, which need no sort."""
    reach = (len(rank_of) - 2) // 2  # from minus this to plus this; place 0 is for missing values
    for column in range(len(ranks)):
        places, lowest, highest = ranks[column], len(rank_of), 0
        for i in range(len(rows)):
            value = X[rows[i], column]
            if np.isnan(value):
                places[i] = 0
            elif abs(value) <= reach and value == int64(value):
                place = places[i] = int64(value) + reach + 1
                lowest, highest = min(lowest, place), max(highest, place)
            else:
                break
        else:
            for place in range(lowest, highest + 1):
                rank_of[place] = 0
            for place in places:
                rank_of[place] = 1
            rank_of[0] = n_values = 0
            for place in range(lowest, highest + 1):
                rank_of[place] = n_values = n_values + rank_of[place]
            for i in range(len(rows)):
                places[i] = rank_of[places[i]]
            n_ranks[column] = n_values + 1


@kernel
def make_keys(
    X: np.ndarray,
    rows: np.ndarray,
    which: np.ndarray,
    row_bits: int,
    columns: np.ndarray,
    keys: np.ndarray,
) -> None:
    """Copy these columns of X. A value's key is its own bits, but ends in its row's number."""
    as_bits = columns.view(np.int64)
    for j, column in enumerate(which):
        for i in range(len(rows)):
            columns[j, i] = X[rows[i], uint64(column)]
            bits = as_bits[j, i]
            rising = bits ^ ALL_BUT_SIGN if bits < 0 else bits  # or -2 would sort after -1
            keys[j, i] = rising & ~row_bits | i


@kernel
def rank_in_order(
    columns: np.ndarray,
    orders: np.ndarray,
    which: np.ndarray,
    ranks: np.ndarray,
    n_ranks: np.ndarray,
) -> bool:
    """Number each column's distinct values from 1 up. False if an order proves not to sort it."""
    for j, column in enumerate(which):
        highest, last = 0, -np.inf
        for position in orders[j]:
            row = uint64(position)
            value = columns[j, row]
            if value < last:
                return False
            highest += value > last
            last = value if value > last else last
            ranks[uint64(column), row] = 0 if np.isnan(value) else highest
        n_ranks[column] = highest + 1
    return True
