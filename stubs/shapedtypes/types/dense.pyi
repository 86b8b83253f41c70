from collections.abc import Callable, Iterable
from typing import Any, TypeAlias, final

from numpy.typing import NDArray

from shapedtypes.types.interning import Attribute
from shapedtypes.types.scalars import FloatType, IntegerType
from shapedtypes.types.shaped import ShapedType

Number: TypeAlias = int | float | complex | tuple[int, int]

@final
class DenseElementsAttr(Attribute, init=False):
    data: bytes
    type: ShapedType
    def __new__(cls, values: Iterable[Number] | int | float | complex, type: ShapedType) -> DenseElementsAttr: ...
    @classmethod
    def from_bytes(cls, data: bytes, type: ShapedType) -> DenseElementsAttr: ...
    @staticmethod
    def from_array(array: NDArray[Any], type: ShapedType | None = None) -> DenseElementsAttr: ...
    def to_array(self) -> NDArray[Any]: ...
    @property
    def is_splat(self) -> bool: ...
    @property
    def splat_value(self) -> Any: ...
    @property
    def values(self) -> tuple[Any, ...]: ...
    def __repr__(self) -> str: ...
    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]: ...

@final
class DenseStringsAttr(Attribute, init=False):
    values: tuple[str, ...]
    type: ShapedType
    def __new__(cls, values: Iterable[str], type: ShapedType) -> DenseStringsAttr: ...

@final
class SparseElementsAttr(Attribute, init=False):
    indices: DenseElementsAttr
    values: DenseElementsAttr | DenseStringsAttr
    type: ShapedType
    def __new__(
        cls, indices: DenseElementsAttr, values: DenseElementsAttr | DenseStringsAttr, type: ShapedType
    ) -> SparseElementsAttr: ...

@final
class DenseResourceAttr(Attribute, init=False):
    name: str
    type: ShapedType
    data: bytes | None
    alignment: int
    def __new__(
        cls, name: str, type: ShapedType, data: bytes | None = None, alignment: int = 8
    ) -> DenseResourceAttr: ...
    def to_array(self) -> NDArray[Any]: ...
    def __repr__(self) -> str: ...

@final
class DenseArrayAttr(Attribute, init=False):
    data: bytes
    element_type: IntegerType | FloatType
    def __new__(cls, values: Iterable[float], element_type: IntegerType | FloatType) -> DenseArrayAttr: ...
    @classmethod
    def from_bytes(cls, data: bytes, element_type: IntegerType | FloatType) -> DenseArrayAttr: ...
    @property
    def values(self) -> tuple[Any, ...]: ...
    def __repr__(self) -> str: ...
    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]: ...
