"""The simplifications of arith that take a new constant, or more than one new op.

Overflow flags are not carried over to an op that computes something else on the way, since it might break them.
"""

from __future__ import annotations

from operator import and_, mul, or_, xor

from ...dialects import arith
from ...dialects._storage import encoding_of
from ...dialects.arith.folding import all_of, has_constants, is_all, splat
from ...dialects.arith.integers import negated
from ...dialects.ub import PoisonOp
from ...ir import Value
from ...rewrite import NoMatch, Replacement, Rewriter, pattern
from ...types.scalars import IntegerType, i1
from ...types.shaped import element_type_of, with_element_type
from . import register_canonical


def _constant(b: Rewriter, number: int, like: Value) -> Value:
    attribute = None if encoding_of(like) is not None else all_of(number, like)
    if attribute is None:
        raise NoMatch(f"there are no constants of {like.type}")
    return b.add(arith.ConstantOp(attribute)).result


def _offset(value: Value) -> tuple[int, Value, int]:
    """`sign`, `x` and `c`, such that the value is `sign * x + c`."""
    op = value.producer
    if isinstance(op, arith.AddIOp | arith.SubIOp):
        sign = 1 if isinstance(op, arith.AddIOp) else -1
        left, right = splat(op.lhs), splat(op.rhs)
        if right is not None:
            return 1, op.lhs, sign * right
        if left is not None:
            return sign, op.rhs, left
    raise NoMatch("it is not a constant added to, or taken from, a sum with a constant")


@register_canonical
@pattern
def merge_offsets(op: arith.AddIOp | arith.SubIOp, b: Rewriter) -> Replacement:
    """
    %a = arith.subi %c5, %x
    %b = arith.addi %a, %c2    ->    %b = arith.subi %c7, %x
    """
    outer_sign, inner, outer_offset = _offset(op.result)
    inner_sign, source, inner_offset = _offset(inner)
    if source in (op.result, inner):
        return NoMatch("the sum uses itself")
    offset = _constant(b, outer_sign * inner_offset + outer_offset, source)
    if outer_sign == inner_sign:
        return arith.AddIOp(source, offset, attributes=op.attributes)
    return arith.SubIOp(offset, source, attributes=op.attributes)


_ASSOCIATIVE = {arith.MulIOp: mul, arith.AndIOp: and_, arith.OrIOp: or_, arith.XOrIOp: xor}


@register_canonical
@pattern
def merge_constants(op: arith.MulIOp | arith.AndIOp | arith.OrIOp | arith.XOrIOp, b: Rewriter) -> Replacement:
    """
    %a = arith.muli %x, %c5
    %b = arith.muli %a, %c2    ->    %b = arith.muli %x, %c10
    """
    inner = op.lhs.producer
    if not isinstance(inner, type(op)) or splat(inner.rhs) is None or splat(op.rhs) is None:
        return NoMatch("it is not the same op twice, each time with a constant")
    if inner.lhs in (op.result, inner.result):
        return NoMatch("it uses its own result")
    merged = _ASSOCIATIVE[type(op)](splat(inner.rhs), splat(op.rhs))
    return type(op)(inner.lhs, _constant(b, merged, op.lhs), attributes=op.attributes)


@register_canonical
@pattern
def subtract_negation(op: arith.AddIOp, b: Rewriter) -> Replacement:
    """
    %a = arith.muli %y, %c-1
    %b = arith.addi %x, %a    ->    %b = arith.subi %x, %y
    """
    for kept, other in (op.lhs, op.rhs), (op.rhs, op.lhs):
        product = other.producer
        if isinstance(product, arith.MulIOp) and is_all(product.rhs, -1):
            return arith.SubIOp(kept, product.lhs, attributes=op.attributes)
    return NoMatch("neither operand is a product with -1")


