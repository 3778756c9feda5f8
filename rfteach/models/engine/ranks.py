"""Replace each column by its ranks, once for the whole forest.

NumPy sorts values two or three times as fast as it finds the order that sorts them. So each value
becomes a key that ends in its row's number, and the order is read off the sorted keys.
"""

import numpy as np
from numba import uint64

from .compiler import kernel

BLOCK_CELLS = 2**15  # ranked at once, so that a wide table needs few calls
FEWEST_COLUMNS = 4  # in a block, as neighbouring cells come from memory together
ALL_BUT_SIGN = 2**63 - 1
INFINITY = int(np.float64(np.inf).view(np.int64))  # only NaN has so high a key


def rank_columns(X: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The `ranks` and `n_ranks` of `records.Data`, for X's rows in this order."""
    n_rows, n_columns = X.shape
    ranks, n_ranks = np.empty((n_columns, n_rows), np.uint32), np.zeros(n_columns, np.int64)
    width, row_bits = max(FEWEST_COLUMNS, BLOCK_CELLS // n_rows), 2 ** n_rows.bit_length() - 1
    room = np.empty((2, min(width, n_columns), n_rows))
    for first in range(0, n_columns, width):
        columns, keys = room[0, : n_columns - first], room[1, : n_columns - first].view(np.int64)
        make_keys(X, rows, first, row_bits, columns, keys)
        keys.sort()
        block = slice(first, first + width)
        rank_in_order(columns, keys, row_bits, ranks[block], n_ranks[block])
        if not n_ranks[block].all():
            for j in np.flatnonzero(n_ranks[block] == 0):
                mend(columns[j], keys[j], row_bits)
            rank_in_order(columns, keys, row_bits, ranks[block], n_ranks[block])
    return ranks, n_ranks


@kernel
def make_keys(
    X: np.ndarray,
    rows: np.ndarray,
    first: int,
    row_bits: int,
    columns: np.ndarray,
    keys: np.ndarray,
) -> None:
    """Copy X's columns from `first` on. A value's key is its bits, but ends in its row's number."""
    for i in range(len(rows)):
        for j in range(len(columns)):
            columns[j, i] = X[rows[i], uint64(first + j)]
    for j in range(len(columns)):
        as_bits = columns[j].view(np.int64)
        for i in range(len(rows)):
            size = as_bits[i] & ALL_BUT_SIGN
            rising = -size if columns[j, i] < 0 else size
            keys[j, i] = rising & ~row_bits | i


@kernel
def rank_in_order(
    columns: np.ndarray, keys: np.ndarray, row_bits: int, ranks: np.ndarray, n_ranks: np.ndarray
) -> None:
    """Number each column's distinct values from 1 up. Its `n_ranks` stays 0 if it needs mending."""
    for j in range(len(columns)):
        highest, last_key = 0, ~keys[j, 0]  # unlike the first key
        for key in keys[j]:
            row, is_new = uint64(key & row_bits), key < INFINITY
            if key | row_bits == last_key | row_bits:  # only the values can tell these two apart
                step = columns[j, row] - columns[j, uint64(last_key & row_bits)]
                if step < 0:
                    break
                is_new = step > 0
            highest, last_key = highest + is_new, key
            ranks[j, row] = highest if key < INFINITY else 0
        else:
            n_ranks[j] = highest + 1


def mend(column: np.ndarray, keys: np.ndarray, row_bits: int) -> None:
    """Put in order the keys of values that differ only in the bits that a row's number took."""
    like_next = np.append(np.diff(keys | row_bits) == 0, False)
    alike = np.flatnonzero(like_next | np.roll(like_next, 1))
    keys[alike] = keys[alike[column[keys[alike] & row_bits].argsort()]]
