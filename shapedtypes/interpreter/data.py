"""What values are at run time: `Data` for scalars, vectors and tensors, and `Buffer` for memrefs.

Elements are held in `storage_dtype`, in canonical form: an integer as `IntegerType.wrap` gives it, and a float in
its own NumPy type. An element that is a vector adds its dims at the end. Beside the elements runs a mask of those
that are poison or were never written; whatever number lies under it means nothing.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from types import EllipsisType
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..ir.caching import remembered
from ..types.arrays import to_dtype
from ..types.attributes import FloatAttr, IntegerAttr
from ..types.dense import DenseElementsAttr, DenseResourceAttr, SparseElementsAttr, base_shape, element_bytes, unpack
from ..types.errors import InvalidTypeError, ShapeError
from ..types.interning import Attribute, Type
from ..types.scalars import IntegerType, f32, f64, i1, i8, i16, i32, i64, index
from ..types.shaped import element_type_of
from .errors import UndefinedBehaviorError, UnsupportedError

NATIVE_TYPES = f32, f64, i8, i16, i32, i64, index
"""The types on which NumPy's own sums and products are those of MLIR."""
Array: TypeAlias = NDArray[Any]
Where: TypeAlias = int | slice | EllipsisType | Array | tuple[int | slice | EllipsisType | Array, ...]
"""A NumPy index."""


@remembered
def storage_dtype(type: Type) -> np.dtype[np.generic]:
    """The dtype for the scalars of a type: `bool` for `i1`, the smallest that fits, and `object` past 64 bits."""
    while element_type_of(type) is not type:
        type = element_type_of(type)
    if isinstance(type, IntegerType) and type is not i1:
        bits = max(8, 1 << max(type.width - 1, 0).bit_length())
        return np.dtype(object if bits > 64 else f"{'u' * (type.signedness == 'unsigned')}int{bits}")
    try:
        return to_dtype(type)
    except InvalidTypeError:
        raise UnsupportedError(f"values of {type} cannot be run, as NumPy has no type for them") from None


@final
class Data:
    """A scalar (a 0-D array), vector or tensor. Nothing ever writes to its arrays, so they may be views of others."""

    __slots__ = ("values", "poison")

    def __init__(self, values: Array, poison: Array | None = None) -> None:
        self.values = values
        self.poison = poison
        """None if no element is poison; else a bool array of the shape of `values`."""

    @staticmethod
    def of(value: ArrayLike, type: Type) -> Data:
        """From a Python number, or an array, that is in canonical form for the scalars of `type`."""
        return Data(np.asarray(value, storage_dtype(type)))

    @staticmethod
    def poisoned(shape: Sequence[int], type: Type) -> Data:
        """Data in which no element has a value. It takes no memory."""
        return Data(np.broadcast_to(np.zeros((), storage_dtype(type)), shape), np.broadcast_to(True, shape))

    @property
    def shape(self) -> tuple[int, ...]:
        return self.values.shape

    @property
    def poison_mask(self) -> Array:
        """`poison`, as an array even where there is none."""
        return np.broadcast_to(False, self.values.shape) if self.poison is None else self.poison

    @property
    def has_poison(self) -> bool:
        return self.poison is not None and bool(self.poison.any())

    def moved(self, move: Callable[[Array], ArrayLike]) -> Data:
        """The result of a function that only picks and moves elements, such as a slice or a transpose."""
        values = np.asarray(move(self.values), self.values.dtype)
        return Data(values, None if self.poison is None else np.asarray(move(self.poison)))

    def updated(self, where: Where, part: Data) -> Data:
        """A copy with `part` at a NumPy index."""
        values = self.values.copy()
        values[where] = part.values if part.values.ndim else part.values[()]
        if self.poison is None and part.poison is None:
            return Data(values)
        poison = self.poison_mask.copy()
        poison[where] = part.poison_mask
        return Data(values, poison if poison.any() else None)

    @staticmethod
    def mixed(move: Callable[..., ArrayLike], *parts: Data) -> Data:
        """Like `moved`, for a function that picks its elements from several arrays, such as a concatenation."""
        values = np.asarray(move(*[part.values for part in parts]), parts[0].values.dtype)
        if all(part.poison is None for part in parts):
            return Data(values)
        return Data(values, np.asarray(move(*[part.poison_mask for part in parts])))

    def __repr__(self) -> str:
        return f"Data({self.values!r}{'' if self.poison is None else f', {self.poison!r}'})"


def any_poison(parts: Sequence[Data], shape: Sequence[int]) -> Array | None:
    """The mask for an elementwise result of this shape: poison wherever one of its operands is."""
    masks = [part.poison for part in parts if part.poison is not None]
    if not masks:
        return None
    combined = masks[0]
    for mask in masks[1:]:
        combined = combined | mask
    return np.broadcast_to(combined, shape)


@final
class Allocation:
    """A block of memory: its elements along axis 0, and which of them are poison."""

    __slots__ = ("values", "poison", "kind", "is_alive", "is_written", "base")

    def __init__(self, values: Array, poison: Array, kind: str, base: Allocation | None = None) -> None:
        self.values, self.poison = values, poison
        self.kind = kind
        """One of "heap", "stack", "argument", "global" and "constant"."""
        self.is_alive: bool = True
        self.is_written: bool = False
        self.base = base
        """The allocation whose bytes this one reads as another type, if there is one."""

    @property
    def owner(self) -> Allocation:
        return self.base or self


