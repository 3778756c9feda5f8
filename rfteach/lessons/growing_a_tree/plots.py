"""Scores on training and held-out rows, as a tree grows."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from ...plots.style import colour, described, marker, panel, styled

__all__ = ["accuracy_lines"]


@styled
def accuracy_lines(table: pd.DataFrame, ax: Axes | None = None, metric: str = "Accuracy") -> Axes:
    """A line for each column of `table`, against its index. `metric` names what it holds."""
    ax, parts = panel(ax), []
    is_share = metric == "Accuracy"
    written = ("{:.1%}" if is_share else "{:.3f}").format
    for i, (name, column) in enumerate(table.items()):
        ax.plot(column, marker=marker(i), color=colour(i), label=name)
        first, last, best = column.iloc[0], column.iloc[-1], column.max()
        parts.append(f"{name} goes from {written(first)} to {written(last)}")
        if best > max(first, last):
            parts[-1] += f", and peaks at {written(best)} at {column.idxmax()}"
    ax.set(xlabel=table.index.name, ylabel=metric)
    if is_share:
        ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend()
    return described(ax, f"{metric} by {table.index.name}: {'; '.join(parts)}.")
