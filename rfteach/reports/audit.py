"""An audit as one HTML page that needs no other file and no network."""

import textwrap
from collections.abc import Sequence
from typing import Any

from ..audit.checks import Chart
from ..audit.report import TINTS, Report
from ..audit.side_by_side import SideBySide
from ..plots.audit import finding_bars
from ..plots.style import panels, styled
from .page import embedded, render


def page(reports: Sequence[Report], home: str = "") -> str:
    """The opening, then each claim with its evidence. The reports are on the same claims.

    `home` is the address of the site that the page is part of, if there is one.
    """
    both, meanings = SideBySide(reports), reports[0].meanings
    by_source: dict[str, list[Any]] = {}
    for claim, findings in both.rows():
        by_source.setdefault(claim.source, []).append((claim, findings))
    return render(
        "audit.html",
        home=home,
        reports=reports,
        names=both.names,
        rows=both.rows(),
        by_source=by_source,
        verdicts={v: meanings[v] for v in meanings if any(v in r.counts for r in reports)},
        tints=TINTS,
        picture=_picture,
    )


@styled
def _picture(chart: Chart) -> dict[str, str]:
    """Narrow, with its legend on top, so that its words can be read on a phone."""
    series, labels = len(chart.series), [textwrap.fill(label, 18) for label in chart.labels]
    lines_in_a_group = max([series, *(label.count("\n") + 1 for label in labels)])
    legend = 0.3 * series if series > 1 else 0
    height = 1.1 + legend + (0.1 + 0.22 * lines_in_a_group) * len(labels)  # inches
    ax: Any = finding_bars(chart, panels(1, (5.2, height))[0])
    ax.set_yticks(ax.get_yticks(), labels)
    ax.set_xlabel(textwrap.fill(chart.axis, 32))
    if series > 1:
        ax.get_legend().remove()
        ax.figure.legend(loc="outside upper left")
    return {"address": embedded(ax.figure), "alt": ax.figure.alt}
