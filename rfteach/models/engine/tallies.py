"""Add up a node's rows by slot: draws by class or, in regression, draws and residuals."""

import numpy as np
from numba import uint64

from .compiler import part
from .records import Scratch, Summary, Table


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
def draws_in(table: Table, slot: int, node: Summary) -> float:
    """The draws in one slot, of all classes."""
    if node.n_classes == 0:
        return table.sums[slot].draws
    draws = 0
    for c in range(node.n_classes):
        draws += table.counts[uint64(slot * node.n_classes + c)]
    return float(draws)


@part
def tally(entries: np.ndarray, n_slots: int, node: Summary, s: Scratch) -> None:
    """Add each row to the slot that `place` gave it, in the first table."""
    table, n_classes = table_of(0, s), uint64(node.n_classes)
    clear(table, n_slots, node)
    if n_classes:
        for i in range(len(entries)):
            table.counts[s.slots[i] * n_classes + entries[i].label] += entries[i].draws
    else:
        for i in range(len(entries)):
            add(table.sums[s.slots[i]], entries[i].draws, entries[i].residual)


@part
def tally_two(
    rows: np.ndarray, ranks: tuple, n_ranks: tuple[int, int], node: Summary, s: Scratch
) -> None:
    """Tally two features by their ranks, each in its own table.

    With few slots, an addition often waits for the one before. Two features take no longer.
    """
    first, second, n_classes = table_of(0, s), table_of(1, s), uint64(node.n_classes)
    clear(first, n_ranks[0], node)
    clear(second, n_ranks[1], node)
    if n_classes:
        for i in range(len(rows)):
            row, draws, label = rows[i], s.entries[i].draws, s.entries[i].label
            cells = ranks[0][row] * n_classes + label, ranks[1][row] * n_classes + label
            first.counts[cells[0]] += draws
            second.counts[cells[1]] += draws
    else:
        for i in range(len(rows)):
            row, draws, residual = rows[i], s.entries[i].draws, s.entries[i].residual
            add(first.sums[ranks[0][row]], draws, residual)
            add(second.sums[ranks[1][row]], draws, residual)


@part
def add(sums: np.record, draws: float, residual: float) -> None:
    """Add one row to a slot."""
    sums["draws"], sums["residual"] = sums["draws"] + draws, sums["residual"] + residual
