"""Forests with one bug each, to show that the checks can fail.

Each is the textbook forest with one step replaced, and really computes the wrong thing.
"""

import copy
import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ...inputs import check_whole
from ...node import Node
from ...source import Source, show_source
from ...steps import calibration, growing, oob, sampling, splits
from ..protocol import Options
from . import textbook
from .textbook import Step, Textbook

Array = np.ndarray
BUGS: dict[str, tuple[str, Step]] = {}  # by name: the step, and what takes its place


def replaces(step: str) -> Callable[[Step], Step]:
    """Add a bug. The function's docstring says what is wrong."""
    return lambda wrong: BUGS.setdefault(wrong.__name__, (step, wrong))[1]


class Broken(Textbook):
    """The textbook forest with one of the `BUGS`. `step` is where, and `bug` says what."""

    def __init__(self, bug: str, name: str = "") -> None:
        self.step, wrong = BUGS[bug]
        self.bug = wrong.__doc__
        super().__init__(name or bug, **{self.step: wrong})

    def reveal(self) -> Source:
        """The faulty step's code."""
        return show_source(getattr(self.steps, self.step))


def broken_forests() -> dict[str, Broken]:
    """Every broken forest, by the name of its bug."""
    return {name: Broken(name) for name in BUGS}


def mystery(number: int) -> Broken:
    """A broken forest whose name gives nothing away. Its `number` counts from 1."""
    check_whole("number", number, least=1)
    if number > len(BUGS):
        raise ValueError(f"number must be at most {len(BUGS)}, not {number}")
    shuffled = sorted(BUGS, key=lambda name: name[::-1])
    return Broken(shuffled[number - 1], f"mystery forest {number}")


@replaces("defaults")
def library_defaults() -> Options:
    """The defaults are copied from scikit-learn: no depth limit, and leaves of 1."""
    return Options(max_depth=None, min_leaf_size=1)


@replaces("derive_seed")
def seed_plus_index(seed: int, index: int) -> int:
    """Tree t is seeded by seed + t, so neighbouring seeds share nearly all their trees."""
    return seed + index


@replaces("derive_seed")
def one_seed_for_all(seed: int, index: int) -> int:
    """Every tree gets the same seed."""
    return sampling.derive_seed(seed, 0)


@replaces("bag_size")
def bag_rounded_down(fraction: float, n_rows: int) -> int:
    """The size of a bag is cut off, not rounded."""
    return max(1, int(fraction * n_rows))


@replaces("bootstrap")
def no_replacement(n_rows: int, n_draws: int, rng: Any) -> Array:
    """Rows are drawn without replacement."""
    return rng.permutation(n_rows)[:n_draws]


@replaces("bootstrap")
def last_row_never_drawn(n_rows: int, n_draws: int, rng: Any) -> Array:
    """The range of row numbers is one too short."""
    return rng.integers(n_rows - 1, size=n_draws)


@replaces("features_per_split")
def root_rounded_up(fraction: float, p: int, regression: bool) -> int:
    """The square root of the number of features is rounded up."""
    usual = fraction or regression
    return sampling.features_per_split(fraction, p, regression) if usual else math.ceil(p**0.5)


@replaces("features_per_split")
def regressor_takes_root(fraction: float, p: int, regression: bool) -> int:
    """The regressor uses the classifier's rule of thumb."""
    return sampling.features_per_split(fraction, p)


@replaces("draw_features")
def features_once_a_tree(n_features: int, k: int, rng: Any) -> list[int]:
    """The generator never moves on, so all the nodes of a tree get the same features."""
    return sampling.draw_features(n_features, k, copy.deepcopy(rng))


@replaces("draw_features")
def neighbouring_features(n_features: int, k: int, rng: Any) -> list[int]:
    """Only the first feature is drawn; the rest are those that follow it."""
    first = rng.integers(n_features - k + 1)
    return list(range(first, first + k))


@replaces("draw_features")
def swap_with_any(n_features: int, k: int, rng: Any) -> list[int]:
    """The partial shuffle swaps with any card, not only those not yet dealt."""
    deck = list(range(n_features))
    for i, j in enumerate(rng.integers(n_features, size=k)):
        deck[i], deck[j] = deck[j], deck[i]
    return deck[:k]


@replaces("gini")
def error_for_gini(labels: Array) -> float:
    """Impurity is the share of the smaller class."""
    return min(labels.mean(), 1 - labels.mean())


@replaces("gain")
def unweighted_children(labels: Array, goes_left: Array, measure: Step) -> float:
    """The children's impurities are averaged without regard to their sizes."""
    return measure(labels) - (measure(labels[goes_left]) + measure(labels[~goes_left])) / 2


@replaces("best_split")
def threshold_on_a_value(values: Array, labels: Array, min_leaf: int, gain: Step) -> Any:
    """A threshold sits on the lower of two values, not midway."""
    found = splits.best_split(values, labels, min_leaf, gain)
    return found and (values[values <= found[0]].max(), found[1])


@replaces("best_split")
def last_tie_wins(values: Array, labels: Array, min_leaf: int, gain: Step) -> Any:
    """Thresholds are tried from the top down, so a tie goes to the highest."""
    found = splits.best_split(-values, labels, min_leaf, gain)
    return found and (-found[0], found[1])


