"""The work on one tile: its accumulators are 1-D vectors, and the bodies of the ops run on those."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from ...dialects import scf, vector
from ...dialects._mislowered import can_run_on_vectors
from ...ir import Block, Builder, Operation, Value, clone
from ...rewrite import add_folded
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
        known = {argument: self.mover.read(access, *place) for argument, access in stage.inputs.items()}
        known[stage.total] = total

        def vectors(scalars: Sequence[Value]) -> list[Value]:
            return [known.get(scalar) or self._broadcast(scalar, stage) for scalar in scalars]

        *ops, last = stage.body
        combine = stage.reduction and stage.reduction.combine
        for op in ops:
            if op.operands and op is not combine and op is not stage.fused_product:
                known.update(zip(op.results, self._lifted(op, vectors(op.operands)), strict=True))
        if stage.reduction is None:
            return vectors(last.operands)[0]
        if stage.fused_product:
            lhs, rhs = vectors(stage.fused_product.operands)
            return self.b.add(vector.FMAOp(lhs, rhs, total)).result
        # It is made anew, since any flags against overflow hold for one order of the terms only.
        return self.b.add(type(stage.reduction.combine)(total, vectors([stage.reduction.term])[0])).result

    def _broadcast(self, scalar: Value, stage: Stage) -> Value:
        """For a constant in the body, or a value from outside it."""
        if scalar not in self._results:
            op = scalar.producer
            source = self.b.add(clone(op)).results[0] if op and op.block is stage.body else scalar
            self._results[scalar] = self.b.add(vector.BroadcastOp(source, self._type(scalar))).results
        return self._results[scalar][0]

    def _lifted(self, op: Operation, operands: Sequence[Value]) -> Sequence[Value]:
        key = (op, *operands)
        if key not in self._results:
            if can_run_on_vectors(op):
                self._results[key] = self.b.add(op.retyped(operands, [*map(self._type, op.results)])).results
            else:
                self._results[key] = self._lane_by_lane(op, operands)
        return self._results[key]

    def _lane_by_lane(self, op: Operation, operands: Sequence[Value]) -> Sequence[Value]:
        lanes = []
        for lane in range(self.mover.tile.lanes):
            scalars = [add_folded(self.b, vector.ExtractOp(whole, [lane])) for whole in operands]
            lanes.append(self.b.add(op.retyped(scalars, op.result_types)).results[0])
        return self.b.add(vector.FromElementsOp(lanes, self._type(op.results[0]))).results

    def _type(self, scalar: Value) -> VectorType:
        return VectorType([self.mover.tile.lanes], scalar.type)
