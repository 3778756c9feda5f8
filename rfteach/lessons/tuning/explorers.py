"""Explorers of how a setting is chosen, and of what the choosing does to its score."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from sklearn.model_selection import train_test_split

from ...inputs import as_mask
from ...models.forest import ForestClassifier
from ...plots.parts import log_axis
from ...plots.style import BLUE, GREEN, GREY, INK, ORANGE, described, panels
from ...steps.metrics import roc_auc
from ..explorer import Explorer, stops
from ..held_out import MOST_ROWS, examples
from .steps import fold_scores, winners_score

__all__ = ["validation_curve", "winners_curse"]

TRAINING_ROWS, MOST_UNSEEN = 600, 12_000


def validation_curve(X: Any = None, y: Any = None) -> Explorer:
    """Three scores for each leaf size, on a table `X` whose labels `y` are 0 and 1."""
    most = TRAINING_ROWS if X is None else MOST_ROWS
    X, y = _two_classes(X, y, least=10)
    if len(y) > most:
        X, _, y, _ = train_test_split(X, y, train_size=most, stratify=y, random_state=0)
    fold, leaves = _deal(y, 5), [1, 3, 10, 30, 100, 200]
    by_fold, aucs = {}, {}
    for leaf in leaves:
        forest = ForestClassifier(min_samples_leaf=leaf, random_state=0)
        by_fold[leaf] = fold_scores(forest, X, y, fold)
        forest.set_params(oob_score=True).fit(X, y)
        aucs[leaf] = {
            "Training": roc_auc(y, forest.predict_proba(X)[:, 1]),
            "Cross-validation": np.mean(by_fold[leaf]),
            "Out of bag": roc_auc(y, forest.oob_decision_function_[:, 1]),
        }
    table = pd.DataFrame(aucs).T
    limits = min(0.5, table.min(axis=None), np.min(list(by_fold.values()))) - 0.02, 1.02
    left, right = panels(widths=(1.6, 1))

    def draw(leaf: int) -> str:
        training, crossed, out_of_bag = table.loc[leaf]
        _curves(left, table, leaf, [(BLUE, "o-"), (ORANGE, "^-"), (GREEN, "s--")])
        left.set(xlabel="min_samples_leaf", ylim=limits, title="Three ways to score a setting")
        right.plot(range(5), by_fold[leaf], "^", color=ORANGE, markersize=11)
        right.axhline(crossed, color=INK, linestyle="--", linewidth=1.5)
        right.set(xlabel="Fold (dashes: their mean)", ylabel="AUC", xticks=range(5), ylim=limits)
        right.set_title(f"Leaves of {leaf}")
        spread = f"The folds range from {min(by_fold[leaf]):.2f} to {max(by_fold[leaf]):.2f}."
        described(right, spread)
        return (
            f"With leaves of at least {leaf}, the AUC is {training:.2f} in training, {crossed:.2f} "
            f"by cross-validation and {out_of_bag:.2f} out of bag. {spread}"
        )

    return Explorer([left, right], draw, leaf=stops("min_samples_leaf", 1, leaves))


def winners_curse(X: Any = None, y: ArrayLike | None = None) -> Explorer:
    """Pick the best of several forests on a few rows of `X`, whose labels `y` are 0 and 1.

    The unseen rows are dealt into validation sets, and each set holds many contests.
    """
    X, y = _two_classes(X, y, least=100)
    n_training, rng = min(TRAINING_ROWS, len(y) // 3), np.random.default_rng(0)
    n_unseen = min(MOST_UNSEEN, len(y) - n_training)
    X, X_unseen, y, y_unseen = train_test_split(
        X, y, train_size=n_training, test_size=n_unseen, stratify=y, random_state=0
    )
    forests = (
        ForestClassifier(30, min_samples_leaf=leaf, max_features=share, random_state=number)
        for number, (leaf, share) in enumerate(
            product([1, 2, 3, 5, 10, 20, 30, 50], [0.05, 0.1, 0.2, 0.4])
        )
    )
    scores = np.array([forest.fit(X, y).predict_proba(X_unseen)[:, 1] for forest in forests])
    overall, counts = np.array([roc_auc(y_unseen, each) for each in scores]), [1, 2, 4, 8, 16, 32]

    def contests(n_rows: int) -> pd.DataFrame:
        """The winner's two scores on average, for each number of candidates."""
        part, results = _deal(y_unseen, max(2, n_unseen // n_rows)), []
        for number in np.unique(part):
            labels, said = y_unseen[part == number], scores[:, part == number]
            validation = np.array([roc_auc(labels, each) for each in said])
            order = rng.permutation(len(scores))
            for count in counts:
                for tried in order.reshape(-1, count):  # each candidate enters one contest
                    later = winners_score(validation[tried], overall[tried])
                    results.append((count, validation[tried].max(), later))
        columns = ["tried", "On the rows that chose it", f"On all {n_unseen:,} unseen rows"]
        return pd.DataFrame(results, columns=columns).groupby("tried").mean()

    tables = {n: contests(n) for n in (100, 300, 1000) if n == 100 or 2 * n <= n_unseen}
    every = pd.concat(tables)
    limits = every.min(axis=None) - 0.01, every.max(axis=None) + 0.02
    (ax,) = panels(1)

    def draw(tried: int, n_rows: int) -> str:
        _curves(ax, tables[n_rows], tried, [(GREEN, "s--"), (ORANGE, "^-")], "upper left")
        ax.set(xlabel="Settings tried", ylim=limits, title="The winner's score, on average")
        promised, delivered = tables[n_rows].loc[tried]
        return (
            f"On average, the best of {tried} has an AUC of {promised:.3f} on the {n_rows:,} rows "
            f"that chose it, and {delivered:.3f} on all the unseen rows."
        )

    return Explorer(
        [ax],
        draw,
        tried=stops("Settings tried", 32, counts),
        n_rows=stops("Validation rows", 100, tables),
    )


def _two_classes(X: Any, y: Any, least: int) -> tuple[pd.DataFrame, np.ndarray]:
    X, y = examples(X, y)
    y = as_mask(y, len(X), "y")
    if min(y.sum(), (~y).sum()) < least:
        raise ValueError(f"y must hold at least {least} rows of each class")
    return X, y


def _deal(y: np.ndarray, n_parts: int) -> np.ndarray:
    """A part for each row, with each class spread evenly over the parts."""
    if min(y.sum(), (~y).sum()) < n_parts:
        raise ValueError(f"One class of y is too rare to have a row in each of {n_parts} parts")
    place = np.argsort(np.argsort(y, kind="stable"))
    return place % n_parts


def _curves(
    ax: Axes, aucs: pd.DataFrame, at: int, looks: list[tuple[str, str]], corner: Any = "lower left"
) -> None:
    """A curve for each column of `aucs` over a log axis, with a line at one setting."""
    ax.axvline(at, color=GREY, linewidth=1.5, zorder=1)
    for name, (ink, look) in zip(aucs, looks, strict=True):
        ax.plot(aucs[name], look, color=ink, markersize=8, label=name)
    log_axis(ax, aucs.index[-1], aucs.index)
    ax.set_ylabel("AUC")
    ax.legend(loc=corner, frameon=True, framealpha=1, edgecolor="white")
    peaks = (f"{name}: highest at {aucs[name].idxmax()}, {aucs[name].max():.2f}." for name in aucs)
    described(ax, f"Curves of AUC. {' '.join(peaks)}")
