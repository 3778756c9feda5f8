"""Drive an explorer's controls without a browser, for the tests and the benchmark."""

from typing import Any

import ipywidgets as widgets
import numpy as np


def values(control: widgets.Widget, most: int) -> list[Any]:
    """Up to `most` evenly spread values of a control, with both its ends. Text has none."""
    if isinstance(control, widgets.Checkbox):
        return [False, True]
    if hasattr(control, "min"):
        steps = round((control.max - control.min) / control.step)
        every = [control.min + i * control.step for i in range(steps)] + [control.max]
    else:
        every = [o[1] if isinstance(o, tuple) else o for o in getattr(control, "options", ())]
    return [every[round(i)] for i in np.linspace(0, len(every) - 1, min(most, len(every)))]


def ends(control: widgets.Widget) -> list[Any]:
    """Both ends of a slider, both states of a box, or every entry of a menu."""
    return values(control, most=1000 if isinstance(control, widgets.Dropdown) else 2)


def drive(explorer: Any) -> list[str]:
    """Take every control to its ends, and return the sentences. None may hold a "nan"."""
    seen = [explorer.sentence]
    for control in explorer.controls.values():
        for value in ends(control):
            control.value = value
            seen.append(explorer.sentence)
    assert not any("nan" in sentence for sentence in seen)
    return seen
