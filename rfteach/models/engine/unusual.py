"""Shortcuts for tables in which most cells hold their column's usual value, as one-hot ones do.

Each row has a bit for each column, set if its value there is unusual. A node then learns about 64
columns at a time. A flag is a column of just two values, with none missing.
"""

import math

import numpy as np
from numba import int64, uint64

from .compiler import lowest_one, part
from .records import Data, Scratch, Summary
from .tallies import add, clear, table_of

USUAL_SHARE = 0.6  # of the cells, at least, for the bits to pay
TRIED_A_WORD = 4  # and a node must try so many features for each word of bits


def mark_unusual(
    ranks: np.ndarray, n_ranks: np.ndarray, n_tried: int, by_class: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The `unusual` and `flag_rank` of `records.Data`. They mark nothing unless it pays."""
    n_columns, n_rows = ranks.shape
    n_words, sample = math.ceil(n_columns / 64), np.sort(ranks[:, :: n_rows // 16 + 1])
    usual = sample[:, sample.shape[1] // 2, None]  # a value that most rows have is their median
    flag_rank = np.zeros(n_columns, np.uint32)
    if (sample == usual).mean() < USUAL_SHARE or n_tried < TRIED_A_WORD * n_words:
        return np.empty((n_rows, 0), np.uint64), flag_rank
    if not by_class:  # whole numbers add up quickly enough without flags
        is_flag = (n_ranks == 3) & ranks.all(axis=1)
        flag_rank[is_flag] = 3 - usual[is_flag, 0]
    marks = np.zeros((n_rows, 64 * n_words), bool)
    marks[:, :n_columns] = (ranks != usual).T
    return np.packbits(marks, axis=1, bitorder="little").view("<u8"), flag_rank


@part
def drop_constant(rows: np.ndarray, first: int, n_drawn: int, data: Data, s: Scratch) -> int:
    """Close up `s.drawn` without the features whose usual value every row has. Gives its end."""
    for word in range(data.unusual.shape[1]):
        bits = uint64(0)
        for row in rows:
            bits |= data.unusual[row, word]
        s.features[word] = bits
    end = uint64(first)
    for feature in s.drawn[first:n_drawn]:
        word, bit = feature // uint64(64), feature % uint64(64)
        s.drawn[end] = feature
        end += s.features[word] >> bit & uint64(1)  # a constant one is written over
    return int64(end)


@part
def add_up_flags(rows: np.ndarray, drawn: np.ndarray, data: Data, s: Scratch) -> None:
    """For each flag that was drawn, add up in `s.flag_sums` the rows with its unusual value."""
    for word in range(len(s.features)):
        s.features[word] = 0
    for feature in drawn:
        word, bit = feature // uint64(64), feature % uint64(64)
        s.features[word] |= uint64(data.flag_rank[feature] > 0) << bit
        s.flag_sums[feature].draws, s.flag_sums[feature].residual = 0.0, 0.0
    for word in range(data.unusual.shape[1]):
        wanted, sums = s.features[word], s.flag_sums[64 * word :]
        for i in range(len(rows) if wanted else 0):
            bits = data.unusual[rows[i], word] & wanted
            while bits:
                add(sums[lowest_one(bits)], s.entries[i].draws, s.entries[i].residual)
                bits &= bits - uint64(1)  # clears the lowest


@part
def tally_flag(feature: int, node: Summary, data: Data, s: Scratch) -> None:
    """Fill the first table. The usual value has the other draws, and all residuals add up to 0."""
    table, rank, unusual = table_of(0, s), data.flag_rank[feature], s.flag_sums[feature]
    clear(table, 3, node)
    add(table.sums[rank], unusual.draws, unusual.residual)
    add(table.sums[3 - rank], node.draws - unusual.draws, -unusual.residual)
