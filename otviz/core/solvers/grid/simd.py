"""A vector instruction for kernels. Numba unrolls a short loop of fixed length, but does not vectorize it."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

LANE_COUNT = 8


def _type_multiply_add(_context: Any, c: Any, k: Any, a: Any, i: Any, b: Any, j: Any) -> Any:
    if any(array != types.float32[::1] for array in (a, b, c)):
        return None

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector_pointer, pointers = ir.VectorType(ir.FloatType(), LANE_COUNT).as_pointer(), []
        for position in (0, 2, 4):
            array = context.make_array(signature.args[position])(context, builder, arguments[position])
            index = context.cast(builder, arguments[position + 1], signature.args[position + 1], types.intp)
            pointers.append(builder.bitcast(builder.gep(array.data, [index]), vector_pointer))
        total, left, right = (builder.load(pointer, align=4) for pointer in pointers)
        builder.store(builder.fadd(total, builder.fmul(left, right)), pointers[0], align=4)
        return context.get_dummy_value()

    return types.void(c, k, a, i, b, j), generate_code


multiply_add = intrinsic(_type_multiply_add)
"""`multiply_add(c, k, a, i, b, j)` is c[k + n] += a[i + n] * b[j + n] for n below `LANE_COUNT`, unchecked."""
