"""Keeping one copy of each constant, at the entry of the function around it."""

from __future__ import annotations

from ..dialects import arith, ub
from ..ir import blocks
from ..ir.blocks import Block
from ..ir.operation import Operation
from ..ir.traits import ISOLATED
from ..ir.unregistered import UnregisteredOp
from ..ir.values import Value
from ..types.interning import Attribute, Type
from .commit import move_to_front

_Key = tuple[Block, type[Operation], Type, tuple[tuple[str, Attribute], ...]]


def _kind_for(constant: Attribute) -> type[Operation]:
    return ub.PoisonOp if constant is ub.POISON else arith.ConstantOp


def accepted(constant: Attribute) -> Attribute:
    """The attribute as its constant op holds it. Raises if no such op can."""
    return _kind_for(constant)._schema.fields["value"].accepted(constant)


class ConstantPool:
    def __init__(self, root: Operation) -> None:
        self._root = root
        self._kept: dict[_Key, Operation] = {}
        self._keys: dict[Operation, _Key] = {}

    def _home(self, op: Operation) -> Block:
        """An unregistered op may be isolated, so nothing is lifted out of one."""
        while True:
            assert op._block is not None and op._block._region is not None and op._block._region._op is not None
            region, op = op._block._region, op._block._region._op
            if op is self._root or ISOLATED in op.traits or isinstance(op, UnregisteredOp):
                return region._blocks[0]

    def _keep(self, op: Operation, key: _Key) -> None:
        self._kept[key], self._keys[op] = op, key

    def forget(self, op: Operation) -> None:
        if (key := self._keys.pop(op, None)) is not None:
            del self._kept[key]

    def settle(self, op: Operation) -> Operation:
        """The kept copy of a constant op. If there was none, this op becomes it, and moves to the entry."""
        if op in self._keys or op._attributes:  # a user's attributes make it a constant apart
            return op
        key = self._home(op), type(op), op._results[0]._type, tuple(op._properties.items())
        if (kept := self._kept.get(key)) is not None:
            return kept
        if op._block is not key[0] or (op._previous is not None and op._previous not in self._keys):
            move_to_front(op, key[0])
        self._keep(op, key)
        return op

    def materialize(self, constant: Attribute, folded: Value) -> Operation:
        """The constant op that is to replace the result `folded`. A new one takes its name and place."""
        source = folded._op
        assert source is not None
        kind = _kind_for(constant)
        key = self._home(source), kind, folded._type, (("value", constant),)
        if (kept := self._kept.get(key)) is None:
            kept = object.__new__(kind)  # its type is known, so most of the constructor's work can be skipped
            kept._setup([], None, {"value": accepted(constant)}, (), ())
            kept._make_results((folded._type,))
            kept._location, kept._origin = source._location, source._origin
            kept._results[0]._name = folded._name
            blocks.suggest_names([kept], key[0])
            blocks.free_name(folded)
            blocks.insert([kept], key[0], key[0]._first)
            self._keep(kept, key)
        return kept
