"""The canonical patterns of the linalg dialect."""

from __future__ import annotations

from typing import TypeVar

from ...dialects import arith, linalg, tensor
from ...dialects._casts import uncast
from ...dialects._storage import are_stored_alike, encoding_of, is_carried, loop_needs_copy
from ...ir import Value, VerificationError
from ...ir.assembly import schema_of
from ...rewrite import NoMatch, Replacement, Rewriter, add_folded, pattern
from ...types.dense import DenseElementsAttr
from ...types.drops import Drop
from ...types.maps import AffineMap
from . import register_canonical
from .shaped import cast_to

_Named = TypeVar("_Named", bound=linalg.NamedOp)
_View = tensor.ExtractSliceOp | tensor.CollapseShapeOp
_MOST_VIEWS = 64  # each view looks at all the others


def _made_by(value: Value, kind: type[_Named]) -> _Named:
    producer = value.producer
    if not isinstance(producer, kind) or producer.stated_body or producer.calls_library:
        raise NoMatch(f"its input is not the result of a plain '{kind.name}'")
    return producer


def _check_plain(op: linalg.NamedOp) -> None:
    if op.stated_body or op.calls_library:
        raise NoMatch("it states a body or a library function of its own")


def _check_no_stopover(first: linalg.NamedOp, second: linalg.NamedOp) -> None:
    """Refuse to skip the result of the first op, if that is stored like neither its input nor the second's init."""
    if not any(are_stored_alike(first.result, end) for end in (first.inputs[0], second.inits[0])):
        raise NoMatch("its input is a copy in another memory space or encoding")
    if is_carried(first.inputs[0]):
        raise NoMatch("its input is a copy of a tensor that a loop carries")


@register_canonical
@pattern
def merge_transposes(op: linalg.TransposeOp, b: Rewriter) -> Replacement:
    """Transpose once. If the two undo each other, what is left folds away.

        %t = linalg.transpose ins(%x) outs(%a) permutation = [1, 0, 2]
        %y = linalg.transpose ins(%t) outs(%b) permutation = [0, 2, 1]
    becomes
        %y = linalg.transpose ins(%x) outs(%b) permutation = [1, 2, 0]
    """
    _check_plain(op)
    first = _made_by(op.input, linalg.TransposeOp)
    _check_no_stopover(first, op)
    b.merges(first)
    order = [first.permutation[dim] for dim in op.permutation]
    return op.replace(input=first.input, permutation=order, location=None)


@register_canonical
@pattern
def merge_broadcasts(op: linalg.BroadcastOp | linalg.TransposeOp, b: Rewriter) -> Replacement:
    """Broadcast straight to the last shape, unless that would put the dims of the input in another order.

        %t = linalg.broadcast ins(%x : tensor<4xf32>) outs(%a : tensor<4x2xf32>) dimensions = [1]
        %y = linalg.transpose ins(%t) outs(%b : tensor<2x4xf32>) permutation = [1, 0]
    becomes
        %y = linalg.broadcast ins(%x) outs(%b) dimensions = [0]
    """
    _check_plain(op)
    first = _made_by(op.input, linalg.BroadcastOp)
    read = first.indexing_maps[0].compose(op.indexing_maps[0])
    added = Drop(dim for dim in range(read.num_dims) if dim not in read.positions)
    if read is not AffineMap.projection(read.num_dims, added.entries(range(read.num_dims))):
        return NoMatch("it changes the order of the dims that were there before the broadcast")
    _check_no_stopover(first, op)
    b.merges(first)
    return linalg.BroadcastOp(first.input, op.init, added, attributes=op.attributes)


@register_canonical
@pattern
def shuffle_uniform(op: linalg.BroadcastOp | linalg.TransposeOp, b: Rewriter) -> Replacement:
    """There is nothing to move where all elements are the same: in a fill, or in a splat constant.

        %t = linalg.fill ins(%zero : f32) outs(%a : tensor<2x4xf32>)
        %y = linalg.transpose ins(%t) outs(%b : tensor<4x2xf32>) permutation = [1, 0]
    becomes
        %y = linalg.fill ins(%zero : f32) outs(%b : tensor<4x2xf32>)
    """
    _check_plain(op)
    if not are_stored_alike(op.input, op.init):
        return NoMatch("it moves its input to another memory space or encoding")
    constant = op.input.constant
    if isinstance(constant, DenseElementsAttr) and constant.is_splat and op.results and op.result.type.has_static_shape:
        if is_carried(op.init):
            return NoMatch("it writes to a tensor that a loop carries")
        return arith.ConstantOp(DenseElementsAttr.from_bytes(constant.data, op.result.type), attributes=op.attributes)
    fill = _made_by(op.input, linalg.FillOp)
    b.merges(fill)
    return linalg.FillOp(fill.value, op.init, attributes=op.attributes)


