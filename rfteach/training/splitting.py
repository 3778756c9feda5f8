"""Deal rows into training, validation and test parts, keeping related rows together.

Rows that must share a part are a *block*: one customer's rows, a row and its copies, or the rows
of one moment. Blocks are dealt whole, at random or latest first. An unrelated row is a block of
one, which makes the ordinary random split the simplest case.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from .options import TrainOptions

TRAIN, VALIDATION, TEST, SET_ASIDE = range(4)
STRETCHES = 10  # of time, whose scores stand in for independent ones


class Splits(NamedTuple):
    """The row numbers of the three parts of a table, counted from 0."""

    train: np.ndarray
    validation: np.ndarray
    test: np.ndarray

    @classmethod
    def of(cls, parts: np.ndarray) -> "Splits":
        """From the part of each row."""
        return cls(*(np.flatnonzero(parts == part) for part in (TRAIN, VALIDATION, TEST)))


@dataclass(frozen=True)
class Relation:
    """How rows are related: each one's block and, if the latest are held out, its time."""

    blocks: np.ndarray | None = None
    times: np.ndarray | None = None

    def loners(self, rows: np.ndarray) -> np.ndarray:
        """Which of these training rows have no relative to flatter their out-of-bag score.

        If that is under half of them, they would not stand for the rest, so none is named.
        """
        alone = np.full(len(rows), self.times is None)
        if self.blocks is not None:
            alone &= np.bincount(self.blocks[rows])[self.blocks[rows]] == 1
        return alone & (alone.mean() >= 0.5)

    def clusters(self, rows: np.ndarray) -> np.ndarray:
        """Numbers for these rows, equal among those whose errors may go together."""
        if self.times is not None:
            order = pd.Series(self.times[rows]).rank(method="min").to_numpy() - 1
            return (order * STRETCHES // max(len(rows), 1)).astype(int)
        return rows if self.blocks is None else self.blocks[rows]


def split_rows(
    strata: np.ndarray, options: TrainOptions, relation: Relation | None = None
) -> Splits:
    """The three parts. Unless time decides, each stratum (class) is dealt in the same shares."""
    shares, relation = (options.test_fraction, options.validation_fraction), relation or Relation()
    if relation.times is not None:
        moments = np.unique(relation.times, return_inverse=True)[1]
        latest_first = deal(np.bincount(moments)[::-1], *shares)
        parts = latest_first[::-1][moments]
        if relation.blocks is not None:
            parts = confine(parts, relation.blocks, options.seed)
        return Splits.of(parts)

    blocks = np.arange(len(strata)) if relation.blocks is None else relation.blocks
    sizes = np.bincount(blocks)
    order = np.random.default_rng(options.seed % 2**32).permutation(len(sizes))
    too_large = sizes[order] > sum(shares) * len(strata)  # to be held out, so these come last
    order = np.concatenate([order[~too_large], order[too_large]])
    parts, stratum = np.empty(len(sizes), int), _rarest_stratum(blocks, strata)[order]
    for each in np.unique(stratum):
        dealt = order[stratum == each]
        parts[dealt] = deal(sizes[dealt], *shares)
    if relation.blocks is not None and TEST not in parts:  # too few to deal class by class
        parts[order] = deal(sizes[order], *shares)
    return Splits.of(parts[blocks])


def deal(sizes: np.ndarray, test_share: float, validation_share: float) -> np.ndarray:
    """The part of each block: the first go to test, the next to validation, the rest to training.

    A block goes where its middle row falls, and training always gets the last.
    """
    test_end = round(test_share * sizes.sum())
    validation_end = test_end + round(validation_share * sizes.sum())
    middles = np.cumsum(sizes) - sizes / 2
    parts = np.select([middles < test_end, middles < validation_end], [TEST, VALIDATION], TRAIN)
    parts[-1] = TRAIN
    return parts


def confine(parts: np.ndarray, blocks: np.ndarray, seed: int) -> np.ndarray:
    """Keep each block to the part of one of its rows, drawn at random; set its others aside."""
    shuffled = np.random.default_rng([seed % 2**32, 1]).permutation(len(parts))  # not the deal's
    shuffled = np.roll(shuffled, -np.argmax(parts[shuffled] == TRAIN))  # so training keeps a block
    _, first, block = np.unique(blocks[shuffled], return_index=True, return_inverse=True)
    home = np.empty_like(parts)
    home[shuffled] = parts[shuffled[first]][block]
    return np.where(parts == home, parts, SET_ASIDE)


def _rarest_stratum(blocks: np.ndarray, strata: np.ndarray) -> np.ndarray:
    """For each block, the rarest stratum among its rows, so that rare events are shared out."""
    _, stratum, sizes = np.unique(strata, return_inverse=True, return_counts=True)
    rarity = np.argsort(np.argsort(sizes, kind="stable"))[stratum]
    rarest = np.full(blocks.max() + 1, len(sizes))
    np.minimum.at(rarest, blocks, rarity)
    return rarest
