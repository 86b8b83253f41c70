"""Rules for contractions and reductions. Their masks have a dim for each iterator, in that order."""

from __future__ import annotations

from ...dialects import vector
from ...dialects.vector.common import shape_of, type_of
from ...ir import Value
from ...rewrite import NoMatch
from .narrowing import Dims, Narrower, Outcome, narrow, nothing_to_drop, renumbered, reshape, without


def _accumulator(b: Narrower, acc: Value, dims: Dims) -> Value:
    """One that loses all of its dims is a scalar."""
    if dims and len(dims) == len(shape_of(acc)):
        return reshape(b, acc, type_of(acc).element_type)
    return narrow(b, acc, dims)


def narrow_contraction(op: vector.ContractionOp, b: Narrower) -> Outcome:
    """An iterator that is picked in one operand goes from all, wherever it stands in them.

    %r = vector.contract {...} %a, %b, %acc : vector<2x4xf32>, vector<4x1xf32> into vector<1x2xf32>
    ->
    %c = vector.contract {...} %a, %b4, %acc2 : vector<2x4xf32>, vector<4xf32> into vector<2xf32>
    %r = vector.shape_cast %c : vector<2xf32> to vector<1x2xf32>
    """
    used = lhs, rhs, acc = op.operand_dims
    shapes = [shape_of(value) for value in op.operands]
    gone = {along[dim] for along, shape in zip(used, shapes, strict=True) for dim in b.pick(shape)}
    # MLIR lets one operand have 1 where another has [1].
    gone -= {
        n for along, shape in zip(used, shapes, strict=True) for n, size in zip(along, shape, strict=True) if size != 1
    }
    if not gone:
        return nothing_to_drop(op.iterator_sizes)
    summed = [n for n, kind in enumerate(op.iterator_types) if kind == "reduction" and n in lhs and n in rhs]
    if gone.issuperset(summed):
        gone.remove(summed[-1])
    if not gone:
        return NoMatch("a contraction needs one reduction dim, even of size 1; --vector-lower-contract removes it")
    if gone.issuperset(acc) != (len(gone.union(summed)) == len(op.iterator_types)):
        return NoMatch("it has an iterator that is neither reduced over both factors nor a parallel dim of the result")
    dims = [[dim for dim, n in enumerate(along) if n in gone] for along in used]
    new = op.replace(
        lhs=narrow(b, op.lhs, dims[0]),
        rhs=narrow(b, op.rhs, dims[1]),
        acc=_accumulator(b, op.acc, dims[2]),
        indexing_maps=[old.drop_results(own).drop_dims(gone) for old, own in zip(op.indexing_maps, dims, strict=True)],
        iterator_types=without(op.iterator_types, gone),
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
    if not (dims := b.pick(shape)):
        return nothing_to_drop(shape)
    if set(reduced) <= set(dims) and not (dims := [dim for dim in dims if dim != reduced[-1]]):
        return NoMatch("a reduction needs one dim to reduce along, even of size 1; write it as an elementwise op")
    acc = _accumulator(b, op.acc, renumbered(dims, reduced))
    return b.finish(op.replace(source=narrow(b, op.source, dims), acc=acc, reduction_dims=renumbered(reduced, dims)))