@register_canonical
@pattern
def extract_from_fill(op: tensor.ExtractOp, b: Rewriter) -> Replacement:
    """Any element of a filled tensor is the value that it was filled with.

        %t = linalg.fill ins(%x : f32) outs(%a : tensor<4xf32>)
        %y = tensor.extract %t[%i]
    makes %y the same as %x.
    """
    return _made_by(op.source, linalg.FillOp).value


@register_canonical
@pattern
def fill_only_view(op: _View, b: Rewriter) -> Replacement:
    """Fill just the slice, or the tensor of lower rank, if such views are all that is used of a fill.

        %t = linalg.fill ins(%x : f32) outs(%a : tensor<4x8xf32>)
        %y = tensor.extract_slice %t[2, 1] [1, 3] [1, 1] : tensor<4x8xf32> to tensor<3xf32>
    becomes
        %s = tensor.extract_slice %a[2, 1] [1, 3] [1, 1] : tensor<4x8xf32> to tensor<3xf32>
        %y = linalg.fill ins(%x : f32) outs(%s : tensor<3xf32>)
    """
    fill = _made_by(op.source, linalg.FillOp)
    if op.source.use_count > _MOST_VIEWS or not all(isinstance(user, _View) for user in op.source.users):
        return NoMatch("the whole fill may be needed")
    if encoding_of(op.source) is not encoding_of(op.result):
        return NoMatch("it changes the encoding of the fill")
    b.merges(fill)
    return fill.replace(init=add_folded(b, op.replace(source=fill.init)), location=None)


@register_canonical
@pattern
def remove_identity(op: linalg.GenericOp | linalg.MapOp | linalg.CopyOp, b: Rewriter) -> Replacement:
    """Remove an op that only hands on whole operands. On buffers, that is one that copies each onto itself.

        %y = linalg.generic {indexing_maps = [#same, #same], ...} ins(%x : tensor<4xf32>) outs(%a : tensor<4xf32>) {
        ^bb0(%in: f32, %out: f32):
          linalg.yield %in : f32
    makes %y the same as %x.
    """
    if op.calls_library:
        return NoMatch("the library function that it names may do more than its body")
    block = op.body.block
    if block.first is not block.terminator:
        return NoMatch("its body computes something")
    maps, sources = op.indexing_maps, []
    for number, yielded in enumerate(block.terminator.operands, len(op.inputs)):
        if yielded not in block.arguments or maps[yielded.index] is not maps[number] or not maps[number].is_permutation:
            return NoMatch("it does not hand on each element in its place")
        source, init = op.operands[yielded.index], op.operands[number]
        if source.type is not init.type or not (op.results or source is init):
            return NoMatch("it copies to another buffer or another type")
        if not are_stored_alike(source, init):
            return NoMatch("it copies to another memory space")
        if loop_needs_copy(source, init):
            return NoMatch("it copies from or to a tensor that a loop carries")
        sources.append(source)
    return sources if op.results else ()


@register_canonical
@pattern
def skip_operand_casts(op: linalg.StructuredOp, b: Rewriter) -> Replacement:
    """Work on what the operands were before casts that only forgot their sizes or layout.

        %d = tensor.cast %x : tensor<4x8xf32> to tensor<?x?xf32>
        %y = linalg.matvec ins(%d, %v : tensor<?x?xf32>, tensor<8xf32>) ...
    becomes
        %y = linalg.matvec ins(%x, %v : tensor<4x8xf32>, tensor<8xf32>) ...
    """
    if all(uncast(value) is value for value in op.operands):
        return NoMatch("no operand comes from such a cast")
    if op.calls_library:
        return NoMatch("the library function that it names takes these types")
    changes = {}
    for field in schema_of(type(op)).operands:
        given = getattr(op, field.name)
        changes[field.name] = uncast(given) if isinstance(given, Value) else [uncast(value) for value in given]
    refined = op.replace(**changes)
    try:
        refined.verify()
    except VerificationError as error:
        return NoMatch(f"with the sizes that the casts hide, {error.message}")
    return [cast_to(b, new, old.type) for new, old in zip(b.add(refined).results, op.results, strict=True)]
