"""`rfteach audit`."""

import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from .errors import plain_errors

app = typer.Typer()


class Format(StrEnum):
    text = "text"
    json = "json"


@app.command()
def audit(
    ids: Annotated[list[str] | None, typer.Argument(help="Claims, such as G05 J26.")] = None,
    subject: Annotated[str, typer.Option(help="rfteach, sklearn, r or module:object.")] = "rfteach",
    format: Annotated[Format, typer.Option(help="The form of the report.")] = Format.text,
    out: Annotated[Path | None, typer.Option(help="Write the report to this file.")] = None,
    seed: Annotated[int, typer.Option(help="The seed of the experiments.")] = 1,
) -> None:
    """Check what the documents claim. Exits 1 if a behaviour differs or a check crashes."""
    from ..audit import run

    with plain_errors():
        report = run(ids or None, subject, seed)
        text = report.text() if format == "text" else json.dumps(report.to_dict(), indent=2)
        if out:
            out.write_text(text + "\n", encoding="utf-8")
        else:
            sys.stdout.write(text + "\n")
    raise typer.Exit(1 if report.failures else 0)
