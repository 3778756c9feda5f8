"""Pictures of which features the nodes try."""

from collections import Counter
from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import ArrayLike

from ...plots.crowds import as_grid, cells
from ...plots.style import BLUE, ORANGE, PALE, described, panel, styled
from ...plots.tree_layout import shortened

__all__ = ["dealt_features", "root_features"]


@styled
def dealt_features(dealt: ArrayLike, ax: Axes | None = None) -> Axes:
    """A grid of nodes by features, filled where `dealt` says that the node may try the feature."""
    ax, dealt = panel(ax, (9, 3.8)), as_grid("dealt", dealt)
    cells(ax, dealt, (-0.5, len(dealt) - 0.5), ListedColormap([PALE, BLUE]))
    title = f"{dealt.any(axis=0).sum()} of {dealt.shape[1]} features on offer somewhere"
    ax.set(ylim=(len(dealt) - 0.5, -0.5), xlabel="Feature (blue: on offer)", ylabel="Node")
    ax.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.set_title(title)
    return described(ax, f"A grid of the features dealt to each node, with {title}.")


@styled
def root_features(features: Sequence[str], ax: Axes | None = None) -> Axes:
    """Bars for the eight commonest `features`, given the name that each tree asks about first."""
    ax, tally = panel(ax), Counter(features)
    if not tally:
        raise ValueError("features is empty: no tree asks a question")
    top = tally.most_common(8)
    ax.hlines(range(len(top)), 0, [n / len(features) for _, n in top], color=ORANGE, linewidth=22)
    for place, (name, count) in enumerate(top):
        share = count / len(features)  # the name goes beside a short bar, and inside a long one
        ax.text(0.01 + share * (share < 0.5), place, f"{shortened(name, 18)}: {count}", va="center")
    ax.set(xlim=(0, 1), ylim=(7.6, -0.6), yticks=[], ylabel="Feature", xlabel="Share of the trees")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set_title(f"First questions use {len(tally)} feature{'s' * (len(tally) > 1)}")
    return described(ax, f"Bars of first questions. {top[0][1]} trees open with {top[0][0]}.")
