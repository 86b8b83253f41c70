"""Steps that are harmless as they stand, but not after a careless inlining or fold."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..dialects import arith, func, linalg, memref, scf, tensor, vector
from ..ir import Block, Region, Value
from ..types.dims import DYNAMIC
from ..types.scalars import i32, index
from ..types.shaped import MemRefType, RankedTensorType, VectorType
from .chains import Chain, Step
from .printing import add_print

_SCRATCH = MemRefType([1 << 17], i32)
_CALLS = 20  # that many scratch buffers overflow a stack of 8 MB


def _step(p: Chain, bad: Value) -> None:
    body = Block([index])
    body.add(vector.PrintOp(body.arguments[0]))
    lower, upper = arith.constant(p.block, 0), arith.constant(p.block, 2)
    if p.dice.chance():
        body.add(scf.ReduceOp())
        p.block.add(scf.ParallelOp([lower], [upper], [bad], [], Region(body)))
    else:
        body.add(scf.YieldOp([]))
        p.block.add(scf.ForOp(lower, upper, bad, [], Region(body)))


def _size(p: Chain, bad: Value) -> None:
    if p.dice.chance():
        room: Value = p.block.add(memref.AllocOp(MemRefType([1, DYNAMIC], i32), [bad])).result
    else:
        room = p.block.add(tensor.EmptyOp(RankedTensorType([1, DYNAMIC], i32), [bad])).result
    fill = p.block.add(linalg.FillOp(arith.constant(p.block, 7, i32), room))
    add_print(p.block, (fill.results or [room])[0], p.hidden(1))


def _window(p: Chain, bad: Value) -> None:
    places: list[list[int | Value]] = [[0, 0], [1, 2], [1, 1]]
    p.dice.pick(places)[1] = bad
    made = RankedTensorType([1, 2 if places[1][1] == 2 else DYNAMIC], i32)
    offsets, sizes, strides = places
    part = tensor.ExtractSliceOp(p.argument(RankedTensorType([1, 3], i32)), offsets, sizes, strides, made)
    add_print(p.block, p.block.add(part).result, p.hidden(1))


def _lane(p: Chain, bad: Value) -> None:
    p.block.add(vector.PrintOp(p.block.add(vector.ExtractOp(p.argument(VectorType([1, 3], i32)), [0, bad])).result))


def _divisor(p: Chain, bad: Value) -> None:
    kind = arith.RemUIOp if p.dice.chance() else arith.DivSIOp
    p.block.add(vector.PrintOp(p.block.add(kind(p.hidden(1), bad)).result))


_USES: Sequence[Callable[[Chain, Value], None]] = (_step, _size, _window, _lane, _divisor)


def _never_run(p: Chain) -> None:
    """A branch that is never taken uses a number that is out of range, once a fold has worked it out."""
    never = p.block.add(arith.CmpIOp("eq", p.hidden(0), arith.constant(p.block, 1))).result
    block = Block()
    with p.inside(block):
        value = arith.constant(block, p.dice.pick([0, -1, 9, -(2**63), 2**63 - 1]))
        p.dice.pick(_USES)(p, block.add(arith.AddIOp(value, arith.constant(block, 0))).result)
    block.add(scf.YieldOp([]))
    p.block.add(scf.IfOp(never, Region(block)))


def _scratch_in_a_loop(p: Chain) -> None:
    """A loop calls a function that takes much of the stack, and gives it back at each return."""
    inner = Chain(p.dice, i32, [])
    scratch, at = inner.block.add(memref.AllocaOp(_SCRATCH)).result, [arith.constant(inner.block, 0)]
    inner.block.add(memref.StoreOp(inner.value, scratch, at))
    inner.block.add(vector.PrintOp(inner.value))  # a call, which touches the end of the stack
    loaded = inner.block.add(memref.LoadOp(scratch, at)).result
    helper = inner.function(f"helper{len(p.helpers)}", [loaded], "private")
    p.helpers.append(helper)

    def body(block: Block, _: Value, carried: Sequence[Value]) -> Sequence[Value]:
        return block.add(func.CallOp(helper.sym_name, carried, [i32])).results

    (last,) = scf.for_loop(p.block, 0, p.dynamic(_CALLS), 1, [p.argument(i32)], body)
    p.block.add(vector.PrintOp(last))


HAZARD_STEPS: Sequence[Step] = (_never_run, _never_run, _never_run, _scratch_in_a_loop)
