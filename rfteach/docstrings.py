"""Parameters' texts that are written once and shown in several places."""

import inspect
import re
import textwrap
from collections.abc import Callable, Mapping
from typing import TypeVar

C = TypeVar("C", bound=type)


def with_args(texts: Mapping[str, str]) -> Callable[[C], C]:
    """Give a class's docstring an Args section, with the text of each of its own parameters."""

    def decorate(cls: C) -> C:
        wrapper = textwrap.TextWrapper(92, initial_indent=" " * 4, subsequent_indent=" " * 8)
        args = [
            wrapper.fill(f"{name}: {texts[name]}") for name in inspect.signature(cls).parameters
        ]
        prose, *sections = re.split(r"\n\n(?=\w+:\n)", inspect.cleandoc(cls.__doc__ or ""))
        cls.__doc__ = "\n\n".join([prose, "\n".join(["Args:", *args]), *sections])
        return cls

    return decorate
