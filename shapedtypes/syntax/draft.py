"""An op as its syntax gives it, piece by piece, before it is made."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ..ir.assembly import schema_of
from ..ir.blocks import Block, Region
from ..ir.operation import Operation
from ..ir.schema import KnownTypes, split_indices
from ..ir.values import Value
from ..types.interning import Attribute, Type


class Draft:
    """What a format, or a hand-written `parse`, fills in.

    Operand types that it leaves out come from the fields' `type=` rules, and result types from those or from
    `infer_types`. Inherent attributes may be left among `attributes`.
    """

    __slots__ = ("cls", "parts", "types", "properties", "attributes", "undeclared")

    def __init__(self, cls: type[Operation]) -> None:
        self.cls = cls
        self.parts: dict[str, Sequence[Value | Region | Block]] = {}
        """The operands, regions or successors of each field."""
        self.types: KnownTypes = {}
        """The types of each operand or result field."""
        self.properties: dict[str, Attribute] = {}
        self.attributes: dict[str, Attribute] = {}
        self.undeclared: dict[str, Attribute] = {}
        """Properties that a newer MLIR has, and the op's declaration lacks."""

    def operands(self, name: str) -> list[Value]:
        """The operands that a field has so far."""
        return [part for part in self.parts.get(name, ()) if isinstance(part, Value)]

    def set(self, **fields: Any) -> None:
        """Give fields the values that the op's constructor would take. None leaves a field out."""
        schema = schema_of(self.cls)
        for name, value in fields.items():
            field = schema.fields[name]
            if value is None:
                continue
            if field.codec is not None:
                self.properties[field.key] = field.encode(value)
            elif field.key:
                self.parts[name], self.properties[field.key] = split_indices(value)
            elif field.kind == "given":
                self.types[schema.given[name].name] = value if field.arity == "many" else [value]
            else:
                self.parts[name] = value if field.arity == "many" else [value]

    def set_types(self, **fields: Type | Sequence[Type]) -> None:
        """State the type, or the types, of operand and result fields."""
        for name, types in fields.items():
            self.types[name] = [types] if isinstance(types, Type) else types
