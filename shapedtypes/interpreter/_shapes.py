"""The run-time checks of indices and shapes, and the meanings, that several dialects share."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..dialects._prefetches import Prefetch
from ..dialects._size_rules import HasShape
from ..dialects._sizes import DimQuery, KnowsSizes, RankQuery
from ..ir import Value
from ..types.dims import spell_shape
from ..types.interning import Type
from ..types.scalars import index
from ..types.shaped import ShapedType
from ..types.shapes import shapes_compatible
from .data import Data
from .errors import UndefinedBehaviorError
from .machine import Machine, meaning
from .size_checks import RunTimeMeasure


def checked_sizes(sizes: Sequence[int], stated: Type) -> tuple[int, ...]:
    """The sizes, if a value of the stated type can have them."""
    if min(sizes, default=0) < 0 or (isinstance(stated, ShapedType) and not shapes_compatible(sizes, stated.shape)):
        raise UndefinedBehaviorError(f"takes a value of shape {spell_shape(sizes)} for a {stated}")
    return tuple(sizes)


def checked_indices(m: Machine, indices: Sequence[int | Value], sizes: Sequence[int]) -> tuple[int, ...]:
    position = tuple(m.integers(indices))
    if len(position) != len(sizes) or not all(0 <= at < size for at, size in zip(position, sizes, strict=True)):
        raise UndefinedBehaviorError(f"is out of bounds at {list(position)} in shape {spell_shape(sizes)}")
    return position


def result_shape(op: KnowsSizes, m: Machine) -> tuple[int, ...]:
    """The sizes that its rules give the one result of an op."""
    (result,) = op.results
    stated = result.expect(ShapedType).type
    if stated.has_static_shape:
        return stated.static_shape
    rule = next(rule for rule in op.size_rules() if isinstance(rule, HasShape) and rule.value is result)
    if isinstance(rule.shape, Value):
        return m.shape(rule.shape)
    sizes = RunTimeMeasure(op, m.shape, m.integer).sizes(rule.shape)
    assert sizes is not None
    return checked_sizes(sizes, stated)


def listed_sizes(m: Machine, source: Value, shape: Value, stated: Type) -> tuple[int, ...]:
    """For `reshape`: the sizes that `shape` holds, which must give as many elements as `source` has."""
    listed, before = m.data(shape), m.shape(source)
    if listed.has_poison:
        raise UndefinedBehaviorError("takes its sizes from elements that are poison or were never written")
    after = checked_sizes([int(size) for size in listed.steering], stated)
    if math.prod(before) != math.prod(after):
        raise UndefinedBehaviorError(f"cannot give shape {spell_shape(before)} the shape {spell_shape(after)}")
    return after


@meaning
def dim(op: DimQuery, m: Machine) -> Data:
    sizes, position = m.shape(op.source), m.integer(op.index)
    if not 0 <= position < len(sizes):
        raise UndefinedBehaviorError(f"asks for dim {position} of shape {spell_shape(sizes)}")
    return Data.of(sizes[position], index)


@meaning
def rank(op: RankQuery, m: Machine) -> Data:
    return Data.of(len(m.shape(op.source)), index)


@meaning
def prefetch(op: Prefetch, m: Machine) -> None:
    """It is only a hint."""
