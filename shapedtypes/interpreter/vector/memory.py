"""What transfers, loads and stores mean. Only the lanes that are moved have to be in bounds."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ...dialects import vector
from ...ir import Value
from ...ir.caching import remembered
from ...types.maps import AffineMap
from ...types.shaped import element_type_of
from ..data import Allocation, Array, Buffer, Data, Where, row_major_strides, stretched
from ..errors import UndefinedBehaviorError, UnsupportedError
from ..machine import Machine, meaning
from .common import of_shape


class _Memory:
    """A buffer or a tensor, and the indices at which an access starts."""

    def __init__(self, m: Machine, base: Value, indices: Sequence[Value], moved: Value) -> None:
        self.found = m.data(base) if isinstance(m[base], Data) else m.buffer(base)
        self.starts = m.integers(indices)
        self.sizes = self.found.sizes if isinstance(self.found, Buffer) else self.found.shape[: len(indices)]
        element = element_type_of(base.type)
        self.element_shape = m.sizes(element)
        shape = m.sizes(moved.type)
        self.lanes = shape[: len(shape) - len(self.element_shape)]
        """The shape of the vector that is moved, counted in elements of the base."""
        if element_type_of(element) is not element_type_of(moved.type) or self.lanes + self.element_shape != shape:
            raise UnsupportedError(f"has no meaning for {moved.type} on elements of type {element}")

    def read(self, where: Where) -> Data:
        return self.found.read(where) if isinstance(self.found, Buffer) else self.found.moved(itemgetter(where))

    def write(self, where: Where, data: Data) -> Data | None:
        """Returns the new tensor, if it is one."""
        if isinstance(self.found, Data):
            return self.found.updated(where, data)
        self.found.write(data, where)
        return None

    def box(self, counts: Sequence[int]) -> Where | None:
        """The index of a box with these sizes, if all of it is in bounds."""
        box = []
        for start, count, size in zip(self.starts, counts, self.sizes, strict=True):
            if not 0 <= start <= size - count:
                return None
            box.append(slice(start, start + count))
        return (*box, ...)

    def points(self, active: Array, overhanging: Collection[int]) -> tuple[Array, tuple[Array, ...]]:
        """The lanes of a box that are moved, and their index. They may run off the end of the `overhanging` dims."""
        active = active.copy()
        for dim in overhanging:
            np.moveaxis(active, dim, 0)[max(self.sizes[dim] - self.starts[dim], 0) :] = False
        if not active.ndim:
            return active, (active,)
        steps = np.nonzero(active)
        if not steps[0].size:
            return active, steps
        for dim, (start, size, along) in enumerate(zip(self.starts, self.sizes, steps, strict=True)):
            for reached in start + int(along.min()), start + int(along.max()):
                if not 0 <= reached < size:
                    raise UndefinedBehaviorError(f"reaches index {reached} of dim {dim}, whose size is {size}")
        return active, tuple([along + start for along, start in zip(steps, self.starts, strict=True)])

    def load(self, counts: Sequence[int], mask: Array | None, overhanging: Collection[int], fill: Data | None) -> Data:
        """A box, with `fill` in the lanes that are not read."""
        if mask is None and (box := self.box(counts)) is not None:
            return self.read(box)
        active, where = self.points(np.ones(counts, bool) if mask is None else mask.reshape(counts), overhanging)
        assert fill is not None  # without it, every lane is read and one was out of bounds
        return stretched(fill, (*counts, *self.element_shape)).updated(active, self.read(where))

    def store(self, data: Data, counts: Sequence[int], mask: Array | None, overhanging: Collection[int]) -> Data | None:
        data = data.moved(lambda array: array.reshape((*counts, *self.element_shape)))
        if mask is None and (box := self.box(counts)) is not None:
            return self.write(box, data)
        active, where = self.points(np.ones(counts, bool) if mask is None else mask.reshape(counts), overhanging)
        return self.write(where, data.moved(itemgetter(active)))

    def last_dims(self) -> tuple[int, ...]:
        """The box of a vector that runs along the last dims."""
        counts = (1,) * len(self.sizes) + self.lanes
        if math.prod(counts[: len(self.lanes)]) != 1:
            raise UnsupportedError(f"has no meaning for {len(self.lanes)} dims of a vector in {len(self.sizes)}")
        return counts[len(self.lanes) :]

    def past(self, offsets: Array) -> tuple[Array, ...]:
        """The index of elements at these distances from the start. Where there are no gaps, rows run on."""
        sizes, found, steps = self.sizes, self.found, row_major_strides(self.sizes)
        if not offsets.size:
            return (offsets.astype(np.int64),) * len(sizes) or (np.array(False),)
        first = sum(start * step for start, step in zip(self.starts, steps, strict=True))
        low, high = 0, math.prod(sizes)
        if isinstance(found, Buffer) and any(
            n > 1 and a != b for n, a, b in zip(sizes, found.strides, steps, strict=True)
        ):
            low = max(first - self.starts[-1], 0)
            high = min(low + sizes[-1], high)
        for offset in int(offsets.min()), int(offsets.max()):
            if not low <= first + offset < high:
                raise UndefinedBehaviorError(f"reaches out of bounds, {offset} elements from {self.starts}")
        flat = (offsets.astype(object) + first).astype(np.int64)
        return np.unravel_index(flat, sizes) if sizes else (np.array(True),)


def _lanes_on(*masks: Data | None) -> Array | None:
    """Where all of the masks are true. What is touched depends on them, so they must have no poison."""
    given = [mask for mask in masks if mask is not None]
    if any(mask.has_poison for mask in given):
        raise UndefinedBehaviorError("has a mask that is poison in some lane")
    return np.logical_and.reduce([mask.steering for mask in given]) if given else None


class _Walk(NamedTuple):
    """How the dims of a transfer's vector lie in its base."""

    counts: tuple[int, ...]  # the sizes of the box in memory
    order: tuple[int, ...]  # the dims of the box: those that the vector lacks, and then its own in its order
    unrepeated: tuple[int, ...]  # the shape of the vector, with 1 where a read repeats


