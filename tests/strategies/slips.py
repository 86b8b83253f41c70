"""Patterns that are right when `slip` is None, and otherwise have the one mistake that it names."""

from shapedtypes import AffineDim, AffineMap, RankedTensorType, Scalable
from shapedtypes.dialects import arith, linalg, vector
from shapedtypes.ir import clone_region
from shapedtypes.rewrite import NoMatch, Rewriter, pattern
from shapedtypes.transforms import empty, put, size_of, take, transpose


def zeros_like(b, value):
    element = value.type.element_type
    room = empty(b, [size_of(b, value, dim) for dim in range(value.type.rank)], element)
    if room.type is not value.type:
        raise NoMatch("it has an encoding")
    return b.add(linalg.FillOp(arith.constant(b, 0, element), room)).result


def unit_height(slip):
    @pattern
    def drop_unit_height(op: linalg.Conv2DNhwcHwcfOp, b: Rewriter):
        image, kernel, init = (value.expect(RankedTensorType) for value in op.operands)
        if kernel.type.shape[0] != 1 or (init.type.shape[1] != 1 and slip != "bound"):
            return NoMatch("the window or the output is more than one row high")
        height = image.type.shape[1]
        row = height - 1 if slip == "index" and isinstance(height, int) else 0
        start = take(b, init, dim=1)
        rows = take(b, image, dim=1, index=row), take(b, kernel, dim=0)
        strides = [min(op.strides)] if slip == "stride" else op.strides[1:]
        dilations = [min(op.dilations)] if slip == "dilation" else op.dilations[1:]
        if slip == "dynamic stride" and not image.type.has_static_shape:
            strides = [1]
        start = zeros_like(b, start) if slip == "init" else start
        conv = b.add(linalg.Conv1DNwcWcfOp(*rows, start, strides=strides, dilations=dilations))
        return put(b, conv.result, init, dim=1)

    return drop_unit_height


def pointwise_window(slip):
    @pattern
    def contract_pointwise_window(op: linalg.Conv2DNchwFchwOp, b: Rewriter):
        image, kernel, init = (value.expect(RankedTensorType) for value in op.operands)
        if kernel.type.shape[2:] != (1, 1):
            return NoMatch("the window is not 1x1")
        if not image.type.has_static_shape or image.type.shape[2:] != init.type.shape[2:]:
            return NoMatch("some of the image is not read")
        weights = take(b, kernel, dim=(2, 3))
        is_swapped = slip == "map" and weights.type.has_static_shape and len(set(weights.type.shape)) == 1
        loops = (0, 4, 2, 3), (4, 1) if is_swapped else (1, 4), (0, 1, 2, 3)
        return linalg.ContractOp(image, weights, init, [AffineMap.projection(5, used) for used in loops])

    return contract_pointwise_window


def unit_loop(slip):
    @pattern
    def drop_first_loop(op: linalg.GenericOp, b: Rewriter):
        (init, *others), count = op.inits, len(op.iterator_types)
        init = init.expect(RankedTensorType)
        if others or not count or any(op.walk(linalg.IndexOp)):
            return NoMatch("it has two results, no loop or an index")
        if not all(indexing.is_projected_permutation for indexing in op.indexing_maps):
            return NoMatch("a map is not a projected permutation")
        places = [m.positions.index(0) if 0 in m.positions else None for m in op.indexing_maps]
        sizes = {value.type.shape[at] for value, at in zip(op.operands, places, strict=True) if at is not None}
        if sizes != {1} and not (slip == "bound" and 1 not in sizes and places[-1] is None):
            return NoMatch("the first loop is not known to run once")
        cuts = [0 if slip == "dim" and at is not None else at for at in places]
        parts = [v if at is None else take(b, v, dim=at) for v, at in zip(op.operands, cuts, strict=True)]
        maps = [AffineMap.projection(count - 1, [n - 1 for n in m.positions if n]) for m in op.indexing_maps]
        start = zeros_like(b, parts[-1]) if slip == "init" else parts[-1]
        smaller = b.add(linalg.GenericOp(parts[:-1], [start], maps, op.iterator_types[1:], clone_region(op.body)))
        return smaller.result if places[-1] is None else put(b, smaller.result, init, dim=cuts[-1])

    return drop_first_loop


