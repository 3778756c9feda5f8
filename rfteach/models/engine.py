"""Grow one tree, quickly. It is the tree that `textbook_tree.grow_tree` grows.

The textbook scores each question from scratch. Here a node scores all the questions about a
column at once, in three passes and without sorting:

    rank of each row  --place-->  slot of each row  --tally-->  table  --sweep-->  best slot

A rank is a value's position among its column's distinct values; rank 0 means missing.
Where a tree has put a column's levels in order, it has its own ranks, and treats them as numbers.
Slots keep the order of the ranks but close up the gaps, so the table is as small as the node.
A row's pull is its draws times its distance from the node's mean; for two classes and for
regression, the pull on the left is all that gain needs. Start reading at `grow_tree`.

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


class Rules(NamedTuple):
    """The settings of one tree."""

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
    amounts: np.ndarray  # for each row: its draws, and as the imaginary part its pull
    ranks: np.ndarray  # of the node's rows, in the column in hand
    slots: np.ndarray  # two copies: the column in hand, and the best so far
    table: np.ndarray  # `amounts`, summed by slot
    ends: np.ndarray  # for each slot, where its rows end in `queue`
    queue: np.ndarray  # the rows' positions, in the order of their slots
    grid: np.ndarray  # draws by slot and class, where that is small
    scores: np.ndarray  # gain * left * right, for each slot's question
    labels: np.ndarray  # each row's class, numbered among those in the node
    present: np.ndarray  # which classes those are
    totals: np.ndarray  # their draws
    lefts: np.ndarray  # and those of them on the left
    bits: np.ndarray  # a bit for each rank that the node holds
    top_bits: np.ndarray  # a bit for each word of `bits` that is not zero
    before: np.ndarray  # for each word of `bits`, the set bits in earlier words
    deck: np.ndarray  # the features, as they are shuffled
    stack: np.ndarray  # nodes waiting their turn: number, stretch of the bag, depth
    neighbours: np.ndarray  # for each node, a row from each side of its cut


def make_scratch(n_rows: int, n_features: int, n_classes: int) -> Scratch:
    """Enough memory to grow any tree on a table of this size."""
    n = n_rows + FEW
    return Scratch(
        bags=Bag(np.empty((2, n), np.uint32), np.empty((2, n), np.uint32), np.empty((2, n))),
        amounts=np.empty(n, complex),
        ranks=np.empty(n, np.uint32),
        slots=np.empty((2, n), np.uint32),
        table=np.zeros(n, complex),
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
        stack=np.empty((n, 4), np.uint32),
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
    """Fill in a node's class shares and its rows' amounts."""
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
            s.amounts[i] = complex(bag.draws[i], bag.draws[i] * (s.labels[i] - share) * 2**0.5)
    elif n_classes > 2:
        for i in range(m):
            s.amounts[i] = bag.draws[i]
    return Summary(float(total), int64(n_classes), 1 - squares / total / total, TOLERANCE)


@part
def summarise_numbers(bag: Bag, value: np.ndarray, s: Scratch) -> Summary:
    """Fill in a node's mean and its rows' amounts."""
    first, total, shift, squares = bag.y[0], 0, 0.0, 0.0
    for i in range(len(bag.y)):  # measured from one of the targets, so that an offset cancels
        total += bag.draws[i]
        shift += bag.draws[i] * (bag.y[i] - first)
    shift /= total
    for i in range(len(bag.y)):
        gap = bag.y[i] - first - shift
        s.amounts[i] = complex(bag.draws[i], bag.draws[i] * gap)
        squares += bag.draws[i] * gap * gap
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
def gini_score(n_left: int, on_left: float, on_right: float, node: Summary) -> float:
    """gain * left * right, from each side's sum of squared class counts."""
    n_right = node.draws - n_left
    whole = (1 - node.impurity) * node.draws
    return (on_left * n_right + (on_right - whole * n_right) * n_left) * (1 / node.draws)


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
        if s.table[slot].real:
            moved, n_left, on_left, on_right = s.grid[slot * k :], 0, 0, 0
            for c in range(k):
                left = s.lefts[c] = s.lefts[c] + moved[c]
                n_left += left
                on_left += left * left
                on_right += (s.totals[c] - left) ** 2
            s.scores[slot] = gini_score(n_left, on_left, on_right, node)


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
def mass(count: int, entropy: bool) -> float:
    """What a class of this many draws adds to the sum that impurity is worked out from."""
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
    """Score each slot's question where one pull is not enough: many classes, or entropy.

    Moving a row left changes one class's counts, so the sums over classes need one update.
    """
    m, n, whole = len(bag.rows), node.draws, 0.0
    for c in range(node.n_classes):
        s.lefts[c] = 0
        whole += mass(s.totals[c], entropy)
    n_left, on_left, on_right = 0, 0.0, whole
    first, kept, base = uint64(0 if missing_left else s.ends[0]), uint64(s.ends[0]), (0, 0.0, whole)
    for at in range(first, uint64(m)):
        i = s.queue[at]
        c, draws, slot = s.labels[i], bag.draws[i], slots[i]
        left, right = s.lefts[c], s.totals[c] - s.lefts[c]
        on_left += mass(left + draws, entropy) - mass(left, entropy)
        on_right += mass(right - draws, entropy) - mass(right, entropy)
        s.lefts[c], n_left = left + draws, n_left + draws
        n_right = int64(n) - n_left
        if rarely(entropy):
            sizes = mass(int64(n), True) - mass(n_left, True) - mass(n_right, True)
            s.scores[slot] = (on_left + on_right - whole + sizes) * n_left * n_right / n
        else:
            s.scores[slot] = gini_score(n_left, on_left, on_right, node)
        if is_level and at + uint64(1) == s.ends[slot]:  # the next level starts afresh
            if slot == 0:
                base = n_left, on_left, on_right
            n_left, on_left, on_right = base
            for back in range(kept, uint64(s.ends[slot])):
                s.lefts[s.labels[s.queue[back]]] -= bag.draws[s.queue[back]]
            kept = uint64(s.ends[slot])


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

    With targets centred on the node's mean, gain = (their sum on the left)² / (left * right).
    """
    base = s.table[0] if missing_left else 0j
    # With all known values on the left the question is "is it missing?", which comes later.
    most = node.draws - max(min_leaf, 0 if is_level or missing_left else s.table[0].real + 1)
    left, found, bar = 0j, -1, best + node.tolerance
    for slot in range(uint64(not missing_left), uint64(n_slots)):
        left += s.table[slot]
        pairs = left.real * (node.draws - left.real)
        score = s.scores[slot] if by_class else left.imag * left.imag
        if rarely(score > bar * pairs) and min_leaf <= left.real <= most and s.table[slot].real:
            best, found = score / pairs, int64(slot)
            bar = best + node.tolerance
        if is_level:
            left = base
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
        slots[i] = (missing & missing_left) | ((slots[i] >= lowest) & (slots[i] <= cut))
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
    bag: Bag, node: Summary, data: Data, ordered: Ordered, rules: Rules, s: Scratch
) -> tuple[float, int, int, int, bool, np.ndarray]:
    """Draw features and find the best question about them.

    Returns its gain, its feature (-1 if there is none), the slots on each side of its cut,
    whether missing values go left, and each row's slot.
    """
    n_features, entropy = len(s.deck), rules.criterion == ENTROPY
    by_class = entropy or node.n_classes > 2
    perfect = np.inf if entropy else node.impurity - node.tolerance / 2
    best, feature, cut, above, missing_left = -1.0, -1, 0, 0, False
    varied, hand = False, 0
    for i in range(n_features):
        s.deck[i] = i
    for i in range(n_features):
        if i >= rules.n_tried and varied:
            break
        j = i + int(np.random.random() * (n_features - i))
        f, s.deck[j] = s.deck[j], s.deck[i]
        if best > perfect:  # nothing can beat it, but the shuffle must use up its numbers
            continue
        slots, is_level, own = s.slots[hand], one_at_a_time(f, data, ordered), ordered.which[f]
        ranks = data.ranks[f] if own < 0 else ordered.ranks[own]
        n_slots = place(bag.rows, ranks, data.n_ranks[f], slots, s)
        for row in range(len(bag.rows)):  # the tally
            s.table[slots[row]] += s.amounts[row]
        if s.table[slots[0]].real < node.draws:
            varied = True
            few_cells = n_slots * node.n_classes <= min(8 * len(bag.rows), len(s.grid))
            for side in range(1 + (s.table[0].real > 0)):
                if by_class and few_cells and not (is_level or entropy):
                    score_by_grid(bag, slots, n_slots, 1 - side, node, s)
                elif by_class:
                    line_up(len(bag.rows), slots, n_slots, s)
                    score_by_rows(bag, slots, node, is_level, side == 1, entropy, s)
                best, slot = sweep(
                    n_slots, node, is_level, side == 1, by_class, rules.min_leaf, best, s
                )
                if slot >= 0:
                    feature, cut, missing_left = f, slot, side == 1
            if feature == f:
                hand, above = 1 - hand, cut + 1
                while above < n_slots and s.table[above].real == 0:
                    above += 1
        for slot in range(n_slots):
            s.table[slot] = 0
    return best, feature, cut, above, missing_left, s.slots[1 - hand]


@part
def set_thresholds(n_nodes: int, X: np.ndarray, ordered: Ordered, out: Output, s: Scratch) -> None:
    """Look the thresholds up last and together, as each is a slow trip to main memory."""
    for at in range(n_nodes):
        node = out.nodes[at]
        if np.isnan(node.threshold):
            below, above = s.neighbours[at, 0], s.neighbours[at, 1]
            own = ordered.which[node.feature]
            if own < 0:
                lower, upper = X[below, node.feature], X[above, node.feature]
            else:
                lower, upper = ordered.ranks[own, below] - 1.0, ordered.ranks[own, above] - 1.0
            middle = lower / 2 + upper / 2
            node.threshold = middle if middle < upper and not node.goes_right & BELOW else lower
            out.facts[at].margin = node.threshold - lower


@part
def grow_tree(
    data: Data, ordered: Ordered, rules: Rules, counts: np.ndarray, out: Output, s: Scratch
) -> int:
    """Grow a tree on the rows that `counts` drew. Returns how many nodes it has."""
    size, bags = uint64(0), s.bags
    for row in data.order:
        bags.rows[0, size], bags.draws[0, size], bags.y[0, size] = row, counts[row], data.y[row]
        size += uint64(counts[row] > 0)
    s.stack[0, 0], s.stack[0, 1], s.stack[0, 2], s.stack[0, 3] = 0, 0, size, 0
    n_nodes = waiting = 1
    while waiting:
        waiting -= 1
        job = s.stack[waiting]
        at, start, end, depth = job[0], job[1], job[2], job[3]
        bag, node, fact = stretch(bags, depth, start, end), out.nodes[at], out.facts[at]
        if rules.criterion == SQUARED_ERROR:
            summary = summarise_numbers(bag, out.values[at], s)
        else:
            summary = summarise_classes(bag, out.values[at], s)
        node.threshold, node.left, node.feature, node.goes_right = np.inf, at, 0, 0
        node.only = int(bag.y[0]) + 1 if summary.n_classes == 1 and bag.y[0] < 255 else 0
        fact.gain, fact.margin, fact.draws, fact.rows = 0.0, 0.0, summary.draws, end - start
        too_small = summary.draws < max(2 * rules.min_leaf, rules.min_split)
        if depth == rules.max_depth or too_small or summary.impurity == 0:
            continue
        gain, feature, cut, above, missing_left, slots = choose(
            bag, summary, data, ordered, rules, s
        )
        if feature < 0:
            continue

        is_level = one_at_a_time(feature, data, ordered) and cut > 0
        s.neighbours[at, 0] = row_in(cut, bag, slots)
        s.neighbours[at, 1] = row_in(cut if is_level else above, bag, slots)
        children = stretch(bags, depth + 1, start, end)
        n_yes, draws, saw_missing = divide(bag, children, slots, cut, is_level, missing_left)
        if not saw_missing:
            missing_left = 2 * draws >= summary.draws
        node.threshold, node.left, node.feature = np.nan if cut else -np.inf, n_nodes, feature
        node.goes_right = ABOVE + BELOW * is_level + MISSING * (not missing_left)
        fact.gain = gain if gain > summary.tolerance else 0.0
        no, yes = s.stack[waiting], s.stack[waiting + 1]
        no[0], no[1], no[2], no[3] = n_nodes + 1, start + n_yes, end, depth + 1
        yes[0], yes[1], yes[2], yes[3] = n_nodes, start, start + n_yes, depth + 1
        n_nodes, waiting = n_nodes + 2, waiting + 2
    set_thresholds(n_nodes, data.X, ordered, out, s)
    return n_nodes


@kernel
def grow(
    data: Data,
    ordered: Ordered,
    rules: Rules,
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
        size = sizes[tree] = grow_tree(data, own, rules, counts[tree], out, s)
        out = Output(out.nodes[size:], out.facts[size:], out.values[size:])
