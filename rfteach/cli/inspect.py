"""`rfteach inspect`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

from .errors import plain_errors
from .flags import Form, Format, Target, show_report

app = typer.Typer()
MODEL = "An rfteach model or a skops file; with --trust-pickle, a pickle or joblib file."
TRAIN = "The table that it learnt from, in the same order. For rfteach's own, the whole table."
TRUST = "Open a pickle, which can run any code. Only for a file from someone you trust."


@app.command()
def inspect(
    model: Annotated[Path, typer.Argument(help=MODEL)],
    train: Annotated[Path, typer.Option(help=TRAIN)],
    target: Target,
    test: Annotated[Path | None, typer.Option(help="The table that it was tested on.")] = None,
    card: Annotated[Path | None, typer.Option(help="A TOML file of statements about it.")] = None,
    trust_pickle: Annotated[bool, typer.Option("--trust-pickle", help=TRUST)] = False,
    format: Format = Form.text,
) -> None:
    """Check a fitted model against its tables and its card. Exits 1 if a check fails."""
    from .. import audit
    from ..audit.inspection.files import load_model

    if trust_pickle:
        sys.path.append(str(Path.cwd()))  # where the classes of a user's own model are likely to be
    with plain_errors():
        with redirect_stdout(sys.stderr):  # what a model prints must stay out of the report
            fitted = load_model(model, trust_pickle)
            report = audit.inspect(fitted, train, target, test, card)
        show_report(report, format)
    raise typer.Exit(1 if report.failures else 0)
