"""Any estimator as a subject, seen only through `fit` and `predict_proba` or `predict`."""

import functools
import itertools
import random
import sys
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..checks import Finding, NotCheckable
from ..protocol import Subject
from .blueprint import Blueprint, innermost
from .option_names import RESET, bare, means_a_share, recognise

Rng = np.random.Generator

# Unless an experiment says otherwise: full trees, and an odd number, so that no vote is tied.
USUAL = {"trees": 15, "depth": 30, "leaf": 1, "split": 2, "features": 2, "threads": 1}
LACKS = {
    "trees": "the number of trees, such as n_estimators",
    "depth": "the depth, such as max_depth",
    "leaf": "the least size of a leaf, such as min_samples_leaf",
    "split": "the least size of a node that splits, such as min_samples_split",
    "features": "the number of features that a split tries, such as max_features",
    "seed": "a seed, such as random_state",
}
OFFSET = 10.25  # a regressor's targets are labels plus this: positive, and not whole


def is_estimator(given: Any) -> bool:
    """Whether it, or an instance of it, can be fitted and asked."""
    return hasattr(given, "fit") and (hasattr(given, "predict") or hasattr(given, "predict_proba"))


class Dialect(NamedTuple):
    """How an estimator wants to be spoken to."""

    frames: bool  # pandas, and not arrays
    features: str  # "count", "share", or "" if it takes neither
    regression: bool


@dataclass(frozen=True)
class FittedCopy:
    """A fitted copy. A regressor's answers come back on the scale of the labels."""

    model: Any
    dialect: Dialect

    def table(self, X: np.ndarray, y: np.ndarray) -> tuple[Any, Any]:
        """Copies of X and y, as it takes them."""
        target = y + OFFSET if self.dialect.regression else y.astype(int)
        return self._rows(X), pd.Series(target, name="y") if self.dialect.frames else target

    def fit(self, X: np.ndarray, y: np.ndarray) -> "FittedCopy":
        """Fit this same object."""
        self.model.fit(*self.table(X, y))
        return self

    def shares(self, X: np.ndarray) -> np.ndarray | None:
        """Rows by classes from `predict_proba`, if it has that."""
        if self.dialect.regression or not hasattr(self.model, "predict_proba"):
            return None
        try:
            shares = np.asarray(self.model.predict_proba(self._rows(X)), float).reshape(len(X), -1)
        except NotImplementedError:
            return None
        return np.hstack([1 - shares, shares]) if shares.shape[1] == 1 else shares

    def likeliest(self, X: np.ndarray) -> np.ndarray:
        """The class with the highest probability, or else the prediction."""
        shares = self.shares(X)
        return self.predictions(X) if shares is None else shares.argmax(axis=1)

    def predictions(self, X: np.ndarray) -> np.ndarray:
        """From `predict`, or else the likeliest class."""
        if not hasattr(self.model, "predict"):
            return np.argmax(np.asarray(self.shares(X)), axis=1)
        answers = np.asarray(self.model.predict(self._rows(X)), float).reshape(len(X))
        return answers - OFFSET * self.dialect.regression

    def scores(self, X: np.ndarray) -> np.ndarray:
        """The finest answer that it gives: the probability of class 1, or else the prediction."""
        shares = self.shares(X)
        return self.predictions(X) if shares is None else shares[:, 1]

    def _rows(self, X: np.ndarray) -> Any:
        rows = np.array(X, float)
        return pd.DataFrame(rows).add_prefix("x") if self.dialect.frames else rows


