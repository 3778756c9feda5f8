"""A recorded explorer as HTML, which `player.js` brings to life."""

from pathlib import Path
from typing import Any

import jinja2

HERE = Path(__file__).parent
ASSETS = HERE / "player.js", HERE / "player.css"
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(HERE), autoescape=True, trim_blocks=True, lstrip_blocks=True
)


def beside_player(cell: Any) -> list[Any]:
    """A cell's stored outputs, less the last picture, which is the still of its explorer."""
    outputs = shown_outputs(cell)
    stills = [i for i, output in enumerate(outputs) if "image/png" in output.get("data", {})]
    return outputs[: stills[-1]] if stills else outputs


def shown_outputs(cell: Any) -> list[Any]:
    """A cell's stored outputs, less the pictures' descriptions, which a page gives as alt text."""
    outputs = cell.get("outputs", ())
    return [output for output in outputs if not output.get("metadata", {}).get("description")]


def player(recording: dict[str, Any], frames_url: str, notebook_url: str) -> str:
    """The controls, picture and sentence. `frames_url` is the folder that has the pictures."""
    return _TEMPLATES.get_template("player.html").render(
        **recording,
        frames_url=frames_url,
        notebook_url=notebook_url,
        longest=max((frame["sentence"] for frame in recording["frames"]), key=len),
    )