@remembered
def _walk(permutation: AffineMap, lanes: tuple[int, ...]) -> _Walk:
    pairs, dims = list(zip(permutation.positions, lanes, strict=True)), range(permutation.num_dims)
    moving = {dim: count for dim, count in pairs if dim is not None}
    order = (*[dim for dim in dims if dim not in moving], *moving)
    return _Walk(tuple([moving.get(dim, 1) for dim in dims]), order, tuple([1 if d is None else n for d, n in pairs]))


def _limits(op: vector.TransferOp, m: Machine, mask: Data | None) -> tuple[Array | None, list[int]]:
    own, dims = op.mask, zip(op.permutation_map.positions, op.in_bounds, strict=True)
    return _lanes_on(mask, own and m.data(own)), [dim for dim, inside in dims if dim is not None and not inside]


@meaning
def transfer_read(op: vector.TransferReadOp, m: Machine, mask: Data | None = None) -> Data:
    memory = _Memory(m, op.base, op.indices, op.result)
    counts, order, unrepeated = _walk(op.permutation_map, memory.lanes)
    box, element = memory.load(counts, *_limits(op, m, mask), m.data(op.padding)), memory.element_shape
    return _as_vector(box, order, unrepeated + element, memory.lanes + element)


def _as_vector(box: Data, order: Sequence[int], unrepeated: Sequence[int], shape: Sequence[int]) -> Data:
    axes = (*order, *range(len(order), len(box.shape)))
    return stretched(box.moved(lambda array: array.transpose(axes).reshape(unrepeated)), shape)


def mask_by_lane(op: vector.TransferReadOp, m: Machine, mask: Data) -> Data:
    """The mask of a read, in the shape of its result."""
    shape, rank = m.sizes(op.result.type), len(op.in_bounds)
    counts, order, unrepeated = _walk(op.permutation_map, shape[:rank])
    box = mask.moved(lambda array: array.reshape(counts))
    return _as_vector(box, order, unrepeated + (1,) * (len(shape) - rank), shape)


