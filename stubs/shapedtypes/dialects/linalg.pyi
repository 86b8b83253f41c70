from collections.abc import Callable
from collections.abc import Iterator
from collections.abc import Mapping
from collections.abc import Sequence
from shapedtypes import AffineMap
from shapedtypes import Attribute
from shapedtypes import Dim
from shapedtypes import IndexType
from shapedtypes import RankedTensorType
from shapedtypes import Type
from shapedtypes.dialects import _DimOf
from shapedtypes.dialects import _InspectsOperands
from shapedtypes.dialects import _KnowsSizes
from shapedtypes.ir import Builder
from shapedtypes.ir import Effect
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Region
from shapedtypes.ir import Value
from shapedtypes.ir import _REQUIRED
from shapedtypes.ir import attribute
from shapedtypes.ir import mixed_indices
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import optional_operand
from shapedtypes.ir import region
from shapedtypes.ir import regions
from shapedtypes.ir import result
from shapedtypes.ir import results
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
from typing import ClassVar
from typing import NamedTuple
from typing import Self
from typing import TypeAlias
__all__ = [
    'AbsOp',
    'AddOp',
    'AnyRankOp',
    'BatchMatmulOp',
    'BatchMatvecOp',
    'BatchMmt4DOp',
    'BatchReduceMatmulOp',
    'BatchVecmatOp',
    'BroadcastOp',
    'CeilOp',
    'ContractOp',
    'ContractionOp',
    'Conv1DNcwFcwOp',
    'Conv1DNwcWcfOp',
    'Conv1DOp',
    'Conv2DNchwFchwOp',
    'Conv2DNchwFchwQOp',
    'Conv2DNgchwFgchwOp',
    'Conv2DNgchwGfchwOp',
    'Conv2DNgchwGfchwQOp',
    'Conv2DNhwcFhwcOp',
    'Conv2DNhwcFhwcQOp',
    'Conv2DNhwcHwcfOp',
    'Conv2DNhwcHwcfQOp',
    'Conv2DNhwgcGfhwcOp',
    'Conv2DNhwgcGfhwcQOp',
    'Conv2DOp',
    'Conv3DNcdhwFcdhwOp',
    'Conv3DNdhwcDhwcfOp',
    'Conv3DNdhwcDhwcfQOp',
    'Conv3DOp',
    'ConvolutionOp',
    'CopyOp',
    'DepthwiseConv1DNcwCwOp',
    'DepthwiseConv1DNwcWcOp',
    'DepthwiseConv1DNwcWcmOp',
    'DepthwiseConv2DNchwChwOp',
    'DepthwiseConv2DNhwcHwcOp',
    'DepthwiseConv2DNhwcHwcQOp',
    'DepthwiseConv2DNhwcHwcmOp',
    'DepthwiseConv2DNhwcHwcmQOp',
    'DepthwiseConv3DNcdhwCdhwOp',
    'DepthwiseConv3DNdhwcDhwcOp',
    'DepthwiseConv3DNdhwcDhwcmOp',
    'DivOp',
    'DivUnsignedOp',
    'DotOp',
    'ElementwiseOp',
    'ErfOp',
    'ExpOp',
    'FillOp',
    'FillRng2DOp',
    'FloorOp',
    'GenericOp',
    'IndexOp',
    'LogOp',
    'MapOp',
    'MatmulOp',
    'MatvecOp',
    'MaxOp',
    'MinOp',
    'Mmt4DOp',
    'MulOp',
    'NamedOp',
    'NegFOp',
    'PackOp',
    'PoolingNchwMaxOp',
    'PoolingNchwSumOp',
    'PoolingNcwMaxOp',
    'PoolingNcwSumOp',
    'PoolingNdhwcMaxOp',
    'PoolingNdhwcMinOp',
    'PoolingNdhwcSumOp',
    'PoolingNhwcMaxOp',
    'PoolingNhwcMaxUnsignedOp',
    'PoolingNhwcMinOp',
    'PoolingNhwcMinUnsignedOp',
    'PoolingNhwcSumOp',
    'PoolingNwcMaxOp',
    'PoolingNwcMaxUnsignedOp',
    'PoolingNwcMinOp',
    'PoolingNwcMinUnsignedOp',
    'PoolingNwcSumOp',
    'PowFOp',
    'QuantizedBatchMatmulOp',
    'QuantizedMatmulOp',
    'ReciprocalOp',
    'ReduceOp',
    'RoundOp',
    'RsqrtOp',
    'SelectOp',
    'SoftmaxOp',
    'SqrtOp',
    'SquareOp',
    'StructuredOp',
    'SubOp',
    'TanhOp',
    'TransposeOp',
    'UnPackOp',
    'VecmatOp',
    'YieldOp',
    'make_body',
]
class _SpatialDim(NamedTuple):
    output: int
    window: int
