from collections.abc import Iterator
from shapedtypes import Type
from shapedtypes.dialects import _Conversion
from shapedtypes.dialects import _Size
from shapedtypes.dialects.interfaces import SizeRule
from shapedtypes.ir import Value
from shapedtypes.ir import operand
from shapedtypes.ir import result
__all__ = [
    'DequantizeCastOp',
    'QuantizeCastOp',
    'StorageCastOp',
]
class _QuantCastOp(_Conversion):
    def size_rules(self) -> Iterator[SizeRule]: ...
    def result_size(self, result: Value, dim: int) -> _Size | None: ...
    def fault(self, source: Type, target: Type) -> str | None: ...
class DequantizeCastOp(_QuantCastOp, name='quant.dcast'):
    source: Value = operand()
    result: Value = result()
class QuantizeCastOp(_QuantCastOp, name='quant.qcast'):
    source: Value = operand()
    result: Value = result()
class StorageCastOp(_QuantCastOp, name='quant.scast'):
    source: Value = operand()
    result: Value = result()
