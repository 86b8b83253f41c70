"""Sizes and positions: `DYNAMIC`, `Scalable`, and the checks that every shape goes through."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import Enum
from operator import index
from typing import Any, Final, SupportsIndex, TypeAlias, TypeGuard, TypeVar, final

from .errors import InvalidTypeError, PositionError
from .interning import Interned, Show, intern
from .limits import INT64_MAX, INT64_MIN, MAX_RANK
from .naming import by_name

_T = TypeVar("_T")


class Dynamic(Enum):
    """The type of `DYNAMIC`. It is an enum so that `size is DYNAMIC` narrows in type checkers."""

    DYNAMIC = "?"

    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return "DYNAMIC"

    def __str__(self) -> str:
        return "?"

    def __reduce_ex__(self, protocol: object) -> tuple[object, ...]:
        return by_name("shapedtypes:DYNAMIC")


DYNAMIC: Final = Dynamic.DYNAMIC
"""A size, stride or offset that is known only at run time: MLIR's `?`."""


@final
class Scalable(Interned, init=False):
    """A vector size of `base` times the machine's vscale: MLIR's `[4]`."""

    __slots__ = ("base",)
    base: int

    def __new__(cls, base: SupportsIndex) -> Scalable:
        return intern(cls, whole_number(base, "a scalable size", 1))

    def _spell(self, show: Show) -> str:
        return f"[{self.base}]"


Dim: TypeAlias = int | Dynamic
"""A size of a tensor or memref, a stride or an offset."""
VectorDim: TypeAlias = int | Scalable
"""A size of a vector."""
AnyDim: TypeAlias = int | Dynamic | Scalable


def is_bool(value: object) -> bool:
    """Whether it is Python's bool or NumPy's, which passes for an integer in NumPy 1."""
    return isinstance(value, bool) or getattr(getattr(value, "dtype", None), "kind", None) == "b"


def is_masked(value: object) -> bool:
    """Whether it is an array of `numpy.ma`, or an element of one, in which a value is missing."""
    mask: Any = getattr(value, "mask", None)
    return hasattr(mask, "dtype") and is_bool(mask) and bool(mask.any())


def is_integer(value: object) -> TypeGuard[SupportsIndex]:
    """Whether it has `__index__`, and is neither a bool nor masked."""
    return type(value) is int or (isinstance(value, SupportsIndex) and not is_bool(value) and not is_masked(value))


def whole_number(value: object, what: str, low: int = INT64_MIN + 1, high: int = INT64_MAX) -> int:
    """`value` as a plain int within the bounds. Anything with `__index__` will do, except a bool."""
    if type(value) is not int:
        if not is_integer(value):
            raise InvalidTypeError(f"{what} must be an integer, not {value!r}")
        try:
            value = int(index(value))
        except TypeError:  # NumPy's arrays have an `__index__` that refuses
            raise InvalidTypeError(f"{what} must be an integer, not {value!r}") from None
    if not low <= value <= high:
        shown = str(value) if value.bit_length() < 200 else f"a number of {value.bit_length()} bits"
        raise InvalidTypeError(f"{what} must be {f'at least {low}' if value < low else f'at most {high}'}, not {shown}")
    return value


def as_sizes(shape: Iterable[_T]) -> tuple[_T, ...]:
    """A shape argument as a tuple, with nothing checked but that it is an ordered collection."""
    if isinstance(shape, (str, bytes, set, frozenset, dict)) or not isinstance(shape, Iterable):
        raise InvalidTypeError(f"a shape must be a sequence of sizes, not {shape!r}")
    return tuple(shape)


def _sizes_within_rank(shape: Iterable[object]) -> Sequence[object]:
    sizes = shape if type(shape) is tuple or type(shape) is list else as_sizes(shape)
    if len(sizes) > MAX_RANK:
        raise InvalidTypeError(f"rank {len(sizes)} is past the limit of {MAX_RANK}")
    return sizes


def checked_shape(shape: Iterable[object], kind: str) -> tuple[Dim, ...]:
    """The shape of a tensor or memref, with every size a plain int or `DYNAMIC`."""
    sizes: list[Dim] = []
    for size in _sizes_within_rank(shape):
        if (type(size) is int and 0 <= size <= INT64_MAX) or size is DYNAMIC:
            sizes.append(size)
        elif isinstance(size, Scalable):
            raise InvalidTypeError(f"dim {len(sizes)} of a {kind} cannot be {size!r}: only vectors are scalable")
        else:
            try:
                sizes.append(whole_number(size, f"dim {len(sizes)} of a {kind}", 0))
            except InvalidTypeError as error:
                meant_dynamic = size is None or (type(size) is int and size < 0)
                raise InvalidTypeError(f"{error}{'; an unknown size is DYNAMIC' * meant_dynamic}") from None
    return tuple(sizes)


def checked_vector_shape(shape: Iterable[object]) -> tuple[VectorDim, ...]:
    """The shape of a vector, with every size a plain int or a `Scalable`."""
    sizes: list[VectorDim] = []
    for size in _sizes_within_rank(shape):
        if (type(size) is int and 0 < size <= INT64_MAX) or isinstance(size, Scalable):
            sizes.append(size)
        elif size is DYNAMIC:
            raise InvalidTypeError(f"dim {len(sizes)} of a vector cannot be DYNAMIC: use a fixed size or Scalable(n)")
        else:
            sizes.append(whole_number(size, f"dim {len(sizes)} of a vector", 1))
    return tuple(sizes)


def any_size(size: object, position: int) -> AnyDim:
    """One size of a shape of any kind, with a plain int for NumPy's and their like."""
    if (type(size) is int and size >= 0) or size is DYNAMIC or isinstance(size, Scalable):
        return size
    return whole_number(size, f"dim {position} of a shape", 0)


def spell_shape(shape: Sequence[object]) -> str:
    """A shape as messages show it: `1x?x8`, or `()` at rank 0."""
    return "x".join(map(str, shape)) or "()"


def checked_position(position: object, shape: Sequence[object], action: str, count: int | None = None) -> int:
    """`position` counted from the front. There are `count` places, by default one for each dim."""
    if type(position) is not int and not is_integer(position):
        raise TypeError(f"cannot {action} dim {position!r}: a position is an integer, not a {type(position).__name__}")
    at, count = index(position), len(shape) if count is None else count
    if -count <= at < count:
        return at % count
    places = f"positions run from {-count} to {count - 1}" if count else "it has no dims"
    raise PositionError(f"cannot {action} dim {at} of shape {spell_shape(shape)}: {places}")


def multiply(left: Dim, right: Dim) -> Dim:
    """A product in which `DYNAMIC` absorbs all but zero. One past 64 bits cannot be stated, so is `DYNAMIC`."""
    if left == 0 or right == 0:
        return 0
    if left is DYNAMIC or right is DYNAMIC or abs(left * right) > INT64_MAX:
        return DYNAMIC
    return left * right


def add(left: Dim, right: Dim) -> Dim:
    """A sum in which `DYNAMIC` absorbs everything."""
    if left is DYNAMIC or right is DYNAMIC or abs(left + right) > INT64_MAX:
        return DYNAMIC
    return left + right
