"""Rules for the ops that take a part out of a vector, or put one in."""

from __future__ import annotations

from ...dialects import vector
from ...dialects.vector.common import shape_of, type_of
from ...rewrite import NoMatch
from ...types.drops import Drop
from ..dropping import narrow, recast
from .narrowing import Narrower, Outcome, nothing_to_drop

_IRREGULAR = "the part does not have the shape of its place"


def narrow_extract(op: vector.ExtractOp, b: Narrower) -> Outcome:
    """The dims that its position is in need no rule: an extract folds through a `shape_cast` that adds them.

    %r = vector.extract %v[2] : vector<1x8xf32> from vector<4x1x8xf32>
    ->
    %e = vector.extract %v[2, 0] : vector<8xf32> from vector<4x1x8xf32>
    %r = vector.shape_cast %e : vector<8xf32> to vector<1x8xf32>
    """
    shape, depth = shape_of(op.result), len(op.position)
    drop = b.dims_to_drop(shape)
    if shape != shape_of(op.source)[depth:]:
        return NoMatch(_IRREGULAR)
    lead = len(Drop.leading_units(shape))
    source = narrow(b, op.source, Drop([depth + dim for dim in drop[lead:]]))
    return b.finish(op.replace(source=source, position=[*op.position, *[0] * lead]))


def narrow_insert(op: vector.InsertOp, b: Narrower) -> Outcome:
    """
    %r = vector.insert %x, %v [0, 2] : vector<1x8xf32> into vector<1x4x1x8xf32>
    ->
    %i = vector.insert %x8, %v4x1x8 [2, 0] : vector<8xf32> into vector<4x1x8xf32>
    %r = vector.shape_cast %i : vector<4x1x8xf32> to vector<1x4x1x8xf32>
    """
    if not op.is_regular:
        return NoMatch(_IRREGULAR)
    whole, lead = op.result.type, len(Drop.leading_units(shape_of(op.value)))
    position = [*op.position, *[0] * lead]
    picked = b.picked(whole.shape)
    drop = Drop([dim for dim in picked if dim >= len(position) or position[dim] == 0])
    if not drop and not lead:
        return NoMatch("its position in the unit dim is not the constant 0") if picked else nothing_to_drop(whole.shape)
    part = whole.builder().drop_dims(*{*range(len(position)), *drop}).build_or_scalar()
    value, dest = recast(b, op.value, part), narrow(b, op.dest, drop)
    return b.finish(op.replace(value=value, dest=dest, position=drop.entries(position)))


def narrow_extract_slice(op: vector.ExtractStridedSliceOp, b: Narrower) -> Outcome:
    """Leading dims in which it takes one element become the position of a `vector.extract`.

    %r = vector.extract_strided_slice %v {offsets = [3, 2], sizes = [1, 4], ...} : vector<8x8xf32> to vector<1x4xf32>
    ->
    %e = vector.extract %v[3] : vector<8xf32> from vector<8x8xf32>
    %s = vector.extract_strided_slice %e {offsets = [2], sizes = [4], ...} : vector<8xf32> to vector<4xf32>
    %r = vector.shape_cast %s : vector<4xf32> to vector<1x4xf32>
    """
    if drop := b.picked(shape_of(op.source)):
        source = narrow(b, op.source, drop)
    elif not (drop := Drop.leading_units(op.result.type.shape)):
        return nothing_to_drop(op.result.type.shape)
    elif len(drop) <= len(op.offsets):
        source = b.add(vector.ExtractOp(op.source, op.offsets[: len(drop)])).result
    else:
        return b.finish(vector.ExtractOp(op.source, op.offsets, attributes=op.attributes))
    offsets, sizes, strides = map(drop.entries, (op.offsets, op.sizes, op.strides))
    return b.finish(op.replace(source=source, offsets=offsets, sizes=sizes, strides=strides))


def narrow_insert_slice(op: vector.InsertStridedSliceOp, b: Narrower) -> Outcome:
    """
    %r = vector.insert_strided_slice %x, %v {offsets = [0, 3, 2], ...} : vector<1x4xf32> into vector<1x8x8xf32>
    ->
    %i = vector.insert_strided_slice %x4, %v8x8 {offsets = [3, 2], ...} : vector<4xf32> into vector<8x8xf32>
    %r = vector.shape_cast %i : vector<8x8xf32> to vector<1x8x8xf32>
    """
    whole, part = op.result.type, type_of(op.value)
    of_whole = b.pick(whole.shape)
    of_part = Drop([*of_whole.along(range(whole.rank - part.rank, whole.rank)), *Drop.leading_units(part.shape)])
    if len(of_part) == part.rank:  # it takes neither a scalar nor a 0-D vector
        of_whole, of_part = Drop(of_whole[:-1]), Drop(of_part[:-1])
    if not of_whole and not of_part:
        return nothing_to_drop(part.shape)
    value, dest = narrow(b, op.value, of_part), narrow(b, op.dest, of_whole)
    offsets, strides = of_whole.entries(op.offsets), of_part.entries(op.strides)
    return b.finish(op.replace(value=value, dest=dest, offsets=offsets, strides=strides))
