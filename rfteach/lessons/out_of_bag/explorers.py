"""Explorers of out-of-bag scores, and of the AUC."""

from typing import Any

import numpy as np
import pandas as pd

from ...inputs import as_mask
from ...models.curves import oob_curve
from ...models.forest import ForestClassifier
from ...plots.bags import MOST_ROWS, MOST_TREES, bag_table
from ...plots.style import panels
from ...steps.metrics import roc_auc
from ..explorer import Explorer, choice, slider, stops
from ..held_out import checked, errors_by_size, examples
from .plots import oob_errors, oob_votes, score_strips, win_rate

__all__ = ["auc_game", "oob_against_test", "oob_by_row"]


def oob_by_row(X: Any = None, y: Any = None) -> Explorer:
    """Pick a row of `X`, and see which trees may judge it. `y` is true, or 1, for the event."""
    X, y = examples(X, y, "german_credit")
    y = as_mask(y, len(X), "y")
    if y.all() or not y.any():
        raise ValueError("y must hold both classes")
    forest = ForestClassifier(MOST_TREES, random_state=0).fit(X, y)
    shares, in_bag = forest.tree_scores(X.iloc[:MOST_ROWS])[..., 1], forest.in_bag_[:, :MOST_ROWS]
    left, right = panels(widths=(2.6, 1))

    def draw(row: int, trees: int) -> str:
        scores, unseen = shares[:trees, row], in_bag[:trees, row] == 0
        bag_table(in_bag[:trees], row, left)
        oob_votes(scores, in_bag[:trees, row], right)
        oob = "Every tree drew it, so it has no out-of-bag score."
        if unseen.any():
            judges = f"{unseen.sum()} tree{'s' * int(unseen.sum() > 1)}"
            oob = f"Its out-of-bag score, from {judges}, is {scores[unseen].mean():.2f}."
        return (
            f"Row {row} has the label {y[row]:d}. The whole forest scores it {scores.mean():.2f}. "
            f"{oob}"
        )

    row = slider("Row", 1, 0, shares.shape[1] - 1)
    return Explorer([left, right], draw, row=row, trees=slider("Trees", MOST_TREES, 1, MOST_TREES))


def oob_against_test(X: Any = None, y: Any = None) -> Explorer:
    """Add trees, and copies of the training rows: half of `X` and its labels `y`, up to 2,000."""
    X, y = examples(X, y)
    if len(y) < 40:
        raise ValueError(f"X needs at least 40 rows, to train on half of them; it has {len(y)}")
    order, size = np.random.default_rng(0).permutation(len(y)), min(len(y) // 2, 2000)
    train, test = order[:size], order[size : size + 5000]
    errors, sizes = {}, np.arange(1, 101)
    for copies in (1, 2, 3):
        rows = np.tile(train, copies)
        forest = ForestClassifier(random_state=0).fit(X.iloc[rows], y[rows])
        errors[copies] = pd.DataFrame(
            {
                "Training rows": errors_by_size(forest, X.iloc[train], y[train], sizes),
                "Test rows": errors_by_size(forest, X.iloc[test], y[test], sizes),
                "Out of bag": oob_curve(forest, X.iloc[rows], y[rows])["error"],
            }
        )
    (ax,), top = panels(1, (9, 4)), max(table.max().max() for table in errors.values())

    def draw(trees: int, copies: int) -> str:
        oob_errors(errors[copies], trees, ax).set_ylim(-0.01, 1.3 * top + 0.01)
        trained, tested, oob = errors[copies].loc[trees]
        return (
            f"With {trees} tree{'s' * (trees > 1)}, the error is {oob:.1%} out of bag, "
            f"{tested:.1%} on {len(test):,} test rows and {trained:.1%} on the training rows."
        )

    trees = slider("Trees", 100, 1, 100)
    return Explorer([ax], draw, trees=trees, copies=slider("Copies of each row", 1, 1, 3))


def auc_game(labels: Any = None, scores: Any = None) -> Explorer:
    """Draw an event and another row by their 0/1 `labels`, and compare their `scores`."""
    if labels is None and scores is None:
        X, labels = examples(None, None, "german_credit")
        forest = ForestClassifier(oob_score=True, random_state=0).fit(X, labels)
        scores = forest.oob_decision_function_[:, 1]
    labels, scores = checked(labels, scores)
    versions = {
        "as they are": scores,
        "halved": scores / 2,
        "shuffled": np.random.default_rng(0).permutation(scores),
        "turned round": 1 - scores,
    }
    left, right = panels()

    def draw(rounds: int, seed: int, version: str) -> str:
        rng, shown = np.random.default_rng(seed), versions[version]
        events, others = (rng.choice(np.flatnonzero(r), 10_000)[:rounds] for r in (labels, ~labels))
        points, auc = (1 + np.sign(shown[events] - shown[others])) / 2, roc_auc(labels, shown)
        score_strips(labels, shown, (events[-1], others[-1]), left)
        win_rate(points, auc, right)
        return (
            f"In {rounds:,} round{'s' * (rounds > 1)}, the events took {points.mean():.1%} "
            f"of the points. Over all pairs, the AUC is {auc:.3f}."
        )

    return Explorer(
        [left, right],
        draw,
        rounds=stops("Rounds", 100, [1, 2, 3, 10, 30, 100, 300, 1000, 3000, 10_000]),
        seed=slider("Game number", 1, 1, 20),
        version=choice("Scores", "as they are", versions),
    )
