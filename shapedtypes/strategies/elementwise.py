"""Steps of arithmetic on each element of a chain's value, whether that is a vector, a tensor or a buffer."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..dialects import arith, linalg
from ..dialects.arith.kinds import combiners
from ..ir import Block, Value
from ..types.interning import Type
from ..types.maps import AffineMap
from ..types.scalars import FloatType, IntegerType, f32, i1, i8, i16, i32, i64
from ..types.shaped import VectorType
from .chains import Chain, number
from .generics import empty_like, written
from .vectors import Mask

ELEMENTS: Sequence[Type] = (
    i32,
    i32,
    i32,
    i32,
    i32,
    f32,
    f32,
    f32,
    i8,
    i8,
    i16,
    i64,
    i1,
    IntegerType(4),
    IntegerType(24),
)


def exact_kinds(element: Type) -> list[str]:
    """The combining kinds that keep small whole floats exact."""
    return [kind for kind in combiners(element) if kind != "mul" or not isinstance(element, FloatType)]


def _apply(p: Chain, others: Sequence[Value], element: Type, compute: Callable[..., Value]) -> None:
    """`compute(block, *operands)` runs on whole vectors, and in the body of a generic for anything else."""
    if isinstance(p.value.type, VectorType):
        p.go_on(compute(p.block, p.value, *others), p.sizes)
        return
    inputs, init, rank = [p.value, *others], empty_like(p, p.sizes, element), len(p.sizes)
    body = linalg.make_body([*inputs, init], lambda block, *elements: compute(block, *elements[:-1]))
    maps = [AffineMap.identity(rank)] * (len(inputs) + 1)
    p.go_on(written(p, linalg.GenericOp(inputs, [init], maps, ["parallel"] * rank, body)), p.sizes)


def combine(p: Chain) -> None:
    """With another value, or with a constant that folds may know something about."""
    subtract = arith.SubFOp if isinstance(p.element, FloatType) else arith.SubIOp
    kind = combiners(p.element)[p.dice.pick(exact_kinds(p.element))] if p.dice.chance() else subtract
    if p.dice.rarely():
        value = p.dice.pick([1, 0, -1, 2])
        _apply(p, [], p.element, lambda b, x: b.add(kind(x, number(b, value, x.type))).result)
    else:
        _apply(p, [p.operand(p.sizes)], p.element, lambda b, x, y: b.add(kind(x, y)).result)


def divide(p: Chain) -> None:
    """An integer division or shift, by a constant for which it is defined."""
    if isinstance(p.element, IntegerType) and p.element is not i1:
        kinds = [arith.DivSIOp, arith.DivUIOp, arith.RemSIOp, arith.RemUIOp, arith.ShLIOp, arith.ShRSIOp, arith.ShRUIOp]
        kind, value = p.dice.pick(kinds), p.dice.between(1, 3)
        _apply(p, [], p.element, lambda b, x: b.add(kind(x, number(b, value, x.type))).result)


def select(p: Chain) -> None:
    """By a comparison, or for a vector also by a mask or by one bit."""
    is_float, other = isinstance(p.element, FloatType), p.operand(p.sizes)
    if isinstance(p.value.type, VectorType) and p.sizes and p.dice.chance():
        mask = p.argument(i1) if p.dice.rarely() else mask_for(p, p.sizes)
        p.go_on(p.block.add(arith.SelectOp(mask, p.value, other)).result, p.sizes)
        return
    predicate = p.dice.pick(["olt", "oge", "une"] if is_float else ["slt", "ult", "sge", "ne", "ugt"])

    def compute(b: Block, x: Value, y: Value) -> Value:
        holds = b.add((arith.CmpFOp if is_float else arith.CmpIOp)(predicate, x, y)).result
        return b.add(arith.SelectOp(holds, x, y)).result

    _apply(p, [other], p.element, compute)


def mask_for(p: Chain, shape: Sequence[int]) -> Value:
    mask = Mask.drawn(p.dice, shape)
    return mask.add(p.block, lambda: p.argument(mask.type))


def _converted(b: Block, value: Value, source: Type, target: Type, is_signed: bool) -> Value:
    def of(element: Type) -> Type:
        held = value.type
        return held.builder().set_element_type(element).build() if isinstance(held, VectorType) else element

    if source is target:
        return value
    if not isinstance(source, IntegerType):
        return _converted(b, b.add(arith.FPToSIOp(value, of(i32))).result, i32, target, is_signed)
    if not isinstance(target, IntegerType):
        small = b.add(arith.AndIOp(value, number(b, 7, value.type))).result
        return b.add(arith.UIToFPOp(small, of(target))).result
    widen = arith.ExtSIOp if is_signed else arith.ExtUIOp
    return b.add((arith.TruncIOp if target.width < source.width else widen)(value, of(target))).result


def convert(p: Chain, target: Type | None = None) -> None:
    """To another element type. Floats that this makes are small and whole."""
    source, element, is_signed = p.element, target or p.dice.pick(ELEMENTS), not p.dice.chance()
    if source is not element:
        _apply(p, [], element, lambda b, x: _converted(b, x, source, element, is_signed))
        p.has_grown = False
