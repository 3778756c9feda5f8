"""Random forests, as scikit-learn estimators."""

from functools import cached_property
from numbers import Integral
from typing import Any, Self

import numpy as np
from joblib import Parallel, delayed, effective_n_jobs
from sklearn.metrics import r2_score
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.validation import check_is_fitted

from ..steps.inputs import as_labels, as_numbers, check_choice, check_fraction, check_whole
from ..steps.metrics import accuracy
from ..steps.oob import covered, oob_scores
from ..steps.sampling import bag_size, derive_seed
from ..steps.voting import ballots, winner
from .base import Classifier, Regressor, TreeModel
from .growth import Bags, grow_trees
from .tree import Tree, TreeClassifier, TreeRegressor
from .trees import Trees

WORTH_SHARING = 2_000_000  # rows times trees; on less, starting threads costs more than it saves


class Forest(TreeModel):
    """What the classifier and the regressor share."""

    _tree_class: type[Tree]
    n_estimators: int
    max_samples: float | None
    oob_score: bool
    n_jobs: int | None
    verbose: int

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Grow each tree on its own bag. `sample_weight` sets a row's chance of being drawn."""
        self._check_options()
        matrix, targets, rules = self._begin_fit(X, y)
        n_rows, is_level = len(targets), self.columns_.is_level
        self.bags_ = Bags(n_rows, self._n_draws(n_rows), self._chances(targets, sample_weight))
        self.seeds_ = [derive_seed(self.seed_, tree) for tree in range(self.n_estimators)]
        self.trees_ = grow_trees(
            matrix, is_level, targets, rules, self.seeds_, self.bags_, self.n_jobs, self.verbose > 0
        )
        if self.oob_score:
            voters = self._voters()
            scores = oob_scores(
                lambda tree, rows: voters.scores(tree, matrix, rows),
                map(self.bags_.counts, self.seeds_),
                (n_rows, voters.values.shape[1]),
            )
            self._record_oob(scores, targets, covered(scores))
        return self

    def apply(self, X: Any) -> np.ndarray:
        """The number of the leaf that each row reaches in each tree: rows by trees."""
        matrix = self.encode(X)
        leaves = [self.trees_.leaves(tree, matrix) for tree in range(len(self.trees_))]
        return np.array(leaves, dtype=np.intp).T

    def tree_scores(self, X: Any) -> np.ndarray:
        """What each tree says of each row: trees by rows by classes (one, for regression)."""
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
        """How often each tree drew each training row: trees by rows."""
        check_is_fitted(self)
        return np.array([self.bags_.counts(seed) for seed in self.seeds_])

    def _check_options(self) -> None:
        check_whole("n_estimators", self.n_estimators, least=1)
        check_choice("oob_score", self.oob_score, (False, True))
        if not isinstance(self.verbose, bool):
            check_whole("verbose", self.verbose, least=0)
        if self.n_jobs is not None:
            check_whole("n_jobs", self.n_jobs)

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

    def _scores(self, X: Any) -> np.ndarray:
        matrix = self.encode(X)
        voters = self._voters()
        if (
            len(matrix) * len(voters) < WORTH_SHARING
            or (workers := effective_n_jobs(self.n_jobs)) == 1
        ):
            return voters.mean(matrix)
        tasks = (delayed(voters.mean)(rows) for rows in np.array_split(matrix, workers))
        return np.concatenate(Parallel(workers, require="sharedmem")(tasks))

    def _voters(self) -> Trees:
        return self.trees_

    def _weigh_classes(self, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return weights

    def _record_oob(self, scores: np.ndarray, targets: np.ndarray, rows: np.ndarray) -> None:
        raise NotImplementedError


class ForestClassifier(Classifier, Forest):
    """A random forest for two or more classes. X may hold numbers, text, categories and gaps.

    Args:
        n_estimators: How many trees.
        criterion: "gini" or "entropy".
        max_depth: The most questions that a row is asked, or None for no limit.
        min_samples_leaf: The fewest draws in a leaf; a row drawn twice counts twice.
        max_features: Features tried at a node: "sqrt", "log2", None for all, a count, or a
            fraction, which is rounded up.
        max_samples: Draws in a bag: a count, a fraction of the rows, or None for one a row.
        oob_score: Whether to set `oob_score_` (accuracy) and `oob_decision_function_`.
        voting: "soft" averages the leaves' shares; "hard" counts the trees' picks.
        class_weight: "balanced" or {label: weight}: each class's chance of being drawn.
        n_jobs: Workers, through joblib. The forest is the same for any number.
        random_state: The seed that each tree's own is derived from.
        verbose: Whether to show a progress bar.
    """

    _tree_class = TreeClassifier

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "gini",
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        max_features: float | str | None = "sqrt",
        max_samples: float | None = None,
        oob_score: bool = False,
        voting: str = "soft",
        class_weight: dict[Any, float] | str | None = None,
        n_jobs: int | None = None,
        random_state: Any = None,
        verbose: int = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.max_samples = max_samples
        self.oob_score = oob_score
        self.voting = voting
        self.class_weight = class_weight
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    def _check_options(self) -> None:
        super()._check_options()
        check_choice("voting", self.voting, ("soft", "hard"))
        if not isinstance(self.class_weight, dict):
            check_choice("class_weight, unless a dict,", self.class_weight, (None, "balanced"))

    def _weigh_classes(self, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
        if self.class_weight is None:
            return weights
        if self.class_weight == "balanced":
            return weights / np.where(weights > 0, np.bincount(targets, weights)[targets], 1)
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
        """The trees as they vote by show of hands."""
        check_is_fitted(self)
        return self.trees_.with_values(ballots(self.trees_.values))

    def _record_oob(self, scores: np.ndarray, targets: np.ndarray, rows: np.ndarray) -> None:
        self.oob_decision_function_ = scores
        self.oob_score_ = accuracy(targets[rows], winner(scores[rows])) if rows.any() else np.nan


class ForestRegressor(Regressor, Forest):
    """A random forest that predicts a number.

    Its options are those of `ForestClassifier`, but `max_features` defaults to every feature,
    and `oob_score` sets `oob_score_` (R²) and `oob_prediction_`.
    """

    _tree_class = TreeRegressor

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        criterion: str = "squared_error",
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        max_features: float | str | None = 1.0,
        max_samples: float | None = None,
        oob_score: bool = False,
        n_jobs: int | None = None,
        random_state: Any = None,
        verbose: int = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.criterion = criterion
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.max_features = max_features
        self.max_samples = max_samples
        self.oob_score = oob_score
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    def _record_oob(self, scores: np.ndarray, targets: np.ndarray, rows: np.ndarray) -> None:
        self.oob_prediction_, unit = scores[:, 0], self.trees_.unit
        pair = targets[rows] / unit, self.oob_prediction_[rows] / unit
        self.oob_score_ = float(r2_score(*pair)) if rows.sum() > 1 else np.nan
