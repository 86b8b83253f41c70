"""What values are at run time: `Data` for scalars, vectors and tensors, and `Buffer` for memrefs.

Elements are held in `storage_dtype`, in canonical form: an integer as `IntegerType.wrap` gives it, and a float in
its own NumPy type. An element that is a vector adds its dims at the end. Beside the elements runs a mask of those
that are poison or were never written; whatever number lies under it means nothing.

In a proof, data that depends on the inputs is symbolic: it holds a stand-in for each element, and has no values.
Moving it needs no other code. A meaning that asks for its values gets an error, so none can mistake the two.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import reduce
from operator import or_
from types import EllipsisType
from typing import Any, NamedTuple, TypeAlias, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..ir.caching import remembered
from ..types.arrays import scattered, to_dtype
from ..types.attributes import FloatAttr, IntegerAttr
from ..types.dense import DenseElementsAttr, DenseResourceAttr, SparseElementsAttr, base_shape, element_bytes, unpack
from ..types.errors import InvalidTypeError, ShapeError
from ..types.interning import Attribute, Type
from ..types.quantized import UniformQuantizedType
from ..types.scalars import IntegerType, f32, f64, i1, i8, i16, i32, i64, index
from ..types.shaped import element_type_of
from .errors import SymbolicError, UndefinedBehaviorError, UnsupportedError

NATIVE_TYPES = f32, f64, i8, i16, i32, i64, index
"""The types on which NumPy's own sums and products are those of MLIR."""
Array: TypeAlias = NDArray[Any]
Where: TypeAlias = int | slice | EllipsisType | Array | tuple[int | slice | EllipsisType | Array, ...]
"""A NumPy index."""


def scalar_of(type: Type) -> Type:
    """The type of the numbers in a value, which may be a tensor of vectors. A quantized one is held as its integers."""
    while element_type_of(type) is not type:
        type = element_type_of(type)
    return IntegerType(type.storage_type.width) if isinstance(type, UniformQuantizedType) else type


@remembered
def storage_dtype(type: Type) -> np.dtype[np.generic]:
    """The dtype for the scalars of a type: `bool` for `i1`, the smallest that fits, and `object` past 64 bits."""
    type = scalar_of(type)
    if isinstance(type, IntegerType) and type is not i1:
        bits = max(8, 1 << max(type.width - 1, 0).bit_length())
        return np.dtype(object if bits > 64 else f"{'u' * (type.signedness == 'unsigned')}int{bits}")
    try:
        return to_dtype(type)
    except InvalidTypeError:
        raise UnsupportedError(f"values of {type} cannot be run, as NumPy has no type for them") from None


class Symbolic(NamedTuple):
    """What is known of an array of stand-ins."""

    encode: Callable[[Array], Array]
    """The stand-ins for known values."""
    arguments: int = 0
    """A bit for each argument of the function that they depend on."""
    depth: int = 0
    """The length of the longest chain of ops that led to one."""

    def joined(self, other: Symbolic | None) -> Symbolic:
        if other is None or other is self:
            return self
        return Symbolic(self.encode, self.arguments | other.arguments, max(self.depth, other.depth))

    def refusal(self, *, steers: bool = False) -> SymbolicError:
        error = SymbolicError(
            "has an index, mask or condition that depends on data" if steers else "has no rule for unknown values"
        )
        error.arguments, error.steers = self.arguments, steers
        return error


