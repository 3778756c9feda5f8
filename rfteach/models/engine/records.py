"""What the grower is given, what it writes on, and its working memory."""

from typing import NamedTuple

import numpy as np

GINI, ENTROPY, SQUARED_ERROR = range(3)
NO_ROW = 2**32 - 1  # ends a linked list of rows
CELLS_A_ROW = 4  # a table of slots by classes pays only up to this size; then rows are linked

# What a row adds to a tally. Its label is its class, numbered among those in the node; its
# residual, in regression, is already multiplied by its draws.
ENTRY = np.dtype([("draws", "u4"), ("label", "u4"), ("residual", "f8")], align=True)
SUMS = np.dtype([("draws", "f8"), ("residual", "f8")], align=True)  # of a slot, in regression
# A band of ranks: the gain of the threshold at its end, and the most that one inside it can gain.
BAND = np.dtype([("draws", "f8"), ("gain", "f8"), ("ceiling", "f8")], align=True)
SHARE = np.dtype([("node", "u4"), ("label", "u4"), ("share", "f8")], align=True)  # never 0
# A node that has yet to be grown. Its rows are those from `start` up to `end` in the bag.
WAITING = np.dtype([("node", "i8"), ("start", "i8"), ("end", "i8"), ("depth", "i8")])


class Data(NamedTuple):
    """The training table, prepared once for all trees.

    A rank is a value's position among its column's distinct values, from 1; rank 0 means missing.
    The engine numbers the rows class by class, so that a node's rows stay grouped by class.
    """

    X: np.ndarray  # rows by columns, as given
    order: np.ndarray  # for each row, where it stands in X
    ranks: np.ndarray  # columns by rows
    n_ranks: np.ndarray  # for each column, its highest rank plus one
    unusual: np.ndarray  # rows by words: a bit for each column, set unless it has its usual value
    flag_rank: np.ndarray  # for each flag, its unusual rank; else 0. See `unusual.py`
    is_level: np.ndarray  # for each column, whether it holds categories
    y: np.ndarray  # targets, or the numbers of the classes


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
    values: np.ndarray  # nodes by classes; with no columns if `shares` is used instead
    shares: np.ndarray


class Summary(NamedTuple):
    """What a node knows of itself before it asks anything. In regression it has 0 classes."""

    draws: float
    n_classes: int
    mean: float  # of the targets or, with two classes, of "is it the second?"
    impurity: float
    tolerance: float  # gains closer than this are equal
    lowest: float  # of the residuals, in regression
    highest: float


class Table(NamedTuple):
    """A node's rows, added up by slot. Classes use `counts`, and regression `sums`."""

    counts: np.ndarray  # draws by slot and class, slot after slot
    sums: np.ndarray


class Scratch(NamedTuple):
    """Working memory, used again by every node."""

    # The tree
    bags: np.ndarray  # its distinct rows, twice: a node reads one copy and divides into the other
    stack: np.ndarray  # nodes waiting their turn
    neighbours: np.ndarray  # for each node, a row from each side of its cut
    deck: np.ndarray  # the features, in order between shuffles
    # The node
    drawn: np.ndarray  # its features
    features: np.ndarray  # a set of features, with a bit for each
    flag_sums: np.ndarray  # for each flag, of the rows with its unusual value
    entries: np.ndarray  # for each of its rows
    present: np.ndarray  # which classes those are
    totals: np.ndarray  # their draws
    # The feature
    tables: Table  # two copies, as two features can be tallied at once
    lefts: np.ndarray  # each class's draws on the left
    ranks: np.ndarray  # each row's rank
    slots: np.ndarray  # each row's slot
    rank_in: np.ndarray  # each slot's rank
    shortlist: np.ndarray  # fewer entries, in place of the node's
    bands: np.ndarray  # with missing values on the right, and on the left
    is_open: np.ndarray  # for each band, 1 if it may hold the best question
    bits: np.ndarray  # a bit for each rank that the node holds; all 0 between uses
    top_bits: np.ndarray  # a bit for each word of `bits` that is not 0
    before: np.ndarray  # for each word of `bits`, the set bits in earlier words
    first_in: np.ndarray  # for each slot, one of its rows
    next_in_slot: np.ndarray  # for each row, another in its slot


def make_scratch(n_rows: int, n_features: int, n_classes: int) -> Scratch:
    """Enough memory to grow any tree on a table of this size. Most of it is never touched."""
    n = n_rows + 1  # slot 0 may be empty

    def whole_numbers(*shape: int) -> np.ndarray:
        return np.empty(shape, np.uint32)

    return Scratch(
        bags=whole_numbers(2, n),
        stack=np.empty(n, WAITING),
        neighbours=whole_numbers(2 * n, 2),
        deck=np.arange(n_features, dtype=np.uint32),
        drawn=whole_numbers(n_features),
        features=np.empty(n_features // 64 + 1, np.uint64),
        flag_sums=np.empty(n_features, SUMS),
        entries=np.empty(n, ENTRY),
        present=whole_numbers(n_classes),
        totals=whole_numbers(n_classes),
        tables=Table(whole_numbers(2, CELLS_A_ROW * n), np.empty((2, n), SUMS)),
        lefts=whole_numbers(n_classes),
        ranks=whole_numbers(n),
        slots=whole_numbers(n),
        rank_in=whole_numbers(n),
        shortlist=np.empty(n, ENTRY),
        bands=np.empty((2, n), BAND),
        is_open=whole_numbers(n),
        bits=np.zeros(n // 64 + 1, np.uint64),
        top_bits=np.zeros(n // 4096 + 1, np.uint64),
        before=whole_numbers(n // 64 + 1),
        first_in=whole_numbers(n),
        next_in_slot=whole_numbers(n),
    )
