"""Show the package's real code inside a lesson."""

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import dataclass

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

# The ground goes on the <pre> itself, which a dark theme would otherwise paint black.
_FORMATTER = HtmlFormatter(
    noclasses=True, prestyles="color: #111; background-color: #f8f8f8; padding: 0.6em"
)


@dataclass(frozen=True, repr=False)
class Source:
    """Code that is coloured in a notebook and plain anywhere else."""

    text: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        coloured = highlight(self.text, PythonLexer(), _FORMATTER)
        # Only some releases of Pygments escape quotes, and a stored lesson must suit them all.
        return coloured.replace("&quot;", '"').replace("&#39;", "'").replace("&#x27;", "'")


def show_source(*functions: Callable[..., object]) -> Source:
    """The source of these `functions`, as an object that a notebook displays in colour."""
    texts = (inspect.getsource(getattr(function, "py_func", function)) for function in functions)
    return Source("\n\n".join(map(textwrap.dedent, texts)).rstrip())
