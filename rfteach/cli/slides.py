"""`rfteach slides`: write the lessons as decks that need no kernel and no network."""

from pathlib import Path
from typing import Annotated

import typer

from .errors import plain_errors
from .lab import lessons

app = typer.Typer()
FRAMES = 200


@app.command()
def slides(
    folder: Annotated[Path, typer.Argument(help="The decks go in its subfolder, slides.")] = Path(
        "rfteach-course"
    ),
    lesson: Annotated[
        list[str] | None,
        typer.Option(help="Only the lessons whose names start so, such as 03. May be repeated."),
    ] = None,
    frames: Annotated[
        int, typer.Option(min=1, help="About how many settings of each explorer to record.")
    ] = FRAMES,
) -> None:
    """Write a deck for each lesson, which opens in any browser with no Python and no network.

    The decks are made from the notebooks in the folder, or from the course if it has none.
    No notebook is changed. The code that its explorers need is run, to record them.
    """
    from ..slides.folder import write_decks

    with plain_errors():
        if folder.is_file():
            raise ValueError(f"{folder} is a file; give its folder, and name it with --lesson")
        own = sorted(folder.glob("[!.]*.ipynb"))
        notebooks, starts = own or lessons(), tuple(lesson or ())
        for start in starts:
            if not any(path.name.startswith(start) for path in notebooks):
                raise ValueError(f"no lesson's name starts with {start!r}")
        only = [path for path in notebooks if path.name.startswith(starts)]
        typer.echo(f"Making decks from {f'the notebooks in {folder}' if own else 'the course'}.")
        write_decks(notebooks, folder / "slides", frames, only, typer.echo)
    typer.echo(f"Open {folder / 'slides/index.html'}. To take the decks away, copy that folder.")
