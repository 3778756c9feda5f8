"""A model's evidence as one HTML page that needs no other file and no network."""

import base64
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd
from jinja2 import Template

from ..plots.importance import importance_bars
from ..plots.metrics import confusion_grid, reliability_curve, roc_curve
from ..plots.style import panels
from ..training import summary
from ..training.evidence import Evidence


def evidence_page(evidence: Evidence) -> str:
    """The scores, the warnings, the pictures and what it takes to repeat the run."""
    source = Path(__file__).with_suffix(".html").read_text(encoding="utf-8")
    return Template(source, autoescape=True).render(
        evidence=evidence,
        headline=summary.headline(evidence),
        table=summary.table(evidence),
        notes=summary.notes(evidence),
        options=asdict(evidence.options),
        pictures=_pictures(evidence),
    )


def _pictures(evidence: Evidence) -> list[dict[str, str]]:
    pictures = []

    def add(title: str, caption: str, plot: Any, *data: Any) -> None:
        picture = plot(*data, ax=panels(1, (6, 4.5))[0]).figure
        png = base64.b64encode(picture.png()).decode()
        pictures.append({"title": title, "caption": caption, "png": png, "alt": picture.alt})

    if curves := evidence.curves:
        pooled = " All classes are pooled, each against the rest." * (len(evidence.classes) > 2)
        caption = f"Test rows. The nearer the top left corner, the better the ranking.{pooled}"
        add("ROC curve", caption, roc_curve, *curves["roc"].values())
        caption = f"Test rows. Probabilities that can be trusted lie on the diagonal.{pooled}"
        add("Reliability", caption, reliability_curve, pd.DataFrame(curves["reliability"]))
    if counts := evidence.test.confusion:
        caption = "Test rows. The diagonal holds the right answers."
        add("Confusion counts", caption, confusion_grid, counts, evidence.classes)
    caption = "What the trees used, not what causes what. Columns with many values are flattered."
    add("Importance", caption, importance_bars, pd.Series(evidence.importances))
    return pictures
