"""How the engine is compiled, and the few processor instructions that numba has no name for.

Each `intrinsic` can be taken on trust: its docstring says all that it does.
"""

import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import event
from numba.extending import intrinsic

# A kernel allocates nothing, so it needs no reference counts (`_nrt`), which cost more than
# the work itself in a small node. "numpy" errors spare each division a test for zero.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


# numba's cache watches only a kernel's own file, so its name must stand for the whole engine.
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_EDITION = hashlib.sha256(_SOURCES).hexdigest()[:8]


class _Notice(event.Listener):
    """Explains the pause, when numba finds no machine code on disk."""

    def on_start(self, compiling: Any) -> None:
        if compiling.data["dispatcher"].py_func.__qualname__ == f"grow_{_EDITION}":
            print("rfteach is compiling its engine. Only this first fit is slow.", file=sys.stderr)

    def on_end(self, compiling: Any) -> None:
        pass


event.register("numba:compile", _Notice())


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, and keep the result on disk if there is anywhere to write."""
    function.__qualname__ += f"_{_EDITION}"
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:
        return numba.njit(**_OPTIONS)(function)


def part(function: Callable[..., Any]) -> Any:
    """A piece of a kernel: compiled into its caller, so that calling it costs nothing."""
    return numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)


def large_part(function: Callable[..., Any]) -> Any:
    """A large part with one caller. It is pasted in, as compiling it twice would take seconds."""
    return numba.njit(inline="always", **_OPTIONS)(function)


def read_only(array: np.ndarray) -> np.ndarray:
    """A read-only view. numba would compile again for each mix of writable and read-only."""
    view = np.ascontiguousarray(array).view()
    view.flags.writeable = False
    return view


@intrinsic
def count_ones(_: Any, word: Any) -> Any:
    """How many bits of a word are set."""
    return word(word), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def lowest_one(_: Any, word: Any) -> Any:
    """The position of a word's lowest set bit."""
    no = ir.IntType(1)(0)
    return word(word), lambda context, builder, signature, args: builder.cttz(args[0], no)
