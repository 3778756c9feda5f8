"""An audit as one HTML page that needs no other file and no network."""

import base64
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from jinja2 import Template

from ..audit.checks import Chart
from ..audit.report import TINTS, Report
from ..audit.side_by_side import SideBySide
from ..plots.audit import finding_bars


def page(reports: Sequence[Report]) -> str:
    """The opening, then each claim with its evidence. The reports are on the same claims."""
    both, meanings = SideBySide(reports), reports[0].meanings
    source = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    return Template(source, autoescape=True).render(
        reports=reports,
        names=both.names,
        rows=both.rows(),
        verdicts={v: meanings[v] for v in meanings if any(v in r.counts for r in reports)},
        tints=TINTS,
        picture=_picture,
    )


def _picture(chart: Chart) -> dict[str, str]:
    picture: Any = finding_bars(chart).figure
    return {"png": base64.b64encode(picture.png()).decode(), "alt": picture.alt}
