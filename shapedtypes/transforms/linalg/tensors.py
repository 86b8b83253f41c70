"""The unit dims of the tensor ops that stand between linalg ops: pads, slices and concatenations."""

from __future__ import annotations

from ...dialects import arith, scf, tensor
from ...dialects._reshapes import Reshape
from ...dialects._sizes import ranked, resolved
from ...dialects._slices import Slice, Window
from ...dialects._storage import encoding_of
from ...ir import Block, IRMapping, Region, Value, clone_ops
from ...rewrite import NoMatch, Replacement, Rewriter, pattern
from ...types.drops import Drop
from ...types.scalars import index
from ..dropping import narrow, widen
from ..views import require_same_elements


@pattern
def narrow_pad(op: tensor.PadOp, b: Rewriter) -> Replacement:
    """Drop the unit dims that get no padding. The body sees 0 as its position along them.

        %y = tensor.pad %x low[0, 1] high[0, 2] {...} : tensor<1x3xf32> to tensor<1x6xf32>
    becomes
        %row = tensor.collapse_shape %x [[0, 1]] : tensor<1x3xf32> into tensor<3xf32>
        %y = tensor.pad %row low[1] high[2] {...} : tensor<3xf32> to tensor<6xf32>
        tensor.expand_shape %y [[0, 1]] output_shape [1, 6] : tensor<6xf32> into tensor<1x6xf32>
    """
    low, high, made = op.low, op.high, op.result_type
    units = Drop.units(ranked(op.source).shape, made.shape)
    if not (drop := Drop([dim for dim in units if resolved([low[dim], high[dim]]) == (0, 0)])):
        return NoMatch("it has no unit dim that is known to get no padding")
    old, block = op.body.block, Block([index] * (made.rank - len(drop)))
    mapping = IRMapping()
    for dim, position in enumerate(old.arguments):
        if dim not in drop:
            mapping[position] = block.arguments[drop.position(dim)].named(position.name)
        elif position.use_count:
            mapping[position] = arith.constant(block, 0)
    for inner in clone_ops(old, mapping):
        block.add(inner)
    padded = op.replace(
        source=narrow(b, op.source, drop),
        low=drop.entries(low),
        high=drop.entries(high),
        body=Region(block),
        result_type=drop.type(made),
    )
    return widen(b, b.add(padded).result, op.result, drop)


@pattern
def narrow_concat(op: tensor.ConcatOp, b: Rewriter) -> Replacement:
    """Drop the unit dims that all inputs have, other than the one that they are joined along.

        %z = tensor.concat dim(1) %x, %y : (tensor<1x2xf32>, tensor<1x3xf32>) -> tensor<1x5xf32>
    becomes
        %z = tensor.concat dim(0) %x0, %y0 : (tensor<2xf32>, tensor<3xf32>) -> tensor<5xf32>
    """
    if not (drop := Drop.units(*[ranked(value).shape for value in (*op.inputs, op.result)]).sparing([op.dim])):
        return NoMatch("its inputs share no unit dim, but for the one that they are joined along")
    inputs = [narrow(b, value, drop) for value in op.inputs]
    joined = op.replace(inputs=inputs, dim=drop.position(op.dim), result_type=drop.type(op.result_type))
    return widen(b, b.add(joined).result, op.result, drop)


def added_dims(value: Value) -> Drop:
    """The unit dims that a reshape has just put into a tensor, if that is all that it did."""
    reshape = value.producer
    if not isinstance(reshape, tensor.ExpandShapeOp) or encoding_of(reshape.source) is not encoding_of(value):
        return Drop()
    return unit_dims_of(reshape)


def unit_dims_of(reshape: Reshape) -> Drop:
    """The unit dims that only one side of a reshape has, if it does nothing else."""
    units = Drop.units(reshape.fine_shape)
    for group in reshape.reassociation:
        units = units.sparing_one_of(group[::-1])
    return units if len(units) == len(reshape.fine_shape) - len(reshape.reassociation) else Drop()


def _slice_dims(op: Slice) -> tuple[Drop, Drop]:
    """The dims that the whole and the part of a slice lose. The whole loses only those that it was just given."""
    sizes = op.sizes
    of_whole = Drop([dim for dim in added_dims(op.whole) if sizes[dim] == 1])
    of_part = Drop.units(ranked(op.part).shape)
    if not of_whole and not of_part:
        raise NoMatch("the slice has no unit dim left")
    return of_whole, of_part


def _window_without(op: Slice, drop: Drop) -> Window:
    """The one element of a unit dim is at offset 0, whatever value says so."""
    return Window(*[drop.entries(entries) for entries in op.window])


@pattern
def narrow_extraction(op: tensor.ExtractSliceOp, b: Rewriter) -> Replacement:
    """Let a slice drop all its unit dims, and take it from the source as that was before it got any.

        %y = tensor.extract_slice %x[1, 2] [1, 4] [1, 1] : tensor<3x8xf32> to tensor<1x4xf32>
    becomes
        %y = tensor.extract_slice %x[1, 2] [1, 4] [1, 1] : tensor<3x8xf32> to tensor<4xf32>
        tensor.expand_shape %y [[0, 1]] output_shape [1, 4] : tensor<4xf32> into tensor<1x4xf32>
    """
    of_whole, of_part = _slice_dims(op)
    source, selected = narrow(b, op.source, of_whole), _window_without(op, of_whole)
    taken = op.replace(source=source, result_type=of_part.type(op.result_type), **selected._asdict())
    require_same_elements(ranked(source), taken.result_type)
    return widen(b, b.add(taken).result, op.result, of_part)


@pattern
def narrow_insertion(op: tensor.InsertSliceOp, b: Rewriter) -> Replacement:
    """Insert a part without its unit dims, into the destination as that was before it got any.

        %y = tensor.insert_slice %x into %t[1, 2] [1, 4] [1, 1] : tensor<1x4xf32> into tensor<3x8xf32>
    becomes
        %row = tensor.collapse_shape %x [[0, 1]] : tensor<1x4xf32> into tensor<4xf32>
        %y = tensor.insert_slice %row into %t[1, 2] [1, 4] [1, 1] : tensor<4xf32> into tensor<3x8xf32>
    """
    of_whole, of_part = _slice_dims(op)
    source, dest = narrow(b, op.source, of_part), narrow(b, op.dest, of_whole)
    inserted = op.replace(source=source, dest=dest, **_window_without(op, of_whole)._asdict())
    return widen(b, b.add(inserted).result, op.result, of_whole)


@pattern
def narrow_parallel_insertions(op: scf.InParallelOp, b: Rewriter) -> Replacement:
    """The same for each `parallel_insert_slice`. No reshape may stand beside one, so they go before their parent.

        scf.forall.in_parallel { tensor.parallel_insert_slice %x into %t[%i, 0] [1, 4] [1, 1] : tensor<1x4xf32> ... }
    becomes
        %row = tensor.collapse_shape %x [[0, 1]] : tensor<1x4xf32> into tensor<4xf32>
        scf.forall.in_parallel { tensor.parallel_insert_slice %row into %t[%i, 0] [1, 4] [1, 1] : tensor<4xf32> ... }
    """
    insertions = list(op.walk(tensor.ParallelInsertSliceOp))
    parts = [narrow(b, each.source, Drop.units(ranked(each.source).shape)) for each in insertions]
    if parts == [each.source for each in insertions]:
        return NoMatch("no slice that it inserts has a unit dim")
    narrowed = [each.replace(source=part) for each, part in zip(insertions, parts, strict=True)]
    return op.replace(body=Region(Block(ops=narrowed)))
