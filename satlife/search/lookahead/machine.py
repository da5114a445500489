"""What the compiled code needs and numba's Python lacks: plain memory, and wide operations.

LLVM splits the vectors into whatever the processor has.
"""

from __future__ import annotations

from collections.abc import Callable
from ctypes import Structure, sizeof
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import from_dtype, njit, types
from numba.extending import intrinsic

from satlife.search.lookahead.layout import SIGNATURE, Half, Level, Step, Walk

_WORD, _HALF_WORD, _LANE = ir.IntType(64), ir.IntType(32), ir.IntType(16)
_WORDS = ir.VectorType(_WORD, SIGNATURE)
_LANES = ir.VectorType(_LANE, 4 * SIGNATURE)
_WORD_POINTER, _INT = types.CPointer(types.int64), types.int64

Function = TypeVar("Function")


def compiled(function: Function) -> Function:
    options = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, njit(**options)(function))


def _operation(result: Any, *arguments: Any) -> Callable[[Any], Any]:
    """Make a function of LLVM's builder and values into one that compiled code can call."""

    def define(emit: Any) -> Any:
        typed = result(*arguments), lambda _, builder, __, values: emit(builder, *values)
        by_count = (
            lambda _, a: typed,
            lambda _, a, b: typed,
            lambda _, a, b, c: typed,
        )
        return intrinsic(by_count[len(arguments) - 1])

    return define


def _array(kind: Any) -> Any:
    pointer = ir.IntType(kind.bitwidth).as_pointer()
    return _operation(types.CPointer(kind), _INT)(lambda b, address: b.inttoptr(address, pointer))


def _records(kind: type[Structure]) -> Any:
    size = sizeof(kind)
    pointer = ir.ArrayType(ir.IntType(8), size).as_pointer()
    return _operation(from_dtype(np.dtype(kind)), _INT, _INT)(
        lambda b, address, index: b.inttoptr(b.add(address, b.mul(index, _WORD(size))), pointer)
    )


uint8s, uint16s = _array(types.uint8), _array(types.uint16)
int32s, int64s = _array(types.int32), _array(types.int64)
half_at, step_at, level_at, walk_at = map(_records, (Half, Step, Level, Walk))
lowest_bit = _operation(_INT, _INT)(lambda b, word: b.cttz(word, ir.IntType(1)(1)))


def _signature(builder: Any, words: Any, index: Any) -> Any:
    return builder.load(builder.bitcast(builder.gep(words, [index]), _WORDS.as_pointer()), align=8)


@_operation(_INT, _WORD_POINTER, _INT, _INT)
def lanes_meeting(builder: Any, words: Any, index: Any, word: Any) -> Any:
    """A bit for each 16-bit lane of the words from `index`: whether it meets that of `word`."""
    first = builder.insert_element(_WORDS(None), word, _WORD(0))
    each = builder.shuffle_vector(first, first, ir.VectorType(_HALF_WORD, SIGNATURE)(None))
    lanes = builder.bitcast(builder.and_(_signature(builder, words, index), each), _LANES)
    return builder.bitcast(builder.icmp_unsigned("!=", lanes, _LANES(None)), _WORD)


@_operation(types.boolean, _WORD_POINTER, _INT, _INT)
def meet(builder: Any, words: Any, one: Any, other: Any) -> Any:
    """Whether the signatures at two indices have a bit in common."""
    both = builder.and_(_signature(builder, words, one), _signature(builder, words, other))
    each = builder.bitcast(builder.icmp_unsigned("!=", both, _WORDS(None)), _LANE)
    return builder.icmp_unsigned("!=", each, _LANE(0))
