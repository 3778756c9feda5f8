"""Say where someone's code crashed."""

import sysconfig
import traceback
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
LIBRARIES = [sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")]


def describe(error: BaseException) -> str:
    """The error on one line, with the file and line that its owner should look at."""
    what = " ".join(f"{type(error).__name__}: {error}".split())
    frames = _frames(error)
    if isinstance(error, SyntaxError) or not frames:  # its message has the place already
        return what
    culprit = max(reversed(frames), key=lambda frame: _nearness(frame.filename))
    return f"{what} ({_short(Path(culprit.filename))}, line {culprit.lineno})"


def _frames(error: BaseException) -> list[traceback.FrameSummary]:
    """The calls that led to any error that this one wraps, then those that led to this one."""
    wrapped = error.__cause__ or error.__context__
    return [*(_frames(wrapped) if wrapped else []), *traceback.extract_tb(error.__traceback__)]


def _nearness(file: str) -> int:
    """A user's code says more than a library's that it called, or than ours that called it."""
    path = Path(file)
    if path.is_relative_to(PACKAGE):
        return 1
    compiled = file.startswith("<frozen") or path.suffix in (".pyx", ".pxi")
    return 0 if compiled or any(map(path.is_relative_to, LIBRARIES)) else 2


def _short(path: Path) -> Path:
    root = PACKAGE.parent if path.is_relative_to(PACKAGE) else Path.cwd()
    return path.relative_to(root) if path.is_relative_to(root) else path
