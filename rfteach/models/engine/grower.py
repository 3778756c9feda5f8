"""Grow one tree, quickly. It is the tree that `textbook_tree.grow_tree` grows.

The textbook scores each question from scratch. Here a node scores all the questions about a
column at once, in three passes and without sorting:

    rank of each row  --place-->  slot of each row  --tally-->  table  --sweep-->  best slot

A rank is a value's position among its column's distinct values; rank 0 means missing.
Where a tree has put a column's levels in order, it has its own ranks, and treats them as numbers.
Slots keep the order of the ranks but close up the gaps, so the table is as small as the node.
A row's residual is its target less the node's mean, and counts once for each draw. For two classes
and for regression, gain needs only the draws and the sum of the residuals on the left.
Start reading at `grow_tree`.

Nothing here checks a shape or an index: `growth.py` does that first. The compiled functions
share this file because numba's cache watches only the file of the function that it caches.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uint64

from .compiler import FEW, count_ones, count_smaller, kernel, lowest_one, part, rarely
from .nodes import ABOVE, BELOW, MISSING

TOLERANCE = 1e-12  # as in steps.splits
GINI, ENTROPY, SQUARED_ERROR = range(3)
SUMS = np.dtype([("draws", "f8"), ("residual", "f8")], align=True)  # of a row, or of a slot
# A node that has yet to be grown. Its rows are those from `start` up to `end` in the bag.
WAITING = np.dtype([("node", "u4"), ("start", "u4"), ("end", "u4"), ("depth", "u4")], align=True)


class Data(NamedTuple):
    """The training table, prepared once for all trees."""

    X: np.ndarray  # rows by columns
    ranks: np.ndarray  # columns by rows
    n_ranks: np.ndarray  # for each column, its highest rank plus one
    is_level: np.ndarray  # for each column, whether it holds categories
    y: np.ndarray  # targets, or the numbers of the classes
    order: np.ndarray  # the rows, class by class


class Ordered(NamedTuple):
    """The ranks of levels that trees have put in order: each level's place plus one."""

    which: np.ndarray  # for each tree and column, its row of `ranks`, or -1 if it has none
    ranks: np.ndarray


class Settings(NamedTuple):
    """How a tree is to be grown. `n_tried` is the number of features drawn at a node."""

    criterion: int
    max_depth: int
    min_leaf: int
    n_tried: int
    min_split: int = 2


class Output(NamedTuple):
    """Where the nodes go; see `nodes.py`."""

    nodes: np.ndarray
    facts: np.ndarray
    values: np.ndarray


class Bag(NamedTuple):
    """Distinct rows, grouped by class, with how often each was drawn and its y."""

    rows: np.ndarray
    draws: np.ndarray
    y: np.ndarray


class Summary(NamedTuple):
    """What a node knows of itself before it asks anything."""

    draws: float
    n_classes: int
    impurity: float
    tolerance: float


class Scratch(NamedTuple):
    """Working memory, used again by every node. Tables and bits are all zero between uses."""

    bags: Bag  # two copies: a node reads its stretch of one, and its children get the other
    row_sums: np.ndarray  # for each row: its draws, and its residual times its draws
    ranks: np.ndarray  # of the node's rows, in the column being scored
    slots: np.ndarray  # two copies: the column being scored, and the best so far
    table: np.ndarray  # `row_sums`, added up by slot
    ends: np.ndarray  # for each slot, where its rows end in `queue`
    queue: np.ndarray  # the rows' positions, in the order of their slots
    grid: np.ndarray  # draws by slot and class, where that is small
    scores: np.ndarray  # gain * n_left * n_right, for each slot's question
    labels: np.ndarray  # each row's class, numbered among those in the node
    present: np.ndarray  # which classes those are
    totals: np.ndarray  # their draws
    lefts: np.ndarray  # and those of them on the left
    bits: np.ndarray  # a bit for each rank that the node holds
    top_bits: np.ndarray  # a bit for each word of `bits` that is not zero
    before: np.ndarray  # for each word of `bits`, the set bits in earlier words
    deck: np.ndarray  # the features, as they are shuffled
    stack: np.ndarray  # nodes waiting their turn
    neighbours: np.ndarray  # for each node, a row from each side of its cut


