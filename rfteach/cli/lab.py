"""`rfteach lab`: put the course in a folder and open it."""

import filecmp
import hashlib
import json
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from .errors import plain_errors

app = typer.Typer()
PACKAGE = Path(__file__).parents[1]
LARGE_MESSAGES = {"websocket_max_message_size": 2**30}
DELIVERED = ".rfteach-lessons.json"  # the edition of each lesson that the folder was last given


def lessons() -> list[Path]:
    """The course: inside the package when installed from a wheel, beside it in a checkout."""
    folder = PACKAGE / "course" if (PACKAGE / "course").is_dir() else PACKAGE.parent / "notebooks"
    return sorted(folder.glob("*.ipynb"))


def edition(lesson: Path) -> str:
    """A fingerprint of a lesson's text and code."""
    cells = json.loads(lesson.read_bytes())["cells"]
    return hashlib.sha256("".join("".join(cell["source"]) for cell in cells).encode()).hexdigest()


def copy_course(folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy the lessons that the folder lacks, and put newer editions beside those that it has.

    Returns the files of each kind. A file that is there is the learner's, and is never changed.
    """
    folder.mkdir(parents=True, exist_ok=True)
    delivered, copied, newer = {}, [], []
    with suppress(OSError, ValueError, TypeError):  # a folder from 0.1.0 has no such record
        delivered = dict(json.loads((folder / DELIVERED).read_bytes()))
    for lesson in lessons():
        own = folder / lesson.name
        if not own.exists():
            copied.append(shutil.copyfile(lesson, own))
        elif delivered.get(lesson.name) != edition(lesson) and not filecmp.cmp(lesson, own):
            names = (f"{lesson.stem}_new{n if n > 1 else ''}.ipynb" for n in count(1))
            free = next(name for name in names if not (folder / name).exists())
            newer.append(shutil.copyfile(lesson, folder / free))
    editions = {lesson.name: edition(lesson) for lesson in lessons()}
    if editions != delivered:
        (folder / DELIVERED).write_text(json.dumps(editions, indent=1), "utf-8")
    return copied, newer


def compile_engine() -> None:
    """Fit and predict once, so that no lesson waits for the compiler."""
    import pandas as pd

    from ..models.forest import ForestClassifier, ForestRegressor

    X = pd.DataFrame({"text": list("abcd")})
    for forest in ForestClassifier(1), ForestRegressor(1):
        forest.fit(X, [0, 1, 0, 1]).predict(X)


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(help="Where your copy goes.")] = Path("rfteach-course"),
    open_lab: Annotated[bool, typer.Option("--open/--no-open", help="Start JupyterLab.")] = True,
) -> None:
    """Copy the course into a folder, never over your work, and open it in JupyterLab.

    A lesson that has changed since you got it is put beside your copy, ending in _new.
    Any other option, such as --port=9000 or --no-browser, goes to JupyterLab.
    """
    options = list(context.args)
    if str(folder).startswith("-"):  # no folder was named, so JupyterLab's first option fell here
        folder, options = Path("rfteach-course"), [str(folder), *options]
    with plain_errors():
        copied, newer = copy_course(folder)
    kept = len(lessons()) - len(copied)
    typer.echo(f"{folder}: {len(copied)} lessons copied, {kept} left as they were.")
    if newer:
        typer.echo("These newer editions are now beside your copies:")
        typer.echo("\n".join(f"  {lesson.name}" for lesson in newer))
    compile_engine()
    if open_lab:
        from jupyterlab.labapp import LabApp

        LabApp.launch_instance([*_lab_options(folder), *options])


def _lab_options(folder: Path) -> list[str]:
    return [
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.default_url=/lab/tree/{lessons()[0].name}",
        "--ServerApp.allow_root=True",  # for containers; the token and loopback stay as they are
        # Tornado drops a message over 10 MiB without a word, and an upload is one message.
        f"--ServerApp.tornado_settings={LARGE_MESSAGES}",
        # A classroom may have no network, so ask nothing of one.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
