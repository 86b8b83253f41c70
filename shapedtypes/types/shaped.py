"""The shaped types: tensors, vectors and memrefs. One that MLIR refuses cannot be made."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Generic, SupportsIndex, TypeAlias, final

from . import layouts, shapes
from .attributes import AttributeLike, DictionaryAttr, IntegerAttr, StringAttr, to_attribute
from .builders import NO_TRAILS, MemRefTypeBuilder, RankedTensorTypeBuilder, VectorTypeBuilder
from .dims import (
    DYNAMIC,
    AnyDim,
    Dim,
    Dynamic,
    Scalable,
    VectorDim,
    as_sizes,
    checked_shape,
    checked_vector_shape,
    spell_shape,
)
from .encodings import Encoding
from .errors import FollowError, InvalidTypeError, ShapeError
from .extensions import DialectAttr, DialectType, OpaqueAttr, OpaqueType
from .generics import B, E
from .interning import TABLE, Attribute, Show, Type, intern
from .layouts import Layout, StridedLayout
from .maps import AffineMap
from .scalars import ComplexType, FloatType, IndexType, IntegerType

if TYPE_CHECKING:
    from numpy.typing import NDArray


class ShapedType(Type, Generic[E], init=False):
    """A tensor, vector or memref that has a rank."""

    __slots__ = ("shape", "element_type")
    shape: tuple[AnyDim, ...]
    element_type: E

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def has_static_shape(self) -> bool:
        """Whether every size is a plain int: none is `DYNAMIC` or `Scalable`."""
        return DYNAMIC not in self.shape and Scalable not in map(type, self.shape)

    @property
    def static_shape(self) -> tuple[int, ...]:
        """The shape as ints. Raises `ShapeError` if a size is dynamic or scalable."""
        return shapes.static_sizes(self.shape, self)

    @property
    def element_count(self) -> int:
        """The number of elements. Raises `ShapeError` if it is not known until run time."""
        return shapes.element_count(self.shape)

    @property
    def unit_dims(self) -> tuple[int, ...]:
        """The positions whose size is exactly 1. `?` and `[1]` are not among them."""
        return tuple([position for position, size in enumerate(self.shape) if size == 1])

    def _spell_body(self, show: Show) -> str:
        return "".join([f"{size}x" for size in self.shape]) + show(self.element_type)

    def _repr(self, **extras: object) -> str:
        given = "".join(f", {name}={value!r}" for name, value in extras.items() if value is not None)
        return f"{type(self).__name__}({list(self.shape)}, {self.element_type!r}{given})"


@final
class RankedTensorType(ShapedType[E], init=False):
    """`tensor<1x?x8xf32, "packed">`. An `encoding` may be an attribute, or a Python value such as a str."""

    __slots__ = ("encoding",)
    shape: tuple[Dim, ...]
    encoding: Attribute | None

    @final
    class Builder(RankedTensorTypeBuilder[B]):
        """Derives a `RankedTensorType`. An encoding that may name dims follows them, or `build()` refuses."""

        __slots__ = ()

    def __new__(
        cls, shape: Iterable[SupportsIndex | Dynamic], element_type: E, encoding: AttributeLike | None = None
    ) -> RankedTensorType[E]:
        sizes = tuple(shape) if type(shape) is list else shape if type(shape) is tuple else as_sizes(shape)
        # The fast path, repeated in each constructor since a call would cost a third of it. Python finds
        # `(True,)` under `(1,)`, so a hit counts only if every size is of the exact class.
        try:
            found: Any = TABLE[cls, sizes, element_type, encoding]()
        except (KeyError, TypeError):
            found = None
        for size in sizes:
            if type(size) is not int and size is not DYNAMIC:
                found = None
        made: RankedTensorType[E] = found or _make_tensor(sizes, element_type, encoding)
        return made

    @staticmethod
    def from_array(array: NDArray[Any]) -> RankedTensorType:
        """The type with a NumPy array's shape and element type."""
        from .arrays import from_dtype

        return RankedTensorType(array.shape, from_dtype(array.dtype))

    def builder(self) -> RankedTensorType.Builder[E]:
        if self.encoding is not None or type(self.element_type) is OpaqueType:
            return self.Builder(self)
        # What `Builder(self)` does, less its call and its choice among overloads: a fifth of a short chain's time.
        made: RankedTensorType.Builder[E] = object.__new__(self.Builder)
        made._shape, made._element_type = self.shape, self.element_type
        made._trails, made._encoding = NO_TRAILS, None
        return made

    def _spell(self, show: Show) -> str:
        return f"tensor<{self._spell_body(show)}{f', {show(self.encoding)}' if self.encoding else ''}>"

    def __repr__(self) -> str:
        return self._repr(encoding=self.encoding)


