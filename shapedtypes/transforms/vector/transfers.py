"""Rules for `transfer_read` and `transfer_write`: unit dims go from the vector first, and then from the base."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ...dialects import vector
from ...ir import Value
from ...rewrite import NoMatch, Replacement
from ...types.shaped import MemRefType, VectorType
from ..views import drop_unit_dims, restore_unit_dims, take
from .narrowing import Dims, Narrower, narrow, narrow_type, nothing_to_drop, without


def check_elements(op: vector.TransferOp) -> None:
    """Refuse a transfer in which a lane is not one element of the base."""
    if op.base_type.element_type is not op.vector_type.element_type:
        raise NoMatch(f"the elements of {op.base_type} are not those of {op.vector_type}")


def may_overhang(dim: int) -> NoMatch:
    return NoMatch(f"dim {dim} of its vector may be out of bounds; set in_bounds for it if it never is")


def with_vector(
    op: vector.TransferOp, type: VectorType, convert: Callable[[Value], Value], **changes: Any
) -> vector.TransferOp:
    """A transfer like `op` that moves a vector of this type. `convert` gives that type to a value to be written."""
    if isinstance(op, vector.TransferWriteOp):
        return op.replace(value=convert(op.value), **changes)
    return op.replace(result_type=type, **changes)


def _dims_that_can_go(op: vector.TransferOp, b: Narrower) -> Dims:
    shape, along = op.vector_type.shape, op.permutation_map.positions
    if not (picked := b.pick(shape)):
        raise nothing_to_drop(shape)
    check_elements(op)
    # A dim of the base that the vector does not run along has no bounds check.
    if not (dims := [dim for dim in picked if op.in_bounds[dim] or along[dim] is None]):
        raise may_overhang(picked[0])
    moving = {dim: at for dim, at in enumerate(along) if at is not None}
    if op.mask is not None or b.guard is not None:
        needed = list(moving) if moving else list(range(len(shape)))
        reason = "its mask needs one dim, even of size 1"
    else:  # Later stages do worse on a 0-D vector than on one of size 1, so that must earn a smaller base.
        needed = [dim for dim, at in moving.items() if op.base_type.shape[at] != 1] if len(dims) == len(shape) else []
        reason = "it moves a single element; load or store a scalar instead"
    if needed and set(needed) <= set(dims):
        dims.remove(needed[-1])
    if not dims:
        raise NoMatch(reason)
    return dims


def narrow_transfer_vector(op: vector.TransferOp, b: Narrower) -> Replacement:
    """A unit dim goes if it is in bounds. Its index stays, as that of a dim which the vector does not run along.

    %r = vector.transfer_read %m[%i, %j], %pad {in_bounds = [true, false]} : memref<4x8xf32>, vector<1x4xf32>
    ->
    %v = vector.transfer_read %m[%i, %j], %pad : memref<4x8xf32>, vector<4xf32>
    %r = vector.shape_cast %v : vector<4xf32> to vector<1x4xf32>
    """
    dims, along = _dims_that_can_go(op, b), op.permutation_map.positions
    in_memory_order = sorted([(at, dim) for dim, at in enumerate(along) if at is not None])
    mask_dims = [n for n, (_, dim) in enumerate(in_memory_order) if dim in dims]
    new = with_vector(
        op,
        narrow_type(op.vector_type, dims),
        lambda value: narrow(b, value, dims),
        permutation_map=op.permutation_map.drop_results(dims),
        in_bounds=without(op.in_bounds, dims),
        mask=op.mask and narrow(b, op.mask, mask_dims),
    )
    return b.finish(new, mask_dims)


def narrow_transfer_base(op: vector.TransferOp, b: Narrower) -> Replacement:
    """A unit dim that the vector does not run along goes with its index, which is always in bounds and so is 0.

    %r = vector.transfer_read %m[%c0, %j], %pad : memref<1x8xf32>, vector<4xf32>
    ->
    %row = memref.subview %m[0, 0] [1, 8] [1, 1] : memref<1x8xf32> to memref<8xf32, strided<[1]>>
    %r = vector.transfer_read %row[%j], %pad : memref<8xf32, strided<[1]>>, vector<4xf32>
    """
    base, along = op.base_type, op.permutation_map.positions
    if not (units := [dim for dim, size in enumerate(base.shape) if size == 1]):
        return NoMatch(f"{base} has no unit dim")
    if not (dims := [dim for dim in units if dim not in along]):
        return NoMatch(f"its vector runs along dim {units[0]} of {base}")
    if any(op.indices[dim].constant_int for dim in dims):
        return NoMatch(f"its index in a unit dim of {base} is out of bounds")
    check_elements(op)
    new = op.replace(
        base=take(b, op.base, dims) if isinstance(base, MemRefType) else drop_unit_dims(b, op.base, dims),
        indices=without(op.indices, dims),
        permutation_map=op.permutation_map.drop_dims(dims),
    )
    results = b.finish(new)
    return (
        [restore_unit_dims(b, value, dims) for value in results] if isinstance(op, vector.TransferWriteOp) else results
    )
