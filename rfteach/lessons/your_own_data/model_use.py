"""What follows training: save the model, give it new rows, and save their answers."""

import codecs
import inspect
import warnings
from collections.abc import Callable
from pathlib import Path

import ipywidgets as widgets
import pandas as pd

from ...tables.options import OptionNeeded
from ...tables.table import Source
from ...tables.writing import to_csv
from ...training.model import Model
from .file_controls import Chooser, Question, button, said, write_new


class ModelUse(widgets.VBox):
    """Belongs to one model, so that its answers can never pass for another's."""

    def __init__(self, model: Model, name: str) -> None:
        self._model, self._name = model, name
        self.answers: pd.DataFrame | None = None
        self.saved, self.status, self.written = widgets.HTML(), widgets.HTML(), widgets.HTML()
        self.save = button("Save the model", self._save)
        self.write = button("Save the answers", self._write)
        self.write.disabled = True
        self.chooser, self.question = Chooser("New rows", self._open), Question(self._predict)
        parts = self.save, self.saved, self.chooser, self.status, self.question
        super().__init__([*parts, self.write, self.written], layout={"align_items": "flex-start"})

    def _save(self) -> None:
        self.saved.value = _keep("model", Path(self._name).stem, ".rf", self._model.save)

    def _write(self) -> None:
        if self.answers is not None:
            content = codecs.BOM_UTF8 + to_csv(self.answers)  # by which Excel knows UTF-8
            name = f"{Path(self._rows).stem}-answers"
            self.written.value = _keep("answers", name, ".csv", lambda p: p.write_bytes(content))

    def _open(self, name: str, read: Callable[[], Source]) -> None:
        self._rows, self._read, self.question.answers = name, read, {}
        self._predict()

    def _predict(self) -> None:
        self.answers, self.write.disabled, self.question.children = None, True, []
        self.status.value, self.written.value = said(f"{self._rows}: working…"), ""
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", UserWarning)
                answers = self._model.predict(
                    self._read(), with_columns=True, **self.question.answers
                )
        except (ValueError, OSError) as error:
            text = str(error)
            if isinstance(error, OptionNeeded):
                settable = error.option in inspect.signature(Model.predict).parameters
                text = self.question.ask(error) if settable else error.problem
            self.status.value = said(f"{self._rows}: {text}")
            return
        self.answers, self.write.disabled = answers, False
        lines = [f"{self._rows}: {len(answers):,} answered by the model of {self._name}."]
        lines += [f"Warning: {warning.message}." for warning in caught]
        first = answers.head().to_html(index=False, max_cols=8, float_format="{:.4g}".format)
        table = f'<div class="jp-RenderedHTMLCommon">{first}</div>'
        self.status.value = "".join(map(said, lines)) + table


def _keep(what: str, name: str, suffix: str, write: Callable[[Path], object]) -> str:
    try:
        return said(f"Saved the {what} as {write_new(name, suffix, write)}")
    except (ValueError, OSError) as error:
        return said(f"Could not save the {what}: {error}")
