"""The part that each row should be dealt to."""

from collections import Counter

import numpy as np
import pandas as pd

from .case import Case

Parts = dict[str, np.ndarray]  # the rows of "train", "validation" and "test"
NAMES = "train", "validation", "test"


def split(case: Case, by_time: bool = True) -> Parts:
    """Deal whole blocks, class by class in random order, or whole moments from the latest."""
    rows, seed = np.arange(len(case.y)), case.options.seed
    if case.times is not None and by_time:
        part_of = _deal(case, case.times, sorted(set(case.times), reverse=True))
        parts = np.array([part_of[time] for time in case.times])
        parts = parts if case.blocks is None else confine(parts, case.blocks, seed)
        return {name: rows[parts == name] for name in NAMES}

    blocks = rows if case.blocks is None else pd.factorize(case.blocks)[0]
    sizes = Counter(blocks)
    held_share = case.options.test_fraction + case.options.validation_fraction
    order = np.random.default_rng(seed).permutation(len(sizes)).tolist()
    order.sort(key=lambda block: sizes[block] > held_share * len(rows))  # too large to hold out
    strata = case.y if case.classes else 0 * rows
    commonest_first = np.lexsort([strata, np.bincount(strata)[strata]])[::-1]
    rarest = dict(zip(blocks[commonest_first], strata[commonest_first], strict=True))
    part_of = {}
    for stratum in set(rarest.values()):
        part_of |= _deal(case, blocks, [block for block in order if rarest[block] == stratum])
    if case.blocks is not None and "test" not in part_of.values():
        part_of = _deal(case, blocks, order)
    parts = np.array([part_of[block] for block in blocks])
    return {name: rows[parts == name] for name in NAMES}


def _deal(case: Case, blocks: np.ndarray, order: list) -> dict:
    """Each block goes where its middle row falls, and the last to training."""
    sizes, parts, dealt = Counter(blocks), {}, 0
    total = sum(sizes[block] for block in order)
    test = round(case.options.test_fraction * total)
    held = test + round(case.options.validation_fraction * total)
    for block in order:
        middle, dealt = dealt + sizes[block] / 2, dealt + sizes[block]
        parts[block] = "test" if middle < test else "validation" if middle < held else "train"
    return parts | {order[-1]: "train"}


def confine(parts: np.ndarray, blocks: np.ndarray, seed: int) -> np.ndarray:
    """A block keeps only its rows in the part of the first one met, starting at a training row."""
    order = np.random.default_rng([seed, 1]).permutation(len(parts)).tolist()
    start = parts[order].tolist().index("train")
    home: dict[int, str] = {}
    for row in order[start:] + order[:start]:
        home.setdefault(blocks[row], parts[row])
    return np.where(parts == [home[block] for block in blocks], parts, "aside")
