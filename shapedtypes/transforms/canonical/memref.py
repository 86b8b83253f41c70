"""The canonical patterns of the memref dialect."""

from __future__ import annotations

from ...dialects import arith, memref
from ...dialects._casts import knows_as_much
from ...dialects._reshapes import Reshape
from ...ir import Value
from ...rewrite import NoMatch, Replacement, Rewriter, pattern
from ...types.shaped import MemRefType
from . import register_canonical
from .shaped import cast_to

_MOST_WRITES = 64  # each write looks at all the others


@register_canonical
@pattern
def skip_needless_view(
    op: memref.SubViewOp | memref.CollapseShapeOp | memref.ExpandShapeOp, b: Rewriter
) -> Replacement:
    """A subview of everything, or reshapes that cancel or compose, whose type says less than it could.

        %all = memref.subview %m[0] [4] [1] : memref<4xf32> to memref<4xf32, strided<[1]>>
    becomes
        %all = memref.cast %m : memref<4xf32> to memref<4xf32, strided<[1]>>
    """
    shorter: Value | Reshape | None
    if isinstance(op, memref.SubViewOp):
        shorter = op.source if op.window.covers(op.source) else None
    else:
        shorter = op.shortcut()
    if shorter is None:
        return NoMatch("no simpler view has the same elements")
    found = shorter if isinstance(shorter, Value) else b.add(shorter).results[0]
    if not knows_as_much(found.type, op.result.type):
        return NoMatch(f"a cast from {found.type} would claim more than is known")
    return cast_to(b, found, op.result.type)


@register_canonical
@pattern
def use_static_metadata(op: memref.ExtractStridedMetadataOp, b: Rewriter) -> Replacement:
    """An offset, size or stride that the type states is a constant.

        %base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<?xf32> -> ...
    has its `%offset` and `%stride` replaced with
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
    """
    source = op.source.expect(MemRefType).type
    stated = zip(op.results[1:], (source.offset, *source.shape, *source.strides), strict=True)
    known = {value: number for value, number in stated if isinstance(number, int) and value.use_count}
    if not known:
        return NoMatch("its type states none of the results that are used")
    return [
        arith.constant(b, known[old]) if old in known else new
        for old, new in zip(op.results, b.add(op.replace()).results, strict=True)
    ]


@register_canonical
@pattern
def drop_unread_write(op: memref.StoreOp | memref.DeallocOp, b: Rewriter) -> Replacement:
    """Nothing needs to be done to a new buffer that is only stored to and freed, and so the buffer goes too.

        %m = memref.alloc() : memref<f32>
        memref.store %x, %m[] : memref<f32>
        memref.dealloc %m : memref<f32>
    becomes nothing.
    """
    buffer = op.memref
    if not isinstance(buffer.producer, memref.AllocOp | memref.AllocaOp) or buffer.use_count > _MOST_WRITES:
        return NoMatch("the buffer is not a new one with few uses")
    for user in buffer.users:
        if not isinstance(user, memref.DeallocOp) and not (
            isinstance(user, memref.StoreOp) and user.value is not buffer
        ):
            return NoMatch(f"a '{user.name}' may read the buffer")
    return ()
