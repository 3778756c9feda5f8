"""Add up a node's rows by slot: draws by class or, in regression, draws and residuals."""

import numpy as np
from numba import uint64

from .compiler import part
from .records import Bag, Scratch, Summary, Table


@part
def table_of(copy: int, s: Scratch) -> Table:
    """One of the two tables."""
    return Table(s.tables.counts[copy], s.tables.sums[copy])


@part
def clear(table: Table, n_slots: int, node: Summary) -> None:
    """Set the first slots to 0."""
    if node.n_classes:
        for cell in range(n_slots * node.n_classes):
            table.counts[cell] = 0
    else:
        for slot in range(n_slots):
            table.sums[slot].draws, table.sums[slot].residual = 0.0, 0.0


@part
def tally(bag: Bag, n_slots: int, node: Summary, s: Scratch) -> None:
    """Add each row to the slot that `place` gave it, in the first table."""
    table, n_classes = table_of(0, s), uint64(node.n_classes)
    clear(table, n_slots, node)
    if n_classes:
        for i in range(len(bag.rows)):
            table.counts[s.slots[i] * n_classes + s.labels[i]] += bag.draws[i]
    else:
        for i in range(len(bag.rows)):
            add(table.sums[s.slots[i]], s.row_sums[i].draws, s.row_sums[i].residual)


@part
def tally_two(bag: Bag, ranks: tuple, n_ranks: tuple[int, int], node: Summary, s: Scratch) -> None:
    """Tally two features by their ranks, each in its own table.

    With few slots, an addition often waits for the one before. Two features take no longer.
    """
    first, second, n_classes = table_of(0, s), table_of(1, s), uint64(node.n_classes)
    clear(first, n_ranks[0], node)
    clear(second, n_ranks[1], node)
    if n_classes:
        for i in range(len(bag.rows)):
            row, draws, label = bag.rows[i], bag.draws[i], s.labels[i]
            cells = ranks[0][row] * n_classes + label, ranks[1][row] * n_classes + label
            first.counts[cells[0]] += draws
            second.counts[cells[1]] += draws
    else:
        for i in range(len(bag.rows)):
            row, draws, residual = bag.rows[i], s.row_sums[i].draws, s.row_sums[i].residual
            add(first.sums[ranks[0][row]], draws, residual)
            add(second.sums[ranks[1][row]], draws, residual)


@part
def add(sums: np.record, draws: float, residual: float) -> None:
    """Add one row to a slot."""
    sums["draws"], sums["residual"] = sums["draws"] + draws, sums["residual"] + residual
