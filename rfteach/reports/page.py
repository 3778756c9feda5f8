"""What the reports share: `page.html`, which they extend, and pictures held inside the page."""

import base64
import io
import warnings
from pathlib import Path
from typing import Any

import matplotlib as mpl
from jinja2 import Environment, FileSystemLoader

from ..plots.style import Picture, styled

_TEMPLATES = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)


def render(template: str, **values: Any) -> str:
    """Fill in one of this folder's templates. All text is escaped."""
    return _TEMPLATES.get_template(template).render(values)


@styled
def embedded(picture: Picture) -> str:
    """The picture as an address that holds it, in SVG.

    Its text stays text, for the browser has fonts for scripts that matplotlib lacks.
    """
    file = io.BytesIO()
    with mpl.rc_context({"svg.fonttype": "none", "svg.hashsalt": ""}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        picture.savefig(file, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(file.getvalue()).decode()
