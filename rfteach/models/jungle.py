"""The Random Jungle: three forests on engineered columns, and a weighted vote among them."""

import warnings
from collections.abc import Callable, Iterator
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd

from ..docstrings import with_args
from ..inputs import as_frame, check_choice, check_whole
from ..steps.metrics import accuracy
from ..steps.oob import covered
from ..steps.sampling import derive_seed
from ..steps.voting import winner
from . import parameters
from .base import Classifier
from .columns import as_grid
from .forest import ForestClassifier, OutOfBagWarning
from .jungle_votes import VOTES, MemberMetrics, jungle_vote, macro_scores
from .pairs import OPERATIONS, Pairs


@with_args(parameters.CLASSIFIER)
@dataclass(eq=False, repr=False)
class JungleClassifier(Classifier):
    """Three forests, "add", "sub" and "mul", joined by Smart Voting.

    Each member sees the table's columns and the sums, differences or products of pairs of the
    numeric ones, after each is divided by its training standard deviation. With no such pair, the
    members are three plain forests.

    Attributes:
        classes_: The labels, sorted.
        members_: The three fitted forests by name. Each reads its own table from `engineer`.
        marks_: The members' metrics, such as out-of-bag accuracy, that set their weights.

    Example:
        >>> scale = rf.datasets.load("balance_scale")
        >>> jungle = rf.JungleClassifier(20, random_state=0).fit(scale.X, scale.y)
        >>> jungle.engineer(scale.X)["mul"].columns[4]
        'left_weight * left_distance'
    """

    n_estimators: int = 100
    _: KW_ONLY
    strategy: int | str = 1
    max_pairs: int = 300
    criterion: str = "gini"
    max_depth: int | None = None
    min_samples_split: float = 2
    min_samples_leaf: int = 1
    max_features: float | str | None = "sqrt"
    n_jobs: int | None = None
    random_state: Any = None

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "marks_")

    def fit(self, X: Any, y: Any) -> Self:
        """Grow and measure the members on the rows `X` and labels `y`, and return the jungle."""
        check_choice("strategy", self.strategy, VOTES)
        check_whole("max_pairs", self.max_pairs, least=0)
        matrix, targets, _ = self._begin_fit(X, y)
        self.pairs_ = Pairs.of(matrix, self.columns_, self.max_pairs, self.seed_)
        passed_on = self.get_params().keys() - {"strategy", "max_pairs", "random_state"}
        options = {name: getattr(self, name) for name in passed_on}
        self.members_, metrics = {}, []
        for index, (name, table) in enumerate(self._tables(X, matrix).items()):
            seed = derive_seed(self.seed_, index)
            member = ForestClassifier(**options, oob_score=True, random_state=seed)
            # The metrics only weigh members against each other, so any out-of-bag rows will do.
            with warnings.catch_warnings(action="ignore", category=OutOfBagWarning):
                self.members_[name] = member.fit(table, self.classes_[targets])
            metrics.append(_metrics(member, table, targets))
        self.marks_ = MemberMetrics(*np.transpose(metrics))
        return self

    def engineer(self, X: Any) -> dict[str, pd.DataFrame]:
        """By each member's name, `X` as it sees it: those columns, then the engineered ones."""
        return self._tables(X, self.encode(X))

    def member_scores(self, X: Any) -> np.ndarray:
        """Each member's scores for `X`: members by rows by classes."""
        return self._member_scores(self.encode(X))

    @property
    def feature_importances_(self) -> np.ndarray:
        """Not there, since the members have different columns."""
        raise AttributeError("Each of a jungle's members_ has its own feature_importances_")

    def _tables(self, X: Any, matrix: np.ndarray) -> dict[str, pd.DataFrame]:
        own = as_frame(as_grid(X)).set_axis(self.columns_.names, axis=1)
        return {
            name: pd.concat([own, self.pairs_.columns(matrix, name).set_axis(own.index)], axis=1)
            for name in OPERATIONS
        }

    def _members_with(self, matrix: np.ndarray) -> Iterator[tuple[ForestClassifier, np.ndarray]]:
        """Each member and its own encoded rows. It gives a level the same code as the jungle."""
        for name, member in self.members_.items():
            yield member, np.hstack([matrix, self.pairs_.values(matrix, name)])

    def _member_scores(self, matrix: np.ndarray) -> np.ndarray:
        return np.stack([member._score_matrix(own) for member, own in self._members_with(matrix)])

    def _score_matrix(self, matrix: np.ndarray) -> np.ndarray:
        return jungle_vote(self.strategy, self.marks_, self._member_scores(matrix))

    def _scores_with(self, matrix: np.ndarray) -> Callable[[int], Callable[..., np.ndarray]]:
        def scores(column: int, values: np.ndarray) -> np.ndarray:
            changed = matrix.copy()
            changed[:, column] = values
            return self._score_matrix(changed)

        return lambda column: partial(scores, column)

    def _explain_matrix(self, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        bases, by_member = [], []
        for member, own in self._members_with(matrix):
            base, parts = member._explain_matrix(own)
            bases.append(base)
            by_member.append(self.pairs_.credit_sources(parts))
        # Every vote but "majority" is a weighted mean, so it joins parts as it joins scores.
        strategy = "mean" if self.strategy == "majority" else self.strategy
        base, parts = (jungle_vote(strategy, self.marks_, each) for each in (bases, by_member))
        if self.strategy == "majority":
            unexplained = self._score_matrix(matrix) - base - parts.sum(axis=1)
            sizes = np.abs(parts).sum(axis=2) + np.finfo(float).tiny  # equal, if nothing was asked
            shares = sizes / sizes.sum(axis=1, keepdims=True)
            parts += shares[:, :, None] * unexplained[:, None, :]
        return base, parts


def _metrics(member: ForestClassifier, table: pd.DataFrame, targets: np.ndarray) -> list[float]:
    """One member's metrics, in the order of `MemberMetrics`."""
    rows = covered(member.oob_decision_function_)
    truth, picks = targets[rows], winner(member.oob_decision_function_[rows])
    # If every tree drew every row, nothing speaks for this member.
    oob = [accuracy(truth, picks), *macro_scores(truth, picks)] if rows.any() else [0.0] * 4
    training = accuracy(targets, winner(member.predict_proba(table)))
    trees = member.trees_
    shares, draws = trees.values[trees.is_leaf], trees.facts["draws"][trees.is_leaf]
    purity = np.average(np.sum(shares**2, axis=1), weights=draws)
    return [*oob, training, purity]
