"""The look that all pictures share, and how they reach a notebook."""

import base64
import functools
import html
import io
from collections.abc import Callable, Sequence
from typing import Any, ParamSpec, TypeVar

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from PIL import Image

__all__ = ["panels"]

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442")
BLUE, ORANGE, GREEN, PINK, SKY, RED = COLOURS[:6]
INK, GREY, PALE = "#222222", "#777777", "#DDDDDD"
MARKERS = "o^sDvPX"

STYLE: dict[Any, Any] = {
    "font.size": 13,
    "axes.titlesize": 14,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.titley": 1.0,  # a fixed place, which spares measuring the ticks at each draw
    "axes.titlepad": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.formatter.useoffset": False,
    "grid.color": PALE,
    "lines.linewidth": 2.5,
    "legend.frameon": False,
    "legend.fontsize": 12,
    "text.parse_math": False,  # a column called $a_$ is text, not a formula
}

P = ParamSpec("P")
R = TypeVar("R")


def styled(function: Callable[P, R]) -> Callable[P, R]:
    """Run a function under the course's style, leaving the user's own settings alone."""

    @functools.wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R:
        with mpl.rc_context(STYLE):
            return function(*args, **kwargs)

    return wrapper


def colour(index: int) -> str:
    """The colour of the class, or series, at this position."""
    return COLOURS[index % len(COLOURS)]


def marker(index: int) -> str:
    """Its marker, so that colour is never the only sign."""
    return MARKERS[(index + index // len(COLOURS)) % len(MARKERS)]


class Picture(Figure):
    """A figure that shows itself in a notebook, with its alt text. pyplot never knows of it."""

    canvas: FigureCanvasAgg

    @property
    def alt(self) -> str:
        """What its panels show, in words."""
        return " ".join(text for ax in self.axes if (text := getattr(ax, "alt", "")))

    @styled
    def png(self) -> bytes:
        """Draw it all, and return the image."""
        self.canvas.draw()
        return self.snapshot(compression=6)

    def snapshot(self, compression: int) -> bytes:
        """Whatever is on the canvas now, as a PNG."""
        file = io.BytesIO()
        image = Image.fromarray(np.asarray(self.canvas.buffer_rgba())).convert("RGB")
        image.save(file, "png", compress_level=compression)
        return file.getvalue()

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return bundle(self.png(), self.alt, self.alt)

    def _ipython_display_(self) -> None:
        show(*self._repr_mimebundle_(), self.alt)


class Panel(Axes):
    """Axes that show their picture when they are the last line of a cell."""

    figure: Picture

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return self.figure._repr_mimebundle_()

    def _ipython_display_(self) -> None:
        self.figure._ipython_display_()


def bundle(png: bytes, text: str, alt: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """A picture and its words, as a notebook stores them."""
    data = {"image/png": base64.b64encode(png).decode(), "text/plain": text}
    return data, {"image/png": {"alt": alt}}


def unseen(alt: str) -> str:
    """A picture's description, as HTML that a screen reader reads and the eye does not see."""
    style = "position:absolute;width:1px;height:1px;margin:-1px;overflow:hidden"
    return f'<p class="rfteach-description" style="{style}">{html.escape(alt)}</p>'


def show(data: dict[str, Any], metadata: dict[str, Any], alt: str, more_html: str = "") -> None:
    """Display a bundle and then its description, since JupyterLab drops an image's alt text."""
    from IPython.display import display

    display(data, metadata=metadata, raw=True)
    words = {"text/html": unseen(alt) + more_html, "text/plain": ""}
    display(words, metadata={"description": True}, raw=True)


@styled
def panels(
    count: int = 2, size: tuple[float, float] = (10, 4), widths: Sequence[float] | None = None
) -> list[Axes]:
    """A list of `count` axes, side by side in a new picture.

    `size` is its width and height in inches, at 100 dots each. `widths` are the panels'
    proportions.
    """
    picture = Picture(figsize=size, dpi=100, layout="constrained", facecolor="white")
    FigureCanvasAgg(picture)
    grid = picture.add_gridspec(1, count, width_ratios=widths)
    return [picture.add_subplot(grid[0, i], axes_class=Panel) for i in range(count)]


def panel(ax: Axes | None, size: tuple[float, float] = (7, 4)) -> Axes:
    """The axes given, or those of a new picture."""
    return panels(1, size)[0] if ax is None else ax


def described(ax: Axes, alt: str) -> Axes:
    """Give a panel its alt text: what it shows, with the number that matters."""
    vars(ax)["alt"] = alt
    return ax
