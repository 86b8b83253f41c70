"""Between element types and NumPy. Importing this module is what loads NumPy."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import DTypeLike, NDArray

# isort: split
import ml_dtypes  # it asks for a module inside NumPy, which could deadlock with a thread that is loading NumPy

from .dims import is_masked
from .errors import InvalidTypeError
from .floats import FORMATS
from .interning import Type
from .layouts import contiguous_strides
from .scalars import ComplexType, FloatType, IntegerType, f32, f64, i1, index

Array: TypeAlias = NDArray[Any]
DType: TypeAlias = np.dtype[Any]


def _dtype(name: str) -> DType:
    scalar: type[np.generic] = getattr(np, name, None) or getattr(ml_dtypes, name)
    return np.dtype(scalar)


_WIDTHS = (2, 4, 8, 16, 32, 64)
_FROM_DTYPE: dict[DType, Type] = {
    np.dtype(bool): i1,
    **{_dtype(f"int{width}"): IntegerType(width) for width in _WIDTHS},
    **{_dtype(f"uint{width}"): IntegerType(width, "unsigned") for width in _WIDTHS},
    **{_dtype(format.dtype): FloatType(name) for name, format in FORMATS.items() if format.dtype},
    np.dtype(np.complex64): ComplexType(f32),
    np.dtype(np.complex128): ComplexType(f64),
}
_TO_DTYPE: dict[Type, DType] = {
    **{element_type: dtype for dtype, element_type in _FROM_DTYPE.items()},
    **{IntegerType(width, "signed"): _dtype(f"int{width}") for width in _WIDTHS},
    index: np.dtype(np.int64),
}


def to_dtype(element_type: Type) -> DType:
    if element_type not in _TO_DTYPE:
        raise InvalidTypeError(f"NumPy has no dtype for {element_type}")
    return _TO_DTYPE[element_type]


def from_dtype(dtype: DTypeLike) -> Type:
    given = np.dtype(dtype)
    found = _FROM_DTYPE.get(given if given.isnative else given.newbyteorder())
    if found is None:
        raise InvalidTypeError(f"MLIR has no element type for the dtype {given}")
    return found


def element_strides(array: Array) -> tuple[int, ...]:
    for dim, stride in enumerate(array.strides):
        if stride % array.itemsize:
            raise InvalidTypeError(f"dim {dim} steps {stride} bytes, not a whole number of {array.dtype} elements")
    return tuple(stride // array.itemsize for stride in array.strides)


def to_bytes(array: Array, element_type: Type) -> bytes:
    dtype = to_dtype(element_type)
    if to_dtype(from_dtype(array.dtype)) != dtype:
        raise InvalidTypeError(f"{element_type} needs an array of {dtype}, not of {array.dtype}")
    if is_masked(array):
        raise InvalidTypeError("the array has masked elements, which a constant cannot hold; give array.filled(value)")
    return array.astype(dtype, copy=False).tobytes()


def from_bytes(data: bytes, shape: Sequence[int], element_type: Type) -> Array:
    flat = np.frombuffer(data, to_dtype(element_type))
    return np.broadcast_to(flat.reshape(()), shape) if flat.size == 1 else flat.reshape(shape)


def scattered(listed: Array, coordinates: Array, shape: Sequence[int]) -> Array:
    """Zeros, but for one of the listed numbers at each coordinate. Where one is listed twice, the first counts."""
    strides = np.array(contiguous_strides([size or 1 for size in shape]), np.int64)
    flat = np.zeros(math.prod(shape), listed.dtype)
    flat[coordinates.reshape(len(listed), len(shape))[::-1].astype(np.int64) @ strides] = listed[::-1]
    return flat.reshape(shape)
