"""A forest as from-scratch tutorials write it, and that forest with each usual fault."""

from collections import Counter

import numpy as np


class Tutorial:
    """No get_params, its own names for options, the global random state, hard votes, and
    thresholds at data values. Each step is a method, for a fault to replace."""

    def __init__(
        self, n_trees=10, max_depth=10, min_samples_split=2, min_leaf=1, n_features=None, seed=None
    ):
        self.n_trees, self.max_depth, self.n_features = n_trees, max_depth, n_features
        self.min_samples_split, self.min_leaf, self.seed = min_samples_split, min_leaf, seed
        self.trees = []

    def fit(self, X, y):
        self.start()
        self.classes = np.unique(y)
        self.n_features = self.n_features or int(np.sqrt(X.shape[1]))
        self.bags = []
        for _ in range(self.n_trees):
            self.bags.append(bag := self.draw_rows(len(y)))
            self.trees.append(self.grow(X[bag], y[bag], 0))

    def start(self):
        self.trees = []
        if self.seed is not None:
            np.random.seed(self.seed)

    def draw_rows(self, n):
        return np.random.randint(0, n, n)

    def draw_features(self, p, depth):
        return np.random.permutation(p)[: self.n_features]

    def too_deep(self, depth):
        return depth >= self.max_depth

    def too_small(self, y):
        return len(y) < self.min_samples_split

    def allowed(self, left, right):
        return np.minimum(left, right) >= self.min_leaf

    def cost(self, left, right, left_impurity, right_impurity):
        return left * left_impurity + right * right_impurity

    def amounts(self, y):
        """Columns whose variances sum to the impurity: for classes, that is Gini."""
        return y[:, None] == self.classes

    def leaf(self, y):
        return Counter(y.tolist()).most_common(1)[0][0]

    def grow(self, X, y, depth):
        if self.too_deep(depth) or self.too_small(y) or y.min() == y.max():
            return self.leaf(y)
        best, amounts = (np.inf, None, None), self.amounts(y).astype(float)
        for feature in self.draw_features(X.shape[1], depth):
            values = np.unique(X[:, feature])[:-1]
            below = X[:, feature] <= values[:, None]
            sizes = [side.sum(axis=1) for side in (below, ~below)]
            impurities = [
                (side @ amounts**2 / n[:, None] - (side @ amounts / n[:, None]) ** 2).sum(axis=1)
                for side, n in zip((below, ~below), sizes, strict=True)
            ]
            costs = np.where(self.allowed(*sizes), self.cost(*sizes, *impurities), np.inf)
            if len(costs) and costs.min() < best[0]:
                best = costs.min(), feature, values[costs.argmin()]
        _, feature, value = best
        if feature is None:
            return self.leaf(y)
        left = X[:, feature] <= value
        return feature, value, *(self.grow(X[side], y[side], depth + 1) for side in (left, ~left))

    def goes_left(self, value, threshold):
        return value <= threshold

    def walk(self, node, row):
        while isinstance(node, tuple):
            node = node[2] if self.goes_left(row[node[0]], node[1]) else node[3]
        return node

    def votes(self, X):
        return np.array([[self.walk(tree, row) for row in X.tolist()] for tree in self.trees])

    def combine(self, votes):
        return Counter(votes.tolist()).most_common(1)[0][0]

    def predict(self, X):
        return np.array([self.combine(votes) for votes in self.votes(X).T])

    def left_out(self, bag, n):
        return ~np.isin(np.arange(n), bag)

    def merit(self, y, answers):
        return np.mean(y == answers)

    def oob_score(self, X, y):
        votes, out = self.votes(X), np.array([self.left_out(bag, len(y)) for bag in self.bags])
        rows = np.flatnonzero(out.any(axis=0))
        return self.merit(y[rows], np.array([self.combine(votes[out[:, r], r]) for r in rows]))


class WithShares(Tutorial):
    def predict_proba(self, X):
        return np.mean(self.votes(X)[..., None] == self.classes, axis=0)


