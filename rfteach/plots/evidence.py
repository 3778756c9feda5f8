"""Pictures of a trained model's test rows, from the summaries that its evidence keeps."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from .importance import short
from .metrics import TICKS
from .style import BLUE, GREY, INK, PALE, colour, described, panel, styled

MOST_NAMED = 6  # classes in the legend; the others' curves are grey
DASHES = "-", "--", "-."


@styled
def class_curves(
    curves: Mapping[Any, Mapping[str, Sequence[float]]], ax: Axes | None = None
) -> Axes:
    """A ROC curve for each class against the rest. The weakest classes are named."""
    ax = panel(ax, (6, 4.5))
    ax.plot([0, 1], [0, 1], color=GREY, linestyle=":", linewidth=1.5)
    points = {k: (c["false_positive_rates"], c["true_positive_rates"]) for k, c in curves.items()}
    areas = {label: float(np.trapezoid(y, x)) for label, (x, y) in points.items()}
    ranked = sorted(areas, key=areas.__getitem__)
    for label in ranked[MOST_NAMED:]:
        ax.plot(*points[label], color=PALE, linewidth=1.2)
    named = ranked[:MOST_NAMED]
    lines = [
        ax.plot(*points[label], color=colour(i), linestyle=DASHES[i % 3], linewidth=2)[0]
        for i, label in enumerate(named)
    ]
    texts = [f"{short(label)} {areas[label]:.2f}" for label in named]
    title = "Area" if named == ranked else f"Lowest areas of {len(ranked)}"
    ax.legend(lines, texts, loc="lower right", title=title, title_fontsize=12)
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xticks=TICKS, yticks=TICKS)
    ax.set(xlabel="False positive rate", ylabel="Recall (true positive rate)")
    return described(ax, f"A ROC curve for each class. The lowest areas: {', '.join(texts)}.")


@styled
def error_bands(errors: Mapping[str, Sequence[float]], target: str, ax: Axes | None = None) -> Axes:
    """The median error and the middle 80% of errors, for groups of rows with like predictions."""
    ax = panel(ax, (6, 4.5))
    predicted, low, high = errors["predicted"], errors["low"], errors["high"]
    ax.axhline(0, color=INK, linestyle="--", linewidth=1.2)
    ax.vlines(predicted, low, high, color=BLUE, linewidth=7, alpha=0.35)
    ax.plot(predicted, errors["median"], "o", color=BLUE)
    ax.set(xlabel=f"Predicted {short(target)}", ylabel="Actual minus predicted")
    return described(
        ax, f"Errors against predictions. The bars reach from {min(low):.3g} to {max(high):.3g}."
    )
