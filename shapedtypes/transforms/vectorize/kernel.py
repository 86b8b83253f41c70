"""The work on one tile: its accumulators are 1-D vectors, and the bodies of the ops run on those."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from ...dialects import scf, vector
from ...ir import Block, Builder, Operation, Value, clone
from ...types.shaped import VectorType
from .moves import Mover, Tile
from .nest import Nest, Stage


def add_tile(b: Builder, nest: Nest, tile: Tile, reductions: Sequence[int], into: Value) -> Value:
    """Compute a tile of the output, which has become `into`. All of the init is read before any of it is written."""
    mover = Mover(b, nest, tile)
    totals: Sequence[Value] = [mover.read(nest.init, *place) for place in tile.places]
    if nest.update:
        totals = _reduce(b, nest, tile, reductions, nest.update, totals)
    bodies = _Bodies(mover)
    results = {}
    for place, total in zip(tile.places, totals, strict=True):
        for stage in nest.epilogue:
            total = bodies.run(stage, place, total)
        results[place] = total
    return mover.write(results, into)


def _reduce(
    b: Builder, nest: Nest, tile: Tile, loops: Sequence[int], update: Stage, totals: Sequence[Value]
) -> Sequence[Value]:
    if not loops:
        bodies = _Bodies(Mover(b, nest, tile))
        return [bodies.run(update, place, total) for place, total in zip(tile.places, totals, strict=True)]

    def step(block: Block, position: Value, carried: Sequence[Value]) -> Sequence[Value]:
        return _reduce(block, nest.entered(loops[0], position), tile, loops[1:], update, carried)

    return scf.for_loop(b, 0, nest.sizes[loops[0]], 1, totals, step)


class _Bodies:
    """Runs bodies on the vectors of a tile. What two places of the tile have in common is computed once."""

    def __init__(self, mover: Mover) -> None:
        self.b, self.mover = mover.b, mover
        self._results: dict[Hashable, Sequence[Value]] = {}

    def run(self, stage: Stage, place: tuple[int, int], total: Value) -> Value:
        """What the accumulator at a place of the tile becomes."""
        known = {stage.total: total}
        if stage.reduction is None:
            return self._vector(stage.body.terminator.operands[0], stage, place, known)
        if stage.fused_product:
            lhs, rhs = (self._vector(factor, stage, place, known) for factor in stage.fused_product.operands)
            return self.b.add(vector.FMAOp(lhs, rhs, total)).result
        # It is made anew, since any flags against overflow hold for one order of the terms only.
        combine = type(stage.reduction.combine)
        return self.b.add(combine(total, self._vector(stage.reduction.term, stage, place, known))).result

    def _vector(self, scalar: Value, stage: Stage, place: tuple[int, int], known: dict[Value, Value]) -> Value:
        """What a value of the body is in each lane."""
        if scalar not in known:
            op = scalar.producer
            if scalar in stage.inputs:
                known[scalar] = self.mover.read(stage.inputs[scalar], *place)
            elif op is None or op.block is not stage.body or not op.operands:
                known[scalar] = self._broadcast(scalar, stage)
            else:
                operands = [self._vector(given, stage, place, known) for given in op.operands]
                known[scalar] = self._lifted(op, operands)[scalar.index]
        return known[scalar]

    def _broadcast(self, scalar: Value, stage: Stage) -> Value:
        """For a constant in the body, or a value from outside it."""
        if (scalar,) not in self._results:
            op = scalar.producer
            source = self.b.add(clone(op)).results[0] if op and op.block is stage.body else scalar
            self._results[scalar,] = self.b.add(vector.BroadcastOp(source, self._type(scalar))).results
        return self._results[scalar,][0]

    def _lifted(self, op: Operation, operands: Sequence[Value]) -> Sequence[Value]:
        key = (op, *operands)
        if key not in self._results:
            self._results[key] = self.b.add(op.retyped(operands, [*map(self._type, op.results)])).results
        return self._results[key]

    def _type(self, scalar: Value) -> VectorType:
        return VectorType([self.mover.tile.lanes], scalar.type)
