from collections.abc import Sequence
from shapedtypes.ir.operation import Operation
from shapedtypes.ir.schema import KnownTypes
from shapedtypes.types.interning import Attribute
from shapedtypes.types.interning import Type
from typing import Any
class Draft:
    cls: type[Operation]
    parts: dict[str, Sequence[Any]]
    types: KnownTypes
    properties: dict[str, Attribute]
    attributes: dict[str, Attribute]
    def __init__(self, cls: type[Operation]) -> None: ...
    def set(self, **fields: Any) -> None: ...
    def set_types(self, **fields: Type | Sequence[Type]) -> None: ...
