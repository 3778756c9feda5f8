"""The Random Jungle: three forests on engineered columns, and a weighted vote among them."""

from typing import Any, Self

import numpy as np
import pandas as pd

from ..steps.inputs import as_frame, check_choice, check_whole
from ..steps.metrics import accuracy
from ..steps.oob import covered
from ..steps.sampling import derive_seed
from ..steps.smart_voting import VOTES, Marks, jungle_vote, macro_scores
from ..steps.voting import winner
from .base import Classifier
from .columns import as_grid
from .forest import ForestClassifier
from .pairs import OPERATIONS, Pairs


class JungleClassifier(Classifier):
    """Three forests, "add", "sub" and "mul", joined by Smart Voting.

    Each member sees the columns of X and the sums, differences or products of pairs of the
    numeric ones, after each is divided by its training standard deviation. With no such pair,
    the members are three plain forests. The other options are those of `ForestClassifier`.

    Args:
        n_estimators: How many trees in each member.
        strategy: 1 to 5 for the published weights, "mean" for equal ones, or "majority" to
            count the three members' picks. It may be changed after the fit.
        max_pairs: The most pairs of columns to use; beyond that, a seeded sample is taken.

    Attributes:
        members_: The three fitted forests by name. Each reads its own table of `engineer(X)`.
        marks_: What the strategies weigh them by.
    """

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        strategy: int | str = 1,
        max_pairs: int = 300,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        max_features: float | str | None = "sqrt",
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.strategy = strategy
        self.max_pairs = max_pairs
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.n_jobs = n_jobs
        self.random_state = random_state

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "marks_")

    def fit(self, X: Any, y: Any) -> Self:
        """Grow the three members, and mark each on the training rows alone."""
        check_choice("strategy", self.strategy, VOTES)
        check_whole("max_pairs", self.max_pairs, least=0)
        matrix, targets, _ = self._begin_fit(X, y)
        self.pairs_ = Pairs.of(matrix, self.columns_, self.max_pairs, self.seed_)
        passed_on = self.get_params().keys() - {"strategy", "max_pairs", "random_state"}
        options = {name: getattr(self, name) for name in passed_on}
        self.members_, marks = {}, []
        for index, (name, table) in enumerate(self._tables(X, matrix).items()):
            seed = derive_seed(self.seed_, index)
            member = ForestClassifier(**options, oob_score=True, random_state=seed)
            self.members_[name] = member.fit(table, self.classes_[targets])
            marks.append(_mark(member, table, targets))
        self.marks_ = Marks(*np.transpose(marks))
        return self

    def engineer(self, X: Any) -> dict[str, pd.DataFrame]:
        """X as each member sees it: its own columns, then the engineered ones."""
        return self._tables(X, self.encode(X))

    def member_scores(self, X: Any) -> np.ndarray:
        """What each member says of each row: members by rows by classes."""
        tables = self.engineer(X)
        return np.stack([self.members_[name].predict_proba(tables[name]) for name in tables])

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

    def _scores(self, X: Any) -> np.ndarray:
        shares = self.member_scores(X)
        return jungle_vote(self.strategy, self.marks_, shares)


def _mark(member: ForestClassifier, table: pd.DataFrame, targets: np.ndarray) -> list[float]:
    """One member's marks, in the order of `Marks`."""
    rows = covered(member.oob_decision_function_)
    picks = winner(member.oob_decision_function_[rows])
    # If every tree drew every row, nothing speaks for this member.
    unseen = [member.oob_score_, *macro_scores(targets[rows], picks)] if rows.any() else [0.0] * 4
    training = accuracy(targets, winner(member.predict_proba(table)))
    trees = member.trees_
    shares, draws = trees.values[trees.is_leaf], trees.facts["draws"][trees.is_leaf]
    return [*unseen, training, np.average(np.sum(shares**2, axis=1), weights=draws)]
