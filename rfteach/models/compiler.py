"""How the engine is compiled, and two processor instructions that numba has no name for."""

from collections.abc import Callable
from typing import Any

import numba
from numba.extending import intrinsic

# A kernel allocates nothing, so it needs no reference counts (`_nrt`), which cost more than
# the work itself in a small node. "numpy" errors spare each division a test for zero.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, and keep the result on disk if there is anywhere to write."""
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:
        return numba.njit(**_OPTIONS)(function)


def part(function: Callable[..., Any]) -> Any:
    """A piece of a kernel: compiled into its caller, so that calling it costs nothing."""
    return numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)


@intrinsic
def count_ones(context: Any, word: Any) -> Any:
    """How many bits of a word are set."""
    return word(word), lambda _, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def lowest_one(context: Any, word: Any) -> Any:
    """The position of a word's lowest set bit."""
    return word(word), lambda c, builder, signature, args: builder.cttz(
        args[0], c.get_constant(numba.boolean, False)
    )
