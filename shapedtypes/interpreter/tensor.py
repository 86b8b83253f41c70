"""What the tensor dialect computes. Tensors are values: an op that changes one makes another."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence

import numpy as np

from ..dialects import tensor
from ..dialects._slices import Slice
from ..dialects.tensor.slices import Insertion
from ..ir import Effect, Region, Value
from ..types.dims import spell_shape
from ..types.interning import Type
from ..types.scalars import IntegerType, index
from ..types.shaped import RankedTensorType, element_type_of
from ._shapes import checked_indices, checked_sizes, listed_sizes, result_shape
from .data import Array, Data, stacked, storage_dtype, stretched
from .errors import UndefinedBehaviorError
from .machine import Machine, meaning


def array_shape(m: Machine, made: Type, sizes: Sequence[int]) -> tuple[int, ...]:
    """The shape of the array for a result of these sizes, which is checked against its type and the budget."""
    shape = (*checked_sizes(sizes, made), *m.element_sizes(made))
    if not (isinstance(made, RankedTensorType) and made.has_static_shape):
        m.reserve(shape, made)
    return shape


@meaning
def empty(op: tensor.EmptyOp, m: Machine) -> Data:
    return Data.poisoned(array_shape(m, op.result_type, m.integers(op.sizes)), op.result_type)


@meaning
def splat(op: tensor.SplatOp, m: Machine) -> Data:
    return stretched(m.data(op.input), array_shape(m, op.result_type, m.integers(op.sizes)))


def _gathered(elements: Sequence[Data], shape: Sequence[int], made: Type) -> Data:
    return stacked(elements, shape) if elements else Data.poisoned(shape, made)


@meaning
def from_elements(op: tensor.FromElementsOp, m: Machine) -> Data:
    made = op.result_type
    return _gathered(m.each_data(op.elements), array_shape(m, made, made.static_shape), made)


def _yielded(m: Machine, body: Region, positions: Iterable[Iterable[int]]) -> list[Data]:
    return [m.run_on_data(body, [Data.of(at, index) for at in position])[0] for position in positions]


def _is_uniform(op: tensor.GenerateOp | tensor.PadOp) -> bool:
    """Whether one run of the body stands for all."""
    return op.effect() is not Effect.WRITE and not any(argument.use_count for argument in op.body.block.arguments)


@meaning
def generate(op: tensor.GenerateOp, m: Machine) -> Data:
    sizes = m.integers(op.sizes)
    shape = array_shape(m, op.result_type, sizes)
    if 0 not in sizes and _is_uniform(op):
        return stretched(_yielded(m, op.body, [[0] * len(sizes)])[0], shape)
    return _gathered(_yielded(m, op.body, np.ndindex(*sizes)), shape, op.result_type)


@meaning
def pad(op: tensor.PadOp, m: Machine) -> Data:
    source, sizes = m.data(op.source), result_shape(op, m)
    inside = tuple([slice(start, start + size) for start, size in zip(m.integers(op.low), source.shape, strict=False)])
    shape = array_shape(m, op.result_type, sizes)
    if math.prod(shape) == source.elements.size:
        return source.moved(lambda array: array.reshape(shape))
    if _is_uniform(op):
        (border,) = _yielded(m, op.body, [[0] * len(sizes)])
        return stretched(border, shape).updated(inside, source)
    outside = np.ones(sizes, bool)
    outside[inside] = False
    elements = _yielded(m, op.body, np.argwhere(outside))
    border = _gathered(elements, (len(elements), *shape[len(sizes) :]), op.result_type)
    return Data.poisoned(shape, op.result_type).updated(inside, source).updated(outside, border)


@meaning
def concat(op: tensor.ConcatOp, m: Machine) -> Data:
    array_shape(m, op.result_type, result_shape(op, m))
    return Data.mixed(lambda *parts: np.concatenate(parts, op.dim), *m.each_data(op.inputs))


@meaning
def extract(op: tensor.ExtractOp, m: Machine) -> Data:
    position = checked_indices(m, op.indices, m.shape(op.source))
    return m.data(op.source).moved(lambda array: array[position])


@meaning
def insert(op: tensor.InsertOp, m: Machine) -> Data:
    sizes = m.shape(op.dest)
    array_shape(m, op.dest.type, sizes)
    return m.data(op.dest).updated(checked_indices(m, op.indices, sizes), m.data(op.scalar))


def _selection(op: Slice, m: Machine) -> tuple[int | slice, ...]:
    """The NumPy index of a slice."""
    dropped = op.dropped_dims
    where: list[int | slice] = []
    for dim, (offset, size, stride) in enumerate(zip(*map(m.integers, op.window), strict=True)):
        if stride == 0 and size > 1:
            raise UndefinedBehaviorError(f"has stride 0 in dim {dim}, whose size is {size}")
        step = stride if size > 1 else 1
        stop = offset + size * step
        where.append(offset if dim in dropped else slice(offset, None if stop < 0 else stop, step))
    return tuple(where)


@meaning
def extract_slice(op: tensor.ExtractSliceOp, m: Machine) -> Data:
    if 0 in (sizes := m.integers(op.sizes)):  # NumPy would cut its other dims short at the bounds
        shape = (*[sizes[dim] for dim in op.kept_dims], *m.element_sizes(op.source.type))
        return m.data(op.source).moved(lambda array: np.empty(shape, array.dtype))
    where = _selection(op, m)
    return m.data(op.source).moved(lambda array: array[where])


@meaning
def insert_slice(op: Insertion, m: Machine) -> Data:
    array_shape(m, op.dest.type, m.shape(op.dest))
    if 0 in m.integers(op.sizes):
        return m.data(op.dest)
    return m.data(op.dest).updated(_selection(op, m), m.data(op.source))


@meaning
def parallel_insert_slice(op: tensor.ParallelInsertSliceOp, m: Machine) -> None:
    m[op.dest] = insert_slice(op, m)


def _coordinates(m: Machine, indices: Value, dims: Sequence[int], sizes: Sequence[int]) -> tuple[Array, ...]:
    """For each of `dims`, the index along it of each listed coordinate."""
    listed = m.data(indices)
    if listed.has_poison:
        raise UndefinedBehaviorError("has a coordinate that is poison or was never written")
    columns = listed.steering.reshape(-1, len(dims)).T
    for dim, column in zip(dims, columns, strict=True):
        for at in column[(column < 0) | (column >= sizes[dim])][:1]:
            raise UndefinedBehaviorError(f"is out of bounds at index {at} of dim {dim}, whose size is {sizes[dim]}")
    return tuple(columns.astype(np.intp))


def _gathered_sizes(m: Machine, whole: Value, indices: Value, dims: Sequence[int], part: Value) -> list[int]:
    batch, sizes = m.shape(indices)[:-1], m.shape(whole)
    keeps_dims = part.expect(RankedTensorType).type.rank == len(batch) + len(sizes)
    return [*batch, *[1 if dim in dims else size for dim, size in enumerate(sizes) if keeps_dims or dim not in dims]]


def _check_unique(coordinates: Sequence[Array]) -> None:
    if np.unique(np.stack(coordinates), axis=1).shape[1] != len(coordinates[0]):
        raise UndefinedBehaviorError("is marked `unique`, but has a coordinate twice")


@meaning
def gather(op: tensor.GatherOp, m: Machine) -> Data:
    dims = op.gather_dims
    where = _coordinates(m, op.indices, dims, m.shape(op.source))
    if op.unique:
        _check_unique(where)
    shape = array_shape(m, op.result_type, _gathered_sizes(m, op.source, op.indices, dims, op.result))
    return m.data(op.source).moved(lambda array: np.moveaxis(array, dims, range(len(dims)))[where].reshape(shape))


@meaning
def scatter(op: tensor.ScatterOp, m: Machine) -> Data:
    dims, front, sizes = op.scatter_dims, range(len(op.scatter_dims)), m.shape(op.dest)
    where = _coordinates(m, op.indices, dims, sizes)
    _check_unique(where)
    wanted = tuple(_gathered_sizes(m, op.dest, op.indices, dims, op.source))
    given = m.shape(op.source)
    if given != wanted:
        raise UndefinedBehaviorError(f"puts a value of shape {spell_shape(given)} in slices of {spell_shape(wanted)}")
    array_shape(m, op.result_type, sizes)
    dest = m.data(op.dest).moved(lambda array: np.moveaxis(array, dims, front))
    slices = m.data(op.source).moved(lambda array: array.reshape(len(where[0]), *dest.shape[len(dims) :]))
    return dest.updated(where, slices).moved(lambda array: np.moveaxis(array, front, dims))


@meaning
def cast(op: tensor.CastOp, m: Machine) -> Data:
    return m.data(op.source)


@meaning
def bitcast(op: tensor.BitcastOp, m: Machine) -> Data:
    source, element, dtype = m.data(op.source), element_type_of(op.result_type), storage_dtype(op.result_type)
    array_shape(m, op.result_type, source.shape)
    if isinstance(element, IntegerType) and dtype.hasobject:
        return Data(np.asarray(np.frompyfunc(element.wrap, 1, 1)(source.values), dtype), source.poison)
    # A narrow type lies in the low bits of its storage, and a negative integer has its sign in the others.
    spare = 8 * dtype.itemsize - getattr(element, "width", 0)
    bits = source.values.view(f"{'i' if dtype.kind == 'i' else 'u'}{dtype.itemsize}")
    return Data(np.asarray(bits << spare >> spare).view(dtype), source.poison)


@meaning
def reshape(op: tensor.CollapseShapeOp | tensor.ExpandShapeOp | tensor.ReshapeOp, m: Machine) -> Data:
    made = op.result.type
    sizes = listed_sizes(m, op.source, op.shape, made) if isinstance(op, tensor.ReshapeOp) else result_shape(op, m)
    shape = array_shape(m, made, sizes)
    return m.data(op.source).moved(lambda array: array.reshape(shape))