@replaces("best_split")
def small_leaves(values: Array, labels: Array, min_leaf: int, gain: Step) -> Any:
    """The minimum leaf size stops small nodes from splitting, but allows small children."""
    return splits.best_split(values, labels, 1, gain)


@replaces("grow")
def one_level_too_deep(*arguments: Any) -> Node:
    """Growth stops past the depth limit, not at it."""
    return partial(growing.grow, depth=-1)(*arguments)


@replaces("grow")
def pruned(X: Array, y: Array, find_question: Step, *limits: Any) -> Node:
    """A node that is nearly pure is cut back to a leaf."""

    def unless_nearly_pure(X: Array, y: Array, min_leaf: int) -> Any:
        return find_question(X, y, min_leaf) if 0.1 < y.mean() < 0.9 else None

    return growing.grow(X, y, unless_nearly_pure, *limits)


@replaces("grow")
def leaves_store_a_class(*arguments: Any) -> Node:
    """A leaf stores its commonest class, not the share of events."""
    for node in (root := growing.grow(*arguments)).walk():
        node["share"] = float(node["share"] > 0.5)
    return root


@replaces("grow")
def borrowed_trees(*arguments: Any) -> Node:
    """The trees are scikit-learn's, and try every feature."""
    from .scikit import library_tree

    return library_tree(*arguments)


@replaces("soft_vote")
def majority_vote(shares: Array) -> Array:
    """The score is the share of trees that vote for the event."""
    return np.mean(shares > 0.5, axis=0)


@replaces("oob_scores")
def in_bag_rows_scored(shares: Array, in_bag: Array) -> Array:
    """A row that a tree drew only once counts as out of its bag."""
    return oob.oob_scores(shares, in_bag > 1)


@replaces("oob_scores")
def divided_by_all_trees(shares: Array, in_bag: Array) -> Array:
    """A row's total is divided by the number of trees, not of those that never drew it."""
    return np.mean(shares * (in_bag == 0), axis=0)


@replaces("pool_splits")
def scaled_tree_by_tree(trees: list[Array]) -> Array:
    """Each tree's importances are scaled to 1 before they are added, as in scikit-learn."""
    return np.concatenate([tree / [1, 1, tree[:, 1] @ tree[:, 2] or 1] for tree in trees])


@replaces("impurity_importance")
def gain_without_draws(features: Array, draws: Array, gains: Array, p: int) -> Array:
    """A split counts the same however few draws reach it."""
    earned = np.bincount(features, gains, p)
    return earned / (earned.sum() or 1)


@replaces("impurity_importance")
def zero_over_zero(features: Array, draws: Array, gains: Array, p: int) -> Array:
    """Importances are divided by their sum even when that is 0."""
    earned = np.bincount(features, draws * gains, p)
    with np.errstate(invalid="ignore"):
        return earned / earned.sum()


@replaces("oob_auc")
def uncovered_rows_count(labels: Array, scores: Array) -> float | None:
    """Rows with no out-of-bag score enter the AUC with a score of 0."""
    return textbook.oob_auc(labels, np.nan_to_num(scores))


@replaces("oob_auc")
def ten_rows_suffice(labels: Array, scores: Array) -> float | None:
    """The AUC is withheld under 10 rows, not at 10 or fewer."""
    return textbook.oob_auc(labels, scores, too_few=9)


@replaces("calibration_rows")
def platt_on_training_rows(train: Array, validation: Array, test: Array) -> Array:
    """The curve is fitted on the rows that grew the trees."""
    return train


@replaces("calibration_rows")
def platt_sees_test_rows(train: Array, validation: Array, test: Array) -> Array:
    """The curve is fitted on all the held-out rows, so the test rows leak into it."""
    return np.r_[validation, test]


@replaces("platt_targets")
def platt_on_raw_labels(labels: Array) -> Array:
    """The curve is fitted to 0 and 1."""
    return labels.astype(float)


@replaces("platt_targets")
def low_target_from_events(labels: Array) -> Array:
    """The low target is worked out from the number of events, not of non-events."""
    return np.where(labels, labels.sum() + 1, 1) / (labels.sum() + 2)


@replaces("fit_sigmoid")
def one_newton_step(scores: Array, targets: Array, newton_step: Step) -> Any:
    """The fit stops after its first step."""
    return calibration.fit_sigmoid(scores, targets, newton_step, most=1)


@replaces("calibrate")
def platt_on_one_class(scores: Array, labels: Array, wanted: bool, fit: Step) -> Any:
    """The curve is fitted even when the validation rows hold one class."""
    return fit(scores, labels) if wanted else None


@replaces("calibrate")
def always_calibrated(scores: Array, labels: Array, wanted: bool, fit: Step) -> Any:
    """The option that turns calibration off is ignored."""
    return textbook.calibrate(scores, labels, True, fit)


@replaces("decide")
def threshold_on_raw_score(raw: Array, probabilities: Array, threshold: float) -> Array:
    """The threshold is applied before calibration."""
    return raw >= threshold
