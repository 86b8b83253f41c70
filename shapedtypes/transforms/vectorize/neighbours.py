"""From ops to a nest. A convolution takes in the moves before it, and the elementwise ops after it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...dialects import arith, bufferization, linalg, tensor
from ...dialects._reshapes import Reshape
from ...dialects._sizes import dynamic, ranked
from ...dialects._storage import is_carried
from ...ir import Builder, Effect, Operation, Value
from ...types.affine import AffineConstant, AffineDim, AffineExpr
from ...types.dense import DenseElementsAttr, DenseResourceAttr, element_bytes
from ...types.dims import DYNAMIC
from ...types.drops import Drop
from ...types.shaped import RankedTensorType
from .._loops import trip_count
from ..views import size_of
from .choosing import Target
from .matching import is_candidate, is_elementwise, visits_once, why_left, why_not_in_rows
from .nest import Access, Nest, Stage, likely
from .panels import add_resource
from .tiling import add_nest

_LONGEST_CHAIN = 16
_ZERO = AffineConstant(0)


def nest_of(b: Builder, chain: Sequence[Operation], target: Target) -> Nest:
    """The nest of what `chain_to` found. On tensors, its output is for now the result of the last op."""
    first, *others = chain
    assert isinstance(first, linalg.StructuredOp) and first.reductions

    def stage(op: linalg.StructuredOp, total: int, point: Sequence[AffineExpr]) -> Stage:
        body = op.body.block
        used = {value for inner in body for value in inner.operands}
        read = [argument for argument in body.arguments if argument in used and argument.index != total]
        sources = [_source_of(b, op.operands[each.index], _indices_of(op, each.index, point), target) for each in read]
        return Stage(body, body.arguments[total], dict(zip(read, sources, strict=True)))

    sizes = tuple(trip_count(b, first, loop) for loop in range(len(first.iterator_types)))
    update = stage(first, len(first.inputs), [AffineDim(loop) for loop in range(len(sizes))])
    indices: Sequence[AffineExpr] = first.indexing_maps[-1].results
    init = _source_of(b, first.inits[0], indices, target)
    value, epilogue = (first.results or first.inits)[0], []
    for op in others:
        if isinstance(op, linalg.StructuredOp):
            number = op.operands.index(value)
            point = _point_of(op, number, indices)
            epilogue.append(stage(op, number, point))
            indices = _indices_of(op, -1, point)
        else:
            indices = _reshaped(indices, value, op.results[0])
        value = op.results[0]
    update = replace(update, reduction=first.reductions[0])
    return Nest(sizes, init, Access(value, tuple(indices)), update, tuple(epilogue))


def _point_of(op: linalg.StructuredOp, number: int, indices: Sequence[AffineExpr]) -> list[AffineExpr]:
    """The point of an op's loops at which it visits this element of an operand."""
    found = dict(zip(op.indexing_maps[number].positions, indices, strict=True))
    return [found.get(loop, _ZERO) for loop in range(len(op.iterator_types))]


def _indices_of(op: linalg.StructuredOp, number: int, point: Sequence[AffineExpr]) -> list[AffineExpr]:
    return [index.substitute(point) for index in op.indexing_maps[number].results]


def _reshapes_units(op: Reshape) -> bool:
    """Whether it only adds or drops unit dims of a tensor."""
    shapes = [ranked(value).shape for value in (op.source, op.results[0])]
    before, after = (Drop.units(shape).entries(shape) for shape in shapes)
    is_plain = isinstance(op.source.type, RankedTensorType) and not op.attributes
    return is_plain and before == after and not any(map(why_not_in_rows, (op.source, op.results[0])))


def _reshaped(indices: Sequence[AffineExpr], value: Value, other: Value) -> list[AffineExpr]:
    """The indices of the same element in a value that differs only in its unit dims."""
    kept = iter(Drop.units(ranked(value).shape).entries(indices))
    return [_ZERO if size == 1 else next(kept) for size in ranked(other).shape]


def _must_stay(op: Operation) -> bool:
    """Whether it takes a tensor that a loop carries, which may be overwritten by the time that a later op runs."""
    return any(map(is_carried, op.operands))


# Before


