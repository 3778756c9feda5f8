"""Random forests, as scikit-learn estimators."""

import warnings
from dataclasses import KW_ONLY, dataclass
from functools import cached_property, partial
from itertools import count, tee
from numbers import Integral
from typing import Any, Self

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from scipy import sparse
from sklearn.metrics import r2_score
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import check_is_fitted

from ..docstrings import with_args
from ..inputs import as_labels, as_numbers, check_choice, check_fraction, check_whole
from ..steps.oob import covered, oob_scores
from ..steps.sampling import bag_size, derive_seed
from ..steps.voting import ballots, winner
from . import parameters
from .base import Classifier, Regressor, TreeModel
from .engine.arrays import Trees
from .engine.batches import Bags, grow_trees
from .paths import visits
from .tree import Tree, TreeClassifier, TreeRegressor

WORTH_SHARING = 2_000_000  # rows times trees; on less, starting threads costs more than it saves


class OutOfBagWarning(UserWarning):
    """The trees left out too few rows for `oob_score_`, which is NaN."""


class EveryRowOnce(Bags):
    """The bags of a forest without the bootstrap."""

    def draw(self, tree_seed: int) -> np.ndarray:
        """Every row number, whatever the seed."""
        return np.arange(self.n_rows)


class Forest(TreeModel):
    """What the classifier and the regressor share."""

    _tree_class: type[Tree]
    n_estimators: int
    bootstrap: bool
    max_samples: float | None
    oob_score: bool
    n_jobs: int | None
    verbose: int
    sort_columns: bool

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow each tree on its own bag of the rows `X` and targets `y`, and return the forest.

        `sample_weight` has a number for each row, to which its chance of being drawn is
        proportional.
        """
        self._check_options()
        matrix, targets, settings = self._begin_fit(X, y)
        self.bags_ = self._bags(targets, sample_weight)
        self.seeds_ = [derive_seed(self.seed_, tree) for tree in range(self.n_estimators)]
        is_level, names = self.columns_.is_level, self.columns_.names
        grow = partial(
            grow_trees,
            y=targets,
            settings=settings,
            seeds=self.seeds_,
            bags=self.bags_,
            n_jobs=self.n_jobs,
            verbose=self.verbose > 0,
        )
        if self.sort_columns:
            order = np.lexsort([names, [name.casefold() for name in names]])
            self.trees_ = grow(matrix.take(order, axis=1), is_level[order]).renumbered(order)
        else:
            self.trees_ = grow(matrix, is_level)
        if self.oob_score:
            self._record_oob(self._oob_scores(matrix), targets)
        return self

    def _oob_scores(self, matrix: np.ndarray) -> np.ndarray:
        voters = self._voters()

        def shares(tree: int, counts: np.ndarray) -> np.ndarray:
            unseen = np.flatnonzero(counts == 0)
            said = np.zeros((len(matrix), voters.values.shape[1]))
            said[unseen] = voters.scores(tree, matrix, unseen)  # the other rows will not count
            return said

        # One tree at a time, so that no table of trees by rows is ever held.
        in_bag, in_bag_again = tee(map(self.bags_.counts, self.seeds_))
        return oob_scores(map(shares, count(), in_bag), in_bag_again)

    def apply(self, X: Any) -> np.ndarray:
        """The number of the leaf that each row of `X` reaches in each tree: rows by trees."""
        matrix = self.encode(X)
        leaves = [self.trees_.leaves(tree, matrix) for tree in range(len(self.trees_))]
        return np.array(leaves, dtype=np.intp).T

    def decision_path(self, X: Any) -> tuple[sparse.csr_matrix, np.ndarray]:
        """Which nodes each row of `X` passes through.

        Returns:
            A sparse matrix of rows by the nodes of all the trees, with 1 where the row passes
            through; and an array by which tree t has the columns `starts[t]:starts[t + 1]`.
        """
        matrix = self.encode(X)
        by_tree = [visits(self.trees_[tree], matrix) for tree in range(len(self.trees_))]
        return sparse.hstack(by_tree, format="csr"), self.trees_.starts.copy()

    def tree_scores(self, X: Any) -> np.ndarray:
        """Each tree's scores for `X`: trees by rows by classes (one, for regression)."""
        matrix = self.encode(X)
        return np.stack([self.trees_.scores(tree, matrix) for tree in range(len(self.trees_))])

    @cached_property
    def estimators_(self) -> list[Tree]:
        """The trees, each a fitted estimator whose `random_state` is its seed."""
        check_is_fitted(self)
        options = {name: getattr(self, name) for name in self._tree_class().get_params()}
        names = "columns_ n_features_in_ feature_names_in_ max_features_ classes_ n_classes_"
        shared = {name: value for name, value in vars(self).items() if name in names.split()}
        trees = [self._tree_class(**options | {"random_state": seed}) for seed in self.seeds_]
        for index, tree in enumerate(trees):
            tree.__dict__.update(shared, trees_=self.trees_[index], seed_=tree.random_state)
        return trees

    @property
    def estimators_samples_(self) -> list[np.ndarray]:
        """The row numbers that each tree drew, with their repeats."""
        check_is_fitted(self)
        return [self.bags_.draw(seed) for seed in self.seeds_]

    @property
    def in_bag_(self) -> np.ndarray:
        """How often each tree drew each training row, as an array of trees by rows."""
        check_is_fitted(self)
        return np.array([self.bags_.counts(seed) for seed in self.seeds_])

    def _check_options(self) -> None:
        check_whole("n_estimators", self.n_estimators, least=1)
        check_choice("oob_score", self.oob_score, (False, True))
        check_choice("sort_columns", self.sort_columns, (False, True))
        check_choice("bootstrap", self.bootstrap, (False, True))
        if not self.bootstrap and self.oob_score:
            raise ValueError("oob_score needs bootstrap=True: without it no row is out of the bag")
        if not self.bootstrap and self.max_samples is not None:
            raise ValueError("max_samples needs bootstrap=True: without it a tree gets every row")
        if not isinstance(self.verbose, bool):
            check_whole("verbose", self.verbose, least=0)
        if self.n_jobs is not None:
            check_whole("n_jobs", self.n_jobs)

    def _bags(self, targets: np.ndarray, sample_weight: Any) -> Bags:
        n_rows, chances = len(targets), self._chances(targets, sample_weight)
        if self.bootstrap:
            return Bags(n_rows, self._n_draws(n_rows), chances)
        if chances is not None:
            raise ValueError(
                "sample_weight and class_weight need bootstrap=True: "
                "they set a row's chance of being drawn"
            )
        return EveryRowOnce(n_rows, n_rows)

    def _n_draws(self, n_rows: int) -> int:
        if self.max_samples is None:
            return n_rows
        if isinstance(self.max_samples, Integral):
            check_whole("max_samples", self.max_samples, least=1)
            return int(self.max_samples)
        check_fraction("max_samples", self.max_samples, allow_zero=False)
        return bag_size(self.max_samples, n_rows)

    def _chances(self, targets: np.ndarray, sample_weight: Any) -> np.ndarray | None:
        weights = np.ones(len(targets))
        if sample_weight is not None:
            weights = as_numbers("sample_weight", as_labels(sample_weight, "sample_weight"))
            if weights.shape != targets.shape or (weights < 0).any() or not weights.any():
                raise ValueError(
                    f"sample_weight needs {len(targets)} weights, none negative and not all zero"
                )
        weights = self._weigh_classes(targets, weights / weights.max())
        return None if (weights == weights[0]).all() else weights / weights.sum()

    def _score_matrix(self, matrix: np.ndarray) -> np.ndarray:
        voters = self._voters()
        worth_sharing = len(matrix) * len(voters) >= WORTH_SHARING
        workers = effective_n_jobs(self.n_jobs) if worth_sharing else 1
        if workers == 1:
            return voters.mean(matrix)
        tasks = (delayed(voters.mean)(rows) for rows in np.array_split(matrix, workers))
        return np.concatenate(Parallel(workers, require="sharedmem")(tasks))

    def _weigh_classes(self, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return weights

    def _oob_weights(self, targets: np.ndarray, scored: np.ndarray) -> np.ndarray:
        """How much each row counts in an out-of-bag figure; all 0 if there can be none."""
        return (scored & self._drawable()).astype(float)

    def _drawable(self) -> np.ndarray:
        chances = self.bags_.chances
        return np.ones(self.bags_.n_rows, bool) if chances is None else chances > 0

    def _no_oob_score(self, left_out: str) -> float:
        message = (
            f"oob_score_ is NaN, because the trees left out {left_out}. "
            "Grow more trees, lower max_samples, or score on held-out rows"
        )
        warnings.warn(message, OutOfBagWarning, stacklevel=4)
        return np.nan

    def _record_oob(self, scores: np.ndarray, targets: np.ndarray) -> None:
        raise NotImplementedError


@with_args(parameters.CLASSIFIER)
@dataclass(eq=False, repr=False)
class ForestClassifier(Classifier, Forest):
    """A random forest for two or more classes, from numbers, text, categories and gaps.

    Attributes:
        classes_: The labels, sorted.
        oob_score_: With `oob_score`, the out-of-bag accuracy. It is NaN, with a warning, if some
            class has no row out of the bag.
        oob_decision_function_: With `oob_score`, the out-of-bag scores, rows by classes. They are
            NaN for a row that every tree drew.

    Example:
        >>> birds = rf.datasets.load("penguins")
        >>> forest = rf.ForestClassifier(oob_score=True, random_state=0).fit(birds.X, birds.y)
        >>> forest.oob_score_ > 0.95
        True
        >>> forest.predict(birds.X.head(2)).tolist()
        ['Adelie', 'Adelie']
    """

    _tree_class = TreeClassifier

    n_estimators: int = 100
    _: KW_ONLY
    criterion: str = "gini"
    max_depth: int | None = None
    min_samples_split: float = 2
    min_samples_leaf: int = 1
    max_features: float | str | None = "sqrt"
    bootstrap: bool = True
    max_samples: float | None = None
    oob_score: bool = False
    voting: str = "soft"
    class_weight: dict[Any, float] | str | None = None
    n_jobs: int | None = None
    random_state: Any = None
    verbose: int = 0
    sort_columns: bool = False

    def _check_options(self) -> None:
        super()._check_options()
        check_choice("voting", self.voting, ("soft", "hard"))
        if not isinstance(self.class_weight, dict):
            check_choice("class_weight, unless a dict,", self.class_weight, (None, "balanced"))

    def _weigh_classes(self, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
        if self.class_weight is None:
            return weights
        if self.class_weight == "balanced":
            class_totals = np.bincount(targets, weights)
            return weights / np.where(weights > 0, class_totals[targets], 1)
        try:
            weights = weights * compute_sample_weight(self.class_weight, self.classes_[targets])
        except (TypeError, ValueError) as error:
            raise ValueError(f"class_weight does not fit the classes: {error}") from None
        if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
            raise ValueError("class_weight must be finite, not negative and not all zero")
        return weights

    def _voters(self) -> Trees:
        check_choice("voting", self.voting, ("soft", "hard"))  # it may be changed after the fit
        return self.trees_ if self.voting == "soft" else self.ballots_

    @cached_property
    def ballots_(self) -> Trees:
        """The trees for hard voting, in which a node gives its whole vote to its top class."""
        check_is_fitted(self)
        return self.trees_.map_values(ballots)

    def _oob_weights(self, targets: np.ndarray, scored: np.ndarray) -> np.ndarray:
        weights = super()._oob_weights(targets, scored)
        if self._unscored_classes(targets, scored):
            return np.zeros_like(weights)
        if self.bags_.chances is None:
            return weights
        # A heavy class is seldom left out, so its few scored rows must stand for all of it.
        n_rows, n_scored = np.bincount(targets, self._drawable()), np.bincount(targets, weights)
        return weights * (n_rows / np.maximum(n_scored, 1))[targets]

    def _unscored_classes(self, targets: np.ndarray, scored: np.ndarray) -> list[Any]:
        drawable = self._drawable()
        n_rows, n_scored = np.bincount(targets, drawable), np.bincount(targets, drawable & scored)
        return self.classes_[np.flatnonzero((n_rows > 0) & (n_scored == 0))].tolist()

    def _record_oob(self, scores: np.ndarray, targets: np.ndarray) -> None:
        self.oob_decision_function_, scored = scores, covered(scores)
        if unscored := self._unscored_classes(targets, scored):
            self.oob_score_ = self._no_oob_score(f"no row of class {unscored[0]!r}")
        else:
            right, weights = winner(scores) == targets, self._oob_weights(targets, scored)
            self.oob_score_ = float(np.average(right, weights=weights))


@with_args(parameters.REGRESSOR)
@dataclass(eq=False, repr=False)
class ForestRegressor(Regressor, Forest):
    """A random forest that predicts a number, as the mean of its trees' predictions.

    Attributes:
        oob_score_: With `oob_score`, the out-of-bag R². It is NaN, with a warning, if fewer than
            two rows are out of the bag.
        oob_prediction_: With `oob_score`, each training row's out-of-bag prediction, or NaN if
            every tree drew it.

    Example:
        >>> data = rf.datasets.load("concrete")
        >>> forest = rf.ForestRegressor(oob_score=True, random_state=0).fit(data.X, data.y)
        >>> round(forest.oob_score_, 1)
        0.9
    """

    _tree_class = TreeRegressor

    n_estimators: int = 100
    _: KW_ONLY
    criterion: str = "squared_error"
    max_depth: int | None = None
    min_samples_split: float = 2
    min_samples_leaf: int = 1
    max_features: float | str | None = 1.0
    bootstrap: bool = True
    max_samples: float | None = None
    oob_score: bool = False
    n_jobs: int | None = None
    random_state: Any = None
    verbose: int = 0
    sort_columns: bool = False

    def _record_oob(self, scores: np.ndarray, targets: np.ndarray) -> None:
        self.oob_prediction_, unit = scores[:, 0], self.trees_.unit
        rows = self._oob_weights(targets, covered(scores)) > 0
        if rows.sum() < 2:
            self.oob_score_ = self._no_oob_score("fewer than two rows")
        else:
            self.oob_score_ = float(r2_score(targets[rows] / unit, scores[rows, 0] / unit))
