"""`rfteach grade`."""

import secrets
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from .errors import plain_errors
from .lab import lessons

app = typer.Typer()
OUT = "The gradebook. The feedback pages go beside it, in a folder of its name and _feedback."
SEED = "Gives the same random cases as an earlier run. Without it, they are fresh."
JOBS = "How many notebooks to run at once. Without it, one for each core."


@app.command()
def grade(
    folder: Annotated[Path, typer.Argument(help="The notebooks, here or in folders below.")],
    out: Annotated[Path, typer.Option(help=OUT)] = Path("gradebook.csv"),
    force: Annotated[bool, typer.Option("--force", help="Replace an earlier gradebook.")] = False,
    seed: Annotated[int | None, typer.Option(min=0, help=SEED)] = None,
    timeout: Annotated[int, typer.Option(min=1, help="The most seconds for one exercise.")] = 30,
    jobs: Annotated[int | None, typer.Option(min=1, help=JOBS)] = None,
) -> None:
    """Mark a class's notebooks: a CSV gradebook, and a feedback page each.

    This runs the students' code, with your rights. It is no sandbox.
    """
    from ..exercises.grading import gradebook

    seed = 1 + secrets.randbelow(10**6) if seed is None else seed
    with plain_errors():
        pages = out.parent / f"{out.stem}_feedback"
        files = _notebooks(folder, out, pages)
        _make_room(out, pages, force)
        marked, course = {}, gradebook.course(lessons())
        results = gradebook.grade(files, course, seed, timeout, jobs)
        for file, rows in zip(files, results, strict=True):
            name = file.relative_to(folder).as_posix()
            marked[name] = rows
            statuses = Counter(row.result.status for row in rows)
            typer.echo(f"{typer.format_filename(name)}: {_counted(statuses)}", err=True)
        out.write_bytes(gradebook.as_csv(marked))
        for name, rows in marked.items():
            page = pages / f"{name}.html"
            try:
                page.parent.mkdir(parents=True, exist_ok=True)
                page.write_bytes(gradebook.as_page(Path(name).name, rows, seed))
            except OSError as error:  # such as a name that is too long
                typer.echo(f"No feedback page: {error}", err=True)
    statuses = Counter(row.result.status for rows in marked.values() for row in rows)
    typer.echo(f"Notebooks: {len(files)}. Exercises: {_counted(statuses)}. Seed: {seed}.")
    typer.echo(f"The gradebook is {out}, and the feedback is in {pages}")
    raise typer.Exit(1 if "not marked" in statuses else 0)


def _notebooks(folder: Path, out: Path, pages: Path) -> list[Path]:
    """The files to mark. Any other is named, since it may be somebody's work."""
    from ..exercises.grading.hand_in import files_in, is_notebook

    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder. Put the notebooks in one; unpack a zip file")
    notebooks = []
    for file in files_in(folder):
        if is_notebook(file):
            notebooks.append(file)
        elif file.resolve() != out.resolve() and pages.resolve() not in file.resolve().parents:
            typer.echo(f"Not a notebook, so left out: {typer.format_filename(file)}", err=True)
    if not notebooks:
        raise ValueError(f"There are no notebooks in {folder}")
    if out.resolve() in map(Path.resolve, notebooks):
        raise ValueError(f"--out names one of the notebooks: {out}")
    return notebooks


def _make_room(out: Path, pages: Path, force: bool) -> None:
    """Refuse before the marking, not after it."""
    if out.is_dir() or not out.parent.is_dir():
        raise ValueError(f"--out must name a file in a folder that exists, not {out}")
    if not force and (out.exists() or any(pages.glob("*"))):
        taken = out if out.exists() else pages
        raise ValueError(f"{taken} is there already. Give another --out, or --force to replace it")
    pages.mkdir(exist_ok=True)


def _counted(statuses: Counter[str]) -> str:
    return ", ".join(f"{count} {status}" for status, count in statuses.most_common())
