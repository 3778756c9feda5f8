"""Pictures. Each function draws on the Matplotlib axes `ax`, or makes its own, and returns them.

As the last line of a cell, new axes show their picture, with alt text. `panels` makes several side
by side. To save a picture, call `ax.figure.savefig`.

The modules here hold the style, and pictures that several lessons or the reports use. A picture
for one lesson is in that lesson's `plots.py`, and is offered here all the same.

Example:
    >>> left, right = rf.plots.panels()
    >>> rf.plots.bucket(["No", "No", "Yes"], ax=left).get_title("left")
    'Gini 0.444'
"""

import importlib
import pkgutil
from collections.abc import Iterator
from types import ModuleType

from .. import lessons


def _sources() -> Iterator[ModuleType]:
    for shared in pkgutil.iter_modules(__path__, f"{__name__}."):
        yield importlib.import_module(shared.name)
    yield from lessons.modules("plots")


__getattr__, __dir__ = lessons.index(__name__, _sources)
