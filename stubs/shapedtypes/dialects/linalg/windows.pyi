from collections.abc import Sequence
from shapedtypes.dialects.linalg.named import NamedOp
from shapedtypes.ir import Value
from shapedtypes.ir import attribute
from shapedtypes.ir import operand
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.types.maps import AffineMap
class ConvolutionOp(NamedOp):
    image: Value = operand()
    kernel: Value = operand()
    @property
    def strides(self) -> Sequence[int]: ...
    @property
    def dilations(self) -> Sequence[int]: ...
    @property
    def indexing_maps(self) -> Sequence[AffineMap]: ...
    def verify(self) -> None: ...
class Plain(ConvolutionOp):
    init: Value = operand()
class _Quantized(ConvolutionOp):
    image_zero_point: Value = operand()
    kernel_zero_point: Value = operand()
    init: Value = operand()
class Strided1D(Plain):
    strides: Sequence[int] = attribute(REQUIRED, default=..., kw_only=True)
    dilations: Sequence[int] = attribute(REQUIRED, default=..., kw_only=True)
class Strided2D(Plain):
    strides: Sequence[int] = attribute(REQUIRED, default=..., kw_only=True)
    dilations: Sequence[int] = attribute(REQUIRED, default=..., kw_only=True)
class Strided3D(Plain):
    strides: Sequence[int] = attribute(REQUIRED, default=..., kw_only=True)
    dilations: Sequence[int] = attribute(REQUIRED, default=..., kw_only=True)
class Quantized2D(_Quantized):
    strides: Sequence[int] = attribute(REQUIRED, default=..., kw_only=True)
    dilations: Sequence[int] = attribute(REQUIRED, default=..., kw_only=True)
class Quantized3D(_Quantized):
    strides: Sequence[int] = attribute(REQUIRED, default=..., kw_only=True)
    dilations: Sequence[int] = attribute(REQUIRED, default=..., kw_only=True)