_Maps: TypeAlias = tuple[AffineMap, ...]
_Indexings: TypeAlias = Iterator[tuple[Mapping[str, object], _Maps]]
class GenericOp(StructuredOp, name='linalg.generic'):
    inputs: Sequence[Value] = operands()
    inits: Sequence[Value] = operands()
    indexing_maps: Sequence[AffineMap] = attribute(_REQUIRED)
    iterator_types: Sequence[str] = attribute(_REQUIRED)
    body: Region = region()
    doc: str | None = attribute(_REQUIRED, default=None, kw_only=True)
    library_call: str | None = attribute(_REQUIRED, default=None, kw_only=True)
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def as_generic(self) -> GenericOp: ...
    def argument_names(self, region: Region) -> Sequence[str | None]: ...
class StructuredOp(_KnowsSizes):
    tensors: Sequence[Value[RankedTensorType]] = results()
    @property
    def inputs(self) -> Sequence[Value]: ...
    @property
    def inits(self) -> Sequence[Value]: ...
    @property
    def indexing_maps(self) -> Sequence[AffineMap]: ...
    @property
    def iterator_types(self) -> Sequence[str]: ...
    @property
    def body(self) -> Region: ...
    @property
    def result(self) -> Value[RankedTensorType]: ...
    @property
    def loop_sizes(self) -> tuple[Dim, ...]: ...
    @property
    def spatial_dims(self) -> tuple[_SpatialDim, ...]: ...
    @classmethod
    def named_kinds(cls) -> list[type[Self]]: ...
    @classmethod
    def indexings(cls, maps: _Maps) -> _Indexings: ...
    @classmethod
    def operand_fields(cls, inputs: Sequence[Value], inits: Sequence[Value]) -> dict[str, Value | Sequence[Value]]: ...
    @property
    def calls_library(self) -> bool: ...
    def as_generic(self) -> GenericOp: ...
    def infer_types(self) -> Sequence[Type]: ...
    def result_size(self, result: Value, dim: int) -> _DimOf: ...
    def effect(self) -> Effect: ...
    def verify(self) -> None: ...
class NamedOp(StructuredOp):
    stated_body: Sequence[Region] = regions(default=(), kw_only=True)
    @property
    def init(self) -> Value: ...
    @property
    def body(self) -> Region: ...
    @classmethod
    def body_for(cls, elements: tuple[Type, ...], properties: Mapping[str, Attribute]) -> Region | str: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
class AnyRankOp(StructuredOp): ...
class _PointwiseOp(NamedOp, AnyRankOp):
    @property
    def indexing_maps(self) -> Sequence[AffineMap]: ...
    @classmethod
    def indexings(cls, maps: _Maps) -> _Indexings: ...
class _UnaryOp(_PointwiseOp):
    input: Value = operand()
    init: Value = operand()
class AbsOp(_UnaryOp, name='linalg.abs'): ...
class _BinaryOp(_PointwiseOp):
    lhs: Value = operand()
    rhs: Value = operand()
    init: Value = operand()
class AddOp(_BinaryOp, name='linalg.add'): ...
class _ProductOp(NamedOp):
    lhs: Value = operand()
    rhs: Value = operand()
    @property
    def indexing_maps(self) -> Sequence[AffineMap]: ...
    @classmethod
    def indexings(cls, maps: _Maps) -> _Indexings: ...
class ContractionOp(_ProductOp):
    init: Value = operand()
class _MappedOp(ContractionOp):
    cast: str = attribute(_REQUIRED, default='cast_signed', kw_only=True)
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
class _MatmulLike(_MappedOp):
    @property
    def iterator_types(self) -> Sequence[str]: ...
    @classmethod
    def indexings(cls, maps: _Maps) -> _Indexings: ...
