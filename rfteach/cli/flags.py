"""What the training commands share: their arguments, and a flag for each of TrainOptions."""

import inspect
import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..training.options import PAGE, TrainOptions
from .errors import plain_errors

if TYPE_CHECKING:
    from ..audit.report import Report
    from ..training.evidence import Evidence


class Form(StrEnum):
    text = "text"
    json = "json"
    html = "html"


File = Annotated[Path, typer.Argument(help="A CSV, TSV or xlsx file.")]
Target = Annotated[str, typer.Option(help="The column to predict.")]
Format = Annotated[Form, typer.Option(help="How to print it.")]
Jobs = Annotated[int, typer.Option(help="Threads; -1 is one a core. The result is the same.")]

_FIELDS = {field.name: field for field in fields(TrainOptions)}
_TYPES: dict[str, Any] = {"positive_label": str | None} | dict.fromkeys(PAGE, str)
_TYPES |= dict.fromkeys(["keep", "drop", "text"], list[str])


def flag(name: str) -> Any:
    """The flag for one field of TrainOptions."""
    names = ["--positive", "--positive-label"] if name == "positive_label" else []
    text = _FIELDS[name].metadata["help"]
    return typer.Option(*names, help=text, rich_help_panel="The procedure and the table")


def with_train_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's `options` parameter by a flag for each field."""

    def wrapper(**given: Any) -> None:
        chosen = {name: given.pop(name) for name in _FIELDS}
        with plain_errors():
            chosen |= {name: _number_or_word(chosen[name]) for name in PAGE}
            command(**given, options=TrainOptions(**chosen))

    own = [p for p in inspect.signature(command).parameters.values() if p.name != "options"]
    for name, field in _FIELDS.items():
        kind = Annotated[_TYPES.get(name, field.type), flag(name)]  # type: ignore[valid-type]
        keyword = inspect.Parameter.KEYWORD_ONLY
        own.append(inspect.Parameter(name, keyword, default=field.default, annotation=kind))
    wrapper.__name__, wrapper.__doc__ = command.__name__, command.__doc__
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in own}
    vars(wrapper)["__signature__"] = inspect.Signature(own)
    return wrapper


def _number_or_word(text: str) -> Any:
    """A setting that may also be auto or none. TrainOptions refuses anything else."""
    for kind in int, float:
        with suppress(ValueError):
            return kind(text)
    return None if text.lower() == "none" else text.lower()


def say(text: str) -> None:
    """Print, even where the terminal's encoding lacks a letter."""
    encoding = sys.stdout.encoding or "utf-8"
    write((text + "\n").replace("\n", os.linesep).encode(encoding, "backslashreplace"))


def write(data: bytes) -> None:
    """Put all of this on standard output, or raise. An unbuffered write may take only a part."""
    sys.stdout.flush()
    out, rest = getattr(sys.stdout.buffer, "raw", sys.stdout.buffer), memoryview(data)
    while rest:
        rest = rest[out.write(rest) or 0 :]


def show(evidence: "Evidence", format: str) -> None:
    """Print the evidence. JSON and HTML are plain ASCII, so any redirection keeps them whole."""
    if format == "html":
        from ..reports.evidence import evidence_page

        say(evidence_page(evidence).encode("ascii", "xmlcharrefreplace").decode())
    else:
        say(evidence.to_json() if format == "json" else repr(evidence))


def show_report(report: "Report", format: str) -> None:
    """Likewise for an audit's report."""
    if format == "html":
        from ..reports.audit import page

        say(page([report]).encode("ascii", "xmlcharrefreplace").decode())
    else:
        say(json.dumps(report.to_dict(), indent=2) if format == "json" else report.text())
