"""Simplifications of scf's ops: regions that never run or run just once, and values that nothing needs."""

from __future__ import annotations

from collections.abc import Sequence

from ...dialects import arith, scf, tensor
from ...ir import Builder, IRMapping, Region, Value, clone_ops
from ...ir.nesting import uses_itself
from ...rewrite import NoMatch, Replacement, Rewriter, pattern
from ...types.limits import INT64_MIN
from .._bodies import ControlFlow, NestCopier, splice
from .._stack import check_loop_stack
from ..cleanup import is_plain_group
from . import register_canonical
from .needless import Passing, Pruner


def _known(entry: int | Value) -> int | None:
    return entry if isinstance(entry, int) else entry.constant_int


def _only_run(op: ControlFlow) -> tuple[Region, Sequence[Value]] | None:
    """The region whose one run does all that the op does, with its arguments. None if no such region is known."""
    if isinstance(op, scf.ExecuteRegionOp):
        return (op.body, ()) if is_plain_group(op) else None
    if isinstance(op, scf.WhileOp):
        return (op.before, op.inits) if op.before.block.terminator.operands[0].constant_int == 0 else None
    if isinstance(op, scf.ForOp):
        indices = op.constant_indices
        # Every iteration of a body that only yields values from outside gives what the first one does.
        if indices and (not indices[1:] or (_only_yields(op.body) and not any(map(op.body.defines, op.yielded)))):
            check_loop_stack(op, 1)
            return op.body, [op.lower, *op.inits]
        return None
    known = op.operands[0].constant_int
    if isinstance(op, scf.IndexSwitchOp):
        return (op.region_for(known or 0), ()) if known is not None or not op.cases else None
    return None if known is None else (op.regions[0 if known else 1], ())


class _Flattener(NestCopier):
    def flattened(self, b: Builder, op: ControlFlow) -> Sequence[Value]:
        run = _only_run(op)
        if run is None:
            raise NoMatch("it is not known to run one plain block once")
        body, arguments = run
        if body.is_empty:
            return ()
        if len(body.block.arguments) != len(arguments):
            raise NoMatch("its region has arguments that nothing gives a value")
        passed = self.splice(b, body.block, self.copies_of(arguments))
        return passed[1:] if isinstance(op, scf.WhileOp) else passed

    def changed(self, b: Builder, op: ControlFlow) -> Sequence[Value] | None:
        try:
            return self.flattened(b, op)
        except NoMatch:
            return None


@register_canonical
@pattern
def splice_only_run(op: ControlFlow, b: Rewriter) -> Replacement:
    """Put its ops in the place of a group, a known branch, a loop of one trip, or a `while` that ends at once.

    %r = scf.for %i = %c0 to %c1 step %c1 iter_args(%a = %x) -> (f32) {
      %s = arith.negf %a : f32          ->   %s = arith.negf %x : f32
      scf.yield %s : f32 }
    """
    return NoMatch("it uses its own result") if uses_itself(op) else _Flattener().flattened(b, op)


@register_canonical
@pattern
def remove_empty_loop(op: scf.ForOp, b: Rewriter) -> Replacement:
    """Replace a loop that never runs with its inits.

    %r = scf.for %i = %n to %n step %c1 iter_args(%a = %x) -> (f32) { ... }
    makes %r the same as %x.
    """
    lower, upper = op.lower.constant_int, op.upper.constant_int
    has_no_index = lower is not None and upper is not None and op.indices(lower, upper, 1) == range(0)
    return op.inits if (op.lower is op.upper or has_no_index) and not uses_itself(op) else NoMatch("it may run")


@register_canonical
@pattern
def drop_needless_values(op: Passing, b: Rewriter) -> Replacement:
    """Drop the results and carried values that are one value on every path, or on which nothing depends.

    %r:2 = scf.for ... iter_args(%a = %x, %b = %y)        %r = scf.for ... iter_args(%b = %y)
      %s = arith.addf %a, %b : f32                   ->     %s = arith.addf %x, %b : f32
      scf.yield %a, %s : f32, f32                           scf.yield %s : f32
    """
    values = None if uses_itself(op) else Pruner().changed(b, op)
    return NoMatch("each value changes and is read") if values is None else values


