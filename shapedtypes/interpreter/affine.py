"""What the ops of the affine dialect mean. Like elementwise ops, they take arrays of any shapes that broadcast."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

import numpy as np

from ..dialects import affine
from ..ir.caching import remembered
from ..types.affine import AffineBinary, AffineExpr, AffineSymbol
from ..types.maps import AffineMap
from .data import Data, any_poison
from .errors import UndefinedBehaviorError
from .machine import Machine, broadcasting, meaning


@remembered
def _divisions(map: AffineMap) -> list[AffineBinary]:
    """Those that might be undefined, inner ones first."""
    return [
        part
        for expr in map.results
        for part in reversed(list(expr.walk()))
        if isinstance(part, AffineBinary) and part.operator not in ("+", "*") and getattr(part.rhs, "value", 0) <= 0
    ]


def _read_by(expr: AffineExpr, operands: Sequence[Data], num_dims: int) -> list[Data]:
    symbols = [num_dims + part.position for part in expr.walk() if isinstance(part, AffineSymbol)]
    return [operands[position] for position in (*expr.dims, *symbols)]


@meaning
@broadcasting
def evaluate_map(op: affine.ApplyOp | affine.MinOp | affine.MaxOp, m: Machine) -> Data:
    map, operands = op.map, m.each(op.map_operands)
    shape = np.broadcast_shapes(*[operand.shape for operand in operands])
    poison = any_poison(operands, shape)
    values = [data.values if data.poison is None else np.where(data.poison, 1, data.values) for data in operands]
    point = values[: map.num_dims], values[map.num_dims :]
    try:
        for expr in _divisions(map):
            if poison is not None and any(data.has_poison for data in _read_by(expr.rhs, operands, map.num_dims)):
                raise UndefinedBehaviorError(f"computes {expr} with a divisor that is poison or was never written")
            divisor = np.asarray(expr.rhs.evaluate(*point))
            if np.any(wrong := affine.is_undefined(expr.operator, divisor)):
                raise UndefinedBehaviorError(f"computes {expr} with the divisor {divisor[wrong][0]}")
        results = [np.asarray(found, np.int64) for found in map.evaluate(*point)]
    except OverflowError:
        raise UndefinedBehaviorError(f"has constants in {map} that overflow 64 bits") from None
    found = reduce(np.minimum if isinstance(op, affine.MinOp) else np.maximum, results)
    return Data(np.asarray(found) if found.shape == shape else np.broadcast_to(found, shape), poison)
