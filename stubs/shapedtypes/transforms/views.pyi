from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from shapedtypes.dialects._sizes import Index, Ranked
from shapedtypes.ir import Builder, Value
from shapedtypes.types.interning import Attribute
from shapedtypes.types.shapes import Reassociation

def size_of(b: Builder, value: Value, dim: int) -> int | Value: ...
def take(b: Builder, value: Value, dim: int | Iterable[int], index: Index | Sequence[Index] = 0) -> Value[Any]: ...
def put(
    b: Builder, part: Value, into: Value, dim: int | Iterable[int], index: Index | Sequence[Index] = 0
) -> Value[Any]: ...
def window(
    b: Builder,
    value: Value,
    offsets: Sequence[Index],
    sizes: Sequence[Index],
    strides: Sequence[Index] | None = None,
    drop: Iterable[int] = (),
    *,
    attributes: Mapping[str, Attribute] | None = None,
) -> Value[Any]: ...
def put_window(
    b: Builder,
    part: Value,
    into: Value,
    offsets: Sequence[Index],
    sizes: Sequence[Index],
    strides: Sequence[Index] | None = None,
    drop: Iterable[int] = (),
) -> Value[Any]: ...
def collapse(b: Builder, value: Value, groups: Reassociation) -> Value[Any]: ...
def expand(b: Builder, value: Value, groups: Reassociation, like: Value | Ranked) -> Value[Any]: ...
def drop_unit_dims(b: Builder, value: Value, dims: Iterable[int]) -> Value[Any]: ...
def restore_unit_dims(b: Builder, value: Value, dims: Iterable[int]) -> Value[Any]: ...
