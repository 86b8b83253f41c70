"""Between the caller's arrays and a function's arguments. Each value crosses as it is, or is refused."""

from __future__ import annotations

import array
import math
import numbers
from collections.abc import Mapping, Sequence
from itertools import permutations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..types.dims import DYNAMIC, spell_shape
from ..types.floats import FORMATS
from ..types.interning import Type
from ..types.scalars import ComplexType, FloatType, IndexType, IntegerType, f16, f32, f64
from ..types.shaped import MemRefType, ShapedType, UnrankedMemRefType, element_type_of
from ..types.shapes import shapes_compatible
from .data import Array, Buffer, Data, extent, scalar_of, storage_dtype
from .errors import InputError, UnsupportedError
from .machine import Machine

_NUMPY_FLOATS = f16, f32, f64
_MASKED = object()  # in a list; NumPy's own `masked` would be unpacked as an array


def as_argument(machine: Machine, position: int, given: ArrayLike, type: Type) -> Data | Buffer:
    """What an input is at run time. One for a memref is copied to a buffer of its own."""
    data = as_data(machine, position, given, type)
    if not isinstance(type, MemRefType | UnrankedMemRefType):
        return data
    buffer = argument_buffer(machine, position, data.shape, type)
    buffer.write(data)
    buffer.allocation.is_written = False
    if getattr(type, "layout", None) and not _are_identical(buffer.read(), data):
        problem = "must have equal elements wherever the layout gives them one address"
        raise InputError(f"input {position} is for a {type}, so it {problem}")
    return buffer


def as_data(machine: Machine, position: int, given: ArrayLike, type: Type) -> Data:
    """The elements of an input, which must fit its type."""
    what = f"input {position} is for a {type}, so it"
    data = _from_array(np.asanyarray(given), type, what) if _is_array(given) else _from_numbers(given, type, what)
    element = machine.element_sizes(type)
    if isinstance(type, ShapedType) or element_type_of(type) is type:
        shape = getattr(type, "shape", ())
        wanted = (*(shape if DYNAMIC in shape else machine.sizes(type)), *element)
        if not shapes_compatible(data.shape, wanted):
            raise InputError(f"{what} must have shape {spell_shape(wanted)}, not {spell_shape(data.shape)}")
    return data


def argument_buffer(
    machine: Machine, position: int, shape: Sequence[int], type: MemRefType | UnrankedMemRefType
) -> Buffer:
    """A buffer to pass in an array of this shape."""
    sizes = shape[: len(shape) - len(machine.element_sizes(type))]
    return machine.allocate(type, sizes, "argument", *argument_layout(type, sizes, position))


def argument_layout(
    type: MemRefType | UnrankedMemRefType, sizes: Sequence[int], position: int = 0
) -> tuple[list[int] | None, int]:
    """Strides and an offset for a buffer that is passed in. Dynamic ones get gaps, so that losing them shows.

    They vary with the position of the argument, so that taking those of another shows too.
    """
    if not isinstance(type, MemRefType) or type.layout is None:
        return None, 0
    if not type.is_strided:
        raise UnsupportedError(f"takes a {type}, and only strided layouts can be run")
    strides = [0 if stride is DYNAMIC else stride for stride in type.strides]
    for dim in reversed(range(type.rank)):
        if type.strides[dim] is DYNAMIC:
            low, high = extent(0, sizes, strides)
            strides[dim] = high - low + 1 + position % 3
    return strides, 3 + position if type.offset is DYNAMIC else type.offset


def _is_array(given: object) -> bool:
    """Whether it has a dtype of its own, as the arrays of other libraries do too."""
    if given is np.ma.masked:
        return False
    return hasattr(given, "__array__") or isinstance(given, memoryview | array.array | bytearray)


# In