class BatchMatmulOp(_MatmulLike, name='linalg.batch_matmul'):
    indexing_maps: Sequence[AffineMap] = attribute(_REQUIRED, default=..., kw_only=True)
class BatchMatvecOp(ContractionOp, name='linalg.batch_matvec'): ...
class BatchMmt4DOp(ContractionOp, name='linalg.batch_mmt4d'): ...
class BatchReduceMatmulOp(_MatmulLike, name='linalg.batch_reduce_matmul'):
    indexing_maps: Sequence[AffineMap] = attribute(_REQUIRED, default=..., kw_only=True)
class BatchVecmatOp(ContractionOp, name='linalg.batch_vecmat'): ...
class _ShuffleOp(NamedOp, AnyRankOp):
    input: Value = operand()
    init: Value = operand()
    @property
    def indexing_maps(self) -> Sequence[AffineMap]: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class BroadcastOp(_ShuffleOp, name='linalg.broadcast'):
    dimensions: Sequence[int] = attribute(_REQUIRED)
    @classmethod
    def indexings(cls, maps: _Maps) -> _Indexings: ...
    def verify(self) -> None: ...
    def result_names(self) -> Sequence[str | None]: ...
class CeilOp(_UnaryOp, name='linalg.ceil'): ...
class ContractOp(_MappedOp, name='linalg.contract'):
    indexing_maps: Sequence[AffineMap] = attribute(_REQUIRED)
    @classmethod
    def indexings(cls, maps: _Maps) -> _Indexings: ...
class _Layout(NamedTuple):
    dims: str
    loops: str
    @property
    def spatial(self) -> str: ...
class ConvolutionOp(NamedOp):
    image: Value = operand()
    kernel: Value = operand()
    layout: ClassVar[_Layout]
    @property
    def strides(self) -> Sequence[int]: ...
    @property
    def dilations(self) -> Sequence[int]: ...
    @property
    def indexing_maps(self) -> Sequence[AffineMap]: ...
    @classmethod
    def indexings(cls, maps: _Maps) -> _Indexings: ...
    def verify(self) -> None: ...
class _Plain(ConvolutionOp):
    init: Value = operand()
class _Strided1D(_Plain):
    strides: Sequence[int] = attribute(_REQUIRED, default=..., kw_only=True)
    dilations: Sequence[int] = attribute(_REQUIRED, default=..., kw_only=True)
class Conv1DNcwFcwOp(_Strided1D, name='linalg.conv_1d_ncw_fcw'):
    layout: tuple[str, ...]
class Conv1DNwcWcfOp(_Strided1D, name='linalg.conv_1d_nwc_wcf'):
    layout: tuple[str, ...]
class Conv1DOp(_Plain, name='linalg.conv_1d'):
    layout: tuple[str, ...]
class _Strided2D(_Plain):
    strides: Sequence[int] = attribute(_REQUIRED, default=..., kw_only=True)
    dilations: Sequence[int] = attribute(_REQUIRED, default=..., kw_only=True)
class Conv2DNchwFchwOp(_Strided2D, name='linalg.conv_2d_nchw_fchw'):
    layout: tuple[str, ...]
class _Quantized(ConvolutionOp):
    image_zero_point: Value = operand()
    kernel_zero_point: Value = operand()
    init: Value = operand()
class _Quantized2D(_Quantized):
    strides: Sequence[int] = attribute(_REQUIRED, default=..., kw_only=True)
    dilations: Sequence[int] = attribute(_REQUIRED, default=..., kw_only=True)
class Conv2DNchwFchwQOp(_Quantized2D, name='linalg.conv_2d_nchw_fchw_q'):
    layout: tuple[str, ...]
class Conv2DNgchwFgchwOp(_Strided2D, name='linalg.conv_2d_ngchw_fgchw'):
    layout: tuple[str, ...]
class Conv2DNgchwGfchwOp(_Strided2D, name='linalg.conv_2d_ngchw_gfchw'):
    layout: tuple[str, ...]
class Conv2DNgchwGfchwQOp(_Quantized2D, name='linalg.conv_2d_ngchw_gfchw_q'):
    layout: tuple[str, ...]
