"""Tensor types and their builder."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Generic, Self, SupportsIndex, final, overload

from ..attributes import AttributeLike, to_attribute
from ..builders import NO_TRAILS, ShapedBuilder, snapshot
from ..dims import DYNAMIC, Dim, Dynamic, as_sizes, checked_shape
from ..encodings import Encoding, follow_encoding, has_to_follow
from ..errors import InvalidTypeError
from ..extensions import OpaqueType
from ..generics import B, E, F
from ..interning import TABLE, Attribute, Show, Type, intern
from ..naming import on_demand
from ..scalars import ComplexType
from .base import SCALARS, ShapedType, checked_element
from .vectors import VectorType

if TYPE_CHECKING:
    from ..arrays import Array
else:
    Array = on_demand("shapedtypes.types.arrays:Array")


@final
class RankedTensorType(ShapedType[E], init=False):
    """`tensor<1x?x8xf32, "packed">`. An `encoding` may be an attribute, or a Python value such as a str."""

    __slots__ = ("encoding",)
    shape: tuple[Dim, ...]
    encoding: Attribute | None

    @final
    class Builder(ShapedBuilder[SupportsIndex | Dynamic, B]):
        """Derives a `RankedTensorType`. An encoding that may name dims follows them, or `build()` refuses."""

        __slots__ = ("_encoding",)
        _encoding: AttributeLike | None

        @overload
        def __init__(self, source: RankedTensorType[B], /) -> None: ...
        @overload
        def __init__(
            self, shape: Iterable[SupportsIndex | Dynamic], /, element_type: B, encoding: AttributeLike | None = None
        ) -> None: ...
        def __init__(
            self, source: object, /, element_type: B | None = None, encoding: AttributeLike | None = None
        ) -> None:
            if type(source) is RankedTensorType and element_type is None and encoding is None:
                self._borrow(source.shape, source.element_type)
                encoding = source.encoding
            else:
                self._start(source, element_type, "tensor")
            self._encoding = snapshot(encoding)
            if encoding is not None and (not isinstance(encoding, Attribute) or has_to_follow(encoding)):
                self._watch("encoding")

        def set_element_type(self, element_type: F) -> RankedTensorType.Builder[F]:
            """Replace the element type. Type checkers see the change only in the result of this call."""
            retyped: RankedTensorType.Builder[F] = self._retyped(element_type)
            return retyped

        def set_encoding(self, encoding: AttributeLike | None) -> Self:
            """Replace the encoding, or remove it with None.

            An `Encoding` that fits the dims as they now stand follows later changes, as far as it says how. Anything
            else is taken to describe the final shape.
            """
            self._encoding = snapshot(encoding)
            if isinstance(encoding, Encoding):
                self._watch("encoding", is_vouched=True)
            else:
                self._forget("encoding")
            return self

        setElementType = set_element_type
        setEncoding = set_encoding

        def build(self) -> RankedTensorType[B]:
            """The interned type. Raises `ShapeError` if its encoding or element type cannot follow the dims."""
            encoding = self._encoding
            if self._trails:
                shape = checked_shape(self._shape, "tensor")
                self._check_element_type(shape)
                if encoding is not None and (trail := self._trails.get("encoding")):
                    encoding = follow_encoding(to_attribute(encoding), trail, shape)
            kind = RankedTensorType  # calling `__new__` itself saves a tenth of the time of a short chain
            return kind.__new__(kind, self._shape, self._element_type, encoding)

    def __new__(
        cls, shape: Iterable[SupportsIndex | Dynamic], element_type: E, encoding: AttributeLike | None = None
    ) -> RankedTensorType[E]:
        sizes = tuple(shape) if type(shape) is list else shape if type(shape) is tuple else as_sizes(shape)
        # The fast path, repeated in each constructor since a call would cost a third of it. Python finds
        # `(True,)` under `(1,)`, so a hit counts only if every size is of the exact class.
        for size in sizes:
            if type(size) is not int and size is not DYNAMIC:
                break
        else:
            try:
                found = TABLE[cls, sizes, element_type, encoding]()
            except (KeyError, TypeError):
                found = None
            if type(found) is RankedTensorType:
                return found
        return _make_tensor(sizes, element_type, encoding)

    @staticmethod
    def from_array(array: Array) -> RankedTensorType:
        """The type with a NumPy array's shape and element type."""
        from ..arrays import from_dtype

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
class UnrankedTensorType(Type, Generic[E], init=False):
    """`tensor<*xf32>`."""

    __slots__ = ("element_type",)
    element_type: E

    def __new__(cls, element_type: E) -> UnrankedTensorType[E]:
        return intern(cls, _element(element_type))

    def _spell(self, show: Show) -> str:
        return f"tensor<*x{show(self.element_type)}>"


def _element(element_type: Type) -> Type:
    return checked_element(element_type, "tensor", (*SCALARS, ComplexType, VectorType), "numbers or vectors")


def _make_tensor(shape: Iterable[object], element_type: F, encoding: AttributeLike | None) -> RankedTensorType[F]:
    sizes = checked_shape(shape, "tensor")
    if encoding is not None:
        encoding = to_attribute(encoding)
        if isinstance(encoding, Encoding):
            encoding.verify_shape(sizes)
        elif not encoding._can_be_encoding:
            raise InvalidTypeError(f"MLIR cannot read {encoding} as the encoding of a tensor")
    return intern(RankedTensorType, sizes, _element(element_type), encoding)
