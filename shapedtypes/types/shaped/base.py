"""What tensors, vectors and memrefs share."""

from __future__ import annotations

from typing import Generic

from .. import shapes
from ..dims import DYNAMIC, AnyDim, Scalable
from ..errors import InvalidTypeError
from ..extensions import DialectType, OpaqueType
from ..generics import E
from ..interning import Show, Type
from ..scalars import FloatType, IndexType, IntegerType

SCALARS = IntegerType, FloatType, IndexType, DialectType, OpaqueType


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


def checked_element(element_type: Type, kind: str, allowed: tuple[type[Type], ...], described: str) -> Type:
    if not isinstance(element_type, allowed):
        shown = element_type if isinstance(element_type, Type) else repr(element_type)
        raise InvalidTypeError(f"the element type of a {kind} cannot be {shown}: a {kind} holds {described}")
    return element_type
