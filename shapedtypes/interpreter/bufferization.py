"""What the bufferization dialect does. Each crossing copies, so that a tensor never sees a later write."""

from __future__ import annotations

from ..dialects import bufferization
from ..types.shaped import MemRefType, UnrankedMemRefType
from .arguments import argument_layout
from .data import Buffer, Data
from .errors import UnsupportedError
from .machine import Machine, meaning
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