def _from_array(given: Array, type: Type, what: str) -> Data:
    dtype, scalar, values = storage_dtype(type), scalar_of(type), np.asarray(given)
    is_integer = isinstance(scalar, IntegerType | IndexType)
    if _are_bytes_of(values.dtype, scalar):
        values = values.view(dtype)
    elif values.dtype.name != dtype.name and not (is_integer and _holds_integers_of(values.dtype, scalar)):
        found = f"{values.itemsize} raw bytes" if values.dtype.type is np.void else values.dtype
        raise InputError(f"{what} must have dtype {dtype}, not {found}")
    poison = np.ma.getmaskarray(given).copy() if np.ma.is_masked(given) else None
    if poison is not None:  # what lies under the mask need not fit the type
        values = np.where(poison, np.zeros((), values.dtype), values)
    if isinstance(scalar, IntegerType | IndexType):
        is_signless = getattr(scalar, "signedness", "signless") == "signless"
        fills_dtype = dtype.kind == "b" or (dtype.kind in "iu" and scalar.width == 8 * dtype.itemsize)
        if not (fills_dtype and (is_signless or values.dtype.kind == dtype.kind)):
            values = _integers(values.ravel().tolist(), scalar, what).reshape(values.shape)
    elif isinstance(scalar, FloatType) and scalar.width < 8 and (values.view(np.uint8) >> scalar.width).any():
        raise InputError(f"{what} cannot hold a byte of more than {scalar.width} bits")
    return Data(values.astype(dtype, copy=False), poison)


def _are_bytes_of(dtype: np.dtype[np.generic], scalar: Type) -> bool:
    """An .npz file keeps the bytes of the floats of ml_dtypes, but not their names. It does name NumPy's own."""
    is_raw = dtype.type is np.void and dtype.names is None
    is_nameless = isinstance(scalar, FloatType) and scalar not in _NUMPY_FLOATS
    return is_raw and is_nameless and dtype.itemsize == storage_dtype(scalar).itemsize


def _holds_integers_of(dtype: np.dtype[np.generic], scalar: Type) -> bool:
    """The other signedness, any of NumPy's integers for a wider type, and those of ml_dtypes for their own width."""
    stored = storage_dtype(scalar)
    if dtype.kind in "iu":
        return stored.hasobject or (stored.kind == "i" and stored.itemsize == dtype.itemsize)
    return isinstance(scalar, IntegerType) and dtype.name in (f"int{scalar.width}", f"uint{scalar.width}")


def _from_numbers(given: object, type: Type, what: str) -> Data:
    dtype, scalar = storage_dtype(type), scalar_of(type)
    try:
        nested = np.array(_as_lists(given), object)
    except ValueError as error:
        raise InputError(f"{what} cannot be {given!r:.80}: {error}") from None
    poison = np.array([item is _MASKED for item in nested.flat], bool)
    items = [item for item in nested.flat if item is not _MASKED]
    values = np.zeros(nested.size, dtype)
    if isinstance(scalar, IntegerType | IndexType):
        values[~poison] = _integers(items, scalar, what)
    else:
        try:
            values[~poison] = _floats(items, scalar)
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"{what} cannot be {given!r:.80}: {error}") from None
    return Data(values.reshape(nested.shape), poison.reshape(nested.shape) if poison.any() else None)


def _as_lists(given: object) -> object:
    """With Python's numbers for the elements of any arrays inside. NumPy would drop their masks."""
    if isinstance(given, list | tuple):
        return [_as_lists(item) for item in given]
    if isinstance(given, np.ma.MaskedArray) and np.ma.is_masked(given):
        return [_as_lists(row) for row in given] if given.ndim else _MASKED
    return given.tolist() if isinstance(given, np.ndarray | np.generic) else given


def _integers(items: Sequence[object], scalar: IntegerType | IndexType, what: str) -> Array:
    """A signless type takes both readings of its bits."""
    signedness, size = getattr(scalar, "signedness", "signless"), 1 << scalar.width
    low, high = 0 if signedness == "unsigned" else -(size >> 1), size >> 1 if signedness == "signed" else size
    wrapped = []
    for item in items:
        if not isinstance(item, int | np.integer) or not low <= int(item) < max(high, 1):
            raise InputError(f"{what} cannot hold {item!r:.80}")
        wrapped.append(scalar.wrap(int(item)))
    return np.array(wrapped, storage_dtype(scalar))


def _floats(items: Sequence[Any], scalar: Type) -> Array:
    """Each becomes the nearest value of the type, as a literal does. One that has no near value is refused."""
    for item in items:
        if not isinstance(item, numbers.Number):  # NumPy would read a string, and take None for NaN
            raise TypeError(f"{item!r:.80} is not a number")
    dtype = storage_dtype(scalar)
    if isinstance(scalar, ComplexType):
        parts = [part for item in items for part in (item.real, item.imag)]
        return _floats(parts, scalar.element_type).view(dtype)
    assert isinstance(scalar, FloatType)
    return np.array([_nearest_bits(item, scalar) for item in items], f"u{dtype.itemsize}").view(dtype)


