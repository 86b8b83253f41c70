"""Ops that print a value, in few enough instructions for a compiler to be quick about them."""

from __future__ import annotations

from collections.abc import Sequence

from ..dialects import arith, memref, scf, tensor, vector
from ..dialects._sizes import ranked
from ..ir import Block, Value
from ..types.scalars import IntegerType, i32
from ..types.shaped import MemRefType, VectorType


def add_print(block: Block, value: Value, one: Value) -> None:
    """Print the dynamic sizes and the elements. `one` is an index that no fold sees through, so the loop stays one."""
    held = value.type
    if isinstance(held, VectorType):
        if isinstance(held.element_type, IntegerType) and held.element_type.width < 32:
            value = block.add(arith.ExtUIOp(value, held.builder().set_element_type(i32).build())).result
        block.add(vector.PrintOp(value))
        return
    on_buffer, shape = isinstance(held, MemRefType), ranked(value).shape
    zero, count, sizes = arith.constant(block, 0), one, dict[int, Value]()
    for dim, size in enumerate(shape):
        if not isinstance(size, int):
            measure = memref.DimOp if on_buffer else tensor.DimOp
            sizes[dim] = block.add(measure(value, arith.constant(block, dim))).result
            block.add(vector.PrintOp(sizes[dim]))
        elif size != 1:
            sizes[dim] = arith.constant(block, size)
    for extent in sizes.values():
        count = block.add(arith.MulIOp(count, extent)).result

    def body(inner: Block, rest: Value, _: Sequence[Value]) -> list[Value]:
        at = [zero] * len(shape)
        for dim, extent in reversed(sizes.items()):
            at[dim] = inner.add(arith.RemUIOp(rest, extent)).result
            rest = inner.add(arith.DivUIOp(rest, extent)).result
        inner.add(vector.PrintOp(inner.add((memref.LoadOp if on_buffer else tensor.ExtractOp)(value, at)).result))
        return []

    scf.for_loop(block, zero, count, one, [], body)
