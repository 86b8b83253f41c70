"""Rules for the ops that take a part out of a vector, or put one in."""

from __future__ import annotations

from ...dialects import vector
from ...dialects.vector.common import shape_of, type_of
from ...rewrite import NoMatch
from .narrowing import (
    Narrower,
    Outcome,
    leading_unit_dims,
    narrow,
    nothing_to_drop,
    reshape,
    short_of_all,
    without,
)

_IRREGULAR = "the part does not have the shape of its place"


def narrow_extract(op: vector.ExtractOp, b: Narrower) -> Outcome:
    """The dims that its position is in need no rule: an extract folds through a `shape_cast` that adds them.

    %r = vector.extract %v[2] : vector<1x8xf32> from vector<4x1x8xf32>
    ->
    %e = vector.extract %v[2, 0] : vector<8xf32> from vector<4x1x8xf32>
    %r = vector.shape_cast %e : vector<8xf32> to vector<1x8xf32>
    """
    shape, depth = shape_of(op.result), len(op.position)
    dims = b.dims_to_drop(shape)
    if shape != shape_of(op.source)[depth:]:
        return NoMatch(_IRREGULAR)
    lead = len(leading_unit_dims(shape))
    source = narrow(b, op.source, [depth + dim for dim in dims[lead:]])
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
    whole, lead = op.result.type, len(leading_unit_dims(shape_of(op.value)))
    position = [*op.position, *[0] * lead]
    picked = short_of_all(b.pick(whole.shape), whole.shape)
    dims = [dim for dim in picked if dim >= len(position) or position[dim] == 0]
    if not dims and not lead:
        return NoMatch("its position in the unit dim is not the constant 0") if picked else nothing_to_drop(whole.shape)
    part = whole.builder().drop_dims(*{*range(len(position)), *dims}).build_or_scalar()
    value, dest = reshape(b, op.value, part), narrow(b, op.dest, dims)
    return b.finish(op.replace(value=value, dest=dest, position=without(position, dims)))


def narrow_extract_slice(op: vector.ExtractStridedSliceOp, b: Narrower) -> Outcome:
    """Leading dims in which it takes one element become the position of a `vector.extract`.

    %r = vector.extract_strided_slice %v {offsets = [3, 2], sizes = [1, 4], ...} : vector<8x8xf32> to vector<1x4xf32>
    ->
    %e = vector.extract %v[3] : vector<8xf32> from vector<8x8xf32>
    %s = vector.extract_strided_slice %e {offsets = [2], sizes = [4], ...} : vector<8xf32> to vector<4xf32>
    %r = vector.shape_cast %s : vector<4xf32> to vector<1x4xf32>
    """
    shape = shape_of(op.source)
    if dims := short_of_all(b.pick(shape), shape):
        source = narrow(b, op.source, dims)
    elif (dims := leading_unit_dims(op.result.type.shape)) and len(dims) <= len(op.offsets):
        source = b.add(vector.ExtractOp(op.source, op.offsets[: len(dims)])).result
    elif dims:
        return b.finish(vector.ExtractOp(op.source, op.offsets, attributes=op.attributes))
    else:
        return nothing_to_drop(op.result.type.shape)
    offsets, sizes, strides = (without(entries, dims) for entries in (op.offsets, op.sizes, op.strides))
    return b.finish(op.replace(source=source, offsets=offsets, sizes=sizes, strides=strides))


def narrow_insert_slice(op: vector.InsertStridedSliceOp, b: Narrower) -> Outcome:
    """
    %r = vector.insert_strided_slice %x, %v {offsets = [0, 3, 2], ...} : vector<1x4xf32> into vector<1x8x8xf32>
    ->
    %i = vector.insert_strided_slice %x4, %v8x8 {offsets = [3, 2], ...} : vector<4xf32> into vector<8x8xf32>
    %r = vector.shape_cast %i : vector<8x8xf32> to vector<1x8x8xf32>
    """
    whole, part = op.result.type, type_of(op.value)
    dims, lead = b.pick(whole.shape), whole.rank - part.rank
    own = {dim - lead for dim in dims if dim >= lead}.union(leading_unit_dims(part.shape))
    if len(own) == part.rank:  # it takes neither a scalar nor a 0-D vector
        dims, own = dims[:-1], own - {part.rank - 1}
    if not dims and not own:
        return nothing_to_drop(part.shape)
    value, dest = narrow(b, op.value, sorted(own)), narrow(b, op.dest, dims)
    return b.finish(
        op.replace(value=value, dest=dest, offsets=without(op.offsets, dims), strides=without(op.strides, own))
    )
