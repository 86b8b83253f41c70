"""The values that a loop or a conditional passes on for nothing: they never change, or nothing depends on them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from ...dialects import scf, ub
from ...ir import Block, Builder, Effect, Operation, Region, Value
from ...ir.nesting import holder_in
from .._bodies import ControlFlow, NestCopier
from .._graphs import postorder

Passing: TypeAlias = scf.ForOp | scf.WhileOp | scf.IfOp | scf.IndexSwitchOp
_Part: TypeAlias = Value | Operation


class _Slot(NamedTuple):
    """The results and block arguments at one position, and the values that may be passed to them."""

    receivers: Sequence[Value]
    sources: Sequence[Value]


def _slots(op: Passing) -> list[_Slot]:
    if not op.results and not isinstance(op, scf.WhileOp):
        return []
    ends = [region.block.terminator.operands for region in op.regions]
    if isinstance(op, scf.ForOp):
        return _zipped([op.carried, op.results], [op.inits, *ends])
    if isinstance(op, scf.WhileOp):
        entering = _zipped([op.before.block.arguments], [op.inits, ends[1]])
        return entering + _zipped([op.after.block.arguments, op.results], [ends[0][1:]])
    return _zipped([op.results], ends)


def _zipped(receivers: Sequence[Sequence[Value]], sources: Sequence[Sequence[Value]]) -> list[_Slot]:
    return list(map(_Slot, zip(*receivers, strict=True), zip(*sources, strict=True)))


class Pruner(NestCopier):
    """Copies an op without its needless values, and likewise the ops inside it."""

    def __init__(self) -> None:
        super().__init__()
        self.unneeded: set[Value] = set()  # results of inner ops that only feed values which go
        self.handed_through: dict[scf.ForOp, Mapping[Value, Value]] = {}

    def changed(self, b: Builder, op: ControlFlow) -> Sequence[Value] | None:
        if isinstance(op, scf.ExecuteRegionOp):
            return None
        slots = _slots(op)
        stand_ins = self._unchanging(op, slots)
        for slot in self._unread(op, slots):
            if slot.receivers[0] not in stand_ins:
                stand_ins |= dict.fromkeys(slot.receivers, b.add(ub.PoisonOp(slot.sources[0].type)).result)
        if not stand_ins:
            return None
        kept = iter(b.add(self._without(op, stand_ins)).results)
        return [stand_ins.get(result) or next(kept) for result in op.results]

    def _unchanging(self, op: Passing, slots: Sequence[_Slot]) -> dict[Value, Value]:
        """For each receiver that only one value from outside can reach, the copy of that value."""
        bodies = [region.block for region in op.regions if not region.is_empty]
        passed_to: defaultdict[Value, list[Value]] = defaultdict(list)
        for slot in slots:
            for source in slot.sources:
                passed_to[self._before_loops(source, bodies)] += slot.receivers
        origins: dict[Value, set[Value]] = {receiver: set() for slot in slots for receiver in slot.receivers}
        pending = [(source, self.mapping.lookup(source)) for source in passed_to if source not in origins]
        while pending:
            value, origin = pending.pop()
            for receiver in passed_to[value]:
                if len(origins[receiver]) < 2 and origin not in origins[receiver]:  # two are as bad as any number
                    origins[receiver].add(origin)
                    pending.append((receiver, origin))
        only = {receiver: found.pop() for receiver, found in origins.items() if len(found) == 1}
        return {receiver: origin for receiver, origin in only.items() if origin.block not in bodies}

    def _before_loops(self, value: Value, bodies: Container[Block | None]) -> Value:
        """What a value was before the loops in these blocks that only hand it through."""
        seen = set()  # in code that never runs, loops may use each other in a circle
        while value not in seen and value.block in bodies and isinstance(value.producer, scf.ForOp):
            seen.add(value)
            value = self._handed_through(value.producer).get(value, value)
        return value

    def _handed_through(self, loop: scf.ForOp) -> Mapping[Value, Value]:
        """The init of each result that no iteration changes."""
        if loop not in self.handed_through:
            positions = zip(loop.results, loop.inits, loop.carried, loop.yielded, strict=True)
            self.handed_through[loop] = {
                result: init
                for result, init, carried, yielded in positions
                if self._before_loops(yielded, [carried.block]) in (carried, init)
            }
        return self.handed_through[loop]

    def _unread(self, op: Passing, slots: Sequence[_Slot]) -> list[_Slot]:
        """The slots on which neither the op's effects nor its needed results depend, in any iteration."""
        wanted = [result for result in op.results if result.use_count and result not in self.unneeded]
        if len(wanted) == len(slots):
            return []
        inner = [each for region in op.regions for each in region.block if not each.is_terminator]
        needs = _dependencies(op, slots)
        needed: set[_Part] = set()
        conditions = op.before.block.terminator.operands[:1] if isinstance(op, scf.WhileOp) else ()
        for value in (*wanted, *conditions):
            postorder(needs, value, needed)
        for each in inner:
            if each not in needed and each.effect() is Effect.WRITE:
                postorder(needs, each, needed)
        self.unneeded.update(result for each in inner for result in each.results if result not in needed)
        return [slot for slot in slots if needed.isdisjoint(slot.receivers)]

    def _without(self, op: Passing, stand_ins: Mapping[Value, Value]) -> Operation:
        leaving = {result.index for result in op.results if result in stand_ins}
        if isinstance(op, scf.WhileOp):
            entering = {argument.index for argument in op.before.block.arguments if argument in stand_ins}
            before, after = self._region(op.before, leaving, stand_ins), self._region(op.after, entering, stand_ins)
            return op.replace(inits=_others(self.copies_of(op.inits), entering), before=before, after=after)
        first, *others = [self._region(region, leaving, stand_ins) for region in op.regions]
        operands = self.copies_of(op.operands)
        if isinstance(op, scf.ForOp):
            lower, upper, step, *inits = operands
            return op.replace(lower=lower, upper=upper, step=step, inits=_others(inits, leaving), body=first)
        if isinstance(op, scf.IfOp):
            return op.replace(condition=operands[0], then_region=first, else_region=others[0])
        return op.replace(selector=operands[0], default_region=first, case_regions=others)

    def _region(self, body: Region, dropped: Container[int], stand_ins: Mapping[Value, Value]) -> Region:
        """A copy that passes on nothing at the dropped positions, and lacks the arguments that have stand-ins."""
        arguments, end = body.block.arguments, body.block.terminator
        block = Block.like([argument for argument in arguments if argument not in stand_ins])
        kept = iter(block.arguments)
        passed = self.splice(block, body.block, [stand_ins.get(argument) or next(kept) for argument in arguments])
        if isinstance(end, scf.ConditionOp):
            block.add(end.replace(condition=passed[0], values=_others(passed[1:], dropped)))
        else:
            block.add(end.replace(values=_others(passed, dropped)))
        return Region(block)


def _dependencies(op: Passing, slots: Sequence[_Slot]) -> Mapping[_Part, Sequence[_Part]]:
    """What each value and op directly inside an op depends on. An op depends on all that its regions use."""
    needs: defaultdict[_Part, list[_Part]] = defaultdict(list)
    for slot in slots:
        for receiver in slot.receivers:
            needs[receiver] += slot.sources
    for region in op.regions:
        for value in (*region.block.arguments, *[result for inner in region.block for result in inner.results]):
            if value.producer:
                needs[value].append(value.producer)
            for user in value.users:
                needs[holder_in(region.block, user) or user].append(value)
    return needs


def _others(values: Sequence[Value], dropped: Container[int]) -> list[Value]:
    return [value for position, value in enumerate(values) if position not in dropped]
