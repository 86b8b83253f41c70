"""Carrying a lower rank through the ops that take tensors of any shape: loops, and arithmetic on whole tensors."""

from __future__ import annotations

from functools import partial

from ...dialects import scf, tensor
from ...dialects._sizes import ranked
from ...dialects.arith.families import ElementwiseOp
from ...rewrite import NoMatch, Replacement, Rewriter, pattern
from ...types.shaped import RankedTensorType, element_type_of
from .._carried import recarry
from .operands import added_dims, narrow, narrowed_type, restore, unit_dims, widen, without


@pattern
def narrow_carried_tensors(op: scf.ForOp, b: Rewriter) -> Replacement:
    """Carry tensors round a loop without their unit dims. The reshapes in its body then cancel with those of its ops.

        scf.for %i = %c0 to %n step %c1 iter_args(%t = %x) -> (tensor<1x4xf32>) { ... }
    becomes
        %row = tensor.collapse_shape %x [[0, 1]] : tensor<1x4xf32> into tensor<4xf32>
        scf.for %i = %c0 to %n step %c1 iter_args(%t = %row) -> (tensor<4xf32>) { ... }
    """
    changes = {
        position: (partial(narrow, dims=dims), partial(restore, dims=dims, wide=found))
        for position, found in enumerate(op.result_types)
        if isinstance(found, RankedTensorType) and (dims := unit_dims(found.shape))
    }
    return recarry(b, op, changes) if changes else NoMatch("it carries no tensor with a unit dim")


@pattern
def narrow_tensor_arithmetic(op: ElementwiseOp, b: Rewriter) -> Replacement:
    """Do arithmetic on tensors without their unit dims.

        %z = arith.addf %x, %y : tensor<1x4xf32>
    becomes
        %z = arith.addf %x0, %y0 : tensor<4xf32>
    """
    made = op.results[0].type
    if not isinstance(made, RankedTensorType):
        return NoMatch("it does not work on ranked tensors")
    tensors = [value for value in op.operands if element_type_of(value.type) is not value.type]
    shapes = [ranked(value).shape for value in (*tensors, *op.results)]
    if not (dims := [dim for dim in unit_dims(made.shape) if all(shape[dim] == 1 for shape in shapes)]):
        return NoMatch("its operands and results share no unit dim")
    operands = [narrow(b, value, dims) if value in tensors else value for value in op.operands]
    types = [narrowed_type(value.expect(RankedTensorType).type, dims) for value in op.results]
    results = b.add(op.retyped(operands, types)).results
    return [widen(b, new, old, dims) for new, old in zip(results, op.results, strict=True)]


@pattern
def narrow_element_read(op: tensor.ExtractOp, b: Rewriter) -> Replacement:
    """Read an element from a tensor as that was before it got unit dims.

        %wide = tensor.expand_shape %x [[0, 1]] output_shape [1, 4] : tensor<4xf32> into tensor<1x4xf32>
        %e = tensor.extract %wide[%c0, %i] : tensor<1x4xf32>
    becomes
        %e = tensor.extract %x[%i] : tensor<4xf32>
    """
    if not (dims := added_dims(op.source)):
        return NoMatch("its source did not just get unit dims")
    return op.replace(source=narrow(b, op.source, dims), indices=without(op.indices, dims))
