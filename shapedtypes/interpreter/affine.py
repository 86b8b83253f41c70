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
    values = [operand.values for operand in operands]
    point = values[: map.num_dims], values[map.num_dims :]
    for expr in reversed([expr for result in map.results for expr in result.walk()]):  # inner divisions come first
        if isinstance(expr, AffineBinary) and expr.operator not in ("+", "*"):
            divisor = expr.rhs.evaluate(*point)
            is_undefined = affine.is_undefined(expr.operator, divisor)
            if np.any(is_undefined if poison is None or isinstance(divisor, int) else is_undefined & ~poison):
                raise UndefinedBehaviorError(f"computes {expr} with a divisor that is not positive")
    results = [
        np.asarray(found if np.ndim(found) else (int(found) + 2**63) % 2**64 - 2**63) for found in map.evaluate(*point)
    ]
    found = reduce(np.minimum if isinstance(op, affine.MinOp) else np.maximum, results)
    return Data(np.broadcast_to(found, shape), poison)
