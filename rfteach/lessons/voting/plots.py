"""What each tree says, and what the forest makes of it."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from numpy.typing import ArrayLike

from ...inputs import as_mask
from ...plots.crowds import as_grid, cells
from ...plots.style import BLUE, INK, ORANGE, described, panel, styled

__all__ = ["vote_grid"]


SHARES = LinearSegmentedColormap.from_list("shares", [BLUE, "white", ORANGE])


HALF = 0.5 + 1e-12  # a tie goes to the non-event, whatever rounding did


@styled
def vote_grid(shares: ArrayLike, events: ArrayLike | None = None, ax: Axes | None = None) -> Axes:
    """A grid of `shares`, trees by cases: each score for the event, from blue (0) to gold (1).

    Below come each case's mean and, if `events` is given, whether the event really happened.
    """
    ax, shares = panel(ax, (9, 4.2)), as_grid("shares", shares)
    n_trees, n_cases = shares.shape
    strips = {"Forest": shares.mean(axis=0)}
    if events is not None:
        strips["Truth"] = as_mask(events, n_cases, "events").astype(float)
    middles = 1.1 + 0.12 * np.arange(len(strips))
    cells(ax, shares, (0, 1), SHARES)
    for middle, strip in zip(middles, strips.values(), strict=True):
        cells(ax, strip[None], (middle - 0.05, middle + 0.05), SHARES)
        flagged = np.flatnonzero(strip > HALF)
        ax.plot(flagged, np.full(len(flagged), middle), "s", color=INK, ms=min(6, 250 / n_cases))
    ax.set_yticks([0.5, *middles], ["Trees", *strips])
    ax.set(ylim=(middles[-1] + 0.06, 0), xlabel="Case (blue 0, white 0.5, gold 1; ■ event)")
    title = f"{n_trees:,} tree{'s' * (n_trees > 1)} by {n_cases:,} case{'s' * (n_cases > 1)}"
    ax.set_title(title)
    over = np.sum(strips["Forest"] > HALF)
    return described(ax, f"A grid of {title}; the forest scores {over} of them above one half.")
