"""What one of our estimators should hold and answer, given its options and its training table."""

import math
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

import rfteach as rf

from . import adapters, choices, figures, orders, replay
from .ledger import Ledger


def tree_seed(seed: int, index: int) -> int:
    """The manual's formula, as a signed 32-bit integer."""
    return int(np.int64(seed * 7919 + index * 104729 + 17).astype(np.int32))


def features_tried(asked: Any, columns: int, by_class: bool) -> int:
    """What `max_features` comes to."""
    if isinstance(asked, float) and asked:
        return math.ceil(Fraction(str(asked)) * columns)
    usual = int(columns**0.5) if by_class else columns // 3
    named = {None: columns, "sqrt": int(columns**0.5), "log2": columns.bit_length() - 1, 0: usual}
    return max(1, named.get(asked, asked))


class Refit:
    """Only the questions are taken from the model. Its bags and values are worked out afresh."""

    def __init__(
        self, model: Any, X: pd.DataFrame, y: np.ndarray, weights: np.ndarray | None = None
    ) -> None:
        self.model, self.options = model, model.get_params()
        self.names, self.levels = list(X), adapters.levels_of(X)
        self.X = self.encode(X)
        self.criterion = self.options["criterion"].replace("log_loss", "entropy")
        self.by_class = self.criterion != "squared_error"
        self.classes = np.unique(y)
        self.targets = 1.0 * (y[:, None] == self.classes) if self.by_class else y[:, None]
        self.weights = self._weights(y, weights)
        seed, count = self.options["random_state"], self.options.get("n_estimators")
        self.seeds = [tree_seed(seed, index) for index in range(count)] if count else [seed]
        self.samples = [self._sample(seed) for seed in self.seeds]
        self.bags = np.array([np.bincount(drawn, minlength=len(y)) for drawn in self.samples])
        # The positions of the columns, in the order in which the trees meet them.
        self.deck = list(range(len(self.names)))
        if self.options.get("sort_columns"):
            self.deck.sort(key=lambda at: self.names[at].casefold())

    def encode(self, X: pd.DataFrame) -> np.ndarray:
        """Rows as the replay takes them."""
        return adapters.encode(X, self.levels)

    def _weights(self, y: np.ndarray, given: np.ndarray | None) -> np.ndarray:
        weights = np.ones(len(y)) if given is None else given
        by_label = self.options.get("class_weight")
        if by_label == "balanced":
            by_label = {label: 1 / (weights[y == label].sum() or 1) for label in self.classes}
        return weights * [by_label.get(label, 1) for label in y] if by_label else weights

    def _sample(self, seed: int) -> np.ndarray:
        rows, size = len(self.X), self.options.get("max_samples") or 1.0
        if not self.options.get("bootstrap"):
            return np.arange(rows)
        draws = max(1, round(size * rows)) if isinstance(size, float) else size
        chances = self.weights / self.weights.sum() if np.ptp(self.weights) else None
        return np.random.default_rng(seed % 2**32).choice(rows, draws, p=chances)

    @cached_property
    def trees(self) -> list[replay.Tree]:
        """The model's trees."""
        fitted = getattr(self.model, "estimators_", [self.model])
        return [adapters.from_nodes(tree.root_, self.names, self.levels) for tree in fitted]

    @cached_property
    def tallies(self) -> list[replay.Tally]:
        """What each tree's bag puts in its nodes."""
        pairs, entropy = zip(self.trees, self.bags, strict=True), self.criterion == "entropy"
        return [replay.tally(tree, self.X, self.targets, bag, entropy) for tree, bag in pairs]

    def places(self, index: int) -> dict[int, np.ndarray]:
        """By column, the orders of levels that this tree should have."""
        rng, drawn = np.random.default_rng([self.seeds[index] % 2**32, 1]), self.bags[index] > 0
        sizes = {at: len(self.levels.get(self.names[at], [])) for at in self.deck}
        found = {
            at: orders.places(self.X[drawn, at], size, self.targets[drawn], rng)
            for at, size in sizes.items()
            if size
        }
        return {at: places for at, places in found.items() if places is not None}

    def check_tree(self, ledger: Ledger, index: int, tree: replay.Tree | None = None) -> None:
        """Hold each node of this tree, or of another grown in its place, to the rules."""
        tree, split = tree or self.trees[index], self.options["min_samples_split"]
        rules = choices.Rules(
            self.criterion,
            self.options["max_depth"],
            self.options["min_samples_leaf"],
            math.ceil(split * len(self.X)) if isinstance(split, float) else split,
            frozenset(map(self.names.index, self.levels)),
            self.places(index),
        )
        tried = features_tried(self.options["max_features"], len(self.names), self.by_class)
        random = np.random.RandomState(self.seeds[index] % 2**32).random
        draw = choices.shuffler(random, tried, self.deck)
        faults = choices.faults(tree, self.X, self.targets, self.bags[index], rules, draw)
        ledger.figures += len(tree.yes)
        for fault, count in faults.items():
            ledger.fail(f"tree {index} has {fault} at {count} of its {len(tree.yes)} nodes")

    def values(self, hard: bool = False) -> list[np.ndarray]:
        """Each tree's nodes by outputs; if `hard`, a 1 for the node's pick."""
        values = [tally.value for tally in self.tallies]
        return [np.eye(v.shape[1])[figures.picks(v)] for v in values] if hard else values

    def tree_scores(self, X: np.ndarray, hard: bool = False) -> np.ndarray:
        """Trees by encoded rows by outputs."""
        pairs = zip(self.trees, self.values(hard), strict=True)
        return np.array([values[replay.leaves(tree, X)] for tree, values in pairs])

    def importances(self) -> np.ndarray:
        """Each column's share of draws times gain."""
        earned = np.zeros(len(self.names))
        for tree, tally in zip(self.trees, self.tallies, strict=True):
            np.add.at(earned, tree.feature, tally.draws * tally.gain)
        return earned / (earned.sum() or 1)

    def explanation(self, X: np.ndarray, hard: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """The roots' mean, and the mean change that each column makes: rows, columns, outputs."""
        parts, by_tree = np.zeros((*X.shape, self.targets.shape[1])), self.values(hard)
        for tree, values in zip(self.trees, by_tree, strict=True):
            _, *steps = replay.descend(tree, X)
            last_node = np.zeros(len(X), int)
            for rows, nodes in steps:
                parents = last_node[rows]
                parts[rows, tree.feature[parents]] += values[nodes] - values[parents]
                last_node[rows] = nodes
        return np.mean([values[0] for values in by_tree], axis=0), parts / len(by_tree)


def estimator(classes: int, seed: int, trees: int | None, **options: Any) -> Any:
    """A forest of so many trees, or with None a single tree; with no classes, for regression."""
    if trees is None:
        return (rf.TreeClassifier if classes else rf.TreeRegressor)(random_state=seed, **options)
    forest = rf.ForestClassifier if classes else rf.ForestRegressor
    return forest(trees, random_state=seed, **options)


def fitted(model: Any, X: pd.DataFrame, y: np.ndarray, weights: np.ndarray | None = None) -> Refit:
    """Fit the model, and set the audit's own working beside it."""
    return Refit(model.fit(X, y) if weights is None else model.fit(X, y, weights), X, y, weights)
