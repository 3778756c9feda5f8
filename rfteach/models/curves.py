"""How a forest's out-of-bag error falls as its trees are added."""

from typing import Any

import numpy as np
import pandas as pd

from ..inputs import as_labels, as_numbers
from ..steps.voting import winner
from .base import class_positions
from .forest import Forest, ForestClassifier


def oob_curve(forest: Forest, X: Any, y: Any) -> pd.DataFrame:
    """The out-of-bag error of a forest's first 1, 2, 3, ... trees.

    Args:
        forest: A fitted forest that drew bags.
        X: The rows that it was fitted on, in the same order.
        y: Their targets.

    Returns:
        A DataFrame by the number of trees. "covered" counts the rows that some tree has left out,
        and "error" is the share of them that are wrong or, for regression, their mean squared
        error. Rows count as in `oob_score_`, so it is NaN until every class has a covered row.
    """
    if not isinstance(forest, Forest):
        raise ValueError(f"forest must be one of rfteach's forests, not a {type(forest).__name__}")
    matrix, y, n_rows = forest.encode(X), as_labels(y, "y"), forest.bags_.n_rows
    if not forest.bootstrap:
        raise ValueError("forest needs bootstrap=True: without it no row is out of the bag")
    if not len(matrix) == len(y) == n_rows:
        raise ValueError(
            f"X and y must be the {n_rows} training rows; X has {len(matrix)} and y has {len(y)}"
        )
    if by_class := isinstance(forest, ForestClassifier):
        truth = class_positions(forest.classes_, y, "forest")
    else:
        truth = as_numbers("y", y)

    trees, curve = forest._voters(), []
    total = np.zeros((n_rows, trees.values.shape[1]))
    voters, loss = np.zeros(n_rows), np.zeros(n_rows)
    for tree, seed in enumerate(forest.seeds_):
        unseen = np.flatnonzero(forest.bags_.counts(seed) == 0)  # only their scores change
        total[unseen] += trees.scores(tree, matrix, unseen)
        voters[unseen] += 1
        scores, wanted = total[unseen] / voters[unseen, None], truth[unseen]
        loss[unseen] = winner(scores) != wanted if by_class else (scores[:, 0] - wanted) ** 2
        weights = forest._oob_weights(truth, voters > 0)
        error = np.average(loss, weights=weights) if weights.any() else np.nan
        curve.append((error, np.count_nonzero((voters > 0) & forest._drawable())))
    index = pd.RangeIndex(1, len(curve) + 1, name="trees")
    return pd.DataFrame(curve, index, ["error", "covered"])
