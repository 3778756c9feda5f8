"""Find a node's best question.

The textbook scores each question from scratch. Here a node scores all the questions about a
feature at once, and without sorting:

    rank of each row  --place-->  slot of each row  --tally-->  table  --sweep-->  best slot

A feature with few ranks needs no placing: its ranks are its slots. In a large node, shortlist.py
first merges the rows that no good question can part, so that few are left to place.
"""

from typing import NamedTuple

import numpy as np
from numba import int64

from .compiler import large_part, part
from .features import column_of, draw_features
from .records import (
    CELLS_A_ROW,
    ENTROPY,
    NO_ROW,
    Data,
    Ordered,
    Scratch,
    Settings,
    Summary,
    Table,
)
from .shortlist import make_shortlist, worth_shortlisting
from .slots import fetch_ranks, link, place
from .sweeps import Form, Kept, sweep, sweep_classes, sweep_rows, sweep_two_classes
from .tallies import draws_in, table_of, tally, tally_two
from .unusual import add_up_flags, tally_flag


class Split(NamedTuple):
    """A question and its gain. It sends left the ranks up to `cut`, or that one level."""

    gain: float
    feature: int  # -1 if no question is allowed
    cut: int  # 0 asks "is it missing?"
    is_level: bool
    missing_left: bool


@part
def largest_table(m: int, node: Summary, settings: Settings) -> int:
    """The most slots that pay for m rows; with more, rows are linked. Entropy always links them."""
    if settings.criterion == ENTROPY:
        return 0
    return CELLS_A_ROW * m // max(2, node.n_classes)


@part
def missing_draws(
    entries: np.ndarray, table: Table, linked: bool, node: Summary, s: Scratch
) -> float:
    """The draws in slot 0."""
    if not linked:
        return draws_in(table, 0, node)
    draws, i = 0, s.first_in[0]
    while i != NO_ROW:
        draws, i = draws + entries[i].draws, s.next_in_slot[i]
    return float(draws)


@part
def sweep_both_ways(
    entries: np.ndarray,
    table: Table,
    n_slots: int,
    linked: bool,
    is_level: bool,
    node: Summary,
    settings: Settings,
    best: float,
    s: Scratch,
) -> tuple[Kept, bool]:
    """Sweep with missing values on the right, then on the left. Also says where they go."""
    entropy = settings.criterion == ENTROPY
    missing, min_leaf = missing_draws(entries, table, linked, node, s), float(settings.min_leaf)
    kept, missing_left = Kept(best, -1, 0.0), False
    for side in range(2 if missing else 1):
        # With all known values on the left the question is "is it missing?", which comes later.
        min_right = min_leaf if is_level or side else max(min_leaf, missing + 1)
        form = Form(is_level, side == 1, min_leaf, min_right)
        if linked:
            found = sweep_rows(entries, n_slots, node, form, entropy, kept.gain, s)
        elif node.n_classes > 2:
            found = sweep_classes(table, n_slots, node, form, kept.gain, s)
        elif node.n_classes == 2:
            found = sweep_two_classes(table, n_slots, node, form, kept.gain)
        else:
            found = sweep(table, n_slots, node, form, kept.gain)
        if found.slot >= 0:
            kept, missing_left = found, form.missing_left
    # If no value is missing here, any met later will join the larger child.
    return kept, missing_left if missing else 2 * kept.n_left >= node.draws


@large_part
def choose(
    rows: np.ndarray, node: Summary, data: Data, ordered: Ordered, settings: Settings, s: Scratch
) -> Split:
    """Draw features and find the best question about them."""
    first, n_drawn = draw_features(rows, data, ordered, settings.n_tried, s)
    has_flags = data.unusual.shape[1] > 0 and not node.n_classes
    if has_flags:
        add_up_flags(rows, s.drawn[first:n_drawn], data, s)
    perfect = np.inf if settings.criterion == ENTROPY else node.impurity - node.tolerance / 2
    is_large = worth_shortlisting(len(rows), node, settings)
    most_slots = largest_table(len(rows), node, settings)
    most_ranks = min(most_slots, len(rows) // 2) if is_large else most_slots  # with more, place
    best, tallied_ahead = Split(-1.0, -1, 0, False, False), False
    for i in range(first, n_drawn):
        if best.gain > perfect:  # nothing can beat it
            break
        feature = int64(s.drawn[i])
        ranks, n_slots, is_level = column = column_of(feature, data, ordered)
        entries, table = s.entries[: len(rows)], table_of(int(tallied_ahead), s)
        placed = n_slots > most_ranks
        if tallied_ahead:  # with the feature before it
            tallied_ahead = False
        elif placed:
            fetch_ranks(rows, ranks, s)
            if is_large and not is_level:
                size = make_shortlist(entries, node, settings.min_leaf, best.gain, s)
                if size == 0:
                    continue
                entries = s.shortlist[:size]
            n_slots = place(len(entries), n_slots, s)
            if n_slots <= most_slots:
                tally(entries, n_slots, node, s)
            else:
                link(len(entries), n_slots, s)
        elif has_flags and data.flag_rank[feature]:
            tally_flag(feature, node, data, s)
        else:
            following = column_of(int64(s.drawn[min(i + 1, n_drawn - 1)]), data, ordered)
            tallied_ahead = following.n_ranks <= most_ranks
            other = following if tallied_ahead else column
            tally_two(rows, (ranks, other.ranks), (n_slots, other.n_ranks), node, s)
        linked = n_slots > most_slots
        kept, missing_left = sweep_both_ways(
            entries, table, n_slots, linked, is_level, node, settings, best.gain, s
        )
        if kept.slot >= 0:
            cut = int64(s.rank_in[kept.slot]) if placed else kept.slot
            best = Split(kept.gain, feature, cut, is_level and cut > 0, missing_left)
    return best
