"""What `tosa.apply_scale` means: the integer arithmetic that MLIR lowers it to."""

from __future__ import annotations

from ..dialects import arith, scf, tosa
from ..ir import Block, Operation, Region, Value
from ..ir.caching import remembered
from ..types.dims import spell_shape
from ..types.interning import Type
from ..types.scalars import IntegerType, i8, i64
from ..types.shaped import element_type_of
from .data import Data
from .errors import UndefinedBehaviorError, UnsupportedError
from .machine import Machine, broadcasting, meaning


@remembered
def _scaling(value_type: Type, multiplier_type: Type, result_type: Type, rounds_twice: bool) -> Region:
    for found in value_type, multiplier_type, result_type:
        if not isinstance(found, IntegerType) or found.signedness != "signless" or found.width >= 64:
            raise UnsupportedError(f"has no meaning on {found}, which is not a signless integer of under 64 bits")
    b = Block([value_type, multiplier_type, i8])

    def add(op: Operation) -> Value:
        return b.add(op).results[0]

    def number(value: int) -> Value:
        return arith.constant(b, value, i64)

    value, multiplier = [add(arith.ExtSIOp(factor, i64)) for factor in b.arguments[:2]]
    shift = add(arith.ExtUIOp(b.arguments[2], i64))
    half = add(arith.ShRUIOp(add(arith.ShLIOp(number(1), shift)), number(1)))
    total = add(arith.AddIOp(add(arith.MulIOp(value, multiplier)), half))
    if rounds_twice:  # first to the high 32 bits of the doubled product, away from zero
        is_negative = add(arith.CmpIOp("slt", value, number(0)))
        nudged = add(arith.AddIOp(total, add(arith.SelectOp(is_negative, number(-(2**30)), number(2**30)))))
        total = add(arith.SelectOp(add(arith.CmpIOp("sgt", shift, number(31))), nudged, total))
    b.add(scf.YieldOp([add(arith.TruncIOp(add(arith.ShRSIOp(total, shift)), result_type))]))
    return Region(b)


@meaning
@broadcasting
def apply_scale(op: tosa.ApplyScaleOp, m: Machine) -> Data:
    if op.rounding_mode == "INEXACT_ROUND":
        raise UnsupportedError("has no one meaning with INEXACT_ROUND, which leaves the rounding to the compiler")
    shapes = {m.shape(value) for value in op.operands if element_type_of(value.type) is not value.type}
    if len(shapes) > 1:
        raise UndefinedBehaviorError(f"has operands of the shapes {' and '.join(sorted(map(spell_shape, shapes)))}")
    value, multiplier, result = [element_type_of(part.type) for part in (op.value, op.multiplier, op.result)]
    body = _scaling(value, multiplier, result, op.rounding_mode == "DOUBLE_ROUND" or op.double_round is True)
    return m.run_on_data(body, m.each_data(op.operands))[0]
