"""Steps that add linalg ops: generics with any maps, named ops, contractions, pads and joins."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from ..dialects import arith, linalg, memref, tensor
from ..dialects.arith.kinds import combiners
from ..ir import Block, Region, Value
from ..types.affine import AffineDim, AffineExpr, as_expr
from ..types.interning import Type
from ..types.maps import AffineMap
from ..types.scalars import FloatType, i1, i8, i32, index
from ..types.shaped import MemRefType, RankedTensorType
from .chains import Chain, Step, number

_Shape = Sequence[int]
Product: TypeAlias = type[linalg.ContractionOp | linalg.QuantizedMatmulOp | linalg.QuantizedBatchMatmulOp]
CONTRACTIONS: Sequence[type[linalg.ContractionOp]] = [
    linalg.MatmulOp,
    linalg.BatchMatmulOp,
    linalg.MatvecOp,
    linalg.VecmatOp,
    linalg.BatchMatvecOp,
    linalg.BatchVecmatOp,
    linalg.BatchReduceMatmulOp,
    linalg.Mmt4DOp,
    linalg.BatchMmt4DOp,
]


def init_for(p: Chain, shape: _Shape, element: Type | None = None) -> Value:
    """An operand to write to, which may have been filled. Only then may it be new memory."""
    if not p.dice.rarely():
        return p.operand(shape, element, is_written=True)
    element = element or p.element
    room = empty_like(p, shape, element) if p.dice.chance() else p.operand(shape, element, is_written=True)
    return written(p, linalg.FillOp(number(p.block, p.dice.pick([7, 0]), element), room))


def empty_like(p: Chain, shape: _Shape, element: Type) -> Value:
    held = p.value.type
    if isinstance(held, RankedTensorType):
        return p.block.add(tensor.EmptyOp(RankedTensorType(shape, element, held.encoding))).result
    return p.block.add(memref.AllocOp(MemRefType(shape, element))).result


def written(p: Chain, op: linalg.StructuredOp) -> Value:
    """Add an op, and return what holds its result."""
    return (p.block.add(op).results or op.inits)[0]


def from_index(block: Block, position: Value, element: Type) -> Value:
    if not isinstance(element, FloatType):
        return block.add(arith.IndexCastOp(position, element)).result
    return block.add(arith.SIToFPOp(from_index(block, position, i32), element)).result


def weighted_sum(block: Block, terms: Sequence[Value]) -> Value:
    """A number that shows a swap of any two terms."""
    mixed, kinds = terms[0], combiners(terms[0].type)
    for term in terms[1:]:
        tripled = block.add(kinds["mul"](mixed, number(block, 3, mixed.type))).result
        mixed = block.add(kinds["add"](tripled, term)).result
    return mixed


def _mixed(block: Block, terms: Sequence[Value], total: Value) -> Value:
    """`total` plus a weighted sum. Such totals come out the same in any order."""
    return block.add(combiners(total.type)["add"](total, weighted_sum(block, terms))).result


def _summing_body(p: Chain, operands: Sequence[Value], loops: int, reads_init: bool = True) -> Region:
    asked = [p.dice.between(0, loops - 1) for _ in p.dice.rounds(0, 2)] if loops else []

    def compute(block: Block, *elements: Value) -> Value:
        places = [from_index(block, block.add(linalg.IndexOp(loop)).result, p.element) for loop in asked]
        return _mixed(block, [*elements[:-1], *places], elements[-1 if reads_init else 0])

    return linalg.make_body(operands, compute)


def _indexed(p: Chain, sizes: _Shape, loops: Sequence[int], *, slides: bool) -> tuple[AffineMap, list[int]]:
    """A map that has these loops among its results, and the shape of an operand that it stays inside."""
    dims: list[tuple[AffineExpr, int]] = [(AffineDim(loop), sizes[loop]) for loop in loops]
    if p.dice.rarely():
        size = p.dice.size()
        dims.append((as_expr(p.dice.between(0, size - 1)), size))
    if slides and sizes and p.dice.rarely():
        first, second = (p.dice.between(0, len(sizes) - 1) for _ in range(2))
        reach = sizes[first] + sizes[second] - 1
        dims.append((AffineDim(first) + AffineDim(second), reach + p.dice.between(0, 1)))
    dims = p.dice.shuffled(dims)
    return AffineMap(len(sizes), 0, [expr for expr, _ in dims]), [size for _, size in dims]


def _generic(p: Chain) -> None:
    dice, rank = p.dice, len(p.sizes)
    given = [*p.sizes, *dice.shape(0, int(rank < 4))]
    order = dice.shuffled(range(len(given)))
    sizes, loops = [given[dim] for dim in order], range(len(given))
    read = [order.index(dim) for dim in range(rank)]
    parallel = [loop for loop in loops if loop not in read or not dice.rarely()]
    maps, inputs = [AffineMap.projection(len(sizes), read)], [p.vague(p.value)]
    for _ in range(dice.between(0, 2)):
        indexing, shape = _indexed(p, sizes, [loop for loop in loops if dice.chance()], slides=True)
        place = dice.between(0, len(inputs))
        maps.insert(place, indexing)
        inputs.insert(place, p.vague(p.operand(shape)))
    stored, shape = _indexed(p, sizes, parallel, slides=False)
    init = p.vague(init_for(p, shape))
    kinds = ["parallel" if loop in parallel else "reduction" for loop in loops]
    body = _summing_body(p, [*inputs, init], len(sizes))
    p.go_on(written(p, linalg.GenericOp(inputs, [init], [*maps, stored], kinds, body)), shape)


def contraction(p: Chain, kinds: Sequence[Product] = CONTRACTIONS) -> None:
    """It reads the last result if that has the right rank. A mapped op may transpose and zero-extend."""
    dice = p.dice
    cls = dice.pick(kinds)
    loops, _, operands = cls._equation.partition(":")
    lhs, rhs, *scalars, out = [dims.strip() for dims in operands.split(",")]
    sizes, options = {letter: dice.size() for letter in loops}, dict[str, object]()
    if "indexing_maps" in cls.declared_fields:
        lhs, rhs = [dims[:-2] + dims[:-3:-1] if dice.rarely() else dims for dims in (lhs, rhs)]
        options["indexing_maps"] = [
            AffineMap.projection(len(loops), map(loops.index, dims)) for dims in (lhs, rhs, out)
        ]
        options["cast"] = dice.pick(["cast_signed", "cast_unsigned"])
    element = i8 if p.element is i32 and dice.chance() else p.element
    if len(lhs) == len(p.sizes):
        left, sizes = p.value, sizes | dict(zip(lhs, p.sizes, strict=True))
    else:
        left = p.operand([sizes[letter] for letter in lhs], element)
        p.results.append(p.value)
    right, shape = p.operand([sizes[letter] for letter in rhs], element), [sizes[letter] for letter in out]
    make: Callable[..., linalg.StructuredOp] = cls  # only some kinds take the options
    zero_points = [p.argument(p.element) for _ in scalars]
    p.go_on(
        written(p, make(p.vague(left), p.vague(right), *zero_points, p.vague(init_for(p, shape)), **options)), shape
    )


def pointwise(p: Chain) -> None:
    given, other, init = p.exact(), p.operand(p.sizes), init_for(p, p.sizes)
    same = [AffineMap.identity(len(p.sizes))] * 3
    makers: list[Callable[[], linalg.StructuredOp]] = [
        lambda: (linalg.AddOp if p.element is i1 else linalg.SubOp)(given, p.vague(other), p.vague(init)),
        lambda: linalg.CopyOp(given, init),
        lambda: linalg.ElementwiseOp("mul" if p.element is i1 else "sub", [given, other], init, same),
        lambda: linalg.MapOp([given, other], init, _summing_body(p, [given, other, init], len(p.sizes), p.on_buffers)),
    ]
    p.go_on(written(p, p.dice.pick(makers)()), p.sizes)


def accumulating_map(p: Chain) -> None:
    """It is not among `LINALG_STEPS`, because MLIR bufferizes a map as if it never read its init."""
    given, init = p.exact(), init_for(p, p.sizes)
    p.go_on(written(p, linalg.MapOp([given], init, _summing_body(p, [given, init], len(p.sizes)))), p.sizes)


def transpose(p: Chain) -> None:
    order = p.dice.shuffled(range(len(p.sizes)))
    shape = [p.sizes[dim] for dim in order]
    p.go_on(written(p, linalg.TransposeOp(p.exact(), init_for(p, shape), order)), shape)


def broadcast(p: Chain) -> None:
    dim, shape = p.dice.between(0, len(p.sizes)), list(p.sizes)
    shape.insert(dim, p.dice.size())
    p.go_on(written(p, linalg.BroadcastOp(p.exact(), init_for(p, shape), [dim])), shape)


def reduce(p: Chain) -> None:
    dims = [dim for dim in range(len(p.sizes)) if p.dice.chance()]
    shape = [size for dim, size in enumerate(p.sizes) if dim not in dims]
    given, init = p.exact(), init_for(p, shape)
    p.go_on(written(p, linalg.ReduceOp([given], [init], dims, _summing_body(p, [given, init], len(p.sizes)))), shape)


def pad(p: Chain) -> None:
    low, high = ([int(p.dice.rarely()) for _ in p.sizes] for _ in range(2))
    source, body = p.exact(), Block([index] * len(p.sizes))
    places = [from_index(body, position, p.element) for position in body.arguments if p.dice.rarely()]
    seven = number(body, 7, p.element)
    body.add(tensor.YieldOp(_mixed(body, places, seven) if places else seven))
    shape = [sum(parts) for parts in zip(low, p.sizes, high, strict=True)]
    made = RankedTensorType(shape, p.element, source.expect(RankedTensorType).type.encoding)
    p.go_on(p.block.add(tensor.PadOp(source, low, high, Region(body), made)).result, shape)


def concat(p: Chain) -> None:
    if p.sizes:
        dim, first, shape = p.dice.between(0, len(p.sizes) - 1), p.exact(), list(p.sizes)
        shape[dim] = p.dice.size()
        second = p.vague(p.operand(shape))
        shape[dim] += p.sizes[dim]
        made = RankedTensorType(shape, p.element, first.expect(RankedTensorType).type.encoding)
        p.go_on(p.block.add(tensor.ConcatOp(p.dice.shuffled([first, second]), dim, made)).result, shape)


LINALG_STEPS: Sequence[Step] = (_generic, contraction, _generic, pointwise, transpose, broadcast, reduce)
