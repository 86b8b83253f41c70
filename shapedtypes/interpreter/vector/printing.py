"""What `vector.print` means: the text that MLIR's runner writes."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from ...dialects import vector
from ...types.interning import Type
from ...types.scalars import FloatType, IndexType
from ...types.shaped import VectorType, element_type_of
from ..errors import UndefinedBehaviorError
from ..machine import Machine, meaning

_PUNCTUATION = {"no_punctuation": "", "newline": "\n", "comma": ", ", "open": "( ", "close": " )"}


def _spelled(value: Any, type: Type) -> str:
    if isinstance(value, list):
        return f"( {', '.join([_spelled(item, type) for item in value])} )"
    if isinstance(type, FloatType):
        return "-nan" if math.isnan(value) and math.copysign(1, value) < 0 else f"{value:g}"
    return str(value % 2**64 if isinstance(type, IndexType) else int(value))


@meaning
def print_(op: vector.PrintOp, m: Machine) -> None:
    if op.string is not None:
        try:
            m.output.write(op.string)
        except UnicodeEncodeError:
            m.output.write(op.string.encode("utf-8", "surrogateescape").decode("ascii", "backslashreplace"))
        return
    if op.source is not None:
        data, type = m.data(op.source), op.source.type
        if data.has_poison:
            raise UndefinedBehaviorError("prints a value that is poison or was never written")
        m.spend(data.elements.size)
        if data.symbolic is not None:
            m.printed_unknowns.append(data)
            m.output.write(f"<{type}>")
        else:
            values = np.atleast_1d(data.values) if isinstance(type, VectorType) else data.values
            m.output.write(_spelled(values.tolist(), element_type_of(type)))
    m.output.write(_PUNCTUATION[op.punctuation])
