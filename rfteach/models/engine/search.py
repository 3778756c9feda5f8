"""Find a node's best question.

The textbook scores each question from scratch. Here a node scores all the questions about a
feature at once, and without sorting:

    rank of each row  --place-->  slot of each row  --tally-->  table  --sweep-->  best slot

A feature with few ranks needs no placing: its ranks are its slots.
"""

from typing import NamedTuple

import numpy as np
from numba import int64

from .compiler import part
from .records import (
    CELLS_A_ROW,
    ENTROPY,
    NO_ROW,
    Bag,
    Data,
    Ordered,
    Scratch,
    Settings,
    Summary,
    Table,
)
from .slots import link, place, rank_in
from .sweeps import Form, Kept, sweep, sweep_classes, sweep_rows, sweep_two_classes
from .tallies import table_of, tally, tally_two


class Split(NamedTuple):
    """A question and its gain. It sends left the ranks up to `cut`, or that one level."""

    gain: float
    feature: int  # -1 if no question is allowed
    cut: int  # 0 asks "is it missing?"
    is_level: bool
    missing_left: bool


class Column(NamedTuple):
    """A feature as one tree sees it. Levels that the tree has put in order count as numbers."""

    ranks: np.ndarray
    n_ranks: int
    is_level: bool  # whether the tree asks "is it this level?"


@part
def column_of(feature: int, data: Data, ordered: Ordered) -> Column:
    """The table's own ranks, or the tree's."""
    order = ordered.which[feature]
    if order < 0:
        return Column(data.ranks[feature], data.n_ranks[feature], data.is_level[feature])
    return Column(ordered.ranks[order], data.n_ranks[feature], False)


@part
def varies(bag: Bag, ranks: np.ndarray) -> bool:
    """Whether these rows have two different ranks."""
    first = ranks[bag.rows[0]]
    for i in range(len(bag.rows)):  # noqa: SIM110 (numba has no generators)
        if ranks[bag.rows[i]] != first:
            return True
    return False


@part
def draw_features(
    bag: Bag, data: Data, ordered: Ordered, n_tried: int, s: Scratch
) -> tuple[int, int]:
    """Fill `s.drawn` as `steps.sampling.features_to_try` does.

    Returns where the first feature that is not constant stands, and how many were drawn.
    """
    n_features, n_drawn, n_constant = len(s.deck), 0, 0
    while n_drawn < n_features and (n_drawn < n_tried or n_constant == n_drawn):
        j = n_drawn + int(np.random.random() * (n_features - n_drawn))
        feature = s.drawn[n_drawn] = int64(s.deck[j])
        s.deck[j] = s.deck[n_drawn]
        if n_constant == n_drawn and not varies(bag, column_of(feature, data, ordered).ranks):
            n_constant += 1
        n_drawn += 1
    for i in range(n_drawn):  # only these cards are out of place
        s.deck[i], s.deck[s.drawn[i]] = i, s.drawn[i]
    return n_constant, n_drawn


@part
def fits_table(n_slots: int, bag: Bag, node: Summary, settings: Settings) -> bool:
    """Whether a table of so many slots can serve, and is small enough to pay."""
    n_rows = len(bag.rows)
    few_cells = n_slots * node.n_classes <= CELLS_A_ROW * n_rows
    return few_cells and n_slots <= 2 * n_rows and settings.criterion != ENTROPY


@part
def missing_draws(bag: Bag, table: Table, linked: bool, node: Summary, s: Scratch) -> float:
    """The draws in slot 0."""
    if node.n_classes == 0:
        return table.sums[0].draws
    draws = 0
    if linked:
        i = s.first_in[0]
        while i != NO_ROW:
            draws, i = draws + bag.draws[i], s.next_in_slot[i]
    else:
        for c in range(node.n_classes):
            draws += table.counts[c]
    return float(draws)


@part
def sweep_both_ways(
    bag: Bag,
    table: Table,
    n_slots: int,
    is_level: bool,
    node: Summary,
    settings: Settings,
    best: float,
    s: Scratch,
) -> tuple[Kept, bool]:
    """Sweep with missing values on the right, then on the left. Also says where they go."""
    linked, entropy = not fits_table(n_slots, bag, node, settings), settings.criterion == ENTROPY
    missing, min_leaf = missing_draws(bag, table, linked, node, s), float(settings.min_leaf)
    kept, missing_left = Kept(best, -1, 0.0), False
    for side in range(2 if missing else 1):
        # With all known values on the left the question is "is it missing?", which comes later.
        min_right = min_leaf if is_level or side else max(min_leaf, missing + 1)
        form = Form(is_level, side == 1, min_leaf, min_right)
        if linked:
            found = sweep_rows(bag, n_slots, node, form, entropy, kept.gain, s)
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


@part
def choose(
    bag: Bag, node: Summary, data: Data, ordered: Ordered, settings: Settings, s: Scratch
) -> Split:
    """Draw features and find the best question about them."""
    first, n_drawn = draw_features(bag, data, ordered, settings.n_tried, s)
    perfect = np.inf if settings.criterion == ENTROPY else node.impurity - node.tolerance / 2
    best, tallied_ahead = Split(-1.0, -1, 0, False, False), False
    for i in range(first, n_drawn):
        if best.gain > perfect:  # nothing can beat it
            break
        ranks, n_slots, is_level = column = column_of(int64(s.drawn[i]), data, ordered)
        placed = not fits_table(n_slots, bag, node, settings)
        table = table_of(int(tallied_ahead), s)
        if tallied_ahead:  # with the feature before it
            tallied_ahead = False
        elif placed:
            n_slots = place(bag, ranks, n_slots, s)
            if fits_table(n_slots, bag, node, settings):
                tally(bag, n_slots, node, s)
            else:
                link(len(bag.rows), n_slots, s)
        else:
            following = column_of(int64(s.drawn[min(i + 1, n_drawn - 1)]), data, ordered)
            tallied_ahead = fits_table(following.n_ranks, bag, node, settings)
            other = following if tallied_ahead else column
            tally_two(bag, (ranks, other.ranks), (n_slots, other.n_ranks), node, s)
        kept, missing_left = sweep_both_ways(
            bag, table, n_slots, is_level, node, settings, best.gain, s
        )
        if kept.slot >= 0:
            cut = rank_in(kept.slot, s) if placed else kept.slot
            best = Split(kept.gain, int64(s.drawn[i]), cut, is_level and cut > 0, missing_left)
    return best
