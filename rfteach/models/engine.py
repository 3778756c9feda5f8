"""Grow one tree, quickly. It is the tree that `steps.growing.grow_tree` grows.

The textbook scores each question from scratch. Here a node scores all the questions about a
column at once, in three passes and without sorting:

    rank of each row  --place-->  slot of each row  --tally-->  table  --sweep-->  best slot

A rank is a value's position among its column's distinct values; rank 0 means missing.
Slots keep the order of the ranks but close up the gaps, so the table is as small as the node.

Nothing here checks a shape or an index: `growth.py` does that first. The compiled functions
share this file because numba's cache watches only the file of the function that it caches.
"""

from typing import NamedTuple

import numpy as np
from numba import int64, uint32, uint64

from .compiler import count_ones, kernel, lowest_one, part

TOLERANCE = 1e-12  # as in steps.splits
GINI, ENTROPY, SQUARED_ERROR = range(3)
FEW = 32  # so few ranks can all be compared with one in an instruction or two

# One distinct row of the bag. `y` is its target, or the number of its class.
ITEM = np.dtype([("row", "u4"), ("draws", "u4"), ("y", "f8")], align=True)


class Data(NamedTuple):
    """The training table, prepared once for all trees."""

    X: np.ndarray  # rows by columns
    ranks: np.ndarray  # columns by rows
    n_ranks: np.ndarray  # for each column, its highest rank plus one
    is_level: np.ndarray  # for each column, whether it holds categories
    y: np.ndarray
    order: np.ndarray  # the rows, class by class


class Rules(NamedTuple):
    """The settings of one tree."""

    criterion: int
    max_depth: int
    min_leaf: int
    n_tried: int


class Scratch(NamedTuple):
    """Working memory, used again by every node. Tables and bits are all zero between uses."""

    bag: np.ndarray  # each node owns a stretch, and its rows stay grouped by class
    spare: np.ndarray
    amounts: np.ndarray  # for each row of the node: its draws, and its pull away from the mean
    ranks: np.ndarray
    slots: np.ndarray  # two rows: the column in hand, and the best so far
    table: np.ndarray  # `amounts`, summed by slot
    one_class: np.ndarray  # one class's draws by slot
    n_left: np.ndarray
    scores: np.ndarray
    classes: np.ndarray  # for each class in the node: where its rows end, and its draws
    bits: np.ndarray  # a bit for each rank that the node holds
    top_bits: np.ndarray  # a bit for each word of `bits` that is not zero
    before: np.ndarray  # for each word of `bits`, the set bits in earlier words
    deck: np.ndarray
    stack: np.ndarray


