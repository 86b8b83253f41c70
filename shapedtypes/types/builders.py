"""Fluent, copy-on-write builders that derive one shaped type from another.

A builder borrows the shape tuple of its source, and turns it into a list of its own on the first write. Whatever
a call does not name is kept. Only `build()` validates and interns, so a chain may pass through shapes that no
type could have; only a position that names no dim is refused at once.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Generic, Self, SupportsIndex, TypeAlias, TypeVar, overload

from . import shaped  # It is still loading, as it needs these classes. Its names are looked up when they are called.
from .attributes import AttributeLike
from .dims import Dynamic, Scalable, as_sizes, checked_position, checked_shape, spell_shape
from .encodings import Encoding
from .errors import InvalidTypeError, ShapeError
from .generics import E, F
from .interning import Type
from .layouts import Layout, layout_rank, view_layout
from .maps import AffineMap
from .shapes import checked_order

if TYPE_CHECKING:
    from .shaped import MemRefType, RankedTensorType, VectorType

_Size = TypeVar("_Size")
_Origins: TypeAlias = list[int | None]
"""For each dim, the position that it had in an earlier shape, or None if it was inserted since."""


class _Builder(Generic[_Size]):
    """The calls that all builders have. Each changes the builder and returns it."""

    __slots__ = ("_shape", "_element_type", "_origins")
    _shape: tuple[Any, ...] | list[Any]
    _element_type: Any
    _origins: _Origins | None  # kept only while a layout or an encoding has to follow the dims

    def set_shape(self, shape: Iterable[_Size]) -> Self:
        """Replace the whole shape. The sizes are copied, so the caller's list stays the caller's."""
        sizes = as_sizes(shape)
        self._settle()
        self._shape = sizes
        self._follow()
        return self

    def set_dim(self, position: SupportsIndex, size: _Size) -> Self:
        """Replace one size. It is the size that says whether the dim is dynamic or scalable."""
        at = checked_position(position, self._shape, "set")
        self._settle()
        self._own_shape()[at] = size
        self._follow()
        return self

    def drop_dim(self, position: SupportsIndex) -> Self:
        """Remove a dim, of any size. Later dims move down by one."""
        shape = self._shape
        if type(position) is not int or not 0 <= position < len(shape):
            position = checked_position(position, shape, "drop")
        if type(shape) is not list:
            shape = self._shape = list(shape)
        del shape[position]
        if self._origins is not None:
            del self._origins[position]
        return self

    def drop_dims(self, *positions: SupportsIndex) -> Self:
        """Remove several dims, named by their positions before any is dropped."""
        shape, last = list(self._shape), -1
        dims: Sequence[Any] = positions
        for position in positions:  # plain ints in order, as nearly always, need no more checks
            if type(position) is not int or not last < position < len(shape):
                dims = _distinct_dims(positions, shape)
                break
            last = position
        for dim in dims[::-1]:
            del shape[dim]
        if self._origins is not None:
            self._origins = [origin for dim, origin in enumerate(self._origins) if dim not in dims]
        self._shape = shape
        return self

    def drop_unit_dims(self) -> Self:
        """Remove every dim whose size is exactly 1. `DYNAMIC` and `Scalable(1)` stay."""
        return self.drop_dims(*[n for n, size in enumerate(self._shape) if _is_one(size)])

    def insert_dim(self, position: SupportsIndex, *, size: _Size | int = 1) -> Self:
        """Add a dim. `position` is where it stands in the result, as in NumPy's `expand_dims`."""
        at = checked_position(position, self._shape, "insert", len(self._shape) + 1)
        self._own_shape().insert(at, size)
        if self._origins is not None:
            self._origins.insert(at, None)
        return self

    @overload
    def permute(self, order: Iterable[SupportsIndex], /) -> Self: ...
    @overload
    def permute(self, *order: SupportsIndex) -> Self: ...
    def permute(self, *order: Any) -> Self:
        """Reorder the dims: dim n becomes the old dim `order[n]`. As in NumPy, give one sequence or each position."""
        dims = checked_order(order[0] if len(order) == 1 and isinstance(order[0], Iterable) else order, self._shape)
        self._shape = [self._shape[dim] for dim in dims]
        if self._origins is not None:
            self._origins = [self._origins[dim] for dim in dims]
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

    def _own_shape(self) -> list[Any]:
        if type(self._shape) is not list:
            self._shape = list(self._shape)
        return self._shape

    def _start(self, shape: object, element_type: Type | None, kind: str) -> None:
        if element_type is None or not isinstance(shape, Iterable):
            raise TypeError(
                f"a {kind} builder starts from a {kind} type, or a shape and an element type, not {shape!r}"
            )
        self._shape, self._element_type, self._origins = as_sizes(shape), element_type, None

    def _retyped(self, element_type: Type) -> Any:
        self._element_type = element_type
        return self

    def _settle(self) -> None:
        """Bring the layout or encoding up to date with the dims that were dropped, inserted and moved."""

    def _follow(self) -> None:
        """Start to note what becomes of each dim, if the layout or encoding has to know."""


