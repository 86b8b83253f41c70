"""What the ops of the affine dialect mean. Those that compute an index take arrays of any shapes that broadcast."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

import numpy as np

from ..dialects import affine
from ..dialects.affine.access import AccessOp
from ..dialects.affine.loops import grouped
from ..dialects.affine.maps import is_undefined
from ..dialects.arith.kinds import ATOMIC_COMBINERS
from ..ir import Block, Region, Value
from ..ir.caching import remembered
from ..types.affine import AffineBinary, AffineConstant, AffineDim, AffineExpr, AffineSymbol, combine
from ..types.interning import Type
from ..types.maps import AffineMap
from ..types.scalars import IntegerType
from ._shapes import checked_indices
from .data import Data, any_poison
from .errors import UndefinedBehaviorError, UnsupportedError
from .machine import Machine, broadcasting, meaning
from .scf import iterations


@remembered
def _divisions(map: AffineMap) -> list[AffineBinary]:
    """Those that might be undefined, inner ones first."""
    return [
        part
        for expr in map.results
        for part in reversed(list(expr.walk()))
        if isinstance(part, AffineBinary) and part.operator not in ("+", "*") and getattr(part.rhs, "value", 0) <= 0
    ]


def _read_by(expr: AffineExpr, operands: Sequence[Data], num_dims: int) -> list[Data]:
    symbols = [num_dims + part.position for part in expr.walk() if isinstance(part, AffineSymbol)]
    return [operands[position] for position in (*expr.dims, *symbols)]


@meaning
@broadcasting
def evaluate_map(op: affine.ApplyOp | affine.MinOp | affine.MaxOp, m: Machine) -> Data:
    map, operands = op.map, m.each_data(op.map_operands)
    shapes = {operand.shape for operand in operands}
    shape = shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
    poison = any_poison(operands, shape)
    values = [data.steering if data.poison is None else np.where(data.poison, 1, data.steering) for data in operands]
    point = values[: map.num_dims], values[map.num_dims :]
    try:
        for expr in _divisions(map):
            if poison is not None and any(data.has_poison for data in _read_by(expr.rhs, operands, map.num_dims)):
                raise UndefinedBehaviorError(f"computes {expr} with a divisor that is poison or was never written")
            divisor = np.asarray(expr.rhs.evaluate(*point))
            if np.any(wrong := is_undefined(expr.operator, divisor)):
                raise UndefinedBehaviorError(f"computes {expr} with the divisor {divisor[wrong][0]}")
        results = [np.asarray(found, np.int64) for found in map.evaluate(*point)]
    except OverflowError:
        raise UndefinedBehaviorError(f"has constants in {map} that overflow 64 bits") from None
    found = reduce(np.minimum if isinstance(op, affine.MinOp) else np.maximum, results)
    return Data(np.asarray(found) if found.shape == shape else np.broadcast_to(found, shape), poison)


# Indices over a basis


@remembered
def _split_exprs(rank: int) -> list[AffineExpr]:
    """The index along each dim, of a position `d0` in a shape whose inner sizes are the symbols."""
    rest: AffineExpr = AffineDim(0)
    inner = []
    for size in reversed(range(rank - 1)):
        inner.append(combine("mod", rest, AffineSymbol(size)))
        rest = combine("floordiv", rest, AffineSymbol(size))
    return [rest, *reversed(inner)]


def _over_basis(m: Machine, expr: AffineExpr, dims: Sequence[Value], sizes: Sequence[int | Value]) -> Data:
    given = [size for size in sizes if isinstance(size, Value)]
    symbols = [AffineSymbol(given.index(size)) if isinstance(size, Value) else size for size in sizes]
    map = AffineMap(len(dims), len(given), [expr.substitute([AffineDim(n) for n in range(len(dims))], symbols)])
    return evaluate_map(affine.ApplyOp(map, [*dims, *given]), m)


@meaning
@broadcasting
def delinearize_index(op: affine.DelinearizeIndexOp, m: Machine) -> list[Data]:
    return [_over_basis(m, expr, [op.linear_index], op.inner_sizes) for expr in _split_exprs(len(op.results))]


@meaning
@broadcasting
def linearize_index(op: affine.LinearizeIndexOp, m: Machine) -> Data:
    total: AffineExpr = AffineDim(0) if op.multi_index else AffineConstant(0)
    for dim in range(1, len(op.multi_index)):
        total = total * AffineSymbol(dim - 1) + AffineDim(dim)
    return _over_basis(m, total, op.multi_index, op.inner_sizes)


# Loops and conditions


def _results(m: Machine, map: AffineMap, values: Sequence[Value]) -> Sequence[int]:
    """What is done next depends on them, so no operand may be poison."""
    point = m.integers(values)
    if _divisions(map):
        evaluate_map(affine.MinOp(map, values), m)  # which reports a divisor that is not allowed
    return map.evaluate(point[: map.num_dims], point[map.num_dims :])


def _indices(lower: Sequence[int], upper: Sequence[int], step: int) -> range:
    if step <= 0:
        raise UndefinedBehaviorError(f"has the step {step}, which is not positive")
    return range(max(lower), min(upper), step)


@meaning
def for_loop(op: affine.ForOp, m: Machine) -> list[object]:
    lower, upper = [_results(m, map, values) for map, values in op.bounds]
    body, carried = op.body, m.each(op.inits)
    for indices in iterations(m, [_indices(lower, upper, op.step)]):
        carried = m.run_region(body, [*indices, *carried])
    return carried


@remembered
def _combining(kind: str, type: Type) -> Region:
    """A region that combines a total with a term."""
    if kind == "assign" or (isinstance(type, IntegerType) and type.signedness != "signless"):
        raise UnsupportedError(f"has no meaning for a reduction by '{kind}' of {type}")
    block = Block([type, type])
    total, term = block.arguments
    block.add(affine.YieldOp(block.add(ATOMIC_COMBINERS[kind](total, term)).results))
    return Region(block)


@meaning
def parallel(op: affine.ParallelOp, m: Machine) -> list[Data]:
    """The iterations run one after another."""
    lower, upper = [_results(m, map, values) for map, values in op.bounds]
    spaces = list(map(_indices, grouped(lower, op.lower_groups), grouped(upper, op.upper_groups), op.steps))
    kinds = list(zip(op.reductions, op.result_types, strict=True))
    reductions = [_combining(kind, type) for kind, type in kinds]
    totals = [Data.of(ATOMIC_COMBINERS[kind].neutral_element(type), type) for kind, type in kinds]
    for indices in iterations(m, [space[m.parallel_order] for space in spaces]):
        parts = zip(reductions, totals, m.run_on_data(op.body, indices), strict=True)
        totals = [m.run_on_data(reduction, [total, term])[0] for reduction, total, term in parts]
    return totals


@meaning
def conditional(op: affine.IfOp, m: Machine) -> list[object]:
    condition = op.condition
    map = AffineMap(condition.num_dims, condition.num_symbols, [expr for expr, _ in condition.constraints])
    found = zip(_results(m, map, op.set_operands), condition.constraints, strict=True)
    holds = all(number == 0 if is_equality else number >= 0 for number, (_, is_equality) in found)
    body = op.then_region if holds else op.else_region
    return [] if body.is_empty else m.run_region(body)


# Accesses


def _element(op: AccessOp, m: Machine) -> tuple[int, ...]:
    return checked_indices(m, _results(m, op.map, op.map_operands), m.buffer(op.memref).sizes)


@meaning
def load(op: affine.LoadOp, m: Machine) -> Data:
    return m.buffer(op.memref).read(_element(op, m))


@meaning
def store(op: affine.StoreOp, m: Machine) -> None:
    m.buffer(op.memref).write(m.data(op.value), _element(op, m))


def _box(op: AccessOp, m: Machine, vector: Value) -> tuple[int | slice, ...]:
    """The place of a vector along the last dims of the buffer."""
    first, lanes = _element(op, m), m.sizes(vector.type)
    outer = len(first) - len(lanes)
    if outer < 0:
        raise UnsupportedError(f"has no meaning for {len(lanes)} dims of a vector in {len(first)}")
    runs = [slice(start, start + count) for start, count in zip(first[outer:], lanes, strict=True)]
    checked_indices(m, [*first[:outer], *[run.stop - 1 for run in runs]], m.buffer(op.memref).sizes)
    return *first[:outer], *runs


@meaning
def vector_load(op: affine.VectorLoadOp, m: Machine) -> Data:
    return m.buffer(op.memref).read(_box(op, m, op.result))


@meaning
def vector_store(op: affine.VectorStoreOp, m: Machine) -> None:
    m.buffer(op.memref).write(m.data(op.value), _box(op, m, op.value))
