"""What the ops of the builtin dialect mean."""

from __future__ import annotations

from ..dialects import builtin
from .errors import UnsupportedError
from .machine import Machine, meaning


@meaning
def unrealized_conversion_cast(op: builtin.UnrealizedConversionCastOp, m: Machine) -> list[object]:
    if op.operand_types != op.result_types:
        raise UnsupportedError("stands for a conversion that has not been made, so it cannot be run")
    return m.each(op.inputs)
