"""What the notebooks use: a folder for each, under its name.

A folder holds `plots.py`, `explorers.py` and `exercises.py`, or those of them that it needs.
Beside the folders are the explorer's shell, the checker and the held-out rows that they share.
"""

import importlib
import pkgutil
from collections.abc import Callable, Iterable, Iterator
from importlib.util import find_spec
from types import ModuleType
from typing import Any


def modules(kind: str) -> Iterator[ModuleType]:
    """Each lesson's module of this name, imported only when it is reached."""
    for lesson in pkgutil.iter_modules(__path__, f"{__name__}."):
        if lesson.ispkg and find_spec(f"{lesson.name}.{kind}"):
            yield importlib.import_module(f"{lesson.name}.{kind}")


def index(
    owner: str, sources: Callable[[], Iterable[ModuleType]]
) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """`__getattr__` and `__dir__` for a module that offers what its sources list in `__all__`."""

    def names() -> list[str]:
        return sorted(name for source in sources() for name in getattr(source, "__all__", ()))

    def find(name: str) -> Any:
        if name == "__all__":
            return names()
        for source in () if name.startswith("_") else sources():
            if name in getattr(source, "__all__", ()):
                return getattr(source, name)
        raise AttributeError(f"module {owner!r} has no attribute {name!r}")

    return find, names
