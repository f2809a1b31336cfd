"""Eight numbers that compiled code adds and multiplies as one, in vector registers.

Numba does not vectorise a loop that looks its rows up by index, so this type spells the vector out to LLVM.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

LANES = 8
VECTOR = ir.VectorType(ir.DoubleType(), LANES)

instruction: Callable[..., Any] = intrinsic  # callers leave out the first parameter, which a type checker would miss


class Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(Lanes)
class LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, numba_type: Lanes) -> None:
        super().__init__(manager, numba_type, VECTOR)


def aligned_zeros(*shape: int) -> np.ndarray:
    """With lanes as its last axis, and placed so that no row of them straddles two cache lines."""
    size = math.prod(shape) * LANES
    room = np.zeros(size + LANES)
    return room[-(room.ctypes.data // room.itemsize) % LANES :][:size].reshape(*shape, LANES)


@instruction
def every_lane(_: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = VECTOR(ir.Undefined)
        for lane in range(LANES):
            vector = builder.insert_element(vector, arguments[0], ir.IntType(32)(lane))
        return vector

    return Lanes()(types.float64), generate


@instruction
def load(_: Any, array: Any, row: Any) -> Any:
    """From a contiguous array of floats, counting rows of `LANES` from its start. Nothing checks the bounds."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=8)

    return (Lanes()(array, types.intp), generate) if _is_contiguous(array) else None


@instruction
def store(_: Any, array: Any, row: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=8)
        return context.get_dummy_value()

    return (types.void(array, types.intp, Lanes()), generate) if _is_contiguous(array) else None


def _is_contiguous(array: Any) -> bool:
    return (array.layout, array.dtype) == ("C", types.float64)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    first = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    return builder.gep(builder.bitcast(first, VECTOR.as_pointer()), [arguments[1]])


def _define(operation: Callable[[Any, Any], Any], name: str) -> None:
    @instruction
    def apply(_: Any, a: Any, b: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return getattr(builder, name)(*arguments, flags=["contract"])

        return Lanes()(a, b), generate

    overload(operation)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == Lanes() else None)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
