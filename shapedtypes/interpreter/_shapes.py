"""The run-time checks of indices, slices and shapes that tensors and buffers share."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..dialects._reshapes import Expand, Reshape
from ..dialects._sizes import DimQuery, RankQuery
from ..dialects._slices import Slice
from ..ir import Value
from ..types.dims import spell_shape
from ..types.interning import Type
from ..types.scalars import index
from ..types.shaped import ShapedType, VectorType, element_type_of
from ..types.shapes import shapes_compatible
from .data import Data
from .errors import UndefinedBehaviorError
from .machine import Machine, meaning


def element_shape(m: Machine, container: Type) -> tuple[int, ...]:
    """The dims that an element adds to an array, which it does if it is a vector."""
    element = element_type_of(container)
    return m.sizes(element) if isinstance(element, VectorType) else ()


def sizes_of(m: Machine, value: Value) -> tuple[int, ...]:
    """The sizes of a tensor or buffer, ranked or not."""
    found = m[value]
    if not isinstance(found, Data):
        return m.buffer(value).sizes
    return found.shape[: found.values.ndim - len(element_shape(m, value.type))]


def checked_sizes(sizes: Sequence[int], stated: Type) -> tuple[int, ...]:
    """The sizes, if a value of the stated type can have them."""
    if min(sizes, default=0) < 0 or (isinstance(stated, ShapedType) and not shapes_compatible(sizes, stated.shape)):
        raise UndefinedBehaviorError(f"takes a value of shape {spell_shape(sizes)} for a {stated}")
    return tuple(sizes)


def checked_indices(m: Machine, indices: Sequence[Value], sizes: Sequence[int]) -> tuple[int, ...]:
    position = tuple(m.integers(indices))
    if len(position) != len(sizes) or not all(0 <= at < size for at, size in zip(position, sizes, strict=True)):
        raise UndefinedBehaviorError(f"is out of bounds at {list(position)} in shape {spell_shape(sizes)}")
    return position


def checked_window(op: Slice, m: Machine) -> list[tuple[int, int, int]]:
    """The offset, size and stride in each dim. The offset of a dim of size 0 may be at the end."""
    window = list(zip(*map(m.integers, op.window), strict=True))
    for dim, (extent, (offset, size, stride)) in enumerate(zip(sizes_of(m, op.whole), window, strict=True)):
        if size < 0:
            raise UndefinedBehaviorError(f"has the negative size {size} in dim {dim}")
        for at in (offset, offset + (size - 1) * stride) if size else (offset,):
            if not 0 <= at < extent + (size == 0):
                raise UndefinedBehaviorError(f"is out of bounds at index {at} of dim {dim}, whose size is {extent}")
    return window


def reshaped_sizes(op: Reshape, m: Machine) -> tuple[int, ...]:
    before, groups = sizes_of(m, op.source), op.reassociation
    fine = checked_sizes(m.integers(op.sizes), op.results[0].type) if isinstance(op, Expand) else before
    coarse = tuple([math.prod([fine[dim] for dim in group]) for group in groups])
    after = fine if isinstance(op, Expand) else coarse
    if math.prod(fine) != math.prod(coarse) or (isinstance(op, Expand) and coarse != before):
        raise UndefinedBehaviorError(f"cannot give shape {spell_shape(before)} the shape {spell_shape(after)}")
    return after


def listed_sizes(m: Machine, source: Value, shape: Value, stated: Type) -> tuple[int, ...]:
    """For `reshape`: the sizes that `shape` holds, which must give as many elements as `source` has."""
    listed, before = m.data(shape), sizes_of(m, source)
    if listed.has_poison:
        raise UndefinedBehaviorError("takes its sizes from elements that are poison or were never written")
    after = checked_sizes([int(size) for size in listed.values], stated)
    if math.prod(before) != math.prod(after):
        raise UndefinedBehaviorError(f"cannot give shape {spell_shape(before)} the shape {spell_shape(after)}")
    return after


@meaning
def dim(op: DimQuery, m: Machine) -> Data:
    sizes, position = sizes_of(m, op.source), m.integer(op.index)
    if not 0 <= position < len(sizes):
        raise UndefinedBehaviorError(f"asks for dim {position} of shape {spell_shape(sizes)}")
    return Data.of(sizes[position], index)


@meaning
def rank(op: RankQuery, m: Machine) -> Data:
    return Data.of(len(sizes_of(m, op.source)), index)
