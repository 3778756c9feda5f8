"""Pictures of what each column does to a forest's answers."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.ticker import MaxNLocator

from ...inputs import check_whole
from ...plots.importance import bar, short
from ...plots.style import BLUE, GREY, INK, described, panel, styled

__all__ = ["contribution_steps", "dependence_lines"]


@styled
def contribution_steps(
    base: float,
    contributions: pd.Series,
    case: Mapping[Any, Any] | None = None,
    ax: Axes | None = None,
    top: int = 6,
    span: tuple[float, float] | None = None,
    keep_order: bool = False,
) -> Axes:
    """One row of `rf.explain`, as steps from the base to the score.

    Args:
        base: Where the steps start.
        contributions: A Series of the steps, by column.
        case: The row's values by column, to write beside the steps.
        top: How many of the largest steps to show. The rest are joined into one.
        span: The axis's two ends, or None to suit the steps.
        keep_order: Whether to take the steps as given, rather than the largest first.
    """
    check_whole("top", top, least=1)
    by_size = contributions.sort_values(key=abs, ascending=False, kind="stable")
    ranked = contributions if keep_order else by_size
    names = [
        short(name, 20) + ("" if case is None else f" = {_value(case[name])}")
        for name in ranked.index[:top]
    ]
    steps = ranked.iloc[:top].tolist()
    if rest := len(ranked.iloc[top:]):
        names.append(f"{rest:,} more column{'s' * (rest > 1)}")
        steps.append(ranked.iloc[top:].sum())
    ax, stops = panel(ax, (10, 4)), np.cumsum([base, *steps])
    reach = np.ptp(stops) or 1
    low, high = span or (stops.min() - reach, stops.max() + reach)
    for place, (name, step) in enumerate(zip(names, steps, strict=True)):
        bar(ax, place, stops[place], step, lit=step > 0)
        left, right = sorted(stops[place : place + 2])
        x, side = (left, "right") if left - low > high - right else (right, "left")
        ax.text(x, place, f"  {name}: {step:+z.3f}  ", ha=side, va="center")
    places = np.arange(len(stops))
    ax.vlines(stops, places - 1.36, places + 0.36, color=INK, linewidth=1.2)
    ax.plot(stops[[0, -1]], [-1, len(steps)], "o", color=INK, markersize=9)
    title = f"From the base, {base:.3f}, to this case's {stops[-1]:.3f}"
    ax.set(xlim=(low, high), ylim=(len(steps) + 0.4, -1.4), yticks=[], title=title)
    ax.set_xlabel("Prediction")
    ax.spines["left"].set_visible(False)
    which = "first" if keep_order else "largest"
    return described(ax, f"{title}, in steps. The {which} is {names[0]}, with {steps[0]:+z.3f}.")


def _value(value: Any) -> str:
    if pd.isna(value):
        return "missing"
    return f"{value:g}" if isinstance(value, float) else short(value, 20)


@styled
def dependence_lines(curves: pd.DataFrame, ax: Axes | None = None, cases: int = 0) -> Axes:
    """Partial dependence, the mean of `curves`, and the ICE curves of the first `cases` rows.

    `curves` holds predictions, rows by the values that one feature was set to. Its `columns.name`
    is that feature's.
    """
    ax, x, mean = panel(ax), curves.columns.to_numpy(), curves.mean().to_numpy()
    if levels := curves.columns.dtype.kind not in "fiu":
        names = [short(name, max(8, 88 // len(x))) for name in x]
        x = np.arange(len(x))
        ax.set_xticks(x, names, parse_math=False)
        ax.set_xlim(-0.5, len(x) - 0.5)  # room for the names at the ends
    else:
        ticks = np.asarray(MaxNLocator(8).tick_values(x.min(), x.max()))
        inside = ticks[(x.min() <= ticks) & (ticks <= x.max())]  # one at the edge would be cut off
        ax.set_xticks(inside, [f"{tick:,g}" for tick in inside])
    lines = [np.column_stack([x, row]) for row in curves.to_numpy()[:cases]]
    ax.add_collection(LineCollection(lines, color=GREY, linewidth=1, alpha=0.5))
    ax.plot(x, mean, "o" if levels else "o-", color=BLUE, markersize=12 if levels else 6)
    name = short(curves.columns.name)
    ax.set(xlabel=f"{name}, as set for every row", ylabel="Prediction")
    ax.set_title("Blue: partial dependence." + " Thin grey: ICE curves." * (cases > 0))
    return described(
        ax,
        f"As {name} changes, the mean prediction runs from {mean.min():.2f} to {mean.max():.2f}.",
    )
