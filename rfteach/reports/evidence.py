"""A model's evidence as one HTML page that needs no other file and no network."""

from dataclasses import asdict
from typing import Any

import pandas as pd
from markupsafe import Markup

from ..plots.evidence import class_curves, error_bands
from ..plots.importance import importance_bars
from ..plots.metrics import confusion_grid, reliability_curve, roc_curve
from ..plots.style import panels
from ..training import summary
from ..training.evidence import Evidence
from .page import embedded, render


def evidence_page(evidence: Evidence, home: str = "") -> str:
    """The scores, the warnings, the pictures and what it takes to repeat the run.

    `home` is the address of the site that the page is part of, if there is one.
    """
    return render(
        "evidence.html",
        home=home,
        evidence=evidence,
        summary=Markup(summary.as_html(evidence)),
        options=asdict(evidence.options),
        pictures=_pictures(evidence),
    )


def _pictures(evidence: Evidence) -> list[dict[str, str]]:
    pictures = []

    def add(title: str, caption: str, plot: Any, *data: Any) -> None:
        picture = plot(*data, ax=panels(1, (6, 4.5))[0]).figure
        image = {"address": embedded(picture), "alt": picture.alt}
        pictures.append({"title": title, "caption": caption, **image})

    curves, many = evidence.curves, len(evidence.classes) > 2
    by_class = {
        k: curves[f"roc_{i}"] for i, k in enumerate(evidence.classes) if f"roc_{i}" in curves
    }
    pooled = many and "roc" in curves  # as version 1 files have it
    caption = "Test rows. The nearer the top left corner, the better the ranking."
    if by_class:
        add("ROC curves", f"{caption} Each is one class against the rest.", class_curves, by_class)
    elif "roc" in curves:
        caption += " All classes are pooled, which flatters a model if one is common." * pooled
        add("ROC curve", caption, roc_curve, *curves["roc"].values())
    if "reliability" in curves:
        which = " All classes are pooled." if pooled else " Each is that of the class guessed."
        caption = f"Test rows. Probabilities that can be trusted lie on the diagonal.{which * many}"
        add("Reliability", caption, reliability_curve, pd.DataFrame(curves["reliability"]))
    if "errors" in curves:
        caption = (
            "Test rows, in equal groups by prediction. A dot is a group's median error, and its "
            "bar holds the middle 80% of errors. Dots off the dashed line show a bias."
        )
        add("Errors", caption, error_bands, curves["errors"], evidence.target)
    if counts := evidence.test.confusion:
        caption = "Test rows. The diagonal holds the right answers."
        add("Confusion counts", caption, confusion_grid, counts, evidence.classes)
    caption = "What the trees used, not what causes what. Columns with many values are flattered."
    add("Importance", caption, importance_bars, pd.Series(evidence.importances))
    return pictures
