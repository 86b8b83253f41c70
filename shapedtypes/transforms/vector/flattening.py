"""The rule that makes a contiguous transfer 1-D."""

from __future__ import annotations

from ...dialects import affine, arith, vector
from ...dialects.vector.common import bit_width
from ...rewrite import NoMatch
from ...types.affine import AffineDim, AffineExpr
from ...types.drops import Drop
from ...types.maps import AffineMap
from ...types.shaped import MemRefType
from ...types.shapes import static_sizes
from ..views import collapse
from .narrowing import Narrower, Outcome, Rule
from .transfers import check_elements, may_overhang, reshape_transfer


def _first_dim_of_run(op: vector.TransferOp, base: MemRefType) -> int:
    """The dim of the buffer from which on the lanes are consecutive elements. Raises `NoMatch` if they are not."""
    units = Drop.units(op.vector_type.shape)
    along, sizes = units.entries(op.permutation_map.positions), units.entries(op.vector_type.shape)
    if (dims := [at for at in along if at is not None]) != along or dims != sorted(dims):
        raise NoMatch("its permutation_map repeats or reorders elements")
    if not base.is_strided or not base.rank:
        raise NoMatch(f"{base} has no strides")
    first, moved = dims[0] if dims else base.rank - 1, dict(zip(dims, sizes, strict=True))
    for dim in range(first + 1, base.rank):
        if moved.get(dim, 1) != base.shape[dim]:
            raise NoMatch(f"it is not contiguous: it may cover only a part of dim {dim} of {base}")
    if dims and base.strides[dims[-1]] != 1:
        raise NoMatch(f"it is not contiguous: dim {dims[-1]} of {base} does not have a stride of 1")
    return first


def flattening(target_bitwidth: int | None) -> Rule:
    """The rule, for transfers whose rows have fewer bits than the target; with None, for all."""

    def flatten_transfer(op: vector.TransferOp, b: Narrower) -> Outcome:
        """
        %r = vector.transfer_read %m[%i, %c0], %pad {in_bounds = [true, true]} : memref<5x3xf32>, vector<2x3xf32>
        ->
        %flat = memref.collapse_shape %m [[0, 1]] : memref<5x3xf32> into memref<15xf32>
        %at = affine.apply affine_map<(d0) -> (d0 * 3)>(%i)
        %v = vector.transfer_read %flat[%at], %pad {in_bounds = [true]} : memref<15xf32>, vector<6xf32>
        %r = vector.shape_cast %v : vector<6xf32> to vector<2x3xf32>
        """
        base, moved = op.base_type, op.vector_type
        if moved.rank < 2:
            return NoMatch("its vector is flat already")
        if not isinstance(base, MemRefType):
            return NoMatch("a tensor has no layout yet, so it is flattened only after bufferization")
        if moved.is_scalable:
            return NoMatch("a scalable vector is not flattened")
        check_elements(op)
        bits = moved.static_shape[-1] * bit_width(moved.element_type)
        if target_bitwidth is not None and bits >= target_bitwidth:
            return NoMatch(f"its rows have {bits} bits, which fills the target of {target_bitwidth}")
        if not all(op.in_bounds):
            return may_overhang(op.in_bounds.index(False))
        first = _first_dim_of_run(op, base)
        view = collapse(b, op.base, [*[[dim] for dim in range(first)], range(first, base.rank)])
        linear: AffineExpr = AffineDim(0)
        for n, size in enumerate(static_sizes(base.shape[first + 1 :]), 1):
            linear = linear * size + AffineDim(n)
        start = affine.apply(b, linear, op.indices[first:])
        return reshape_transfer(
            op,
            b,
            moved.builder().set_shape([moved.element_count]).build(),
            base=view,
            indices=[*op.indices[:first], arith.constant(b, start) if isinstance(start, int) else start],
            permutation_map=AffineMap.minor_identity(first + 1, 1),
            in_bounds=[True],
        )

    return flatten_transfer
