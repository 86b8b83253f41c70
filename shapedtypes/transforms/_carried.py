"""Making a loop carry its values in another type."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

from ..dialects import scf
from ..ir import Block, Builder, Region, Value
from ..types.interning import Type
from ._bodies import ControlFlow, NestCopier

Loop: TypeAlias = scf.ForOp | scf.WhileOp
Conversion: TypeAlias = Callable[[Builder, Value], Value]


def recarry(b: Builder, loop: Loop, changes: Mapping[Type, tuple[Conversion, Conversion]]) -> list[Value]:
    """Add a copy of a loop, and return what takes over its results. The loops inside it change likewise.

    `changes` has, for some shaped types that it carries, the way to the new type and the way back.
    """
    return _Recarrier(changes).recarried(b, loop)


class _Recarrier(NestCopier):
    def __init__(self, changes: Mapping[Type, tuple[Conversion, Conversion]]) -> None:
        super().__init__()
        self.there = {old: there for old, (there, _) in changes.items()}
        self.back = {old: back for old, (_, back) in changes.items()}

    def changed(self, b: Builder, op: ControlFlow) -> Sequence[Value] | None:
        if isinstance(op, Loop) and any(value.type in self.there for value in (*op.operands, *op.results)):
            return self.recarried(b, op)
        return None

    def recarried(self, b: Builder, loop: Loop) -> list[Value]:
        operands = self._converted(b, self.copies_of(loop.operands))
        copy: Loop
        if isinstance(loop, scf.ForOp):
            lower, upper, step, *inits = operands
            body = self._region(loop.body.block, [lower, *inits])
            copy = loop.replace(lower=lower, upper=upper, step=step, inits=inits, body=body)
        else:
            before = self._region(loop.before.block, operands)
            after = self._region(loop.after.block, before.block.terminator.operands[1:])
            copy = loop.replace(inits=operands, before=before, after=after)
        return self._restored(b, b.add(copy).results, loop.results)

    def _region(self, old: Block, incoming: Sequence[Value]) -> Region:
        block = Block([value.type for value in incoming])
        passed = self.splice(block, old, self._restored(block, block.arguments, old.arguments))
        block.add(old.terminator.retyped(self._converted(block, passed), ()))
        return Region(block)

    def _converted(self, b: Builder, values: Sequence[Value]) -> list[Value]:
        return [self.there[value.type](b, value) if value.type in self.there else value for value in values]

    def _restored(self, b: Builder, values: Sequence[Value], originals: Sequence[Value]) -> list[Value]:
        """The values in the types of the originals, whose names they take."""
        restored = []
        for value, old in zip(values, originals, strict=True):
            value.name = old.name
            restored.append(self.back[old.type](b, value) if old.type in self.back else value)
        return restored
