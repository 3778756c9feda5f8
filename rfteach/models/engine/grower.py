"""Grow one tree, quickly. It is the tree that `textbook_tree.grow_tree` grows.

Start reading at `grow_tree`. Nothing here checks a shape or an index: `batches.py` does that first.
"""

import numpy as np
from numba import int64, uint32, uint64

from .compiler import kernel, part
from .nodes import ABOVE, BELOW, MISSING
from .records import SQUARED_ERROR, Bag, Data, Ordered, Output, Scratch, Settings, Summary
from .search import Split, choose, column_of

TOLERANCE = 1e-12  # as in steps.splits


@kernel
def rank(columns: np.ndarray, orders: np.ndarray, ranks: np.ndarray, n_ranks: np.ndarray) -> None:
    """Number each column's distinct values from 1 up, given the order that sorts it."""
    for i in range(len(columns)):
        highest, last = 0, -np.inf
        for position in orders[i]:
            row = uint64(position)
            highest += columns[i, row] > last
            last = columns[i, row]
            ranks[i, row] = 0 if np.isnan(last) else highest
        n_ranks[i] = highest + 1


@part
def summarise_classes(bag: Bag, s: Scratch) -> Summary:
    """Number the classes that are in a node, and count their draws."""
    last_class, size, label = bag.y[0], uint64(0), uint64(0)
    for i in range(len(bag.rows)):
        is_new = bag.y[i] != last_class
        label, last_class = label + uint64(is_new), bag.y[i]
        size = bag.draws[i] + (uint64(0) if is_new else size)
        s.labels[i], s.totals[label], s.present[label] = label, size, int64(last_class)
    n_classes, total, squares = int64(label) + 1, 0, 0
    for c in range(n_classes):
        total, squares = total + s.totals[c], squares + s.totals[c] ** 2
    gini = 1 - squares / total / total
    return Summary(float(total), n_classes, s.totals[label] / total, gini, TOLERANCE)


@part
def summarise_numbers(bag: Bag, s: Scratch) -> Summary:
    """Find a node's mean, and each row's residual: its target less that mean."""
    first, total, shift, squares = bag.y[0], 0, 0.0, 0.0
    for i in range(len(bag.rows)):  # measured from one of the targets, so that an offset cancels
        total += bag.draws[i]
        shift += bag.draws[i] * (bag.y[i] - first)
    shift /= total
    for i in range(len(bag.rows)):
        draws, residual = bag.draws[i], bag.y[i] - first - shift
        s.row_sums[i].draws, s.row_sums[i].residual = draws, draws * residual
        squares += draws * residual * residual
    variance = squares / total
    tolerance = max(TOLERANCE * variance, 1e-300)  # at 0, rounding could let an empty slot win
    return Summary(float(total), 0, first + shift, variance, tolerance)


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
def stretch(bags: Bag, depth: int, start: int, end: int) -> Bag:
    """The rows of a node at this depth."""
    copy = depth & 1
    return Bag(bags.rows[copy][start:end], bags.draws[copy][start:end], bags.y[copy][start:end])


@part
def divide(bag: Bag, into: Bag, ranks: np.ndarray, split: Split) -> int:
    """Copy the rows that answer yes to the front, and the others to the back. Counts the yeses."""
    one, front, back = uint64(1), uint64(0), uint64(len(bag.rows) - 1)
    lowest = uint64(split.cut if split.is_level else 1)
    span = uint64(split.cut) + one - lowest
    for i in range(len(bag.rows)):
        rank = uint64(ranks[bag.rows[i]])
        within_cut = rank - lowest < span  # unsigned, so a lower rank is far beyond the span
        yes = uint64(within_cut | (rank < uint64(split.missing_left)))
        to = back + yes * (front - back)  # arithmetic, as a branch would be a coin flip
        into.rows[to], into.draws[to], into.y[to] = bag.rows[i], bag.draws[i], bag.y[i]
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
def set_thresholds(n_nodes: int, X: np.ndarray, ordered: Ordered, out: Output, s: Scratch) -> None:
    """Look the thresholds up last and together, as each is a slow trip to main memory."""
    for at in range(n_nodes):
        node = out.nodes[at]
        if np.isnan(node.threshold):
            below, above = s.neighbours[at, 0], s.neighbours[at, 1]
            order = ordered.which[node.feature]
            if order < 0:
                lower, upper = X[below, node.feature], X[above, node.feature]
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


@part
def grow_tree(
    data: Data, ordered: Ordered, settings: Settings, counts: np.ndarray, out: Output, s: Scratch
) -> tuple[int, int]:
    """Grow a tree on the rows that `counts` drew. Returns how many nodes and shares it wrote."""
    size, bags = uint64(0), s.bags
    for row in data.order:
        bags.rows[0, size], bags.draws[0, size], bags.y[0, size] = row, counts[row], data.y[row]
        size += uint64(counts[row] > 0)  # a row that was not drawn is written over
    put(s.stack[0], 0, 0, size, 0)
    n_nodes, waiting, n_shares = 1, 1, 0
    while waiting:
        waiting -= 1
        entry = s.stack[waiting]
        at, start, end, depth = entry.node, entry.start, entry.end, entry.depth
        bag, node, fact = stretch(bags, depth, start, end), out.nodes[at], out.facts[at]
        if settings.criterion == SQUARED_ERROR:
            summary = summarise_numbers(bag, s)
        else:
            summary = summarise_classes(bag, s)
        n_shares = write_value(at, summary, out, n_shares, s)
        # Every node starts as a leaf.
        node.threshold, node.left, node.feature, node.goes_right = np.inf, at, 0, 0
        is_pure = summary.n_classes == 1 and out.values.shape[1] == 0 and bag.y[0] < 255
        node.only = int(bag.y[0]) + 1 if is_pure else 0
        fact.gain, fact.margin, fact.draws, fact.rows = 0.0, 0.0, summary.draws, end - start
        too_small = summary.draws < max(2 * settings.min_leaf, settings.min_split)
        if depth == settings.max_depth or too_small or summary.impurity == 0:
            continue
        split = choose(bag, summary, data, ordered, settings, s)
        if split.feature < 0:
            continue

        children = stretch(bags, depth + 1, start, end)
        ranks = column_of(split.feature, data, ordered).ranks
        n_yes = divide(bag, children, ranks, split)
        below = above = row_from(split.cut, children.rows[:n_yes], ranks)
        if not split.is_level:
            above = row_from(split.cut + 1, children.rows[n_yes:], ranks)
        s.neighbours[at, 0], s.neighbours[at, 1] = below, above
        node.left, node.feature = n_nodes, split.feature
        node.threshold = np.nan if split.cut else -np.inf  # NaN is left for `set_thresholds`
        node.goes_right = ABOVE + BELOW * split.is_level + MISSING * (not split.missing_left)
        fact.gain = split.gain if split.gain > summary.tolerance else 0.0
        put(s.stack[waiting], n_nodes + 1, start + n_yes, end, depth + 1)
        put(s.stack[waiting + 1], n_nodes, start, start + n_yes, depth + 1)  # yes is grown first
        n_nodes, waiting = n_nodes + 2, waiting + 2
    set_thresholds(n_nodes, data.X, ordered, out, s)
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
