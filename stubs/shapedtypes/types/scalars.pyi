from collections.abc import Iterable
from shapedtypes.types.interning import Type
from typing import Final
from typing import Literal
from typing import SupportsIndex
from typing import TypeAlias
from typing import final
Signedness: TypeAlias = Literal['signless', 'signed', 'unsigned']
@final
class IntegerType(Type, init=False):
    width: int
    signedness: Signedness
    def __new__(cls, width: SupportsIndex, signedness: Signedness='signless') -> IntegerType: ...
    def wrap(self, value: int) -> int: ...
    def __repr__(self) -> str: ...
@final
class IndexType(Type, init=False):
    def __new__(cls) -> IndexType: ...
    @property
    def width(self) -> int: ...
    def wrap(self, value: int) -> int: ...
    def __repr__(self) -> str: ...
@final
class FloatType(Type, init=False):
    name: str
    def __new__(cls, name: str) -> FloatType: ...
    @property
    def width(self) -> int: ...
    def __repr__(self) -> str: ...
@final
class ComplexType(Type, init=False):
    element_type: IntegerType | FloatType
    def __new__(cls, element_type: IntegerType | FloatType) -> ComplexType: ...
@final
class NoneType(Type, init=False):
    def __new__(cls) -> NoneType: ...
@final
class TupleType(Type, init=False):
    types: tuple[Type, ...]
    def __new__(cls, types: Iterable[Type]) -> TupleType: ...
@final
class FunctionType(Type, init=False):
    inputs: tuple[Type, ...]
    results: tuple[Type, ...]
    def __new__(cls, inputs: Iterable[Type], results: Iterable[Type]) -> FunctionType: ...
i1: Final[IntegerType]
i8: Final[IntegerType]
i16: Final[IntegerType]
i32: Final[IntegerType]
i64: Final[IntegerType]
index: Final[IndexType]
bf16: Final[FloatType]
f16: Final[FloatType]
f32: Final[FloatType]
f64: Final[FloatType]
