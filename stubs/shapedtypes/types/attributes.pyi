from collections.abc import Callable
from collections.abc import Iterable
from collections.abc import Mapping
from collections.abc import Sequence
from shapedtypes.types.interning import Attribute
from shapedtypes.types.interning import Type
from shapedtypes.types.scalars import FloatType
from shapedtypes.types.scalars import IndexType
from shapedtypes.types.scalars import IntegerType
from typing import SupportsIndex
from typing import TypeAlias
from typing import final
AttributeLike: TypeAlias = Attribute | Type | bool | int | float | str | Sequence['AttributeLike'] | Mapping[str, 'AttributeLike']
@final
class IntegerAttr(Attribute, init=False):
    value: int
    type: IntegerType | IndexType
    def __new__(cls, value: SupportsIndex, type: IntegerType | IndexType=...) -> IntegerAttr: ...
@final
class FloatAttr(Attribute, init=False):
    __match_args__ = ('value', 'type')
    bits: int
    type: FloatType
    def __new__(cls, value: float, type: FloatType=...) -> FloatAttr: ...
    @classmethod
    def from_bits(cls, bits: SupportsIndex, type: FloatType) -> FloatAttr: ...
    @property
    def value(self) -> float: ...
    def __repr__(self) -> str: ...
    def __reduce__(self) -> tuple[Callable[..., object], tuple[object, ...]]: ...
@final
class StringAttr(Attribute, init=False):
    value: str
    type: Type | None
    def __new__(cls, value: str, type: Type | None=None) -> StringAttr: ...
    def __repr__(self) -> str: ...
@final
class UnitAttr(Attribute, init=False):
    def __new__(cls) -> UnitAttr: ...
@final
class TypeAttr(Attribute, init=False):
    value: Type
    def __new__(cls, value: Type) -> TypeAttr: ...
@final
class SymbolRefAttr(Attribute, init=False):
    root: str
    nested: tuple[str, ...]
    def __new__(cls, root: str, nested: Iterable[str]=()) -> SymbolRefAttr: ...
@final
class ArrayAttr(Attribute, init=False):
    values: tuple[Attribute, ...]
    def __new__(cls, values: Iterable[AttributeLike]) -> ArrayAttr: ...
@final
class DictionaryAttr(Attribute, init=False):
    entries: tuple[tuple[str, Attribute], ...]
    def __new__(cls, entries: Mapping[str, AttributeLike] | Iterable[tuple[str, AttributeLike]]=()) -> DictionaryAttr: ...
    def get(self, name: str) -> Attribute | None: ...
@final
class DistinctAttr(Attribute, init=False):
    value: Attribute
    identity: int
    def __new__(cls, value: AttributeLike, identity: int | None=None) -> DistinctAttr: ...
def to_attribute(value: AttributeLike) -> Attribute: ...
