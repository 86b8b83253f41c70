"""Steps on a vector in registers: reshapes, parts, reductions and contractions."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ..dialects import vector
from ..ir import Value
from ..types.maps import AffineMap
from ..types.scalars import FloatType, i8, i16, i32
from ..types.shaped import VectorType
from .accesses import MOST_LANES
from .chains import Chain, Step
from .elementwise import exact_kinds, mask_for


def _reshape(p: Chain, shape: Sequence[int]) -> None:
    p.go_on(p.block.add(vector.ShapeCastOp(p.value, VectorType(shape, p.element))).result, shape)


def _go_on(p: Chain, value: Value) -> None:
    """A scalar goes on as a vector."""
    if not isinstance(value.type, VectorType):
        value = p.block.add(vector.BroadcastOp(value, VectorType(p.dice.shape(0, 2), value.type))).result
    p.go_on(value, value.expect(VectorType).type.static_shape)


def _vector_or_scalar(p: Chain, shape: Sequence[int]) -> Value:
    return p.operand(shape) if shape else p.argument(p.element)


def _shape_cast(p: Chain) -> None:
    shape = [size for size in p.sizes if size > 1 or p.dice.chance()]
    if len(shape) > 1 and p.dice.rarely():
        dim = p.dice.between(0, len(shape) - 2)
        shape[dim : dim + 2] = p.dice.pick([[shape[dim] * shape[dim + 1]], [shape[dim + 1], shape[dim]]])
    for _ in p.dice.rounds(0, max(0, min(2, 4 - len(shape)))):
        shape.insert(p.dice.between(0, len(shape)), 1)
    _reshape(p, shape)


def _transpose(p: Chain) -> None:
    if p.sizes:
        _go_on(p, p.block.add(vector.TransposeOp(p.value, p.dice.shuffled(range(len(p.sizes))))).result)


def _broadcast(p: Chain) -> None:
    shape = [1] * (len(p.sizes) < 4) + p.sizes
    for dim, size in enumerate(shape):
        if size == 1 and math.prod(shape) * 3 <= MOST_LANES:
            shape[dim] = p.dice.pick([1, 2, 1, 3])
    _go_on(p, p.block.add(vector.BroadcastOp(p.value, VectorType(shape, p.element))).result)


def _position(p: Chain) -> list[int | Value]:
    """MLIR lowers a dynamic index only in the last dim."""
    position: list[int | Value] = [p.dice.between(0, size - 1) for size in p.sizes]
    if position and p.dice.one_in(6):
        return [*position[:-1], p.up_to(p.sizes[-1] - 1)]
    return position[: p.dice.between(min(1, len(position)), len(position))]


def _extract(p: Chain) -> None:
    _go_on(p, p.block.add(vector.ExtractOp(p.value, _position(p))).result)


def insert(p: Chain) -> None:
    position = _position(p)
    part = _vector_or_scalar(p, p.sizes[len(position) :])
    if p.dice.rarely():
        source = [p.dice.between(0, size - 1) for size in p.sizes[: len(position)]]
        part = p.block.add(vector.ExtractOp(p.value, source)).result
    _go_on(p, p.block.add(vector.InsertOp(part, p.value, position)).result)


def _extract_slice(p: Chain) -> None:
    if p.sizes:
        sizes = [size - p.dice.between(0, size - 1) for size in p.sizes[: p.dice.between(1, len(p.sizes))]]
        offsets = [p.dice.between(0, whole - size) for whole, size in zip(p.sizes, sizes, strict=False)]
        _go_on(p, p.block.add(vector.ExtractStridedSliceOp(p.value, offsets, sizes, [1] * len(sizes))).result)


def insert_slice(p: Chain) -> None:
    if p.sizes:
        lead = p.dice.between(0, len(p.sizes) - 1)
        sizes = [size - p.dice.between(0, size - 1) for size in p.sizes[lead:]]
        offsets = [p.dice.between(0, whole - size) for whole, size in zip(p.sizes, [1] * lead + sizes, strict=True)]
        op = vector.InsertStridedSliceOp(p.operand(sizes), p.value, offsets, [1] * len(sizes))
        _go_on(p, p.block.add(op).result)


def _shuffle(p: Chain) -> None:
    if p.sizes:
        picks = [p.dice.between(0, 2 * p.sizes[0] - 1) for _ in p.dice.rounds(1, p.sizes[0])]
        _go_on(p, p.block.add(vector.ShuffleOp(p.value, p.operand(p.sizes), picks)).result)


def _bitcast(p: Chain) -> None:
    if p.sizes and p.element is i32 and math.prod(p.sizes) * 2 <= MOST_LANES:
        _go_on(p, p.block.add(vector.BitCastOp(p.value, VectorType([*p.sizes[:-1], p.sizes[-1] * 2], i16))).result)


def _multiply_add(p: Chain) -> None:
    if isinstance(p.element, FloatType):
        _go_on(p, p.block.add(vector.FMAOp(p.value, p.operand(p.sizes), p.operand(p.sizes))).result)


def _kind(p: Chain) -> str:
    return p.dice.pick(exact_kinds(p.element)) if p.dice.rarely() else "add"


def _add_maybe_masked(p: Chain, op: vector.MaskableOp, lanes: Sequence[int]) -> None:
    _go_on(p, vector.add_masked(p.block, op, mask_for(p, lanes) if p.dice.rarely() else None).results[0])


def _reduce(p: Chain) -> None:
    if len(p.sizes) == 1 and p.dice.chance():
        acc, kind = p.argument(p.element) if p.dice.chance() else None, _kind(p)
        reduction = vector.ReductionOp(kind, p.value, acc)
        if acc is None and isinstance(p.element, FloatType) and kind != "add":  # of no lanes, it is NaN or infinite
            _go_on(p, p.block.add(reduction).result)
        else:
            _add_maybe_masked(p, reduction, p.sizes)
    elif p.sizes:
        dims = p.dice.subset(range(len(p.sizes))) or [0]
        acc = _vector_or_scalar(p, [size for dim, size in enumerate(p.sizes) if dim not in dims])
        _add_maybe_masked(p, vector.MultiDimReductionOp(_kind(p), p.value, acc, dims), p.sizes)


def _contract(p: Chain) -> None:
    """The chain's value is one factor. Each iterator is named by what it runs along: that, the other, and acc."""
    if not p.sizes:
        return
    dice, value, rank = p.dice, p.value, len(p.sizes)
    roles = dice.shuffled(["vo", *[dice.pick(["va", "voa", "vo", "va"]) for _ in p.sizes[1:]]])
    iterators = list(zip(roles, p.sizes, strict=True))
    if rank < 4 and dice.chance():
        iterators.append(("oa", dice.size() if math.prod(p.sizes) * 2 <= MOST_LANES else 1))
    order = dice.shuffled(range(len(iterators)))
    roles, sizes = [iterators[n][0] for n in order], [iterators[n][1] for n in order]
    own = [order.index(dim) for dim in range(rank)]
    other, summed = (dice.shuffled(dim for dim, role in enumerate(roles) if name in role) for name in "oa")
    factors = dice.shuffled([(value, own), (p.operand([sizes[dim] for dim in other]), other)])
    total = i32 if p.element is i8 and dice.rarely() else p.element
    acc = p.argument(VectorType([sizes[dim] for dim in summed], total).builder().build_or_scalar())
    maps = [AffineMap.projection(len(roles), dims) for dims in (factors[0][1], factors[1][1], summed)]
    kinds = ["parallel" if "a" in role else "reduction" for role in roles]
    _add_maybe_masked(p, vector.ContractionOp(factors[0][0], factors[1][0], acc, maps, kinds), sizes)


def _outer_product(p: Chain) -> None:
    count = math.prod(p.sizes)
    if count * 2 <= MOST_LANES:
        _reshape(p, [count])
        shape = [count, p.dice.between(1, 2)]
        op = vector.OuterProductOp(p.value, p.operand(shape[1:]), p.operand(shape), _kind(p))
        _go_on(p, p.block.add(op).result)


MOVING_STEPS: Sequence[Step] = (
    *(_shape_cast, _transpose, _broadcast, _extract, insert),
    *(_extract_slice, insert_slice, _shuffle, _bitcast, _shape_cast, _transpose),
)
SUMMING_STEPS: Sequence[Step] = (_reduce, _contract, _reduce, _contract, _outer_product, _multiply_add)
