"""The simplifications of vector ops that take several new ops, or that join ops of different families."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import dropwhile

from ...dialects import arith, vector
from ...dialects.arith.constants import filled
from ...dialects.arith.kinds import combiners
from ...dialects.vector.casts import reshaped
from ...dialects.vector.common import shape_of, type_of
from ...dialects.vector.masks import constant_mask, known_bound
from ...ir import Value
from ...rewrite import NoMatch, Replacement, Rewriter, pattern
from ...types.dims import VectorDim
from ...types.drops import Drop
from ...types.scalars import FloatType
from ...types.shaped import VectorType, element_type_of
from ..dropping import recast
from . import register_canonical


def _origins(op: vector.ShapeCastOp) -> list[int | None]:
    """For each dim of the result, the dim of the source that it is; None for a unit dim."""
    before, after = shape_of(op.source), op.result_type.shape
    units = Drop.units(before)
    if units.entries(before) != Drop.units(after).entries(after):
        raise NoMatch("it does more than add and drop unit dims")
    kept = units.entries(range(len(before)))
    return [None if size == 1 else kept.pop(0) for size in after]


def _is_single(shape: Sequence[VectorDim]) -> bool:
    return all(size == 1 for size in shape)


def _padded_source(broadcast: vector.BroadcastOp) -> tuple[VectorDim, ...]:
    shape = shape_of(broadcast.source)
    return (1,) * (broadcast.result_type.rank - len(shape)) + shape


@register_canonical
@pattern
def shape_cast_of_mask(op: vector.ShapeCastOp, b: Rewriter) -> Replacement:
    """A unit dim takes its bound with it, if that is known to be positive.

    %m = vector.create_mask %c1, %n : vector<1x4xi1>
    %r = vector.shape_cast %m : vector<1x4xi1> to vector<4xi1>
    ->
    %r = vector.create_mask %n : vector<4xi1>
    """
    mask, target = op.source.producer, op.result_type
    if not isinstance(mask, vector.CreateMaskOp | vector.ConstantMaskOp):
        return NoMatch("its source is not made from bounds")
    if target.rank > mask.result_type.rank:
        return NoMatch("it would raise the rank of the mask")
    origins = _origins(op) or [None]
    given: Sequence[int | Value] = mask.bounds
    if len(given) > 1 or origins != [None]:  # else the one bound stays, whatever it is
        for dim, bound in enumerate(given):
            if dim not in origins and (known_bound(bound, 1) or 0) <= 0:
                return NoMatch(f"the bound of unit dim {dim} may be 0")
    else:
        origins = [0]
    if isinstance(mask, vector.ConstantMaskOp):
        sizes = [1 if dim is None else mask.bounds[dim] for dim in origins]
        return constant_mask(sizes, target).replace(attributes=op.attributes)
    one = arith.constant(b, 1)
    bounds = [one if dim is None else mask.bounds[dim] for dim in origins]
    return vector.CreateMaskOp(bounds, target, attributes=op.attributes)


@register_canonical
@pattern
def shape_cast_of_broadcast(op: vector.ShapeCastOp, b: Rewriter) -> Replacement:
    """Unit dims are dropped before a broadcast, where that may cancel what added them.

    %b = vector.broadcast %x : vector<1x1x4xf32> to vector<1x3x4xf32>
    %r = vector.shape_cast %b : vector<1x3x4xf32> to vector<3x4xf32>
    ->
    %s = vector.shape_cast %x : vector<1x1x4xf32> to vector<4xf32>
    %r = vector.broadcast %s : vector<4xf32> to vector<3x4xf32>
    """
    broadcast = op.source.producer
    if not isinstance(broadcast, vector.BroadcastOp):
        return NoMatch("its source is not a broadcast")
    padded, source = _padded_source(broadcast), type_of(broadcast.source)
    shape = list(dropwhile(lambda size: size == 1, [1 if dim is None else padded[dim] for dim in _origins(op)]))
    if len(shape) >= source.rank:
        return NoMatch("the source of the broadcast would lose no dim")
    smaller = recast(b, broadcast.source, source.builder().set_shape(shape).build())
    return vector.BroadcastOp(smaller, op.result_type, attributes=op.attributes)


def _leading_units(longer: Value, shorter: Value) -> tuple[int, ...]:
    """A 0 for each unit dim that one vector has in front of the dims of the other."""
    shape, tail = shape_of(longer), shape_of(shorter)
    count = len(shape) - len(tail)
    if count <= 0 or not tail or shape[count:] != tail:
        raise NoMatch("the shape_cast does not just add or drop leading unit dims")
    return (0,) * count


@register_canonical
@pattern
def shape_cast_of_extract(op: vector.ShapeCastOp, b: Rewriter) -> Replacement:
    """An extract goes on through the leading unit dims that are cast away.

    %e = vector.extract %x[2] : vector<1x4xf32> from vector<3x1x4xf32>
    %r = vector.shape_cast %e : vector<1x4xf32> to vector<4xf32>
    ->
    %r = vector.extract %x[2, 0] : vector<4xf32> from vector<3x1x4xf32>
    """
    extract = op.source.producer
    if not isinstance(extract, vector.ExtractOp):
        return NoMatch("its source is not an extract")
    position = (*extract.position, *_leading_units(op.source, op.result))
    b.merges(extract)
    return extract.replace(position=position, attributes={**extract.attributes, **op.attributes})


@register_canonical
@pattern
def insert_of_shape_cast(op: vector.InsertOp, b: Rewriter) -> Replacement:
    """An insert goes on through the leading unit dims that were added for it.

    %c = vector.shape_cast %x : vector<4xf32> to vector<1x4xf32>
    %r = vector.insert %c, %d [2] : vector<1x4xf32> into vector<3x1x4xf32>
    ->
    %r = vector.insert %x, %d [2, 0] : vector<4xf32> into vector<3x1x4xf32>
    """
    cast = op.value.producer
    if not isinstance(cast, vector.ShapeCastOp) or not op.is_regular:
        return NoMatch("its value is not a shape_cast")
    return op.replace(value=cast.source, position=(*op.position, *_leading_units(op.value, cast.source)))


@register_canonical
@pattern
def broadcast_of_only_element(op: vector.BroadcastOp, b: Rewriter) -> Replacement:
    """A vector of one element need not go by way of a scalar.

    %e = vector.extract %x[0, 0] : f32 from vector<1x1xf32>
    %r = vector.broadcast %e : f32 to vector<1xf32>
    ->
    %r = vector.shape_cast %x : vector<1x1xf32> to vector<1xf32>
    """
    extract = op.source.producer
    if not isinstance(extract, vector.ExtractOp) or not _is_single(shape_of(extract.source)):
        return NoMatch("its source is not the only element of a vector")
    return reshaped(extract.source, op) or NoMatch("it repeats the element")


@register_canonical
@pattern
def extract_of_broadcast(op: vector.ExtractOp, b: Rewriter) -> Replacement:
    """What is still to be stretched is extracted first.

    %b = vector.broadcast %x : vector<3x1xf32> to vector<3x4xf32>
    %r = vector.extract %b[2] : vector<4xf32> from vector<3x4xf32>
    ->
    %e = vector.extract %x[2] : vector<1xf32> from vector<3x1xf32>
    %r = vector.broadcast %e : vector<1xf32> to vector<4xf32>
    """
    broadcast = op.source.producer
    if not isinstance(broadcast, vector.BroadcastOp) or not op.is_regular:
        return NoMatch("its source is not a broadcast")
    source, target = type_of(broadcast.source), op.result.expect(VectorType).type
    pairs = zip(op.position[broadcast.result_type.rank - source.rank :], source.shape, strict=False)
    part = b.add(vector.ExtractOp(broadcast.source, [0 if size == 1 else at for at, size in pairs])).result
    return vector.BroadcastOp(part, target, attributes=op.attributes)


@register_canonical
@pattern
def slice_of_broadcast(op: vector.ExtractStridedSliceOp, b: Rewriter) -> Replacement:
    """A slice is taken before a broadcast.

    %b = vector.broadcast %x : vector<4xf32> to vector<3x4xf32>
    %r = vector.extract_strided_slice %b {offsets = [1, 2], sizes = [2, 2], strides = [1, 1]}
    ->
    %s = vector.extract_strided_slice %x {offsets = [2], sizes = [2], strides = [1]}
    %r = vector.broadcast %s : vector<2xf32> to vector<2x2xf32>
    """
    broadcast = op.source.producer
    if not isinstance(broadcast, vector.BroadcastOp):
        return NoMatch("its source is not a broadcast")
    source = type_of(broadcast.source)
    runs = list(zip(op.offsets, op.sizes, strict=True))[broadcast.result_type.rank - source.rank :]
    runs = [(0, 1) if size == 1 else run for run, size in zip(runs, source.shape, strict=False)]
    offsets, sizes = [offset for offset, _ in runs], [count for _, count in runs]
    part = b.add(vector.ExtractStridedSliceOp(broadcast.source, offsets, sizes, [1] * len(runs))).result
    return vector.BroadcastOp(part, op.result.type, attributes=op.attributes)


@register_canonical
@pattern
def extract_of_mask(op: vector.ExtractOp, b: Rewriter) -> Replacement:
    """A row that is known to be inside its bound is the mask of the other bounds, and one outside is all false.

    %m = vector.create_mask %c2, %n : vector<3x4xi1>
    %r = vector.extract %m[1] : vector<4xi1> from vector<3x4xi1>
    ->
    %r = vector.create_mask %n : vector<4xi1>
    """
    mask = op.source.producer
    if not isinstance(mask, vector.CreateMaskOp) or not op.is_regular:
        return NoMatch("its source is not a create_mask")
    target, depth = op.result.type, len(op.position)
    pairs = zip(op.position, [bound.constant_int for bound in mask.bounds], strict=False)
    inside = [at < bound if isinstance(at, int) and bound is not None else None for at, bound in pairs]
    if False in inside:
        return arith.ConstantOp(filled(False, target))
    if None in inside or not depth:
        return NoMatch("its position may be on either side of a bound")
    if not isinstance(target, VectorType):
        return arith.ConstantOp(filled(True, target))
    return vector.CreateMaskOp(mask.bounds[depth:], target, attributes=op.attributes)


@register_canonical
@pattern
def corner_of_mask(op: vector.ExtractStridedSliceOp, b: Rewriter) -> Replacement:
    """A slice from the origin has the same bounds.

    %m = vector.create_mask %n : vector<8xi1>
    %r = vector.extract_strided_slice %m {offsets = [0], sizes = [4], strides = [1]}
    ->
    %r = vector.create_mask %n : vector<4xi1>
    """
    mask = op.source.producer
    if not isinstance(mask, vector.CreateMaskOp) or any(op.offsets):
        return NoMatch("it is not the first corner of a create_mask")
    return vector.CreateMaskOp(mask.bounds, op.result.type, attributes=op.attributes)


@register_canonical
@pattern
def extract_of_elements(op: vector.ExtractOp, b: Rewriter) -> Replacement:
    """What a vector was made of is at hand.

    %v = vector.from_elements %a, %b, %c, %d : vector<2x2xf32>
    %r = vector.extract %v[1] : vector<2xf32> from vector<2x2xf32>
    ->
    %r = vector.from_elements %c, %d : vector<2xf32>
    """
    made, position = op.source.producer, [at for at in op.position if isinstance(at, int) and at >= 0]
    if not isinstance(made, vector.FromElementsOp) or len(position) != len(op.position) or not op.is_regular:
        return NoMatch("it is not at a known position of a from_elements")
    shape, target = made.result_type.static_shape, op.result.type
    start = sum(at * math.prod(shape[dim + 1 :]) for dim, at in enumerate(position))
    if not isinstance(target, VectorType):
        return made.elements[start]
    return vector.FromElementsOp(made.elements[start : start + target.element_count], target, attributes=op.attributes)


@register_canonical
@pattern
def reduction_of_one_term(op: vector.ReductionOp | vector.MultiDimReductionOp, b: Rewriter) -> Replacement:
    """A reduction along unit dims is elementwise.

    %r = vector.multi_reduction <add>, %x, %acc [0] : vector<1x4xf32> to vector<4xf32>
    ->
    %c = vector.shape_cast %x : vector<1x4xf32> to vector<4xf32>
    %r = arith.addf %acc, %c : vector<4xf32>
    """
    shape, target = shape_of(op.source), op.result.type
    dims = op.reduced_dims if isinstance(op, vector.MultiDimReductionOp) else range(len(shape))
    combiner = combiners(element_type_of(target)).get(op.kind)
    if not _is_single([shape[dim] for dim in dims]):
        return NoMatch("it has more than one term")
    if op.attributes.keys() & {"fastmath", "overflowFlags"}:
        return NoMatch("it has an attribute that would mean something else on an arith op")
    if combiner is None or getattr(element_type_of(target), "signedness", "signless") != "signless":
        return NoMatch(f"arith has no <{op.kind}> on {element_type_of(target)}")
    term = recast(b, op.source, target)
    if op.acc is None:
        return term
    combined = combiner(op.acc, term, attributes=op.attributes)
    if isinstance(op, vector.ReductionOp) and isinstance(target, FloatType):
        return combined.replace(fastmath=op.fastmath)
    return combined


@register_canonical
@pattern
def mask_around_nothing(op: vector.MaskOp, b: Rewriter) -> Replacement:
    """With no op inside, a mask only picks between a value and its passthru.

    %r = vector.mask %m, %p { vector.yield %x : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
    ->
    %r = arith.select %m, %x, %p : vector<4xi1>, vector<4xf32>
    """
    yielded, passthru = op.body.block.terminator, op.passthru
    if op.masked is not None or passthru is None or not yielded.operand_types == op.result_types == (passthru.type,):
        return NoMatch("it does not just yield one value that has a passthru")
    if shape_of(passthru) != shape_of(op.mask):
        return NoMatch("the mask has another shape than the value")
    return arith.SelectOp(op.mask, yielded.operands[0], passthru, attributes=op.attributes)
