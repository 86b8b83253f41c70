"""Fluent, copy-on-write builders that derive one shaped type from another.

A builder borrows the shape tuple of its source, and turns it into a list of its own on the first write. Whatever
a call does not name is kept. Only `build()` validates and interns, so a chain may pass through shapes that no
type could have; only a position that names no dim is refused at once.

For each part of the type that may name dims, a builder keeps a `Trail`, along which `build()` has that part follow.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Final, Generic, Literal, Self, SupportsIndex, TypeAlias, TypeVar, overload

from . import shaped  # It is still loading, as it needs these classes. Its names are looked up when they are called.
from .attributes import AttributeLike, to_attribute
from .dims import (
    Dynamic,
    Scalable,
    as_sizes,
    checked_position,
    checked_shape,
    checked_vector_shape,
    is_integer,
    spell_shape,
)
from .encodings import Encoding, follow_encoding, has_to_follow
from .errors import FollowError, InvalidTypeError, ShapeError
from .extensions import OpaqueAttr, OpaqueType
from .following import Trail, may_name_dims
from .generics import E, F
from .interning import Attribute, Type
from .layouts import Layout, follow_layout, layout_rank, may_be_layout, view_layout
from .maps import AffineMap
from .shapes import checked_order

if TYPE_CHECKING:
    from .shaped import MemRefType, RankedTensorType, VectorType

_Size = TypeVar("_Size")
_Part: TypeAlias = Literal["element_type", "encoding", "layout", "memory_space"]
NO_TRAILS: Final[Mapping[_Part, Trail]] = {}


class _Builder(Generic[_Size]):
    """The calls that all builders have. Each changes the builder and returns it."""

    __slots__ = ("_shape", "_element_type", "_trails")
    _shape: tuple[Any, ...] | list[Any]
    _element_type: Any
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
        dims: Sequence[Any] = positions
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
    def permute(self, *order: Any) -> Self:
        """Reorder the dims: dim n becomes the old dim `order[n]`. As in NumPy, give one sequence or each position."""
        dims = checked_order(order[0] if len(order) == 1 and isinstance(order[0], Iterable) else order, self._shape)
        self._shape = [self._shape[dim] for dim in dims]
        self._move(dims)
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

    def _start(self, shape: object, element_type: Type | None, kind: str) -> None:
        if element_type is None or not isinstance(shape, Iterable):
            raise TypeError(
                f"a {kind} builder starts from a {kind} type, or a shape and an element type, not {shape!r}"
            )
        self._borrow(as_sizes(shape), element_type)

    def _borrow(self, shape: tuple[Any, ...], element_type: Type) -> None:
        self._shape, self._element_type, self._trails = shape, element_type, NO_TRAILS
        if type(element_type) is OpaqueType and may_name_dims(element_type):
            self._watch("element_type")

    def _retyped(self, element_type: Type) -> Any:
        self._element_type = element_type
        self._forget("element_type")
        return self

    def _resize(self, shape: tuple[Any, ...] | list[Any], sources: Sequence[int | None] | None) -> None:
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

    def _check_element_type(self, shape: tuple[Any, ...]) -> None:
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


class VectorTypeBuilder(_Builder[SupportsIndex | Scalable], Generic[E]):
    """The methods of `VectorType.Builder`."""

    __slots__ = ()

    @overload
    def __init__(self, source: VectorType[E], /) -> None: ...
    @overload
    def __init__(self, shape: Iterable[SupportsIndex | Scalable], /, element_type: E) -> None: ...
    def __init__(self, source: Any, /, element_type: Type | None = None) -> None:
        if type(source) is shaped.VectorType and element_type is None:
            self._borrow(source.shape, source.element_type)
        else:
            self._start(source, element_type, "vector")

    def set_element_type(self, element_type: F) -> VectorType.Builder[F]:
        """Replace the element type. Type checkers see the change only in the result of this call."""
        retyped: VectorType.Builder[F] = self._retyped(element_type)
        return retyped

    setElementType = set_element_type

    def build(self) -> VectorType[E]:
        """The interned type. At rank 0 that is a 0-D vector."""
        if self._trails:
            self._check_element_type(checked_vector_shape(self._shape))
        return shaped.VectorType(self._shape, self._element_type)

    def build_or_scalar(self) -> VectorType[E] | E:
        """Like `build`, but the element type itself at rank 0, as `vector.extract` gives it."""
        vector = self.build()
        return vector if vector.shape else vector.element_type


class RankedTensorTypeBuilder(_Builder[SupportsIndex | Dynamic], Generic[E]):
    """The methods of `RankedTensorType.Builder`."""

    __slots__ = ("_encoding",)
    _encoding: AttributeLike | None

    @overload
    def __init__(self, source: RankedTensorType[E], /) -> None: ...
    @overload
    def __init__(
        self, shape: Iterable[SupportsIndex | Dynamic], /, element_type: E, encoding: AttributeLike | None = None
    ) -> None: ...
    def __init__(self, source: Any, /, element_type: Type | None = None, encoding: AttributeLike | None = None) -> None:
        if type(source) is shaped.RankedTensorType and element_type is None and encoding is None:
            self._borrow(source.shape, source.element_type)
            encoding = source.encoding
        else:
            self._start(source, element_type, "tensor")
        self._encoding = _snapshot(encoding)
        if encoding is not None and (not isinstance(encoding, Attribute) or has_to_follow(encoding)):
            self._watch("encoding")

    def set_element_type(self, element_type: F) -> RankedTensorType.Builder[F]:
        """Replace the element type. Type checkers see the change only in the result of this call."""
        retyped: RankedTensorType.Builder[F] = self._retyped(element_type)
        return retyped

    def set_encoding(self, encoding: AttributeLike | None) -> Self:
        """Replace the encoding, or remove it with None.

        An `Encoding` that fits the dims as they now stand follows later changes, as far as it says how. Anything else
        is taken to describe the final shape.
        """
        self._encoding = _snapshot(encoding)
        if isinstance(encoding, Encoding):
            self._watch("encoding", is_vouched=True)
        else:
            self._forget("encoding")
        return self

    setElementType = set_element_type
    setEncoding = set_encoding

    def build(self) -> RankedTensorType[E]:
        """The interned type. Raises `ShapeError` if its encoding or element type cannot follow the dims."""
        encoding = self._encoding
        if self._trails:
            shape = checked_shape(self._shape, "tensor")
            self._check_element_type(shape)
            if encoding is not None and (trail := self._trails.get("encoding")):
                encoding = follow_encoding(to_attribute(encoding), trail, shape)
        kind = shaped.RankedTensorType  # calling `__new__` itself saves a tenth of the time of a short chain
        return kind.__new__(kind, self._shape, self._element_type, encoding)


class MemRefTypeBuilder(_Builder[SupportsIndex | Dynamic], Generic[E]):
    """The methods of `MemRefType.Builder`."""

    __slots__ = ("_layout", "_memory_space")
    _layout: Layout | None
    _memory_space: AttributeLike | None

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
            self._borrow(source.shape, source.element_type)
            layout, memory_space = source.layout, source.memory_space
        else:
            self._start(source, element_type, "memref")
        self._memory_space = _snapshot(memory_space)
        self._lay_out(layout, is_vouched=False)
        if may_be_layout(layout, memory_space):
            self._watch("memory_space")

    def set_element_type(self, element_type: F) -> MemRefType.Builder[F]:
        """Replace the element type. Type checkers see the change only in the result of this call."""
        retyped: MemRefType.Builder[F] = self._retyped(element_type)
        return retyped

    def set_layout(self, layout: Layout | None) -> Self:
        """Replace the layout; None is the identity.

        A layout that fits the rank follows later drops and permutations. One that does not fit yet, or is of another
        dialect, is taken to describe the final shape.
        """
        if "memory_space" in self._trails and _attribute_name(layout) == _attribute_name(self._memory_space):
            self._memory_space = None  # so that was the old layout
        self._forget("memory_space")
        self._lay_out(layout, is_vouched=True)
        return self

    def set_memory_space(self, memory_space: AttributeLike | None) -> Self:
        """Replace the memory space; None and 0 are the default one."""
        self._memory_space = _snapshot(memory_space)
        self._forget("memory_space")
        return self

    setElementType = set_element_type
    setLayout = set_layout
    setMemorySpace = set_memory_space

    def build(self) -> MemRefType[E]:
        """The interned type. Raises `ShapeError` if its layout or element type cannot follow the dims."""
        shape, layout = checked_shape(self._shape, "memref"), self._layout
        self._check_element_type(shape)
        if trail := self._trails.get("memory_space"):
            trail.require_unchanged(shape, f"{self._memory_space}, which may be a layout,", "set_layout")
            layout = None
        elif trail := self._trails.get("layout"):
            layout = follow_layout(layout, trail, shape)
        if isinstance(layout, Layout) and layout_rank(layout) not in (None, len(shape)):
            raise FollowError(
                f"the layout {layout} does not describe the dims of {spell_shape(shape)}; call set_layout"
            )
        return shaped.MemRefType(shape, self._element_type, layout, self._memory_space)

    def _lay_out(self, layout: Layout | None, *, is_vouched: bool) -> None:
        rank = len(self._shape)
        is_identity = isinstance(layout, AffineMap) and layout.num_dims == rank and layout.is_identity
        self._layout = layout = None if is_identity else layout
        if layout is None:
            self._watch("layout")  # the strides that a view of it gets are ours, so nobody has vouched for them
        elif isinstance(layout, Layout) and layout_rank(layout) in (None, rank):
            self._watch("layout", is_vouched=is_vouched)
        else:
            self._forget("layout")

    def _resize(self, shape: tuple[Any, ...] | list[Any], sources: Sequence[int | None] | None) -> None:
        """An identity layout takes its strides from the new shape, unless drops and moves have left it behind."""
        is_identity = self._settle()
        super()._resize(shape, sources)
        if is_identity:
            self._lay_out(None, is_vouched=False)

    def _settle(self) -> bool:
        """Whether the view so far has the identity layout. If it has just left that, fix its strides."""
        layout, trail = self._layout, self._trails.get("layout")
        if trail is None or trail.origins is None or None in trail.origins or isinstance(layout, OpaqueAttr):
            return False
        if trail.is_in_place:
            return layout is None
        try:
            viewed = view_layout(layout, checked_shape(trail.start, "memref"), trail.kept)
        except InvalidTypeError:  # it is for `build()` to refuse
            return False
        if layout is None and viewed is not None:
            self._lay_out(viewed, is_vouched=False)
        return viewed is None


def _attribute_name(attribute: object) -> str | None:
    return attribute.text.partition("<")[0] if isinstance(attribute, OpaqueAttr) else None


def _snapshot(value: AttributeLike | None) -> AttributeLike | None:
    """A value that later changes to the caller's list or dict cannot reach."""
    if isinstance(value, list | tuple | dict):
        from copy import deepcopy

        return deepcopy(value)
    return value