@meaning
def transfer_write(op: vector.TransferWriteOp, m: Machine, mask: Data | None = None) -> Data | None:
    memory, value, dims = _Memory(m, op.base, op.indices, op.value), m.data(op.value), op.permutation_map.positions
    axes = (*sorted(range(len(dims)), key=lambda n: dims[n] or 0), *range(len(dims), len(value.shape)))
    counts = _walk(op.permutation_map, memory.lanes).counts
    return memory.store(value.moved(lambda array: array.transpose(axes)), counts, *_limits(op, m, mask))


@meaning
def load(op: vector.LoadOp, m: Machine) -> Data:
    memory = _Memory(m, op.base, op.indices, op.result)
    return memory.load(memory.last_dims(), None, (), None).moved(lambda array: array.reshape(m.sizes(op.result.type)))


@meaning
def store(op: vector.StoreOp, m: Machine) -> None:
    memory = _Memory(m, op.base, op.indices, op.value)
    memory.store(m.data(op.value), memory.last_dims(), None, ())


def _own_mask(m: Machine, mask: Value, lanes: Sequence[int], outer: Data | None = None) -> Array:
    active = _lanes_on(of_shape(m.data(mask), lanes), outer and of_shape(outer, lanes))
    assert active is not None
    return active


@meaning
def maskedload(op: vector.MaskedLoadOp, m: Machine) -> Data:
    memory = _Memory(m, op.base, op.indices, op.result)
    counts = memory.last_dims()
    fill = m.data(op.pass_thru).moved(lambda array: array.reshape(counts))
    box = memory.load(counts, _own_mask(m, op.mask, memory.lanes), (), fill)
    return box.moved(lambda array: array.reshape(memory.lanes))


@meaning
def maskedstore(op: vector.MaskedStoreOp, m: Machine) -> None:
    memory = _Memory(m, op.base, op.indices, op.value)
    memory.store(m.data(op.value), memory.last_dims(), _own_mask(m, op.mask, memory.lanes), ())


def _offsets(
    op: vector.GatherOp | vector.ScatterOp | vector.ExpandLoadOp | vector.CompressStoreOp, m: Machine, active: Array
) -> Array:
    """How far from the start each lane that is moved lies."""
    if isinstance(op, vector.ExpandLoadOp | vector.CompressStoreOp):
        return np.arange(np.count_nonzero(active))
    offsets = of_shape(m.data(op.offsets), active.shape).moved(itemgetter(active))
    if offsets.has_poison:
        raise UndefinedBehaviorError("has an offset that is poison")
    return offsets.steering


@meaning
def gather(op: vector.GatherOp | vector.ExpandLoadOp, m: Machine, mask: Data | None = None) -> Data:
    memory = _Memory(m, op.base, op.indices, op.result)
    active = _own_mask(m, op.mask, memory.lanes, mask)
    return m.data(op.pass_thru).updated(active, memory.read(memory.past(_offsets(op, m, active))))


@meaning
def scatter(op: vector.ScatterOp | vector.CompressStoreOp, m: Machine) -> Data | None:
    """Of several lanes for one element, the last is what stays."""
    memory = _Memory(m, op.base, op.indices, op.value)
    active = _own_mask(m, op.mask, memory.lanes)
    where, value = memory.past(_offsets(op, m, active)), m.data(op.value).moved(itemgetter(active))
    return memory.write(where, value if memory.sizes else value.moved(itemgetter(np.s_[-1:])))


@meaning
def type_cast(op: vector.TypeCastOp, m: Machine) -> Buffer:
    source, target = m.buffer(op.source), op.result.type
    sizes, element = m.sizes(target), m.sizes(target.element_type)
    arrays = source.arrays()
    of_shape(Data(arrays[0]), sizes + element)
    values, poison = (array.reshape(math.prod(sizes), *element) for array in arrays)
    view = Allocation(values, poison, source.allocation.kind, source.allocation.owner)
    return Buffer(view, 0, sizes, row_major_strides(sizes))
