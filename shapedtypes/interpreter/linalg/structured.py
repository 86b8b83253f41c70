"""Running a structured op: its body on whole blocks of points at once, or point by point if nothing else is exact."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np

from ...dialects import linalg, tensor
from ...dialects.linalg.loops import loop_dims
from ...ir import Block, Effect, Operation, Value
from ...types.scalars import ComplexType, FloatType, IndexType, IntegerType, index
from ..data import Data, Where
from ..errors import ExecutionError
from ..machine import ELEMENTS_PER_STEP, PRODUCTS_PER_STEP, Machine, is_broadcasting, meaning
from .operands import Operand, check_divided_indices, order_matters
from .reductions import free_reductions, inputs_of, new_total
from .work import needed_work

_BLOCK_ELEMENTS = 2**22
"""A reduction is cut into blocks, so that no array inside the body has more elements than this, or than its init."""
_Loops = dict[Value, frozenset[int]]


@meaning
def structured(op: linalg.StructuredOp, m: Machine) -> list[Data]:
    block, inputs = op.body.block, len(op.inputs)
    pairs = enumerate(zip(op.operands, op.indexing_maps, strict=True))
    operands = [Operand(m, value, indexing, is_init=number >= inputs) for number, (value, indexing) in pairs]
    sizes = [m.shape(value)[dim] for value, dim in loop_dims(op.operands, op.indexing_maps)]
    if 0 not in sizes:
        check_divided_indices(m, operands, sizes)
        moved_by = _dependences(block, operands)
        overlaps = order_matters(operands, inputs)
        m.has_overlaps |= overlaps
        if moved_by is None or overlaps or not all(init.is_linear for init in operands[inputs:]):
            _run_points(op, m, operands, sizes)
        else:
            _run_blocks(op, m, operands, sizes, moved_by)
        for value in (*block.arguments, *[value for inner in block for value in inner.results]):
            m[value] = None  # or the body's arrays would count against the budget for the rest of the function
    outcome = [init.whole() for init in operands[inputs:] if not init.is_buffer]
    return [data if data.has_poison else data.with_poison(None) for data in outcome]


@meaning
def loop_index(op: linalg.IndexOp, m: Machine) -> Data:
    """The op around it sets this before each run of the body."""
    return m.data(op.result)


def _run_points(op: linalg.StructuredOp, m: Machine, operands: Sequence[Operand], sizes: Sequence[int]) -> None:
    body, inputs = op.body, len(op.inputs)
    indices = [inner for inner in body.block if isinstance(inner, linalg.IndexOp)]
    m.spend(math.prod(sizes))
    for point in product(*map(range, sizes)):
        for inner in indices:
            m[inner.result] = Data.of(point[inner.dim], index)
        places: list[Where] = [(*operand.map.evaluate(point), ...) for operand in operands]
        elements = [operand.read(place).moved(np.copy) for operand, place in zip(operands, places, strict=True)]
        for init, place, data in zip(operands[inputs:], places[inputs:], m.run_on_data(body, elements), strict=True):
            init.write(place, data)


def _dependences(block: Block, operands: Sequence[Operand]) -> _Loops | None:
    """The loops that each value of a body changes with; None if the body cannot run on arrays in place of scalars."""
    moved_by = {argument: operand.loops for argument, operand in zip(block.arguments, operands, strict=True)}
    for op in block:
        loops = frozenset[int]().union(*[moved_by.get(value, ()) for value in op.operands])
        if not (op.is_terminator or isinstance(op, linalg.IndexOp | tensor.ExtractOp) or is_broadcasting(op)):
            if op.regions or op.effect() is not Effect.NONE or any(value in moved_by for value in op.operands):
                return None
        elif isinstance(op, linalg.IndexOp):
            moved_by[op.result] = frozenset([op.dim])
        elif any(value in moved_by for value in op.operands):
            moved_by.update(dict.fromkeys(op.results, loops))
    scalars = IntegerType, IndexType, FloatType, ComplexType
    return moved_by if all(isinstance(value.type, scalars) for value in moved_by) else None


def _run_blocks(
    nest: linalg.StructuredOp, m: Machine, operands: Sequence[Operand], sizes: Sequence[int], moved_by: _Loops
) -> None:
    """Each value of the body is an array with an axis for each loop, of size 1 where it does not change."""
    block, work = nest.body.block, needed_work(nest)
    if not work.ops and not work.totals:
        return
    inits = operands[len(nest.inputs) :]
    # Points that differ in a loop that indexes every init on its own write to different elements.
    ordered = [loop for loop in range(len(sizes)) if not all(loop in init.map.positions for init in inits)]
    is_plain = ordered and not any(loop in init.loops for loop in ordered for init in inits)
    inits = [operand for argument, operand in zip(block.arguments, operands, strict=True) if argument in work.totals]
    reductions = free_reductions(work) if is_plain else []
    ops = [op for op in work.ops if not any(op in (each.combine, each.product) for each in reductions)]
    steps = [1 if loop in ordered and not reductions else size for loop, size in enumerate(sizes)]
    if reductions:
        arrays = [moved_by[value] for op in ops for value in op.results if value in moved_by]
        arrays += [moved_by.get(value, frozenset()).union(ordered) for each in reductions for value in inputs_of(each)]
        _shrink(steps, ordered, arrays, min(_BLOCK_ELEMENTS, m.max_bytes // 64))
    read = {value for op in work.ops for value in op.operands}.union(work.yielded)
    for operand in operands:
        operand.spread(m, sizes)
    starts = [range(0, size, step) for size, step in zip(sizes, steps, strict=True)]
    factors = [moved_by.get(value, frozenset()) for each in reductions for value in inputs_of(each)]
    is_matmul = len(factors) == 2 * len(inits) and not ops and all(loops.issuperset(ordered) for loops in factors)
    m.spend(math.prod(map(len, starts)) + math.prod(sizes) // (PRODUCTS_PER_STEP if is_matmul else ELEMENTS_PER_STEP))
    for corner in product(*starts):
        parts = [slice(start, min(start + step, size)) for start, step, size in zip(corner, steps, sizes, strict=True)]
        shape = [part.stop - part.start for part in parts]
        for argument, operand in zip(block.arguments, operands, strict=True):
            if argument in read:
                m[argument] = operand.read(operand.part(parts))
        for op in ops:
            for value in op.results:
                if value in moved_by:
                    m.reserve([shape[loop] for loop in moved_by[value]], value.type)
            _run_on_arrays(op, m, parts)
        totals = [new_total(m, reduction, shape, ordered) for reduction in reductions]
        # What is yielded may be a view of an init that is written first.
        yielded = totals or [data.moved(np.copy) if len(inits) > 1 else data for data in m.each_data(work.yielded)]
        for init, data in zip(inits, yielded, strict=True):
            init.write(init.part(parts), data)


def _shrink(steps: list[int], loops: Sequence[int], arrays: Iterable[frozenset[int]], limit: int) -> None:
    """Halve the blocks along these loops, outermost first, until no array has more than `limit` elements."""
    for axes in arrays:
        for loop in loops:
            while loop in axes and steps[loop] > 1 and math.prod([steps[axis] for axis in axes]) > limit:
                steps[loop] = -(-steps[loop] // 2)


def _run_on_arrays(op: Operation, m: Machine, parts: Sequence[slice]) -> None:
    if isinstance(op, linalg.IndexOp):
        lanes = [-1 if loop == op.dim else 1 for loop in range(len(parts))]
        m[op.result] = Data.of(np.arange(parts[op.dim].start, parts[op.dim].stop).reshape(lanes), index)
    elif isinstance(op, tensor.ExtractOp):
        try:
            m[op.result] = m.arithmetic.gather(m.data(op.source), m.each_data(op.indices))
        except ExecutionError as error:
            raise error.placed_at(op) from None
    else:
        m.run_op(op)
