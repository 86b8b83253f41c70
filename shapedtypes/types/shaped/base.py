"""What tensors, vectors and memrefs share."""

from __future__ import annotations

from collections.abc import Iterable
from types import GenericAlias
from typing import TYPE_CHECKING, Any, Generic, SupportsIndex, TypeVar, overload

from .. import shapes
from ..builders import ShapedBuilder
from ..dims import DYNAMIC, AnyDim, Scalable, as_sizes, whole_number
from ..errors import InvalidTypeError, ShapeError
from ..extensions import DialectType
from ..generics import B, E, F, R, Rank, Shape
from ..interning import Show, Type
from ..opaque import OpaqueType
from ..scalars import FloatType, IndexType, IntegerType

_Size = TypeVar("_Size", contravariant=True)
SCALARS = IntegerType, FloatType, IndexType, DialectType, OpaqueType


class ShapedType(Type, Generic[E, R], init=False):
    """A tensor, vector or memref that has a rank. In annotations it takes an element type and a `Literal` rank."""

    __slots__ = ("shape", "element_type")
    shape: Shape[AnyDim, R]
    element_type: E

    if not TYPE_CHECKING:  # before Python 3.13, `Generic` wants every parameter
        __class_getitem__ = classmethod(GenericAlias)

    class Builder(ShapedBuilder[_Size, B]):
        """The builder of any shaped type, whose sizes are of the first type in its annotation."""

        __slots__ = ()

        def set_element_type(self, element_type: F) -> ShapedType.Builder[_Size, F]:
            """Replace the element type. Type checkers see the change only in the result of this call."""
            raise NotImplementedError

        @overload
        def build(self) -> ShapedType[B]: ...
        @overload
        def build(self, rank: Rank) -> ShapedType[B, Rank]: ...
        def build(self, rank: int | None = None) -> ShapedType[B]:
            """The interned type. With `rank`, it raises `ShapeError` at any other. The builder can go on."""
            raise NotImplementedError

        def _start(self, source: object, element_type: B | None, *extras: object) -> None:
            if isinstance(source, ShapedType) and all(given is None for given in (element_type, *extras)):
                self._borrow(source.shape, source.element_type)
            elif element_type is not None and isinstance(source, Iterable):
                self._borrow(as_sizes(source), element_type)
            else:
                starts = "a ranked tensor, vector or memref type alone, or from a shape and an element type"
                raise TypeError(f"a builder starts from {starts}, not from {source!r}")

    def builder(self) -> ShapedType.Builder[SupportsIndex, E]:
        """A builder that starts from this type, and keeps whatever its calls do not name."""
        raise NotImplementedError

    def expect_rank(self, rank: Rank) -> ShapedType[E, Rank]:
        """This very type, whose rank a type checker now knows. Raises `ShapeError` at any other rank."""
        checked: ShapedType[E, Rank] = self._of_rank(rank)
        return checked

    def _of_rank(self, rank: int) -> Any:
        if len(self.shape) != whole_number(rank, "a rank", 0):
            raise ShapeError(f"expected rank {rank}, but {self} has rank {len(self.shape)}")
        return self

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

    @property
    def dynamic_dims(self) -> tuple[int, ...]:
        """The positions whose size is `DYNAMIC`."""
        return tuple([position for position, size in enumerate(self.shape) if size is DYNAMIC])

    def _spell_body(self, show: Show) -> str:
        return "".join([f"{size}x" for size in self.shape]) + show(self.element_type)

    def _repr(self, **extras: object) -> str:
        given = "".join(f", {name}={value!r}" for name, value in extras.items() if value is not None)
        return f"{type(self).__name__}({list(self.shape)}, {self.element_type!r}{given})"


def verify_element(element_type: Type, shape: tuple[AnyDim, ...]) -> None:
    if isinstance(element_type, DialectType):
        element_type.verify_shape(shape)


def checked_element(element_type: Type, kind: str, allowed: tuple[type[Type], ...], described: str) -> Type:
    if not isinstance(element_type, allowed):
        shown = element_type if isinstance(element_type, Type) else repr(element_type)
        raise InvalidTypeError(f"the element type of a {kind} cannot be {shown}: a {kind} holds {described}")
    return element_type
