"""The run queue: `rfteach submit`, `worker`, `runs` and `cancel`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from ..training.options import TrainOptions
from ..training.runs import DATABASE, RunQueue
from .errors import plain_errors
from .flags import File, Form, Format, Jobs, Target, say, show, with_train_options

app = typer.Typer()
Database = Annotated[Path, typer.Option(help="The file that holds the runs.")]


@app.command()
@with_train_options
def submit(file: File, target: Target, options: TrainOptions, db: Database = DATABASE) -> None:
    """Check a request, queue it with a copy of the table, and print its id. Nothing is trained."""
    typer.echo(RunQueue(db).submit(file, target, options))
    typer.echo("Queued. `rfteach worker` will train it.", err=True)


@app.command()
def worker(
    until_empty: Annotated[
        bool, typer.Option("--until-empty", help="Do not wait for more.")
    ] = False,
    db: Database = DATABASE,
    jobs: Jobs = -1,
) -> None:
    """Train queued runs, oldest first, until Ctrl-C."""
    typer.echo(f"Taking runs from {db}", err=True)
    with plain_errors():
        RunQueue(db).work(until_empty, lambda run: typer.echo(run, err=True), jobs)


@app.command()
def runs(
    id: Annotated[int | None, typer.Argument(help="Show this run in full.")] = None,
    db: Database = DATABASE,
    format: Format = Form.text,
) -> None:
    """List the runs, or show one with its evidence, data hash, options and versions."""
    with plain_errors():
        queue = RunQueue(db)
        run = None if id is None else queue.run(id)
        if format == "json":
            say(json.dumps(asdict(run) if run else list(map(asdict, queue.runs())), indent=2))
        elif format == "html":
            if not run or not run.evidence:
                raise ValueError("--format html needs the id of a run that succeeded")
            show(run.evidence, format)
        elif not run:
            say(repr(queue))
        else:
            say(f"{run}\nSubmitted: {run.submitted} UTC\nData hash: {run.data_hash}")
            say("Options: " + ", ".join(f"{k}={v!r}" for k, v in asdict(run.options).items()))
            if run.evidence:
                say("Versions: " + ", ".join(map(" ".join, run.evidence.versions.items())))
                say(f"\n{run.evidence}")


@app.command()
def cancel(id: Annotated[int, typer.Argument(help="The run.")], db: Database = DATABASE) -> None:
    """Withdraw a run that has not finished."""
    with plain_errors():
        RunQueue(db).cancel(id)
    typer.echo(f"Run {id} is cancelled.", err=True)