class Conv2DNhwcFhwcOp(_Strided2D, name='linalg.conv_2d_nhwc_fhwc'):
    layout: tuple[str, ...]
class Conv2DNhwcFhwcQOp(_Quantized2D, name='linalg.conv_2d_nhwc_fhwc_q'):
    layout: tuple[str, ...]
class Conv2DNhwcHwcfOp(_Strided2D, name='linalg.conv_2d_nhwc_hwcf'):
    layout: tuple[str, ...]
class Conv2DNhwcHwcfQOp(_Quantized2D, name='linalg.conv_2d_nhwc_hwcf_q'):
    layout: tuple[str, ...]
class Conv2DNhwgcGfhwcOp(_Strided2D, name='linalg.conv_2d_nhwgc_gfhwc'):
    layout: tuple[str, ...]
class Conv2DNhwgcGfhwcQOp(_Quantized2D, name='linalg.conv_2d_nhwgc_gfhwc_q'):
    layout: tuple[str, ...]
class Conv2DOp(_Plain, name='linalg.conv_2d'):
    layout: tuple[str, ...]
class _Strided3D(_Plain):
    strides: Sequence[int] = attribute(_REQUIRED, default=..., kw_only=True)
    dilations: Sequence[int] = attribute(_REQUIRED, default=..., kw_only=True)
class Conv3DNcdhwFcdhwOp(_Strided3D, name='linalg.conv_3d_ncdhw_fcdhw'):
    layout: tuple[str, ...]
class Conv3DNdhwcDhwcfOp(_Strided3D, name='linalg.conv_3d_ndhwc_dhwcf'):
    layout: tuple[str, ...]
class _Quantized3D(_Quantized):
    strides: Sequence[int] = attribute(_REQUIRED, default=..., kw_only=True)
    dilations: Sequence[int] = attribute(_REQUIRED, default=..., kw_only=True)
class Conv3DNdhwcDhwcfQOp(_Quantized3D, name='linalg.conv_3d_ndhwc_dhwcf_q'):
    layout: tuple[str, ...]
class Conv3DOp(_Plain, name='linalg.conv_3d'):
    layout: tuple[str, ...]
class CopyOp(_UnaryOp, name='linalg.copy'):
    cast: str = attribute(_REQUIRED, default='cast_signed', kw_only=True)
class DepthwiseConv1DNcwCwOp(_Strided1D, name='linalg.depthwise_conv_1d_ncw_cw'):
    layout: tuple[str, ...]
class DepthwiseConv1DNwcWcOp(_Strided1D, name='linalg.depthwise_conv_1d_nwc_wc'):
    layout: tuple[str, ...]
class DepthwiseConv1DNwcWcmOp(_Strided1D, name='linalg.depthwise_conv_1d_nwc_wcm'):
    layout: tuple[str, ...]
class DepthwiseConv2DNchwChwOp(_Strided2D, name='linalg.depthwise_conv_2d_nchw_chw'):
    layout: tuple[str, ...]
class DepthwiseConv2DNhwcHwcOp(_Strided2D, name='linalg.depthwise_conv_2d_nhwc_hwc'):
    layout: tuple[str, ...]
class DepthwiseConv2DNhwcHwcQOp(_Quantized2D, name='linalg.depthwise_conv_2d_nhwc_hwc_q'):
    layout: tuple[str, ...]
class DepthwiseConv2DNhwcHwcmOp(_Strided2D, name='linalg.depthwise_conv_2d_nhwc_hwcm'):
    layout: tuple[str, ...]
class DepthwiseConv2DNhwcHwcmQOp(_Quantized2D, name='linalg.depthwise_conv_2d_nhwc_hwcm_q'):
    layout: tuple[str, ...]
class DepthwiseConv3DNcdhwCdhwOp(_Strided3D, name='linalg.depthwise_conv_3d_ncdhw_cdhw'):
    layout: tuple[str, ...]
class DepthwiseConv3DNdhwcDhwcOp(_Strided3D, name='linalg.depthwise_conv_3d_ndhwc_dhwc'):
    layout: tuple[str, ...]
class DepthwiseConv3DNdhwcDhwcmOp(_Strided3D, name='linalg.depthwise_conv_3d_ndhwc_dhwcm'):
    layout: tuple[str, ...]
