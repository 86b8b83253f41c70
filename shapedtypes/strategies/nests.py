"""A step that adds any `linalg.generic`: its loops, maps, operands and body are all drawn."""

from __future__ import annotations

from collections.abc import Sequence

from ..dialects import linalg
from ..dialects.arith.kinds import combiners
from ..ir import Block, Region, Value
from ..types.affine import AffineDim, AffineExpr, as_expr
from ..types.maps import AffineMap
from .chains import Chain
from .dice import Dice
from .generics import from_index, init_for, weighted_sum


def nest(p: Chain) -> None:
    """One of its inputs is the chain's value. It may have a second result, and any order of its loops is right."""
    dice, rank = p.dice, len(p.sizes)
    is_pointwise = dice.between(0, 4) == 0
    given = [*p.sizes, *([] if is_pointwise else dice.shape(0, min(2, max(4 - rank, 0))))]
    loops = range(len(given))
    order = list(loops) if is_pointwise else _perhaps_shuffled(dice, loops)
    sizes = [given[dim] for dim in order]
    reduces = not is_pointwise and dice.chance()
    parallel = [loop for loop in loops if not (reduces and dice.chance())]

    inputs, maps = [p.vague(p.value)], [AffineMap.projection(len(sizes), map(order.index, range(rank)))]
    for _ in dice.rounds(0, 2):
        used = [loop for loop in loops if is_pointwise or not dice.rarely()]
        indexing, shape = _indexed(dice, sizes, used, is_plain=is_pointwise, slides=True)
        place = len(inputs) - dice.between(0, len(inputs))
        maps.insert(place, indexing)
        inputs.insert(place, p.argument(p.element) if not shape and dice.chance() else p.vague(p.operand(shape)))
    if not {loop for indexing in maps for loop in indexing.positions} >= set(loops) - set(parallel):
        maps.append(AffineMap.identity(len(sizes)))  # some operand has to tell the size of each loop
        inputs.append(p.vague(p.operand(sizes)))

    inits, shapes = [], []
    for _ in range(1 + dice.one_in(5)):
        indexing, shape = _indexed(dice, sizes, parallel, is_plain=is_pointwise, slides=False)
        maps.append(indexing)
        shapes.append(shape)
        inits.append(p.vague(init_for(p, shape)))
    kinds = ["parallel" if loop in parallel else "reduction" for loop in loops]
    op = p.block.add(linalg.GenericOp(inputs, inits, maps, kinds, _body(p, inputs, inits, kinds)))
    first, *others = op.results or op.inits
    p.results += others
    p.go_on(first, shapes[0])


def _perhaps_shuffled(dice: Dice, options: Sequence[int]) -> list[int]:
    return dice.shuffled(options) if dice.between(0, 2) else list(options)


def _indexed(
    dice: Dice, sizes: Sequence[int], loops: Sequence[int], *, is_plain: bool, slides: bool
) -> tuple[AffineMap, list[int]]:
    """A map that has these loops among its results, and the shape of an operand that it stays inside."""
    dims: list[tuple[AffineExpr, int]] = [(AffineDim(loop), sizes[loop]) for loop in loops]
    if not is_plain:
        if dice.one_in(4):
            size = dice.size()
            dims.append((as_expr(dice.between(0, size - 1)), size))
        if slides and sizes and dice.rarely():
            dims.append(_sliding(dice, sizes))
        dims = [dims[dim] for dim in _perhaps_shuffled(dice, range(len(dims)))]
    return AffineMap(len(sizes), 0, [expr for expr, _ in dims]), [size for _, size in dims]


def _sliding(dice: Dice, sizes: Sequence[int]) -> tuple[AffineExpr, int]:
    """An index such as `d0 * 2 + d1 + 1`, and a size that holds it."""
    offset = dice.pick([0, 0, 1])
    expr, reach = as_expr(0), offset
    for loop in dice.shuffled(range(len(sizes)))[: dice.pick([2, 2, 1])]:
        factor = dice.pick([1, 2, 1, 3])
        expr, reach = expr + AffineDim(loop) * factor, reach + (sizes[loop] - 1) * factor
    expr += offset
    return expr, reach + 1 + (0 if isinstance(expr, AffineDim) else dice.between(0, 1))


def _body(p: Chain, inputs: Sequence[Value], inits: Sequence[Value], kinds: Sequence[str]) -> Region:
    """Mostly a sum that tells all inputs and some indices apart, and else one that patterns look for, as a product."""
    dice, operations = p.dice, combiners(p.element)
    form = dice.pick(["weighted", "weighted", "weighted", "weighted", "mul", "add"])
    asked = [dice.between(0, len(kinds) - 1) for _ in dice.rounds(0, 2)] if kinds and form == "weighted" else []
    reads_init = "reduction" in kinds or dice.chance()
    joins = ["add", "add", "add", *[name for name in operations if name.startswith("max")][:1]]
    joined_by = [dice.pick(joins) if reads_init else None for _ in inits]

    def compute(block: Block, *elements: Value) -> list[Value]:
        terms = [*elements[: len(inputs)]]
        terms += [from_index(block, block.add(linalg.IndexOp(loop)).result, p.element) for loop in asked]
        results = []
        for total, join in zip(elements[len(inputs) :], joined_by, strict=True):
            value = weighted_sum(block, terms) if form == "weighted" else terms[0]
            for term in [] if form == "weighted" else terms[1:]:
                value = block.add(operations[form](value, term)).result
            results.append(value if join is None else block.add(operations[join](total, value)).result)
            terms.reverse()
        return results

    return linalg.make_body([*inputs, *inits], compute)
