"""Grow one tree, quickly. It is the tree that `textbook_tree.grow_tree` grows.

Start reading at `grow_tree`. Nothing here checks a shape or an index: `batches.py` does that first.
"""

import numpy as np
from numba import int64, uint32, uint64

from .compiler import kernel, large_part, part
from .features import column_of
from .nodes import ABOVE, BELOW, MISSING
from .records import SQUARED_ERROR, Data, Ordered, Output, Scratch, Settings, Summary
from .search import Split, choose

TOLERANCE = 1e-12  # as in steps.splits


@part
def summarise_classes(rows: np.ndarray, counts: np.ndarray, y: np.ndarray, s: Scratch) -> Summary:
    """Write each row's entry. Number the classes that are in the node, and count their draws."""
    i, n_classes, total, squares, size = uint64(0), 0, 0, 0, 0
    while i < len(rows):  # class after class
        own_class, size = y[rows[i]], 0
        while i < len(rows) and y[rows[i]] == own_class:
            draws = counts[rows[i]]
            s.entries[i].draws, s.entries[i].label = draws, n_classes
            i, size = i + uint64(1), size + draws
        s.totals[n_classes], s.present[n_classes] = size, int64(own_class)
        n_classes, total, squares = n_classes + 1, total + size, squares + size**2
    gini = 1 - squares / total / total
    return Summary(float(total), n_classes, size / total, gini, TOLERANCE, 0.0, 0.0)


@part
def summarise_numbers(rows: np.ndarray, counts: np.ndarray, y: np.ndarray, s: Scratch) -> Summary:
    """Write each row's entry. Its residual is its target less the node's mean."""
    first, total, shift, squares = y[rows[0]], 0, 0.0, 0.0
    for i in range(len(rows)):  # measured from one of the targets, so that an offset cancels
        draws, step = counts[rows[i]], y[rows[i]] - first
        s.entries[i].draws, s.entries[i].residual = draws, step
        total, shift = total + draws, shift + draws * step
    shift, lowest, highest = shift / total, 0.0, 0.0
    for entry in s.entries[: len(rows)]:
        residual = entry.residual - shift
        entry.residual = entry.draws * residual
        squares += entry.residual * residual
        lowest, highest = min(lowest, residual), max(highest, residual)
    variance = squares / total
    tolerance = max(TOLERANCE * variance, 1e-300)  # at 0, rounding could let an empty slot win
    return Summary(float(total), 0, first + shift, variance, tolerance, lowest, highest)


@part
def write_value(at: int, node: Summary, out: Output, n_shares: int, s: Scratch) -> int:
    """Write a node's mean, or its classes' shares. Returns how many `out.shares` then holds."""
    value = out.values[at]
    for c in range(len(value)):
        value[c] = 0 if node.n_classes else node.mean
    for c in range(node.n_classes):
        if len(value):
            value[s.present[c]] = s.totals[c] / node.draws
        else:
            entry, n_shares = out.shares[n_shares], n_shares + 1
            entry.node, entry.label, entry.share = at, s.present[c], s.totals[c] / node.draws
    return n_shares


@part
def divide(rows: np.ndarray, into: np.ndarray, ranks: np.ndarray, split: Split) -> int:
    """Copy the rows that answer yes to the front, and the others to the back. Counts the yeses."""
    one, front, back = uint64(1), uint64(0), uint64(len(rows) - 1)
    lowest = uint64(split.cut if split.is_level else 1)
    span = uint64(split.cut) + one - lowest
    for i in range(len(rows)):
        rank = uint64(ranks[rows[i]])
        within_cut = rank - lowest < span  # unsigned, so a lower rank is far beyond the span
        yes = uint64(within_cut | (rank < uint64(split.missing_left)))
        to = back + yes * (front - back)  # arithmetic, as a branch would be a coin flip
        into[to] = rows[i]
        front, back = front + yes, back + yes - one
    return int64(front)


@part
def row_from(rank: int, rows: np.ndarray, ranks: np.ndarray) -> int:
    """One of these rows with this rank or, failing that, the next rank up."""
    nearest, high_half = ~uint64(0), uint64(32)
    for row in rows:
        distance = uint64(ranks[row]) - uint64(rank)  # unsigned, so a lower rank is very far
        if distance == 0:
            return int64(row)
        nearest = min(nearest, distance << high_half | uint64(row))
    return int64(uint32(nearest))  # its low half


