"""Rules for `transfer_read` and `transfer_write`: unit dims go from the vector first, and then from the base."""

from __future__ import annotations

from ...dialects import memref, vector
from ...dialects._mislowered import is_padded, padded_row, transfer_faults
from ...ir import Value
from ...rewrite import NoMatch, Replacement, Rewriter, pattern
from ...types.drops import Drop
from ...types.shaped import MemRefType, RankedTensorType, VectorType
from ...types.views import encoding_follows_rank
from .._lowerable import mended_if_worse
from .._mending import on_view
from ..dropping import recast
from ..views import drop_unit_dims, restore_unit_dims, take
from .narrowing import Narrower, Outcome, nothing_to_drop


def check_elements(op: vector.TransferOp) -> None:
    """Refuse a transfer in which a lane is not one element of the base."""
    if op.base_type.element_type is not op.vector_type.element_type:
        raise NoMatch(f"the elements of {op.base_type} are not those of {op.vector_type}")


def may_overhang(dim: int) -> NoMatch:
    return NoMatch(f"dim {dim} of its vector may be out of bounds; set in_bounds for it if it never is")


def _finish(b: Narrower, old: vector.TransferOp, new: vector.TransferOp) -> list[Value]:
    """`b.finish`, unless MLIR would mislower the new op and `keep_lowerable` could only undo it, or nothing at all."""
    base = old.base_type
    if padded_row(new) != padded_row(old):
        raise NoMatch(f"MLIR packs {base.element_type} in a vector and pads it in a buffer, so its rows must stay")
    if is_padded(base.element_type) or (isinstance(base, RankedTensorType) and not encoding_follows_rank(base)):
        before = transfer_faults(b.guard or old)
        masked = new if b.guard is None else new.replace(mask=b.guard.mask)
        if faults := [fault for fault in transfer_faults(masked) if fault not in before]:
            raise NoMatch(f"MLIR would {faults[0].value}")
    return b.finish(new)


def reshape_transfer(op: vector.TransferOp, b: Narrower, type: VectorType, **changes: object) -> list[Value]:
    """Replace a transfer with one that moves the same lanes, in the same order, as a vector of another shape."""
    new: vector.TransferOp
    if isinstance(op, vector.TransferWriteOp):
        new = op.replace(value=recast(b, op.value, type), mask=None, **changes)
    else:
        new = op.replace(result_type=type, mask=None, **changes)
    return _finish(b, op, new if op.mask is None else new.replace(mask=recast(b, op.mask, new.mask_type)))


def _dims_that_can_go(op: vector.TransferOp, b: Narrower) -> Drop:
    shape, along = op.vector_type.shape, op.permutation_map.positions
    if not (picked := b.pick(shape)):
        raise nothing_to_drop(shape)
    check_elements(op)
    # A dim of the base that the vector does not run along has no bounds check.
    if not (drop := Drop([dim for dim in picked if op.in_bounds[dim] or along[dim] is None])):
        raise may_overhang(picked[0])
    moving = {dim: at for dim, at in enumerate(along) if at is not None}
    if op.mask is not None or b.guard is not None:
        needed = list(moving) if moving else list(range(len(shape)))
        reason = "its mask needs one dim, even of size 1"
    else:  # Later stages do worse on a 0-D vector than on one of size 1, so that must earn a smaller base.
        needed = [dim for dim, at in moving.items() if op.base_type.shape[at] != 1] if len(drop) == len(shape) else []
        reason = "it moves a single element; load or store a scalar instead"
    if not (drop := drop.sparing_one_of(needed)):
        raise NoMatch(reason)
    return drop


def narrow_transfer_vector(op: vector.TransferOp, b: Narrower) -> Outcome:
    """A unit dim goes if it is in bounds. Its index stays, as that of a dim which the vector does not run along.

    %r = vector.transfer_read %m[%i, %j], %pad {in_bounds = [true, false]} : memref<4x8xf32>, vector<1x4xf32>
    ->
    %v = vector.transfer_read %m[%i, %j], %pad : memref<4x8xf32>, vector<4xf32>
    %r = vector.shape_cast %v : vector<4xf32> to vector<1x4xf32>
    """
    drop = _dims_that_can_go(op, b)
    permutation, in_bounds = op.permutation_map.drop_results(drop), drop.entries(op.in_bounds)
    return reshape_transfer(op, b, drop.type(op.vector_type), permutation_map=permutation, in_bounds=in_bounds)


def narrow_transfer_base(op: vector.TransferOp, b: Narrower) -> Outcome:
    """A unit dim that the vector does not run along goes with its index, which is always in bounds and so is 0.

    %r = vector.transfer_read %m[%c0, %j], %pad : memref<1x8xf32>, vector<4xf32>
    ->
    %row = memref.subview %m[0, 0] [1, 8] [1, 1] : memref<1x8xf32> to memref<8xf32, strided<[1]>>
    %r = vector.transfer_read %row[%j], %pad : memref<8xf32, strided<[1]>>, vector<4xf32>
    """
    base, along = op.base_type, op.permutation_map.positions
    if not (units := Drop.units(base.shape)):
        return NoMatch(f"{base} has no unit dim")
    if not (dims := Drop([dim for dim in units if dim not in along])):
        return NoMatch(f"its vector runs along dim {units[0]} of {base}")
    if any(op.indices[dim].constant_int for dim in dims):
        return NoMatch(f"its index in a unit dim of {base} is out of bounds")
    check_elements(op)
    # A collapse cancels or merges with the reshape that made its source, which a subview would only stack on.
    is_reshaped = isinstance(op.base.producer, memref.CollapseShapeOp | memref.ExpandShapeOp)
    view = take if isinstance(base, MemRefType) and not is_reshaped else drop_unit_dims
    results = _finish(b, op, on_view(op, view(b, op.base, dims), dims))
    return results if isinstance(op, vector.TransferReadOp) else [restore_unit_dims(b, new, dims) for new in results]


@pattern(benefit=0)
def keep_lowerable(op: vector.TransferOp | vector.MaskOp, b: Rewriter) -> Replacement:
    """Give another form to a transfer that has lost all the dims that it can, if MLIR would mislower it.

    %r = vector.mask %m { vector.transfer_read %written[%i], %pad : tensor<8xf32>, vector<4xf32> } : ...
    ->
    %r = vector.transfer_read %written[%i], %pad, %m : tensor<8xf32>, vector<4xf32>
    """
    return mended_if_worse(b, op, transfer_faults(op))
