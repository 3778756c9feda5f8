"""Prepare a table for the engine, and share the trees out among workers."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from scipy import sparse

from ...steps.levels import FEWEST_LEVELS
from ...steps.sampling import bag_counts, bag_generator, bootstrap
from ..level_orders import order_levels
from . import grower
from .arrays import Trees, Values, only_class
from .compiler import read_only
from .nodes import FACT, NODE
from .orders import Orders, TreeOrders
from .ranks import rank_columns
from .records import SHARE, SQUARED_ERROR, Data, Ordered, Output, Settings, make_scratch
from .unusual import mark_unusual

MOST_COLUMNS = 2**16 - 1  # a node keeps its column in 16 bits,
MOST_DRAWS = 2**31 - 1  # and its draws and children in 32
BATCH_WORK = 1_000_000  # rows times columns tried: a batch of under a tenth of a second
DENSE_CLASSES, DENSE_LEAVES = 4, 256  # with more of both, a tree's shares are nearly all 0


class Batch(NamedTuple):
    """Some trees, with how many nodes each has, and its orders of levels."""

    nodes: np.ndarray
    facts: np.ndarray
    values: Values
    sizes: list[int]
    orders: Sequence[TreeOrders]


@dataclass(frozen=True)
class Bags:
    """How a forest draws its rows. A bag is drawn again from its seed, never stored."""

    n_rows: int
    n_draws: int
    chances: np.ndarray | None = None

    def draw(self, tree_seed: int) -> np.ndarray:
        """The row numbers in that tree's bag."""
        return bootstrap(self.n_rows, self.n_draws, bag_generator(tree_seed), self.chances)

    def counts(self, tree_seed: int) -> np.ndarray:
        """How often that tree drew each row."""
        return bag_counts(self.draw(tree_seed), self.n_rows)


@dataclass(frozen=True)
class Job:
    """All that the trees share. It is one object so that Dask sends it to a worker once."""

    data: Data
    settings: Settings
    n_outputs: int
    bags: Bags | None
    codes: dict[int, np.ndarray]  # by column, where there are enough levels to order; -1 if missing

    def __sizeof__(self) -> int:
        return sum(array.nbytes for array in (*self.data, *self.codes.values()))


def prepare(X: np.ndarray, is_level: np.ndarray, y: np.ndarray, settings: Settings) -> Data:
    """Work out, once, what all the trees need to know of the table."""
    by_class = settings.criterion != SQUARED_ERROR
    order = (np.argsort(y, kind="stable") if by_class else np.arange(len(y))).astype(np.uint32)
    ranks, n_ranks = rank_columns(read_only(X), order)
    unusual, flag_rank = mark_unusual(ranks, n_ranks, settings.n_tried, by_class)
    return Data(X, order, ranks, n_ranks, unusual, flag_rank, is_level, y[order].astype(float))


def level_codes(data: Data) -> dict[int, np.ndarray]:
    """The columns that a tree may put in order, as whole numbers."""
    enough = np.flatnonzero(data.is_level & (data.n_ranks > FEWEST_LEVELS)).tolist()
    return {i: np.nan_to_num(data.X[data.order, i], nan=-1).astype(np.intp) for i in enough}


def order_bags(job: Job, seeds: Sequence[int], counts: np.ndarray) -> Sequence[TreeOrders]:
    """Each tree's orders, from the distinct rows of its bag."""
    if not job.codes:
        return [{}] * len(seeds)
    by_class = job.settings.criterion != SQUARED_ERROR
    targets = job.data.y.astype(np.intp) if by_class else job.data.y
    n_levels = {column: codes.max() + 1 for column, codes in job.codes.items()}
    return order_levels(job.codes, n_levels, targets, by_class, counts > 0, seeds)


def rank_orders(job: Job, trees: Sequence[TreeOrders]) -> Ordered:
    """Every row's rank in each of these orders."""
    n_rows, n_features = job.data.X.shape
    pairs = [(tree, column) for tree, orders in enumerate(trees) for column in orders]
    which, ranks = np.full((len(trees), n_features), -1), np.empty((len(pairs), n_rows), np.uint32)
    for i, (tree, column) in enumerate(pairs):
        rank_of_code = trees[tree][column] + 1
        rank_of_code[-1] = 0  # in training, code -1 is a missing value
        which[tree, column], ranks[i] = i, rank_of_code.take(job.codes[column])
    return Ordered(which, read_only(ranks))


