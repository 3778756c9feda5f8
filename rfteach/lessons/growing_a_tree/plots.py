"""Accuracy on training and held-out rows, as a tree grows."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from ...plots.style import colour, described, marker, panel, styled

__all__ = ["accuracy_lines"]


@styled
def accuracy_lines(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """A line for each column of accuracies in `table`, against its index."""
    ax, parts = panel(ax), []
    for i, (name, column) in enumerate(table.items()):
        ax.plot(column, marker=marker(i), color=colour(i), label=name)
        parts.append(f"{name} goes from {column.iloc[0]:.1%} to {column.iloc[-1]:.1%}")
    ax.set(xlabel=table.index.name, ylabel="Accuracy")
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    ax.legend()
    return described(ax, f"Accuracy by {table.index.name}: {'; '.join(parts)}.")
