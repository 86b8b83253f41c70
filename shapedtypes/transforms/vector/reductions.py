"""Rules for contractions and reductions. Their masks have a dim for each iterator, in that order."""

from __future__ import annotations

from ...dialects import vector
from ...dialects.vector.common import shape_of, type_of
from ...ir import Value
from ...rewrite import NoMatch
from ...types.drops import Drop
from ..dropping import narrow, recast
from .narrowing import Narrower, Outcome, nothing_to_drop


def _accumulator(b: Narrower, acc: Value, drop: Drop) -> Value:
    """One that loses all of its dims is a scalar."""
    if drop and len(drop) == len(shape_of(acc)):
        return recast(b, acc, type_of(acc).element_type)
    return narrow(b, acc, drop)


def narrow_contraction(op: vector.ContractionOp, b: Narrower) -> Outcome:
    """An iterator that is picked in one operand goes from all, wherever it stands in them.

    %r = vector.contract {...} %a, %b, %acc : vector<2x4xf32>, vector<4x1xf32> into vector<1x2xf32>
    ->
    %c = vector.contract {...} %a, %b4, %acc2 : vector<2x4xf32>, vector<4xf32> into vector<2xf32>
    %r = vector.shape_cast %c : vector<2xf32> to vector<1x2xf32>
    """
    used = lhs, rhs, acc = op.operand_dims
    operands = [(along, shape_of(value)) for along, value in zip(used, op.operands, strict=True)]
    # MLIR lets one operand have 1 where another has [1].
    longer = [along[dim] for along, shape in operands for dim, size in enumerate(shape) if size != 1]
    gone = Drop([along[dim] for along, shape in operands for dim in b.pick(shape)]).sparing(longer)
    if not gone:
        return nothing_to_drop(op.iterator_sizes)
    summed = [n for n, kind in enumerate(op.iterator_types) if kind == "reduction" and n in lhs and n in rhs]
    if not (gone := gone.sparing_one_of(summed)):
        return NoMatch("a contraction needs one reduction dim, even of size 1; --vector-lower-contract removes it")
    if (len(gone.along(acc)) == len(acc)) != (len({*gone, *summed}) == len(op.iterator_types)):
        return NoMatch("it has an iterator that is neither reduced over both factors nor a parallel dim of the result")
    drops = [gone.along(along) for along in used]
    new = op.replace(
        lhs=narrow(b, op.lhs, drops[0]),
        rhs=narrow(b, op.rhs, drops[1]),
        acc=_accumulator(b, op.acc, drops[2]),
        indexing_maps=[gone.map(old, own) for old, own in zip(op.indexing_maps, drops, strict=True)],
        iterator_types=gone.entries(op.iterator_types),
    )
    return b.finish(new)


def narrow_multi_reduction(op: vector.MultiDimReductionOp, b: Narrower) -> Outcome:
    """
    %r = vector.multi_reduction <add>, %v, %acc [2, 3] : vector<1x4x8x1xf32> to vector<1x4xf32>
    ->
    %m = vector.multi_reduction <add>, %v4x8, %acc4 [1] : vector<4x8xf32> to vector<4xf32>
    %r = vector.shape_cast %m : vector<4xf32> to vector<1x4xf32>
    """
    shape, reduced = shape_of(op.source), op.reduced_dims
    if not reduced:
        return NoMatch("it reduces along no dim; write it as an elementwise op")
    if not (drop := b.pick(shape)):
        return nothing_to_drop(shape)
    if not (drop := drop.sparing_one_of(reduced)):
        return NoMatch("a reduction needs one dim to reduce along, even of size 1; write it as an elementwise op")
    acc = _accumulator(b, op.acc, Drop(Drop(reduced).positions(drop)))
    return b.finish(op.replace(source=narrow(b, op.source, drop), acc=acc, reduction_dims=drop.positions(reduced)))
