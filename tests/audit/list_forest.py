"""A second from-scratch forest, unlike the first: lists, dicts, entropy and the `random` module.

Its trees are made in the constructor, its root always splits, and every row is a threshold.
"""

import math
import random


def entropy(rows):
    labels = [row[-1] for row in rows]
    shares = [labels.count(label) / len(labels) for label in set(labels)]
    return -sum(share * math.log2(share) for share in shares)


class ListTree:
    def __init__(self, maxDepth, minSize, featureRatio):
        self.maxDepth, self.minSize, self.featureRatio = maxDepth, minSize, featureRatio

    def learn(self, rows):
        self.labels = sorted({row[-1] for row in rows})
        self.root = self.branch(rows, 1)

    def remember(self, columns, position):
        return columns[position]

    def branch(self, rows, level):
        width = len(rows[0]) - 1
        columns = random.sample(range(width), math.ceil(self.featureRatio * width))
        best = None
        for position, column in enumerate(columns):
            for row in rows:
                low = [other for other in rows if other[column] < row[column]]
                high = [other for other in rows if other[column] >= row[column]]
                cost = len(low) * entropy(low) + len(high) * entropy(high)
                if low and (best is None or cost < best[0]):
                    best = cost, self.remember(columns, position), row[column], low, high
        if best is None:
            return [row[-1] for row in rows]
        node = {"column": best[1], "value": best[2]}
        for side, part in ("low", best[3]), ("high", best[4]):
            ends = level >= self.maxDepth or len(part) <= self.minSize or entropy(part) == 0
            node[side] = [row[-1] for row in part] if ends else self.branch(part, level + 1)
        return node

    def shares(self, row, labels):
        node = self.root
        while isinstance(node, dict):
            node = node["low" if row[node["column"]] < node["value"] else "high"]
        return [node.count(label) / len(node) for label in labels]


class ListForest:
    Tree = ListTree

    def __init__(self, numTrees, maxDepth=8, minSize=1, featureRatio=0.5, sampleRatio=0.8):
        self.sampleRatio = sampleRatio
        self.forest = [self.Tree(maxDepth, minSize, featureRatio) for _ in range(numTrees)]

    def fit(self, X, y):
        rows = [[*map(float, row), int(label)] for row, label in zip(X, y, strict=True)]
        self.labels = sorted({row[-1] for row in rows})
        for tree, bag in zip(self.forest, self.bags(rows), strict=False):
            tree.learn(bag)
        return self

    def bags(self, rows):
        while True:
            yield random.choices(rows, k=round(self.sampleRatio * len(rows)))

    def predict_proba(self, X):
        answers = [[tree.shares(row, self.labels) for tree in self.forest] for row in X]
        return [[sum(c) / len(c) for c in zip(*trees, strict=True)] for trees in answers]


class BagsFromBags(ListForest):
    """The sample overwrites the table, so each tree draws from the bag before it."""

    def bags(self, rows):
        while True:
            yield (rows := random.choices(rows, k=len(rows)))


class PositionForColumn(ListForest):
    """A node stores the column's position in the draw, and not the column."""

    class Tree(ListTree):
        def remember(self, columns, position):
            return position


class ShiftedShares(ListForest):
    """A tree whose bag lacks a class gives its shares under the wrong classes."""

    class Tree(ListTree):
        def shares(self, row, labels):
            return super().shares(row, self.labels) + [0] * (len(labels) - len(self.labels))
