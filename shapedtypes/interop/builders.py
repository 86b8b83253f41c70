"""Our builders on another library's types. There is one implementation, and this converts at its two ends."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Generic, Self, SupportsIndex, TypeAlias, TypeVar, overload

from ..types.attributes import AttributeLike
from ..types.builders import listed
from ..types.dims import DYNAMIC, AnyDim, Dynamic, Scalable, as_sizes, is_integer
from ..types.generics import F
from ..types.interning import Type
from ..types.layouts import Layout, checked_layout, may_be_layout
from ..types.shaped import MemRefType, RankedTensorType, ShapedType, VectorType
from . import kinds
from .finding import library_for
from .library import DYNAMIC_SIZE, Foreign, Library

if TYPE_CHECKING:
    import xdsl.dialects.builtin as xdsl_builtin
    import xdsl.ir as xdsl_ir

_Made = TypeVar("_Made", covariant=True)
_Bindings = TypeVar("_Bindings", bound=kinds.BindingsValue)
_Element = TypeVar("_Element", bound="xdsl_ir.Attribute")
_Size: TypeAlias = SupportsIndex | Dynamic | Scalable | kinds.TheirValue


class ForeignBuilder(Generic[_Made]):
    """A builder whose `build()` gives a type of the library and the context that it started from.

    It has the calls of our builders. Each argument may be that library's or ours, and so may the marker for `?`.
    """

    __slots__ = ("_builder", "_library")

    def __init__(self, builder: Foreign, library: Library) -> None:
        self._builder, self._library = builder, library

    @property
    def shape(self) -> tuple[AnyDim, ...]:
        """The sizes as they now stand, with our `DYNAMIC` and `Scalable`."""
        return tuple(self._builder.shape)

    @property
    def rank(self) -> int:
        return int(self._builder.rank)

    def set_shape(self, shape: Iterable[_Size]) -> Self:
        self._builder.set_shape(self._sizes(shape))
        return self

    def set_dim(self, position: SupportsIndex, size: _Size) -> Self:
        self._builder.set_dim(position, self._size(size))
        return self

    def drop_dim(self, position: SupportsIndex) -> Self:
        self._builder.drop_dim(position)
        return self

    def drop_dims(self, *positions: SupportsIndex | Iterable[SupportsIndex]) -> Self:
        self._builder.drop_dims(*positions)
        return self

    def drop_unit_dims(self) -> Self:
        self._builder.drop_unit_dims()
        return self

    def insert_dim(self, position: SupportsIndex, *, size: _Size = 1) -> Self:
        self._builder.insert_dim(position, size=self._size(size))
        return self

    def permute(self, *order: SupportsIndex | Iterable[SupportsIndex]) -> Self:
        self._builder.permute(*order)
        return self

    def split_dim(self, position: SupportsIndex, *sizes: _Size | Iterable[_Size | None] | None) -> Self:
        self._builder.split_dim(position, self._sizes(listed(sizes)))
        return self

    def merge_dims(self, *positions: SupportsIndex | Iterable[SupportsIndex]) -> Self:
        self._builder.merge_dims(*positions)
        return self

    def reshape(self, *shape: _Size | Iterable[_Size | None] | None) -> Self:
        self._builder.reshape(self._sizes(listed(shape)))
        return self

    # Only xDSL's classes have the element type in their static type. Where xDSL is not installed, a checker takes its
    # names for `Any`, so the bindings come first.
    @overload
    def set_element_type(
        self: ForeignBuilder[_Bindings], element_type: Type | kinds.TheirValue
    ) -> ForeignBuilder[_Bindings]: ...
    @overload
    def set_element_type(
        self: ForeignBuilder[xdsl_builtin.TensorType], element_type: _Element
    ) -> ForeignBuilder[xdsl_builtin.TensorType[_Element]]: ...
    @overload
    def set_element_type(
        self: ForeignBuilder[xdsl_builtin.TensorType], element_type: Type
    ) -> ForeignBuilder[xdsl_builtin.TensorType]: ...
    @overload
    def set_element_type(
        self: ForeignBuilder[xdsl_builtin.VectorType], element_type: _Element
    ) -> ForeignBuilder[xdsl_builtin.VectorType[_Element]]: ...
    @overload
    def set_element_type(
        self: ForeignBuilder[xdsl_builtin.VectorType], element_type: Type
    ) -> ForeignBuilder[xdsl_builtin.VectorType]: ...
    @overload
    def set_element_type(
        self: ForeignBuilder[xdsl_builtin.MemRefType], element_type: _Element
    ) -> ForeignBuilder[xdsl_builtin.MemRefType[_Element]]: ...
    @overload
    def set_element_type(
        self: ForeignBuilder[xdsl_builtin.MemRefType], element_type: Type
    ) -> ForeignBuilder[xdsl_builtin.MemRefType]: ...
    @overload
    def set_element_type(
        self: ForeignBuilder[xdsl_ir.Attribute], element_type: Type | kinds.TheirValue
    ) -> ForeignBuilder[xdsl_ir.Attribute]: ...
    def set_element_type(self, element_type: object) -> ForeignBuilder[object]:
        self._builder.set_element_type(self._ours(element_type))
        return self

    def set_encoding(self, encoding: AttributeLike | kinds.TheirValue | None) -> Self:
        self._method("set_encoding")(self._ours(encoding))
        return self

    def set_layout(self, layout: Layout | kinds.TheirValue | None) -> Self:
        self._method("set_layout")(self._ours(layout))
        return self

    def set_memory_space(self, memory_space: AttributeLike | kinds.TheirValue | None) -> Self:
        self._method("set_memory_space")(self._ours(memory_space))
        return self

    def copy(self) -> Self:
        """A builder in the same state, which shares nothing that either can change."""
        return type(self)(self._builder.copy(), self._library)

    __copy__ = copy
    dropDim, setShape, setElementType = drop_dim, set_shape, set_element_type
    setEncoding, setLayout, setMemorySpace = set_encoding, set_layout, set_memory_space

    def build(self, rank: int | None = None) -> _Made:
        """The library's own type. With `rank`, it raises `ShapeError` at any other. The builder can go on."""
        made: _Made = self._library.write(self._builder.build(rank))
        return made

    def build_or_scalar(self) -> object:
        """Like `build`, but the element type itself at rank 0."""
        return self._library.write(self._method("build_or_scalar")())

    def __repr__(self) -> str:
        return f"<{self._builder!r} for {self._library.name}>"

    def _method(self, name: str) -> Foreign:
        """One that only some kinds of builder have, which a type checker cannot tell here."""
        if not hasattr(self._builder, name):
            raise AttributeError(f"{self._builder!r} has no {name}, which is for another kind of type")
        return getattr(self._builder, name)

    def _ours(self, given: object) -> object:
        """An argument as our builders take it."""
        make = library_for(type(given))
        if make is None:
            return given
        library = make(given)
        ours = library.read_argument(given)
        if self._library.can_use_values_of(library):
            self._library.known.update(library.known)
        return ours

    def _size(self, size: object) -> object:
        size = self._ours(size)
        return DYNAMIC if is_integer(size) and int(size) == DYNAMIC_SIZE else size

    def _sizes(self, shape: Iterable[object]) -> list[object]:
        return [self._size(size) for size in as_sizes(shape)]


