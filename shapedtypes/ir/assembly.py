"""Making IR from parts that are known to fit, without the constructors' checks: for the parser, cloning and folds."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from ..types.interning import Attribute, Type
from .blocks import Block, Region
from .locations import Location, Origin, Source
from .schema import KnownTypes, Schema
from .values import Value

if TYPE_CHECKING:
    from .operation import Operation

_Op = TypeVar("_Op", bound="Operation")
Metadata: TypeAlias = dict[str, dict[str, dict[str, str]]]
"""Other tools' resources in a file: by section, owner and key, the text of the value."""


def schema_of(cls: type[Operation]) -> Schema:
    return cls._schema


def assemble(
    cls: type[_Op],
    operands: list[Value],
    result_types: Sequence[Type] | KnownTypes,
    properties: dict[str, Attribute],
    attributes: dict[str, Attribute] | None = None,
    regions: Sequence[Region] = (),
    successors: Sequence[Block] = (),
    segments: tuple[int, ...] | None = None,
    origin: Origin | None = None,
) -> _Op:
    """The raw constructor of any op, which keeps the containers that it is given.

    Where the result types are given by field, those that are missing come from `infer_types`.
    """
    op = object.__new__(cls)
    op._setup(operands, segments, properties, regions, successors)
    op._origin = origin
    if attributes:
        op._attributes = attributes
    op._make_results(op._result_types_from(result_types) if isinstance(result_types, dict) else result_types)
    return op


def give_arguments(block: Block, types: Sequence[Type]) -> tuple[Value, ...]:
    """Complete a block that had to be made before its arguments were known, as the target of a branch."""
    block._arguments = tuple([Value(found, None, block, position) for position, found in enumerate(types)])
    return block._arguments


def patch_operands(op: Operation, values: Mapping[Value, Value]) -> None:
    """Exchange operands of an op that is not attached yet."""
    op._operands = [values.get(value, value) for value in op._operands]


def locate(part: Operation | Value, place: Location | Origin) -> None:
    """Say where an op or a block argument came from."""
    if isinstance(part, Value):
        part._where = place
    elif isinstance(place, Location):
        part._location = place
    else:
        part._origin = place


def forget_origin(op: Operation) -> None:
    """Have messages point at an op's location, since the user never saw the text that it was read from."""
    op._origin = None


def make_root(op: Operation, metadata: Metadata, keeps_names: bool) -> None:
    """Attach all that is inside an isolated op, whose names are unique already."""
    op._become_root()
    op._metadata, op._keeps_names = metadata, keeps_names


def root_settings(op: Operation) -> tuple[Metadata, bool]:
    """What `make_root` was given."""
    return op._metadata or {}, op._keeps_names


def source_of(op: Operation) -> Source:
    """The text from which an op, or else the first one inside it, was read. An empty one if none was."""
    return next((inner._origin[0] for inner in op.walk() if inner._origin), Source("", ""))
