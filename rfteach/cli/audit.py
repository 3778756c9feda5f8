"""`rfteach audit`."""

import json
import sys
import time
from collections.abc import Iterable
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from .errors import plain_errors
from .flags import Form, Format

app = typer.Typer()
SUBJECT = (
    "rfteach (the default), sklearn, r, or module:object naming any estimator, its class or a"
    " Subject. Repeat it for a table side by side."
)
EXPECT = 'A TOML file of declared departures, with lines such as J24 = "the reason".'
STRICT = "Also fail on a check that could not run."
PATIENCE = 5  # seconds, after which a log that can show no bar gets a line for each F claim


@app.command()
def audit(
    ids: Annotated[list[str] | None, typer.Argument(help="Claims, such as G05 J26.")] = None,
    subject: Annotated[list[str] | None, typer.Option(help=SUBJECT)] = None,
    format: Format = Form.text,
    out: Annotated[Path | None, typer.Option(help="Write the report to this file.")] = None,
    seed: Annotated[int, typer.Option(help="The seed of the experiments.")] = 1,
    expect: Annotated[Path | None, typer.Option(help=EXPECT)] = None,
    strict: Annotated[bool, typer.Option("--strict", help=STRICT)] = False,
) -> None:
    """Check what the documents claim. Exits 1 if a forest fails a check, or a check crashes."""
    from ..audit import compare, run

    subjects = subject or ["rfteach"]
    if any(":" in name for name in subjects):
        sys.path.append(str(Path.cwd()))  # where a user's own module is likely to be
    with plain_errors():
        if out and (out.is_dir() or not out.parent.is_dir()):
            raise ValueError(f"--out must name a file in a folder that exists, not {out}")
        if expect and len(subjects) > 1:
            raise ValueError("--expect declares one forest's departures, so give one --subject")
        with redirect_stdout(sys.stderr):  # what a subject prints must stay out of the report
            if len(subjects) == 1:
                result: Any = run(
                    ids or None, subjects[0], seed, _progress, expect=expect, strict=strict
                )
            else:
                result = compare(subjects, ids or None, seed, _progress, strict=strict)
        reports = getattr(result, "reports", [result])
        if format == "html":
            from ..reports.audit import page

            text = page(reports)
        else:
            text = result.text() if format == "text" else json.dumps(result.to_dict(), indent=2)
        if out:
            out.write_text(text + "\n", encoding="utf-8")
        else:
            typer.echo(text.encode() if format == "html" else _printable(text))  # HTML is UTF-8
    raise typer.Exit(1 if any(report.failures for report in reports) else 0)


def _printable(text: str) -> str:
    """The text in what standard output can encode, which on Windows may be an old code page."""
    encoding = sys.stdout.encoding or "utf-8"
    try:
        text.encode(encoding)
    except UnicodeEncodeError:
        return text.replace("×", "x").encode(encoding, "backslashreplace").decode(encoding)
    return text


def _progress(claims: list[Any]) -> Iterable[Any]:
    from rich.console import Console
    from rich.progress import track

    from ..audit.documents import ANY_FOREST

    console = Console(stderr=True)
    if console.is_terminal:
        yield from track(claims, "Checking claims", console=console, transient=True)
        return
    start = time.monotonic()
    for number, claim in enumerate(claims, 1):
        if claim.source == ANY_FOREST and time.monotonic() - start > PATIENCE:
            typer.echo(f"Checking {claim.id}, {number} of {len(claims)}", err=True)
        yield claim
