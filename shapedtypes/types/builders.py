"""What the fluent, copy-on-write builders of all shaped types share.

A builder borrows the shape tuple of its source, and turns it into a list of its own on the first write. Whatever
a call does not name is kept. Only `build()` validates and interns, so a chain may pass through shapes that no
type could have; only a position that names no dim, and sizes that hold other elements, are refused at once.

For each part of the type that may name dims, a builder keeps a `Trail`, along which `build()` has that part follow.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, Final, Generic, Literal, Self, SupportsIndex, TypeAlias, TypeVar, overload

from .attributes import AttributeLike
from .dims import AnyDim, any_size, as_sizes, checked_position, is_integer, spell_shape
from .errors import ShapeError
from .following import follow
from .generics import E, F
from .interning import Type
from .regrouping import completed, matching_runs
from .shapes import checked_order, leading_dim, merged_size
from .trails import Move, Regrouping, Trail

_Size = TypeVar("_Size", contravariant=True)
_T = TypeVar("_T")
_Part: TypeAlias = Literal["element_type", "encoding", "layout", "memory_space"]
NO_TRAILS: Final[Mapping[_Part, Trail]] = {}


class ShapedBuilder(Generic[_Size, E]):
    """The calls that all builders have. Each changes the builder and returns it."""

    __slots__ = ("_shape", "_element_type", "_trails")
    _shape: Sequence[Any]  # sizes as they were given, not yet checked. A list is the builder's own.
    _element_type: E
    _trails: Mapping[_Part, Trail]  # replaced, never changed, so that copies can share it

    @property
    def shape(self) -> tuple[AnyDim, ...]:
        """The sizes as they now stand. Raises `InvalidTypeError` for one that `build()` would refuse."""
        return self._sizes()

    @property
    def rank(self) -> int:
        return len(self._shape)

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

    @overload
    def drop_dims(self, positions: Iterable[SupportsIndex], /) -> Self: ...
    @overload
    def drop_dims(self, *positions: SupportsIndex) -> Self: ...
    def drop_dims(self, *positions: Any) -> Self:
        """Remove several dims, named by their positions before any is dropped. Give one sequence or each position."""
        shape, last = list(self._shape), -1
        dims: Sequence[int] = positions
        for position in positions:  # plain ints in order, as nearly always, need no more checks
            if type(position) is not int or not last < position < len(shape):
                dims = _distinct_dims(listed(positions), shape)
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
        dims = checked_order(listed(order), self._shape)
        self._shape = [self._shape[dim] for dim in dims]
        self._move(dims)
        return self

    @overload
    def split_dim(self, position: SupportsIndex, sizes: Iterable[_Size | None], /) -> Self: ...
    @overload
    def split_dim(self, position: SupportsIndex, *sizes: _Size | None) -> Self: ...
    def split_dim(self, position: SupportsIndex, *sizes: Any) -> Self:
        """Turn a dim into several that hold its elements, outermost first. One size may be None, to be worked out."""
        dim = checked_position(position, self._shape, "split")
        if not (wanted := listed(sizes)):
            raise ShapeError(f"cannot split dim {dim} into no dims; drop_dim removes one")
        return self._regroup(range(dim, dim + 1), completed(self._sizes()[dim : dim + 1], wanted))

    @overload
    def merge_dims(self, positions: Iterable[SupportsIndex], /) -> Self: ...
    @overload
    def merge_dims(self, *positions: SupportsIndex) -> Self: ...
    def merge_dims(self, *positions: Any) -> Self:
        """Turn neighbouring dims into one that holds the same elements. Name each of them, in order."""
        dims = [checked_position(position, self._shape, "merge") for position in listed(positions)]
        if not dims or dims != list(run := range(dims[0], dims[-1] + 1)):
            problem = "name each of some neighbouring dims, in order"
            raise ShapeError(f"cannot merge the dims {dims} of shape {spell_shape(self._shape)}: {problem}")
        return self._regroup(run, (merged_size(self._sizes()[run.start : run.stop]),))

    @overload
    def reshape(self, shape: Iterable[_Size | None], /) -> Self: ...
    @overload
    def reshape(self, *shape: _Size | None) -> Self: ...
    def reshape(self, *shape: Any) -> Self:
        """Hold the same elements, in the same order, in another shape. One size may be None, to be worked out."""
        before = self._sizes()
        for dims, sizes in matching_runs(before, completed(before, as_sizes(listed(shape)))):
            self._regroup(dims, sizes)
        return self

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

    def _sizes(self) -> tuple[AnyDim, ...]:
        return tuple([any_size(size, position) for position, size in enumerate(self._shape)])

    def _borrow(self: ShapedBuilder[_Size, F], shape: tuple[object, ...], element_type: F) -> None:
        self._shape, self._element_type, self._trails = shape, element_type, NO_TRAILS
        if getattr(element_type, "_names_dims", False):
            self._watch("element_type")

    def _retyped(self: ShapedBuilder[_Size, Type], element_type: Type) -> Any:
        self._element_type = element_type
        if isinstance(element_type, Type) and element_type._names_dims:
            self._watch("element_type", is_vouched=True)
        else:
            self._forget("element_type")
        return self

    def _regroup(self, dims: range, sizes: tuple[AnyDim, ...]) -> Self:
        """Replace some neighbouring dims with others that hold the same elements."""
        step = Regrouping(self._sizes(), dims, sizes)
        if any(len(run) - run.count(1) > 1 for run in (step.before, step.after)):
            self._resize(step.new_shape, step)
            return self
        sources: list[int | None] = [None] * len(sizes)  # only unit dims come and go
        if dims and sizes:
            sources[leading_dim(sizes)] = dims[leading_dim(step.before)]
        self._resize(step.new_shape, [*range(dims.start), *sources, *range(dims.stop, self.rank)])
        return self

    def _resize(self, shape: Sequence[object], move: Move) -> None:
        """Take a shape whose dims are not just some of the present ones."""
        self._shape = shape
        self._move(move)

    def _move(self, move: Move) -> None:
        if self._trails:
            self._trails = {part: trail.moved(move) for part, trail in self._trails.items()}

    def _watch(self, part: _Part, *, is_vouched: bool = False) -> None:
        """Note that a part describes the dims as they now stand."""
        self._trails = {**self._trails, part: Trail.at(self._shape, is_vouched=is_vouched)}

    def _forget(self, part: _Part) -> None:
        if part in self._trails:
            self._trails = {other: trail for other, trail in self._trails.items() if other != part}

    def _followed_element_type(self, shape: tuple[AnyDim, ...]) -> E:
        if trail := self._trails.get("element_type"):
            return follow(self._element_type, trail, shape, "set_element_type")
        return self._element_type


def listed(arguments: Sequence[_T]) -> Sequence[_T]:
    """The arguments of a call that takes either one sequence or each of its items."""
    if len(arguments) == 1 and isinstance(arguments[0], Iterable) and getattr(arguments[0], "ndim", None) != 0:
        return list(arguments[0])
    return arguments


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