class ForAmounts(Tutorial):
    """A regressor, though neither its name nor a tag says so."""

    def amounts(self, y):
        return y[:, None]

    def leaf(self, y):
        return y.mean()

    def combine(self, votes):
        return votes.mean()

    def merit(self, y, answers):
        return 1 - np.mean((y - answers) ** 2) / y.var()


def once_a_tree(self, p, depth):
    if depth == 0:
        self.drawn = np.random.permutation(p)[: self.n_features]
    return self.drawn


def reseeded(self, n):
    np.random.seed(self.seed)
    return np.random.randint(0, n, n)


def last_vote(self, X):
    return np.tile(Tutorial.votes(self, X)[-1], (len(self.trees), 1))


def vote_counts(self, X):
    return np.sum(self.votes(X)[..., None] == self.classes, axis=0)


def rounded_threshold(self, value, threshold):
    return round(value, 2) <= round(threshold, 2)


# The claim that must catch it, words of the finding, and the step that is replaced.
FAULTS = {
    "once a tree": ("F19", "once a tree", {"draw_features": once_a_tree}),
    "no bootstrap": ("F10", "no bootstrap", {"draw_rows": lambda _, n: np.arange(n)}),
    "only shuffled": ("F10", "no bootstrap", {"draw_rows": lambda _, n: np.random.permutation(n)}),
    "one seed": ("F13", "one seed", {"draw_rows": reseeded}),
    "last tree votes": ("F13", "the last", {"votes": last_vote}),
    "in-bag rows": ("F15", "In-bag rows", {"left_out": lambda _, bag, n: np.ones(n, bool)}),
    "no last row": (
        "F11",
        "last row is never drawn",
        {"draw_rows": lambda _, n: np.random.randint(0, n - 1, n)},
    ),
    "no first row": (
        "F11",
        "first row is never drawn",
        {"draw_rows": lambda _, n: np.random.randint(1, n, n)},
    ),
    "depth ignored": ("F20", "max_depth, is ignored", {"too_deep": lambda *_: False}),
    "too deep": ("F20", "one level deeper", {"too_deep": lambda f, depth: depth > f.max_depth}),
    "stumps": ("F20", "stop at one split", {"too_deep": lambda _, depth: depth > 0}),
    "leaf ignored": ("F21", "min_leaf, is ignored", {"allowed": lambda *_: True}),
    "one side": ("F21", "min_leaf, is ignored", {"allowed": lambda f, n, _: n >= f.min_leaf}),
    "split ignored": ("F22", "min_samples_split, is ignored", {"too_small": lambda *_: False}),
    "all features": ("F18", "more features", {"draw_features": lambda _, p, depth: range(p)}),
    "no last column": (
        "F17",
        "Column 4 of 4 is never tried",
        {"draw_features": lambda f, p, _: np.random.permutation(p - 1)[: f.n_features]},
    ),
    "unweighted": ("F16", "not weighted", {"cost": lambda _, n, m, left, right: left + right}),
    "seed unused": ("F14", "same seed", {"start": lambda f: setattr(f, "trees", [])}),
    "old trees stay": ("F09", "earlier fits", {"start": lambda f: np.random.seed(f.seed)}),
    "first row's label": ("F08", "minority", {"leaf": lambda _, y: y[0]}),
    "wrong side": ("F04", "on a threshold", {"goes_left": lambda _, value, at: value < at}),
    "rounded": ("F06", "Units matter", {"goes_left": rounded_threshold}),
    "labels averaged": ("F07", "averages class", {"combine": lambda _, v: round(v.mean())}),
    "votes counted": ("F01", "not shares", {"predict_proba": vote_counts}),
    "a random voter": ("F03", "Asked twice", {"combine": lambda _, v: np.random.choice(v)}),
    "sides swapped": ("F02", "does not learn", {"goes_left": lambda _, value, at: value > at}),
}


def broken(base, fault):
    return type("Broken", (base,), FAULTS[fault][2])
