"""The unit dims of quantized tensors.

No slice or reshape may change an element type, as moving a quantized axis does, and MLIR compiles none of a quantized
tensor. So it is the stored integers that move, between two `quant.scast`s, which cancel with those of the next op.
"""

from __future__ import annotations

from ...dialects import linalg, quant, tensor
from ...dialects._reshapes import Reshape
from ...ir import Operation, Value
from ...rewrite import NoMatch, Replacement, Rewriter, pattern
from ...types.quantized import UniformQuantizedType
from ...types.shaped import RankedTensorType
from ..dropping import as_integers, as_quantized, quantized_dims
from .carrying import narrow_alike

_Mover = (
    tensor.ExtractSliceOp
    | tensor.InsertSliceOp
    | tensor.ConcatOp
    | tensor.EmptyOp
    | linalg.CopyOp
    | linalg.TransposeOp
    | linalg.BroadcastOp
)


@pattern
def narrow_quantization(op: quant.QuantizeCastOp | quant.DequantizeCastOp, b: Rewriter) -> Replacement:
    """Quantize or dequantize without the unit dims, other than those along which the scales vary.

        %q = quant.qcast %x : tensor<1x2xf32> to tensor<1x2x!quant.uniform<i8:f32:1, {0.5, 2.0}>>
    becomes
        %q = quant.qcast %x0 : tensor<2xf32> to tensor<2x!quant.uniform<i8:f32:0, {0.5, 2.0}>>
    """
    return narrow_alike(op, b)


@pattern
def move_integers(op: _Mover, b: Rewriter) -> Replacement:
    """Let an op that only moves elements work on the stored integers, whose unit dims can go in the usual way.

        %y = tensor.extract_slice %q[1, 0] [1, 2] [1, 1] : tensor<3x2x!per_axis> to tensor<1x2x!per_axis>
    becomes
        %n = quant.scast %q : tensor<3x2x!per_axis> to tensor<3x2xi8>
        %m = tensor.extract_slice %n[1, 0] [1, 2] [1, 1] : tensor<3x2xi8> to tensor<1x2xi8>
        %y = quant.scast %m : tensor<1x2xi8> to tensor<1x2x!per_axis>
    """
    if not op.results or not quantized_dims(op.results[0].type):
        return NoMatch("its result is not quantized along an axis")
    if op.regions or not any(value.expect(RankedTensorType).type.unit_dims for value in _tensors(op)):
        return NoMatch("it has no unit dim, or has a body of its own")
    return _on_integers(op, b)


@pattern
def reshape_integers(op: tensor.CollapseShapeOp | tensor.ExpandShapeOp, b: Rewriter) -> Replacement:
    """Next to a cast of the quant dialect, reshape the stored integers.

        %q = quant.qcast %x : tensor<4xf32> to tensor<4x!q>
        %y = tensor.expand_shape %q [[0, 1]] output_shape [1, 4] : tensor<4x!q> into tensor<1x4x!q>
    becomes
        %m = tensor.expand_shape %n [[0, 1]] output_shape [1, 4] : tensor<4xi8> into tensor<1x4xi8>  // between scasts
    """
    if not isinstance(op.result.type.element_type, UniformQuantizedType):
        return NoMatch("its tensor is not quantized")
    if not any(isinstance(other, quant.QuantCastOp) for other in (op.source.producer, *op.result.users)):
        return NoMatch("no cast of the quant dialect is next to it")
    return _on_integers(op, b)


def _tensors(op: Operation) -> list[Value]:
    return [value for value in (*op.operands, *op.results) if isinstance(value.type, RankedTensorType)]


def _on_integers(op: _Mover | Reshape, b: Rewriter) -> Replacement:
    (old,), tensors = op.results, _tensors(op)
    if len({value.expect(RankedTensorType).type.element_type for value in tensors}) > 1:
        return NoMatch("its tensors are quantized in different ways")
    operands = [as_integers(b, value) if value in tensors else value for value in op.operands]
    (moved,) = b.add(op.retyped(operands, [quant.stored_type(old.type)])).results
    return as_quantized(b, moved, old.type).named("cast")


QUANTIZED_PATTERNS = narrow_quantization, move_integers, reshape_integers
