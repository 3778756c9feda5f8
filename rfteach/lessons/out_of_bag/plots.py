"""Pictures of out-of-bag scores, and of the AUC."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, StrMethodFormatter
from numpy.typing import ArrayLike

from ...inputs import as_scored
from ...plots.parts import running_mean
from ...plots.style import BLUE, GREY, INK, ORANGE, RED, colour, described, marker, panel, styled

__all__ = ["oob_errors", "oob_votes", "score_strips", "win_rate"]

MOST_DOTS = 300  # in a strip
DASHES = "-", "--", ":"


@styled
def oob_votes(shares: ArrayLike, draws: ArrayLike, ax: Axes | None = None) -> Axes:
    """`shares`, each tree's score for one row, lit where the tree's `draws` of that row are 0."""
    shares, unseen = np.asarray(shares, dtype=float), np.asarray(draws) == 0
    ax, trees = panel(ax, (4, 4)), np.arange(len(shares))
    ax.plot(shares[~unseen], trees[~unseen], "x", color=GREY, markersize=9, markeredgewidth=2)
    ax.plot(shares[unseen], trees[unseen], "o", color=ORANGE, markersize=12, markeredgecolor=INK)
    title = "No OOB score"
    if unseen.any():
        ax.axvline(shares[unseen].mean(), color=RED, linestyle="--", zorder=1)
        title = f"OOB score {shares[unseen].mean():.2f}"
    ax.set(xlim=(-0.1, 1.1), ylim=(len(trees) - 0.5, -0.5), xticks=[0, 0.5, 1], title=title)
    ax.set(xlabel="The tree's score", ylabel="Tree")
    ax.yaxis.set_major_locator(MaxNLocator(12, integer=True, min_n_ticks=1))
    return described(ax, f"Each tree's score for the row, lit if it never drew it. {title}.")


@styled
def oob_errors(errors: pd.DataFrame, trees: int | None = None, ax: Axes | None = None) -> Axes:
    """A curve for each column of `errors`, whose index counts trees, with a dot at `trees`."""
    ax = panel(ax, (8, 4))
    trees = trees or errors.index[-1]
    ax.axvline(trees, color=GREY, linewidth=1, ymax=0.82)  # the legend has the headroom
    at, lines = errors.index.get_loc(trees), []
    for i, (_, curve) in enumerate(errors.items()):
        look: dict[str, Any] = {"color": colour(i), "marker": marker(i), "ls": DASHES[i % 3]}
        lines += ax.plot(curve, markevery=[at], markersize=10, clip_on=False, **look)
    ax.legend(lines, map(str, errors), loc="upper center", ncols=3, handlelength=3.5)
    ax.set(xlabel="Trees", ylabel="Error", xlim=(0, errors.index[-1] + 1))
    ax.set_ylim(-0.01, 1.3 * errors.max().max() + 0.01)
    ax.yaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5]))
    ax.yaxis.set_major_formatter(StrMethodFormatter("{x:.0%}"))
    found = ", ".join(f"{name} {error:.1%}" for name, error in errors.loc[trees].items())
    return described(ax, f"Curves of error by the number of trees. At {trees}: {found}.")


@styled
def score_strips(
    labels: ArrayLike,
    scores: ArrayLike,
    pair: tuple[int, int] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The `scores` in two strips: the events, where `labels` is true, above the others.

    `pair` is two row numbers to join, an event's and then another's.
    """
    scores, labels = as_scored(scores, labels)
    ax = panel(ax)
    heights = labels + np.random.default_rng(0).uniform(-0.3, 0.3, len(labels))
    for rows, sign, ink in ((~labels, "o", BLUE), (labels, "^", ORANGE)):
        shown = np.flatnonzero(rows)[:MOST_DOTS]
        ax.plot(scores[shown], heights[shown], sign, color=ink, markersize=5, alpha=0.6, mew=0)
    if pair is not None:
        event, other = ends = scores[list(pair)]
        look: dict[str, Any] = {"color": INK, "markersize": 10, "markerfacecolor": "white"}
        ax.plot(ends, heights[list(pair)], "o-", markeredgewidth=2, **look)
        result = "the event wins" if event > other else "the event loses"
        ax.set_title(f"Last round: {'a tie' if event == other else result}")
    ax.set(xlabel="Score", ylim=(-0.5, 1.5))
    ax.set_xlim(min(0, scores.min()) - 0.03, max(1, scores.max()) + 0.03)
    ax.set_yticks([0, 1], ["Others", "Events"], rotation=90, va="center")
    return described(ax, f"The scores of {labels.sum():,} events and {(~labels).sum():,} others.")


@styled
def win_rate(points: ArrayLike, auc: float, ax: Axes | None = None) -> Axes:
    """The running mean of the event's `points` (1, ½ or 0 a round), beside the `auc`."""
    ax = panel(ax)
    rate = running_mean(ax, np.asarray(points), auc)
    ax.set(ylabel="Share won by the event", title=f"Game {rate:.3f}, AUC {auc:.3f} (dashed)")
    return described(ax, f"The share of rounds won ends at {rate:.3f}; the AUC is {auc:.3f}.")
