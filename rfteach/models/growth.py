"""Prepare a table for the engine, and share the trees out among workers."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs

from ..steps.sampling import bag_counts, bag_generator, bootstrap
from . import engine
from .trees import FACT, NODE, Trees, read_only

MOST_COLUMNS = 2**16 - 1  # a node keeps its column in 16 bits,
MOST_DRAWS = 2**31 - 1  # and its draws and children in 32
BATCH_WORK = 2_000_000  # rows times columns tried, for a batch of roughly a tenth of a second

Grown = tuple[np.ndarray, np.ndarray, np.ndarray]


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

    data: engine.Data
    rules: engine.Rules
    n_outputs: int
    bags: Bags | None

    def __sizeof__(self) -> int:
        return sum(array.nbytes for array in self.data)


def prepare(X: np.ndarray, is_level: np.ndarray, y: np.ndarray, by_class: bool) -> engine.Data:
    """Replace each column by its ranks, once for the whole forest."""
    ranks, n_ranks = np.empty(X.shape[::-1], np.uint32), np.empty(X.shape[1], np.int64)
    for i in range(X.shape[1]):
        column = X[:, i].copy()
        n_ranks[i] = engine.rank(column, np.argsort(column), ranks[i])
    order = np.argsort(y, kind="stable") if by_class else np.arange(len(y))
    return engine.Data(X, ranks, n_ranks, is_level, y.astype(float), order.astype(np.uint32))


def grow_batch(job: Job, seeds: Sequence[int]) -> list[Grown]:
    """Grow a tree for each seed, in one set of working arrays."""
    data = engine.Data(*map(read_only, job.data))
    n_rows, n_features = data.X.shape
    scratch = engine.make_scratch(n_rows, n_features, job.n_outputs)
    most = min(2 * n_rows, 2 ** min(job.rules.max_depth + 1, 40))
    nodes, facts = np.empty(most, NODE), np.empty(most, FACT)
    values, grown = np.empty((most, job.n_outputs)), []
    for seed in seeds:
        counts = job.bags.counts(seed) if job.bags else np.ones(n_rows, np.int64)
        size = engine.grow(data, job.rules, counts, seed % 2**32, scratch, nodes, facts, values)
        grown.append((nodes[:size].copy(), facts[:size].copy(), values[:size].copy()))
    return grown


def grow_trees(
    X: np.ndarray,
    is_level: np.ndarray,
    y: np.ndarray,
    rules: engine.Rules,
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
    by_class = rules.criterion != engine.SQUARED_ERROR
    # Dividing by a power of two is exact, and keeps the squares of any targets in range.
    unit = 1.0 if by_class else float(np.ldexp(0.5, np.frexp(np.abs(y).max())[1]))
    data = prepare(X, is_level, y if by_class else y / unit, by_class)
    job = Job(data, rules, int(y.max()) + 1 if by_class else 1, bags)

    size = max(1, BATCH_WORK // (len(y) * rules.n_tried))
    if (workers := effective_n_jobs(n_jobs)) > 1:
        size = min(size, -(-len(seeds) // (4 * workers)))
    tasks = [delayed(grow_batch)(job, seeds[i : i + size]) for i in range(0, len(seeds), size)]
    parallel = Parallel(n_jobs, prefer="threads", return_as="generator" if verbose else "list")
    batches = _with_progress(parallel(tasks), len(tasks)) if verbose else parallel(tasks)

    nodes, facts, values = zip(*chain.from_iterable(batches), strict=True)
    starts = np.cumsum([0, *map(len, nodes)])
    joined = np.concatenate(values)
    joined *= unit
    return Trees(_join(nodes), _join(facts), joined, starts, X.shape[1], unit)


def _join(records: Sequence[np.ndarray]) -> np.ndarray:
    # As bytes: NumPy would compare and copy the records field by field.
    return np.concatenate([part.view(np.uint8) for part in records]).view(records[0].dtype)


def _with_progress(batches: Iterable[list[Grown]], total: int) -> Iterable[list[Grown]]:
    from rich.console import Console
    from rich.progress import track

    return track(batches, "Growing trees", total, console=Console(stderr=True))
