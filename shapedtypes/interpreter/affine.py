"""What the ops of the affine dialect mean. Like elementwise ops, they take arrays of any shapes that broadcast."""

from __future__ import annotations

from functools import reduce

import numpy as np

from ..dialects import affine
from ..types.affine import AffineBinary
from .data import Data, any_poison
from .errors import UndefinedBehaviorError
from .machine import Machine, meaning


@meaning
def evaluate_map(op: affine.ApplyOp | affine.MinOp | affine.MaxOp, m: Machine) -> Data:
    map, operands = op.map, m.each(op.map_operands)
    shape = np.broadcast_shapes(*[operand.shape for operand in operands])
    poison = any_poison(operands, shape)
    values = [data.values if data.poison is None else np.where(data.poison, 1, data.values) for data in operands]
    point = values[: map.num_dims], values[map.num_dims :]
    for expr in reversed([expr for result in map.results for expr in result.walk()]):  # inner divisions come first
        if isinstance(expr, AffineBinary) and expr.operator not in ("+", "*"):
            divisor = np.asarray(expr.rhs.evaluate(*point))
            if np.any(wrong := affine.is_undefined(expr.operator, divisor)):
                raise UndefinedBehaviorError(f"computes {expr} with the divisor {divisor[wrong][0]}")
    try:
        results = [np.asarray(found, np.int64) for found in map.evaluate(*point)]
    except OverflowError:
        raise UndefinedBehaviorError(f"has constants in {map} that overflow 64 bits") from None
    found = reduce(np.minimum if isinstance(op, affine.MinOp) else np.maximum, results)
    return Data(np.broadcast_to(found, shape), poison)
