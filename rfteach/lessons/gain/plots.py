"""Pictures of what a question gains."""

import math

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from ...inputs import as_labels, as_mask
from ...models.tree_text import counted, one_line
from ...plots.style import GREEN, INK, PINK, colour, described, marker, panel, styled
from ...plots.tree_layout import shortened
from ...steps.impurity import gini
from ...steps.splits import gini_gain

__all__ = ["child_areas", "threshold_strip"]


MOST_DOTS = 1000


@styled
def child_areas(labels: ArrayLike, goes_left: ArrayLike, ax: Axes | None = None) -> Axes:
    """The two children that the mask `goes_left` makes of `labels`, as blocks.

    Each is as wide as its share of the rows, and as tall as its Gini.
    """
    ax, labels = panel(ax), as_labels(labels)
    goes_left = as_mask(goes_left, len(labels), "goes_left")
    parent, edge, words = gini(labels), goes_left.mean(), []
    top = 1 - 1 / max(2, len(np.unique(labels)))
    sides = ("left", goes_left, 0, edge, GREEN), ("right", ~goes_left, edge, 1, PINK)
    for end, (name, rows, low, high, fill) in enumerate(sides):
        if rows.any():
            height = gini(labels[rows])
            ax.fill([low, low, high, high], [0, height, height, 0], fc=fill, ec=INK, clip_on=False)
            words.append(f"{name.title()}: {counted(rows.sum(), 'row')}\nGini {height:.3f}")
            ax.text(abs(end - 0.02), 1.04 * top, words[-1], ha=name, va="bottom")
    ax.axhline(parent, color=INK, linestyle="--", linewidth=2)
    ax.set(xlim=(0, 1), ylim=(0, 1.3 * top), xlabel="Share of the rows", ylabel="Gini")
    ax.set_title(f"Parent (dashed) {parent:.3f}, gain {gini_gain(labels, goes_left):.3f}")
    return described(ax, ". ".join([*words, ax.get_title("left")]).replace("\n", ", ") + ".")


@styled
def threshold_strip(
    values: ArrayLike,
    labels: ArrayLike,
    threshold: float,
    name: str = "Value",
    ax: Axes | None = None,
) -> Axes:
    """The `values` of the column `name`, in a band for each of the `labels`, cut at `threshold`."""
    ax, values, name = panel(ax), as_labels(values, "values"), shortened(one_line(name), 20)
    classes, codes = np.unique(as_labels(labels), return_inverse=True)
    every = math.ceil(len(values) / MOST_DOTS)
    few = len(values) <= 20
    heights = codes + np.random.default_rng(0).uniform(-0.25, 0.25, len(codes)) * (not few)
    for i in range(len(classes)):
        x, y = values[codes == i][::every], heights[codes == i][::every]
        ax.plot(x, y, marker(i), color=colour(i), markersize=13 if few else 5)
    ax.axvline(threshold, color=INK)
    ax.locator_params("x", nbins=5)
    ax.set_yticks(range(len(classes)), [shortened(one_line(label), 8) for label in classes])
    left = int(np.sum(values <= threshold))
    title = f"{left:,} to the left, {len(values) - left:,} to the right"
    ax.set(xlabel=name, ylim=(len(classes) - 0.5, -0.5), title=title)
    return described(ax, f"Each class along {name}. At {threshold:g}, {title}.")
