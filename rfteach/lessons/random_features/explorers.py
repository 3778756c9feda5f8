"""Explorers of what random features do to the trees."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...inputs import as_frame
from ...models.forest import ForestClassifier
from ...plots.crowds import marked_curves, mistake_grid
from ...plots.style import described, panels
from ...steps import diversity
from ...steps.sampling import draw_features, features_per_split
from ...steps.voting import soft_vote, winner
from ..explorer import Explorer, slider, stops, switch
from ..held_out import train_and_test
from .plots import dealt_features, root_features

__all__ = ["feature_deals", "features_tried", "first_questions"]

LABEL, SPLITS = "Features per split", 5


def feature_deals(X: Any = None) -> Explorer:
    """The features dealt to 15 nodes of one tree, out of 20 or out of as many as `X` has."""
    n_features = 20 if X is None else as_frame(X).shape[1]
    (ax,) = panels(1, (9, 3.8))

    def draw(k: int, once: bool, tree: int) -> str:
        rng, dealt = np.random.default_rng(tree), np.zeros((15, n_features), bool)
        for node in dealt:
            node[draw_features(n_features, k, rng)] = True
        if once:
            dealt[:] = dealt[0]
        dealt_features(dealt, ax)
        return (
            f"Each node may ask about {k} of the {n_features} features. "
            f"Between them, these 15 nodes are offered {dealt.any(axis=0).sum()}."
        )

    return Explorer(
        [ax],
        draw,
        k=slider(LABEL, features_per_split(0, n_features), 1, n_features),
        once=switch("Deal once a tree (not a random forest)"),
        tree=slider("Tree", 1, 1, 20),
    )


def first_questions(X: Any = None, y: ArrayLike | None = None) -> Explorer:
    """Which features 100 trees ask about first, when they learn the labels `y` from `X`."""
    X, _, y, _ = train_and_test(X, y)
    (ax,) = panels(1, (8, 3.8))

    @cache
    def openings(k: int) -> list[str]:
        forest = ForestClassifier(100, max_depth=1, max_features=k, random_state=0).fit(X, y)
        return [asked.feature for tree in forest.estimators_ if (asked := tree.root_.question)]

    def draw(k: int) -> str:
        root_features(names := openings(k), ax)
        favourite = max(names, key=names.count)  # on a tie, the one with the top bar
        return (
            f"With {k} of {X.shape[1]} features on offer, "
            f"{names.count(favourite)} of 100 trees ask first about {favourite}."
        )

    return Explorer([ax], draw, k=slider(LABEL, X.shape[1], 1, X.shape[1]))


def features_tried(X: Any = None, y: ArrayLike | None = None) -> Explorer:
    """Strength, correlation and error by features per split, over five splits of `X` and `y`."""
    splits = [train_and_test(X, y, "ionosphere", seed) for seed in range(SPLITS)]
    p = splits[0][0].shape[1]
    ks = sorted({features_per_split(0, p), *np.geomspace(1, p, 7).round().astype(int).tolist()})
    trials = [[_trial(k, seed, *split) for seed, split in enumerate(splits)] for k in ks]
    figures = np.mean([[numbers for numbers, _ in row] for row in trials], axis=1)
    strength, correlation, tree_error, forest_error = figures.T
    grid, middle, right = panels(3, widths=(1.15, 1, 1))

    def draw(k: int) -> str:
        at, x = ks.index(k), np.array(ks)
        mistake_grid(trials[at][0][1][:25, :50], grid)
        curves = {"Strength": strength, "Correlation": correlation}
        marked_curves(middle, x, curves, at, low=np.nanmin([0, *strength, *correlation]))
        errors = {"One tree": 100 * tree_error, "Forest": 100 * forest_error}
        marked_curves(right, x, errors, at, top=max(1, 100 * figures[:, 2:].max()))
        middle.set(xlabel=LABEL, ylabel="Value", title="The trees")
        right.set(xlabel=LABEL, ylabel="Held-out error (%)", title="The result")
        alike = "undefined" if np.isnan(correlation[at]) else f"{correlation[at]:.2f}"
        sentence = (
            f"With {k} of {p} features, strength is {strength[at]:.2f} and correlation {alike}. "
            f"A tree gets {tree_error[at]:.1%} wrong and the forest {forest_error[at]:.1%}."
        )
        described(right, f"Curves of strength, correlation and error. {sentence}")
        return sentence

    return Explorer([grid, middle, right], draw, k=stops(LABEL, p, ks))


def _trial(
    k: int, seed: int, X: Any, X_test: Any, y: np.ndarray, y_test: np.ndarray
) -> tuple[list[float], np.ndarray]:
    """One forest's strength, correlation, tree error and own error, and its trees' mistakes."""
    forest = ForestClassifier(100, max_features=k, random_state=seed).fit(X, y)
    shares, classes = forest.tree_scores(X_test), forest.classes_
    wrong = classes[winner(shares)] != y_test
    error = np.mean(classes[winner(soft_vote(shares))] != y_test)
    return [*diversity.measure(shares, y_test, classes), wrong.mean(), error], wrong
