"""What the ops mean that only pick and move the lanes of vectors."""

from __future__ import annotations

import math
from operator import itemgetter

import numpy as np

from ...dialects import vector
from ...dialects.vector.common import bit_width, type_of
from ...types.dense import DenseElementsAttr, element_bytes, pack
from ...types.shaped import VectorType
from ..data import Data, constant_data, stacked, stretched
from ..machine import Machine, meaning
from .common import of_shape


@meaning
def vscale(op: vector.VectorScaleOp, m: Machine) -> Data:
    return Data.of(m.vscale, op.result.type)


@meaning
def step(op: vector.StepOp, m: Machine) -> Data:
    return Data.of(np.arange(*m.sizes(op.result.type)), op.result.type)


@meaning
def shape_cast(op: vector.ShapeCastOp, m: Machine) -> Data:
    shape = m.sizes(op.result.type)
    return m.data(op.source).moved(lambda array: array.reshape(shape))


@meaning
def broadcast(op: vector.BroadcastOp, m: Machine) -> Data:
    return stretched(m.data(op.source), m.sizes(op.result.type))


@meaning
def transpose(op: vector.TransposeOp, m: Machine) -> Data:
    order = op.permutation
    return of_shape(m.data(op.source).moved(lambda array: array.transpose(order)), m.sizes(op.result.type))


@meaning
def bitcast(op: vector.BitCastOp, m: Machine) -> Data:
    """The first element of a row has its lowest bits, as on a little-endian machine."""
    source, old, new = m.data(op.source), type_of(op.source).element_type, op.result.type.element_type
    shape, before, after = m.sizes(op.result.type), bit_width(old), bit_width(new)
    flat, count = source.values.ravel(), math.prod(shape)
    m.reserve((flat.size, before), VectorType([], old))
    raw = b"".join([pack(number, old) for number in flat]) if flat.dtype.hasobject else flat.tobytes()
    bits = np.unpackbits(np.frombuffer(raw, np.uint8).reshape(flat.size, -1), axis=1, count=before, bitorder="little")
    rows = of_shape(Data(bits.ravel()), [count * after]).values.reshape(count, after)
    data = np.packbits(rows, axis=1, bitorder="little").tobytes().ljust(element_bytes(new), b"\0")
    values = constant_data(DenseElementsAttr.from_bytes(data, VectorType(shape, new)), shape).values
    poison = None if source.poison is None else np.repeat(source.poison, before).reshape(*shape, after).any(-1)
    return Data(values, None if poison is None else np.asarray(poison))


def _place(op: vector.ExtractOp | vector.InsertOp, m: Machine, whole: Data) -> tuple[int, ...] | None:
    """None for a position that is outside the vector, which gives poison."""
    position = tuple(m.integers(op.position))
    return position if all(0 <= at < size for at, size in zip(position, whole.shape, strict=False)) else None


@meaning
def extract(op: vector.ExtractOp, m: Machine) -> Data:
    source, type = m.data(op.source), op.result.type
    position = _place(op, m, source)
    if position is None:
        return Data.poisoned(m.sizes(type), type)
    part, shape = source.moved(lambda array: array[position]), m.sizes(type)
    return (
        part.moved(lambda array: array.reshape(shape))
        if part.elements.size == 1 == math.prod(shape)
        else of_shape(part, shape)
    )


@meaning
def insert(op: vector.InsertOp, m: Machine) -> Data:
    dest = m.data(op.dest)
    position = _place(op, m, dest)
    if position is None:
        return Data.poisoned(dest.shape, op.result.type)
    return dest.updated(position, of_shape(m.data(op.value), dest.shape[len(position) :]))


@meaning
def extract_strided_slice(op: vector.ExtractStridedSliceOp, m: Machine) -> Data:
    box = tuple([slice(at, at + size) for at, size in zip(op.offsets, m.sizes(op.result.type), strict=False)])
    return m.data(op.source).moved(lambda array: array[box])


@meaning
def insert_strided_slice(op: vector.InsertStridedSliceOp, m: Machine) -> Data:
    value, offsets = m.data(op.value), op.offsets
    lead = len(offsets) - len(value.shape)
    box = [slice(at, at + size) for at, size in zip(offsets[lead:], value.shape, strict=True)]
    return m.data(op.dest).updated((*offsets[:lead], *box), value)


def _run(m: Machine, position: int, part: VectorType, whole: Data) -> slice | None:
    start, (length,) = position * (m.vscale if part.is_scalable else 1), m.sizes(part)
    return slice(start, start + length) if 0 <= start <= whole.elements.size - length else None


@meaning
def scalable_extract(op: vector.ScalableExtractOp, m: Machine) -> Data:
    source, type = m.data(op.source), op.result.type
    run = _run(m, op.position, type, source)
    return Data.poisoned(m.sizes(type), type) if run is None else source.moved(lambda array: array[run])


@meaning
def scalable_insert(op: vector.ScalableInsertOp, m: Machine) -> Data:
    dest = m.data(op.dest)
    run = _run(m, op.position, type_of(op.value), dest)
    return Data.poisoned(dest.shape, op.result.type) if run is None else dest.updated(run, m.data(op.value))


@meaning
def from_elements(op: vector.FromElementsOp, m: Machine) -> Data:
    return stacked(m.each_data(op.elements), m.sizes(op.result.type))


@meaning
def to_elements(op: vector.ToElementsOp, m: Machine) -> list[Data]:
    flat = of_shape(m.data(op.source).moved(np.ravel), [len(op.results)])
    return [flat.moved(itemgetter(n)) for n in range(len(op.results))]


@meaning
def shuffle(op: vector.ShuffleOp, m: Machine) -> Data:
    operands = [data.moved(np.atleast_1d) for data in m.each_data(op.operands)]
    nothing = Data.poisoned((1, *operands[0].shape[1:]), op.result.type)  # the last row, which is what -1 picks
    return Data.mixed(lambda *parts: np.concatenate(parts)[list(op.mask)], *operands, nothing)


@meaning
def interleave(op: vector.InterleaveOp, m: Machine) -> Data:
    return Data.mixed(lambda *parts: np.stack(parts, -1).reshape(m.sizes(op.result.type)), *m.each_data(op.operands))


@meaning
def deinterleave(op: vector.DeinterleaveOp, m: Machine) -> list[Data]:
    return [m.data(op.source).moved(itemgetter(np.s_[..., first::2])) for first in (0, 1)]