@final
class VectorType(ShapedType[E], init=False):
    """`vector<2x[4]xf32>`, or `vector<f32>` at rank 0."""

    __slots__ = ()
    shape: tuple[VectorDim, ...]

    @final
    class Builder(VectorTypeBuilder[B]):
        """Derives a `VectorType`. Each dim keeps its scalability as others come and go."""

        __slots__ = ()

    def __new__(cls, shape: Iterable[SupportsIndex | Scalable], element_type: E) -> VectorType[E]:
        sizes = tuple(shape) if type(shape) is list else shape if type(shape) is tuple else as_sizes(shape)
        try:
            found: Any = TABLE[cls, sizes, element_type]()
        except (KeyError, TypeError):
            found = None
        for size in sizes:
            if type(size) is not int and type(size) is not Scalable:
                found = None
        made: VectorType[E] = found or intern(cls, checked_vector_shape(sizes), _element(element_type, "vector"))
        return made

    @property
    def is_scalable(self) -> bool:
        return not self.has_static_shape

    def builder(self) -> VectorType.Builder[E]:
        return self.Builder(self)

    def _spell(self, show: Show) -> str:
        return f"vector<{self._spell_body(show)}>"

    def __repr__(self) -> str:
        return self._repr()


@final
class MemRefType(ShapedType[E], init=False):
    """`memref<2x4xf32, strided<[12, 1]>, 3>`. The identity layout and memory space 0 are both held as None.

    Text does not tell whether a lone attribute of another dialect is a layout or a memory space. It is held as
    `memory_space`, but unless it is a mere keyword, the strides are then not known.
    """

    __slots__ = ("layout", "memory_space")
    shape: tuple[Dim, ...]
    layout: Layout | None
    memory_space: Attribute | None

    @final
    class Builder(MemRefTypeBuilder[B]):
        """Derives a `MemRefType`. Dropping or permuting dims gives the type of that view of the same buffer."""

        __slots__ = ()

    def __new__(
        cls,
        shape: Iterable[SupportsIndex | Dynamic],
        element_type: E,
        layout: Layout | None = None,
        memory_space: AttributeLike | None = None,
    ) -> MemRefType[E]:
        sizes = tuple(shape) if type(shape) is list else shape if type(shape) is tuple else as_sizes(shape)
        try:
            found: Any = TABLE[cls, sizes, element_type, layout, memory_space]()
        except (KeyError, TypeError):
            found = None
        for size in sizes:
            if type(size) is not int and size is not DYNAMIC:
                found = None
        made: MemRefType[E] = found or _make_memref(sizes, element_type, layout, memory_space)
        return made

    @staticmethod
    def from_array(array: NDArray[Any]) -> MemRefType:
        """The type of a NumPy array as a buffer that starts at its first element. A view keeps its strides."""
        from .arrays import element_strides, from_dtype

        strides = element_strides(array)
        is_plain = array.size == 0 or strides == layouts.contiguous_strides(array.shape)
        return MemRefType(array.shape, from_dtype(array.dtype), None if is_plain else StridedLayout(strides))

    def builder(self) -> MemRefType.Builder[E]:
        return self.Builder(self)

    @property
    def is_strided(self) -> bool:
        """Whether it has `strides` and an `offset`, as all but some affine and foreign layouts do."""
        try:
            self._strides_and_offset()
        except ShapeError:
            return False
        return True

    @property
    def strides(self) -> tuple[Dim, ...]:
        """How many elements lie between neighbours along each dim. Raises `ShapeError` unless `is_strided`."""
        return self._strides_and_offset()[0]

    @property
    def offset(self) -> Dim:
        """Where the first element lies. Raises `ShapeError` unless `is_strided`."""
        return self._strides_and_offset()[1]

    @property
    def contiguous_trailing_dims(self) -> int:
        """How many of the last dims are known to be row-major with no gaps. A unit dim may have any stride."""
        if not self.is_strided:
            return 0
        if self.layout is None:
            return self.rank
        count, expected = 0, 1
        for size, stride in zip(reversed(self.shape), reversed(self.strides), strict=True):
            if size != 1 and stride != expected:
                break
            count += 1
            if size is DYNAMIC:  # no static stride can be shown to step over it; only unit dims may follow
                outer = self.shape[: self.rank - count]
                return count + next((n for n, other in enumerate(reversed(outer)) if other != 1), len(outer))
            expected *= size
        return count

    def _strides_and_offset(self) -> tuple[tuple[Dim, ...], Dim]:
        if layouts.may_be_layout(self.layout, self.memory_space):
            raise FollowError(f"{self} has no known strides: {self.memory_space} may be a layout; call set_layout")
        return layouts.strides_and_offset(self.layout, self.shape)

    def _spell(self, show: Show) -> str:
        layout = f", {show(self.layout)}" if self.layout else ""
        return f"memref<{self._spell_body(show)}{layout}{_spell_space(self.memory_space, show)}>"

    def __repr__(self) -> str:
        return self._repr(layout=self.layout, memory_space=self.memory_space)


