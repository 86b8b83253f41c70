"""Keeping one copy of each constant, at the entry of the function around it."""

from __future__ import annotations

from ..dialects import arith, ub
from ..ir import editing
from ..ir.assembly import assemble
from ..ir.blocks import Block
from ..ir.operation import Operation
from ..ir.traits import ISOLATED
from ..ir.unregistered import UnregisteredOp
from ..ir.values import Value
from ..types.interning import Attribute, Type

_Key = tuple[Block, type[Operation], Type, tuple[tuple[str, Attribute], ...]]


def _kind_for(constant: Attribute) -> type[Operation]:
    return ub.PoisonOp if constant is ub.POISON else arith.ConstantOp


def accepted(constant: Attribute) -> Attribute:
    """The attribute as its constant op holds it. Raises if no such op can."""
    return _kind_for(constant).declared_fields["value"].accepted(constant)


class ConstantPool:
    def __init__(self, root: Operation) -> None:
        self._root = root
        self._kept: dict[_Key, Operation] = {}
        self._keys: dict[Operation, _Key] = {}
        self._homes: dict[Block, Block] = {}

    def _home(self, op: Operation) -> Block:
        """An unregistered op may be isolated, so nothing is lifted out of one."""
        block = op.block
        assert block is not None
        if block not in self._homes:
            region, owner = block.region, block.parent
            assert region is not None and owner is not None
            is_home = owner is self._root or ISOLATED in owner.traits or isinstance(owner, UnregisteredOp)
            self._homes[block] = region.block if is_home else self._home(owner)
        return self._homes[block]

    def _keep(self, op: Operation, key: _Key) -> None:
        self._kept[key], self._keys[op] = op, key

    def forget(self, op: Operation) -> None:
        if op in self._keys:
            del self._kept[self._keys.pop(op)]

    def settle(self, op: Operation) -> Operation:
        """The kept copy of a constant op. If there was none, this op becomes it, and moves to the entry."""
        if op in self._keys or op.attributes:  # a user's attributes make it a constant apart
            return op
        key = self._home(op), type(op), op.results[0].type, tuple(op.properties.items())
        if key in self._kept:
            return self._kept[key]
        if op.block is not key[0] or (op.previous_op is not None and op.previous_op not in self._keys):
            editing.move_to_front(op, key[0])
        self._keep(op, key)
        return op

    def materialize(self, constant: Attribute, folded: Value) -> Operation:
        """The constant op that is to replace the result `folded`. A new one takes its name and place."""
        source = folded.producer
        assert source is not None
        kind = _kind_for(constant)
        key = self._home(source), kind, folded.type, (("value", constant),)
        if key not in self._kept:
            kept = assemble(kind, [], (folded.type,), {"value": accepted(constant)}).located_like(source)
            editing.insert_at_front(kept, key[0], folded)
            self._keep(kept, key)
        return self._kept[key]
