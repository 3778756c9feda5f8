"""Choose a file and a target, and see what a forest makes of them."""

import html
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np

from ... import datasets
from ...plots.style import BLUE, GREY, ORANGE, described, panels
from ...tables.options import OptionNeeded
from ...tables.table import Source, open_table
from ...tables.values import listed
from ...training.model import Model
from ...training.options import TrainOptions
from ...training.procedure import train
from ...training.wording import verdict
from ..explorer import Explorer, choice, stops
from .file_controls import Chooser, Question, row, said
from .model_use import ModelUse

__all__ = ["own_data"]

FOLDED = '<details class="jp-RenderedHTMLCommon"><summary>All the evidence</summary>{}</details>'


class OwnData(Explorer):
    """An explorer whose `model` is the one last trained, or None after any error."""

    children: Any

    def __init__(self, table: Source, target: str | None, options: TrainOptions, name: str):
        self.model: Model | None = None
        self.use: ModelUse | None = None
        self._read: Callable[[], Source] = lambda: table
        self._source: Source | None = table
        self._options, self._name, self._busy = options, name, False
        self._panels, self._evidence = panels(1, (6, 2.4)), widgets.HTML()
        self._after, self.question = widgets.VBox(), Question(self.refresh)
        self.drop = widgets.SelectMultiple(description="Leave out", rows=3)
        self.split = choice("Hold out", None, [("as train finds best", None)])
        self._chosen = False  # whether a file has replaced the table that the options were for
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
        self._list_columns(columns.names, self.controls["target"].value)
        self.chooser = Chooser("File", self._open)
        self.controls["target"].observe(self._retarget, "value")
        self.controls["target"].unobserve(self.refresh, "value")
        for control in self.drop, self.split:
            control.observe(self.refresh, "value")
        controls, image, caption = self.children
        choices = self.chooser, controls, row(self.drop, self.split)
        results = row(image, self._evidence)  # side by side, so that all of it fits on a slide
        self.children = [*choices, caption, self.question, results, self._after]

    def _open(self, name: str, read: Callable[[], Source]) -> None:
        """Forget the last table first, so that it can never stand in for one that fails."""
        self._name, self._read, self._source, self.question.answers = name, read, None, {}
        self._chosen = True
        self._list_columns([], None)
        self.refresh()

    def _retarget(self, _change: object) -> None:
        if not self._busy:
            for option in "task", "na_label", "positive_label":
                self.question.answers.pop(option, None)
            self.refresh()

    def _list_columns(self, names: list[str], target: str | None) -> None:
        self._busy = True  # the menus change often; one training is enough
        self.controls["target"].options = self.drop.options = names
        self.controls["target"].value, self.drop.value = target, ()
        self.split.options = [
            ("as train finds best", None),
            ("rows at random", ("split", "random")),
            *((f"whole groups by {name}", ("group", name)) for name in names),
            *((f"the latest by {name}", ("time", name)) for name in names),
        ]
        self.split.index = 0
        self._busy = False

    def refresh(self, _change: object = None) -> None:
        """Take the old result away at once, since training can be slow."""
        if self._busy:
            return
        self.model, self.use, self._evidence.value = None, None, ""
        self._after.children = self.question.children = []
        self._caption.value, self.image.layout.display = said(f"{self._name}: working…"), "none"
        super().refresh()
        self.image.layout.display = None if self.model else "none"

    def _settings(self, depth: Any) -> TrainOptions:
        options = self._options
        changes: dict[str, Any] = self.question.answers | {"max_depth": depth or None}
        if self._chosen:  # the options were about the first table
            options = TrainOptions(tree_count=options.tree_count, seed=options.seed)
        for option in "text", "keep":
            changes[option] = (*getattr(options, option), *changes.get(option, ()))
        changes["drop"] = (*options.drop, *self.drop.value)
        if self.split.value:
            changes |= {"group": None, "time": None, "split": "auto"} | dict([self.split.value])
        return replace(options, **changes)

    def _show(self, target: str | None, depth: Any) -> str:
        described(self._panels[0], "An empty picture: there is no model to show.").set_axis_off()
        try:
            options = self._settings(depth)
            if self._source is None:
                self._source = self._read()
            if target is None:
                names = open_table(self._source, options.reading()).names
                self._list_columns(names, target := names[-1])
            model = train(self._source, target, options)
        except OptionNeeded as doubt:
            return f"{self._name}: {self.question.ask(doubt)}"
        except (ValueError, OSError) as error:
            return f"{self._name}: {error}"
        self.model, self.use = model, ModelUse(model, self._name)
        self._after.children = [self.use]
        self._evidence.value = _importances(model) + FOLDED.format(model._repr_html_())
        return f"{self._name}: {self._plot(model)}"

    def _plot(self, model: Model) -> str:
        evidence, (left,) = model.evidence, self._panels
        field, measure = ("roc_auc", "ROC AUC") if evidence.classes else ("r2", "R²")
        parts = evidence.train, evidence.test, evidence.baseline
        scores = np.array([getattr(part, field) for part in parts], float)
        texts = ["unknown" if np.isnan(score) else f"{score:z.3f}" for score in scores]
        heights = np.nan_to_num(scores).clip(0)
        left.set_axis_on()
        left.bar_label(left.bar(range(3), heights, color=[BLUE, ORANGE, GREY]), texts)
        left.set(xlim=(-0.6, 2.6), ylim=(0, 1.1), ylabel=measure, title="Judge by the test rows")
        left.set_xticks(range(3), ["train", "test", "no model"])
        bars = f"{measure} is {texts[0]} in training, {texts[1]} in test, {texts[2]} with no model."
        described(left, f"Bars of scores: {bars}")
        result = f"target {evidence.target!r}. {' '.join(verdict(evidence))}"
        result += f" Left out: {listed(list(evidence.left_out))}." if evidence.left_out else ""
        return f"{result} Warnings: {', '.join(evidence.warning_codes) or 'none'}."


def _importances(model: Model) -> str:
    """Bars in HTML, since the browser has fonts for names that matplotlib cannot draw."""
    ranked = sorted(model.evidence.importances.items(), key=lambda item: -item[1])[:6]
    rows = "".join(
        f'<tr><td>{html.escape(name)}</td><td><span style="display:inline-block;height:1em;'
        f'background:{BLUE};width:{share * 250:.0f}px"></span> {share:.0%}</td></tr>'
        for name, share in ranked
    )
    return f"<b>Most important columns</b><table>{rows}</table>"


def own_data(
    table: Source | None = None, target: str | None = None, options: TrainOptions | None = None
) -> OwnData:
    """Train on a `table`, a DataFrame or a file, then save the model and predict new rows.

    `target` and `options` are as for `rf.train`, and are where the controls start. With no table it
    opens on a sample, and says so. The explorer's `.model` is the one last trained.
    """
    name = Path(table).name if isinstance(table, str | Path) else "Your table"
    if table is None:
        sample = datasets.load("penguins")
        table, target, name = sample.table, target or sample.target, "Sample data, not yours"
    return OwnData(table, target, options or TrainOptions(), name)
