"""Pictures of a jungle's weights, and of a comparison by cross-validation."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import ListedColormap

from ...audit.comparison import Difference, difference
from ...models.jungle_votes import MemberMetrics, member_weights
from ...models.pairs import OPERATIONS
from ...plots.parts import rectangle
from ...plots.style import BLUE, GREEN, GREY, INK, ORANGE, SKY, described, panel, styled
from ...steps.smart_voting import STRATEGIES

__all__ = ["fold_gains", "fold_grid", "gain_intervals", "strategy_weights"]


@styled
def strategy_weights(
    marks: MemberMetrics, ax: Axes | None = None, chosen: int | None = None
) -> Axes:
    """The members' weights under each strategy, from a jungle's `marks_`, given as `marks`.

    If a strategy's number is `chosen`, the others are pale.
    """
    ax, bars, fills = panel(ax), [], []
    published = {number: member_weights(number, marks) for number in STRATEGIES}
    weights = {number: each / each.sum() for number, each in published.items()}
    for number, three in weights.items():
        lit = chosen in (None, number)
        for end, width, fill in zip(np.cumsum(three), three, (SKY, ORANGE, GREEN), strict=True):
            bars.append(rectangle(end - width, end, number - 0.38, number + 0.38))
            fills.append((fill, 0.8 if lit else 0.25))
            ax.text(end - width / 2, number, f"{width:.3f}", ha="center", va="center")
    ax.add_collection(PolyCollection(bars, facecolors=fills, edgecolors="white", linewidths=2))
    ax.vlines([1 / 3, 2 / 3], 0.4, 5.6, INK, "--", linewidth=1.2)
    ax.set_xticks([1 / 6, 1 / 2, 5 / 6], list(OPERATIONS))
    ax.set(xlim=(0, 1), ylim=(5.6, 0.4), yticks=list(STRATEGIES), title="Each member's weight")
    ax.set(xlabel="Member (dashes: equal thirds)", ylabel="Strategy")
    ax.spines["left"].set_visible(False)
    every = np.array(list(weights.values()))
    span = f"{every.min():.3f} to {every.max():.3f}"
    return described(ax, f"Five bars, each cut into three members' weights, from {span}.")


@styled
def fold_grid(held_out: Iterable[np.ndarray], ax: Axes | None = None) -> Axes:
    """Rounds by rows of a cross-validation. `held_out` has a mask of the rows for each round."""
    ax, masks = panel(ax, (9, 3)), np.array(list(held_out))
    rounds, rows = masks.shape
    edges = np.arange(rows + 1) + 0.5, np.arange(rounds + 1) + 0.5
    look = {"edgecolor": "white", "linewidth": 2} if rows <= 60 else {}
    ax.pcolormesh(*edges, masks, cmap=ListedColormap([BLUE, ORANGE])).set(**look)
    ax.locator_params(integer=True)
    ax.set(xlabel="Row", ylabel="Round", ylim=(rounds + 0.5, 0.5))
    ax.set_title("Orange rows are held out; blue rows train the model")
    return described(
        ax, f"A grid of {rounds} rounds by {rows} rows, with those held out in orange."
    )


@styled
def fold_gains(scores: pd.DataFrame, model: str, baseline: str, ax: Axes | None = None) -> Axes:
    """The accuracy of `model` less that of `baseline`, in each round of a cross-validation.

    Both name columns of `scores`, a table from `audit.comparison.cross_validate`.
    """
    ax, mean = panel(ax, (8, 4)), difference(scores, model, baseline).gain
    gains = (scores[model] - scores[baseline]).to_numpy()
    places, won, lost = np.arange(1, len(gains) + 1), np.sum(gains > 0), np.sum(gains < 0)
    ax.vlines(places, 0, gains, GREY, linewidth=1.5)
    ax.scatter(places, gains, 70, np.select([gains > 0, gains < 0], [BLUE, ORANGE], GREY), zorder=3)
    ax.axhline(0, color=INK, linewidth=1.5)
    ax.axhline(mean, color=INK, linestyle="--", linewidth=1.5)
    ax.locator_params(axis="x", integer=True)
    ax.set(xlabel="Round (dashes: the average)", ylabel=f"{model} − {baseline}, in points")
    title = f"Ahead in {won} rounds, behind in {lost}; average {mean:+z.1f}"
    ax.set_title(title)
    return described(ax, f"The gain of {model} over {baseline}, round by round. {title}.")


@styled
def gain_intervals(gains: pd.DataFrame, ax: Axes | None = None, title: str = "") -> Axes:
    """An interval for each row of `gains`, under a `title`. A filled one leaves out 0.

    `gains` has the columns "gain", "low" and "high", as from `audit.comparison.effects`.
    """
    ax, places = panel(ax), np.arange(len(gains))
    clear = ((gains.low > 0) | (gains.high < 0)).to_numpy()
    inks = np.where(clear, BLUE, GREY).tolist()
    ax.axvline(0, color=INK, linestyle="--", linewidth=1.5)
    ax.hlines(places, gains.low, gains.high, inks, linewidth=3)
    ax.scatter(gains.gain, places, 70, np.where(clear, BLUE, "white"), edgecolors=inks, zorder=3)
    ax.set_yticks(places, map(str, gains.index), parse_math=False)
    reach = 5 * np.ceil(max(-gains.low.min(), gains.high.max(), 1) / 4.8)  # a round number
    ax.set(xlim=(-reach, reach), ylim=(len(gains) - 0.5, -0.5), title=title)
    ax.set_xlabel("Points gained, with 95% interval")
    name, *first = next(gains[list(Difference._fields)].itertuples())
    count = f"{clear.sum()} of {len(gains)} intervals leave out 0"
    return described(ax, f"{title or 'Gains'}: {count}; {name} {Difference(*first)}.")
