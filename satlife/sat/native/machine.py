"""What compiled code needs and numba's Python lacks: plain memory, and operations of LLVM."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic

Function = TypeVar("Function")


def compiled(function: Function) -> Function:
    options = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, njit(**options)(function))


def operation(result: Any, *arguments: Any) -> Callable[[Any], Any]:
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
    return operation(types.CPointer(kind), types.int64)(
        lambda b, address: b.inttoptr(address, pointer)
    )


uint8s, uint16s = _array(types.uint8), _array(types.uint16)
int32s, int64s = _array(types.int32), _array(types.int64)
