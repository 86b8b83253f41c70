"""For each op that MLIR would mislower, another form that means the same."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from ..dialects import arith, bufferization, math, memref, quant, tensor, ub, vector
from ..dialects._mislowered import (
    SIGNED,
    Fault,
    Overwrites,
    dims_that_confuse_mask,
    padded_row,
    slice_faults,
    transfer_and_mask,
    transfer_faults,
)
from ..dialects._reshapes import Expand
from ..dialects._sizes import resolved
from ..dialects._slices import Extraction, Slice
from ..dialects.arith.kinds import combiners
from ..dialects.vector.common import type_of
from ..ir import Block, Builder, IRMapping, Operation, Region, Value, clone
from ..rewrite import NoMatch
from ..types.affine import AffineDim
from ..types.drops import Drop
from ..types.maps import AffineMap
from ..types.quantized import UniformQuantizedType
from ..types.scalars import IntegerType, f64, index
from ..types.shaped import MemRefType, RankedTensorType, VectorType, element_type_of, with_element_type
from .views import drop_unit_dims, put, restore_unit_dims, take, window


def mended(
    b: Builder, op: Operation, tolerated: Collection[Fault], overwrites: Overwrites | None = None
) -> Sequence[Value]:
    """Add ops that mean the same as a faulty one, and have no fault that is not `tolerated`. Returns the results."""
    if inits := (overwrites or Overwrites()).inits(op):
        return b.add(clone(op, IRMapping({init: _copy(b, init) for init in inits}))).results
    if transfer_and_mask(op):
        return _Mender(b, tolerated).add(op.replace())
    inner, mask = (op.masked, op.mask) if isinstance(op, vector.MaskOp) else (op, None)
    if isinstance(inner, vector.OuterProductOp):
        return [_combined_apart(b, inner, mask)]
    if isinstance(inner, SIGNED | vector.MultiDimReductionOp):
        return [_on_whole_bytes(b, inner, mask)]
    if isinstance(op, vector.InsertOp):
        return [_inserted_otherwise(b, op)]
    if isinstance(op, quant.QuantCastOp):
        return b.add(op.replace(source=_copy(b, op.source))).results
    if isinstance(op, Expand):
        element = b.add(tensor.ExtractOp(op.source)).result
        return b.add(tensor.FromElementsOp([element], op.results[0].expect(RankedTensorType).type)).results
    if isinstance(op, Extraction):
        return [_extraction(b, op, [fault for fault in slice_faults(op) if fault not in tolerated])]
    if isinstance(op, Slice):
        return b.add(_insertion_at_full_rank(b, op)).results
    if isinstance(op, vector.MaskedLoadOp | vector.MaskedStoreOp | vector.ExpandLoadOp | vector.CompressStoreOp):
        row = op.operands[-1]
        offsets = b.add(vector.StepOp(type_of(row).builder().set_element_type(index).build())).result
        access = vector.GatherOp if op.results else vector.ScatterOp
        return b.add(access(op.base, op.indices, offsets, op.mask, row, attributes=op.attributes)).results
    insertions = [_insertion_at_full_rank(b, each) for each in op.walk(Slice)]
    return b.add(op.replace(body=Region(Block(ops=insertions)))).results


def _copy(b: Builder, value: Value) -> Value:
    """The same tensor or scalar, made in a way that MLIR's canonicalizer does not see through."""
    element = element_type_of(value.type)
    if isinstance(element, UniformQuantizedType):  # of which MLIR has no buffers
        integers = b.add(quant.StorageCastOp(value, quant.stored_type(value.type))).result
        return b.add(quant.StorageCastOp(_copy(b, integers), value.type)).result
    if quant.is_quantized(element):
        raise NoMatch("MLIR lowers no other quantized type")
    if isinstance(value.type, RankedTensorType):
        return b.add(bufferization.AllocTensorOp(value.type, copy=value)).result
    if not isinstance(element, IntegerType):
        return b.add(math.CopySignOp(value, value)).result
    # It is exact, since a quantized type stores 32 bits at most.
    exact = b.add(arith.SIToFPOp(value, with_element_type(value.type, f64))).result
    return b.add(arith.FPToSIOp(exact, value.type)).result