def _distinct_dims(positions: Sequence[SupportsIndex], shape: Sequence[object]) -> list[int]:
    dims = sorted([checked_position(position, shape, "drop") for position in positions])
    for dim, following in pairwise(dims):
        if dim == following:
            raise ShapeError(f"cannot drop dim {dim} of shape {spell_shape(shape)} twice")
    return dims


def _is_one(size: object) -> bool:
    """Whether `build()` would take it for 1. `True` and `1.0` stay, for `build()` to refuse."""
    return isinstance(size, SupportsIndex) and not isinstance(size, bool) and size == 1


class VectorTypeBuilder(_Builder[SupportsIndex | Scalable], Generic[E]):
    """The methods of `VectorType.Builder`."""

    __slots__ = ()

    @overload
    def __init__(self, source: VectorType[E], /) -> None: ...
    @overload
    def __init__(self, shape: Iterable[SupportsIndex | Scalable], /, element_type: E) -> None: ...
    def __init__(self, source: Any, /, element_type: Type | None = None) -> None:
        if type(source) is shaped.VectorType and element_type is None:
            self._shape, self._element_type, self._origins = source.shape, source.element_type, None
        else:
            self._start(source, element_type, "vector")

    def set_element_type(self, element_type: F) -> VectorType.Builder[F]:
        """Replace the element type. Type checkers see the change only in the result of this call."""
        retyped: VectorType.Builder[F] = self._retyped(element_type)
        return retyped

    setElementType = set_element_type

    def build(self) -> VectorType[E]:
        """The interned type. At rank 0 that is a 0-D vector."""
        return shaped.VectorType(self._shape, self._element_type)

    def build_or_scalar(self) -> VectorType[E] | E:
        """Like `build`, but the element type itself at rank 0, as `vector.extract` gives it."""
        vector = self.build()
        return vector if vector.shape else vector.element_type


class RankedTensorTypeBuilder(_Builder[SupportsIndex | Dynamic], Generic[E]):
    """The methods of `RankedTensorType.Builder`."""

    __slots__ = ("_encoding", "_start_rank", "_refusal")
    _encoding: AttributeLike | None
    _start_rank: int
    _refusal: ShapeError | None

    @overload
    def __init__(self, source: RankedTensorType[E], /) -> None: ...
    @overload
    def __init__(
        self, shape: Iterable[SupportsIndex | Dynamic], /, element_type: E, encoding: AttributeLike | None = None
    ) -> None: ...
    def __init__(self, source: Any, /, element_type: Type | None = None, encoding: AttributeLike | None = None) -> None:
        if type(source) is shaped.RankedTensorType and element_type is None and encoding is None:
            self._shape = source.shape
            self._element_type = source.element_type
            self._origins = None
            encoding = source.encoding
        else:
            self._start(source, element_type, "tensor")
        self._encoding = self._refusal = None
        self._start_rank = 0
        if encoding is not None:
            self.set_encoding(encoding)

    def set_element_type(self, element_type: F) -> RankedTensorType.Builder[F]:
        """Replace the element type. Type checkers see the change only in the result of this call."""
        retyped: RankedTensorType.Builder[F] = self._retyped(element_type)
        return retyped

    def set_encoding(self, encoding: AttributeLike | None) -> Self:
        """Replace the encoding, or remove it with None. It describes the dims as they stand at this call."""
        self._encoding, self._refusal = _snapshot(encoding), None
        self._follow()
        return self

    setElementType = set_element_type
    setEncoding = set_encoding

    def build(self) -> RankedTensorType[E]:
        """The interned type. Raises `ShapeError` if the encoding refused to follow the dims."""
        done = self
        if self._origins is not None:
            (done := self.copy())._settle()
        if done._refusal is not None:
            raise ShapeError(f"{done._refusal}; call set_encoding")
        kind = shaped.RankedTensorType  # calling `__new__` itself saves a tenth of the time of a short chain
        return kind.__new__(kind, self._shape, self._element_type, done._encoding)

    def _follow(self) -> None:
        self._start_rank = len(self._shape)
        self._origins = list(range(self._start_rank)) if isinstance(self._encoding, Encoding) else None

    def _settle(self) -> None:
        if self._origins is None:
            return
        kept = [origin for origin in self._origins if origin is not None]
        order = tuple(map(sorted(kept).index, kept))
        edits: list[tuple[str, object]] = [("drop_dim", n) for n in reversed(range(self._start_rank)) if n not in kept]
        edits += [("permute", order)] if kept != sorted(kept) else []
        edits += [("insert_dim", n) for n, origin in enumerate(self._origins) if origin is None]
        try:
            for method, argument in edits:
                if isinstance(self._encoding, Encoding):
                    self._encoding = getattr(self._encoding, method)(argument)
        except ShapeError as refusal:
            self._encoding, self._refusal = None, refusal