@final
class Buffer:
    """A memref: a strided view of an allocation, counted in its elements. Views of one allocation alias."""

    __slots__ = ("allocation", "offset", "sizes", "strides", "_views")

    def __init__(self, allocation: Allocation, offset: int, sizes: Sequence[int], strides: Sequence[int]) -> None:
        self.allocation, self.offset = allocation, offset
        self.sizes: tuple[int, ...] = tuple(sizes)
        self.strides: tuple[int, ...] = tuple(strides)
        self._views: tuple[Array, Array] | None = None

    def arrays(self, *, writing: bool = False) -> tuple[Array, Array]:
        """Views of its elements and of its poison mask. A write must go to both."""
        owner = self.allocation.owner
        if not owner.is_alive:
            raise UndefinedBehaviorError("uses a buffer after its memory was freed")
        if writing and owner.kind == "constant":
            raise UndefinedBehaviorError("writes to a constant buffer")
        owner.is_written |= writing
        if self._views is None:
            low, high = extent(self.offset, self.sizes, self.strides)
            if low < high and not (low >= 0 and high <= len(self.allocation.values)):
                found = f"elements {low} to {high - 1} of an allocation of {len(self.allocation.values)}"
                raise UndefinedBehaviorError(f"uses a view that reaches {found}")
            self._views = self._view(self.allocation.values), self._view(self.allocation.poison)
        return self._views

    def _view(self, flat: Array) -> Array:
        shape = (*self.sizes, *flat.shape[1:])
        if 0 in shape:
            return np.zeros(shape, flat.dtype)
        steps = (*[stride * flat.strides[0] for stride in self.strides], *flat.strides[1:])
        return strided_view(flat[self.offset :], shape, steps)

    def read(self, where: Where = ...) -> Data:
        """A copy of its elements, or of those at a NumPy index."""
        values, poison = self.arrays()
        mask = np.array(poison[where])
        return Data(np.array(values[where], values.dtype), mask if mask.any() else None)

    def write(self, data: Data, where: Where = ...) -> None:
        values, poison = self.arrays(writing=True)
        values[where] = data.values if data.values.ndim else data.values[()]
        poison[where] = False if data.poison is None else data.poison


def strided_view(array: Array, shape: Sequence[int], byte_steps: Sequence[int]) -> Array:
    """NumPy's `as_strided`. That cannot describe the dtypes of ml_dtypes, so this goes by way of plain bytes."""
    if array.dtype.hasobject:
        return np.lib.stride_tricks.as_strided(array, shape, byte_steps)
    return np.lib.stride_tricks.as_strided(array.view(f"V{array.itemsize}"), shape, byte_steps).view(array.dtype)


def extent(offset: int, sizes: Sequence[int], strides: Sequence[int]) -> tuple[int, int]:
    """The first element that a view reaches, and the one after its last."""
    if 0 in sizes:
        return offset, offset
    reaches = [(size - 1) * stride for size, stride in zip(sizes, strides, strict=True)]
    return offset + sum(min(reach, 0) for reach in reaches), offset + sum(max(reach, 0) for reach in reaches) + 1


def row_major_strides(sizes: Sequence[int]) -> tuple[int, ...]:
    return tuple([math.prod(sizes[dim + 1 :]) for dim in range(len(sizes))])


def constant_data(constant: Attribute, shape: Sequence[int]) -> Data:
    """The value of a number, or of dense, sparse or resource data. A splat stays one element, seen as `shape`."""
    if isinstance(constant, IntegerAttr):
        return Data.of(constant.value, constant.type)
    if isinstance(constant, FloatAttr):
        dtype = storage_dtype(constant.type)
        return Data(np.frombuffer(constant.bits.to_bytes(dtype.itemsize, "little"), dtype).reshape(()))
    if isinstance(constant, SparseElementsAttr) and isinstance(constant.values, DenseElementsAttr):
        values = np.zeros(shape, storage_dtype(constant.type))
        listed = constant_data(constant.values, base_shape(constant.values.type)).values
        values[tuple(constant.indices.to_array().reshape(len(listed), len(shape))[::-1].T)] = listed[::-1]
        return Data(values)
    if not isinstance(constant, DenseElementsAttr | DenseResourceAttr):
        raise UnsupportedError(f"the constant {str(constant)[:80]} has no value here")
    element, dtype = constant.type.element_type, storage_dtype(constant.type)
    expected = math.prod(shape) * element_bytes(element)
    if constant.data is None or (isinstance(constant, DenseResourceAttr) and len(constant.data) != expected):
        raise UnsupportedError(f"{constant!r} needs a blob of {expected} bytes, which the file does not hold")
    if isinstance(element, IntegerType) and element is not i1 and element.width not in (8, 16, 32, 64):
        flat = np.array(unpack(constant.data, element), dtype)
    else:
        flat = np.frombuffer(constant.data, dtype)
    if flat.size != 1 and flat.size != math.prod(shape):
        raise ShapeError(f"the elements of {constant.type} do not fill shape {tuple(shape)}")
    return Data(np.broadcast_to(flat.reshape(()), shape) if flat.size == 1 else flat.reshape(shape))
