"""Close up the gaps between a node's ranks, so that its table is as small as the node.

Slots keep the order of the ranks, and slot 0 is for missing values.
"""

import numpy as np
from numba import int64, uint64

from .compiler import count_ones, lowest_one, part
from .records import NO_ROW, Scratch

FEW_ROWS = 16  # so few are quickest placed by comparing each with all


@part
def fetch_ranks(rows: np.ndarray, ranks: np.ndarray, s: Scratch) -> None:
    """Copy these rows' ranks into `s.ranks`, side by side."""
    for i in range(len(rows)):
        s.ranks[i] = ranks[rows[i]]


@part
def place(m: int, n_ranks: int, s: Scratch) -> int:
    """Give a slot to each of the first m of `s.ranks`. Returns how many slots there are."""
    if m > FEW_ROWS:
        return place_by_bits(m, n_ranks, s)
    for i in range(m):  # few rows: count the smaller ones
        rank, slot = s.ranks[i], uint64(s.ranks[i] > 0)
        for j in range(m):
            slot += uint64(s.ranks[j] < rank)
        s.slots[i], s.rank_in[slot] = slot, rank
    return m + 1


@part
def place_by_bits(m: int, n_ranks: int, s: Scratch) -> int:
    """Set a bit for each rank in the node. A row's slot is the number of set bits below its own."""
    # A word has 64 bits, so `rank >> six` is a rank's word, and `rank & low` its bit in that word.
    one, six, low = uint64(1), uint64(6), uint64(63)
    n_words, n_slots = n_ranks // 64 + 1, uint64(0)
    s.bits[0] = one
    for i in range(m):
        s.bits[s.ranks[i] >> six] |= one << (s.ranks[i] & low)
    if n_words <= 2 * m:
        for word in range(n_words):
            s.before[word] = n_slots
            n_slots += count_ones(s.bits[word])
    else:  # most words are empty, so let a second row of bits point to the others
        s.top_bits[0] = one
        for i in range(m):
            s.top_bits[s.ranks[i] >> six >> six] |= one << (s.ranks[i] >> six & low)
        for top in range(n_words // 64 + 1):
            words, s.top_bits[top] = s.top_bits[top], 0
            while words:
                used = (uint64(top) << six) + lowest_one(words)
                s.before[used] = n_slots
                n_slots += count_ones(s.bits[used])
                words &= words - one
    for i in range(m):
        own, below = s.ranks[i] >> six, (one << (s.ranks[i] & low)) - one
        s.slots[i] = s.before[own] + count_ones(s.bits[own] & below)
        s.rank_in[s.slots[i]] = s.ranks[i]
    if n_words <= 2 * m:
        for word in range(n_words):
            s.bits[word] = 0
    else:
        for i in range(m):
            s.bits[s.ranks[i] >> six] = 0
    return int64(n_slots)


@part
def link(m: int, n_slots: int, s: Scratch) -> None:
    """Chain each slot's rows together, as a linked list."""
    for slot in range(n_slots):
        s.first_in[slot] = NO_ROW
    for i in range(m):
        s.next_in_slot[i], s.first_in[s.slots[i]] = s.first_in[s.slots[i]], i