@final
class Data:
    """A scalar (a 0-D array), vector or tensor. Nothing ever writes to its arrays, so they may be views of others."""

    __slots__ = ("elements", "poison", "symbolic")

    def __init__(self, values: Array, poison: Array | None = None, symbolic: Symbolic | None = None) -> None:
        self.elements = values
        """The values, or their stand-ins if it is symbolic."""
        self.poison = poison
        """None if no element is poison; else a bool array of the shape of `values`."""
        self.symbolic = symbolic

    @property
    def values(self) -> Array:
        if self.symbolic is not None:
            raise self.symbolic.refusal()
        return self.elements

    @property
    def steering(self) -> Array:
        """`values`, for use as indices, sizes, masks or conditions. A proof may hold the inputs behind those fixed."""
        if self.symbolic is not None:
            raise self.symbolic.refusal(steers=True)
        return self.elements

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
        return self.elements.shape

    @property
    def poison_mask(self) -> Array:
        """`poison`, as an array even where there is none."""
        return np.broadcast_to(False, self.elements.shape) if self.poison is None else self.poison

    @property
    def has_poison(self) -> bool:
        return self.poison is not None and bool(self.poison.any())

    def with_poison(self, poison: Array | None) -> Data:
        """The same elements under another mask."""
        return Data(self.elements, poison, self.symbolic)

    def encoded(self, symbolic: Symbolic | None) -> Array:
        """Its elements, in the form in which they can stand beside those that `symbolic` describes."""
        return self.elements if symbolic is None or self.symbolic is not None else symbolic.encode(self.elements)

    def moved(self, move: Callable[[Array], ArrayLike]) -> Data:
        """The result of a function that only picks and moves elements, such as a slice or a transpose."""
        elements = np.asarray(move(self.elements), self.elements.dtype)
        return Data(elements, None if self.poison is None else np.asarray(move(self.poison)), self.symbolic)

    def updated(self, where: Where, part: Data) -> Data:
        """A copy with `part` at a NumPy index."""
        symbolic = any_symbolic((self, part))
        elements, given = self.encoded(symbolic).copy(), part.encoded(symbolic)
        elements[where] = given if given.ndim else given[()]
        if self.poison is None and part.poison is None:
            return Data(elements, None, symbolic)
        poison = self.poison_mask.copy()
        poison[where] = False if part.poison is None else part.poison
        return Data(elements, poison if poison.any() else None, symbolic)

    @staticmethod
    def mixed(move: Callable[..., ArrayLike], *parts: Data) -> Data:
        """Like `moved`, for a function that picks its elements from several arrays, such as a concatenation."""
        symbolic = any_symbolic(parts)
        arrays = [part.encoded(symbolic) for part in parts]
        elements = np.asarray(move(*arrays), arrays[0].dtype)
        if all(part.poison is None for part in parts):
            return Data(elements, None, symbolic)
        return Data(elements, np.asarray(move(*[part.poison_mask for part in parts])), symbolic)

    def __repr__(self) -> str:
        return f"Data({self.elements!r}{'' if self.poison is None else f', {self.poison!r}'})"


def any_symbolic(parts: Sequence[Data]) -> Symbolic | None:
    """What is known of a result that is made from these parts; None if they all have values."""
    found = None
    for part in parts:
        if part.symbolic is not None:
            found = part.symbolic.joined(found)
    return found


def any_poison(parts: Sequence[Data], shape: Sequence[int]) -> Array | None:
    """The mask for an elementwise result of this shape: poison wherever one of its operands is."""
    masks = [part.poison for part in parts if part.poison is not None]
    return np.broadcast_to(reduce(or_, masks), shape) if masks else None


def stretched(data: Data, shape: Sequence[int]) -> Data:
    return data if data.shape == shape else data.moved(lambda array: np.broadcast_to(array, shape))


def stacked(parts: Sequence[Data], shape: Sequence[int]) -> Data:
    """One or more parts of one shape, in row-major order."""
    return Data.mixed(lambda *arrays: np.stack(arrays).reshape(shape), *parts)


def selected(mask: Data, then: Data, otherwise: Data) -> Data:
    """Element by element. Where the mask is poison, so is the result."""
    picks = mask.steering
    chosen = Data.mixed(lambda a, b: np.where(picks, a, b), then, otherwise)
    return chosen.with_poison(any_poison([chosen, mask], chosen.shape))


def as_array(data: Data) -> Array:
    """Its values, masked where they are poison."""
    return np.ma.masked_array(data.values, data.poison_mask) if data.has_poison else data.values


