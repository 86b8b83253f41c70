"""Rules for the ops that treat each lane on its own, and for transposes and masks."""

from __future__ import annotations

from ...dialects import vector
from ...dialects.vector.common import shape_of
from ...dialects.vector.masks import known_bound
from ...ir import ELEMENTWISE, PURE, Operation
from ...rewrite import NoMatch, Pattern
from ...types.dims import VectorDim
from ...types.drops import Drop
from ...types.shaped import MemRefType, VectorType
from ..dropping import Picker, narrow, narrowed_op
from .narrowing import Narrower, Outcome, nothing_to_drop, pattern_of


def _lanes(op: Operation) -> tuple[VectorDim, ...]:
    """The shape that all vectors of an op have."""
    shapes = {found.shape for found in (*op.operand_types, *op.result_types) if isinstance(found, VectorType)}
    if len(shapes) != 1:
        raise NoMatch("its vectors differ in shape" if shapes else "it does not work on vectors")
    return shapes.pop()


def narrow_elementwise(op: Operation, b: Narrower) -> Outcome:
    """
    %r = arith.addf %x, %y : vector<1x8xf32>
    ->
    %s = arith.addf %x8, %y8 : vector<8xf32>
    %r = vector.shape_cast %s : vector<8xf32> to vector<1x8xf32>
    """
    return b.finish(narrowed_op(b, op, b.dims_to_drop(_lanes(op)), VectorType))


def elementwise(pick: Picker) -> Pattern:
    return pattern_of(pick, narrow_elementwise, PURE, ELEMENTWISE)


def narrow_indexed_access(op: vector.GatherOp | vector.ScatterOp, b: Narrower) -> Outcome:
    """Each lane has an offset of its own, so any unit dim can go.

    vector.scatter %m[%i] [%at], %mask, %v : memref<16xf32>, vector<1x4xi32>, vector<1x4xi1>, vector<1x4xf32>
    ->
    vector.scatter %m[%i] [%at4], %mask4, %v4 : memref<16xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
    """
    return b.finish(narrowed_op(b, op, b.dims_to_drop(_lanes(op)), VectorType))


def narrow_access(
    op: vector.LoadOp
    | vector.StoreOp
    | vector.MaskedLoadOp
    | vector.MaskedStoreOp
    | vector.ExpandLoadOp
    | vector.CompressStoreOp,
    b: Narrower,
) -> Outcome:
    """The vector lies along the last dims of the buffer, so only leading dims can go, whatever the pass picks.

    vector.store %v, %m[%i, %j] : memref<8x16xf32>, vector<1x4xf32>
    ->
    vector.store %v4, %m[%i, %j] : memref<8x16xf32>, vector<4xf32>
    """
    if isinstance(op.base.expect(MemRefType).type.element_type, VectorType):
        return NoMatch("its vector is one element of the buffer, whose type cannot change")
    drop = Drop.leading_units(_lanes(op))
    return b.finish(narrowed_op(b, op, drop, VectorType)) if drop else nothing_to_drop(_lanes(op))


def narrow_transpose(op: vector.TransposeOp, b: Narrower) -> Outcome:
    """
    %r = vector.transpose %v, [2, 1, 0] : vector<4x1x8xf32> to vector<8x1x4xf32>
    ->
    %t = vector.transpose %v4x8, [1, 0] : vector<4x8xf32> to vector<8x4xf32>
    %r = vector.shape_cast %t : vector<8x4xf32> to vector<8x1x4xf32>
    """
    drop = b.dims_to_drop(shape_of(op.source))
    if not op.is_regular:
        return NoMatch("its source and its result disagree on which dims are scalable")
    return b.finish(op.replace(source=narrow(b, op.source, drop), permutation=drop.positions(op.permutation)))


def narrow_mask(op: vector.ConstantMaskOp | vector.CreateMaskOp, b: Narrower) -> Outcome:
    """
    %r = vector.create_mask %c1, %n : vector<1x8xi1>
    ->
    %m = vector.create_mask %n : vector<8xi1>
    %r = vector.shape_cast %m : vector<8xi1> to vector<1x8xi1>
    """
    picked = b.dims_to_drop(op.result_type.shape)
    if not (drop := Drop([dim for dim in picked if (known_bound(op.bounds[dim], 1) or 0) > 0])):
        return NoMatch("the bound of its unit dim may be 0, which turns every lane off; give it a constant bound")
    return b.finish(op.replace(bounds=drop.entries(op.bounds), result_type=drop.type(op.result_type)))