class MemRefTypeBuilder(_Builder[SupportsIndex | Dynamic], Generic[E]):
    """The methods of `MemRefType.Builder`."""

    __slots__ = ("_layout", "_memory_space", "_start_shape", "_refusal")
    _layout: Layout | None
    _memory_space: AttributeLike | None
    _start_shape: tuple[Any, ...]
    _refusal: ShapeError | InvalidTypeError | None

    @overload
    def __init__(self, source: MemRefType[E], /) -> None: ...
    @overload
    def __init__(
        self,
        shape: Iterable[SupportsIndex | Dynamic],
        /,
        element_type: E,
        layout: Layout | None = None,
        memory_space: AttributeLike | None = None,
    ) -> None: ...
    def __init__(
        self,
        source: Any,
        /,
        element_type: Type | None = None,
        layout: Layout | None = None,
        memory_space: AttributeLike | None = None,
    ) -> None:
        if type(source) is shaped.MemRefType and element_type is None and layout is None and memory_space is None:
            self._shape, self._element_type = source.shape, source.element_type
            layout, self._memory_space = source.layout, source.memory_space
        else:
            self._start(source, element_type, "memref")
            self.set_memory_space(memory_space)
        self.set_layout(layout)

    def set_element_type(self, element_type: F) -> MemRefType.Builder[F]:
        """Replace the element type. Type checkers see the change only in the result of this call."""
        retyped: MemRefType.Builder[F] = self._retyped(element_type)
        return retyped

    def set_layout(self, layout: Layout | None) -> Self:
        """Replace the layout; None is the identity.

        A layout that fits the rank follows later drops and permutations. One that does not fit yet waits, unchanged,
        for the final shape.
        """
        self._layout, self._refusal = layout, None
        self._follow()
        return self

    def set_memory_space(self, memory_space: AttributeLike | None) -> Self:
        """Replace the memory space; None and 0 are the default one."""
        self._memory_space = _snapshot(memory_space)
        return self

    def insert_dim(self, position: SupportsIndex, *, size: SupportsIndex | Dynamic = 1) -> Self:
        """Add a dim at `position` of the result. An identity layout stays one; any other needs `set_layout`."""
        self._settle()
        self._follow()
        super().insert_dim(position, size=size)
        if self._layout is None:
            self._follow()
        return self

    setElementType = set_element_type
    setLayout = set_layout
    setMemorySpace = set_memory_space

    def build(self) -> MemRefType[E]:
        """The interned type. Where an explicit layout no longer fits the dims, the error says to call `set_layout`."""
        done = self.copy()
        done._settle()
        if done._refusal is not None:
            raise type(done._refusal)(*done._refusal.args)
        if isinstance(done._layout, Layout) and layout_rank(done._layout) not in (None, len(done._shape)):
            raise done._misfit()
        return shaped.MemRefType(done._shape, done._element_type, done._layout, done._memory_space)

    def _misfit(self) -> InvalidTypeError:
        shape = spell_shape(self._shape)
        return InvalidTypeError(f"the layout {self._layout} does not describe the dims of {shape}; call set_layout")

    def _follow(self) -> None:
        self._start_shape, rank = tuple(self._shape), len(self._shape)
        if isinstance(self._layout, AffineMap) and self._layout.num_dims == rank and self._layout.is_identity:
            self._layout = None
        fits = self._layout is None or (isinstance(self._layout, Layout) and layout_rank(self._layout) in (None, rank))
        self._origins = list(range(rank)) if fits and self._refusal is None else None

    def _settle(self) -> None:
        if self._origins is None or self._origins == list(range(len(self._start_shape))):
            return
        kept = [origin for origin in self._origins if origin is not None]
        try:
            if len(kept) != len(self._origins):
                raise self._misfit()
            self._layout = view_layout(self._layout, checked_shape(self._start_shape, "memref"), kept)
        except (ShapeError, InvalidTypeError) as refusal:
            self._refusal = refusal


def _snapshot(value: AttributeLike | None) -> AttributeLike | None:
    """A value that later changes to the caller's list or dict cannot reach."""
    if isinstance(value, list | tuple | dict):
        from copy import deepcopy

        return deepcopy(value)
    return value
