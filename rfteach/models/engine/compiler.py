"""How the engine is compiled, and the few processor instructions that numba has no name for.

Each `intrinsic` can be taken on trust: its docstring says all that it does.
"""

from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir  # type: ignore[import-untyped]
from numba.extending import intrinsic

# A kernel allocates nothing, so it needs no reference counts (`_nrt`), which cost more than
# the work itself in a small node. "numpy" errors spare each division a test for zero.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
FEW = 64  # so few numbers can all be compared with one at once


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
def count_ones(_: Any, word: Any) -> Any:
    """How many bits of a word are set."""
    return word(word), lambda context, builder, signature, args: builder.ctpop(args[0])


@intrinsic
def lowest_one(_: Any, word: Any) -> Any:
    """The position of a word's lowest set bit."""
    no = ir.IntType(1)(0)
    return word(word), lambda context, builder, signature, args: builder.cttz(args[0], no)


@intrinsic
def count_smaller(_: Any, numbers: Any, number: Any) -> Any:
    """`(numbers[:FEW] < number).sum()`, for 32-bit numbers below 2**31."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        lane = ir.IntType(32)
        lanes = ir.VectorType(lane, FEW)
        start = context.make_array(signature.args[0])(context, builder, args[0]).data
        row = builder.load(builder.bitcast(start, lanes.as_pointer()), align=4)
        copies = builder.insert_element(lanes(None), args[1], lane(0))
        copies = builder.shuffle_vector(copies, copies, lanes(None))
        return builder.ctpop(
            builder.bitcast(builder.icmp_signed("<", row, copies), ir.IntType(FEW))
        )

    return numba.int64(numbers, numba.uint32), emit


@intrinsic
def rarely(_: Any, condition: Any) -> Any:
    """The condition itself, with a hint to jump over what it guards instead of computing it."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bit = args[0].type
        kind = ir.FunctionType(bit, [bit, bit])
        return builder.call(
            builder.module.declare_intrinsic("llvm.expect", [bit], kind), [args[0], bit(0)]
        )

    return condition(condition), emit