@register_canonical
@pattern
def drop_empty_else(op: scf.IfOp, b: Rewriter) -> Replacement:
    """Leave out an `else` that does nothing.

    scf.if %c { ...         ->   scf.if %c { ...
    } else {                     }
    }
    """
    if op.results or op.else_region.is_empty or not _only_yields(op.else_region):
        return NoMatch("it has no empty 'else' region")
    return op.replace(else_region=Region())


@register_canonical
@pattern(benefit=0)
def choose_by_select(op: scf.IfOp, b: Rewriter) -> Replacement:
    """Choose between values that both exist already with `arith.select`.

    %r = scf.if %c -> (f32) {
      scf.yield %x : f32                ->   %r = arith.select %c, %x, %y : f32
    } else { scf.yield %y : f32 }
    """
    if not op.results or not all(map(_only_yields, op.regions)) or uses_itself(op):
        return NoMatch("a region does more than yield")
    pairs = zip(*[body.block.terminator.operands for body in op.regions], strict=True)
    return [b.add(arith.SelectOp(op.condition, x, y, attributes=op.attributes)).result for x, y in pairs]


def _only_yields(body: Region) -> bool:
    return body.block.first is body.block.last


@register_canonical
@pattern
def remove_short_parallel_loop(op: scf.ParallelOp | scf.ForallOp, b: Rewriter) -> Replacement:
    """Replace a parallel loop that never runs with its inits, and one that runs once with its body.

    %r = scf.forall (%i) in (1) shared_outs(%o = %t) -> (tensor<4xf32>) {
      scf.forall.in_parallel { tensor.parallel_insert_slice %x into %o[%i] ... } }

    %r = tensor.insert_slice %x into %t[%c0] ...
    """
    if isinstance(op, scf.ForallOp) and op.mapping:
        return NoMatch("it is mapped to processors")
    spaces = [
        None if lower is None or upper is None or step is None or step <= 0 else range(lower, upper, step)
        for lower, upper, step in zip(*[map(_known, part) for part in (op.lower, op.upper, op.steps)], strict=True)
    ]
    never_runs = range(0) in spaces
    if not (never_runs or all(space and not space[1:] for space in spaces)) or uses_itself(op):
        return NoMatch("it may run more than once")
    if never_runs:
        return op.inits
    check_loop_stack(op, 1)
    indices = [arith.constant(b, lower) if isinstance(lower, int) else lower for lower in op.lower]
    # The terminator's regions may use the body's values too, so it is copied with them, though it is never added.
    shared = dict(zip(op.shared, op.inits, strict=True)) if isinstance(op, scf.ForallOp) else {}
    *ops, end = clone_ops(op.body.block, IRMapping(dict(zip(op.induction_variables, indices, strict=True)) | shared))
    for copy in ops:
        b.add(copy)
    if isinstance(op, scf.ParallelOp):
        reductions = zip(end.regions, op.inits, end.operands, strict=True)
        return [splice(b, reduction.block, [init, value])[0] for reduction, init, value in reductions]
    inserts = [inner.walk(tensor.ParallelInsertSliceOp) for inner in (op.body.block.terminator, end)]
    for source, copy in zip(*inserts, strict=True):
        parts = copy.source, shared[source.dest], copy.offsets, copy.sizes, copy.strides
        shared[source.dest] = b.add(tensor.InsertSliceOp(*parts, attributes=copy.attributes)).result
    return list(shared.values())


@register_canonical
@pattern
def state_constant_bounds(op: scf.ForallOp, b: Rewriter) -> Replacement:
    """Write constant bounds and steps as numbers.

    %c4 = arith.constant 4 : index
    scf.forall (%i) in (%c4) {          ->   scf.forall (%i) in (4) {
    }                                        }
    """
    parts = {"lower": op.lower, "upper": op.upper, "steps": op.steps}
    stated = {
        name: tuple([n if _known(n) in (None, INT64_MIN) else _known(n) for n in part]) for name, part in parts.items()
    }
    return NoMatch("no bound is a constant") if stated == parts or uses_itself(op) else op.replace(**stated)