def grow_batch(job: Job, seeds: Sequence[int]) -> Batch:
    """Grow a tree for each seed."""
    data, settings = Data(*map(read_only, job.data)), job.settings
    n_rows, n_features = data.X.shape
    counts = np.ones((len(seeds), n_rows), np.uint32)
    if job.bags:
        for tree, seed in enumerate(seeds):
            counts[tree] = job.bags.counts(seed).take(data.order)  # as the engine numbers them
    n_draws = job.bags.n_draws if job.bags else n_rows
    most_leaves = min(n_rows, n_draws // settings.min_leaf + 1, 2 ** min(settings.max_depth, 32))
    is_sparse = job.n_outputs > DENSE_CLASSES and most_leaves > DENSE_LEAVES
    out = _room(2 * most_leaves * len(seeds), job.n_outputs, is_sparse)
    sizes = np.empty((2, len(seeds)), np.int64)
    scratch = make_scratch(n_rows, n_features, job.n_outputs)
    orders = order_bags(job, seeds, counts)
    unsigned = np.array([seed % 2**32 for seed in seeds], np.uint32)
    grower.grow(data, rank_orders(job, orders), settings, counts, unsigned, out, sizes, scratch)
    (n_nodes, n_shares), end = sizes, sizes[0].sum()
    values = out.values[:end]
    if is_sparse:
        shares, roots = out.shares[: n_shares.sum()], n_nodes.cumsum() - n_nodes
        cells = (
            (shares["node"] + roots.repeat(n_shares)).astype(np.int32),
            shares["label"].astype(np.int32),
        )
        values = sparse.csr_array((shares["share"], cells), shape=(end, job.n_outputs))
        out.nodes["only"][:end] = only_class(values)
    return Batch(out.nodes[:end], out.facts[:end], values, n_nodes.tolist(), orders)


def grow_trees(
    X: np.ndarray,
    is_level: np.ndarray,
    y: np.ndarray,
    settings: Settings,
    seeds: Sequence[int],
    bags: Bags | None = None,
    n_jobs: int | None = 1,
    verbose: bool = False,
) -> Trees:
    """A tree for each seed. `y` is class numbers, or targets; without bags, all rows count."""
    if X.shape != (len(y), len(is_level)) or (bags and bags.n_rows != len(y)):
        raise ValueError(f"X has {len(X)} rows but y has {len(y)}")
    if X.shape[1] > MOST_COLUMNS:
        raise ValueError(f"X has {X.shape[1]:,} columns; the limit is {MOST_COLUMNS:,}")
    if max(len(y), bags.n_draws if bags else 0) > MOST_DRAWS:
        raise ValueError(f"max_samples and the number of rows are limited to {MOST_DRAWS:,}")
    by_class = settings.criterion != SQUARED_ERROR
    # Dividing by a power of two is exact, and keeps the squares of any targets in range.
    unit = 1.0 if by_class else float(np.ldexp(0.5, np.frexp(np.abs(y).max())[1]))
    data = prepare(X, is_level, y if by_class else y / unit, settings)
    n_outputs = int(y.max()) + 1 if by_class else 1
    job = Job(data, settings, n_outputs, bags, level_codes(data))

    work_per_tree = len(y) * max(settings.n_tried, n_outputs, len(job.codes))
    size = max(1, BATCH_WORK // work_per_tree)  # trees in a batch
    if (workers := effective_n_jobs(n_jobs)) > 1:
        size = min(size, math.ceil(len(seeds) / (4 * workers)))  # four batches a worker
    tasks = [delayed(grow_batch)(job, seeds[i : i + size]) for i in range(0, len(seeds), size)]
    try:
        parallel = Parallel(n_jobs, prefer="threads", return_as="generator")
    except ValueError:  # the "multiprocessing" backend can only return a list
        parallel = Parallel(n_jobs)
    batches = _with_progress(parallel(tasks), len(tasks)) if verbose else parallel(tasks)
    nodes, facts, values, sizes, orders = _join(batches, len(seeds))
    if not by_class:
        values *= unit
    return Trees(nodes, facts, values, np.cumsum([0, *sizes]), X.shape[1], Orders.of(orders), unit)


def _room(n_nodes: int, n_outputs: int, is_sparse: bool) -> Output:
    """Room that is never touched costs nothing."""
    values = np.empty((n_nodes, 0 if is_sparse else n_outputs))
    shares = np.empty(n_nodes * n_outputs if is_sparse else 0, SHARE)
    return Output(np.empty(n_nodes, NODE), np.empty(n_nodes, FACT), values, shares)


def _join(batches: Iterable[Batch], n_trees: int) -> Batch:
    """Copy each batch as it arrives, so that the forest is never held twice."""
    wholes: list[np.ndarray] = []
    orders: list[TreeOrders] = []
    sparse_values: list[Values] = []
    sizes, end = [], 0
    for batch in batches:
        orders += batch.orders
        sizes += batch.sizes
        pieces = [batch.nodes, batch.facts]
        (sparse_values if sparse.issparse(batch.values) else pieces).append(batch.values)
        start, end = end, end + len(batch.nodes)
        guess = int(1.1 * end / len(sizes) * n_trees)
        wholes = wholes or [np.empty((guess, *piece.shape[1:]), piece.dtype) for piece in pieces]
        for whole, piece in zip(wholes, pieces, strict=True):
            if len(whole) < end:
                whole.resize((guess, *whole.shape[1:]), refcheck=False)
            # As bytes, or NumPy would copy the records field by field.
            whole[start:end].view(np.uint8)[:] = piece.view(np.uint8)
    for whole in wholes:
        whole.resize((end, *whole.shape[1:]), refcheck=False)
    values = sparse.vstack(sparse_values, format="csr") if sparse_values else wholes[2]
    return Batch(wholes[0], wholes[1], values, sizes, orders)


def _with_progress(batches: Iterable[Batch], total: int) -> Iterable[Batch]:
    from rich.console import Console
    from rich.progress import track

    return track(batches, "Growing trees", total, console=Console(stderr=True))
