from collections.abc import Sequence
from shapedtypes import Attribute
from shapedtypes import Type
from shapedtypes.ir import Builder
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Value
from shapedtypes.ir import _REQUIRED
from shapedtypes.ir import attribute
from shapedtypes.ir import given_type
from shapedtypes.ir import operand
from shapedtypes.ir import result
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
from shapedtypes.syntax.codecs import Flags
from typing import ClassVar
from typing import Final
from typing import TypeAlias
__all__ = [
    'FASTMATH',
    'AddFOp',
    'AddIOp',
    'AddUIExtendedOp',
    'AndIOp',
    'BitcastOp',
    'CeilDivSIOp',
    'CeilDivUIOp',
    'CmpFOp',
    'CmpIOp',
    'ConstantOp',
    'DivFOp',
    'DivSIOp',
    'DivUIOp',
    'ExtFOp',
    'ExtSIOp',
    'ExtUIOp',
    'FPToSIOp',
    'FPToUIOp',
    'FloorDivSIOp',
    'IndexCastOp',
    'IndexCastUIOp',
    'MaxNumFOp',
    'MaxSIOp',
    'MaxUIOp',
    'MaximumFOp',
    'MinNumFOp',
    'MinSIOp',
    'MinUIOp',
    'MinimumFOp',
    'MulFOp',
    'MulIOp',
    'MulSIExtendedOp',
    'MulUIExtendedOp',
    'NegFOp',
    'OrIOp',
    'RemFOp',
    'RemSIOp',
    'RemUIOp',
    'SIToFPOp',
    'ScalingExtFOp',
    'ScalingTruncFOp',
    'SelectOp',
    'ShLIOp',
    'ShRSIOp',
    'ShRUIOp',
    'SubFOp',
    'SubIOp',
    'TruncFOp',
    'TruncIOp',
    'UIToFPOp',
    'XOrIOp',
    'constant',
]
class _ElementwiseOp(Operation):
    works_on_bits: ClassVar[bool] = ...
    def fold(self) -> Folded | None: ...
FASTMATH: Final[Flags]
class _FloatBinaryOp(_ElementwiseOp):
    lhs: Value = operand()
    rhs: Value = operand()
    fastmath: str = attribute(_REQUIRED, default='none')
    result: Value = result()
    @classmethod
    def neutral_element(cls, type: Type) -> float: ...
class AddFOp(_FloatBinaryOp, name='arith.addf'): ...
class _IntegerBinaryOp(_ElementwiseOp):
    lhs: Value = operand()
    rhs: Value = operand()
    result: Value = result()
    @classmethod
    def neutral_element(cls, type: Type) -> int: ...
class _WrappingOp(_IntegerBinaryOp):
    overflow: str = attribute(_REQUIRED, default='none')
class AddIOp(_WrappingOp, name='arith.addi'): ...
class AddUIExtendedOp(_ElementwiseOp, name='arith.addui_extended'):
    lhs: Value = operand()
    rhs: Value = operand()
    sum: Value = result()
    overflow: Value = result()
class _LatticeOp(_IntegerBinaryOp): ...
class AndIOp(_LatticeOp, name='arith.andi'): ...
class _Conversion(_ElementwiseOp):
    def verify(self) -> None: ...
class _CastOp(_Conversion):
    source: Value = operand()
    result_type: Type = given_type()
    result: Value = result()
class BitcastOp(_CastOp, name='arith.bitcast'): ...
class _PartialOp(_IntegerBinaryOp):
    def worst_operand(self, position: int) -> int: ...
class CeilDivSIOp(_PartialOp, name='arith.ceildivsi'): ...
class CeilDivUIOp(_PartialOp, name='arith.ceildivui'): ...
class CmpFOp(_ElementwiseOp, name='arith.cmpf'):
    predicate: str = attribute(_REQUIRED)
    lhs: Value = operand()
    rhs: Value = operand()
    fastmath: str = attribute(_REQUIRED, default='none')
    result: Value = result()
class CmpIOp(_ElementwiseOp, name='arith.cmpi'):
    predicate: str = attribute(_REQUIRED)
    lhs: Value = operand()
    rhs: Value = operand()
    result: Value = result()
class ConstantOp(Operation, name='arith.constant'):
    value: Attribute = attribute(_REQUIRED)
    result: Value = result()
    def infer_types(self) -> Sequence[Type]: ...
    def verify(self) -> None: ...
    def result_names(self) -> Sequence[str | None]: ...
class _ProductOp(_FloatBinaryOp): ...
class DivFOp(_ProductOp, name='arith.divf'): ...
class _RoundingOp(_IntegerBinaryOp):
    exact: bool = attribute(_REQUIRED, default=False)
