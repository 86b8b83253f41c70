from shapedtypes.dialects.arith.families import ElementwiseOp
from shapedtypes.ir import Value, attribute, given_type, operand, result
from shapedtypes.ir.fields import REQUIRED
from shapedtypes.types.interning import Type

class _Conversion(ElementwiseOp):
    def verify(self) -> None: ...

class CastOp(_Conversion):
    source: Value = operand()
    result_type: Type = given_type()
    result: Value = result()

class ExtSIOp(CastOp, name="arith.extsi"): ...
class ExtUIOp(CastOp, name="arith.extui"): ...

class TruncIOp(CastOp, name="arith.trunci"):
    overflow: str = attribute(REQUIRED, default="none")

class ExtFOp(CastOp, name="arith.extf"):
    fastmath: str | None = attribute(REQUIRED, default=None)

class TruncFOp(CastOp, name="arith.truncf"):
    rounding_mode: str | None = attribute(REQUIRED, default=None)
    fastmath: str | None = attribute(REQUIRED, default=None)

class SIToFPOp(CastOp, name="arith.sitofp"): ...
class UIToFPOp(CastOp, name="arith.uitofp"): ...
class FPToSIOp(CastOp, name="arith.fptosi"): ...
class FPToUIOp(CastOp, name="arith.fptoui"): ...
class BitcastOp(CastOp, name="arith.bitcast"): ...

class _IndexCastOp(CastOp):
    def verify(self) -> None: ...

class IndexCastOp(_IndexCastOp, name="arith.index_cast"): ...
class IndexCastUIOp(_IndexCastOp, name="arith.index_castui"): ...

class _ScalingOp(_Conversion):
    source: Value = operand()
    scale: Value = operand()
    result_type: Type = given_type()
    fastmath: str | None = attribute(REQUIRED, default=None, kw_only=True)
    result: Value = result()
    def verify(self) -> None: ...

class ScalingExtFOp(_ScalingOp, name="arith.scaling_extf"): ...

class ScalingTruncFOp(_ScalingOp, name="arith.scaling_truncf"):
    rounding_mode: str | None = attribute(REQUIRED, default=None)