@register_canonical
@pattern
def cancel_minuend(op: arith.SubIOp, b: Rewriter) -> Replacement:
    """
    %a = arith.subi %x, %y
    %b = arith.subi %a, %x    ->    %b = arith.subi %c0, %y
    """
    inner = op.lhs.producer
    if not isinstance(inner, arith.SubIOp) or inner.lhs is not op.rhs:
        return NoMatch("it does not take x from x - y")
    return arith.SubIOp(_constant(b, 0, op.lhs), inner.rhs, attributes=op.attributes)


_OPPOSITES = {"eq": "ne", "ne": "eq", "lt": "ge", "ge": "lt", "le": "gt", "gt": "le"}
_FLOAT_OPPOSITES = {"ord": "uno", "uno": "ord", "true": "false", "false": "true"} | {
    order + relation: other + opposite
    for order, other in (("o", "u"), ("u", "o"))
    for relation, opposite in _OPPOSITES.items()
}


@register_canonical
@pattern
def invert_comparison(op: arith.XOrIOp, b: Rewriter) -> Replacement:
    """
    %a = arith.cmpf olt, %x, %y
    %b = arith.xori %a, %true    ->    %b = arith.cmpf uge, %x, %y
    """
    source = negated(op.result)
    test = source.producer if source else None
    if isinstance(test, arith.CmpIOp):
        predicate = test.predicate[:-2] + _OPPOSITES[test.predicate[-2:]]
    elif isinstance(test, arith.CmpFOp):
        predicate = _FLOAT_OPPOSITES[test.predicate]
    else:
        return NoMatch("it is not the negation of a comparison")
    b.merges(test)
    return test.replace(predicate=predicate, attributes={**test.attributes, **op.attributes})


@register_canonical
@pattern
def extend_after_logic(op: arith.AndIOp | arith.OrIOp | arith.XOrIOp, b: Rewriter) -> Replacement:
    """
    %a = arith.extui %x : i8 to i32          %n = arith.andi %x, %y : i8
    %b = arith.extui %y : i8 to i32    ->    %c = arith.extui %n : i8 to i32
    %c = arith.andi %a, %b : i32
    """
    left, right = op.lhs.producer, op.rhs.producer
    if not isinstance(left, arith.ExtSIOp | arith.ExtUIOp) or not isinstance(right, type(left)):
        return NoMatch("its operands are not widened in the same way")
    if left.source.type is not right.source.type:
        return NoMatch("its operands are widened from different types")
    return type(left)(b.add(op.replace(lhs=left.source, rhs=right.source)).result, op.result.type)


@register_canonical
@pattern
def drop_unused_half(
    op: arith.AddUIExtendedOp | arith.MulSIExtendedOp | arith.MulUIExtendedOp, b: Rewriter
) -> Replacement:
    """
    %low, %unused = arith.mulsi_extended %x, %y    ->    %low = arith.muli %x, %y
    """
    if op.results[1].use_count:
        return NoMatch("its second result is used")
    kind = arith.AddIOp if isinstance(op, arith.AddUIExtendedOp) else arith.MulIOp
    return b.add(kind(op.lhs, op.rhs, attributes=op.attributes)).result, b.add(PoisonOp(op.results[1].type)).result


@register_canonical
@pattern
def select_to_extension(op: arith.SelectOp, b: Rewriter) -> Replacement:
    """
    %a = arith.select %p, %c0, %c1 : i32    ->    %n = arith.xori %p, %true
                                                  %a = arith.extui %n : i1 to i32
    """
    condition, chosen = op.condition, op.result.type
    element = element_type_of(chosen)
    if not has_constants(chosen) or not isinstance(element, IntegerType) or element.signedness != "signless":
        return NoMatch("it does not choose between signless integers")
    if condition.type is not with_element_type(chosen, i1) or {splat(op.true_value), splat(op.false_value)} != {0, 1}:
        return NoMatch("it does not choose between 0 and 1 for each element")
    if is_all(op.true_value, 0):
        condition = b.add(arith.XOrIOp(condition, _constant(b, 1, condition))).result
    return condition if element is i1 else arith.ExtUIOp(condition, chosen, attributes=op.attributes)