def make_scratch(n_rows: int, n_features: int, n_classes: int) -> Scratch:
    """Enough memory to grow any tree on a table of this size."""
    n = 2 * n_rows + FEW
    return Scratch(
        bag=np.empty(n, ITEM),
        spare=np.empty(n, ITEM),
        amounts=np.empty(2 * n),
        ranks=np.empty(n, np.uint32),
        slots=np.empty((2, n), np.uint32),
        table=np.zeros(2 * n),
        one_class=np.zeros(n),
        n_left=np.empty(n),
        scores=np.empty(n),
        classes=np.empty((n_classes, 2), np.int64),
        bits=np.zeros(n // 64 + 1, np.uint64),
        top_bits=np.zeros(n // 4096 + 1, np.uint64),
        before=np.empty(n // 64 + 1, np.uint32),
        deck=np.empty(n_features, np.uint32),
        stack=np.empty((n, 4), np.int64),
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
def describe_classes(bag: np.ndarray, value: np.ndarray, s: Scratch) -> tuple[int, int, float]:
    """Fill in a node's class shares. Returns its draws, its classes and its Gini impurity."""
    total = counted = n_classes = 0
    for i in range(len(bag)):
        total += bag[i].draws
        if i + 1 == len(bag) or bag[i + 1].y != bag[i].y:
            s.classes[n_classes, 0], s.classes[n_classes, 1] = i + 1, total - counted
            counted, n_classes = total, n_classes + 1
    impurity = 1.0
    for c in range(len(value)):
        value[c] = 0
    for c in range(n_classes):
        share = s.classes[c, 1] / total
        value[int(bag[s.classes[c, 0] - 1].y)] = share
        impurity -= share * share
    return total, n_classes, impurity


@part
def describe_numbers(bag: np.ndarray, value: np.ndarray) -> tuple[int, float, float]:
    """Fill in a node's mean. Returns its draws, its mean less its first y, and its variance."""
    first, total, shift, squares = bag[0].y, 0, 0.0, 0.0
    for item in bag:  # measured from one of the targets, so that a large offset cancels exactly
        total += item.draws
        shift += item.draws * (item.y - first)
        squares += item.draws * (item.y - first) ** 2
    shift /= total
    value[0] = first + shift
    return total, shift, squares / total - shift * shift


@part
def place(bag: np.ndarray, ranks: np.ndarray, n_ranks: int, slots: np.ndarray, s: Scratch) -> int:
    """Give each row a slot, in the order of its rank, with 0 for missing. Returns how many."""
    m = len(bag)
    if n_ranks <= 2 * m:  # few gaps: the rank will do
        for i in range(m):
            slots[i] = ranks[bag[i].row]
        return n_ranks
    if m <= FEW:  # few rows: count the smaller ones
        for i in range(FEW):
            s.ranks[i] = 0xFFFFFFFF
        for i in range(m):
            s.ranks[i] = ranks[bag[i].row]
        for i in range(m):
            smaller = uint32(s.ranks[i] > 0)
            for j in range(FEW):
                smaller = uint32(smaller + (s.ranks[j] < s.ranks[i]))
            slots[i] = smaller
        return m + 1
    # Otherwise set a bit for each rank, and count the set bits below it.
    one, six, low = uint64(1), uint64(6), uint64(63)
    s.bits[0] = s.top_bits[0] = one
    for i in range(m):
        s.ranks[i] = ranks[bag[i].row]
    for i in range(m):
        r = uint64(s.ranks[i])
        s.bits[r >> six] |= one << (r & low)
        s.top_bits[r >> six >> six] |= one << (r >> six & low)
    n_slots = uint64(0)
    for top in range(n_ranks // 4096 + 1):
        words, s.top_bits[top] = s.top_bits[top], 0
        while words:
            word = (uint64(top) << six) + lowest_one(words)
            s.before[word] = n_slots
            n_slots += count_ones(s.bits[word])
            words &= words - one
    for i in range(m):
        r = uint64(s.ranks[i])
        slots[i] = s.before[r >> six] + count_ones(s.bits[r >> six] & ((one << (r & low)) - one))
    for i in range(m):
        s.bits[s.ranks[i] >> six] = 0
    return int64(n_slots)


@part
def tally(slots: np.ndarray, m: int, s: Scratch) -> None:
    """Sum the rows' draws and pulls by slot."""
    for i in range(m):
        at = 2 * int64(slots[i])
        draws, pull = s.table[at] + s.amounts[2 * i], s.table[at + 1] + s.amounts[2 * i + 1]
        s.table[at], s.table[at + 1] = draws, pull


@part
def bits_of(count: float) -> float:
    """count * log2(count), which entropy is a sum of."""
    return count * np.log2(count) if count > 1 else 0.0


@part
def score_classes(
    slots: np.ndarray,
    n_slots: int,
    n_classes: int,
    total: int,
    is_level: bool,
    missing_left: bool,
    entropy: bool,
    s: Scratch,
) -> None:
    """Score each slot's question one class at a time, where a single pull is not enough."""
    first = 0 if missing_left else 1
    base, left = s.table[0] * missing_left, 0.0
    for slot in range(first, n_slots):
        left += s.table[2 * slot]
        s.n_left[slot], s.scores[slot] = left, 0.0
        left = base if is_level else left
    start = 0
    for c in range(n_classes):
        end, size = s.classes[c, 0], s.classes[c, 1]
        for i in range(start, end):
            s.one_class[slots[i]] += s.amounts[2 * i]
        start, share = end, size / total
        base, left = s.one_class[0] * missing_left, 0.0
        for slot in range(first, n_slots):
            left += s.one_class[slot]
            s.one_class[slot] = 0
            if entropy:
                s.scores[slot] += bits_of(left) + bits_of(size - left) - bits_of(size)
            else:
                s.scores[slot] += (left - share * s.n_left[slot]) ** 2
            left = base if is_level else left
        s.one_class[0] = 0
    if entropy:
        for slot in range(first, n_slots):
            left, right = s.n_left[slot], total - s.n_left[slot]
            gained = s.scores[slot] + bits_of(total) - bits_of(left) - bits_of(right)
            s.scores[slot] = gained / total * left * right


@part
def sweep(
    n_slots: int,
    total: int,
    is_level: bool,
    missing_left: bool,
    by_class: bool,
    min_leaf: int,
    best: float,
    tolerance: float,
    s: Scratch,
) -> tuple[float, int]:
    """Move the slots left one by one. Returns a gain that beats `best` and its slot, or -1.

    With targets centred on the node's mean, gain = (their sum on the left)² / (left * right).
    """
    base_draws, base_pull = s.table[0] * missing_left, s.table[1] * missing_left
    # With all known values on the left the question is "is it missing?", which comes later.
    most = total - (min_leaf if is_level or missing_left else max(min_leaf, s.table[0] + 1))
    left, pull, found, bar = 0.0, 0.0, -1, best + tolerance
    for slot in range(0 if missing_left else 1, n_slots):
        draws = s.table[2 * slot]
        left += draws
        pull += s.table[2 * slot + 1]
        pairs = left * (total - left)
        score = s.scores[slot] if by_class else pull * pull
        if (score > bar * pairs) & (draws > 0) & (left >= min_leaf) & (left <= most):
            best, found = score / pairs, slot
            bar = best + tolerance
        if is_level:
            left, pull = base_draws, base_pull
    return best, found


@part
def divide(
    bag: np.ndarray, slots: np.ndarray, cut: int, is_level: bool, missing_left: bool, s: Scratch
) -> tuple[int, int, bool]:
    """Put the rows that answer yes first, keeping each side's order.

    Returns how many they are, their draws, and whether any value was missing.
    """
    n_yes = n_no = uint64(0)
    draws, saw_missing = 0, False
    lowest = cut if is_level else 1
    for i in range(len(bag)):
        missing = slots[i] == 0
        yes = (missing & missing_left) | ((slots[i] >= lowest) & (slots[i] <= cut))
        s.spare[n_no] = bag[i]  # written to both sides, since a branch here is a coin flip
        bag[n_yes] = s.spare[n_no]
        draws += yes * s.spare[n_no].draws
        n_yes += uint64(yes)
        n_no += uint64(not yes)
        saw_missing |= missing
    for j in range(n_no):
        bag[n_yes + j] = s.spare[j]
    return int64(n_yes), draws, saw_missing


@part
def value_in(slot: int, bag: np.ndarray, slots: np.ndarray, column: np.ndarray) -> float:
    """The value that the rows in this slot share."""
    i = 0
    while slots[i] != slot:
        i += 1
    return column[bag[i].row]


@kernel
def grow(
    data: Data,
    rules: Rules,
    counts: np.ndarray,
    seed: int,
    s: Scratch,
    nodes: np.ndarray,
    facts: np.ndarray,
    values: np.ndarray,
) -> int:
    """Grow a tree on the rows that `counts` drew, into the last three arrays. Returns its size."""
    np.random.seed(seed)
    n_features, size = len(data.n_ranks), 0
    for row in data.order:
        item = s.bag[size]
        item.row, item.draws, item.y = row, counts[row], data.y[row]
        size += counts[row] > 0
    s.stack[0, 0], s.stack[0, 1], s.stack[0, 2], s.stack[0, 3] = 0, 0, size, 0
    n_nodes = waiting = 1
    while waiting:
        waiting -= 1
        job = s.stack[waiting]
        at, start, end, depth = job[0], job[1], job[2], job[3]
        bag, node, fact = s.bag[start:end], nodes[at], facts[at]
        m, n_classes = len(bag), 0
        if rules.criterion == SQUARED_ERROR:
            total, shift, impurity = describe_numbers(bag, values[at])
            tolerance = TOLERANCE * impurity
        else:
            total, n_classes, impurity = describe_classes(bag, values[at], s)
            shift, tolerance = s.classes[0, 1] / total, TOLERANCE
        node.threshold, node.left, node.feature = np.inf, at, 0
        node.missing_left, node.is_level = True, False
        fact.gain, fact.margin, fact.draws, fact.rows = 0.0, 0.0, total, m
        if depth == rules.max_depth or total < 2 * rules.min_leaf or impurity <= 0:
            continue

        for i in range(m):
            if rules.criterion == SQUARED_ERROR:
                pull = bag[i].y - bag[0].y - shift
            else:  # two classes' Gini is twice the variance of "is it the first class?"
                pull = ((bag[i].y == bag[0].y) - shift) * np.sqrt(2.0)
            s.amounts[2 * i], s.amounts[2 * i + 1] = bag[i].draws, bag[i].draws * pull
        entropy = rules.criterion == ENTROPY
        by_class = entropy or n_classes > 2
        perfect = np.inf if entropy else impurity - tolerance / 2

        best, feature, cut, above, missing_left = -np.inf, -1, 0, 0, False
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
            slots, is_level = s.slots[hand], data.is_level[f]
            n_slots = place(bag, data.ranks[f], data.n_ranks[f], slots, s)
            tally(slots, m, s)
            if s.table[2 * int64(slots[0])] < total:
                varied = True
                for side in range(1 + (s.table[0] > 0)):
                    if by_class:
                        score_classes(
                            slots, n_slots, n_classes, total, is_level, side == 1, entropy, s
                        )
                    best, slot = sweep(
                        n_slots,
                        total,
                        is_level,
                        side == 1,
                        by_class,
                        rules.min_leaf,
                        best,
                        tolerance,
                        s,
                    )
                    if slot >= 0:
                        feature, cut, missing_left = f, slot, side == 1
                if feature == f:
                    hand, above = 1 - hand, cut + 1
                    while above < n_slots and s.table[2 * above] == 0:
                        above += 1
            for k in range(2 * n_slots):
                s.table[k] = 0
        if feature < 0:
            continue

        slots, column = s.slots[1 - hand], data.X[:, feature]
        node.feature, node.left = feature, n_nodes
        node.is_level = data.is_level[feature] and cut > 0
        if cut == 0:
            node.threshold = -np.inf
        elif node.is_level:
            node.threshold = value_in(cut, bag, slots, column)
        else:
            lower, upper = value_in(cut, bag, slots, column), value_in(above, bag, slots, column)
            middle = lower / 2 + upper / 2
            node.threshold = middle if middle < upper else lower
            fact.margin = node.threshold - lower
        fact.gain = best if best > tolerance else 0.0
        n_yes, draws, saw_missing = divide(bag, slots, cut, node.is_level, missing_left, s)
        node.missing_left = missing_left if saw_missing else 2 * draws >= total
        no, yes = s.stack[waiting], s.stack[waiting + 1]
        no[0], no[1], no[2], no[3] = n_nodes + 1, start + n_yes, end, depth + 1
        yes[0], yes[1], yes[2], yes[3] = n_nodes, start, start + n_yes, depth + 1
        n_nodes, waiting = n_nodes + 2, waiting + 2
    return n_nodes
