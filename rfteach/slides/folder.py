"""Write a folder of decks, with all that they need beside them."""

import shutil
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import nbformat
from joblib import Parallel, cpu_count, delayed

from ..explore import player
from ..explore.recorder import Recording, record_lesson
from ..reports.maths_font import write_maths_font
from . import marks
from .deck import TEMPLATES, deck, title

HERE = Path(__file__).parent
REVEAL_FILES = "dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", "LICENSE"
MOST_WORKERS = 4  # each holds the libraries and a lesson's data


def write_decks(
    lessons: Sequence[Path],
    folder: Path,
    frames: int,
    only: Sequence[Path] = (),
    say: Callable[[str], None] = print,
) -> dict[Path, dict[int, Recording]]:
    """Write a deck for each of the `lessons`, or `only` some, and return their recordings.

    Each explorer gets about `frames` pictures. `say` is told of the progress.
    """
    notebooks = {path: _read(path) for path in only or lessons}
    for path, notebook in list(notebooks.items()):
        if not any(marks.mark(cell) in ("slide", "subslide") for cell in notebook.cells):
            say(f"{path.name} has no cell marked as a slide, so it gets no deck.")
            del notebooks[path]
    if not notebooks:
        raise ValueError("no notebook has a cell marked as a slide")
    _copy_assets(folder)
    earlier = [p for p in lessons if p not in notebooks and (folder / f"{p.stem}.html").exists()]
    every = notebooks | {path: _read(path) for path in earlier}
    decks = {path.stem: title(every[path], path) for path in sorted(every)}

    say(f"Recording each explorer at about {frames} settings. The whole course takes minutes.")
    workers = min(cpu_count(), MOST_WORKERS, len(notebooks))
    jobs = (delayed(_record)(path, folder, frames) for path in notebooks)
    recorded = {}
    for path, recordings in Parallel(workers, return_as="generator_unordered", batch_size=1)(jobs):
        recorded[path] = recordings
        try:
            page = deck(notebooks[path], path, recordings, decks)
        except ValueError as error:
            raise ValueError(f"{path.name}: {error}") from error
        (folder / f"{path.stem}.html").write_text(page, "utf-8")
        shutil.copyfile(path, folder / "notebooks" / path.name)
        count = sum(len(recording["frames"]) for recording in recordings.values())
        say(f"[{len(recorded)}/{len(notebooks)}] {path.stem}: {count} recorded")
    index = TEMPLATES.get_template("index.html").render(decks=decks)
    (folder / "index.html").write_text(index, "utf-8")
    return recorded


def _record(path: Path, folder: Path, frames: int) -> tuple[Path, dict[int, Recording]]:
    return path, record_lesson(path, folder / "frames" / path.stem, frames)


def _read(path: Path) -> Any:
    try:
        return nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path.name} cannot be read as a notebook") from error


def _copy_assets(folder: Path) -> None:
    assets = folder / "assets"
    if folder.is_dir() and any(folder.iterdir()) and not (assets / "deck.js").exists():
        raise ValueError(f"{folder} holds files that are not these decks; move them away first")
    package = find_spec("sphinx_revealjs")  # found, but not imported, which would load Sphinx
    if package is None or package.origin is None:
        raise ValueError("decks need reveal.js: pip install sphinx-revealjs")
    (assets / "reveal").mkdir(parents=True, exist_ok=True)
    (folder / "notebooks").mkdir(exist_ok=True)
    for file in *player.ASSETS, *(HERE / name for name in ("deck.js", "fit.js", "deck.css")):
        shutil.copyfile(file, assets / file.name)
    write_maths_font(assets)
    for name in REVEAL_FILES:
        file = Path(package.origin).parent / "_static/revealjs" / name
        shutil.copyfile(file, assets / "reveal" / file.name)
