"""Send any table down any tree, and work out what each node should hold.

A tree is plain arrays, whoever grew it. X is a float matrix with NaN for missing; a level is its
position among its column's levels, or -1 if it is none of them. All rows take each step together,
so the cost is a few array operations for each depth. Nothing here calls the code under audit.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

LEVELS = 2**32  # more than any column has, so that node * LEVELS + level names a pair


class Subset(NamedTuple):
    """The question "is it one of these levels?", or its opposite."""

    levels: tuple[int, ...]
    negated: bool = False


@dataclass(frozen=True, eq=False)
class Tree:
    """Arrays with an entry a node, the root first. A node asks `x <= threshold`, or its subset."""

    feature: np.ndarray
    threshold: np.ndarray  # -inf, with `missing_yes`, asks "is it missing?"
    yes: np.ndarray  # the children; negative in a leaf
    no: np.ndarray
    missing_yes: np.ndarray
    subsets: Mapping[int, Subset] = field(default_factory=dict)  # by node
    # What the tree says of its own nodes, under the names in `Tally`. NaN where it is silent.
    stated: Mapping[str, np.ndarray] = field(default_factory=dict)

    @property
    def is_leaf(self) -> np.ndarray:
        """True for each node that asks nothing."""
        return self.yes < 0

    @cached_property
    def layers(self) -> list[np.ndarray]:
        """The nodes at each depth."""
        layers, reached = [np.array([0])], 1
        while len(asking := layers[-1][self.yes[layers[-1]] >= 0]):
            layers.append(np.concatenate([self.yes[asking], self.no[asking]]))
            if (reached := reached + 2 * len(asking)) > len(self.yes):
                raise ValueError("These nodes are no tree: one of them has two parents")
        return layers

    def answers(self, nodes: np.ndarray, x: np.ndarray) -> np.ndarray:
        """Whether each value answers yes to its node."""
        yes, missing = x <= self.threshold[nodes], np.isnan(x)
        if self.subsets:
            has_subset, negated, named_pairs = self._subset_arrays
            asked = has_subset[nodes] & ~missing
            pairs = nodes[asked] * LEVELS + x[asked].astype(np.int64)
            yes[asked] = np.isin(pairs, named_pairs) != negated[nodes[asked]]
        return np.where(missing, self.missing_yes[nodes], yes)

    @cached_property
    def _subset_arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        has_subset, negated = np.zeros((2, len(self.yes)), bool)
        pairs = []
        for node, subset in self.subsets.items():
            has_subset[node], negated[node] = True, subset.negated
            pairs += [node * LEVELS + level for level in subset.levels]
        return has_subset, negated, np.array(pairs, np.int64)


def descend(tree: Tree, X: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each depth: the rows that get so far, and the nodes that they are in."""
    rows, nodes = np.arange(len(X)), np.zeros(len(X), np.int64)
    for _ in tree.layers:
        yield rows, nodes
        going_on = tree.yes[nodes] >= 0
        rows, nodes = rows[going_on], nodes[going_on]
        yes = tree.answers(nodes, X[rows, tree.feature[nodes]])
        nodes = np.where(yes, tree.yes[nodes], tree.no[nodes]).astype(np.int64)


def leaves(tree: Tree, X: np.ndarray) -> np.ndarray:
    """The leaf that each row reaches."""
    reached = np.zeros(len(X), np.int64)
    for rows, nodes in descend(tree, X):
        reached[rows] = nodes
    return reached


def members(tree: Tree, X: np.ndarray) -> list[np.ndarray]:
    """For each node, the rows that pass through it."""
    rows, nodes = np.concatenate(list(descend(tree, X)), axis=1)
    ends = np.bincount(nodes, minlength=len(tree.yes)).cumsum()
    return np.split(rows[np.argsort(nodes, kind="stable")], ends[:-1])


class Tally(NamedTuple):
    """What a bag puts in each node of a tree."""

    draws: np.ndarray
    rows: np.ndarray  # distinct ones
    value: np.ndarray  # nodes by outputs: the mean target, or NaN if no draw gets there
    gain: np.ndarray  # 0 in a leaf


def tally(
    tree: Tree, X: np.ndarray, targets: np.ndarray, bag: np.ndarray, entropy: bool = False
) -> Tally:
    """Send a bag down the tree. `bag` is each row's count of draws, or its weight.

    `targets` is rows by outputs: for classes a 1 under the row's own, or else the one number.
    """
    drawn = np.flatnonzero(bag)
    return tally_leaves(tree, leaves(tree, X[drawn]), targets[drawn], bag[drawn], entropy)


def tally_leaves(
    tree: Tree, reached: np.ndarray, targets: np.ndarray, bag: np.ndarray, entropy: bool = False
) -> Tally:
    """Likewise, for rows whose leaves are known already."""
    terms = bag > 0, bag, *(bag * targets.T)
    sums = np.column_stack([np.bincount(reached, term, len(tree.yes)) for term in terms])
    for layer in reversed(tree.layers):
        parents = layer[tree.yes[layer] >= 0]
        sums[parents] = sums[tree.yes[parents]] + sums[tree.no[parents]]
    rows, totals, asks = sums[:, 0], sums[:, 1:], ~tree.is_leaf
    gain = np.zeros(len(rows))
    gain[asks] = gains(totals[tree.yes[asks]], totals[tree.no[asks]], entropy)
    value = totals[:, 1:] / np.where(totals[:, :1] > 0, totals[:, :1], np.nan)
    return Tally(totals[:, 0], rows, value, gain)


def gains(yes: np.ndarray, no: np.ndarray, entropy: bool = False) -> np.ndarray:
    """The gain of each question. A side is a row: its draws, then the sums of its targets.

    Gini impurity is the summed variance of the classes' indicators, so one formula serves it and
    squared error: the variance between the two sides.
    """
    both = yes + no
    with np.errstate(divide="ignore", invalid="ignore"):  # an empty side gains nothing
        yes_share, no_share = yes[:, 0] / both[:, 0], no[:, 0] / both[:, 0]
        yes_mean, no_mean, mean = (side[:, 1:] / side[:, :1] for side in (yes, no, both))
        if entropy:
            gain = _bits(mean) - yes_share * _bits(yes_mean) - no_share * _bits(no_mean)
        else:
            gain = yes_share * no_share * ((yes_mean - no_mean) ** 2).sum(axis=1)
    return np.where(np.isnan(gain), 0, gain)


def _bits(shares: np.ndarray) -> np.ndarray:
    return -(shares * np.log2(np.where(shares > 0, shares, 1))).sum(axis=1)


def mismatches(tree: Tree, found: Tally) -> dict[str, np.ndarray]:
    """For each thing that the tree states of its nodes: True where the bag shows otherwise."""
    largest = np.nanmax(np.abs(found.value), initial=0)  # rounding grows with the target's unit
    units = {"draws": found.draws[0], "rows": 1, "value": largest, "gain": largest**2}
    wrong = {}
    for name in [name for name in units if name in tree.stated]:
        stated = tree.stated[name]
        close = np.abs(stated - getattr(found, name)) <= 1e-9 * units[name]
        wrong[name] = ~(close | np.isnan(stated)).reshape(len(stated), -1).all(axis=1)
    return wrong
