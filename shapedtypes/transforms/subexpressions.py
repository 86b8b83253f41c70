"""`--cse`: an op that an equal one dominates gives way to that.

Each op gets a key, which for one that reads memory includes the *state* of memory: a token that stands for the last
write, or for the block where paths with different last writes meet. Two reads in one state have no write between.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from typing import TypeAlias

from .. import rewrite  # noqa: F401  (a package is loaded before its modules, or threads could deadlock)
from ..ir import (
    COMMUTATIVE,
    ISOLATED,
    MERGES_WITHIN_BLOCK,
    RECURSIVE_EFFECTS,
    RUNS_ONE_REGION,
    SEALED,
    Block,
    Effect,
    Operation,
    Region,
    UnregisteredOp,
)
from ..ir.dominance import dominator_tree
from ..ir.editing import merge
from ..rewrite.changes import announce
from ._bodies import ControlFlow
from ._graphs import postorder, reversed_graph
from ._lowerable import kept_lowerable

_State: TypeAlias = object
_Known: TypeAlias = dict[Hashable, Operation]
_MOST_GUESSES = 8  # each finds the writes of one more level of nested loops


def cse(module: Operation) -> None:
    """Merge ops that compute the same values, and reads of the same memory with no write between them.

        %a = arith.addi %x, %y : i32            %a = arith.addi %x, %y : i32
        %b = arith.addi %y, %x : i32     ->     %c = arith.muli %a, %a : i32
        %c = arith.muli %a, %b : i32

    Allocations are never merged, and nothing is merged into or out of an isolated or unregistered op.
    """
    with kept_lowerable(module):
        merge_equal(module, Operation)


def merge_equal(module: Operation, *kinds: type[Operation]) -> bool:
    """`cse`, for the ops of these classes alone. Returns whether any were merged."""
    merger = _Merger(*kinds)
    merger.inside(module, Effect.WRITE, {}, object())
    return merger.changed


class _Merger:
    def __init__(self, *kinds: type[Operation]) -> None:
        self.kinds, self.changed = kinds, False
        self.effects: dict[Operation, Effect] = {}

    def effect(self, op: Operation) -> Effect:
        """That of a loop or conditional is kept, or each level of a nest would search all those inside it."""
        if not op.regions or not isinstance(op, ControlFlow):
            return op.effect()
        if op not in self.effects:
            inside = [inner for region in op.regions for block in region.blocks for inner in block]
            self.effects[op] = max(map(self.effect, inside), default=Effect.NONE)
        return self.effects[op]

    def inside(self, op: Operation, effect: Effect, known: _Known, state: _State) -> None:
        if SEALED in op.traits:
            return
        # A loop's body may follow its own writes, and of any other op nothing says when its regions run.
        sees_state = RUNS_ONE_REGION in op.traits or (RECURSIVE_EFFECTS in op.traits and effect is not Effect.WRITE)
        is_apart = ISOLATED in op.traits or isinstance(op, UnregisteredOp)
        for region in op.regions:
            if not region.is_empty:
                self.in_region(region, {} if is_apart else known, state if sees_state else object())

    def in_region(self, region: Region, known: _Known, state: _State) -> None:
        tree = dominator_tree(region) if len(region.blocks) > 1 else {region.block: []}
        states = _entry_states(region, state)
        stack: list[Block | int] = [region.block]
        while stack:
            item = stack.pop()
            if isinstance(item, Block):
                stack += [len(known), *reversed(tree[item])]
                self.in_block(item, known, states[item])
            else:  # what a block added is the last in the dict, and is known only in the blocks that it dominates
                while len(known) > item:
                    known.popitem()

    def in_block(self, block: Block, known: _Known, state: _State) -> None:
        for op in block:
            effect = self.effect(op)
            if op.regions:
                self.inside(op, effect, known, state)
            if effect is Effect.WRITE:
                state = op
            elif isinstance(op, self.kinds) and effect <= Effect.READ and op.results and not op.is_terminator:
                # What an op gives may depend on the op around it, if it needs a certain one.
                place = block if op.parents or MERGES_WITHIN_BLOCK in op.traits else None
                kept = known.setdefault((_key(op), state if effect is Effect.READ else None, place), op)
                if kept is not op:
                    merge("cse", op, kept)
                    self.changed = True
                    announce("cse", op)


def _key(op: Operation) -> Hashable:
    """Equal for ops that are the same but for names, locations and the order of commutative operands."""
    if not op.regions:
        return _outline(op, op.operands)
    ops = list(op.walk())
    blocks = [block for inner in ops for region in inner.regions for block in region.blocks]
    defined = [*blocks, *[v for block in blocks for v in block.arguments], *[v for inner in ops for v in inner.results]]
    numbers: dict[object, int] = {part: number for number, part in enumerate(defined)}
    return tuple(
        (
            _outline(inner, [numbers.get(value, value) for value in inner.operands]),
            tuple([numbers.get(block) for block in inner.successors]),
            tuple([tuple([block.argument_types for block in region.blocks]) for region in inner.regions]),
            None if inner is op else numbers[inner.block],
        )
        for inner in ops
    )


def _outline(op: Operation, operands: Sequence[Hashable]) -> Hashable:
    inputs = frozenset(operands) if COMMUTATIVE in op.traits and len(operands) == 2 else tuple(operands)
    attributes = frozenset(op.properties.items()), frozenset(op.attributes.items())
    return type(op), inputs, op.segment_sizes, op.result_types, attributes


def _entry_states(region: Region, state: _State) -> Mapping[Block, _State]:
    """The state of memory at the start of each block that can be reached.

    This guesses that no loop writes, and gives a state of its own to each block where a back edge shows otherwise.
    """
    if len(region.blocks) == 1:
        return {region.block: state}
    graph = {block: block.terminator.successors for block in region.blocks}
    entry, *order = reversed(postorder(graph, region.block, set()))
    sources = reversed_graph({block: graph[block] for block in (entry, *order)})
    last_writes = {block: op for block in sources for op in block if op.effect() is Effect.WRITE}
    meetings: set[Block] = set()
    guesses = 0
    while True:
        starts, ends = {entry: state}, {entry: last_writes.get(entry, state)}
        for block in order:
            incoming = {ends[source] for source in sources[block] if source in ends}
            starts[block] = block if block in meetings or len(incoming) > 1 else incoming.pop()
            ends[block] = last_writes.get(block, starts[block])
        guessed = [block for block in order if starts[block] is not block and len(sources[block]) > 1]
        wrong = [block for block in guessed if any(ends[source] is not starts[block] for source in sources[block])]
        if not wrong:
            return starts
        guesses += 1
        meetings.update(wrong if guesses < _MOST_GUESSES else [block for block in order if len(sources[block]) > 1])
