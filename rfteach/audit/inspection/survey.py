"""One walk of the table down a forest's trees, and all that the checks need from it."""

from typing import Any

import numpy as np

from .. import replay
from ..checks import NotCheckable
from .forests import Forest
from .rows import Rows


class Survey:
    """Arrays have an entry for each row of the table, except `earned`, which is by column."""

    def __init__(self, forest: Forest, table: Rows, classes: list[Any]) -> None:
        if forest.no_replay:
            raise NotCheckable(forest.no_replay)
        self.forest, self.no_bags, n = forest, forest.no_bags, len(table)
        self.rows = np.arange(n) if forest.rows is None else forest.rows
        self.leaves = self.unfilled = self.wrong = self.wrong_trees = 0
        self.in_unfilled = np.zeros(n, int)  # the unfilled leaves that the row reaches
        self.drawn = np.zeros(n, int)  # the trees that drew it
        self.blamed = np.zeros(n, int)  # and those of them in which its leaf is wrong
        self.earned = np.zeros(forest.n_features)  # draws times gain

        self._y, self._by_class, outputs = table.y, bool(classes), forest.outputs(classes)
        self._targets = 1.0 * (table.y[:, None] == outputs) if classes else table.y[:, None]
        self._oob_sums = np.zeros(self._targets.shape)
        X = forest.encode(table.X)
        for index, tree in enumerate(forest.trees):
            reached = replay.leaves(tree, forest.view(index, X))
            self._fill(tree, reached)
            if (bag := self._bag(index)) is not None:
                self._replay(tree, reached, bag)

        voters = len(forest.trees) - self.drawn
        self.oob = np.zeros((n, len(classes) or 1))  # NaN for a row that every tree drew
        self.oob[:, outputs] = self._oob_sums
        self.oob /= np.where(voters > 0, voters, np.nan)[:, None]

    def _bag(self, index: int) -> np.ndarray | None:
        if self.no_bags or len(self.rows) != self.forest.n_rows:
            return None
        bag = np.zeros(len(self._y))
        try:
            bag[self.rows] = self.forest.bag(index, self._y[self.rows])
        except NotCheckable as reason:
            self.no_bags = str(reason)
            return None
        return bag

    def _fill(self, tree: replay.Tree, reached: np.ndarray) -> None:
        """Count the leaves that no bag of these rows could give, whatever their order."""
        size, value = len(tree.yes), tree.stated["value"]
        lacking = np.bincount(reached, minlength=size) < tree.stated["rows"]
        if self._by_class and not self.forest.clipped:
            met = np.column_stack([np.bincount(reached, own, size) for own in self._targets.T])
            lacking |= ((value > 0) & (met == 0)).any(axis=1)
        elif not self.forest.clipped:
            # A mean or a median has a target at or below it, and one at or above.
            gaps, rounding = self._y - value[reached, 0], 1e-9 * np.abs(self._y).max()
            for side in gaps <= rounding, gaps >= -rounding:
                lacking |= np.bincount(reached, side, size) == 0
        lacking &= tree.is_leaf
        self.leaves += int(tree.is_leaf.sum())
        self.unfilled += int(lacking.sum())
        self.in_unfilled += lacking[reached]

    def _replay(self, tree: replay.Tree, reached: np.ndarray, bag: np.ndarray) -> None:
        """Count the leaves that hold something other than what the bag puts there."""
        found = replay.tally_leaves(tree, reached, self._targets, bag)
        faults = replay.mismatches(tree, found)
        if not self.forest.holds_means:
            del faults["value"]
        wrong = np.any(list(faults.values()), axis=0) & tree.is_leaf
        self.wrong += int(wrong.sum())
        self.wrong_trees += bool(wrong.any())
        self.drawn += bag > 0
        self.blamed += (bag > 0) & wrong[reached]
        self._oob_sums[bag == 0] += self.forest.votes(tree.stated["value"][reached[bag == 0]])
        asks = ~tree.is_leaf
        np.add.at(self.earned, tree.feature[asks], (found.draws * found.gain)[asks])

    def suspects(self) -> np.ndarray:
        """The rows that no tree clears; failing those, any that is in on every tree's fault.

        A changed label spoils its leaf in every tree that drew it. A changed feature does so only
        where it changes the row's path.
        """
        never_cleared = (self.blamed == self.drawn) & (self.drawn > 0)
        in_every_fault = self.blamed == self.wrong_trees
        for suspects in never_cleared & in_every_fault, in_every_fault, never_cleared:
            if suspects.any():
                break
        return np.flatnonzero(suspects)