@final
class Allocation:
    """A block of memory: its elements along axis 0, and which of them are poison."""

    __slots__ = ("elements", "poison", "symbolic", "kind", "is_alive", "is_written", "is_retyped", "base")

    def __init__(self, values: Array, poison: Array, kind: str, base: Allocation | None = None) -> None:
        self.elements, self.poison = values, poison
        self.symbolic: Symbolic | None = None
        self.kind = kind
        """One of "heap", "stack", "argument", "global" and "constant"."""
        self.is_alive: bool = True
        self.is_written: bool = False
        self.base = base
        """The allocation whose bytes this one reads as another type, if there is one."""
        self.is_retyped: bool = base is not None
        """Whether it shares its bytes with an allocation of another type."""
        if base is not None:
            base.is_retyped = True

    @property
    def values(self) -> Array:
        return Data(self.elements, None, self.symbolic).values

    def admit(self, symbolic: Symbolic) -> None:
        """Make it ready for stand-ins to be written to it."""
        if self.is_retyped:
            raise symbolic.refusal()
        if self.symbolic is None:
            is_blank = self.poison.all()
            known = np.broadcast_to(np.zeros((), self.elements.dtype), self.poison.shape) if is_blank else self.elements
            self.elements = np.array(symbolic.encode(known), order="C")
        self.symbolic = symbolic.joined(self.symbolic)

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
        self._views: tuple[Array, Array, Array] | None = None  # what was viewed, and the two views

    @staticmethod
    def holding(data: Data, rank: int) -> Buffer:
        """A new buffer with a copy of the data, whose dims past `rank` are those of its elements."""
        sizes = data.shape[:rank]
        flat = (math.prod(sizes), *data.shape[rank:])
        allocation = Allocation(data.elements.copy().reshape(flat), data.poison_mask.copy().reshape(flat), "heap")
        allocation.symbolic = data.symbolic
        return Buffer(allocation, 0, sizes, row_major_strides(sizes))

    def arrays(self, *, writing: bool = False) -> tuple[Array, Array]:
        """Views of its values and of its poison mask. A write must go to both."""
        if self.allocation.symbolic is not None:
            raise self.allocation.symbolic.refusal()
        self.check_access(writing=writing)
        return self._arrays()

    def check_access(self, *, writing: bool = False) -> None:
        owner = self.allocation.owner
        if not owner.is_alive:
            raise UndefinedBehaviorError("uses a buffer after its memory was freed")
        if writing and owner.kind == "constant":
            raise UndefinedBehaviorError("writes to a constant buffer")
        owner.is_written |= writing

    def _arrays(self) -> tuple[Array, Array]:
        elements = self.allocation.elements
        if self._views is None or self._views[0] is not elements:
            low, high = extent(self.offset, self.sizes, self.strides)
            if low < high and not (low >= 0 and high <= len(elements)):
                found = f"elements {low} to {high - 1} of an allocation of {len(elements)}"
                raise UndefinedBehaviorError(f"uses a view that reaches {found}")
            self._views = elements, self.view_of(elements), self.view_of(self.allocation.poison)
        return self._views[1:]

    def view_of(self, flat: Array) -> Array:
        """Its part of an array that is laid out as its allocation is."""
        shape = (*self.sizes, *flat.shape[1:])
        if 0 in shape:
            return np.zeros(shape, flat.dtype)
        steps = (*[stride * flat.strides[0] for stride in self.strides], *flat.strides[1:])
        return strided_view(flat[self.offset :], shape, steps)

    def peek(self) -> Data:
        """Its elements with no copy made, which are good only until the next write."""
        return Data(*self._arrays(), self.allocation.symbolic)

    def read(self, where: Where = ...) -> Data:
        """A copy of its elements, or of those at a NumPy index."""
        self.check_access()
        elements, poison = self._arrays()
        mask = np.array(poison[where])
        return Data(np.array(elements[where], elements.dtype), mask if mask.any() else None, self.allocation.symbolic)

    def write(self, data: Data, where: Where = ...) -> None:
        self.check_access(writing=True)
        if data.symbolic is not None:
            self.allocation.admit(data.symbolic)
        (elements, poison), given = self._arrays(), data.encoded(self.allocation.symbolic)
        elements[where] = given if given.ndim else given[()]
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
        listed = constant_data(constant.values, base_shape(constant.values.type)).values
        return Data(scattered(listed.astype(storage_dtype(constant.type)), constant.indices.to_array(), shape))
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
