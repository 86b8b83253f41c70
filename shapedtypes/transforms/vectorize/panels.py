"""Panels: the part of an input that one column of tiles reads, laid out with its lanes last and without gaps."""

from __future__ import annotations

from collections.abc import Sequence

from ...dialects import arith, bufferization, memref
from ...ir import Builder, Value
from ...types.affine import AffineDim
from ...types.attributes import UnitAttr
from ...types.dense import DenseElementsAttr, DenseResourceAttr
from ...types.shaped import MemRefType, RankedTensorType
from ..views import expand
from .nest import Access, Nest, likely
from .schedule import Schedule

_ALIGNMENT = 64
FREED_BY_HAND = {"bufferization.manual_deallocation": UnitAttr()}
"""With this, MLIR's buffer deallocation accepts a buffer that the program frees itself."""


def panel_copy(b: Builder, nest: Nest, schedule: Schedule, source: Access) -> Nest:
    """Add the room for a panel, and return the nest that fills it."""
    loops = _moving(source, [*schedule.reductions, schedule.tile.across])
    shape = [likely(nest.sizes[loop]) for loop in loops]
    room: Value
    if isinstance(whole := source.value.type, MemRefType):
        made = whole.builder().set_layout(None).set_memory_space(None).set_shape(shape).build()
        room = b.add(memref.AllocOp(made, alignment=_ALIGNMENT, attributes=FREED_BY_HAND)).result
    else:
        room = b.add(bufferization.AllocTensorOp(_tensor_like(source, shape))).result
    sizes = tuple(size if loop in loops else 1 for loop, size in enumerate(nest.sizes))
    return Nest(sizes, source, Access(room, tuple(map(AffineDim, loops))), at=nest.at)


def constant_panels(b: Builder, nest: Nest, schedule: Schedule, source: Access) -> Access:
    """Add a constant that has a panel for each step of the loops that have been entered."""
    import numpy as np

    assert source.constant is not None and source.constant.data is not None
    loops = _moving(source, [*nest.at, *schedule.reductions, schedule.tile.across])
    shape = [likely(nest.trips.get(loop, nest.sizes[loop])) for loop in loops]
    corner = [index.evaluate([0] * len(nest.sizes)) for index in source.indices]
    first = sum(at * stride for at, stride in zip(corner, source.dim_strides, strict=True))
    steps = np.indices(shape, sparse=True)
    places = first + sum(step * source.strides[loop] for loop, step in zip(loops, steps, strict=True))
    # Only an op that is undefined reaches outside its operand.
    data = np.frombuffer(source.constant.data, f"V{source.element_bytes}").take(places, mode="clip").tobytes()
    made = _tensor_like(source, shape)
    if isinstance(source.constant, DenseResourceAttr):
        panels = add_resource(b, DenseResourceAttr(f"{source.constant.name}_packed", made, data, _ALIGNMENT))
    else:
        panels = b.add(arith.ConstantOp(DenseElementsAttr.from_bytes(data, made))).result
    return Access(panels, tuple(map(AffineDim, loops)))


def add_resource(b: Builder, resource: DenseResourceAttr) -> Value:
    """Add it as one row, and a reshape. MLIR makes an LLVM constant of each row, which takes minutes for a network."""
    made = resource.type
    assert isinstance(made, RankedTensorType)
    flat = made.builder().set_shape([made.element_count]).build()
    row = b.add(arith.ConstantOp(DenseResourceAttr(resource.name, flat, resource.data, resource.alignment))).result
    return expand(b, row, [range(made.rank)], like=made)


def _moving(source: Access, loops: Sequence[int | None]) -> list[int]:
    return [loop for loop in loops if loop is not None and loop in source.strides]


def _tensor_like(source: Access, shape: Sequence[int]) -> RankedTensorType:
    return source.value.expect(RankedTensorType).type.builder().set_shape(shape).build()