@final
class UnrankedTensorType(Type, Generic[E], init=False):
    """`tensor<*xf32>`."""

    __slots__ = ("element_type",)
    element_type: E

    def __new__(cls, element_type: E) -> UnrankedTensorType[E]:
        return intern(cls, _element(element_type, "tensor"))

    def _spell(self, show: Show) -> str:
        return f"tensor<*x{show(self.element_type)}>"


@final
class UnrankedMemRefType(Type, Generic[E], init=False):
    """`memref<*xf32, 3>`."""

    __slots__ = ("element_type", "memory_space")
    element_type: E
    memory_space: Attribute | None

    def __new__(cls, element_type: E, memory_space: AttributeLike | None = None) -> UnrankedMemRefType[E]:
        return intern(cls, _element(element_type, "memref"), _memory_space(memory_space))

    def _spell(self, show: Show) -> str:
        return f"memref<*x{show(self.element_type)}{_spell_space(self.memory_space, show)}>"


_SCALARS = (IntegerType, FloatType, IndexType, DialectType, OpaqueType)
_ELEMENTS: dict[str, tuple[tuple[type[Type], ...], str]] = {
    "vector": (_SCALARS, "integers, floats or indices"),
    "tensor": ((*_SCALARS, ComplexType, VectorType), "numbers or vectors"),
    "memref": ((*_SCALARS, ComplexType, VectorType, MemRefType, UnrankedMemRefType), "numbers, vectors or memrefs"),
}


def _element(element_type: Type, kind: str) -> Type:
    allowed, described = _ELEMENTS[kind]
    if not isinstance(element_type, allowed):
        shown = element_type if isinstance(element_type, Type) else repr(element_type)
        raise InvalidTypeError(f"the element type of a {kind} cannot be {shown}: a {kind} holds {described}")
    return element_type


def _make_tensor(shape: Iterable[object], element_type: Type, encoding: AttributeLike | None) -> Any:
    sizes = checked_shape(shape, "tensor")
    if encoding is not None:
        encoding = to_attribute(encoding)
        if isinstance(encoding, Encoding):
            encoding.verify_shape(sizes)
        elif not encoding._can_be_encoding:
            raise InvalidTypeError(f"MLIR cannot read {encoding} as the encoding of a tensor")
    return intern(RankedTensorType, sizes, _element(element_type, "tensor"), encoding)


def _make_memref(shape: Iterable[object], element: Type, layout: Layout | None, space: AttributeLike | None) -> Any:
    sizes, space = checked_shape(shape, "memref"), _memory_space(space)
    if layout is not None:
        if not isinstance(layout, Layout):
            raise InvalidTypeError(f"a layout must be a StridedLayout, an AffineMap or None, not {layout!r}")
        if (rank := layouts.layout_rank(layout)) not in (None, len(sizes)):
            raise InvalidTypeError(f"the layout {layout} is for rank {rank}, not for shape {spell_shape(sizes)}")
        if isinstance(layout, AffineMap) and layout.is_identity:
            layout = None
        elif isinstance(layout, OpaqueAttr) and space is None:
            if not layouts.may_be_layout(None, layout):
                raise InvalidTypeError(f"the layout {layout} would read back as a memory space; give it as one")
            layout, space = None, layout
    return intern(MemRefType, sizes, _element(element, "memref"), layout, space)


def _memory_space(space: AttributeLike | None) -> Attribute | None:
    if space is None:
        return None
    attribute = to_attribute(space)
    if not isinstance(attribute, IntegerAttr | StringAttr | DictionaryAttr | DialectAttr | OpaqueAttr):
        raise InvalidTypeError(f"a memory space is an integer, string, dictionary or dialect attribute: {attribute}")
    return None if isinstance(attribute, IntegerAttr) and not attribute.value else attribute


def _spell_space(space: Attribute | None, show: Show) -> str:
    return f", {show(space).removesuffix(' : i64') if isinstance(space, IntegerAttr) else show(space)}" if space else ""


AnyShaped: TypeAlias = ShapedType | UnrankedTensorType | UnrankedMemRefType


def element_type_of(type: Type) -> Type:
    """The element type of a shaped type, ranked or not. Any other type is its own."""
    return type.element_type if isinstance(type, AnyShaped) else _checked_type(type)


def with_element_type(type: Type, element_type: Type) -> Type:
    """`type` with other elements and all else kept. For a type that has no shape, that is `element_type` itself."""
    if isinstance(type, RankedTensorType | VectorType | MemRefType):
        return type.builder().set_element_type(element_type).build()
    if isinstance(type, UnrankedMemRefType):
        return UnrankedMemRefType(element_type, type.memory_space)
    if isinstance(_checked_type(type), UnrankedTensorType):
        return UnrankedTensorType(element_type)
    return _checked_type(element_type)


def _checked_type(given: object) -> Type:
    if not isinstance(given, Type):
        raise InvalidTypeError(f"expected one of shapedtypes' types, not {given!r}; parse_type makes one from its text")
    return given
