"""Copying the body of a loop, a conditional or a function to the place where it would run."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from ..ir import Block, Builder, IRMapping, Operation, Value, clone_ops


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


def rename_values(ops: Iterable[Operation], rename: Callable[[str], str]) -> None:
    """Change each name that these ops define, at any depth."""
    for top in ops:
        for op in top.walk() if top.regions else (top,):
            arguments = [value for region in op.regions for block in region.blocks for value in block.arguments]
            for value in (*op.results, *arguments):
                if value.name is not None:
                    value.name = rename(value.name)


def uses_itself(op: Operation) -> bool:
    """Whether an op needs its own result, as it may in dead code or a graph region. Its body cannot replace it."""
    return bool(op.results) and any(value.producer is op for inner in op.walk() for value in inner.operands)


def size_of(op: Operation) -> int:
    """How many ops are inside it."""
    return sum(1 for _ in op.walk()) - 1