class DivOp(_BinaryOp, name='linalg.div'): ...
class DivUnsignedOp(_BinaryOp, name='linalg.div_unsigned'): ...
class DotOp(ContractionOp, name='linalg.dot'): ...
class ElementwiseOp(NamedOp, AnyRankOp, name='linalg.elementwise'):
    kind: str = attribute(_REQUIRED)
    inputs: Sequence[Value] = operands()
    init: Value = operand()
    indexing_maps: Sequence[AffineMap] = attribute(_REQUIRED)
    @property
    def iterator_types(self) -> Sequence[str]: ...
    @classmethod
    def indexings(cls, maps: _Maps) -> _Indexings: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
class ErfOp(_UnaryOp, name='linalg.erf'): ...
class ExpOp(_UnaryOp, name='linalg.exp'): ...
class FillOp(_PointwiseOp, name='linalg.fill'):
    value: Value = operand()
    init: Value = operand()
    def verify(self) -> None: ...
class FillRng2DOp(NamedOp, name='linalg.fill_rng_2d'):
    low: Value = operand()
    high: Value = operand()
    seed: Value = operand()
    init: Value = operand()
    @property
    def indexing_maps(self) -> Sequence[AffineMap]: ...
class FloorOp(_UnaryOp, name='linalg.floor'): ...
class IndexOp(Operation, name='linalg.index'):
    dim: int = attribute(_REQUIRED)
    result: Value[IndexType] = result()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class LogOp(_UnaryOp, name='linalg.log'): ...
class _PayloadOp(AnyRankOp):
    def argument_names(self, region: Region) -> Sequence[str | None]: ...
class MapOp(_PayloadOp, name='linalg.map'):
    inputs: Sequence[Value] = operands()
    init: Value = operand()
    body: Region = region()
    @property
    def indexing_maps(self) -> Sequence[AffineMap]: ...
    @classmethod
    def indexings(cls, maps: _Maps) -> _Indexings: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
    def result_names(self) -> Sequence[str | None]: ...
class MatmulOp(_MatmulLike, name='linalg.matmul'):
    indexing_maps: Sequence[AffineMap] = attribute(_REQUIRED, default=..., kw_only=True)
class MatvecOp(ContractionOp, name='linalg.matvec'): ...
class MaxOp(_BinaryOp, name='linalg.max'): ...
class MinOp(_BinaryOp, name='linalg.min'): ...
class Mmt4DOp(ContractionOp, name='linalg.mmt4d'): ...
class MulOp(_BinaryOp, name='linalg.mul'): ...
class NegFOp(_UnaryOp, name='linalg.negf'): ...
class _RelayoutOp(_KnowsSizes, _InspectsOperands):
    source: Value = operand()
    dest: Value = operand()
    def result_size(self, result: Value, dim: int) -> _DimOf: ...
class PackOp(_RelayoutOp, name='linalg.pack'):
    padding_value: Value | None = optional_operand(default=None, kw_only=True)
    inner_dims_pos: Sequence[int] = attribute(_REQUIRED)
    inner_tiles: Sequence[int | Value] = mixed_indices(_REQUIRED)
    outer_dims_perm: Sequence[int] = attribute(_REQUIRED, default=(), kw_only=True)
    result: Value[RankedTensorType] = result()
    def verify(self) -> None: ...
    def legalized(self, b: Builder) -> Operation | None: ...