@part
def set_thresholds(n_nodes: int, data: Data, ordered: Ordered, out: Output, s: Scratch) -> None:
    """Look the thresholds up last and together, as each is a slow trip to main memory."""
    for at in range(n_nodes):
        node = out.nodes[at]
        if np.isnan(node.threshold):
            below, above = s.neighbours[at, 0], s.neighbours[at, 1]
            order = ordered.which[node.feature]
            if order < 0:
                lower = data.X[data.order[below], node.feature]
                upper = data.X[data.order[above], node.feature]
            else:
                lower, upper = ordered.ranks[order, below] - 1.0, ordered.ranks[order, above] - 1.0
            middle = lower / 2 + upper / 2
            is_level = node.goes_right & BELOW
            # Between two neighbouring floats, the middle may round up to the upper one.
            node.threshold = middle if middle < upper and not is_level else lower
            out.facts[at].margin = node.threshold - lower


@part
def put(entry: np.record, node: int, start: int, end: int, depth: int) -> None:
    """Write a waiting node into an entry of the stack."""
    entry["node"], entry["start"], entry["end"], entry["depth"] = node, start, end, depth


@large_part
def grow_tree(
    data: Data, ordered: Ordered, settings: Settings, counts: np.ndarray, out: Output, s: Scratch
) -> tuple[int, int]:
    """Grow a tree on the rows that `counts` drew. Returns how many nodes and shares it wrote."""
    size = uint64(0)
    for row in range(len(counts)):
        s.bags[0, size] = row
        size += uint64(counts[row] > 0)  # a row that was not drawn is written over
    put(s.stack[0], 0, 0, size, 0)
    n_nodes, waiting, n_shares = 1, 1, 0
    while waiting:
        waiting -= 1
        entry = s.stack[waiting]
        at, start, end, depth = entry.node, entry.start, entry.end, entry.depth
        rows, children = s.bags[depth % 2][start:end], s.bags[1 - depth % 2][start:end]
        node, fact = out.nodes[at], out.facts[at]
        if settings.criterion == SQUARED_ERROR:
            summary = summarise_numbers(rows, counts, data.y, s)
        else:
            summary = summarise_classes(rows, counts, data.y, s)
        n_shares = write_value(at, summary, out, n_shares, s)
        # Every node starts as a leaf.
        node.threshold, node.left = np.inf, at
        node.feature = node.goes_right = node.only = 0
        fact.gain, fact.margin, fact.draws, fact.rows = 0.0, 0.0, summary.draws, end - start
        too_small = summary.draws < max(2 * settings.min_leaf, settings.min_split)
        if depth == settings.max_depth or too_small or summary.impurity == 0:
            continue
        split = choose(rows, summary, data, ordered, settings, s)
        if split.feature < 0:
            continue

        ranks = column_of(split.feature, data, ordered).ranks
        n_yes = divide(rows, children, ranks, split)
        below = above = row_from(split.cut, children[:n_yes], ranks)
        if not split.is_level:
            above = row_from(split.cut + 1, children[n_yes:], ranks)
        s.neighbours[at, 0], s.neighbours[at, 1] = below, above
        node.left, node.feature = n_nodes, split.feature
        node.threshold = np.nan if split.cut else -np.inf  # NaN is left for `set_thresholds`
        node.goes_right = ABOVE + BELOW * split.is_level + MISSING * (not split.missing_left)
        fact.gain = split.gain if split.gain > summary.tolerance else 0.0
        put(s.stack[waiting], n_nodes + 1, start + n_yes, end, depth + 1)
        put(s.stack[waiting + 1], n_nodes, start, start + n_yes, depth + 1)  # yes is grown first
        n_nodes, waiting = n_nodes + 2, waiting + 2
    set_thresholds(n_nodes, data, ordered, out, s)
    return n_nodes, n_shares


@kernel
def grow(
    data: Data,
    ordered: Ordered,
    settings: Settings,
    counts: np.ndarray,
    seeds: np.ndarray,
    out: Output,
    sizes: np.ndarray,
    s: Scratch,
) -> None:
    """Grow a tree for each seed and row of `counts`, one after another in `out`."""
    for tree in range(len(seeds)):
        np.random.seed(seeds[tree])
        own = Ordered(ordered.which[tree], ordered.ranks)
        n_nodes, n_shares = grow_tree(data, own, settings, counts[tree], out, s)
        sizes[0, tree], sizes[1, tree] = n_nodes, n_shares
        out = Output(
            out.nodes[n_nodes:], out.facts[n_nodes:], out.values[n_nodes:], out.shares[n_shares:]
        )
