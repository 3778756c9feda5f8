"""Find the rows that are related, so that no score rests on recognising a training row."""

import numpy as np
import pandas as pd

from . import names
from .evidence import SplitRecord
from .examples import Examples
from .features import MANY
from .forests import some, try_forest
from .options import TrainOptions
from .splitting import Relation, Splits, split_rows
from .uncertainty import exceeds, mean_of

LEAST_DRIFT = 0.05  # the share by which the latest rows' squared error must be higher
LEAST_LATEST = 20  # rows, to tell that


def plan_split(data: Examples, options: TrainOptions) -> tuple[Splits, Relation, SplitRecord]:
    """Split the rows. A relation that the options name is obeyed; with none, look for them."""
    if options.split == "random":
        return split_rows(data.strata, options), Relation(), SplitRecord(asked=True)
    asked = bool(options.group or options.time)
    copies = find_copies(data)
    groups, blocks = join_groups(data, options, copies)
    time, drift = (
        (min(data.dates, default=None), None) if asked else find_drift(data, options, blocks)
    )
    relation = Relation(blocks, data.dates[time] if time else None)
    splits = split_rows(data.strata, options, relation)
    if asked and options.test_fraction and not len(splits.test):
        raise ValueError(
            f"{options.time or options.group!r} has too few different values to hold any out"
        )
    record = SplitRecord(
        asked=asked,
        groups=groups,
        groups_shared=sorted(set(data.groups) - set(groups)),
        copies=0 if copies is None else len(copies) - len(np.unique(copies)),
        time=time,
        drift=drift,
        set_aside=len(data.y) - sum(map(len, splits)),
    )
    return splits, relation, record


def find_copies(data: Examples) -> np.ndarray | None:
    """A block for each distinct row, if the table has copies that coincidence does not explain.

    They must be over 1% of some class, and over twice as many as there are once each column is
    shuffled within its class. Rows that match mostly with different targets are coincidences.
    """
    blocks = _distinct(data.X)
    rows = pd.DataFrame({"block": blocks, "y": data.y})
    is_copy = rows.duplicated().to_numpy()
    copies, sizes = np.bincount(data.strata, is_copy), np.bincount(data.strata)
    if blocks.max() + 1 < MANY or (copies <= sizes / 100).all():
        return None
    targets_met = np.bincount(blocks[~is_copy])[np.bincount(blocks) > 1]
    if np.mean(targets_met > 1) > 0.5:
        return None
    rng, by_class = np.random.default_rng(0), np.argsort(data.strata, kind="stable")
    members = np.split(by_class, np.cumsum(sizes)[:-1])
    shuffled = {
        name: data.X[name].array[np.concatenate([rng.permutation(own) for own in members])]
        for name in sorted(data.X)
    }
    rows = pd.DataFrame({"block": _distinct(pd.DataFrame(shuffled)), "y": data.y[by_class]})
    by_chance = np.bincount(data.strata[by_class], rows.duplicated())
    clearly_more = copies > 2 * by_chance + 3 * np.sqrt(by_chance + 1)
    return blocks if (clearly_more & (copies > sizes / 100)).any() else None


def _distinct(X: pd.DataFrame) -> np.ndarray:
    return pd.factorize(pd.util.hash_pandas_object(X, index=False))[0]


def join_groups(
    data: Examples, options: TrainOptions, copies: np.ndarray | None
) -> tuple[list[str], np.ndarray | None]:
    """The identifiers whose groups are held out, and the blocks that they make with the copies.

    Where identifiers cross, as customers and shops do, holding out both would join most rows into
    one block. Then the one that says most about the target is held out.
    """
    candidates = sorted(data.groups)
    if len(candidates) > 1:
        tested = [Relation(data.groups[name]) for name in candidates]
        rows = _never_tested(data, options, tested)
        candidates.sort(key=lambda name: _spread_within(data, data.groups[name], rows))
    used: list[str] = []
    blocks = copies
    for name in candidates:
        joined = data.groups[name] if blocks is None else _join(blocks, data.groups[name])
        sizes = np.bincount(joined)
        if len(sizes) >= MANY and 2 * sizes.max() <= len(joined):
            used, blocks = [*used, name], joined
        elif not used:
            used, blocks = [name], data.groups[name]
    return used, blocks


