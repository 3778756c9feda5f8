"""The shell that every explorer shares: controls, one picture, one sentence."""

import html
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import ipywidgets as widgets
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from ..plots.style import Picture, bundle, show, styled, unseen

_LOOK = {
    "style": {"description_width": "initial"},
    "layout": {"width": "320px", "max_width": "100%"},
}
_VIEW = "application/vnd.jupyter.widget-view+json"
# A saved widget dies with its kernel, and JupyterLab then prints an error in its place. Only
# then has its output the class `jupyter-widgets`, by which these rules swap the error for advice.
# A live explorer keeps its own description up to date, so the stored one is then hidden.
_DEAD = ".jp-OutputArea-child:has(> .jupyter-widgets)"
_REOPENED = (
    '<p class="rfteach-reopened" style="display:none">To bring back this picture and its controls,'
    " choose <i>Run &gt; Run All Cells</i>.</p>"
    f"<style>{_DEAD}:has(+ * .rfteach-reopened) {{display: none}}"
    " .jp-OutputArea-child:has(.widget-vbox) + * .rfteach-description {display: none}"
    f" {_DEAD} + * .rfteach-reopened {{display: block !important}}</style>"
)


def slider(label: str, value: float, low: float, high: float, step: float = 1) -> widgets.Widget:
    """A slider over whole numbers, or over fractions if `step` is one."""
    kind = widgets.IntSlider if isinstance(step, int) else widgets.FloatSlider
    return kind(value, min=low, max=high, step=step, description=label, **_LOOK)


def stops(label: str, value: Any, options: Iterable[Any]) -> widgets.Widget:
    """A slider over a list of values, or of (text, value) pairs."""
    return widgets.SelectionSlider(options=list(options), value=value, description=label, **_LOOK)


def choice(label: str, value: Any, options: Iterable[Any]) -> widgets.Widget:
    """A menu of values, or of (text, value) pairs."""
    return widgets.Dropdown(options=list(options), value=value, description=label, **_LOOK)


def switch(label: str, value: bool = False) -> widgets.Widget:
    """A tick box."""
    return widgets.Checkbox(value, description=label, indent=False, **_LOOK)


class Explorer(widgets.VBox):
    """Calls `draw` with each control's value, by name, whenever one changes.

    `draw` plots onto the emptied panels and returns a sentence that states the result.
    Axes cost more to draw than data, so they are drawn again only when they change: keep
    limits, ticks and labels still, and a control answers about three times as fast.
    """

    def __init__(
        self, panels: Sequence[Axes], draw: Callable[..., str], **controls: widgets.Widget
    ) -> None:
        assert isinstance(panels[0].figure, Picture)
        self.picture, self.controls, self._draw = panels[0].figure, controls, draw
        self.image = widgets.Image(
            format="png", layout={"max_width": "100%", "align_self": "flex-start"}
        )
        self.sentence, self._caption = "", widgets.HTML()
        self._frame: object = None
        self._margins: object = None
        row = widgets.Box(list(controls.values()), layout={"flex_flow": "row wrap"})
        super().__init__([row, self.image, self._caption])
        self.refresh()
        for control in controls.values():
            control.observe(self.refresh, "value")

    @styled
    def refresh(self, _change: object = None) -> None:
        """Bring the picture and the sentence up to date with the controls."""
        for ax in self.picture.axes:
            _empty(ax)
        self.sentence = self._draw(**{name: c.value for name, c in self.controls.items()})
        self.image.value = self._render()
        text = html.escape(self.sentence)
        self._caption.value = (
            f'<p role="status" style="font-size:17px;line-height:1.4;margin:0">{text}</p>'
            + unseen(self.picture.alt)
        )

    def _render(self) -> bytes:
        canvas, axes = self.picture.canvas, self.picture.axes
        moving = [artist for ax in axes for artist in (*_contents(ax), *_titles(ax))]
        frame = [_frame(ax) for ax in axes]
        if frame != self._frame:
            margins = [_margins(ax) for ax in axes]
            if margins != self._margins:  # else the panels stay put while a slider moves
                self.picture.get_layout_engine().execute(self.picture)  # type: ignore[union-attr]
            shown = [artist for artist in moving if artist.get_visible()]
            for artist in shown:
                artist.set_visible(False)
            canvas.get_renderer().clear()
            for part in (self.picture.patch, *axes):
                self.picture.draw_artist(part)
            for artist in shown:
                artist.set_visible(True)
            self._background = canvas.copy_from_bbox(self.picture.bbox)
            self._frame, self._margins = frame, margins
        canvas.restore_region(self._background)
        for artist in sorted(moving, key=Artist.get_zorder):
            self.picture.draw_artist(artist)
        return self.picture.snapshot(compression=1)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        # The still picture serves where no kernel runs, and nbval checks the sentence.
        data, metadata = bundle(bytes(self.image.value), self.sentence, self.picture.alt)
        view = {"version_major": 2, "version_minor": 0, "model_id": self.model_id}
        return data | {_VIEW: view}, metadata

    def _ipython_display_(self, **_: Any) -> None:
        show(*self._repr_mimebundle_(), self.picture.alt, _REOPENED)


def _contents(ax: Axes) -> list[Artist]:
    legend = [ax.legend_] if ax.legend_ else []
    data = *ax.images, *ax.collections, *ax.patches, *ax.lines, *ax.texts, *ax.artists, *ax.tables
    return [*data, *legend]


def _titles(ax: Axes) -> Sequence[Artist]:
    return [child for child in ax.get_children() if type(child) is type(ax.title)][-3:]


def _empty(ax: Axes) -> None:
    """Remove the data and keep the axes, which `Axes.clear` would build again, slowly."""
    for artist in _contents(ax):
        artist.remove()
    ax.containers.clear()
    ax.set_title("")
    ax.set_prop_cycle(None)
    ax.relim()
    ax.autoscale()


def _ticks(ax: Axes) -> list[list[str]]:
    return [
        axis.get_major_formatter().format_ticks(list(axis.get_majorticklocs())) if ax.axison else []
        for axis in (ax.xaxis, ax.yaxis)
    ]


def _frame(ax: Axes) -> object:
    """All that decides how the empty axes look."""
    places = [list(axis.get_majorticklocs()) for axis in (ax.xaxis, ax.yaxis)]
    return ax.get_xlim(), ax.get_ylim(), ax.get_xlabel(), ax.get_ylabel(), places, _ticks(ax)


def _margins(ax: Axes) -> object:
    """All that decides how much room the axes need around them."""
    widest = max(map(len, _ticks(ax)[1]), default=0)
    return bool(ax.get_xlabel()), bool(ax.get_ylabel()), bool(ax.get_title("left")), widest
