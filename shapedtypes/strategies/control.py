"""Steps that put other steps into a loop, a branch or a function of their own."""

from __future__ import annotations

from collections.abc import Sequence

from ..dialects import arith, func, memref, scf, tensor
from ..ir import Block, Region, Value
from ..types.scalars import i1
from ..types.shaped import MemRefType
from .chains import Chain, Step


def _run(p: Chain, block: Block, start: Value, steps: Step, counter: Value | None = None) -> Value:
    """What `steps`, which keep the shape and the element type, make of `start`, with the very type of `start`."""
    with p.inside(block, counter):
        p.go_on(start, p.sizes)
        steps(p)
        if p.on_buffers and p.value is not start:
            block.add(memref.CopyOp(p.value, start))
            return start
        return p.value if p.value.type is start.type else block.add(tensor.CastOp(p.value, start.type)).result


def loop(p: Chain, steps: Step) -> None:
    """It carries the value, and perhaps another that changes places with it."""
    lower, upper, step = p.spelled([p.dice.pick(options) for options in ([0, 0, 1], [2, 3, 1, 0, 3], [1, 1, 2])])
    inits = [] if p.on_buffers and not p.dice.rarely() else [p.value]
    if not p.on_buffers and p.dice.rarely():
        other = p.operand(p.sizes)
        inits += [other] if other.type is p.value.type else []

    def body(block: Block, counter: Value, carried: Sequence[Value]) -> list[Value]:
        made = _run(p, block, carried[0] if carried else p.value, steps, counter)
        return [*carried[1:], made] if carried else []

    p.go_on((scf.for_loop(p.block, lower, upper, step, inits, body) or [p.value])[-1], p.sizes)


def _arm(p: Chain, steps: Step | None) -> Region:
    block = Block()
    made = p.value if steps is None else _run(p, block, p.value, steps)
    block.add(scf.YieldOp([] if p.on_buffers else [made]))
    return Region(block)


def _condition(p: Chain) -> Value:
    if p.dice.chance():
        return p.argument(i1)
    return p.block.add(arith.CmpIOp("slt", p.up_to(p.dice.between(0, 1)), arith.constant(p.block, 1))).result


def branch(p: Chain, steps: Step) -> None:
    op = scf.IfOp(_condition(p), _arm(p, steps), _arm(p, steps if p.dice.chance() else None))
    p.go_on((p.block.add(op).results or [p.value])[0], p.sizes)


def switch(p: Chain, steps: Step) -> None:
    op = scf.IndexSwitchOp(p.up_to(p.dice.between(0, 2)), _arm(p, None), [1, 0], [_arm(p, steps), _arm(p, steps)])
    p.go_on((p.block.add(op).results or [p.value])[0], p.sizes)


def while_loop(p: Chain, steps: Step) -> None:
    inits = [arith.constant(p.block, 0), p.value]
    before, after = Block.like(inits), Block.like(inits)
    more = before.add(arith.CmpIOp("slt", before.arguments[0], p.dynamic(p.dice.pick([2, 1, 0])))).result
    before.add(scf.ConditionOp(more, before.arguments))
    counter, carried = after.arguments
    made = _run(p, after, carried, steps, counter)
    after.add(scf.YieldOp([after.add(arith.AddIOp(counter, arith.constant(after, 1))).result, made]))
    p.go_on(p.block.add(scf.WhileOp(inits, Region(before), Region(after))).results[1], p.sizes)


def group(p: Chain, steps: Step) -> None:
    op = scf.ExecuteRegionOp(_arm(p, steps), [] if p.on_buffers else [p.value.type])
    p.go_on((p.block.add(op).results or [p.value])[0], p.sizes)


def call(p: Chain, steps: Step) -> None:
    """The helper takes the value, and whatever else its steps ask for. It returns the value that they end with."""
    inner = Chain(p.dice, p.value.type, p.sizes)
    inner.helpers, inner.depth, inner.has_grown = p.helpers, p.depth + 1, p.has_grown
    steps(inner)
    is_in_place = inner.value is inner.arguments[0] and isinstance(inner.value.type, MemRefType)
    helper = inner.function(f"helper{len(p.helpers)}", [] if is_in_place else [inner.value], "private")
    p.helpers.append(helper)
    given = [p.argument(value.type, is_written=value in inner.written) for value in inner.arguments[1:]]
    op = func.CallOp(helper.sym_name, [p.value, *given], helper.function_type.results)
    p.go_on((p.block.add(op).results or [p.value])[0], inner.sizes)
    p.has_grown = inner.has_grown
