"""Simplifications of scf's ops: regions that never run or run just once, and values that nothing needs."""

from __future__ import annotations

from collections.abc import Container, Mapping, Sequence

from ...dialects import arith, scf, tensor, ub
from ...ir import Block, Effect, IRMapping, Operation, Region, Value, clone_ops
from ...rewrite import NoMatch, Replacement, Rewriter, pattern
from ...types.limits import INT64_MIN
from .._bodies import splice, uses_itself
from .._stack import check_loop_stack
from ..cleanup import is_plain_group
from .registry import register_canonical


def _known(entry: int | Value) -> int | None:
    return entry if isinstance(entry, int) else entry.constant_int


def _run_once(b: Rewriter, op: Operation, body: Region, arguments: Sequence[Value] = ()) -> list[Value]:
    if uses_itself(op):
        raise NoMatch("it uses its own result")
    if len(body.block.arguments) != len(arguments):
        raise NoMatch("its region has arguments that nothing gives a value")
    return splice(b, body.block, arguments)


def _without(body: Region, dropped: Container[int], arguments: Mapping[Value, Value]) -> Region:
    """A copy of a region that passes on nothing at the dropped positions, with other values for some arguments."""
    block = Block.like([argument for argument in body.block.arguments if argument not in arguments])
    kept, end = iter(block.arguments), body.block.terminator
    yielded = splice(block, body.block, [arguments.get(argument) or next(kept) for argument in body.block.arguments])
    if isinstance(end, scf.ConditionOp):
        block.add(end.replace(condition=yielded[0], values=_others(yielded[1:], dropped)))
    else:
        block.add(end.replace(values=_others(yielded, dropped)))
    return Region(block)


def _others(values: Sequence[Value], dropped: Container[int]) -> list[Value]:
    return [value for position, value in enumerate(values) if position not in dropped]


def _all_results(op: Operation, dropped: Mapping[int, Value], smaller: Operation) -> list[Value]:
    kept = iter(smaller.results)
    return [dropped.get(position) or next(kept) for position in range(len(op.results))]


@register_canonical
@pattern
def flatten_group(op: scf.ExecuteRegionOp, b: Rewriter) -> Replacement:
    """Splice a group of one block into the block around it.

    %r = scf.execute_region -> f32 {
      %s = arith.negf %x : f32          ->   %s = arith.negf %x : f32
      scf.yield %s : f32 }
    """
    return splice(b, op.body.block) if is_plain_group(op) else NoMatch("it is no_inline, or not one plain block")


@register_canonical
@pattern
def take_known_branch(op: scf.IfOp | scf.IndexSwitchOp, b: Rewriter) -> Replacement:
    """Keep only the region that a constant picks.

    scf.if %true {
      func.call @a() : () -> ()         ->   func.call @a() : () -> ()
    } else { ... }
    """
    known = op.operands[0].constant_int
    if isinstance(op, scf.IndexSwitchOp) and (known is not None or not op.cases):
        return _run_once(b, op, op.region_for(known or 0))
    if known is None:
        return NoMatch("which region runs is not known")
    body = op.regions[0 if known else 1]
    return () if body.is_empty else _run_once(b, op, body)


@register_canonical
@pattern
def drop_needless_results(op: scf.IfOp | scf.IndexSwitchOp, b: Rewriter) -> Replacement:
    """Drop the results that are unused, or that are one value on every path.

    %r:2 = scf.if %c -> (f32, f32) {             %r = scf.if %c -> (f32) {
      ... scf.yield %x, %a : f32, f32      ->      ... scf.yield %a : f32
    } else { scf.yield %x, %b : f32, f32 }       } else { scf.yield %b : f32 }
    """
    if not op.results:
        return NoMatch("it has no results")
    dropped = {}
    for result, *choices in zip(op.results, *[body.block.terminator.operands for body in op.regions], strict=True):
        if len(set(choices)) == 1 and not op.regions[0].defines(choices[0]):
            dropped[result.index] = choices[0]
        elif not result.use_count:
            dropped[result.index] = b.add(ub.PoisonOp(result.type)).result
    if not dropped or uses_itself(op):
        return NoMatch("each result is used, and differs between the regions")
    first, *others = [_without(body, dropped, {}) for body in op.regions]
    if isinstance(op, scf.IfOp):
        return _all_results(op, dropped, b.add(op.replace(then_region=first, else_region=others[0])))
    return _all_results(op, dropped, b.add(op.replace(default_region=first, case_regions=others)))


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
def remove_short_loop(op: scf.ForOp, b: Rewriter) -> Replacement:
    """Replace a loop that never runs with its inits, and one that runs once with its body.

    %r = scf.for %i = %c0 to %c1 step %c1 iter_args(%a = %x) -> (f32) {
      %s = arith.negf %a : f32          ->   %s = arith.negf %x : f32
      scf.yield %s : f32 }
    """
    lower, upper, indices = op.lower.constant_int, op.upper.constant_int, op.constant_indices
    never_runs = op.lower is op.upper or (
        lower is not None and upper is not None and op.indices(lower, upper, 1) == range(0)
    )
    if never_runs and not uses_itself(op):
        return op.inits
    # Every iteration of a body that only yields values from outside gives what the first one does.
    if indices and (not indices[1:] or (_only_yields(op.body) and not any(map(op.body.defines, op.yielded)))):
        check_loop_stack(op, 1)
        return _run_once(b, op, op.body, [op.lower, *op.inits])
    return NoMatch("it may run more than once")


