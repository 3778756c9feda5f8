"""Drive an explorer's controls without a browser, for the tests and the benchmark."""

from typing import Any

import ipywidgets as widgets


def ends(control: widgets.Widget) -> list[Any]:
    """Both ends of a slider, both states of a box, or every entry of a menu. Text has none."""
    if isinstance(control, widgets.Checkbox):
        return [False, True]
    if hasattr(control, "min"):
        return [control.min, control.max]
    values = [o[1] if isinstance(o, tuple) else o for o in getattr(control, "options", ())]
    return [values[0], values[-1]] if isinstance(control, widgets.SelectionSlider) else values
