"""What `linalg.softmax` means."""

from __future__ import annotations

import numpy as np

from ...dialects import linalg
from ...types.scalars import FloatType
from ...types.shaped import element_type_of
from ..data import Array, Data
from ..errors import UnsupportedError
from ..machine import Machine, meaning


@meaning
def softmax(op: linalg.SoftmaxOp, m: Machine) -> Data | None:
    if not isinstance(element := element_type_of(op.init.type), FloatType):
        raise UnsupportedError(f"has no meaning on {element}")
    given, axis = m.data(op.input), op.dimension
    shape = given.shape
    m.reserve((8, *shape), element)

    def rounded(values: Array) -> Array:
        return values.astype(given.values.dtype).astype(np.float64)

    values = rounded(given.values)
    powers = rounded(np.exp(rounded(values - np.fmax.reduce(values, axis, keepdims=True, initial=-np.inf))))
    shares = (powers / rounded(powers.sum(axis, keepdims=True))).astype(given.values.dtype)
    found = Data(
        shares, np.broadcast_to(given.poison_mask.any(axis, keepdims=True), shape) if given.has_poison else None
    )
    if op.results:
        return found
    m.buffer(op.init).write(found)
    return None
