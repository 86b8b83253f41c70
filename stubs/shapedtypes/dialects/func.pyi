from collections.abc import Mapping
from collections.abc import Sequence
from shapedtypes import Attribute
from shapedtypes import FunctionType
from shapedtypes import Type
from shapedtypes.dialects import _ReturnLike
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Region
from shapedtypes.ir import Value
from shapedtypes.ir import _REQUIRED
from shapedtypes.ir import attribute
from shapedtypes.ir import given_type
from shapedtypes.ir import given_types
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import region
from shapedtypes.ir import result
from shapedtypes.ir import results
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
__all__ = [
    'CallIndirectOp',
    'CallOp',
    'ConstantOp',
    'FuncOp',
    'ReturnOp',
]
_PerValue = Sequence[Mapping[str, Attribute]]
class CallIndirectOp(Operation, name='func.call_indirect'):
    callee: Value = operand()
    arguments: Sequence[Value] = operands(default=())
    outputs: Sequence[Value] = results()
    arg_attrs: _PerValue | None = attribute(_REQUIRED, default=None, kw_only=True)
    res_attrs: _PerValue | None = attribute(_REQUIRED, default=None, kw_only=True)
    def fold(self) -> Folded | None: ...
class CallOp(Operation, name='func.call'):
    callee: str = attribute(_REQUIRED)
    arguments: Sequence[Value] = operands(default=())
    result_types: Sequence[Type] = given_types(default=())
    outputs: Sequence[Value] = results()
    arg_attrs: _PerValue | None = attribute(_REQUIRED, default=None, kw_only=True)
    res_attrs: _PerValue | None = attribute(_REQUIRED, default=None, kw_only=True)
    no_inline: bool = attribute(_REQUIRED, default=False, kw_only=True)
    def verify(self) -> None: ...
class ConstantOp(Operation, name='func.constant'):
    value: str = attribute(_REQUIRED)
    result_type: Type = given_type()
    result: Value = result()
    def verify(self) -> None: ...
class FuncOp(Operation, name='func.func'):
    sym_name: str = attribute(_REQUIRED)
    function_type: FunctionType = attribute(_REQUIRED)
    body: Region = region(default=None)
    sym_visibility: str | None = attribute(_REQUIRED, default=None, kw_only=True)
    arg_attrs: _PerValue | None = attribute(_REQUIRED, default=None, kw_only=True)
    res_attrs: _PerValue | None = attribute(_REQUIRED, default=None, kw_only=True)
    no_inline: bool = attribute(_REQUIRED, default=False, kw_only=True)
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    @property
    def arguments(self) -> tuple[Value, ...]: ...
    def verify(self) -> None: ...
class ReturnOp(_ReturnLike, name='func.return'):
    def verify(self) -> None: ...
