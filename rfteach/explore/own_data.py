"""Choose a file and a target, and see what a forest makes of them."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd

from .. import datasets
from ..plots.importance import importance_bars
from ..plots.style import BLUE, GREY, described, panels
from ..tables.table import Source, open_table
from ..tables.values import listed
from ..training.model import Model
from ..training.options import TrainOptions
from ..training.procedure import train
from .shell import Explorer, choice, stops

MOST_UPLOAD = 10_000_000  # bytes; past about this, Jupyter drops an upload without a word
HOW = "Type a path and press Enter, or upload up to 10 MB (Jupyter drops more without a word)."
FOLDED = '<details class="jp-RenderedHTMLCommon"><summary>All the evidence</summary>{}</details>'


class OwnData(Explorer):
    """An explorer whose `model` is the one last trained, or None after any error."""

    children: Any

    def __init__(self, table: Source, target: str | None, options: TrainOptions, name: str):
        self.model: Model | None = None
        self._source: Source | None = table
        self._options, self._name, self._problem, self._busy = options, name, "", False
        self._trained: dict[tuple[str, int], Model] = {}
        self._panels, self._evidence = panels(2, (10, 3.6), widths=(2, 3)), widgets.HTML()
        columns = open_table(table, options.reading(*filter(None, [target])))
        start = options.max_depth or 0
        depths = sorted({2, 4, 6, 10} | ({start} - {0, "auto"}))
        super().__init__(
            self._panels,
            self._show,
            target=choice("Target", columns[target or columns.names[-1]].name, columns.names),
            depth=stops(
                "Depth limit",
                start,
                [("auto", "auto"), *zip(map(str, depths), depths, strict=True), ("none", 0)],
            ),
        )
        self.path = widgets.Text(description="File", continuous_update=False)
        self.upload = widgets.FileUpload(accept=".csv,.tsv,.txt,.xlsx")
        self.path.observe(lambda _: self._open(Path(self.path.value.strip(" \"'"))), "value")
        self.upload.observe(self._uploaded, "value")
        choose = widgets.Box([self.path, self.upload, widgets.Label(HOW)])
        choose.layout.flex_flow = "row wrap"
        self.children = [choose, *self.children, self._evidence]

    def _uploaded(self, _change: Any) -> None:
        for file in self.upload.value:
            self._open(bytes(file["content"]), file["name"])

    def _open(self, source: Path | bytes, name: str | None = None) -> None:
        """Forget the last table first, so that it can never stand in for one that fails."""
        self._name = name or Path(str(source)).name
        self._source, self._trained, names = None, {}, []
        try:
            if isinstance(source, bytes) and len(source) > MOST_UPLOAD:
                raise ValueError("An upload is limited to 10 MB; type the file's path instead")
            names = open_table(source, self._options.reading()).names
            self._source = source
        except (ValueError, OSError) as error:
            self._problem = str(error)
        self._busy = True  # the menu changes twice, and one training is enough
        self.controls["target"].options = names
        self.controls["target"].value = names[-1] if names else None
        self._busy = False
        self.refresh()

    def _show(self, target: str, depth: int) -> str:
        self.model, self._evidence.value = None, ""
        for ax in self._panels:
            described(ax, "An empty picture: there is no model to show.").set_axis_off()
        if self._source is None or self._busy:
            return f"{self._name}: {self._problem}"
        if (target, depth) not in self._trained:
            try:
                options = replace(self._options, max_depth=depth or None)
                self._trained[target, depth] = train(self._source, target, options)
            except (ValueError, OSError) as error:
                return f"{self._name}: {error}"
        self.model = self._trained[target, depth]
        self._evidence.value = FOLDED.format(self.model._repr_html_())
        return f"{self._name}: {self._plot(self.model)}"

    def _plot(self, model: Model) -> str:
        evidence, (left, right) = model.evidence, self._panels
        field, measure = ("roc_auc", "ROC AUC") if evidence.classes else ("r2", "R²")
        parts = evidence.train, evidence.test, evidence.baseline
        scores = np.array([getattr(part, field) for part in parts], float)
        texts = ["unknown" if np.isnan(score) else f"{score:z.3f}" for score in scores]
        heights = np.nan_to_num(scores).clip(0)
        left.set_axis_on()
        right.set_axis_on()
        left.bar_label(left.bar(range(3), heights, color=[GREY, BLUE, GREY]), texts)
        left.set(xlim=(-0.6, 2.6), ylim=(0, 1.1), ylabel=measure, title="Judge by the test rows")
        left.set_xticks(range(3), ["train", "test", "no model"])
        importance_bars(pd.Series(evidence.importances), right, top=6)
        result = (
            f"the test {measure} for {evidence.target!r} is {texts[1]}; no model gets {texts[2]}."
        )
        described(left, f"Bars of training, test and no-model scores: {result}")
        result += f" Left out: {listed(list(evidence.left_out))}." if evidence.left_out else ""
        return f"{result} Warnings: {', '.join(evidence.warning_codes) or 'none'}."


def own_data(
    table: Source | None = None, target: str | None = None, options: TrainOptions | None = None
) -> OwnData:
    """Train on a DataFrame or a file. Without one it opens on a sample, and says so."""
    name = Path(table).name if isinstance(table, str | Path) else "Your table"
    if table is None:
        sample = datasets.load("penguins")
        table, target, name = sample.table, target or sample.target, "Sample data, not yours"
    return OwnData(table, target, options or TrainOptions(), name)
