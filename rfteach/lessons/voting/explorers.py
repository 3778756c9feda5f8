"""Explorers of how many answers become one."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import betabinom, binom

from ...models.forest import ForestClassifier
from ...plots.crowds import marked_curves, mistake_grid
from ...plots.style import BLUE, ORANGE, PALE, described, panels
from ...steps.voting import ballots, soft_vote, winner
from ..explorer import Explorer, choice, slider, stops
from ..held_out import errors_by_size, train_and_test
from .plots import vote_grid

__all__ = ["jury", "more_trees", "trees_by_cases"]


def jury(skill: float = 0.65, correlation: float = 0.0) -> Explorer:
    """How often a majority is right, from a juror's accuracy, `skill`, and their `correlation`."""
    for name, value, low, high in ("skill", skill, 0.05, 0.95), ("correlation", correlation, 0, 1):
        if not low <= value <= high:
            raise ValueError(f"{name} must be from {low} to {high}, not {value!r}")
    sizes = np.array([1, 3, 5, 11, 25, 51, 101, 301])
    left, right = panels()

    def draw(size: int, skill: float, correlation: float) -> str:
        # Each case has its own chance of a right vote. A beta distribution of those
        # chances gives jurors exactly this skill and this correlation.
        rng, alone = np.random.default_rng(0), binom.sf(sizes // 2, sizes, skill)
        if correlation == 0:
            chances, together = np.full(40, skill), alone
        else:
            a, b = np.array([skill, 1 - skill]) * max(1 / correlation - 1, 1e-6)
            chances, together = rng.beta(a, b, 40), betabinom.sf(sizes // 2, sizes, a, b)
        mistake_grid(rng.random((size, 40)) >= chances, left, "Juror")
        at = sizes.tolist().index(size)
        curves = {"This jury": 100 * together, "Independent jurors": 100 * alone}
        marked_curves(right, sizes, curves, at, top=100)
        right.set(xlabel="Jurors", ylabel="Majority is right (%)", title="In the long run")
        sentence = (
            f"With skill {skill:.0%} and correlation {correlation:.2f}, "
            f"a jury of {size} is right {together[at]:.1%} of the time."
        )
        described(right, f"Curves of accuracy by the size of the jury. {sentence}")
        return sentence

    return Explorer(
        [left, right],
        draw,
        size=stops("Jurors", 11, sizes.tolist()),
        skill=slider("Skill", skill, 0.05, 0.95, 0.05),
        correlation=slider("Correlation", correlation, 0.0, 1.0, 0.05),
    )


def trees_by_cases(X: Any = None, y: ArrayLike | None = None) -> Explorer:
    """Each tree's score for the event, on 40 held-out rows of `X`.

    `y` holds two classes, and the one that sorts last is the event.
    """
    X, X_test, y, y_test = train_and_test(X, y)
    if len(classes := np.unique(y)) != 2:
        raise ValueError(f"y must hold two classes, not {len(classes)}")
    events, leaves = y_test == classes[1], [1, 5, 20, 50]
    forests = (ForestClassifier(100, min_samples_leaf=leaf, random_state=0) for leaf in leaves)
    scores = {f.min_samples_leaf: f.fit(X, y).tree_scores(X_test) for f in forests}
    shown = np.argsort(soft_vote(scores[5])[:40, 1], kind="stable")
    (ax,) = panels(1, (9, 4.2))

    def draw(trees: int, leaf: int, voting: str) -> str:
        shares = scores[leaf][:trees]
        shares = shares if voting == "soft" else ballots(shares)
        vote_grid(shares[:, shown, 1], events[shown], ax)
        forest = soft_vote(shares)
        return (
            f"Over all {len(events):,} held-out rows, the {voting} vote gets "
            f"{np.mean(winner(forest) == events):.1%} right. Its mean score for class "
            f"{classes[1]} is {forest[:, 1].mean():.2f}; the true share is {events.mean():.2f}."
        )

    return Explorer(
        [ax],
        draw,
        trees=stops("Trees", 25, [1, 2, 3, 5, 10, 25, 50, 100]),
        leaf=stops("Leaf size", 5, leaves),
        voting=choice("Vote", "soft", [("Soft: shares", "soft"), ("Hard: votes", "hard")]),
    )


def more_trees(X: Any = None, y: ArrayLike | None = None) -> Explorer:
    """Error on `X` and labels `y` as trees are added, in eight forests that differ only by seed."""
    X, X_test, y, y_test = train_and_test(X, y)
    sizes = np.array([1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 200, 300, 500])
    forests = (ForestClassifier(500, random_state=seed).fit(X, y) for seed in range(8))
    errors = [
        [errors_by_size(f, *rows, sizes) for rows in ((X, y), (X_test, y_test))] for f in forests
    ]
    train, test = 100 * np.swapaxes(errors, 0, 1)
    (ax,) = panels(1, (9, 4.2))

    def draw(trees: int) -> str:
        at = sizes.tolist().index(trees)
        ax.plot(sizes, test.T, color=PALE, linewidth=1.5)
        curves = {"Training rows": train.mean(0), "Held-out rows (grey: each seed)": test.mean(0)}
        top = max(1, test.max(), train.max())
        marked_curves(ax, sizes, curves, at, top=top, inks=(BLUE, ORANGE))
        ax.set(xlabel="Trees", ylabel="Error (%)", title="The mean of eight forests")
        sentence = (
            f"With {trees} tree{'s' * (trees > 1)}, training error is {train[:, at].mean():.1f}% "
            f"and held-out error {test[:, at].mean():.1f}% "
            f"(from {test[:, at].min():.1f}% to {test[:, at].max():.1f}%, by seed)."
        )
        described(ax, f"Curves of error by the number of trees. {sentence}")
        return sentence

    return Explorer([ax], draw, trees=stops("Trees", 10, sizes.tolist()))
