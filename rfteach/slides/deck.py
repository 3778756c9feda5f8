"""One lesson's deck, as a page."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import jinja2
from bs4 import BeautifulSoup

from ..explore.player import beside_player, player, shown_outputs
from . import marks, markup

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
)


def title(notebook: Any, path: Path) -> str:
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    heading = re.search(r"^# (.+)", prose, re.MULTILINE)
    return heading[1] if heading else path.stem


def deck(
    notebook: Any,
    path: Path,
    recordings: Mapping[int, dict[str, Any]],
    decks: Mapping[str, str],
) -> str:
    """The page for the notebook at `path`. `decks` has the title of each deck, by name."""

    def blocks(index: int) -> list[str]:
        cell = notebook.cells[index]
        if cell.cell_type == "markdown":
            prose = _linked(markup.markdown(cell, path.parent), decks)
            return [f'<div class="prose">{prose}</div>']
        if marks.is_exercise(cell):  # its output only says that it is not yet attempted
            return [markup.code(cell)]
        shown = [markup.code(cell)] if marks.tagged(cell, "show-code") else []
        if index not in recordings:
            return [*shown, *filter(None, map(markup.output, shown_outputs(cell)))]
        printed = map(markup.output, beside_player(cell))
        urls = f"frames/{quote(path.stem)}", f"notebooks/{quote(path.name)}"
        return [*shown, *filter(None, printed), player(recordings[index], *urls)]

    slides = [
        {
            "blocks": [(step, block) for i, step in slide.steps.items() for block in blocks(i)],
            "notes": [block for i in slide.notes for block in blocks(i)],
        }
        for slide in marks.slides(notebook)
    ]
    leads_on = [i for i, cell in enumerate(notebook.cells) if marks.tagged(cell, "next")]
    following = min((name for name in decks if name > path.stem), default=None)
    return TEMPLATES.get_template("deck.html").render(
        title=title(notebook, path),
        slides=[slide for slide in slides if slide["blocks"]],
        ending=[block for i in leads_on for block in blocks(i)],
        following=following and (following, decks[following]),
    )


def _linked(prose: str, decks: Collection[str]) -> str:
    """A link to a lesson leads to its deck, and is plain text where there is none."""
    page = BeautifulSoup(prose, "html.parser")
    for link in page.select("a[href]"):
        if lesson := re.fullmatch(r"([^:/]+)\.ipynb(#.*)?", str(link["href"])):
            if unquote(lesson[1]) in decks:
                link["href"] = f"{lesson[1]}.html"
            else:
                link.unwrap()
    return str(page)
