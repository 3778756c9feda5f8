"""Controls for a user's file: choosing it, answering its doubts, and writing beside it."""

import html
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import ipywidgets as widgets

from ...tables.options import OptionNeeded
from ...tables.table import File, Source, read_file

MOST_UPLOAD = 50_000_000  # bytes; `rfteach lab` lets a larger message in, so it can be refused
HOW = (
    "Type a path and press Enter, or upload up to 50 MB (10 MB under a plain jupyter lab). "
    "If an upload's name never appears, it was too large: press Reset upload."
)


def said(text: str) -> str:
    """Text as a paragraph that a screen reader announces."""
    return f'<p role="status" style="font-size:17px;line-height:1.4">{html.escape(text)}</p>'


def button(label: str, action: Callable[[], object]) -> widgets.Button:
    """A button as wide as its label."""
    made = widgets.Button(description=label, layout={"width": "auto"})
    made.on_click(lambda _: action())
    return made


def row(*controls: widgets.Widget) -> widgets.Box:
    """Controls side by side, on as many lines as they need."""
    return widgets.Box(controls, layout={"flex_flow": "row wrap"})


def write_new(name: str, suffix: str, write: Callable[[Path], object]) -> Path:
    """Write to the working folder, under a name that no file has yet."""
    for number in count(1):
        path = Path(f"{name}{f'-{number}' * (number > 1)}{suffix}").absolute()
        try:
            path.touch(exist_ok=False)
            break
        except FileExistsError:
            continue
    try:
        write(path)
    except BaseException:
        path.unlink(missing_ok=True)
        raise
    return path


class Chooser(widgets.VBox):
    """A path box and an upload button. `chosen` gets a name, and a way to read the file."""

    def __init__(self, label: str, chosen: Callable[[str, Callable[[], Source]], None]) -> None:
        super().__init__()
        self._chosen, self._how = chosen, widgets.HTML(HOW)
        self.path = widgets.Text(description=label, continuous_update=False)
        self.path.observe(self._typed, "value")
        self._reset = button("Reset upload", self._renew)
        self.again, self._last_path = button("Read again", self._read_path), ""
        self.again.disabled = True
        self._renew()

    def _renew(self) -> None:
        # An upload button whose message was dropped waits for its reply for ever.
        self.upload = widgets.FileUpload(accept=".csv,.tsv,.txt,.xlsx")
        self.upload.observe(self._uploaded, "value")
        self.children = [row(self.path, self.again, self.upload, self._reset), self._how]

    def _typed(self, change: Any) -> None:
        if path := change["new"].strip(" \"'"):
            self.path.value = ""  # so that the same path, entered again, is a change
            self.path.placeholder = self._last_path = path
            self.again.disabled = False
            self._read_path()

    def _read_path(self) -> None:
        path = self._last_path
        self._chosen(Path(path).name, lambda: read_file(path))

    def _uploaded(self, change: Any) -> None:
        used, files = self.upload, change["new"]
        if isinstance(files, dict):  # as ipywidgets 7 has them
            files = [file | {"name": name} for name, file in files.items()]
        file = files[0]

        def read() -> File:
            if len(file["content"]) > MOST_UPLOAD:
                raise ValueError("An upload is limited to 50 MB; type the file's path instead")
            return File(file["name"], bytes(file["content"]))

        self.path.placeholder, self.again.disabled = "", True
        self._renew()
        used.close()
        self._chosen(file["name"], read)


class Question(widgets.HBox):
    """A button for each way to settle a doubt. `answers` holds the options settled so far."""

    def __init__(self, again: Callable[[], object]) -> None:
        super().__init__(layout={"flex_flow": "row wrap"})
        self._again = again
        self.answers: dict[str, Any] = {}

    def ask(self, doubt: OptionNeeded) -> str:
        """Offer the choices, and return the question in words."""
        self.children = [self._button(doubt.option, value) for value in doubt.choices]
        return f"{doubt.problem}. Choose an answer below, or correct the file."

    def _button(self, option: str, value: Any) -> widgets.Button:
        def answer() -> None:
            adds = option in ("text", "keep")
            self.answers[option] = (*self.answers.get(option, ()), value) if adds else value
            self._again()

        return button(f"{option.replace('_', ' ')}: {value}", answer)
