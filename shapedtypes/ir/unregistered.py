"""Ops that no class declares. They pass through in generic form, and passes assume the worst of them."""

from __future__ import annotations

from collections.abc import Sequence
from weakref import WeakValueDictionary

from ..types.interning import Attribute, Type
from .blocks import Block, Region
from .fields import Codec, attribute, given_types, operands, regions, results, successors
from .operation import Operation
from .values import Value


class _Anything(Codec[Attribute]):
    def encode(self, value: Attribute) -> Attribute:
        return value

    def decode(self, attribute: Attribute) -> Attribute:
        return attribute


class UnregisteredOp(Operation):
    """The base of the class that each undeclared op name gets. `inherent` is what stands in its `<...>`."""

    inputs: Sequence[Value] = operands(default=())
    result_types: Sequence[Type] = given_types(default=())
    outputs: Sequence[Value] = results()
    inherent: Attribute | None = attribute(_Anything(), default=None)
    bodies: Sequence[Region] = regions("any", default=())
    targets: Sequence[Block] = successors(default=())


_CLASSES: WeakValueDictionary[str, type[UnregisteredOp]] = WeakValueDictionary()


def unregistered_class(name: str) -> type[UnregisteredOp]:
    return _CLASSES.get(name) or _CLASSES.setdefault(name, type("UnregisteredOp", (UnregisteredOp,), {"name": name}))
