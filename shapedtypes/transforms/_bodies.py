"""Copying the body of a loop, a conditional or a function to the place where it would run."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

from ..dialects import scf
from ..ir import Block, Builder, IRMapping, Operation, Value, clone, clone_ops

ControlFlow: TypeAlias = scf.ForOp | scf.WhileOp | scf.IfOp | scf.IndexSwitchOp | scf.ExecuteRegionOp
"""The ops whose regions may hold any ops, and run one at a time."""


def splice(
    b: Builder, body: Block, arguments: Sequence[Value] = (), rename: Callable[[str], str] | None = None
) -> list[Value]:
    """Add a copy of a block's ops, with these values for its arguments. Returns what its terminator passes on."""
    mapping = IRMapping(zip(body.arguments, arguments, strict=True))
    *ops, terminator = body
    for copy in (copies := clone_ops(ops, mapping)):
        b.add(copy)
    if rename is not None:
        rename_values(copies, rename)
    return [mapping.lookup(value) for value in terminator.operands]


class NestCopier:
    """Copies a body, and makes in the same sweep the change that each op inside it is due for.

    To change one level at a time would copy the innermost ops once for each op around them.
    """

    def __init__(self) -> None:
        self.mapping = IRMapping()

    def changed(self, b: Builder, op: ControlFlow) -> Sequence[Value] | None:
        """Add what stands for an op, and return what takes over its results. None asks for a copy."""
        raise NotImplementedError

    def copies_of(self, values: Iterable[Value]) -> list[Value]:
        return [self.mapping.lookup(value) for value in values]

    def splice(self, b: Builder, body: Block, arguments: Sequence[Value]) -> list[Value]:
        """As the function of this name. The arguments are values of the copy."""
        self._map(body.arguments, arguments)
        *ops, terminator = body
        for op in ops:
            if not isinstance(op, ControlFlow) or any(len(region.blocks) > 1 for region in op.regions):
                b.add(clone(op, self.mapping))
            elif (values := self.changed(b, op)) is None:
                b.add(self._copy_around_changes(op))
            else:
                self._map(op.results, values)
                for old, new in zip(op.results, values, strict=True):
                    if new.name is None and new.producer and not new.use_count:  # only a copy has no uses yet
                        new.name = old.name
        return self.copies_of(terminator.operands)

    def _map(self, originals: Sequence[Value], copies: Sequence[Value]) -> None:
        for original, copy in zip(originals, copies, strict=True):
            self.mapping[original] = copy

    def _copy_around_changes(self, op: Operation) -> Operation:
        copy = clone(op, self.mapping, regions=False)
        for source, target in zip(op.regions, copy.regions, strict=True):
            for body in source.blocks:
                block = target.add(Block.like(body.arguments))
                self.splice(block, body, block.arguments)
                block.add(clone(body.terminator, self.mapping))
        return copy


def rename_values(ops: Iterable[Operation], rename: Callable[[str], str]) -> None:
    """Change each name that these ops define, at any depth."""
    for top in ops:
        for op in top.walk() if top.regions else (top,):
            arguments = [value for region in op.regions for block in region.blocks for value in block.arguments]
            for value in (*op.results, *arguments):
                if value.name is not None:
                    value.name = rename(value.name)


def count_inner_ops(op: Operation) -> int:
    return sum(1 for _ in op.walk()) - 1