class PoolingNchwMaxOp(_Strided2D, name='linalg.pooling_nchw_max'): ...
class PoolingNchwSumOp(_Strided2D, name='linalg.pooling_nchw_sum'): ...
class PoolingNcwMaxOp(_Strided1D, name='linalg.pooling_ncw_max'): ...
class PoolingNcwSumOp(_Strided1D, name='linalg.pooling_ncw_sum'): ...
class PoolingNdhwcMaxOp(_Strided3D, name='linalg.pooling_ndhwc_max'): ...
class PoolingNdhwcMinOp(_Strided3D, name='linalg.pooling_ndhwc_min'): ...
class PoolingNdhwcSumOp(_Strided3D, name='linalg.pooling_ndhwc_sum'): ...
class PoolingNhwcMaxOp(_Strided2D, name='linalg.pooling_nhwc_max'): ...
class PoolingNhwcMaxUnsignedOp(_Strided2D, name='linalg.pooling_nhwc_max_unsigned'): ...
class PoolingNhwcMinOp(_Strided2D, name='linalg.pooling_nhwc_min'): ...
class PoolingNhwcMinUnsignedOp(_Strided2D, name='linalg.pooling_nhwc_min_unsigned'): ...
class PoolingNhwcSumOp(_Strided2D, name='linalg.pooling_nhwc_sum'): ...
class PoolingNwcMaxOp(_Strided1D, name='linalg.pooling_nwc_max'): ...
class PoolingNwcMaxUnsignedOp(_Strided1D, name='linalg.pooling_nwc_max_unsigned'): ...
class PoolingNwcMinOp(_Strided1D, name='linalg.pooling_nwc_min'): ...
class PoolingNwcMinUnsignedOp(_Strided1D, name='linalg.pooling_nwc_min_unsigned'): ...
class PoolingNwcSumOp(_Strided1D, name='linalg.pooling_nwc_sum'): ...
class PowFOp(_BinaryOp, name='linalg.powf'): ...
class _QuantizedOp(_ProductOp):
    lhs_zero_point: Value = operand()
    rhs_zero_point: Value = operand()
    init: Value = operand()
class QuantizedBatchMatmulOp(_QuantizedOp, name='linalg.quantized_batch_matmul'): ...
class QuantizedMatmulOp(_QuantizedOp, name='linalg.quantized_matmul'): ...
class ReciprocalOp(_UnaryOp, name='linalg.reciprocal'): ...
class ReduceOp(_PayloadOp, name='linalg.reduce'):
    inputs: Sequence[Value] = operands()
    inits: Sequence[Value] = operands()
    dimensions: Sequence[int] = attribute(_REQUIRED)
    body: Region = region()
    @property
    def indexing_maps(self) -> Sequence[AffineMap]: ...
    @classmethod
    def indexings(cls, maps: _Maps) -> _Indexings: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
    def result_names(self) -> Sequence[str | None]: ...
class RoundOp(_UnaryOp, name='linalg.round'): ...
class RsqrtOp(_UnaryOp, name='linalg.rsqrt'): ...
class SelectOp(_PointwiseOp, name='linalg.select'):
    condition: Value = operand()
    true_value: Value = operand()
    false_value: Value = operand()
    init: Value = operand()
class SoftmaxOp(_KnowsSizes, name='linalg.softmax'):
    input: Value = operand()
    init: Value = operand()
    dimension: int = attribute(_REQUIRED)
    tensors: Sequence[Value[RankedTensorType]] = results()
    def infer_types(self) -> Sequence[Type]: ...
    def result_size(self, result: Value, dim: int) -> _DimOf: ...
    def effect(self) -> Effect: ...
    def verify(self) -> None: ...
class SqrtOp(_UnaryOp, name='linalg.sqrt'): ...
class SquareOp(_UnaryOp, name='linalg.square'): ...
class SubOp(_BinaryOp, name='linalg.sub'): ...
class TanhOp(_UnaryOp, name='linalg.tanh'): ...
class TransposeOp(_ShuffleOp, name='linalg.transpose'):
    permutation: Sequence[int] = attribute(_REQUIRED)
    @classmethod
    def indexings(cls, maps: _Maps) -> _Indexings: ...
    def verify(self) -> None: ...
    def result_names(self) -> Sequence[str | None]: ...
class UnPackOp(_RelayoutOp, name='linalg.unpack'):
    inner_dims_pos: Sequence[int] = attribute(_REQUIRED)
    inner_tiles: Sequence[int | Value] = mixed_indices(_REQUIRED)
    outer_dims_perm: Sequence[int] = attribute(_REQUIRED, default=(), kw_only=True)
    result: Value[RankedTensorType] = result()
    def verify(self) -> None: ...
    def legalized(self, b: Builder) -> Operation | None: ...
    def fold(self) -> Folded | None: ...
class VecmatOp(ContractionOp, name='linalg.vecmat'): ...
class YieldOp(Operation, name='linalg.yield'):
    values: Sequence[Value] = operands(default=())
    def verify(self) -> None: ...
def make_body(values: Sequence[Value], compute: Callable[..., Value | Sequence[Value]]) -> Region: ...
