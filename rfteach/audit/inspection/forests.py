"""A fitted forest as the checks see it: its trees, and the bags that their seeds give.

Parameters can be changed after a fit, so the trees themselves are asked wherever they can tell.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ...models.engine.arrays import Trees, dense
from ...models.engine.storage import to_arrays
from .. import adapters, figures
from ..checks import NotCheckable
from ..replay import Tree

Prepare = Callable[[pd.DataFrame], Any]  # from the model's columns to the forest's


class Forest:
    """What is common to every library's."""

    kind = ""  # its class's name
    trees: list[Tree]
    seeds: Sequence[int]
    n_rows: int  # that its bags were drawn from
    n_features: int
    features_tried: set[int]  # as the trees recorded it when they grew
    weights: np.ndarray | None = None  # of those rows
    classes: Sequence[Any] = ()  # none, in regression
    size_in = "rows"  # what a leaf's size counts: distinct rows, or draws
    holds_means = True  # or class shares; not medians, or clipped values
    clipped = False  # to be monotonic
    other_limits = False  # such as pruning, which can look like a limit on depth or leaf size
    rows: np.ndarray | None = None  # its rows of the table, if only some
    no_bags = ""  # why its bags are unknown, if they are
    no_replay = ""  # why even the values that it met are

    def encode(self, X: pd.DataFrame) -> np.ndarray:
        """The model's columns as the replay takes them."""
        raise NotImplementedError

    def answer(self, X: pd.DataFrame) -> np.ndarray:
        """What the forest's own code says: rows by outputs."""
        raise NotImplementedError

    def bag(self, index: int, y: np.ndarray) -> np.ndarray:
        """How much each of its rows counts in that tree."""
        raise NotImplementedError

    def view(self, index: int, X: np.ndarray) -> np.ndarray:
        """Encoded rows as that tree compares them."""
        return X

    def votes(self, values: np.ndarray) -> np.ndarray:
        """What leaves with these values add to the forest's mean."""
        return values

    def outputs(self, classes: list[Any]) -> np.ndarray:
        """Where its outputs stand among the model's classes, of which its rows may lack some."""
        if len(self.classes) == len(classes):
            return np.arange(len(classes) or 1)
        return pd.Index(classes).get_indexer(self.classes)

    def roots(self, name: str) -> np.ndarray:
        """The `rows` or `draws` at each tree's root."""
        return np.array([tree.stated[name][0] for tree in self.trees])

    @cached_property
    def bootstrapped(self) -> bool:
        """Whether some root lacks a row that had a chance of being drawn."""
        drawable = self.n_rows if self.weights is None else np.count_nonzero(self.weights)
        return bool((self.roots("rows") < drawable).any())


class ScikitForest(Forest):
    """scikit-learn's random forest or extra trees."""

    def __init__(self, forest: Any, prepare: Prepare) -> None:
        if forest.n_outputs_ != 1:
            raise ValueError(f"The model predicts {forest.n_outputs_} targets; inspect takes one")
        self.forest, self.prepare, members = forest, prepare, forest.estimators_
        self.kind = type(forest).__name__
        self.trees = [adapters.from_scikit(member.tree_) for member in members]
        self.seeds = [member.random_state for member in members]
        self.features_tried = {member.max_features_ for member in members}
        self.n_rows, self.n_features = forest._n_samples, forest.n_features_in_
        self.weights = getattr(forest, "_sample_weight", None)
        self.classes = getattr(forest, "classes_", ())
        first = members[0]
        self.clipped = first.monotonic_cst is not None
        self.holds_means = first.criterion != "absolute_error" and not self.clipped
        limits = "max_leaf_nodes ccp_alpha min_impurity_decrease min_weight_fraction_leaf"
        self.other_limits = self.clipped or any(getattr(first, n) for n in limits.split())

    def encode(self, X: pd.DataFrame) -> np.ndarray:
        X = self.prepare(X)
        if isinstance(X, pd.DataFrame):
            return X.to_numpy(np.float32, na_value=np.nan)
        return X.astype(np.float32).toarray() if hasattr(X, "toarray") else np.asarray(X, "f4")

    def answer(self, X: pd.DataFrame) -> np.ndarray:
        return _answer(self.forest, self.prepare(X))

    def bag(self, index: int, y: np.ndarray) -> np.ndarray:
        n, weights, root = self.n_rows, self.weights, self.trees[index].stated
        if not self.bootstrapped:
            bag = np.ones(n) if weights is None else weights
        else:
            rng, draws = np.random.RandomState(self.seeds[index]), self.forest._n_samples_bootstrap
            drawn = rng.choice(n, draws, p=None if weights is None else weights / weights.sum())
            bag = np.bincount(drawn, minlength=n).astype(float)
            if self._balances_bags:
                totals = np.bincount(y, bag)
                bag *= bag.sum() / np.count_nonzero(totals) / np.maximum(totals, 1)[y]
        keeps_weights = hasattr(self.forest, "_sample_weight")
        if not keeps_weights and not np.isclose(bag.sum(), root["draws"][0]):
            raise NotCheckable("Its rows had weights, which its version of scikit-learn forgets.")
        return bag

    @cached_property
    def _balances_bags(self) -> bool:
        """With `balanced_subsample`, the classes that a root holds weigh the same."""
        shares = [tree.stated["value"][0] for tree in self.trees]
        return len(self.classes) > 1 and all(np.ptp(own[own > 0]) < 1e-9 for own in shares)


