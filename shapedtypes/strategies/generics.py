"""Programs of linalg ops that feed each other: generics with any maps, named ops, contractions, pads and joins."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from hypothesis import strategies as st

from ..dialects import arith, linalg, memref, tensor
from ..dialects._sizes import ranked
from ..dialects.builtin import ModuleOp
from ..ir import Block, IRMapping, Region, Value, clone_ops
from ..types.affine import AffineDim, AffineExpr, as_expr
from ..types.dims import DYNAMIC, Dim
from ..types.interning import Type
from ..types.maps import AffineMap
from ..types.scalars import i8, i32, index
from ..types.shaped import MemRefType, RankedTensorType
from ..types.views import subview_type
from .programs import SMALL_SIZES, function_program

_Shape = Sequence[int]
_RARELY = st.sampled_from([False, False, False, True])
_SHAPES = st.lists(SMALL_SIZES, min_size=1, max_size=4)
_CONTRACTIONS: list[Any] = [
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


@st.composite
def generic_programs(draw: st.DrawFn, *, max_ops: int = 3) -> ModuleOp:
    """A function `@main` of one to `max_ops` ops, most of which read the result of the one before.

    Generics have permuted, broadcast, constant and sliding maps, reductions, `linalg.index`, and inits that they
    write only in part. The others are named ops, contractions with their own maps and casts, pads and joins. It works
    on tensors, some with an encoding, or on buffers, some strided. Casts hide some sizes, but the arguments have
    static shapes. Its elements are integers and no run of it is undefined.
    """
    if max_ops < 1:
        raise ValueError(f"max_ops must be at least 1, not {max_ops}")
    program = _Program(draw)
    steps = _STEPS if program.on_buffers else (*_STEPS, _pad, _concat)
    for step in draw(st.lists(st.sampled_from(steps), min_size=1, max_size=max_ops)):
        step(program)

    def body(block: Block, *arguments: Value) -> Sequence[Value]:
        mapping = IRMapping(zip(program.arguments, arguments, strict=True))
        for op in clone_ops(program.block, mapping):
            block.add(op)
        return [] if program.on_buffers else [mapping.lookup(value) for value in (*program.results, program.last)]

    return function_program([value.type for value in program.arguments], body)


class _Program:
    """Ops so far, the arguments that they have asked for, and the last result with its true shape."""

    def __init__(self, draw: st.DrawFn) -> None:
        self.draw, self.block = draw, Block()
        self.arguments: list[Value] = []
        self.results: list[Value] = []  # those that no later op reads
        self.on_buffers, self.encoding = draw(_RARELY), "tag" if draw(_RARELY) else None
        self.shape: _Shape = draw(_SHAPES)
        self.last = self.operand(self.shape)

    def argument(self, type: Type) -> Value:
        self.arguments += Block([type]).arguments
        return self.arguments[-1]

    def operand(self, shape: _Shape, element: Type = i32) -> Value:
        """A new argument, or a strided view of one."""
        if not self.on_buffers:
            return self.argument(RankedTensorType(shape, element, self.encoding))
        if not shape or not self.draw(_RARELY):
            return self.argument(MemRefType(shape, element))
        whole = MemRefType([size + 1 for size in shape], element)
        ones = [1] * len(shape)
        view = memref.SubViewOp(self.argument(whole), ones, shape, ones, subview_type(whole, ones, shape))
        return self.block.add(view).result

    def init(self, shape: _Shape) -> Value:
        value = self.operand(shape)
        if self.draw(_RARELY):
            return self.written(linalg.FillOp(arith.constant(self.block, 7, i32), value))
        return value

    def vague(self, value: Value) -> Value:
        """The value, now and then behind a cast that hides some of its sizes."""
        known = ranked(value)
        if not known.shape or not self.draw(_RARELY):
            return value
        shape: list[Dim] = [DYNAMIC if self.draw(st.booleans()) else size for size in known.shape]
        kind = memref.CastOp if self.on_buffers else tensor.CastOp
        return self.block.add(kind(value, known.builder().set_shape(shape).build())).result

    def written(self, op: linalg.StructuredOp) -> Value:
        """Add an op, and return what holds its result."""
        return (self.block.add(op).results or op.inits)[0]

    def exact(self) -> Value:
        """The last result with all its sizes in its type."""
        known = ranked(self.last)
        if known.has_static_shape:
            return self.last
        kind = memref.CastOp if self.on_buffers else tensor.CastOp
        return self.block.add(kind(self.last, known.builder().set_shape(self.shape).build())).result

    def continue_from(self, op: linalg.StructuredOp, shape: _Shape) -> None:
        self.last, self.shape = self.written(op), shape


def _mixed(block: Block, terms: Sequence[Value], total: Value) -> Value:
    """`total` plus a number that shows a swap of any two terms. Its sums come out the same in any order."""
    mixed = terms[0]
    for term in terms[1:]:
        mixed = block.add(
            arith.AddIOp(block.add(arith.MulIOp(mixed, arith.constant(block, 3, i32))).result, term)
        ).result
    return block.add(arith.AddIOp(total, mixed)).result


def _summing_body(p: _Program, operands: Sequence[Value], loops: int) -> Region:
    asked = p.draw(st.lists(st.integers(0, loops - 1), max_size=2)) if loops else []

    def compute(block: Block, *elements: Value) -> Value:
        places = [block.add(arith.IndexCastOp(block.add(linalg.IndexOp(loop)).result, i32)).result for loop in asked]
        return _mixed(block, [*elements[:-1], *places], elements[-1])

    return linalg.make_body(operands, compute)


def _indexed(p: _Program, sizes: _Shape, loops: Sequence[int], *, slides: bool) -> tuple[AffineMap, list[int]]:
    """A map that has these loops among its results, and the shape of an operand that it stays inside."""
    dims: list[tuple[AffineExpr, int]] = [(AffineDim(loop), sizes[loop]) for loop in loops]
    if p.draw(_RARELY):
        size = p.draw(SMALL_SIZES)
        dims.append((as_expr(p.draw(st.integers(0, size - 1))), size))
    if slides and sizes and p.draw(_RARELY):
        first, second = (p.draw(st.integers(0, len(sizes) - 1)) for _ in range(2))
        reach = sizes[first] + sizes[second] - 1
        dims.append((AffineDim(first) + AffineDim(second), reach + p.draw(st.integers(0, 1))))
    dims = p.draw(st.permutations(dims))
    return AffineMap(len(sizes), 0, [expr for expr, _ in dims]), [size for _, size in dims]


def _generic(p: _Program) -> None:
    draw, rank = p.draw, len(p.shape)
    given = [*p.shape, *draw(st.lists(SMALL_SIZES, max_size=int(rank < 4)))]
    order = draw(st.permutations(range(len(given))))
    sizes, loops = [given[dim] for dim in order], range(len(given))
    read = [order.index(dim) for dim in range(rank)]
    parallel = [loop for loop in loops if loop not in read or not draw(_RARELY)]
    maps, inputs = [AffineMap.projection(len(sizes), read)], [p.vague(p.last)]
    for _ in range(draw(st.integers(0, 2))):
        indexing, shape = _indexed(p, sizes, [loop for loop in loops if draw(st.booleans())], slides=True)
        place = draw(st.integers(0, len(inputs)))
        maps.insert(place, indexing)
        inputs.insert(place, p.vague(p.operand(shape)))
    written, shape = _indexed(p, sizes, parallel, slides=False)
    init = p.vague(p.init(shape))
    kinds = ["parallel" if loop in parallel else "reduction" for loop in loops]
    body = _summing_body(p, [*inputs, init], len(sizes))
    p.continue_from(linalg.GenericOp(inputs, [init], [*maps, written], kinds, body), shape)


def _contraction(p: _Program) -> None:
    """It reads the last result if that has the right rank. A mapped op may transpose and zero-extend."""
    draw = p.draw
    cls = draw(st.sampled_from(_CONTRACTIONS))
    loops, _, operands = cls._equation.partition(":")
    lhs, rhs, out = [dims.strip() for dims in operands.split(",")]
    sizes, options = {letter: draw(SMALL_SIZES) for letter in loops}, dict[str, Any]()
    if "indexing_maps" in cls._schema.fields:
        lhs, rhs = [dims[:-2] + dims[:-3:-1] if draw(_RARELY) else dims for dims in (lhs, rhs)]
        options["indexing_maps"] = [
            AffineMap.projection(len(loops), map(loops.index, dims)) for dims in (lhs, rhs, out)
        ]
        options["cast"] = draw(st.sampled_from(["cast_signed", "cast_unsigned"]))
    element = i8 if draw(st.booleans()) else i32
    if len(lhs) == len(p.shape):
        left, sizes = p.last, sizes | dict(zip(lhs, p.shape, strict=True))
    else:
        left = p.operand([sizes[letter] for letter in lhs], element)
        p.results.append(p.last)
    right, shape = p.operand([sizes[letter] for letter in rhs], element), [sizes[letter] for letter in out]
    p.continue_from(cls(p.vague(left), p.vague(right), p.vague(p.init(shape)), **options), shape)


def _pointwise(p: _Program) -> None:
    given, other, init = p.exact(), p.operand(p.shape), p.init(p.shape)
    same = [AffineMap.identity(len(p.shape))] * 3
    makers: list[Callable[[], linalg.StructuredOp]] = [
        lambda: linalg.SubOp(given, p.vague(other), p.vague(init)),
        lambda: linalg.CopyOp(given, init),
        lambda: linalg.ElementwiseOp("sub", [given, other], init, same),
        lambda: linalg.MapOp([given, other], init, _summing_body(p, [given, other, init], len(p.shape))),
    ]
    p.continue_from(p.draw(st.sampled_from(makers))(), p.shape)


def _transpose(p: _Program) -> None:
    order = p.draw(st.permutations(range(len(p.shape))))
    shape = [p.shape[dim] for dim in order]
    p.continue_from(linalg.TransposeOp(p.exact(), p.init(shape), order), shape)


def _broadcast(p: _Program) -> None:
    dim, shape = p.draw(st.integers(0, len(p.shape))), list(p.shape)
    shape.insert(dim, p.draw(SMALL_SIZES))
    p.continue_from(linalg.BroadcastOp(p.exact(), p.init(shape), [dim]), shape)


def _reduce(p: _Program) -> None:
    dims = [dim for dim in range(len(p.shape)) if p.draw(st.booleans())]
    shape = [size for dim, size in enumerate(p.shape) if dim not in dims]
    given, init = p.exact(), p.init(shape)
    p.continue_from(linalg.ReduceOp([given], [init], dims, _summing_body(p, [given, init], len(p.shape))), shape)


def _pad(p: _Program) -> None:
    low, high = ([int(p.draw(_RARELY)) for _ in p.shape] for _ in range(2))
    source, body = p.exact(), Block([index] * len(p.shape))
    places = [body.add(arith.IndexCastOp(position, i32)).result for position in body.arguments if p.draw(_RARELY)]
    seven = arith.constant(body, 7, i32)
    body.add(tensor.YieldOp(_mixed(body, places, seven) if places else seven))
    p.shape = [sum(parts) for parts in zip(low, p.shape, high, strict=True)]
    p.last = p.block.add(
        tensor.PadOp(source, low, high, Region(body), RankedTensorType(p.shape, i32, p.encoding))
    ).result


def _concat(p: _Program) -> None:
    if p.shape:
        dim, first, shape = p.draw(st.integers(0, len(p.shape) - 1)), p.exact(), list(p.shape)
        shape[dim] = p.draw(SMALL_SIZES)
        second = p.vague(p.operand(shape))
        shape[dim] += p.shape[dim]
        joined = tensor.ConcatOp([first, second], dim, RankedTensorType(shape, i32, p.encoding))
        p.last, p.shape = p.block.add(joined).result, shape


_STEPS = (_generic, _contraction, _generic, _pointwise, _transpose, _broadcast, _reduce)
