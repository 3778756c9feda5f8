"""Names that the lessons of 0.1.0 look for in `steps`, since learners hold copies of those."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def found_in(home: str, names: str) -> Callable[[str], Any]:
    """A module's `__getattr__`, which fetches these names from `rfteach.<home>` on first use."""

    def fetch(name: str) -> Any:
        if name not in names.split():
            raise AttributeError(f"No step is called {name!r}")
        return getattr(import_module(f"rfteach.{home}"), name)

    return fetch