class _DivisionOp(_RoundingOp, _PartialOp): ...
class DivSIOp(_DivisionOp, name='arith.divsi'): ...
class DivUIOp(_DivisionOp, name='arith.divui'): ...
class ExtFOp(_CastOp, name='arith.extf'):
    fastmath: str | None = attribute(_REQUIRED, default=None)
class ExtSIOp(_CastOp, name='arith.extsi'): ...
class ExtUIOp(_CastOp, name='arith.extui'): ...
class FPToSIOp(_CastOp, name='arith.fptosi'): ...
class FPToUIOp(_CastOp, name='arith.fptoui'): ...
class FloorDivSIOp(_PartialOp, name='arith.floordivsi'): ...
class _IndexCastOp(_CastOp):
    def verify(self) -> None: ...
class IndexCastOp(_IndexCastOp, name='arith.index_cast'): ...
class IndexCastUIOp(_IndexCastOp, name='arith.index_castui'): ...
class MaxNumFOp(_FloatBinaryOp, name='arith.maxnumf'): ...
class MaxSIOp(_LatticeOp, name='arith.maxsi'): ...
class MaxUIOp(_LatticeOp, name='arith.maxui'): ...
class MaximumFOp(_FloatBinaryOp, name='arith.maximumf'): ...
class MinNumFOp(_FloatBinaryOp, name='arith.minnumf'): ...
class MinSIOp(_LatticeOp, name='arith.minsi'): ...
class MinUIOp(_LatticeOp, name='arith.minui'): ...
class MinimumFOp(_FloatBinaryOp, name='arith.minimumf'): ...
class MulFOp(_ProductOp, name='arith.mulf'): ...
class MulIOp(_WrappingOp, name='arith.muli'):
    def result_names(self) -> Sequence[str | None]: ...
class _MulExtendedOp(_ElementwiseOp):
    lhs: Value = operand()
    rhs: Value = operand()
    low: Value = result()
    high: Value = result()
class MulSIExtendedOp(_MulExtendedOp, name='arith.mulsi_extended'): ...
class MulUIExtendedOp(_MulExtendedOp, name='arith.mului_extended'): ...
class _FloatUnaryOp(_ElementwiseOp):
    source: Value = operand()
    fastmath: str = attribute(_REQUIRED, default='none')
    result: Value = result()
class NegFOp(_FloatUnaryOp, name='arith.negf'): ...
class OrIOp(_LatticeOp, name='arith.ori'): ...
class RemFOp(_FloatBinaryOp, name='arith.remf'): ...
class _RemainderOp(_PartialOp): ...
class RemSIOp(_RemainderOp, name='arith.remsi'): ...
class RemUIOp(_RemainderOp, name='arith.remui'): ...
class SIToFPOp(_CastOp, name='arith.sitofp'): ...
class _ScalingOp(_Conversion):
    source: Value = operand()
    scale: Value = operand()
    result_type: Type = given_type()
    fastmath: str | None = attribute(_REQUIRED, default=None, kw_only=True)
    result: Value = result()
    def verify(self) -> None: ...
class ScalingExtFOp(_ScalingOp, name='arith.scaling_extf'): ...
class ScalingTruncFOp(_ScalingOp, name='arith.scaling_truncf'):
    rounding_mode: str | None = attribute(_REQUIRED, default=None)
class SelectOp(_ElementwiseOp, name='arith.select'):
    condition: Value = operand()
    true_value: Value = operand()
    false_value: Value = operand()
    result: Value = result()
    @classmethod
    def parse_types(cls, p: Parser, draft: Draft) -> None: ...
    def print_types(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class ShLIOp(_WrappingOp, name='arith.shli'): ...
class ShRSIOp(_RoundingOp, name='arith.shrsi'): ...
class ShRUIOp(_RoundingOp, name='arith.shrui'): ...
class SubFOp(_FloatBinaryOp, name='arith.subf'): ...
class SubIOp(_WrappingOp, name='arith.subi'): ...
class TruncFOp(_CastOp, name='arith.truncf'):
    rounding_mode: str | None = attribute(_REQUIRED, default=None)
    fastmath: str | None = attribute(_REQUIRED, default=None)
class TruncIOp(_CastOp, name='arith.trunci'):
    overflow: str = attribute(_REQUIRED, default='none')
class UIToFPOp(_CastOp, name='arith.uitofp'): ...
class XOrIOp(_IntegerBinaryOp, name='arith.xori'): ...
def constant(b: Builder, value: int | float | complex, type: Type=...) -> Value: ...
_Combiner: TypeAlias = _IntegerBinaryOp | _FloatBinaryOp
class _Vscale(Operation): ...
