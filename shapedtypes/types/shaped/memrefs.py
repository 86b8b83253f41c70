"""Memref types and their builder."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Generic, Self, SupportsIndex, final, overload

from .. import layouts
from ..attributes import AttributeLike, DictionaryAttr, IntegerAttr, StringAttr, to_attribute
from ..builders import snapshot
from ..dims import DYNAMIC, Dim, Dynamic, as_sizes, checked_shape, spell_shape
from ..errors import FollowError, InvalidTypeError, ShapeError
from ..extensions import DialectAttr
from ..generics import B, E, F, R, Rank, Shape
from ..interning import TABLE, Attribute, Show, Type, intern
from ..layouts import Layout, StridedLayout, checked_layout, follow_layout, layout_rank, may_be_layout, view_layout
from ..maps import AffineMap
from ..naming import on_demand
from ..opaque import OpaqueAttr
from ..scalars import ComplexType
from ..trails import Move
from .base import SCALARS, ShapedType, checked_element, verify_element
from .vectors import VectorType

if TYPE_CHECKING:
    from ..arrays import Array
else:
    Array = on_demand("shapedtypes.types.arrays:Array")


@final
class MemRefType(ShapedType[E, R], init=False):
    """`memref<2x4xf32, strided<[12, 1]>, 3>`. The identity layout and memory space 0 are both held as None.

    Text does not tell whether a lone attribute of another dialect is a layout or a memory space. It is held as
    `memory_space`, but unless it is a mere keyword, the strides are then not known.
    """

    __slots__ = ("layout", "memory_space")
    shape: Shape[Dim, R]
    layout: Layout | None
    memory_space: Attribute | None

    @final
    class Builder(ShapedType.Builder[SupportsIndex | Dynamic, B]):
        """Derives a `MemRefType`. Dropping or permuting dims gives the type of that view of the same buffer."""

        __slots__ = ("_layout", "_memory_space")
        _layout: Layout | None
        _memory_space: AttributeLike | None

        @overload
        def __init__(self, source: ShapedType[B], /) -> None: ...
        @overload
        def __init__(
            self,
            shape: Iterable[SupportsIndex | Dynamic],
            /,
            element_type: B,
            layout: Layout | None = None,
            memory_space: AttributeLike | None = None,
        ) -> None: ...
        def __init__(
            self,
            source: object,
            /,
            element_type: B | None = None,
            layout: Layout | None = None,
            memory_space: AttributeLike | None = None,
        ) -> None:
            if type(source) is MemRefType and element_type is None and layout is None and memory_space is None:
                self._borrow(source.shape, source.element_type)
                layout, memory_space = source.layout, source.memory_space
            else:
                self._start(source, element_type, layout, memory_space)
            self._memory_space = snapshot(memory_space)
            self._lay_out(layout, is_vouched=False)
            if may_be_layout(layout, memory_space):
                self._watch("memory_space")

        @property
        def shape(self) -> tuple[Dim, ...]:
            return checked_shape(self._shape, "memref")

        def set_element_type(self, element_type: F) -> MemRefType.Builder[F]:
            retyped: MemRefType.Builder[F] = self._retyped(element_type)
            return retyped

        def set_layout(self, layout: Layout | None) -> Self:
            """Replace the layout; None is the identity.

            A layout that fits the rank follows later drops and permutations. One that does not fit yet, or is of
            another dialect, is taken to describe the final shape.
            """
            if "memory_space" in self._trails and _attribute_name(layout) == _attribute_name(self._memory_space):
                self._memory_space = None  # so that was the old layout
            self._forget("memory_space")
            self._lay_out(layout, is_vouched=True)
            return self

        def set_memory_space(self, memory_space: AttributeLike | None) -> Self:
            """Replace the memory space; None and 0 are the default one."""
            self._memory_space = snapshot(memory_space)
            self._forget("memory_space")
            return self

        setElementType = set_element_type
        setLayout = set_layout
        setMemorySpace = set_memory_space

        @overload
        def build(self) -> MemRefType[B]: ...
        @overload
        def build(self, rank: Rank) -> MemRefType[B, Rank]: ...
        def build(self, rank: int | None = None) -> MemRefType[B]:
            """The interned type. Raises `ShapeError` if its layout or element type cannot follow the dims."""
            shape, layout = self.shape, self._layout
            element_type = self._followed_element_type(shape)
            if trail := self._trails.get("memory_space"):
                trail.require_unchanged(shape, f"{self._memory_space}, which may be a layout,", "set_layout")
                layout = None
            elif trail := self._trails.get("layout"):
                layout = follow_layout(layout, trail, shape)
            if isinstance(layout, Layout) and layout_rank(layout) not in (None, len(shape)):
                raise FollowError(
                    f"the layout {layout} does not describe the dims of {spell_shape(shape)}; call set_layout"
                )
            made = MemRefType(shape, element_type, layout, self._memory_space)
            return made if rank is None else made.expect_rank(rank)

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

        def _resize(self, shape: Sequence[object], move: Move) -> None:
            """An identity layout takes its strides from the new shape, unless drops and moves have left it behind."""
            is_identity = self._settle()
            super()._resize(shape, move)
            if is_identity:
                self._lay_out(None, is_vouched=False)

        def _settle(self) -> bool:
            """Whether the view so far has the identity layout. If it has just left that, fix its strides."""
            layout, trail = self._layout, self._trails.get("layout")
            if trail is None or trail.origins is None or None in trail.origins:
                return False
            if trail.earlier is not None or isinstance(layout, OpaqueAttr):
                return False
            if trail.is_in_place:
                return layout is None
            try:
                viewed = view_layout(layout, checked_shape(trail.start, "memref"), trail.kept)
            except (InvalidTypeError, ShapeError):  # it is for `build()` to refuse
                return False
            if layout is None and viewed is not None:
                self._lay_out(viewed, is_vouched=False)
            return viewed is None

    def __new__(
        cls,
        shape: Iterable[SupportsIndex | Dynamic],
        element_type: E,
        layout: Layout | None = None,
        memory_space: AttributeLike | None = None,
    ) -> MemRefType[E]:
        sizes = tuple(shape) if type(shape) is list else shape if type(shape) is tuple else as_sizes(shape)
        for size in sizes:
            if type(size) is not int and size is not DYNAMIC:
                break
        else:
            try:
                found = TABLE[cls, sizes, element_type, layout, memory_space]()
            except (KeyError, TypeError):
                found = None
            if type(found) is MemRefType:
                return found
        return _make_memref(sizes, element_type, layout, memory_space)

    @staticmethod
    def from_array(array: Array) -> MemRefType:
        """The type of a NumPy array as a buffer that starts at its first element. A view keeps its strides."""
        from ..arrays import element_strides, from_dtype

        strides = element_strides(array)
        is_plain = array.size == 0 or strides == layouts.contiguous_strides(array.shape)
        return MemRefType(array.shape, from_dtype(array.dtype), None if is_plain else StridedLayout(strides))

    def expect_rank(self, rank: Rank) -> MemRefType[E, Rank]:
        checked: MemRefType[E, Rank] = self._of_rank(rank)
        return checked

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
        if may_be_layout(self.layout, self.memory_space):
            raise FollowError(f"{self} has no known strides: {self.memory_space} may be a layout; call set_layout")
        return layouts.strides_and_offset(self.layout, self.shape)

    def _spell(self, show: Show) -> str:
        layout = f", {show(self.layout)}" if self.layout else ""
        return f"memref<{self._spell_body(show)}{layout}{_spell_space(self.memory_space, show)}>"

    def __repr__(self) -> str:
        return self._repr(layout=self.layout, memory_space=self.memory_space)


@final
class UnrankedMemRefType(Type, Generic[E], init=False):
    """`memref<*xf32, 3>`."""

    __slots__ = ("element_type", "memory_space")
    element_type: E
    memory_space: Attribute | None

    def __new__(cls, element_type: E, memory_space: AttributeLike | None = None) -> UnrankedMemRefType[E]:
        return intern(cls, _element(element_type), _memory_space(memory_space))

    def _spell(self, show: Show) -> str:
        return f"memref<*x{show(self.element_type)}{_spell_space(self.memory_space, show)}>"


def _element(element_type: Type) -> Type:
    return checked_element(
        element_type,
        "memref",
        (*SCALARS, ComplexType, VectorType, MemRefType, UnrankedMemRefType),
        "numbers, vectors or memrefs",
    )


def _make_memref(
    shape: Iterable[object], element: F, layout: Layout | None, space: AttributeLike | None
) -> MemRefType[F]:
    sizes, space = checked_shape(shape, "memref"), _memory_space(space)
    if layout is not None:
        rank = layout_rank(checked_layout(layout))
        if rank not in (None, len(sizes)):
            raise InvalidTypeError(f"the layout {layout} is for rank {rank}, not for shape {spell_shape(sizes)}")
        if isinstance(layout, AffineMap) and layout.is_identity:
            layout = None
        elif isinstance(layout, OpaqueAttr) and space is None:
            if not may_be_layout(None, layout):
                raise InvalidTypeError(f"the layout {layout} would read back as a memory space; give it as one")
            layout, space = None, layout
    verify_element(_element(element), sizes)
    return intern(MemRefType, sizes, element, layout, space)


def _memory_space(space: AttributeLike | None) -> Attribute | None:
    if space is None:
        return None
    attribute = to_attribute(space)
    if not isinstance(attribute, IntegerAttr | StringAttr | DictionaryAttr | DialectAttr | OpaqueAttr):
        raise InvalidTypeError(f"a memory space is an integer, string, dictionary or dialect attribute: {attribute}")
    return None if isinstance(attribute, IntegerAttr) and not attribute.value else attribute


def _spell_space(space: Attribute | None, show: Show) -> str:
    if space is None:
        return ""
    return f", {show(space).removesuffix(' : i64') if isinstance(space, IntegerAttr) else show(space)}"


def _attribute_name(attribute: object) -> str | None:
    return attribute.text.partition("<")[0] if isinstance(attribute, OpaqueAttr) else None