def interchange(slip):
    @pattern
    def rotate_loops(op: linalg.GenericOp, b: Rewriter):
        count = len(op.iterator_types)
        if count < 2 or "rotated" in op.attributes:
            return NoMatch("there is nothing to rotate")
        order = [*range(1, count), 0]
        maps = [indexing.select_dims(order) for indexing in op.indexing_maps]
        if slip == "map":  # it takes any sum of loops for a plain one
            maps = [AffineMap(count, 0, map(_first_loop, indexing.results)) for indexing in maps]

        def compute(block, *elements):
            values = dict(zip(op.body.block.arguments, elements, strict=True))
            for inner in list(op.body.block)[:-1]:
                if isinstance(inner, linalg.IndexOp):
                    made = linalg.IndexOp(order[inner.dim] if slip == "index" else order.index(inner.dim))
                else:
                    made = inner.retyped([values.get(v, v) for v in inner.operands], inner.result_types)
                values[inner.results[0]] = block.add(made).results[0]
            return [values.get(value, value) for value in op.body.block.terminator.operands]

        kinds, body = [op.iterator_types[loop] for loop in order], linalg.make_body(op.operands, compute)
        return linalg.GenericOp(op.inputs, op.inits, maps, kinds, body, attributes={"rotated": True})

    return rotate_loops


def _first_loop(expr):
    return _first_loop(expr.lhs) if hasattr(expr, "lhs") else expr


def transposed_input(slip):
    @pattern
    def transpose_first_input(op: linalg.GenericOp, b: Rewriter):
        first, indexing = op.inputs[0].expect(RankedTensorType), op.indexing_maps[0]
        if not indexing.is_projected_permutation or list(indexing.positions) == sorted(indexing.positions):
            return NoMatch("its first input is read in order")
        loops = sorted(indexing.positions)
        order = [indexing.positions.index(loop) for loop in loops]
        moved = transpose(b, first, [order.index(dim) for dim in range(len(order))] if slip == "map" else order)
        maps = [AffineMap.projection(indexing.num_dims, loops), *op.indexing_maps[1:]]
        return linalg.GenericOp([moved, *op.inputs[1:]], op.inits, maps, op.iterator_types, clone_region(op.body))

    return transpose_first_input


def leading_unit_read(slip):
    @pattern
    def read_without_leading_unit(op: vector.TransferReadOp, b: Rewriter):
        wanted, along = op.result.type, op.permutation_map.positions
        if wanted.rank < 2 or wanted.shape[0] not in ((1, Scalable(1)) if slip == "dim" else (1,)):
            return NoMatch("there is no leading unit dim")
        if not op.in_bounds[0] and slip != "bound":
            return NoMatch("the leading dim may be out of bounds")
        if op.mask is not None and slip != "mask":
            return NoMatch("it is masked")
        indices, indexing, in_bounds = list(op.indices), op.permutation_map.drop_results([0]), op.in_bounds[1:]
        if slip == "index" and along[0] is not None:
            indices[along[0]] = arith.constant(b, 0)
        if slip == "map" and None not in along:
            indexing = AffineMap(indexing.num_dims, 0, map(AffineDim, sorted(along[1:])))
        if slip == "other bound":
            in_bounds = [dim is None or fits for dim, fits in zip(along[1:], op.in_bounds, strict=False)]
        row = wanted.builder().drop_dim(0).build()
        read = b.add(vector.TransferReadOp(op.base, indices, op.padding, row, indexing, in_bounds))
        return vector.BroadcastOp(read.result, wanted)

    return read_without_leading_unit


def leading_unit_write(slip):
    @pattern
    def write_without_leading_unit(op: vector.TransferWriteOp, b: Rewriter):
        held, along = op.vector_type, op.permutation_map.positions
        if held.rank < 2 or held.shape[0] != 1 or not op.in_bounds[0] or op.mask is None:
            return NoMatch("it is not a masked write with a leading unit dim")
        if along[0] != min(along):
            return NoMatch("the leading dim of the mask is another")
        row, mask = (b.add(vector.ExtractOp(value, [0])).result for value in (op.operands[0], op.mask))
        maker = op.mask.producer
        if slip == "mask" and isinstance(maker, vector.CreateMaskOp):  # the bound of the dropped dim may be 0
            mask = b.add(vector.CreateMaskOp(maker.operands[1:], mask.type)).result
        indexing = op.permutation_map.drop_results([0])
        return vector.TransferWriteOp(row, op.base, op.indices, indexing, op.in_bounds[1:], mask)

    return write_without_leading_unit


SLIPS = {
    unit_height: ["stride", "dilation", "index", "bound", "init", "dynamic stride"],
    pointwise_window: ["map"],
    unit_loop: ["dim", "bound", "init"],
    interchange: ["index", "map"],
    transposed_input: ["map"],
    leading_unit_read: ["index", "map", "mask", "bound", "other bound", "dim"],
    leading_unit_write: ["mask"],
}