def make_scratch(n_rows: int, n_features: int, n_classes: int) -> Scratch:
    """Enough memory to grow any tree on a table of this size."""
    n = n_rows + FEW
    return Scratch(
        bags=Bag(np.empty((2, n), np.uint32), np.empty((2, n), np.uint32), np.empty((2, n))),
        row_sums=np.empty(n, SUMS),
        ranks=np.empty(n, np.uint32),
        slots=np.empty((2, n), np.uint32),
        table=np.zeros(n, SUMS),
        ends=np.zeros(n, np.uint32),
        queue=np.empty(n, np.uint32),
        grid=np.empty(2**14, np.uint32),
        scores=np.empty(n),
        labels=np.empty(n, np.uint32),
        present=np.empty(n_classes, np.uint32),
        totals=np.empty(n_classes, np.int64),
        lefts=np.zeros(n_classes, np.int64),
        bits=np.zeros(n // 64 + 1, np.uint64),
        top_bits=np.zeros(n // 4096 + 1, np.uint64),
        before=np.empty(n // 64 + 1, np.uint32),
        deck=np.empty(n_features, np.uint32),
        stack=np.empty(n, WAITING),
        neighbours=np.empty((2 * n, 2), np.uint32),
    )


@kernel
def rank(column: np.ndarray, order: np.ndarray, ranks: np.ndarray) -> int:
    """Number a column's distinct values from 1 up, given the order that sorts it."""
    highest, last = 0, -np.inf
    for row in order:
        highest += column[row] > last
        last = column[row]
        ranks[row] = 0 if np.isnan(last) else highest
    return highest + 1


@part
def summarise_classes(bag: Bag, value: np.ndarray, s: Scratch) -> Summary:
    """Fill in a node's class shares and its `row_sums`."""
    m, total, size, squares, n_classes = len(bag.rows), 0, 0, 0, uint64(0)
    for i in range(m):  # number the classes that are here, and count their draws
        s.labels[i] = n_classes
        size += bag.draws[i]
        s.totals[n_classes], s.present[n_classes] = size, bag.y[i]
        last = i + 1 == m or bag.y[i + 1] != bag.y[i]
        n_classes, size = n_classes + uint64(last), 0 if last else size
    for c in range(n_classes):
        total, squares = total + s.totals[c], squares + s.totals[c] ** 2
    for c in range(len(value)):
        value[c] = 0
    for c in range(n_classes):
        value[s.present[c]] = s.totals[c] / total
    if n_classes == 2:  # two classes' Gini is twice the variance of "is it the second class?"
        share = s.totals[1] / total
        for i in range(m):
            draws, residual = bag.draws[i], s.labels[i] - share
            s.row_sums[i].draws = draws
            s.row_sums[i].residual = draws * residual * 2**0.5  # squared, this makes it twice
    elif n_classes > 2:
        for i in range(m):
            s.row_sums[i].draws, s.row_sums[i].residual = bag.draws[i], 0.0
    gini = 1 - squares / total / total
    return Summary(float(total), int64(n_classes), gini, TOLERANCE)


@part
def summarise_numbers(bag: Bag, value: np.ndarray, s: Scratch) -> Summary:
    """Fill in a node's mean and its `row_sums`."""
    first, total, shift, squares = bag.y[0], 0, 0.0, 0.0
    for i in range(len(bag.y)):  # measured from one of the targets, so that an offset cancels
        total += bag.draws[i]
        shift += bag.draws[i] * (bag.y[i] - first)
    shift /= total
    for i in range(len(bag.y)):
        draws, residual = bag.draws[i], bag.y[i] - first - shift
        s.row_sums[i].draws, s.row_sums[i].residual = draws, draws * residual
        squares += draws * residual * residual
    value[0] = first + shift
    return Summary(float(total), 0, squares / total, TOLERANCE * squares / total)


@part
def place(rows: np.ndarray, ranks: np.ndarray, n_ranks: int, slots: np.ndarray, s: Scratch) -> int:
    """Give each row a slot, in the order of its rank, with 0 for missing. Returns how many."""
    m = len(rows)
    if n_ranks <= 2 * m:  # few gaps: the rank will do
        for i in range(m):
            slots[i] = ranks[rows[i]]
        return n_ranks
    for i in range(FEW):
        s.ranks[i] = 2**31 - 1  # smaller than no rank
    for i in range(m):
        s.ranks[i] = ranks[rows[i]]
    if m <= FEW:  # few rows: count the smaller ones
        for i in range(m):
            slots[i] = count_smaller(s.ranks, s.ranks[i]) + (s.ranks[i] > 0)
        return m + 1
    return place_by_bits(m, n_ranks, slots, s)


@part
def place_by_bits(m: int, n_ranks: int, slots: np.ndarray, s: Scratch) -> int:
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
        slots[i] = s.before[own] + count_ones(s.bits[own] & below)
    if n_words <= 2 * m:
        for word in range(n_words):
            s.bits[word] = 0
    else:
        for i in range(m):
            s.bits[s.ranks[i] >> six] = 0
    return int64(n_slots)


@part
def tally(m: int, slots: np.ndarray, s: Scratch) -> None:
    """Add each of the node's m rows to its slot in the table."""
    for i in range(m):
        slot, draws, residual = s.table[slots[i]], s.row_sums[i].draws, s.row_sums[i].residual
        slot.draws, slot.residual = slot.draws + draws, slot.residual + residual


@part
def gini_score(n_left: int, left_sum: float, right_sum: float, node: Summary) -> float:
    """gain * n_left * n_right, from each side's sum of squared class counts."""
    n_right = node.draws - n_left
    purity = (1 - node.impurity) * node.draws
    return (left_sum * n_right + (right_sum - purity * n_right) * n_left) * (1 / node.draws)


@part
def score_by_grid(
    bag: Bag, slots: np.ndarray, n_slots: int, first: int, node: Summary, s: Scratch
) -> None:
    """Score many classes on a column of few values, from a grid of slots by classes."""
    k = node.n_classes
    for cell in range(n_slots * k):
        s.grid[cell] = 0
    for i in range(len(bag.rows)):
        s.grid[slots[i] * uint64(k) + s.labels[i]] += bag.draws[i]
    for c in range(k):
        s.lefts[c] = 0
    for slot in range(first, n_slots):
        if s.table[slot].draws:
            moved = s.grid[slot * k :]
            n_left, left_sum, right_sum = 0, 0, 0
            for c in range(k):
                left = s.lefts[c] = s.lefts[c] + moved[c]
                n_left += left
                left_sum += left * left
                right_sum += (s.totals[c] - left) ** 2
            s.scores[slot] = gini_score(n_left, left_sum, right_sum, node)


@part
def line_up(m: int, slots: np.ndarray, n_slots: int, s: Scratch) -> None:
    """Queue the rows in the order of their slots, by counting."""
    for slot in range(n_slots):
        s.ends[slot] = 0
    for i in range(m):
        s.ends[slots[i]] += 1
    start = 0
    for slot in range(n_slots):
        s.ends[slot], start = start, start + s.ends[slot]
    for i in range(m):
        s.queue[s.ends[slots[i]]] = i
        s.ends[slots[i]] += 1


@part
def class_term(count: int, entropy: bool) -> float:
    """What a class of n draws adds to the sum behind impurity: n log n, or for Gini n²."""
    return count * np.log2(max(count, 1)) if rarely(entropy) else float(count * count)


@part
def score_by_rows(
    bag: Bag,
    slots: np.ndarray,
    node: Summary,
    is_level: bool,
    missing_left: bool,
    entropy: bool,
    s: Scratch,
) -> None:
    """Score each slot's question where residuals are not enough: many classes, or entropy.

    Moving a row left changes one class's counts, so the sums over classes need one update.
    """
    m, n, node_sum = len(bag.rows), node.draws, 0.0
    for c in range(node.n_classes):
        s.lefts[c] = 0
        node_sum += class_term(s.totals[c], entropy)
    n_left, left_sum, right_sum = 0, 0.0, node_sum
    base = 0, 0.0, node_sum  # those three, before any level has moved left
    first = uint64(0 if missing_left else s.ends[0])  # the queue starts with the missing values
    level_start = uint64(s.ends[0])
    for at in range(first, uint64(m)):
        i = s.queue[at]
        c, draws, slot = s.labels[i], bag.draws[i], slots[i]
        left, right = s.lefts[c], s.totals[c] - s.lefts[c]
        left_sum += class_term(left + draws, entropy) - class_term(left, entropy)
        right_sum += class_term(right - draws, entropy) - class_term(right, entropy)
        s.lefts[c], n_left = left + draws, n_left + draws
        n_right = int64(n) - n_left
        if rarely(entropy):
            sizes = class_term(int64(n), True) - class_term(n_left, True)
            sizes -= class_term(n_right, True)
            s.scores[slot] = (left_sum + right_sum - node_sum + sizes) * n_left * n_right / n
        else:
            s.scores[slot] = gini_score(n_left, left_sum, right_sum, node)
        if is_level and at + uint64(1) == s.ends[slot]:  # the next level starts afresh
            if slot == 0:
                base = n_left, left_sum, right_sum
            n_left, left_sum, right_sum = base
            for back in range(level_start, uint64(s.ends[slot])):
                s.lefts[s.labels[s.queue[back]]] -= bag.draws[s.queue[back]]
            level_start = uint64(s.ends[slot])


@part
def sweep(
    n_slots: int,
    node: Summary,
    is_level: bool,
    missing_left: bool,
    by_class: bool,
    min_leaf: int,
    best: float,
    s: Scratch,
) -> tuple[float, int]:
    """Move the slots left one by one. Returns a gain that beats `best` and its slot, or -1.

    gain = (sum of the residuals on the left)² / (n_left * n_right)
    """
    missing = s.table[0]
    start = (missing.draws, missing.residual) if missing_left else (0.0, 0.0)
    # With all known values on the left the question is "is it missing?", which comes later.
    min_right = max(min_leaf, 0 if is_level or missing_left else missing.draws + 1)
    n_left, residual, found, to_beat = 0.0, 0.0, -1, best + node.tolerance
    for slot in range(uint64(not missing_left), uint64(n_slots)):
        n_left += s.table[slot].draws
        residual += s.table[slot].residual
        n_right = node.draws - n_left
        score = s.scores[slot] if by_class else residual * residual
        if rarely(score > to_beat * (n_left * n_right)):
            allowed = n_left >= min_leaf and n_right >= min_right
            if allowed and s.table[slot].draws > 0:
                best, found = score / (n_left * n_right), int64(slot)
                to_beat = best + node.tolerance
        if is_level:  # each level is asked about alone
            n_left, residual = start
    return best, found


@part
def stretch(bags: Bag, depth: int, start: int, end: int) -> Bag:
    """The rows of a node at this depth."""
    copy = depth & 1
    return Bag(bags.rows[copy][start:end], bags.draws[copy][start:end], bags.y[copy][start:end])


@part
def divide(
    bag: Bag, into: Bag, slots: np.ndarray, cut: int, is_level: bool, missing_left: bool
) -> tuple[int, int, bool]:
    """Copy the rows that answer yes, then the others, keeping each side's order.

    Returns how many said yes, their draws, and whether any value was missing.
    """
    n_yes, draws, saw_missing = 0, 0, False
    lowest = cut if is_level else 1
    for i in range(len(bag.rows)):
        missing = slots[i] == 0
        within_cut = (slots[i] >= lowest) & (slots[i] <= cut)
        slots[i] = (missing & missing_left) | within_cut  # from here on, 1 for yes and 0 for no
        n_yes += slots[i]
        draws += slots[i] * bag.draws[i]
        saw_missing |= missing
    next_yes, next_no = uint64(0), uint64(n_yes)
    for i in range(len(bag.rows)):
        yes = uint64(slots[i])
        to = next_no + yes * (next_yes - next_no)  # arithmetic, as a branch would be a coin flip
        into.rows[to], into.draws[to], into.y[to] = bag.rows[i], bag.draws[i], bag.y[i]
        next_yes, next_no = next_yes + yes, next_no + uint64(1) - yes
    return n_yes, draws, saw_missing


@part
def row_in(slot: int, bag: Bag, slots: np.ndarray) -> int:
    """One of the rows in this slot."""
    i = uint64(0)
    while slots[i] != slot:
        i += uint64(1)
    return bag.rows[i]


@part
def one_at_a_time(feature: int, data: Data, ordered: Ordered) -> bool:
    """Whether this tree asks "is it this level?" of the column."""
    return data.is_level[feature] and ordered.which[feature] < 0


@part
def choose(
    bag: Bag, node: Summary, data: Data, ordered: Ordered, settings: Settings, s: Scratch
) -> tuple[float, int, int, int, bool, np.ndarray]:
    """Draw features and find the best question about them.

    Returns its gain, its feature (-1 if there is none), the slots on each side of its cut,
    whether missing values go left, and each row's slot.
    """
    n_features, entropy = len(s.deck), settings.criterion == ENTROPY
    by_class = entropy or node.n_classes > 2
    perfect = np.inf if entropy else node.impurity - node.tolerance / 2
    best, feature, cut, above, missing_left = -1.0, -1, 0, 0, False
    varied = False  # whether any feature so far has two values in this node
    spare = 0  # the copy of `s.slots` to write on; the other is the best feature's
    for i in range(n_features):
        s.deck[i] = i
    for i in range(n_features):
        if i >= settings.n_tried and varied:
            break
        j = i + int(np.random.random() * (n_features - i))
        f, s.deck[j] = s.deck[j], s.deck[i]
        if best > perfect:  # nothing can beat it, but the shuffle must use up its numbers
            continue
        slots, is_level = s.slots[spare], one_at_a_time(f, data, ordered)
        order = ordered.which[f]
        ranks = data.ranks[f] if order < 0 else ordered.ranks[order]
        n_slots = place(bag.rows, ranks, data.n_ranks[f], slots, s)
        tally(len(bag.rows), slots, s)
        if s.table[slots[0]].draws < node.draws:  # not all in one slot
            varied = True
            few_cells = n_slots * node.n_classes <= min(8 * len(bag.rows), len(s.grid))
            any_missing = s.table[0].draws > 0
            for side in range(1 + any_missing):  # missing values go right, then left
                if by_class and few_cells and not (is_level or entropy):
                    score_by_grid(bag, slots, n_slots, 1 - side, node, s)
                elif by_class:
                    line_up(len(bag.rows), slots, n_slots, s)
                    score_by_rows(bag, slots, node, is_level, side == 1, entropy, s)
                best, slot = sweep(
                    n_slots, node, is_level, side == 1, by_class, settings.min_leaf, best, s
                )
                if slot >= 0:
                    feature, cut, missing_left = f, slot, side == 1
            if feature == f:
                spare, above = 1 - spare, cut + 1
                while above < n_slots and s.table[above].draws == 0:
                    above += 1
        for slot in range(n_slots):
            s.table[slot].draws, s.table[slot].residual = 0.0, 0.0
    return best, feature, cut, above, missing_left, s.slots[1 - spare]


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
) -> int:
    """Grow a tree on the rows that `counts` drew. Returns how many nodes it has."""
    size, bags = uint64(0), s.bags
    for row in data.order:
        bags.rows[0, size], bags.draws[0, size], bags.y[0, size] = row, counts[row], data.y[row]
        size += uint64(counts[row] > 0)  # a row that was not drawn is written over
    put(s.stack[0], 0, 0, size, 0)
    n_nodes = waiting = 1
    while waiting:
        waiting -= 1
        entry = s.stack[waiting]
        at, start, end, depth = entry.node, entry.start, entry.end, entry.depth
        bag, node, fact = stretch(bags, depth, start, end), out.nodes[at], out.facts[at]
        if settings.criterion == SQUARED_ERROR:
            summary = summarise_numbers(bag, out.values[at], s)
        else:
            summary = summarise_classes(bag, out.values[at], s)
        # Every node starts as a leaf.
        node.threshold, node.left, node.feature, node.goes_right = np.inf, at, 0, 0
        node.only = int(bag.y[0]) + 1 if summary.n_classes == 1 and bag.y[0] < 255 else 0
        fact.gain, fact.margin, fact.draws, fact.rows = 0.0, 0.0, summary.draws, end - start
        too_small = summary.draws < max(2 * settings.min_leaf, settings.min_split)
        if depth == settings.max_depth or too_small or summary.impurity == 0:
            continue
        gain, feature, cut, above, missing_left, slots = choose(
            bag, summary, data, ordered, settings, s
        )
        if feature < 0:
            continue

        is_level = one_at_a_time(feature, data, ordered) and cut > 0
        s.neighbours[at, 0] = row_in(cut, bag, slots)
        s.neighbours[at, 1] = row_in(cut if is_level else above, bag, slots)
        children = stretch(bags, depth + 1, start, end)
        n_yes, draws, saw_missing = divide(bag, children, slots, cut, is_level, missing_left)
        if not saw_missing:  # then any met later will join the larger child
            missing_left = 2 * draws >= summary.draws
        node.left, node.feature = n_nodes, feature
        node.threshold = np.nan if cut else -np.inf  # NaN is left for `set_thresholds`
        node.goes_right = ABOVE + BELOW * is_level + MISSING * (not missing_left)
        fact.gain = gain if gain > summary.tolerance else 0.0
        put(s.stack[waiting], n_nodes + 1, start + n_yes, end, depth + 1)
        put(s.stack[waiting + 1], n_nodes, start, start + n_yes, depth + 1)  # yes is grown first
        n_nodes, waiting = n_nodes + 2, waiting + 2
    set_thresholds(n_nodes, data.X, ordered, out, s)
    return n_nodes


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
        size = sizes[tree] = grow_tree(data, own, settings, counts[tree], out, s)
        out = Output(out.nodes[size:], out.facts[size:], out.values[size:])
