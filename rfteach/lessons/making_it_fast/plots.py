"""Pictures of a search for the best threshold, and of the work that it takes."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.ticker import NullLocator, StrMethodFormatter

from ...models.tree_text import one_line
from ...plots.parts import rectangle
from ...plots.style import GREEN, INK, PALE, PINK, RED, colour, described, marker, panel, styled
from ...plots.tree_layout import shortened

__all__ = ["band_ceilings", "slot_bars", "work_bars", "work_lines"]

METHOD_COLOURS = RED, PINK, GREEN  # apart from the first two classes' blue and gold


@styled
def work_lines(
    sizes: Sequence[int], steps: Mapping[str, Sequence[int]], ax: Axes | None = None
) -> Axes:
    """On log scales, `steps`, a list for each method by name, against the `sizes` of the nodes."""
    ax = panel(ax)
    for i, (method, counts) in enumerate(steps.items()):
        look: dict[str, Any] = {"color": METHOD_COLOURS[i % 3], "markersize": 8}
        ax.plot(sizes, counts, marker(i) + "-", **look)
        ax.plot(0.05, 0.95 - i * 0.08, marker(i), transform=ax.transAxes, **look)
        ax.text(0.09, 0.945 - i * 0.08, method, transform=ax.transAxes, va="center")
    if ax.get_xscale() != "log":
        ax.set(xscale="log", yscale="log")
        for axis in (ax.xaxis, ax.yaxis):
            axis.set(major_formatter=StrMethodFormatter("{x:,.0f}"), minor_locator=NullLocator())
    ax.set(xlabel="Rows in the node", ylabel="Steps", ylim=(0.7, 3 * sizes[-1] ** 2))
    ends = ", ".join(f"{method} {counts[-1]:,}" for method, counts in steps.items())
    return described(ax, f"Steps rise with the rows. At {sizes[-1]:,} rows they are: {ends}.")


@styled
def work_bars(works: Mapping[str, Counter[str]], ax: Axes | None = None) -> Axes:
    """A bar for each method's total in `works`, which holds a Counter of steps by its name."""
    ax, totals = panel(ax, (7, 3)), np.array([work.total() for work in works.values()])
    words = [f"{method}: {total:,}" for method, total in zip(works, totals, strict=True)]
    lengths, places = 100 * totals / max(totals.max(), 1), np.arange(len(works))
    ax.hlines(places, 0, lengths, colors=METHOD_COLOURS, linewidth=22)
    for place, text in enumerate(words):
        ax.text(1, place - 0.25, text)
    ax.set(xlim=(0, 102), ylim=(len(works) - 0.6, -0.6), yticks=[])
    ax.set_xlabel("Steps, as % of the most")
    return described(ax, f"Bars of the steps taken: {'; '.join(words)}.")


@styled
def slot_bars(
    table: np.ndarray, moved: int, classes: Sequence[Any], ax: Axes | None = None
) -> Axes:
    """A `table` of counts, slots by `classes`, as stacked bars; the first `moved` go left."""
    ax, slots, tops = panel(ax), np.arange(len(table)), np.cumsum(table, axis=1)
    alpha = np.where(slots < moved, 1, 0.35)
    for i, label in enumerate(classes):
        corners = map(rectangle, slots - 0.42, slots + 0.42, tops[:, i] - table[:, i], tops[:, i])
        bars = PolyCollection(list(corners), facecolors=colour(i), linewidths=0, alpha=alpha)
        ax.add_collection(bars, autolim=False)
        if i < 6:
            name, height = shortened(one_line(label), 10), 0.95 - i * 0.08
            ax.plot(0.98, height, "s", color=colour(i), markersize=10, transform=ax.transAxes)
            ax.text(0.95, height - 0.005, name, ha="right", va="center", transform=ax.transAxes)
    ax.axvline(moved - 0.5, color=INK)
    title = f"{table[:moved].sum():,} go left, {table[moved:].sum():,} go right"
    ax.set(xlim=(-1, len(table)), ylim=(0, 1.15 * tops.max()), xlabel="Slot", ylabel="Rows")
    ax.set_title(title)
    return described(ax, f"Rows by class in each of {len(table)} slots; {title}.")


@styled
def band_ceilings(
    gains: Sequence[float], ceilings: Sequence[float], to_beat: float, ax: Axes | None = None
) -> Axes:
    """The `gains` of all thresholds in order, over the `ceilings` of their bands, one for each.

    A band is drawn as open unless its ceiling is under the gain `to_beat`.
    """
    ax, edges = panel(ax, (8, 4)), np.arange(len(gains) + 1) - 0.5
    is_open = np.asarray(ceilings) >= to_beat
    for shown, fill, label in (~is_open, PALE, "ruled out"), (is_open, PINK, "open"):
        ax.stairs(
            np.where(shown, ceilings, 0), edges, fill=True, color=fill, label=f"Ceiling: {label}"
        )
    ax.plot(gains, color=INK, linewidth=1.2, label="Gain")
    ax.axhline(to_beat, color=INK, linestyle="--", linewidth=1.5, label="Gain to beat")
    ax.set(xlabel="Threshold, counted from the lowest", ylabel="Gain", xlim=edges[[0, -1]])
    ax.set(
        ylim=(0, 1.35 * max(ceilings)), title=f"{is_open.sum():,} of {len(gains):,} are left to try"
    )
    ax.legend(loc="upper left", ncols=2)
    return described(
        ax,
        f"Each threshold's gain lies under its band's ceiling. The ceiling reaches {to_beat:.4f} "
        f"at {is_open.sum():,} of the {len(gains):,} thresholds.",
    )