@register_canonical
@pattern
def drop_needless_carried(op: scf.ForOp, b: Rewriter) -> Replacement:
    """Drop the carried values that never change, or on which nothing else depends.

    %r:2 = scf.for ... iter_args(%a = %x, %b = %y)        %r = scf.for ... iter_args(%b = %y)
      %s = arith.addf %a, %b : f32                   ->     %s = arith.addf %x, %b : f32
      scf.yield %a, %s : f32, f32                           scf.yield %s : f32
    """
    dropped, arguments, needed = {}, {}, _needed_values(op)
    for result, init, argument, yielded in zip(op.results, op.inits, op.carried, op.yielded, strict=True):
        if yielded in (argument, init) or not (result.use_count or argument in needed):
            dropped[result.index] = arguments[argument] = init
    if not dropped or uses_itself(op):
        return NoMatch("each carried value changes and is read")
    smaller = op.replace(inits=_others(op.inits, dropped), body=_without(op.body, dropped, arguments))
    return _all_results(op, dropped, b.add(smaller))


def _needed_values(op: scf.ForOp) -> Container[Value | Operation]:
    """The values on which the loop's effects and its used results depend, in any iteration."""
    if all(result.use_count for result in op.results):
        return set(op.carried)
    block, yielded = op.body.block, dict(zip(op.carried, op.yielded, strict=True))
    pending: list[Value | Operation] = [inner for inner in block if inner.effect() is Effect.WRITE]
    pending += [value for value, result in zip(op.yielded, op.results, strict=True) if result.use_count]
    needed: set[Value | Operation] = set()
    while pending:
        if (part := pending.pop()) not in needed:
            needed.add(part)
            if isinstance(part, Operation):
                pending += [value for inner in part.walk() for value in inner.operands]
            elif part.block is block:
                pending.append(part.producer or yielded.get(part, part))
    return needed


@register_canonical
@pattern
def remove_finished_while(op: scf.WhileOp, b: Rewriter) -> Replacement:
    """Replace a loop whose condition never holds with its first region.

    %r = scf.while (%a = %x) : (f32) -> f32 {
      %s = arith.negf %a : f32                   ->   %s = arith.negf %x : f32
      scf.condition(%false) %s : f32 } do { ... }
    """
    if op.before.block.terminator.operands[0].constant_int != 0:
        return NoMatch("its condition may hold")
    return _run_once(b, op, op.before, op.inits)[1:]


@register_canonical
@pattern
def drop_needless_while_values(op: scf.WhileOp, b: Rewriter) -> Replacement:
    """Drop the values that go round a `scf.while` unchanged, or that nothing reads.

    %r:2 = scf.while (%a = %x, %b = %y) ...          %r = scf.while (%b = %y) ...
      scf.condition(%c) %a, %b : f32, f32       ->     scf.condition(%c) %b : f32
    } do { ^bb0(%p: f32, %q: f32): ...               } do { ^bb0(%q: f32): ...
      scf.yield %p, %s : f32, f32 }                    scf.yield %s : f32 }
    """
    before, after = op.before.block, op.after.block
    forwarded = dict(zip(after.arguments, before.terminator.operands[1:], strict=True))
    inits = {
        argument: init
        for argument, init, yielded in zip(before.arguments, op.inits, after.terminator.operands, strict=True)
        if yielded is init or forwarded.get(yielded) is argument or not argument.use_count
    }
    known = {}
    for (argument, value), result in zip(forwarded.items(), op.results, strict=True):
        if not op.before.defines(value):
            known[argument] = value
        elif not (argument.use_count or result.use_count):
            known[argument] = b.add(ub.PoisonOp(result.type)).result
    if not (inits or known) or uses_itself(op):
        return NoMatch("each value changes and is read")
    entering, leaving = {argument.index for argument in inits}, {key.index: value for key, value in known.items()}
    bodies = {"before": _without(op.before, leaving, inits), "after": _without(op.after, entering, known)}
    return _all_results(op, leaving, b.add(op.replace(inits=_others(op.inits, entering), **bodies)))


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
