"""What the ops of the arith dialect mean. The arithmetic of the machine does their work.

Operands may have any shapes that broadcast, so that the body of a structured op can run on all its points at once.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..dialects import arith
from ..dialects.arith.families import ElementwiseOp
from ..ir import Operation
from ..types.dims import spell_shape
from ..types.shaped import MemRefType, RankedTensorType, UnrankedTensorType
from .data import Data, constant_data
from .errors import UndefinedBehaviorError, UnsupportedError
from .machine import Machine, broadcasting, meaning

_TENSORS = RankedTensorType, UnrankedTensorType


def _common_shape(operands: Sequence[Data], *, may_broadcast: bool) -> tuple[int, ...]:
    shapes = {operand.shape for operand in operands}
    if len(shapes) == 1:
        return shapes.pop()
    try:
        if may_broadcast or len(shapes - {()}) == 1:
            return np.broadcast_shapes(*shapes)
    except ValueError:
        pass
    raise UndefinedBehaviorError(f"has operands of different shapes: {' and '.join(sorted(map(spell_shape, shapes)))}")


def _result_shape(op: Operation, m: Machine, operands: Sequence[Data]) -> tuple[int, ...]:
    found = op.results[0].type
    is_tensor = isinstance(found, _TENSORS)
    shape = _common_shape(operands, may_broadcast=not is_tensor)
    if is_tensor and not (isinstance(found, RankedTensorType) and found.has_static_shape):
        m.reserve(shape, found)
    return shape


@meaning
@broadcasting
def elementwise(op: ElementwiseOp, m: Machine) -> list[Data]:
    if isinstance(op.results[0].type, MemRefType):
        raise UnsupportedError("has no meaning on a memref")
    operands = m.each_data(op.operands)
    return m.arithmetic.compute(op, operands, _result_shape(op, m, operands))


@meaning
def constant(op: arith.ConstantOp, m: Machine) -> Data:
    found = op.result.type
    if isinstance(found, MemRefType) or (isinstance(found, RankedTensorType) and not found.has_static_shape):
        raise UnsupportedError(f"has no meaning as a {found}")
    return constant_data(op.value, m.sizes(found))


@meaning
@broadcasting
def select(op: arith.SelectOp, m: Machine) -> object:
    condition, then, otherwise = m.data(op.condition), m[op.true_value], m[op.false_value]
    if not isinstance(then, Data) or not isinstance(otherwise, Data):
        return then if m.integer(op.condition) else otherwise
    picks_whole = not condition.shape and (then.shape == otherwise.shape or isinstance(op.result.type, _TENSORS))
    if picks_whole and (condition.symbolic is None or then.shape != otherwise.shape):
        chosen = then if condition.steering else otherwise
        return Data.poisoned(chosen.shape, op.result.type) if condition.has_poison else chosen
    return m.arithmetic.select(condition, then, otherwise, _result_shape(op, m, [condition, then, otherwise]))
