"""In a large node, rule out most of a feature's thresholds without trying them.

The rows are first tallied in bands of neighbouring ranks. That gives the gain at each band's end,
and a ceiling on the gain anywhere inside it. Where the ceiling is under a gain already found, the
band cannot hold the best question. The other bands' rows are searched in full, so the tree is the
one that trying every threshold would give.

Band 0 is for missing values. Band 1 is for the lowest value alone, which many rows often share.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uint32, uint64

from .compiler import large_part, part
from .records import ENTROPY, Scratch, Settings, Summary, Table
from .tallies import draws_in, table_of, tally

MANY_ROWS = 100  # for each running sum; with fewer, the ceilings cost more than they save
BANDS = 4.0  # at most this times the root of the rows: more take longer, fewer rule out less
MARGIN = 1000  # tolerances by which a band must fall short, so that no tie is settled otherwise


class Banding(NamedTuple):
    """Band 1 is the rank `lowest`, and each band after it takes the next `width` ranks."""

    lowest: int
    highest: int
    width: int
    n_bands: int


@part
def n_sums(node: Summary) -> int:
    """How many running sums a gain needs. Of two classes, one tells as much as both."""
    return node.n_classes if node.n_classes > 2 else 1


@part
def worth_shortlisting(m: int, node: Summary, settings: Settings) -> bool:
    """Whether a node of m rows is large enough. The ceilings do not hold for entropy."""
    return m > MANY_ROWS * n_sums(node) and settings.criterion != ENTROPY


@part
def place_in_bands(m: int, node: Summary, s: Scratch) -> Banding:
    """Give each row its band as its slot."""
    one, below, highest = uint32(1), ~uint32(0), uint32(0)
    for i in range(m):  # unsigned, so a missing value's rank less one is too high to count
        below, highest = min(below, uint32(s.ranks[i] - one)), max(highest, s.ranks[i])
    lowest = min(int64(below) + 1, int64(highest))
    span, shift, most_bands = int64(highest) - lowest, 0, BANDS * np.sqrt(m / n_sums(node))
    while span >> shift > most_bands:
        shift += 1
    width = 1 << shift  # a power of two, so that to divide by it is to shift
    for i in range(m):
        widths_up = uint32(s.ranks[i] + width - 1 - lowest) >> uint32(shift & 31)  # rounded up
        s.slots[i] = widths_up + one if s.ranks[i] else uint32(0)
    return Banding(lowest, int64(highest), width, (span >> shift) + 3)


@part
def gain_at(n_left: float, left_sum: float, node: Summary) -> float:
    """The formula of `sweeps.sweep`. With an empty side it is 0, but for rounding."""
    return left_sum**2 / max(n_left * (node.draws - n_left), 1e-6)


@part
def add_ceilings(
    table: Table, c: int, first: int, node: Summary, bands: np.ndarray, s: Scratch
) -> None:
    """Add to each band's gain and ceiling the part that is due to class c, or to the target.

    Residuals are either high (of class c) or low. The gain is convex in how many of each go left,
    so it is greatest at a corner: none of the band, all of it, only its highs or only its lows.
    Numbers count as a mixture of the node's highest and lowest, which can only raise the ceiling.
    """
    low, high = node.lowest, node.highest
    if node.n_classes:
        low, high = -(s.totals[c] / node.draws), 1 - s.totals[c] / node.draws
    weight, per_range = 2.0 if node.n_classes == 2 else 1.0, 1 / (high - low)
    n_left, left_sum, at_end = 0.0, 0.0, 0.0
    for band in range(uint64(first), uint64(len(bands))):
        draws = bands[band].draws
        if node.n_classes:
            highs = float(table.counts[band * uint64(node.n_classes) + uint64(c)])
            residual = highs + low * draws
        else:
            residual = table.sums[band].residual
            highs = (residual - low * draws) * per_range
        lows = draws - highs
        only_highs = gain_at(n_left + highs, left_sum + highs * high, node)
        only_lows = gain_at(n_left + lows, left_sum + lows * low, node)
        n_left, left_sum = n_left + draws, left_sum + residual
        at_start, at_end = at_end, gain_at(n_left, left_sum, node)
        ceiling = max(at_start, at_end, only_highs, only_lows) if band > 1 else at_end
        bands[band].gain += weight * at_end
        bands[band].ceiling += weight * ceiling


@part
def score_bands(
    table: Table, missing_left: bool, node: Summary, min_leaf: int, bands: np.ndarray, s: Scratch
) -> float:
    """Fill in `bands`. Returns the best gain that is allowed at the end of one."""
    first, n_left, best = int(not missing_left), 0.0, 0.0
    for at, band in enumerate(bands):
        band.draws, band.gain, band.ceiling = draws_in(table, at, node), 0.0, 0.0
    for c in range(n_sums(node)):
        add_ceilings(table, c, first, node, bands, s)
    for band in bands[first:]:
        n_left += band.draws
        allowed = min(n_left, node.draws - n_left) >= min_leaf
        best = max(best, band.gain if allowed else 0.0)
    return best


@part
def open_bands(
    table: Table, n_bands: int, node: Summary, min_leaf: int, best: float, s: Scratch
) -> bool:
    """Mark in `s.is_open` the bands that may hold a gain of `best` or more. Are there any?"""
    n_sides, any_open = 2 if draws_in(table, 0, node) else 1, False
    for side in range(n_sides):  # missing values on the right, then on the left
        best = max(best, score_bands(table, side == 1, node, min_leaf, s.bands[side][:n_bands], s))
    for band in range(n_bands):
        ceiling = max(s.bands[0, band].ceiling, s.bands[n_sides - 1, band].ceiling)
        may_win = ceiling >= best - MARGIN * node.tolerance
        s.is_open[band], any_open = may_win and band > 1, any_open | may_win
    return any_open


@part
def merge_closed(table: Table, banding: Banding, node: Summary, size: int, s: Scratch) -> int:
    """Add to the shortlist an entry for each class in each run of closed bands. Gives its size."""
    lowest, highest, width, n_bands = banding
    for c in range(max(1, node.n_classes)):
        draws, residual = 0.0, 0.0
        for band in range(n_bands):
            if s.is_open[band]:
                continue
            if node.n_classes:
                draws += table.counts[uint64(band * node.n_classes + c)]
            else:
                draws += table.sums[band].draws
                residual += table.sums[band].residual
            ends_run = band <= 1 or band == n_bands - 1 or s.is_open[band + 1]
            if ends_run and draws:
                entry = s.shortlist[size]
                entry.draws, entry.label, entry.residual = draws, c, residual
                s.ranks[size] = min(lowest + (band - 1) * width, highest) if band else 0
                size, draws, residual = size + 1, 0.0, 0.0
    return size


@large_part
def make_shortlist(
    entries: np.ndarray, node: Summary, min_leaf: int, best: float, s: Scratch
) -> int:
    """Write fewer entries with the same best question to `s.shortlist`, and theirs to `s.ranks`.

    Returns how many there are: 0 if no question can beat `best`.
    """
    table, banding = table_of(0, s), place_in_bands(len(entries), node, s)
    tally(entries, banding.n_bands, node, s)
    if not open_bands(table, banding.n_bands, node, min_leaf, best, s):
        return 0
    size, picked = uint64(0), s.slots
    for i in range(len(entries)):
        band, picked[size] = s.slots[i], i
        size += s.is_open[band]  # a row that is not picked is written over
    for j in range(size):
        s.shortlist[j], s.ranks[j] = entries[picked[j]], s.ranks[picked[j]]
    return merge_closed(table, banding, node, int64(size), s)
