"""`rfteach lab`: put the course in a folder and open it."""

import shutil
from pathlib import Path
from typing import Annotated

import typer

from .errors import plain_errors

app = typer.Typer()
PACKAGE = Path(__file__).parents[1]


def lessons() -> list[Path]:
    """The course: inside the package when installed from a wheel, beside it in a checkout."""
    folder = PACKAGE / "course" if (PACKAGE / "course").is_dir() else PACKAGE.parent / "notebooks"
    return sorted(folder.glob("*.ipynb"))


def copy_course(folder: Path) -> list[Path]:
    """Copy the lessons that the folder lacks, and return them. Those there are the learner's."""
    folder.mkdir(parents=True, exist_ok=True)
    files = [*lessons(), lessons()[0].with_name("rise.css")]
    absent = [file for file in files if not (folder / file.name).exists()]
    for file in absent:
        shutil.copyfile(file, folder / file.name)
    return [file for file in absent if file.suffix == ".ipynb"]


def compile_engine() -> None:
    """Fit and predict once, so that no lesson waits for the compiler."""
    from ..models.forest import ForestClassifier

    forest = ForestClassifier(1).fit([[0], [1]], [0, 1])
    forest.predict([[0]])
    forest.apply([[0]])


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(help="Where your copy goes.")] = Path("rfteach-course"),
    open_lab: Annotated[bool, typer.Option("--open/--no-open", help="Start JupyterLab.")] = True,
) -> None:
    """Copy the course into a folder, never over your work, and open it in JupyterLab.

    Any other option, such as --port=9000 or --no-browser, goes to JupyterLab.
    """
    options = list(context.args)
    if str(folder).startswith("-"):  # no folder was named, so JupyterLab's first option fell here
        folder, options = Path("rfteach-course"), [str(folder), *options]
    with plain_errors():
        copied = len(copy_course(folder))
    typer.echo(f"{folder}: {copied} lessons copied, {len(lessons()) - copied} left as they were.")
    typer.echo("Compiling the engine; only the first time is slow.")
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
        f"--ServerApp.tornado_settings={ ({'websocket_max_message_size': 2**30}) }",
        # A classroom may have no network, so ask nothing of one.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
