"""What the fluent, copy-on-write builders of all shaped types share.

A builder borrows the shape tuple of its source, and turns it into a list of its own on the first write. Whatever
a call does not name is kept. Only `build()` validates and interns, so a chain may pass through shapes that no
type could have; only a position that names no dim is refused at once.

For each part of the type that may name dims, a builder keeps a `Trail`, along which `build()` has that part follow.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, Final, Generic, Literal, Self, SupportsIndex, TypeAlias, TypeVar, overload

from .attributes import AttributeLike
from .dims import AnyDim, as_sizes, checked_position, is_integer, spell_shape
from .errors import ShapeError
from .extensions import OpaqueType
from .following import Trail, may_name_dims
from .generics import E, F
from .interning import Type
from .shapes import checked_order

_Size = TypeVar("_Size")
_Part: TypeAlias = Literal["element_type", "encoding", "layout", "memory_space"]
NO_TRAILS: Final[Mapping[_Part, Trail]] = {}


class ShapedBuilder(Generic[_Size, E]):
    """The calls that all builders have. Each changes the builder and returns it."""

    __slots__ = ("_shape", "_element_type", "_trails")
    _shape: Sequence[_Size | int]  # a list is the builder's own
    _element_type: E
    _trails: Mapping[_Part, Trail]  # replaced, never changed, so that copies can share it

    def set_shape(self, shape: Iterable[_Size]) -> Self:
        """Replace the whole shape. At the same rank, that resizes each dim; at another, no dim is what it was."""
        sizes = as_sizes(shape)  # a copy, so the caller's list stays the caller's
        self._resize(sizes, range(len(sizes)) if len(sizes) == len(self._shape) else None)
        return self

    def set_dim(self, position: SupportsIndex, size: _Size) -> Self:
        """Replace one size. It is the size that says whether the dim is dynamic or scalable."""
        sizes = list(self._shape)
        sizes[checked_position(position, sizes, "set")] = size
        self._resize(sizes, range(len(sizes)))
        return self

    def drop_dim(self, position: SupportsIndex) -> Self:
        """Remove a dim, of any size. Later dims move down by one."""
        shape = self._shape
        if type(position) is not int or not 0 <= position < len(shape):
            position = checked_position(position, shape, "drop")
        if type(shape) is not list:
            shape = self._shape = list(shape)
        if self._trails:
            self._move([dim for dim in range(len(shape)) if dim != position])
        del shape[position]
        return self

    def drop_dims(self, *positions: SupportsIndex) -> Self:
        """Remove several dims, named by their positions before any is dropped."""
        shape, last = list(self._shape), -1
        dims: Sequence[SupportsIndex] = positions
        for position in positions:  # plain ints in order, as nearly always, need no more checks
            if type(position) is not int or not last < position < len(shape):
                dims = _distinct_dims(positions, shape)
                break
            last = position
        for dim in dims[::-1]:
            del shape[dim]
        if self._trails:
            self._move([dim for dim in range(len(self._shape)) if dim not in dims])
        self._shape = shape
        return self

    def drop_unit_dims(self) -> Self:
        """Remove every dim whose size is exactly 1. `DYNAMIC` and `Scalable(1)` stay."""
        return self.drop_dims(*[n for n, size in enumerate(self._shape) if _is_one(size)])

    def insert_dim(self, position: SupportsIndex, *, size: _Size | int = 1) -> Self:
        """Add a dim. `position` is where it stands in the result, as in NumPy's `expand_dims`."""
        shape = self._shape
        at = checked_position(position, shape, "insert", len(shape) + 1)
        self._resize([*shape[:at], size, *shape[at:]], [*range(at), None, *range(at, len(shape))])
        return self

    @overload
    def permute(self, order: Iterable[SupportsIndex], /) -> Self: ...
    @overload
    def permute(self, *order: SupportsIndex) -> Self: ...
    def permute(self, *order: SupportsIndex | Iterable[SupportsIndex]) -> Self:
        """Reorder the dims: dim n becomes the old dim `order[n]`. As in NumPy, give one sequence or each position."""
        dims = checked_order(order[0] if len(order) == 1 and isinstance(order[0], Iterable) else order, self._shape)
        self._shape = [self._shape[dim] for dim in dims]
        self._move(dims)
        return self

    def build(self) -> Type:
        """The interned type. The builder can go on."""
        raise NotImplementedError

    def copy(self) -> Self:
        """A builder in the same state, which shares nothing that either can change."""
        twin = object.__new__(type(self))
        for name in [name for cls in type(self).__mro__ for name in getattr(cls, "__slots__", ())]:
            value = getattr(self, name)
            setattr(twin, name, value.copy() if type(value) is list else value)
        return twin

    __copy__ = copy

    def setShape(self, shape: Iterable[_Size]) -> Self:
        """MLIR's spelling of `set_shape`."""
        return self.set_shape(shape)

    def dropDim(self, position: SupportsIndex) -> Self:
        """MLIR's spelling of `drop_dim`."""
        return self.drop_dim(position)

    def __repr__(self) -> str:
        return f"<{type(self).__qualname__} of {''.join(f'{size}x' for size in self._shape)}{self._element_type}>"

    def _start(self, shape: object, element_type: E | None, kind: str) -> None:
        if element_type is None or not isinstance(shape, Iterable):
            raise TypeError(
                f"a {kind} builder starts from a {kind} type, or a shape and an element type, not {shape!r}"
            )
        self._borrow(as_sizes(shape), element_type)

    def _borrow(self: ShapedBuilder[_Size, F], shape: tuple[_Size | int, ...], element_type: F) -> None:
        self._shape, self._element_type, self._trails = shape, element_type, NO_TRAILS
        if type(element_type) is OpaqueType and may_name_dims(element_type):
            self._watch("element_type")

    def _retyped(self: ShapedBuilder[_Size, Type], element_type: Type) -> Any:
        self._element_type = element_type
        self._forget("element_type")
        return self

    def _resize(self, shape: Sequence[_Size | int], sources: Sequence[int | None] | None) -> None:
        """Take a shape that is no view of the present one. Its dim n stands for the present dim `sources[n]`."""
        self._shape = shape
        self._move(sources)

    def _move(self, sources: Sequence[int | None] | None) -> None:
        if self._trails:
            self._trails = {part: trail.moved(sources) for part, trail in self._trails.items()}

    def _watch(self, part: _Part, *, is_vouched: bool = False) -> None:
        """Note that a part describes the dims as they now stand."""
        self._trails = {**self._trails, part: Trail.at(self._shape, is_vouched=is_vouched)}

    def _forget(self, part: _Part) -> None:
        if part in self._trails:
            self._trails = {other: trail for other, trail in self._trails.items() if other != part}

    def _check_element_type(self, shape: tuple[AnyDim, ...]) -> None:
        if trail := self._trails.get("element_type"):
            trail.require_unchanged(shape, f"the element type {self._element_type}", "set_element_type")


def _distinct_dims(positions: Sequence[SupportsIndex], shape: Sequence[object]) -> list[int]:
    dims = sorted([checked_position(position, shape, "drop") for position in positions])
    for dim, following in pairwise(dims):
        if dim == following:
            raise ShapeError(f"cannot drop dim {dim} of shape {spell_shape(shape)} twice")
    return dims


def _is_one(size: object) -> bool:
    """Whether `build()` would take it for 1. `True` and `1.0` stay, for `build()` to refuse."""
    return is_integer(size) and size == 1


def snapshot(value: AttributeLike | None) -> AttributeLike | None:
    """A value that later changes to the caller's list or dict cannot reach."""
    if isinstance(value, list | tuple | dict):
        from copy import deepcopy

        return deepcopy(value)
    return value