class OurForest(Forest):
    """The node arrays of one of our estimators, or of a model file."""

    size_in = "draws"

    def __init__(
        self,
        grown: Trees,
        encode: Callable[[pd.DataFrame], np.ndarray],
        seeds: Sequence[int],
        n_rows: int,
        features_tried: int,
    ) -> None:
        self.grown, self._encode, self.seeds, self.n_rows = grown, encode, seeds, n_rows
        self.n_features, self.features_tried = grown.n_features, {features_tried}
        trees = (grown[index] for index in range(len(grown)))
        arrays = (to_arrays(tree) | {"values": dense(tree.values)} for tree in trees)
        self.trees = list(map(adapters.from_arrays, arrays))

    def encode(self, X: pd.DataFrame) -> np.ndarray:
        return self._encode(X)

    def answer(self, X: pd.DataFrame) -> np.ndarray:
        return self.grown.mean(self.encode(X))

    def bag(self, index: int, y: np.ndarray) -> np.ndarray:
        if not self.bootstrapped:
            return np.ones(self.n_rows)
        rng = np.random.default_rng(self.seeds[index] % 2**32)
        drawn = rng.choice(self.n_rows, int(self.trees[index].stated["draws"][0]), p=self.weights)
        return np.bincount(drawn, minlength=self.n_rows).astype(float)

    def view(self, index: int, X: np.ndarray) -> np.ndarray:
        """Where a tree orders a column's levels, its thresholds are about their places."""
        orders = self.grown.orders.of_tree(index)
        X = X.copy() if orders else X
        for column, places in orders.items():
            known = ~np.isnan(X[:, column])
            X[known, column] = places[np.minimum(X[known, column].astype(int), len(places) - 1)]
        return X


class OurEstimator(OurForest):
    """`ForestClassifier`, `ForestRegressor`, or a single tree."""

    def __init__(self, model: Any, prepare: Prepare) -> None:
        bags, grown = getattr(model, "bags_", None), model.trees_
        super().__init__(
            grown,
            lambda X: model.encode(prepare(X)),
            model.seeds_ if bags else [model.seed_],
            bags.n_rows if bags else int(grown.facts["rows"][0]),
            model.max_features_,
        )
        self.model, self.prepare, self.kind = model, prepare, type(model).__name__
        self.weights, self.classes = bags and bags.chances, getattr(model, "classes_", ())

    def answer(self, X: pd.DataFrame) -> np.ndarray:
        return _answer(self.model, self.prepare(X))

    def votes(self, values: np.ndarray) -> np.ndarray:
        is_hard = getattr(self.model, "voting", "") == "hard"  # it acts when the forest predicts
        return np.eye(values.shape[1])[figures.picks(values)] if is_hard else values


def _answer(model: Any, X: Any) -> np.ndarray:
    return model.predict_proba(X) if hasattr(model, "classes_") else model.predict(X)[:, None]
