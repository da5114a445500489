"""What the compiled code needs and numba's Python lacks: records, and wide operations.

LLVM splits the vectors into whatever the processor has.
"""

from __future__ import annotations

from ctypes import Structure, sizeof
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype, types

from satlife.sat.native.machine import operation
from satlife.search.lookahead.layout import SIGNATURE, Half, Level, Step, Walk

_WORD, _HALF_WORD, _LANE = ir.IntType(64), ir.IntType(32), ir.IntType(16)
_WORDS = ir.VectorType(_WORD, SIGNATURE)
_LANES = ir.VectorType(_LANE, 4 * SIGNATURE)
_WORD_POINTER, _INT = types.CPointer(types.int64), types.int64


def _records(kind: type[Structure]) -> Any:
    size = sizeof(kind)
    pointer = ir.ArrayType(ir.IntType(8), size).as_pointer()
    return operation(from_dtype(np.dtype(kind)), _INT, _INT)(
        lambda b, address, index: b.inttoptr(b.add(address, b.mul(index, _WORD(size))), pointer)
    )


half_at, step_at, level_at, walk_at = map(_records, (Half, Step, Level, Walk))
lowest_bit = operation(_INT, _INT)(lambda b, word: b.cttz(word, ir.IntType(1)(1)))


def _signature(builder: Any, words: Any, index: Any) -> Any:
    return builder.load(builder.bitcast(builder.gep(words, [index]), _WORDS.as_pointer()), align=8)


@operation(_INT, _WORD_POINTER, _INT, _INT)
def lanes_meeting(builder: Any, words: Any, index: Any, word: Any) -> Any:
    """A bit for each 16-bit lane of the words from `index`: whether it meets that of `word`."""
    first = builder.insert_element(_WORDS(None), word, _WORD(0))
    each = builder.shuffle_vector(first, first, ir.VectorType(_HALF_WORD, SIGNATURE)(None))
    lanes = builder.bitcast(builder.and_(_signature(builder, words, index), each), _LANES)
    return builder.bitcast(builder.icmp_unsigned("!=", lanes, _LANES(None)), _WORD)


@operation(types.boolean, _WORD_POINTER, _INT, _INT)
def meet(builder: Any, words: Any, one: Any, other: Any) -> Any:
    """Whether the signatures at two indices have a bit in common."""
    return _has_a_bit(
        builder, builder.and_(_signature(builder, words, one), _signature(builder, words, other))
    )


@operation(types.boolean, _WORD_POINTER, _INT, _INT)
def move(builder: Any, words: Any, source: Any, target: Any) -> Any:
    """Copy a signature, and say whether it has a bit."""
    signature = _signature(builder, words, source)
    place = builder.bitcast(builder.gep(words, [target]), _WORDS.as_pointer())
    builder.store(signature, place, align=8)
    return _has_a_bit(builder, signature)


def _has_a_bit(builder: Any, signature: Any) -> Any:
    each = builder.bitcast(builder.icmp_unsigned("!=", signature, _WORDS(None)), _LANE)
    return builder.icmp_unsigned("!=", each, _LANE(0))