class BlackBox(Subject):
    """An estimator or its class. Each experiment fits a new copy."""

    def __init__(self, given: Any) -> None:
        inner = innermost(given)
        self.blueprint = Blueprint(inner)
        self.settings = self.blueprint.all_settings()
        self.names = recognise(self.settings)
        self.name = self.blueprint.kind.__name__
        if inner is not given:
            self.name += f" from a {type(given).__name__}"
        self.note = self._describe_settings()
        self.findings: dict[tuple[str, int], Finding] = {}  # by id and seed, for later claims

    def _describe_settings(self) -> str:
        """Which of its settings the verdicts do not speak for, and which they do."""
        changed = self._changes(Dialect(False, "count", False), (100, 4), USUAL | {"seed": 1})
        own = {
            name: f"{name}={value!r}"
            for name, value in self.blueprint.settings.items()
            if isinstance(value, int | float | str | None) and not self.blueprint.is_default(name)
        }
        replaced = ", ".join(own[name] for name in own if name in changed)
        kept = ", ".join(own[name] for name in own if name not in changed)
        told = f"Copies were fitted, with {', '.join(changed) or 'nothing'} set by the experiments."
        told += f" So no verdict speaks for its own {replaced}." * bool(replaced)
        return told + f" They kept {kept}." * bool(kept)

    def versions(self) -> dict[str, str]:
        package = self.blueprint.kind.__module__.partition(".")[0]
        version = getattr(sys.modules.get(package), "__version__", None)
        return {package: str(version)} if version and package != "sklearn" else {}

    def has(self, option: str) -> bool:
        """Whether the experiments can set this."""
        return option in self.names and (option != "features" or bool(self.dialect.features))

    def need(self, option: str) -> str:
        """Its name for this option, without which the claim is not checkable."""
        if not self.has(option):
            raise NotCheckable(f"We found no option for {LACKS[option]}.")
        return self.names[option]

    def fit(self, X: np.ndarray, y: np.ndarray, rng: Rng, **options: Any) -> FittedCopy:
        """A new forest with a new seed. Options that it lacks are passed over."""
        return self._fit(self.dialect, X, y, rng, options)

    def tree(self, X: np.ndarray, y: np.ndarray, rng: Rng, **options: Any) -> FittedCopy:
        """A forest of one tree. The rows are shuffled, so even a fixed seed gives a new bag."""
        self.need("trees")
        order = rng.permutation(len(y))
        return self.fit(X[order], y[order], rng, trees=1, **options)

    @functools.cached_property
    def dialect(self) -> Dialect:
        """The first that works on a small table. If none does, the first crash is raised."""
        X, y = np.tile(np.arange(40) % 2, (4, 1)).T, (np.arange(40) % 10 < 3).astype(int)
        name = self.names.get("features", "")
        is_share = means_a_share(name) or isinstance(self.settings.get(name), float)
        forms = ["share", "count", ""] if is_share else ["count", "share", ""]
        title = self.blueprint.kind.__name__.lower()
        tasks = (True, False) if "regress" in title and "classif" not in title else (False, True)
        crashes = []
        for frames, form, regression in itertools.product((False, True), forms, tasks):
            dialect = Dialect(frames, form, regression)
            try:
                answers = self._fit(dialect, X, y, np.random.default_rng(0), {}).predictions(X)
            except Exception as crash:
                crashes.append(crash)
                continue
            # No leaf is pure on this table, so only a classifier answers with whole numbers.
            return dialect._replace(regression=regression or bool(np.any(answers % 1 > 0)))
        raise crashes[0]

    def _fit(
        self, dialect: Dialect, X: np.ndarray, y: np.ndarray, rng: Rng, options: dict[str, Any]
    ) -> FittedCopy:
        seed, global_seed = rng.integers(1, 2**30, size=2).tolist()
        _seed_globals(global_seed)
        changes = self._changes(dialect, X.shape, USUAL | {"seed": seed} | options)
        model = self.blueprint.build(changes)
        if "seed" not in self.names:  # its constructor may have fixed the global state
            _seed_globals(global_seed)
        return FittedCopy(model, dialect).fit(X, y)

    def _changes(
        self, dialect: Dialect, shape: tuple[int, ...], options: dict[str, Any]
    ) -> dict[str, Any]:
        """The options under its own names, and in its own units."""
        rows, columns = shape
        options = options.copy()
        if dialect.features == "share":
            options["features"] /= columns
        elif not dialect.features:
            del options["features"]
        if bare(self.names.get("seed", "")) == "rng":
            options["seed"] = np.random.default_rng(options["seed"])
        # A bag that suits a big table would be too big for ours, or nearly empty.
        bag = self.settings.get(self.names.get("bag", ""))
        if isinstance(bag, Integral) and int(bag) > 1:
            options["bag"] = rows * 2 // 3
        elif isinstance(bag, Real) and 0 < float(bag) < 0.5:
            options["bag"] = 0.5
        changes = {self.names[key]: value for key, value in options.items() if key in self.names}
        return changes | self._resets

    @functools.cached_property
    def _resets(self) -> dict[str, Any]:
        return {
            name: default
            for name, default in self.blueprint.defaults.items()
            if RESET.fullmatch(bare(name)) and not self.blueprint.is_default(name)
        }


def _seed_globals(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
