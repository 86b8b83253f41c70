"""Buffers may overlap, and then only the op's own order of points gives its values. The program checks when it runs."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from ...dialects import arith, memref
from ...dialects._casts import Conversion
from ...dialects._reshapes import Reshape
from ...dialects.memref.allocation import Allocation
from ...ir import ISOLATED, Builder, Value
from ...rewrite import add_folded
from ...types.dense import element_bytes
from ...types.scalars import i1
from ...types.shaped import MemRefType
from .nest import likely


def add_are_apart(b: Builder, output: Value, inputs: Sequence[Value]) -> Value:
    """Add the test that no element of the output is also another one, or lies among those of an input."""
    span = _Span(b, output)
    holds = [arith.constant(b, 1, i1), *span.is_ordered]
    for value in inputs:
        if isinstance(value.type, MemRefType) and not _are_known_apart(output, value):
            other = _Span(b, value)
            is_before = add_folded(b, arith.CmpIOp("ule", span.end, other.start))
            is_after = add_folded(b, arith.CmpIOp("ule", other.end, span.start))
            holds += [*other.is_forward, add_folded(b, arith.OrIOp(is_before, is_after))]
    return reduce(lambda left, right: add_folded(b, arith.AndIOp(right, left)), holds)


class _Span:
    """The addresses from a buffer's first element to past its last, which they are if no stride is negative."""

    def __init__(self, b: Builder, buffer: Value) -> None:
        whole = buffer.expect(MemRefType).type
        facts = b.add(memref.ExtractStridedMetadataOp(buffer))

        def known(stated: object, found: Value) -> Value:
            return arith.constant(b, stated) if isinstance(stated, int) else found

        def at_least(left: Value, right: Value) -> Value:
            return add_folded(b, arith.CmpIOp("sge", left, right))

        def address(offset: Value) -> Value:
            size = arith.constant(b, element_bytes(whole.element_type))
            return add_folded(b, arith.AddIOp(base, add_folded(b, arith.MulIOp(offset, size))))

        self.is_forward: list[Value] = []
        self.is_ordered: list[Value] = []
        """That each dim steps past all of those inside it."""
        one = length = arith.constant(b, 1)
        dims = [dim for dim in reversed(range(whole.rank)) if whole.shape[dim] != 1]
        if all(isinstance(whole.strides[dim], int) for dim in dims):
            dims.sort(key=lambda dim: likely(whole.strides[dim]))
        for dim in dims:
            size, stride = known(whole.shape[dim], facts.sizes[dim]), known(whole.strides[dim], facts.strides[dim])
            self.is_forward.append(at_least(stride, arith.constant(b, 0)))
            self.is_ordered.append(at_least(stride, length))
            reach = add_folded(b, arith.MulIOp(add_folded(b, arith.SubIOp(size, one)), stride))
            length = add_folded(b, arith.AddIOp(length, reach))
        base, offset = b.add(memref.ExtractAlignedPointerAsIndexOp(buffer)).result, known(whole.offset, facts.offset)
        self.start, self.end = address(offset), address(add_folded(b, arith.AddIOp(offset, length)))


def _are_known_apart(first: Value, second: Value) -> bool:
    """Whether one is a view of a new allocation, and the other of another, of a global or of a function's argument."""
    roots = {_root(first), _root(second)}
    new = [root for root in roots if isinstance(root.producer, Allocation)]
    old = [root for root in roots if isinstance(root.producer, memref.GetGlobalOp) or _is_argument(root)]
    return bool(new) and len(new) + len(old) == 2


def _root(view: Value) -> Value:
    seen = set()
    while view not in seen and isinstance(view.producer, memref.SubViewOp | Reshape | Conversion):
        seen.add(view)  # in code that never runs, ops may use each other in a circle
        view = view.producer.source
    return view


def _is_argument(value: Value) -> bool:
    owner = value.block.parent if value.producer is None and value.block else None
    return owner is not None and ISOLATED in owner.traits and value.block is owner.regions[0].blocks[0]
