"""What the bufferization dialect does. Each crossing copies, so that a tensor never sees a later write."""

from __future__ import annotations

from ..dialects import bufferization
from ..types.scalars import i1
from ..types.shaped import MemRefType, UnrankedMemRefType, element_type_of
from ._shapes import checked_sizes
from .arguments import argument_layout
from .data import Buffer, Data
from .errors import UnsupportedError
from .machine import Machine, meaning
from .memref import free
from .tensor import array_shape


@meaning
def to_tensor(op: bufferization.ToTensorOp, m: Machine) -> Data:
    buffer = m.buffer(op.buffer)
    array_shape(m, op.result_type, buffer.sizes)
    return buffer.read()


@meaning
def to_buffer(op: bufferization.ToBufferOp, m: Machine) -> Buffer:
    made, sizes = op.result_type, m.shape(op.tensor)
    if not isinstance(made, MemRefType | UnrankedMemRefType):
        raise UnsupportedError(f"makes a {made}, which is not a memref")
    buffer = m.allocate(made, sizes, "heap", *argument_layout(made, sizes))
    buffer.write(m.data(op.tensor))
    buffer.allocation.kind = "constant" if op.read_only else "heap"
    return buffer


@meaning
def alloc_tensor(op: bufferization.AllocTensorOp, m: Machine) -> Data:
    if op.copy is not None:
        return m.data(op.copy)
    made = op.result_type
    return Data.poisoned(array_shape(m, made, m.sizes(made, m.integers(op.dynamic_sizes))), made)


@meaning
def materialize_in_destination(op: bufferization.MaterializeInDestinationOp, m: Machine) -> Data | None:
    if op.results:
        return m.data(op.source)
    m.buffer(op.dest).write(m.data(op.source))
    return None


@meaning
def dealloc_tensor(op: bufferization.DeallocTensorOp, m: Machine) -> None:
    """A tensor has no memory of its own here."""


@meaning
def clone(op: bufferization.CloneOp, m: Machine) -> Buffer:
    made, sizes = op.result_type, checked_sizes(m.shape(op.source), op.result_type)
    assert isinstance(made, MemRefType | UnrankedMemRefType)
    if made.element_type is not element_type_of(op.source.type):
        raise UnsupportedError(f"has no meaning from {op.source.type} to {made}")
    buffer = m.allocate(made, sizes, "heap", *argument_layout(made, sizes))
    buffer.write(m.data(op.source))
    return buffer


@meaning
def dealloc(op: bufferization.DeallocOp, m: Machine) -> list[Data]:
    given = [
        m.buffer(value) for value, condition in zip(op.memrefs, op.conditions, strict=True) if m.integer(condition)
    ]
    owned = {buffer.allocation.owner: buffer for buffer in given}
    retained = [m.buffer(value).allocation.owner for value in op.retained]
    for memory, buffer in owned.items():
        if memory not in retained:
            free(buffer)
    return [Data.of(memory in owned, i1) for memory in retained]