def _on_whole_bytes(b: Builder, op: Operation, mask: Value | None = None) -> Value:
    narrow = op.results[0].expect(VectorType).type
    assert isinstance(narrow.element_type, IntegerType)
    wide = IntegerType(max(8, 1 << narrow.element_type.width.bit_length()))
    operands = [b.add(arith.ExtSIOp(value, with_element_type(value.type, wide))).result for value in op.operands]
    widened = op.retyped(operands, [with_element_type(narrow, wide)])
    added = vector.add_masked(b, widened, mask) if isinstance(widened, vector.MaskableOp) else b.add(widened)
    return b.add(arith.TruncIOp(added.results[0], narrow)).result


def _combined_apart(b: Builder, op: vector.OuterProductOp, mask: Value | None) -> Value:
    """The products wrap at their own width, so only their minimum or maximum is taken on wider integers."""
    assert op.acc is not None
    products = b.add(op.replace(acc=None, kind="add")).result
    combined = _on_whole_bytes(b, combiners(products.type.element_type)[op.kind](products, op.acc))
    return combined if mask is None else b.add(arith.SelectOp(mask, combined, op.acc)).result


def _inserted_otherwise(b: Builder, op: vector.InsertOp) -> Value:
    """A part of a row goes in through that row, and a whole row as a slice."""
    row, *inner = op.position
    if inner:
        into_row = op.replace(dest=b.add(vector.ExtractOp(op.dest, [row])).result, position=inner)
        # MLIR makes a read of each row, and unrolls that in turn if it has several dims.
        part = _inserted_otherwise(b, into_row) if into_row.result.type.rank > 1 else b.add(into_row).result
        return b.add(vector.InsertOp(part, op.dest, [row])).result
    if not isinstance(row, int) or row < 0 or op.result.type.is_scalable:
        raise NoMatch("no slice stands for its position")
    zeros = [0] * (op.result.type.rank - 1)
    return b.add(
        vector.InsertStridedSliceOp(op.value, op.dest, [row, *zeros], [1] * len(zeros), attributes=op.attributes)
    ).result


def _extraction(b: Builder, op: Extraction, faults: Collection[Fault]) -> Value:
    part: Value
    if Fault.AMBIGUOUS_SLICE in faults:
        part = drop_unit_dims(b, window(b, op.source, *op.window, attributes=op.attributes), op.dropped_dims)
    else:
        part = b.add(op.replace()).part
    if part.type is not op.part.type:
        raise NoMatch("a reshape would lose its encoding")
    return _copy(b, part) if Fault.BACKWARD_SLICE in faults else part


def _insertion_at_full_rank(b: Builder, op: Slice) -> Slice:
    return op.replace(source=restore_unit_dims(b, op.part, op.dropped_dims))


def on_view(op: vector.TransferOp, view: Value, dims: Sequence[int]) -> vector.TransferOp:
    """The same transfer on a view of its base that lacks these dims, along which the vector does not run."""
    drop = Drop(dims)
    return op.replace(base=view, indices=drop.entries(op.indices), permutation_map=drop.map(op.permutation_map))


