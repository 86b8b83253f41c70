"""What `linalg.softmax` means."""

from __future__ import annotations

import numpy as np

from ...dialects import arith, linalg, math
from ...types.scalars import FloatType
from ...types.shaped import element_type_of
from ..arithmetic import scalar_op
from ..data import Data
from ..errors import UnsupportedError
from ..machine import Machine, meaning


@meaning
def softmax(op: linalg.SoftmaxOp, m: Machine) -> Data | None:
    if not isinstance(element := element_type_of(op.init.type), FloatType):
        raise UnsupportedError(f"has no meaning on {element}")
    given, axis = m.data(op.input), op.dimension
    m.reserve((4, *given.shape), element)
    found, arithmetic = given, m.arithmetic
    if 0 not in given.shape:
        rows = given.moved(lambda array: np.moveaxis(array, axis, 0))
        greatest = arithmetic.reduce(scalar_op(arith.MaxNumFOp, (element, element)), rows)
        powers = arithmetic.apply(math.ExpOp, element, arithmetic.apply(arith.SubFOp, element, rows, greatest))
        total = arithmetic.reduce(scalar_op(arith.AddFOp, (element, element)), powers)
        shares = arithmetic.apply(arith.DivFOp, element, powers, total)
        found = shares.moved(lambda array: np.moveaxis(array, 0, axis))
    if op.results:
        return found
    m.buffer(op.init).write(found)
    return None
