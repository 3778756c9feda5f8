"""The numbers behind an audit's finding."""

import numpy as np
from matplotlib.axes import Axes

from ..audit.checks import Chart
from .style import INK, colour, described, panel, styled

__all__ = ["finding_bars"]


@styled
def finding_bars(chart: Chart, ax: Axes | None = None) -> Axes:
    """A finding's `chart`: a group of bars for each label, with a bar for each series."""
    count, groups = len(chart.series), np.arange(len(chart.labels))
    ax = panel(ax, (9 if count > 1 else 7, min(4.5, 1.4 + 0.3 * count * len(groups))))
    for i, (name, values) in enumerate(chart.series.items()):
        places, hatch = groups + 0.8 * ((i + 0.5) / count - 0.5), ("", "//", "..")[i % 3]
        bars = ax.barh(places, values, 0.8 / count, label=name, fc=colour(i), ec="w", hatch=hatch)
        ax.bar_label(bars, fmt="%.3g", padding=3, fontsize=10)
    ax.axvline(0, color=INK, linewidth=1)
    ax.set_yticks(groups, chart.labels)
    ax.set(xlabel=chart.axis, ylim=(len(groups) - 0.5, -0.5), xmargin=0.15)
    if count > 1:
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    each = (
        f"{name}: " + ", ".join(f"{k} {v:.3g}" for k, v in zip(chart.labels, values, strict=True))
        for name, values in chart.series.items()
    )
    return described(ax, f"Bars of {chart.axis}. {'; '.join(each)}.")
