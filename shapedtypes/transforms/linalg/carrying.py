"""Carrying a lower rank through the ops that take tensors of any shape: loops, and arithmetic on whole tensors."""

from __future__ import annotations

from ...dialects import scf, tensor
from ...dialects._sizes import ranked
from ...ir import ELEMENTWISE, PURE, Operation
from ...rewrite import NoMatch, Replacement, Rewriter, pattern
from ...types.drops import Drop
from ...types.shaped import RankedTensorType, element_type_of
from ..dropping import narrow, narrow_carried, narrowed_op, quantized_dims, widen
from .tensors import added_dims


@pattern
def narrow_carried_tensors(op: scf.ForOp, b: Rewriter) -> Replacement:
    """Carry tensors round a loop without their unit dims. The reshapes in its body then cancel with those of its ops.

        scf.for %i = %c0 to %n step %c1 iter_args(%t = %x) -> (tensor<1x4xf32>) { ... }
    becomes
        %row = tensor.collapse_shape %x [[0, 1]] : tensor<1x4xf32> into tensor<4xf32>
        scf.for %i = %c0 to %n step %c1 iter_args(%t = %row) -> (tensor<4xf32>) { ... }
    """
    tensors = [found for found in op.result_types if isinstance(found, RankedTensorType)]
    return narrow_carried(b, op, {found: Drop.units(found.shape).sparing(quantized_dims(found)) for found in tensors})


@pattern(traits=(PURE, ELEMENTWISE))
def narrow_tensor_arithmetic(op: Operation, b: Rewriter) -> Replacement:
    """Do arithmetic on tensors without their unit dims.

        %z = arith.addf %x, %y : tensor<1x4xf32>
    becomes
        %z = arith.addf %x0, %y0 : tensor<4xf32>
    """
    return narrow_alike(op, b)


def narrow_alike(op: Operation, b: Rewriter) -> Replacement:
    """Drop the unit dims that all the tensors of an op share, if it treats each position alike."""
    if not op.results or not all(isinstance(found, RankedTensorType) for found in op.result_types):
        return NoMatch("it does not work on ranked tensors")
    types = [ranked(v) for v in (*op.operands, *op.results) if element_type_of(v.type) is not v.type]
    shapes, quantized = [found.shape for found in types], [dim for found in types for dim in quantized_dims(found)]
    if len({*map(len, shapes)}) > 1 or not (drop := Drop.units(*shapes).sparing(quantized)):
        return NoMatch("its operands and results share no unit dim")
    results = b.add(narrowed_op(b, op, drop, RankedTensorType)).results
    return [widen(b, new, old, drop) for new, old in zip(results, op.results, strict=True)]


@pattern
def narrow_element_read(op: tensor.ExtractOp, b: Rewriter) -> Replacement:
    """Read an element from a tensor as that was before it got unit dims.

        %wide = tensor.expand_shape %x [[0, 1]] output_shape [1, 4] : tensor<4xf32> into tensor<1x4xf32>
        %e = tensor.extract %wide[%c0, %i] : tensor<1x4xf32>
    becomes
        %e = tensor.extract %x[%i] : tensor<4xf32>
    """
    if not (drop := added_dims(op.source)):
        return NoMatch("its source did not just get unit dims")
    return op.replace(source=narrow(b, op.source, drop), indices=drop.entries(op.indices))