class _Mender:
    """Each method adds what stands for a transfer whose mask, if it has one, is an operand."""

    def __init__(self, b: Builder, tolerated: Collection[Fault]) -> None:
        self.b, self.tolerated = b, tolerated

    def add(self, root: Operation) -> Sequence[Value]:
        faults = [fault for fault in transfer_faults(root) if fault not in self.tolerated]
        if not faults or (found := transfer_and_mask(root)) is None:
            return self.b.add(root).results
        op, mask = found
        if op is not root:  # which is all that READ_SKIPS_MASK takes
            return self.add(op.replace(mask=mask, attributes={**root.attributes, **op.attributes}))
        return _REMEDIES[faults[0]](self, op)

    def as_scalar(self, op: vector.TransferOp) -> Sequence[Value]:
        b, base, indices, attributes = self.b, op.base, op.indices, op.attributes
        is_buffer = isinstance(base.type, MemRefType)
        if isinstance(op, vector.TransferWriteOp):
            element = b.add(vector.ExtractOp(op.value, [])).result
            store = memref.StoreOp if is_buffer else tensor.InsertOp
            return b.add(store(element, base, indices, attributes=attributes)).results
        load = memref.LoadOp if is_buffer else tensor.ExtractOp
        element = b.add(load(base, indices, attributes=attributes)).results[0]
        return b.add(vector.BroadcastOp(element, op.vector_type)).results

    def without_gaps(self, op: vector.TransferOp) -> Sequence[Value]:
        return self._on_slice(op, dims_that_confuse_mask(op))

    def on_own_dims(self, op: vector.TransferOp) -> Sequence[Value]:
        """On a slice that has just the dims of the vector. If the base has no others, with its dims in their order."""
        along = op.permutation_map.positions
        if others := [dim for dim in range(op.base_type.rank) if dim not in along]:
            return self._on_slice(op, others)
        if not op.permutation_map.is_permutation or op.permutation_map.is_identity:
            raise NoMatch(f"MLIR would {Fault.READ_SKIPS_WRITE.value}")
        order = [along.index(dim) for dim in range(len(along))]
        changes = {"permutation_map": AffineMap.identity(len(order)), "in_bounds": [op.in_bounds[n] for n in order]}
        if isinstance(op, vector.TransferWriteOp):
            return self.add(op.replace(value=self.b.add(vector.TransposeOp(op.value, order)).result, **changes))
        (read,) = self.add(op.replace(result_type=op.vector_type.builder().permute(*order).build(), **changes))
        return self.b.add(vector.TransposeOp(read, [order.index(n) for n in range(len(order))])).results

    def _on_slice(self, op: vector.TransferOp, dims: Sequence[int]) -> Sequence[Value]:
        at = resolved([op.indices[dim] for dim in dims])
        sliced = on_view(op, take(self.b, op.base, dims, at), dims)
        results = self.add(sliced) if padded_row(sliced) == padded_row(op) else self.as_column(sliced)
        return [put(self.b, part, op.base, dims, at) for part in results] if op.is_write else results

    def blended(self, op: vector.TransferOp) -> Sequence[Value]:
        """Write every lane, with what is there already in those that are masked off."""
        assert isinstance(op, vector.TransferWriteOp) and op.mask is not None
        b, moved, permutation = self.b, op.vector_type, op.permutation_map
        padding = b.add(ub.PoisonOp(moved.element_type)).result
        (old,) = self.add(vector.TransferReadOp(op.base, op.indices, padding, moved, permutation, op.in_bounds))
        mask = op.mask
        if not permutation.is_minor_identity:
            along = [dim for dim in permutation.positions if dim is not None]
            mask = b.add(vector.TransposeOp(mask, [sorted(along).index(dim) for dim in along])).result
        return self.add(op.replace(value=b.add(arith.SelectOp(mask, op.value, old)).result, mask=None))

    def through_select(self, op: vector.TransferOp) -> Sequence[Value]:
        """Put a select that changes nothing between a read and the write of its result."""
        assert isinstance(op, vector.TransferWriteOp)
        read, read_mask = transfer_and_mask(op.value.producer) or (None, None)
        mask = read_mask or op.mask
        assert isinstance(read, vector.TransferReadOp) and mask is not None
        padding = self.b.add(vector.BroadcastOp(read.padding, op.vector_type)).result
        return self.add(op.replace(value=self.b.add(arith.SelectOp(mask, op.value, padding)).result))

    def as_column(self, op: vector.TransferOp) -> Sequence[Value]:
        """With a last dim of size 1 in the base and the vector, so that each element is a row of its own."""
        b, rank = self.b, op.base_type.rank
        changes = {
            "base": restore_unit_dims(b, op.base, [rank]),
            "indices": [*op.indices, arith.constant(b, 0)],
            "permutation_map": AffineMap(rank + 1, 0, [*op.permutation_map.results, AffineDim(rank)]),
            "in_bounds": [*op.in_bounds, True],
            "mask": op.mask and b.add(vector.ShapeCastOp(op.mask, _column(op.mask_type))).result,
        }
        if isinstance(op, vector.TransferWriteOp):
            value = b.add(vector.ShapeCastOp(op.value, _column(op.vector_type))).result
            return [drop_unit_dims(b, new, [rank]) for new in self.add(op.replace(value=value, **changes))]
        (read,) = self.add(op.replace(result_type=_column(op.vector_type), **changes))
        return b.add(vector.ShapeCastOp(read, op.vector_type)).results


def _column(type: VectorType) -> VectorType:
    return type.builder().insert_dim(type.rank).build()


_REMEDIES: dict[Fault, Callable[[_Mender, vector.TransferOp], Sequence[Value]]] = {
    Fault.STRIDED_ELEMENT: _Mender.as_scalar,
    Fault.MASK_OUT_OF_ORDER: _Mender.without_gaps,
    Fault.PART_LOOKS_WHOLE: _Mender.on_own_dims,
    Fault.MASKED_LOOKS_WHOLE: _Mender.blended,
    Fault.READ_SKIPS_WRITE: _Mender.on_own_dims,
    Fault.COPY_SKIPS_MASK: _Mender.through_select,
    Fault.PACKED_ROW: _Mender.as_column,
    Fault.PACKED_IF_COPIED: _Mender.as_column,
}
