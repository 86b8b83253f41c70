"""What the memref dialect does. A view shares the allocation of its source, so each sees the other's writes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise
from weakref import WeakKeyDictionary

from ..dialects import memref
from ..dialects.arith.kinds import ATOMIC_COMBINERS
from ..dialects.memref.allocation import Allocation as AllocatingOp
from ..ir import lookup_symbol
from ..types.attributes import UNIT, spell_name
from ..types.dense import element_bytes
from ..types.dims import DYNAMIC
from ..types.interning import Type
from ..types.layouts import StridedLayout
from ..types.maps import AffineMap
from ..types.scalars import IntegerType, index
from ..types.shaped import MemRefType, element_type_of
from ..types.views import geometry
from ._shapes import checked_indices, checked_sizes, listed_sizes, result_shape
from .data import Allocation, Buffer, Data, constant_data, row_major_strides, storage_dtype
from .errors import UndefinedBehaviorError, UnsupportedError
from .machine import Machine, meaning

_ADDRESSES: WeakKeyDictionary[Machine, dict[Allocation, int]] = WeakKeyDictionary()
_ADDRESS_SPACING = 2**32


def _layout(made: MemRefType, sizes: Sequence[int], symbols: Sequence[int] = ()) -> tuple[Sequence[int], int]:
    """The strides and offset of a new buffer. The symbols of a strided layout are its `?`, the offset first."""
    layout = made.layout
    if isinstance(layout, StridedLayout):
        given = iter(symbols)
        offset, *strides = [next(given) if n is DYNAMIC else n for n in (layout.offset, *layout.strides)]
        return strides, offset
    if isinstance(layout, AffineMap):
        points = [[int(dim == step) for dim in range(made.rank)] for step in range(-1, made.rank)]
        offset, *ends = [layout.evaluate(point, symbols)[0] for point in points]
        return [end - offset for end in ends], offset
    return row_major_strides(sizes), 0


def _stated(buffer: Buffer, made: Type) -> Buffer:
    """The buffer as a value of a type, which must be true of it. A stride counts only along two elements or more."""
    sizes = checked_sizes(buffer.sizes, made)
    if not isinstance(made, MemRefType):
        return buffer
    strides = made.strides if made.layout else row_major_strides(sizes)
    if 0 not in sizes:
        if (made.offset if made.layout else 0) not in (DYNAMIC, buffer.offset):
            raise UndefinedBehaviorError(f"takes a buffer at offset {buffer.offset} for a {made}")
        for dim, (size, found, wanted) in enumerate(zip(sizes, buffer.strides, strides, strict=True)):
            if size > 1 and wanted not in (DYNAMIC, found):
                raise UndefinedBehaviorError(f"takes a buffer with stride {found} in dim {dim} for a {made}")
    return buffer


# Lifetimes


@meaning
def alloc(op: AllocatingOp, m: Machine) -> Buffer:
    made, kind = op.result_type, "stack" if isinstance(op, memref.AllocaOp) else "heap"
    sizes = m.sizes(made, m.integers(op.dynamic_sizes))
    return m.allocate(made, sizes, kind, *_layout(made, sizes, m.integers(op.symbol_operands)))


def free(buffer: Buffer) -> None:
    owner = buffer.allocation.owner
    if owner.kind not in ("heap", "argument"):
        raise UndefinedBehaviorError(f"frees {owner.kind} memory")
    if not owner.is_alive:
        raise UndefinedBehaviorError("frees a buffer a second time")
    owner.is_alive = False


@meaning
def dealloc(op: memref.DeallocOp, m: Machine) -> None:
    free(m.buffer(op.memref))


@meaning
def realloc(op: memref.ReallocOp, m: Machine) -> Buffer:
    old = m.buffer(op.source)
    new = m.allocate(op.result_type, m.sizes(op.result_type, m.integers(op.operands[1:])), "heap")
    shared = slice(min(old.sizes[0], new.sizes[0]))
    new.write(old.read(shared), shared)
    free(old)
    return new


@meaning
def alloca_scope(op: memref.AllocaScopeOp, m: Machine) -> list[object]:
    return m.run_region(op.body)


@meaning
def get_global(op: memref.GetGlobalOp, m: Machine) -> Buffer:
    declared = lookup_symbol(op, op.symbol)
    if not isinstance(declared, memref.GlobalOp) or declared.initial_value is None:
        raise UnsupportedError(f"refers to @{spell_name(op.symbol)}, which is defined outside the module")
    return global_buffer(m, declared)


def global_buffer(m: Machine, declared: memref.GlobalOp) -> Buffer:
    """The memory of a global that its module defines."""
    if declared not in m.globals:
        made, sizes = declared.type, declared.type.static_shape
        if made.layout and DYNAMIC in (made.offset, *made.strides):
            raise UnsupportedError(f"refers to @{spell_name(declared.sym_name)}, whose layout is dynamic")
        buffer = m.globals[declared] = m.allocate(made, sizes, "global", *_layout(made, sizes))
        if declared.initial_value is not None and declared.initial_value is not UNIT:
            buffer.write(constant_data(declared.initial_value, sizes))
        buffer.allocation.is_written = False
        buffer.allocation.kind = "constant" if declared.constant else "global"
    return m.globals[declared]


# Elements


@meaning
def load(op: memref.LoadOp, m: Machine) -> Data:
    buffer = m.buffer(op.memref)
    return buffer.read(checked_indices(m, op.indices, buffer.sizes))


@meaning
def store(op: memref.StoreOp, m: Machine) -> None:
    buffer = m.buffer(op.memref)
    buffer.write(m.data(op.value), checked_indices(m, op.indices, buffer.sizes))


@meaning
def atomic_rmw(op: memref.AtomicRMWOp | memref.GenericAtomicRMWOp, m: Machine) -> Data:
    buffer = m.buffer(op.memref)
    position = checked_indices(m, op.indices, buffer.sizes)
    old = buffer.read(position)
    if isinstance(op, memref.GenericAtomicRMWOp):
        (new,) = m.run_on_data(op.body, [old])
    elif op.kind == "assign":
        new = m.data(op.value)
    else:
        (new,) = m.arithmetic.compute(ATOMIC_COMBINERS[op.kind](op.result, op.value), [old, m.data(op.value)], ())
    buffer.write(new, position)
    return old


@meaning
def copy(op: memref.CopyOp, m: Machine) -> None:
    source, target = m.buffer(op.source), m.buffer(op.target)
    m.reserve(source.sizes, op.source.type)
    m.has_overlaps |= source.allocation.owner is target.allocation.owner
    target.write(source.read())


# Views


@meaning
def cast(op: memref.CastOp | memref.MemorySpaceCastOp | memref.AssumeAlignmentOp, m: Machine) -> Buffer:
    return _stated(m.buffer(op.operands[0]), op.result.type)


@meaning
def distinct_objects(op: memref.DistinctObjectsOp, m: Machine) -> list[object]:
    return m.each(op.inputs)


@meaning
def subview(op: memref.SubViewOp, m: Machine) -> Buffer:
    source, kept = m.buffer(op.source), op.kept_dims
    offsets, sizes, steps = map(m.integers, op.window)
    offset = source.offset + sum(start * stride for start, stride in zip(offsets, source.strides, strict=True))
    strides = [steps[dim] * source.strides[dim] for dim in kept]
    return Buffer(source.allocation, offset, [sizes[dim] for dim in kept], strides)


@meaning
def reinterpret_cast(op: memref.ReinterpretCastOp, m: Machine) -> Buffer:
    (offset,), sizes, strides = map(m.integers, op.window)
    return _stated(Buffer(m.buffer(op.source).allocation, offset, sizes, strides), op.result_type)


@meaning
def transpose(op: memref.TransposeOp, m: Machine) -> Buffer:
    source, order = m.buffer(op.source), op.order
    return Buffer(
        source.allocation, source.offset, [source.sizes[n] for n in order], [source.strides[n] for n in order]
    )


def _merged_stride(source: Buffer, group: Sequence[int]) -> int:
    dims = [dim for dim in group if source.sizes[dim] != 1] or group[:1]
    for outer, inner in pairwise(dims) if 0 not in source.sizes else ():
        if source.strides[outer] != source.strides[inner] * source.sizes[inner]:
            raise UndefinedBehaviorError(f"merges dims {outer} and {inner} of a buffer that has gaps between them")
    return source.strides[dims[-1]] if dims else 1


@meaning
def collapse_shape(op: memref.CollapseShapeOp, m: Machine) -> Buffer:
    source = m.buffer(op.source)
    strides = [_merged_stride(source, group) for group in op.reassociation]
    return Buffer(source.allocation, source.offset, result_shape(op, m), strides)


@meaning
def expand_shape(op: memref.ExpandShapeOp, m: Machine) -> Buffer:
    source, sizes = m.buffer(op.source), result_shape(op, m)
    strides = [
        stride * step
        for group, stride in zip(op.reassociation, source.strides, strict=True)
        for step in row_major_strides([sizes[dim] for dim in group])
    ]
    return Buffer(source.allocation, source.offset, sizes, strides or [1] * len(sizes))


@meaning
def reshape(op: memref.ReshapeOp, m: Machine) -> Buffer:
    source, sizes = m.buffer(op.source), listed_sizes(m, op.source, op.shape, op.result_type)
    _merged_stride(source, range(len(source.sizes)))
    return Buffer(source.allocation, source.offset, sizes, row_major_strides(sizes))


@meaning
def view(op: memref.ViewOp, m: Machine) -> Buffer:
    source, made, shift = m.buffer(op.source), op.result_type, m.integer(op.byte_shift)
    dtype, scalar, element = storage_dtype(made), element_type_of(made.element_type), m.element_sizes(made)
    if (
        dtype.itemsize != element_bytes(scalar)
        or (isinstance(scalar, IntegerType) and scalar.width % 8)
        or dtype.hasobject
    ):
        raise UnsupportedError(f"makes a {made}, whose elements have no layout in bytes here")
    sizes = m.sizes(made, m.integers(op.dynamic_sizes))
    shape = (math.prod(sizes), *element)
    end = shift + math.prod(shape) * dtype.itemsize
    if shift < 0 or end > source.sizes[0]:
        raise UndefinedBehaviorError(f"is out of bounds at bytes {shift} to {end} of {source.sizes[0]}")
    where = slice(source.offset + shift, source.offset + end)
    # The first byte of an element says whether it is poison, so the others count as written from here on.
    marks = source.allocation.poison[where].reshape(*shape, dtype.itemsize)
    marks[..., 1:] = False
    values = source.allocation.values[where].view(dtype).reshape(shape)
    return Buffer(
        Allocation(values, marks[..., 0], "view", source.allocation.owner), 0, sizes, row_major_strides(sizes)
    )


@meaning
def extract_strided_metadata(op: memref.ExtractStridedMetadataOp, m: Machine) -> list[object]:
    """A stride that steps nowhere has any value at run time, so what the type states comes first."""
    source, stated = m.buffer(op.source), geometry(op.source.expect(MemRefType).type)
    pairs = zip((stated.offset, *stated.strides), (source.offset, *source.strides), strict=True)
    offset, *strides = [found if known is DYNAMIC else known for known, found in pairs]
    return [Buffer(source.allocation, 0, (), ()), *[Data.of(n, index) for n in (offset, *source.sizes, *strides)]]


@meaning
def extract_aligned_pointer_as_index(op: memref.ExtractAlignedPointerAsIndexOp, m: Machine) -> Data:
    """Made-up addresses, which are the same on every run, and equal only for the same memory."""
    allocation, addresses = m.buffer(op.source).allocation, _ADDRESSES.setdefault(m, {})
    start = addresses.setdefault(allocation.owner, (len(addresses) + 1) * _ADDRESS_SPACING)
    return Data.of(start + allocation.values.ctypes.data - allocation.owner.values.ctypes.data, index)
