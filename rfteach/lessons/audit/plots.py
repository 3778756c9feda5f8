"""Pictures of an audit's verdicts."""

from collections.abc import Mapping
from functools import cache

from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from ...audit.report import Report
from ...plots.style import BLUE, GREEN, GREY, INK, ORANGE, PINK, RED, described, panel, styled

__all__ = ["catch_grid", "verdict_board"]

SIGNS = {
    "holds": ("o", BLUE),
    "caveat": ("^", ORANGE),
    "inconclusive": ("d", GREY),
    "refuted": ("s", PINK),
    "differs": ("X", RED),
    "departs": ("P", GREEN),
    "convention": ("v", GREEN),
    "measured": ("h", GREY),
    "not-checkable": ("_", GREY),
    "error": ("*", INK),
}
Place = tuple[int, int]


def _draw_verdicts(ax: Axes, verdicts: dict[Place, str], size: float) -> None:
    for verdict, (sign, colour) in SIGNS.items():
        if places := [place for place in verdicts if verdicts[place] == verdict]:
            x, y = zip(*places, strict=True)
            ax.scatter(x, y, size, colour, marker=sign, label=verdict)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)


@cache
def _outline(text: str) -> TextPath:
    """A label as a shape: dozens of them draw faster than dozens of texts."""
    return TextPath((11, -4), text, size=11)


@styled
def verdict_board(report: Report, chosen: str | None = None, ax: Axes | None = None) -> Axes:
    """Each verdict in a `report`, in the row of its lesson. The id `chosen` gets a ring."""
    if not report.results:
        raise ValueError("report holds no claims")
    ax = panel(ax, (10, 4))
    lessons = sorted({claim.lesson for claim, _ in report})
    places: dict[str, Place] = {}
    for row, lesson in enumerate(lessons):
        ids = [claim.id for claim, _ in report if claim.lesson == lesson]
        places |= {id: (column, row) for column, id in enumerate(ids)}
    _draw_verdicts(ax, {places[id]: verdict for id, verdict in report.verdicts.items()}, 110)
    labels = PathCollection(
        [_outline(id) for id in places],
        offsets=list(places.values()),
        offset_transform=ax.transData,
        transform=Affine2D().scale(1 / 72) + ax.figure.dpi_scale_trans,
        facecolors=INK,
        linewidths=0,
    )
    ax.add_collection(labels, autolim=False)
    if chosen is not None:
        ax.scatter(*places[chosen], 300, "none", edgecolors=INK, linewidths=2)
    right = max(5, 1 + max(column for column, _ in places.values()))
    ax.set(xlim=(-0.3, right), ylim=(len(lessons) - 0.4, -0.6), xticks=[], ylabel="Lesson")
    ax.set_yticks(range(len(lessons)), [name.replace("_", " ") or "your own" for name in lessons])
    ax.legend(loc="lower right", handletextpad=0.2)
    counts = ", ".join(f"{verdict} {count}" for verdict, count in report.counts.items())
    return described(ax, f"The verdicts of {len(places)} claims, by lesson: {counts}.")


@styled
def catch_grid(reports: Mapping[str, Report], ax: Axes | None = None) -> Axes:
    """Forests by checks. `reports` holds the same checks' results for each forest, by its name."""
    columns = {tuple(report.verdicts) for report in reports.values()}
    if len(columns) != 1:
        raise ValueError("reports must hold one or more reports, all of the same checks")
    ax, ids = panel(ax, (10, 3.2)), columns.pop()
    verdicts = {
        (column, row): report[id].verdict
        for row, report in enumerate(reports.values())
        for column, id in enumerate(ids)
    }
    _draw_verdicts(ax, verdicts, 260)
    ax.set(xlim=(-0.5, len(ids) - 0.5), ylim=(len(reports) - 0.5, -0.5))
    ax.set(xlabel="Check", ylabel="Forest")
    ax.set_xticks(range(len(ids)), ids)
    ax.set_yticks(range(len(reports)), [name.replace("_", " ") for name in reports])
    ax.grid(axis="y")
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5), labelspacing=1)
    caught = (f"{id} {sum(id in r.failures for r in reports.values())}" for id in ids)
    alt = f"How many of {len(reports)} forests each check objects to: {', '.join(caught)}."
    return described(ax, alt)
