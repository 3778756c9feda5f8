"""All that a behaviour check may see of a forest.

X is always a float array of rows by columns, with nothing missing, and y is 1 for the event and
0 otherwise. A score is the event's.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..node import Node
from .checks import NotCheckable


@dataclass(frozen=True)
class Options:
    """What a check asks of a forest. The names and defaults are the page's."""

    tree_count: int = 100
    max_depth: int | None = 6
    min_leaf_size: int = 5
    feature_fraction: float = 0  # 0 asks for the forest's own default
    sample_fraction: float = 1
    calibrate: bool = True
    decision_threshold: float = 0.5
    seed: int = 1
    threads: int = 1
    regression: bool = False  # use the regressor, with y as numbers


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
        """Whether this part is there."""
        return name in vars(self)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in type(self).__annotations__:
            raise AttributeError(f"{type(self).__name__} has no part called {name!r}")
        raise NotCheckable(f"This forest does not show its {name}.")


class Grown(Shown):
    """A forest grown on all the rows of X."""

    seeds: Sequence[int]  # one a tree
    bags: np.ndarray  # trees by rows: how often each tree drew each row
    trees: Sequence[Node]  # or plain dicts with its entries; a "column" is a number
    scores: np.ndarray  # one a row, from the whole forest
    oob_scores: np.ndarray  # one a row; NaN where there is none
    importances: np.ndarray  # one a column


class Trained(Shown):
    """The whole procedure: split the rows, grow, calibrate and record the evidence."""

    train_rows: np.ndarray  # row numbers in X
    validation_rows: np.ndarray
    test_rows: np.ndarray
    forest: Grown  # grown on X[train_rows]
    raw_scores: np.ndarray  # one a row of X
    probabilities: np.ndarray  # likewise, after any calibration
    oob_roc_auc: float | None
    warnings: Sequence[str]
    confusion: Sequence[int]  # test rows: true and false positives, false and true negatives


class Subject:
    """A forest under audit. Override what it can offer; the rest is `not-checkable`."""

    name = "your forest"
    declines: Mapping[str, str] = {}  # ids that do not apply to it, each with the reason
    departures: Mapping[str, str] = {}  # ids on which it means to differ, each with the reason

    def grow(self, X: np.ndarray, y: np.ndarray, options: Options) -> Grown:
        """Grow a forest on these rows."""
        raise NotCheckable("This subject offers no way to grow a forest.")

    def train(self, X: np.ndarray, y: np.ndarray, options: Options) -> Trained:
        """Run the whole procedure on these rows."""
        raise NotCheckable("It has no procedure that splits rows, calibrates and keeps evidence.")

    def train_unset(self, X: np.ndarray, y: np.ndarray, options: Options) -> Trained:
        """As `train`, but with the depth, leaf size and feature fraction left to the procedure."""
        raise NotCheckable("It offers no way to train with its settings left unset.")

    def defaults(self) -> Mapping[str, Any]:
        """Its defaults, under the names in `Options`. Leave out any that it has no option for."""
        raise NotCheckable("This forest does not show its defaults.")

    def versions(self) -> dict[str, str]:
        """Its software, for the report's record."""
        return {}

    def __repr__(self) -> str:
        return f"<{self.name}>"
