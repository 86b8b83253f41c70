"""Constant vectors, as folds read and derive them. A splat is never expanded."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import product

from ...ir import Value
from ...types.dense import DenseElementsAttr, base_shape, element_bytes
from ...types.interning import Attribute, Type
from ...types.shaped import VectorType
from .._constants import scalar_bytes, scalar_from_bytes
from ..ub import POISON


def from_bytes(data: bytes, type: Type) -> Attribute | None:
    """The constant with these elements, if `arith.constant` can have the type."""
    if isinstance(type, VectorType):
        is_splat = len(data) == element_bytes(type.element_type)
        return DenseElementsAttr.from_bytes(data, type) if is_splat or not type.is_scalable else None
    return scalar_from_bytes(data, type)


def splat_bytes(value: Value) -> bytes | None:
    """The one element of a scalar constant or a splat."""
    constant = value.constant
    return constant.data if isinstance(constant, DenseElementsAttr) and constant.is_splat else scalar_bytes(constant)


def respread(value: Value, type: Type) -> Attribute | None:
    """A constant that is the same in every lane, as one of another shape. Any op that only moves lanes gives that."""
    if value.constant is POISON:
        return POISON
    return None if (data := splat_bytes(value)) is None else from_bytes(data, type)


def constant_part(value: Value, box: Sequence[range], type: Type) -> Attribute | None:
    """The elements of a constant in a range of each dim, in row-major order."""
    dense = value.constant
    if not isinstance(dense, DenseElementsAttr) or dense.is_splat:
        return respread(value, type)
    shape, width = base_shape(dense.type), element_bytes(dense.type.element_type)
    steps = [[at * width * math.prod(shape[dim + 1 :]) for at in run] for dim, run in enumerate(box)]
    return from_bytes(b"".join([dense.data[start : start + width] for start in map(sum, product(*steps))]), type)


def uniform_truth(mask: Value | None) -> bool | None:
    """True or False for a constant mask that is so in every lane."""
    data = None if mask is None else splat_bytes(mask)
    return None if data is None else any(data)
