"""All that a behaviour check may see of a forest."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..node import Node
from .checks import NotCheckable


@dataclass(frozen=True)
class Options:
    """What a check asks of a forest. The names and defaults are those of Jube's page.

    Attributes:
        tree_count: How many trees.
        max_depth: The most questions that a row is asked, or None for no limit.
        min_leaf_size: The fewest draws in a leaf.
        feature_fraction: The share of the columns tried at a node; 0 is the forest's own default.
        sample_fraction: Draws in a bag, as a share of the rows.
        calibrate: Whether to turn scores into probabilities.
        decision_threshold: The least probability that counts as the event.
        seed: The seed of every random choice.
        threads: How many threads to grow it with.
        regression: Whether to use the regressor, with the targets as numbers.
    """

    tree_count: int = 100
    max_depth: int | None = 6
    min_leaf_size: int = 5
    feature_fraction: float = 0
    sample_fraction: float = 1
    calibrate: bool = True
    decision_threshold: float = 0.5
    seed: int = 1
    threads: int = 1
    regression: bool = False


def link(feature: Any, threshold: Any, yes: Any, no: Any, value: Any, at: int = 0) -> Node:
    """A tree from arrays with an entry a node, the root first.

    Args:
        feature: The number of the column that each node asks about.
        threshold: Rows at or below it go to the node's `yes`.
        yes: The position of each node's left child; negative for a leaf.
        no: The position of its right child.
        value: The score that each node stores. Only the leaves' are checked.
        at: The position of the node to start from.

    Returns:
        That node, with all below it.
    """
    node = Node(share=float(value[at]))
    if yes[at] >= 0:
        left, right = (link(feature, threshold, yes, no, value, int(to[at])) for to in (yes, no))
        node.update(column=int(feature[at]), threshold=float(threshold[at]), left=left, right=right)
    return node


class Shown:
    """A record whose parts are all optional. To ask for an absent one is `not-checkable`."""

    def __init__(self, **parts: Any) -> None:
        if unknown := set(parts) - set(type(self).__annotations__):
            raise ValueError(f"{type(self).__name__} has no part called {min(unknown)!r}")
        vars(self).update(parts)

    def shows(self, name: str) -> bool:
        """Whether the part with this `name` is there."""
        return name in vars(self)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in type(self).__annotations__:
            raise AttributeError(f"{type(self).__name__} has no part called {name!r}")
        raise NotCheckable(f"This forest does not show its {name}.")


class Grown(Shown):
    """A forest grown on all the rows of X. Give by name whichever `parts` it can show.

    A check that asks for an absent part is "not-checkable".

    Attributes:
        seeds: One for each tree.
        bags: How often each tree drew each row, trees by rows.
        trees: The root of each, as a `Node` or a plain dict. A "column" is a number.
        scores: The whole forest's score for each row.
        oob_scores: Each row's out-of-bag score, or NaN if it has none.
        importances: One for each column.
    """

    seeds: Sequence[int]
    bags: np.ndarray
    trees: Sequence[Node]
    scores: np.ndarray
    oob_scores: np.ndarray
    importances: np.ndarray


def from_estimator(forest: Any, X: Any, linked: Callable[[Any], Node]) -> Grown:
    """A forest in scikit-learn's style, fitted on X with `oob_score=True`."""
    by_class = hasattr(forest, "classes_")
    return Grown(
        seeds=[tree.random_state for tree in forest.estimators_],
        bags=np.array([np.bincount(bag, minlength=len(X)) for bag in forest.estimators_samples_]),
        trees=[linked(tree) for tree in forest.estimators_],
        scores=forest.predict_proba(X)[:, -1] if by_class else forest.predict(X),
        oob_scores=forest.oob_decision_function_[:, -1] if by_class else forest.oob_prediction_,
        importances=forest.feature_importances_,
    )


class Trained(Shown):
    """The result of the whole procedure. Give by name whichever `parts` it can show.

    A check that asks for an absent part is "not-checkable".

    Attributes:
        train_rows: The row numbers in X that the forest was grown on.
        validation_rows: Those held out for calibration.
        test_rows: Those held out for the final score.
        forest: The `Grown` forest.
        raw_scores: One for each row of X.
        probabilities: The same after any calibration.
        oob_roc_auc: The out-of-bag ROC AUC, or None.
        warnings: The names of the warnings that it raised.
        confusion: Of the test rows, the true and false positives, then false and true negatives.
    """

    train_rows: np.ndarray
    validation_rows: np.ndarray
    test_rows: np.ndarray
    forest: Grown
    raw_scores: np.ndarray
    probabilities: np.ndarray
    oob_roc_auc: float | None
    warnings: Sequence[str]
    confusion: Sequence[int]


class Subject:
    """A forest under audit. Override what it can offer; the rest is "not-checkable".

    X is always a float array of rows by columns, with nothing missing. Except in regression, y is 1
    for the event and 0 otherwise, and a score is the event's.

    Attributes:
        name: What a report calls it.
        note: What a reader of the report should know of how it was run.
        declines: The ids of checks that do not apply to it, each with the reason.
        departures: The ids on which it means to differ, each with the reason.
    """

    name = "your forest"
    note = ""
    declines: Mapping[str, str] = {}
    departures: Mapping[str, str] = {}

    def grow(self, X: np.ndarray, y: np.ndarray, options: Options) -> Grown:
        """Grow a forest on all of `X` and `y`, by these `options`, and return it as `Grown`."""
        raise NotCheckable("This subject offers no way to grow a forest.")

    def train(self, X: np.ndarray, y: np.ndarray, options: Options) -> Trained:
        """Split `X` and `y`, grow, calibrate and test by these `options`, and return `Trained`."""
        raise NotCheckable("It has no procedure that splits rows, calibrates and keeps evidence.")

    def train_unset(self, X: np.ndarray, y: np.ndarray, options: Options) -> Trained:
        """As `train` on `X` and `y`, but ignoring three of the `options`.

        The depth, the leaf size and the feature fraction are left to the procedure.
        """
        raise NotCheckable("It offers no way to train with its settings left unset.")

    def defaults(self) -> Mapping[str, Any]:
        """Its defaults, under the names in `Options`. Leave out any that it has no option for."""
        raise NotCheckable("This forest does not show its defaults.")

    def versions(self) -> dict[str, str]:
        """The version of each piece of its software, by name, for the report's record."""
        return {}

    def __repr__(self) -> str:
        return f"<{self.name}>"