def _nearest_bits(item: Any, scalar: FloatType) -> int:
    format, number = FORMATS[scalar.name], item if isinstance(item, int) else float(item)
    bits = format.encode(number)
    if bits is not None:
        nearest = format.decode(bits)
        # A format with no NaN stops at its largest value, however far off that is.
        is_cut = format.specials == "none" and abs(number) - abs(nearest) >= _half_top_step(scalar)
        if nearest == number or math.isnan(number) or (math.isfinite(nearest) and not is_cut):
            return bits
    raise ValueError(f"{item!r:.80} is outside the range of {scalar}")


def _half_top_step(scalar: FloatType) -> float:
    format = FORMATS[scalar.name]
    return math.ldexp(1, (1 << format.exponent_bits) - 2 - format.bias - format.fraction_bits)


# Out


def _are_identical(left: Data, right: Data) -> bool:
    """Whether the same elements are poison, and the others have the same bits."""
    if not np.array_equal(left.poison_mask, right.poison_mask):
        return False
    first, second = (data.values[~data.poison_mask] for data in (left, right))
    return bool(np.array_equal(first, second)) if first.dtype.hasobject else first.tobytes() == second.tobytes()


def write_back(inputs: Sequence[ArrayLike], types: Sequence[Type], written: Mapping[int, Data]) -> None:
    """Give the arrays that were passed for memrefs what the function left in them: all of them, or none."""
    arrays = {
        n: np.asanyarray(given)
        for n, (given, type) in enumerate(zip(inputs, types, strict=True))
        if isinstance(type, MemRefType | UnrankedMemRefType) and _is_array(given) and not isinstance(given, np.generic)
    }
    changed = [
        n for n in written if n in arrays and not _are_identical(_from_array(arrays[n], types[n], ""), written[n])
    ]
    for n, other in permutations(arrays, 2):
        if n in changed and np.shares_memory(arrays[n], arrays[other]):
            raise InputError(
                f"writes to input {n}, which overlaps input {other}; each buffer argument is run on a copy"
            )
    stored = {n: _stored_in(arrays[n], written[n], scalar_of(types[n]), n) for n in changed}
    for n, values in stored.items():
        target, poison = arrays[n], written[n].poison_mask
        np.copyto(np.asarray(target), values, where=~poison)
        if isinstance(target, np.ma.MaskedArray):
            target.mask = poison


def _stored_in(target: Array, data: Data, scalar: Type, position: int) -> Array:
    """The values in the dtype of the caller's array, if that array can take them."""
    what, mask = f"writes to input {position}, which", np.ma.getmask(target)
    if not target.flags.writeable or (isinstance(mask, np.ndarray) and not mask.flags.writeable):
        raise InputError(f"{what} is read-only; pass a copy")
    if _overlaps_itself(target):
        raise InputError(f"{what} has elements that share their memory; pass a copy")
    if data.has_poison and not isinstance(target, np.ma.MaskedArray):
        raise InputError(f"leaves poison in input {position}, which a plain array cannot hold; pass a masked array")
    if getattr(target, "hardmask", False) and (mask & ~data.poison_mask).any():
        raise InputError(f"{what} has a hard mask over those elements; call its soften_mask()")
    if not isinstance(scalar, IntegerType | IndexType):
        return data.values.view(target.dtype) if target.dtype.type is np.void else data.values
    values = np.where(data.poison_mask, np.zeros((), data.values.dtype), data.values)
    is_signless = getattr(scalar, "signedness", "signless") == "signless"
    if is_signless and target.dtype.kind == "u" and scalar.width < 8 * target.itemsize:
        values = values & (1 << scalar.width) - 1
    if target.dtype.kind in "iu" and (values.dtype.hasobject or not is_signless):
        limits = np.iinfo(target.dtype)
        for number in (int(values.min()), int(values.max())) if values.size else ():
            if not limits.min <= number <= limits.max:
                raise InputError(f"{what} as an array of {target.dtype} cannot hold {number}")
    return np.asarray(values).astype(target.dtype)


def _overlaps_itself(target: Array) -> bool:
    if target.flags.forc:
        return False
    steps = [np.arange(size) * stride for size, stride in zip(target.shape, target.strides, strict=True)]
    offsets = np.sort(sum(np.ix_(*steps)), axis=None)
    return bool((np.diff(offsets) < target.itemsize).any())