def _source_of(b: Builder, value: Value, indices: Sequence[AffineExpr], target: Target) -> Access:
    """Where to read an operand: before any fills, broadcasts, transposes and reshapes of unit dims that made it."""
    for _ in range(_LONGEST_CHAIN):
        op = value.producer
        if op is None or _must_stay(op):
            break
        if isinstance(op, linalg.StructuredOp) and (moved := _moved_input(op)) is not None:
            value, indices = op.inputs[moved], _indices_of(op, moved, _point_of(op, -1, indices))
        elif isinstance(op, Reshape) and _reshapes_units(op):
            value, indices = op.source, _reshaped(indices, op.results[0], op.source)
        elif isinstance(op, tensor.PadOp) and _is_plain_pad(op):
            return _padded(b, op, indices, target)
        else:
            break
    elements = _elements(value)
    if isinstance(elements, DenseResourceAttr) and len(indices) > 1:
        value = add_resource(b, elements)
    return Access(value, tuple(indices), elements)


def _moved_input(op: linalg.StructuredOp) -> int | None:
    """The number of the input that an op does nothing but move."""
    if op.body.block.first is not op.body.block.last or not is_elementwise(op):
        return None
    (yielded,) = op.body.block.terminator.operands
    return yielded.index if yielded in op.body.block.arguments[:-1] else None


def _elements(value: Value) -> DenseElementsAttr | DenseResourceAttr | None:
    known = value.constant
    if isinstance(known, DenseElementsAttr | DenseResourceAttr) and isinstance(value.type, RankedTensorType):
        is_whole = len(known.data or b"") == value.type.element_count * element_bytes(value.type.element_type)
        return known if is_whole else None
    return None


def _is_plain_pad(op: tensor.PadOp) -> bool:
    """Whether it adds a border of one value, whose widths are static, and 0 along any dynamic dim."""
    sides = zip(op.result_type.shape, ranked(op.source).shape, op.low, op.high, strict=True)
    for size, before, low, high in sides:
        if not isinstance(low, int) or not isinstance(high, int) or min(low, high) < 0:
            return False
        if DYNAMIC in (size, before) and (low or high or size != before):
            return False
    is_pure = op.padding_value is not None and op.effect() is Effect.NONE
    return is_pure and not op.nofold and not op.attributes and not why_not_in_rows(op.source)


def _padded(b: Builder, op: tensor.PadOp, indices: Sequence[AffineExpr], target: Target) -> Access:
    """Add the pad as a fill and a copy of vectors, with its dims in the order that its source has in memory."""
    dims = range(op.result_type.rank)
    source = _source_of(b, op.source, [AffineDim(dim) for dim in dims], target)
    order = sorted(dims, key=lambda dim: -abs(source.strides.get(dim, 0)))
    sizes = tuple(size_of(b, op.source, dim) for dim in dims)
    made = op.result_type.builder().permute(order).build()
    # Not a `tensor.empty`: MLIR would merge equal fills of those, and then copy them.
    room = b.add(bufferization.AllocTensorOp(made, dynamic([sizes[dim] for dim in order]))).result
    border = op.padding_value
    assert border is not None
    if border.constant is not None:
        border = b.add(arith.ConstantOp(border.constant)).result
    filled = b.add(linalg.FillOp(border, room)).result
    inside = Access(filled, tuple(AffineDim(dim) + likely(op.low[dim]) for dim in order))
    return Access(add_nest(b, Nest(sizes, source, inside), target), tuple(indices[dim] for dim in order))


# After


def chain_to(op: Operation, room: int = _LONGEST_CHAIN) -> list[Operation]:
    """An op to vectorize and the ops that only its result passes through, up to this one. Empty if there is none."""
    if isinstance(op, linalg.StructuredOp) and is_candidate(op):
        return [] if why_left(op) else [op]
    if isinstance(op, linalg.StructuredOp):
        fed = [value for number, value in enumerate(op.inputs) if visits_once(op, number)]
    else:
        fed = [op.source] if isinstance(op, Reshape) else []
    for value in fed if room else ():
        earlier = value.producer
        if earlier and earlier.block is op.block and value.use_count == 1 and (chain := chain_to(earlier, room - 1)):
            return [*chain, op] if _can_follow(op) and not _must_stay(earlier) else []
    return []


def _can_follow(op: Operation) -> bool:
    if isinstance(op, Reshape):
        return _reshapes_units(op)
    return isinstance(op, linalg.StructuredOp) and is_elementwise(op)


def is_read_in_any_order(value: Value, room: int = _LONGEST_CHAIN) -> bool:
    """Whether all its users are to be vectorized, and will read it from before a transpose."""
    return all(_reads_in_any_order(user, room) for user in value.users)


def _reads_in_any_order(op: Operation, room: int) -> bool:
    if (isinstance(op, tensor.PadOp) and _is_plain_pad(op)) or (isinstance(op, Reshape) and _reshapes_units(op)):
        return room > 0 and is_read_in_any_order(op.results[0], room - 1)
    return bool(chain_to(op))
