"""Find the rows that are related, so that no score rests on recognising a training row."""

import numpy as np
import pandas as pd
from scipy import sparse

from . import names
from .copies import find_copies, find_near_copies
from .examples import Examples
from .facts import SplitRecord
from .features import MANY
from .forests import TRIAL_ROWS, some, try_forest
from .options import TrainOptions
from .splitting import Relation, Splits, split_rows
from .uncertainty import exceeds, mean_of

LEAST_RISE = 0.05  # the share by which the squared error must rise without a row's relatives
LEAST_HELD = 20  # rows, to tell that
LEAST_RECOGNITION = 1.25  # for near copies, since merely like rows help a little too

# Rows to score, rows to learn from that include their relatives, and rows that do not.
Comparison = tuple[np.ndarray, np.ndarray, np.ndarray]


def plan_split(data: Examples, options: TrainOptions) -> tuple[Splits, Relation, SplitRecord]:
    """Split the rows. A relation that the options name is obeyed; with none, look for them."""
    if options.split == "random":
        return split_rows(data.strata, options), Relation(), SplitRecord(asked=True)
    asked = bool(options.group or options.time)
    copies = find_copies(data)
    near = None if asked or data.groups else find_near_copies(data)
    near_copies = near is not None and recognised(data, options, near, copies)
    copies = near if near_copies else copies
    groups, blocks = join_groups(data, options, copies)
    time, drift = min(data.dates, default=None), None
    if not asked:
        time, drift = find_drift(data, options, blocks)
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
        near_copies=near_copies,
        time=time,
        drift=drift,
        set_aside=len(data.y) - sum(map(len, splits)),
    )
    return splits, relation, record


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
    n = len(one)
    links = sparse.coo_array((np.ones(n), (one, n + other)), shape=(2 * n, 2 * n))
    return pd.factorize(sparse.csgraph.connected_components(links, directed=False)[1][one])[0]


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
    if len(rows) < LEAST_HELD:
        return None, None
    drifts = {}
    for name, times in dates.items():
        # Looking back from three moments, since any one stretch may chance to be like the past.
        ends = np.quantile(times[rows], [1, 0.75, 0.5], method="lower")
        pasts = [rows[times[rows] <= end] for end in ends]
        factors = [_drift(data, options.seed, past, times, blocks) for past in pasts]
        drifts[name] = max(factors)
    worst = max(drifts, key=drifts.__getitem__)
    return (worst, drifts[worst]) if drifts[worst] else (None, None)


def _drift(
    data: Examples, seed: int, rows: np.ndarray, times: np.ndarray, blocks: np.ndarray | None
) -> float:
    """Predict the latest quarter of these rows from random ones, and from as many earlier ones."""
    is_late = times[rows] > np.quantile(times[rows], 0.75, method="lower")
    rng = np.random.default_rng([seed % 2**32, 2])
    blocks = np.arange(len(times)) if blocks is None else blocks
    half, comparisons = (rng.random(len(times)) < 0.5)[blocks[rows]], []
    for side in half, ~half:  # each half of the late rows in turn, so that the other can be learnt
        held = some(rows[is_late & side])
        others = rows[~np.isin(blocks[rows], blocks[held])]
        earlier = np.setdiff1d(others, rows[is_late])
        anytime = np.sort(rng.choice(others, len(earlier), replace=False))
        comparisons.append((held, anytime, earlier))
    return _error_ratio(data, seed, comparisons, blocks)


def recognised(
    data: Examples, options: TrainOptions, near: np.ndarray, copies: np.ndarray | None
) -> bool:
    """Whether a forest predicts rows clearly better for having met their near copies."""
    rows = _never_tested(data, options, [Relation(copies), Relation(near)])
    rng = np.random.default_rng([options.seed % 2**32, 3])
    if copies is not None:  # these are kept together anyway
        rows = rows[np.unique(copies[rows], return_index=True)[1]]
    luck = rng.random(len(near))[near[rows]]  # of each block, since a sample must keep them whole
    sample = np.argsort(luck, kind="stable")[:TRIAL_ROWS]
    rows, on_trial = rows[sample], np.arange(len(sample)) < len(sample) / 3
    held = rows[on_trial & (rng.random(len(rows)) < 0.5)]
    others = np.setdiff1d(rows, held)
    strangers = others[~np.isin(near[others], near[held])]
    anyone = np.sort(rng.choice(others, len(strangers), replace=False))
    return _error_ratio(data, options.seed, [(held, anyone, strangers)], near) > LEAST_RECOGNITION


def _error_ratio(
    data: Examples, seed: int, comparisons: list[Comparison], blocks: np.ndarray
) -> float:
    """The squared error without relatives, over that with them; 0 unless it is clearly higher."""
    comparisons = [each for each in comparisons if all(map(len, each))]
    if sum(len(held) for held, _, _ in comparisons) < LEAST_HELD:
        return 0
    deep = TrainOptions(50, None, 1, seed=seed)  # the kind of forest that recognises best
    errors = [
        [_squared_errors(data, deep, train, held) for train in trains]
        for held, *trains in comparisons
    ]
    helped, alone = map(mean_of, np.concatenate(errors, axis=1))
    clusters = blocks[np.concatenate([held for held, _, _ in comparisons])]
    clear = exceeds(alone, helped, clusters, by=LEAST_RISE * helped.value, errors=1.5)
    return alone.value / max(helped.value, alone.value * 1e-6) if clear else 0


def _squared_errors(
    data: Examples, options: TrainOptions, train: np.ndarray, held: np.ndarray
) -> np.ndarray:
    scores = try_forest(data, options, train, held).scores
    if data.classes:
        return np.sum((scores - np.eye(len(data.classes))[data.y[held]]) ** 2, axis=1)
    unit = np.abs(data.y).max()  # so that no square overflows
    return (scores[:, 0] / unit - data.y[held] / unit) ** 2