@overload
def builder(source: RankedTensorType[F], /) -> RankedTensorType.Builder[F]: ...
@overload
def builder(source: VectorType[F], /) -> VectorType.Builder[F]: ...
@overload
def builder(source: MemRefType[F], /) -> MemRefType.Builder[F]: ...
@overload
def builder(source: ShapedType[F], /) -> ShapedType.Builder[SupportsIndex, F]: ...
@overload
def builder(source: kinds.Theirs, /) -> ForeignBuilder[kinds.Theirs]: ...
def builder(source: object, /) -> object:
    """A builder that starts from a ranked tensor, vector or memref type of xDSL, of MLIR's bindings, or of ours.

    `build()` gives that library's own class, in the same context.
    """
    make = library_for(type(source))
    if make is None:
        if isinstance(source, ShapedType):
            return source.builder()
        raise TypeError(f"a builder starts from a ranked tensor, vector or memref type, not from {source!r}")
    library = make(source)
    reader = library.readers.get(type(source))
    if reader is None and not library.is_type(source):
        raise TypeError(f"a builder starts from a type, not from a {type(source).__name__}; a value has one as `.type`")
    ours = library.read(source) if reader is None else reader(library, source)
    if not isinstance(ours, ShapedType):
        raise TypeError(f"a builder starts from a ranked tensor, vector or memref type, not from {ours}")
    made = ours.builder()
    if type(ours) is MemRefType and may_be_layout(ours.layout, ours.memory_space):  # the library knows which it is
        if library.has_own_layout(source):
            made = MemRefType.Builder(ours.shape, ours.element_type, checked_layout(ours.memory_space))
        else:
            made = ours.builder().set_memory_space(ours.memory_space)
    return ForeignBuilder(made, library)
