"""Choose the settings at which an explorer is recorded.

A setting gives each control a place: a position in the list of what that control offers.
"""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets

Setting = tuple[int, ...]
STRIDES = (1, 2, 3, 4, 5, 10, 20, 25, 50, 100, 200, 500, 1000, 2000, 5000)


@dataclass(frozen=True)
class Control:
    """What a widget offers: its `values`, their `texts`, and the place where it starts."""

    name: str
    label: str
    kind: str  # slider, menu or switch
    values: Sequence[Any]
    texts: Sequence[str]
    start: int
    first_step: int = 0  # the lowest value, in steps from zero, so that strides give round values

    def place(self, value: Any) -> int:
        """Where a value from a cell's metadata is among the control's own."""
        for place, own in enumerate(self.values):
            if isinstance(own, float) and isinstance(value, int | float):
                if math.isclose(own, value, abs_tol=1e-9):
                    return place
            elif value == (list(own) if isinstance(own, tuple) else own):
                return place
        raise ValueError(
            f"named_settings has {value!r} for {self.name!r}, which that control does not offer"
        )

    def every(self, stride: int) -> set[int]:
        return set(range(-self.first_step % stride, len(self.values), stride))


def read_control(name: str, widget: widgets.Widget) -> Control:
    label = getattr(widget, "description", name)
    if isinstance(widget, widgets.Checkbox):
        return Control(name, label, "switch", [False, True], ["off", "on"], int(widget.value))
    if isinstance(widget, widgets.Dropdown | widgets.SelectionSlider):
        pairs = [o if isinstance(o, tuple) else (o, o) for o in widget.options]
        kind = "menu" if isinstance(widget, widgets.Dropdown) else "slider"
        values, texts = [value for _, value in pairs], [str(text) for text, _ in pairs]
        return Control(name, label, kind, values, texts, widget.index)
    if isinstance(widget, widgets.IntSlider | widgets.FloatSlider):
        low, high, step = widget.min, widget.max, widget.step
        steps = range(math.ceil(round((high - low) / step, 9)))
        values = sorted({round(low + i * step, 9) for i in steps} - {round(high, 9)} | {high})
        if not any(math.isclose(value, widget.value) for value in values):
            values = sorted([*values, widget.value])
        start = min(range(len(values)), key=lambda place: abs(values[place] - widget.value))
        texts = [f"{value:z,.9g}" for value in values]
        return Control(name, label, "slider", values, texts, start, round(low / step))
    raise ValueError(f"the control {name!r} is a {type(widget).__name__}, which cannot be recorded")


def settings(
    controls: Sequence[Control], named: Mapping[str, Sequence[Any]], frames: int
) -> list[Setting]:
    """About `frames` settings, the default first.

    However few are asked for, they hold the default, each control's ends, and every combination
    of the `named` values. They are a full grid wherever one with those values is small enough.
    """
    names = [control.name for control in controls]
    if not isinstance(named, Mapping) or not all(isinstance(v, list) for v in named.values()):
        raise ValueError('named_settings must look like {"control": [value, ...]}')
    if unknown := sorted(set(named) - set(names)):
        raise ValueError(f"named_settings has {unknown[0]!r}, but the controls are {names}")
    told = [{c.start, *map(c.place, named.get(c.name, ()))} for c in controls]
    needed = [places | _ends(c, frames) for c, places in zip(controls, told, strict=True)]
    default = tuple(control.start for control in controls)

    def moved(setting: Setting) -> int:
        return sum(place != start for place, start in zip(setting, default, strict=True))

    grid = sorted(itertools.product(*map(sorted, _refined(controls, needed, frames))), key=moved)
    kept = {*itertools.product(*told), *(setting for setting in grid if moved(setting) <= 1)}
    spare = [setting for setting in grid if setting not in kept][: max(0, frames - len(kept))]
    # In order, neighbours differ in one control, and the explorer can often keep its axes.
    return [default, *sorted({*kept, *spare} - {default})]


def _ends(control: Control, frames: int) -> set[int]:
    """A menu's entries have no order, so each counts as an end, if there is room."""
    count = len(control.values)
    return set(range(count)) if control.kind == "menu" and count <= frames else {0, count - 1}


def _refined(controls: Sequence[Control], needed: list[set[int]], frames: int) -> list[set[int]]:
    """Give more places to the control that has fewest, for as long as the grid has room."""
    places = list(needed)
    finer = [[c.every(stride) for stride in STRIDES] for c in controls]  # coarsest last
    while open_to_more := [i for i, ladder in enumerate(finer) if ladder]:
        i = min(open_to_more, key=lambda i: len(places[i]))
        trial = needed[i] | finer[i].pop()
        if math.prod(map(len, places)) // len(places[i]) * len(trial) <= frames:
            places[i] = max(places[i], trial, key=len)
    return places