def _join(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The blocks in which rows stay together if either relation says so."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    n = len(one)
    links = coo_array((np.ones(n), (one, n + other)), shape=(2 * n, 2 * n))
    return pd.factorize(connected_components(links, directed=False)[1][one])[0]


def _spread_within(data: Examples, groups: np.ndarray, rows: np.ndarray) -> float:
    """How much the target differs between one row of a group and the next."""
    rows = rows[np.argsort(groups[rows], kind="stable")]
    same_group = np.diff(groups[rows]) == 0
    steps = np.abs(np.diff(data.y[rows]))[same_group]
    return float(np.mean(steps > 0 if data.classes else steps)) if len(steps) >= MANY else np.inf


def _never_tested(data: Examples, options: TrainOptions, relations: list[Relation]) -> np.ndarray:
    """The rows that may decide between these ways to split, since none of them would test them."""
    free = np.ones(len(data.y), bool)
    for relation in relations:
        free[split_rows(data.strata, options, relation).test] = False
    return np.flatnonzero(free)


def find_drift(
    data: Examples, options: TrainOptions, blocks: np.ndarray | None
) -> tuple[str | None, float | None]:
    """The date by which later rows are clearly harder to predict, and by what factor."""
    dates = {
        name: times
        for name, times in sorted(data.dates.items())
        if not names.says_birth(name) and np.isfinite(times).mean() > 0.5
    }
    if not dates:
        return None, None
    ways = [Relation(blocks), *(Relation(blocks, times) for times in dates.values())]
    rows = _never_tested(data, options, ways)
    drifts = {
        name: _drift(data, options.seed, rows, times, blocks) for name, times in dates.items()
    }
    worst = max(drifts, key=drifts.__getitem__)
    return (worst, drifts[worst]) if drifts[worst] else (None, None)


def _drift(
    data: Examples, seed: int, rows: np.ndarray, times: np.ndarray, blocks: np.ndarray | None
) -> float:
    """Predict the latest quarter of these rows from earlier rows, and from as many random ones.

    Returns the ratio of the squared errors, or 0 unless the first is clearly larger.
    """
    is_late = times[rows] > np.quantile(times[rows], 0.75, method="lower") if len(rows) else rows
    if is_late.sum() < LEAST_LATEST:
        return 0
    rng, deep = np.random.default_rng([seed % 2**32, 2]), TrainOptions(50, None, 1, seed=seed)
    blocks = np.arange(len(times)) if blocks is None else blocks
    half = (rng.random(len(times)) < 0.5)[blocks[rows]]
    scored, from_past, from_any = [], [], []
    for side in half, ~half:  # each half of the late rows in turn, so that the other can be learnt
        held = some(rows[is_late & side])
        others = rows[~np.isin(blocks[rows], blocks[held])]
        earlier = np.setdiff1d(others, rows[is_late])
        if len(held) and len(earlier):
            anytime = np.sort(rng.choice(others, len(earlier), replace=False))
            scored.append(held)
            from_past.append(_squared_errors(data, deep, earlier, held))
            from_any.append(_squared_errors(data, deep, anytime, held))
    if not scored:
        return 0
    past, random = mean_of(np.concatenate(from_past)), mean_of(np.concatenate(from_any))
    clusters = blocks[np.concatenate(scored)]
    clear = exceeds(past, random, clusters, by=LEAST_DRIFT * random.value, errors=1.5)
    return past.value / max(random.value, past.value * 1e-6) if clear else 0


def _squared_errors(
    data: Examples, options: TrainOptions, train: np.ndarray, held: np.ndarray
) -> np.ndarray:
    scores = try_forest(data, options, train, held).scores
    if data.classes:
        return np.sum((scores - np.eye(len(data.classes))[data.y[held]]) ** 2, axis=1)
    unit = np.abs(data.y).max()  # so that no square overflows
    return (scores[:, 0] / unit - data.y[held] / unit) ** 2
