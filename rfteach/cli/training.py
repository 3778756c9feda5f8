"""`rfteach train` and `rfteach predict`. The run queue's commands are mounted here too."""

import sys
import warnings
from pathlib import Path
from typing import Annotated

import typer

from ..training.options import TrainOptions
from ..training.runs import DATABASE, RunQueue
from . import runs
from .errors import plain_errors
from .flags import File, Form, Format, Jobs, Target, flag, show, with_train_options, write

app = typer.Typer()
app.add_typer(runs.app)


@app.command()
@with_train_options
def train(
    file: File,
    target: Target,
    options: TrainOptions,
    out: Annotated[Path | None, typer.Option(help="Save the model to this file.")] = None,
    format: Format = Form.text,
    jobs: Jobs = -1,
) -> None:
    """Train a forest on a table and print the evidence."""
    from ..training import model_file, procedure

    if out:
        model_file.check_destination(out)
    typer.echo(f"Training on {file.name}", err=True)
    model = procedure.train(file, target, options, n_jobs=jobs, verbose=sys.stderr.isatty())
    if out:
        model.save(out)
    typer.echo(f"Saved the model to {out}" if out else "To keep the model, add --out", err=True)
    show(model.evidence, format)


@app.command()
def predict(
    model: Annotated[str, typer.Argument(help="A model file, or the id of a run.")],
    file: File,
    db: Annotated[Path | None, typer.Option(help="The database that holds the run.")] = None,
    decimal: Annotated[str | None, flag("decimal")] = None,
    encoding: Annotated[str | None, flag("encoding")] = None,
    sheet: Annotated[str | None, flag("sheet")] = None,
    date_order: Annotated[str | None, flag("date_order")] = None,
    with_columns: Annotated[
        bool, typer.Option("--with-columns", help="Put the table's own cells before the answers.")
    ] = False,
) -> None:
    """Write a prediction for each row of a table, in order, as CSV on standard output."""
    from ..tables.writing import to_csv
    from ..training.model import load

    with plain_errors(), warnings.catch_warnings(record=True) as notices:
        warnings.simplefilter("always", UserWarning)
        is_run = model.isdecimal() and (db or not Path(model).is_file())
        recalled = RunQueue(db or DATABASE).recall(int(model)) if is_run else load(model)
        result = recalled.predict(
            file,
            decimal=decimal,
            encoding=encoding,
            sheet=sheet,
            date_order=date_order,
            with_columns=with_columns,
        )
    for notice in notices:
        typer.echo(f"Warning: {notice.message}", err=True)
    with plain_errors():
        write(to_csv(result))
