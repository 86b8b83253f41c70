from collections.abc import Sequence
from shapedtypes import AffineExpr
from shapedtypes import AffineMap
from shapedtypes import IndexType
from shapedtypes import IntegerSet
from shapedtypes import Type
from shapedtypes import VectorType
from shapedtypes.dialects import _InspectsOperands
from shapedtypes.dialects import _Prefetch
from shapedtypes.dialects import _ReturnLike
from shapedtypes.dialects.scf import _IfThenElse
from shapedtypes.ir import Builder
from shapedtypes.ir import Folded
from shapedtypes.ir import Operation
from shapedtypes.ir import Region
from shapedtypes.ir import Value
from shapedtypes.ir import _REQUIRED
from shapedtypes.ir import attribute
from shapedtypes.ir import given_type
from shapedtypes.ir import given_types
from shapedtypes.ir import mixed_indices
from shapedtypes.ir import operand
from shapedtypes.ir import operands
from shapedtypes.ir import region
from shapedtypes.ir import result
from shapedtypes.ir import results
from shapedtypes.syntax import Draft
from shapedtypes.syntax import Parser
from shapedtypes.syntax import Printer
__all__ = [
    'ApplyOp',
    'DelinearizeIndexOp',
    'DmaStartOp',
    'DmaWaitOp',
    'ForOp',
    'IfOp',
    'LinearizeIndexOp',
    'LoadOp',
    'MaxOp',
    'MinOp',
    'ParallelOp',
    'PrefetchOp',
    'StoreOp',
    'VectorLoadOp',
    'VectorStoreOp',
    'YieldOp',
    'apply',
]
class _MapOp(Operation):
    map: AffineMap = attribute(_REQUIRED)
    map_operands: Sequence[Value] = operands()
    result: Value[IndexType] = result()
    @classmethod
    def parse_arguments(cls, p: Parser, draft: Draft) -> None: ...
    def print_arguments(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class _KeepsDims(Operation): ...
class ApplyOp(_MapOp, _KeepsDims, _InspectsOperands, name='affine.apply'):
    def verify(self) -> None: ...
    def legalized(self, b: Builder) -> Operation | None: ...
class _OverBasis(_KeepsDims):
    basis: Sequence[int | Value] = mixed_indices(_REQUIRED)
    @classmethod
    def parse_basis(cls, p: Parser, draft: Draft) -> None: ...
    def print_basis(self, p: Printer) -> str: ...
    @property
    def inner_sizes(self) -> Sequence[int | Value]: ...
    def verify(self) -> None: ...
class _Linear(Operation):
    linear_index: Value = operand()
class DelinearizeIndexOp(_OverBasis, _Linear, name='affine.delinearize_index'):
    result_types: Sequence[Type] = given_types()
    multi_index: Sequence[Value] = results()
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class _ScopedOp(Operation):
    @property
    def dim_operands(self) -> Sequence[Value]: ...
    @property
    def symbol_operands(self) -> Sequence[Value]: ...
    def verify(self) -> None: ...
class _DmaOp(_ScopedOp):
    inputs: Sequence[Value] = operands()
    @property
    def dim_operands(self) -> Sequence[Value]: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
class DmaStartOp(_DmaOp, name='affine.dma_start'): ...
class DmaWaitOp(_DmaOp, name='affine.dma_wait'): ...
class _LoopOp(_ScopedOp):
    @property
    def bounds(self) -> Sequence[tuple[AffineMap, Sequence[Value]]]: ...
    @property
    def dim_operands(self) -> Sequence[Value]: ...
    @property
    def symbol_operands(self) -> Sequence[Value]: ...
    def verify(self) -> None: ...
class ForOp(_LoopOp, name='affine.for'):
    lower: AffineMap = attribute(_REQUIRED)
    lower_operands: Sequence[Value] = operands()
    upper: AffineMap = attribute(_REQUIRED)
    upper_operands: Sequence[Value] = operands()
    step: int = attribute(_REQUIRED)
    inits: Sequence[Value] = operands()
    body: Region = region()
    outputs: Sequence[Value] = results()
    @property
    def bounds(self) -> Sequence[tuple[AffineMap, Sequence[Value]]]: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
class IfOp(_IfThenElse, _ScopedOp, name='affine.if'):
    condition: IntegerSet = attribute(_REQUIRED)
    set_operands: Sequence[Value] = operands()
    then_region: Region = region()
    else_region: Region = region(default=None)
    outputs: Sequence[Value] = results()
    @property
    def dim_operands(self) -> Sequence[Value]: ...
    @property
    def symbol_operands(self) -> Sequence[Value]: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
class _Multiple(Operation):
    multi_index: Sequence[Value] = operands()
class LinearizeIndexOp(_OverBasis, _Multiple, name='affine.linearize_index'):
    disjoint: bool = attribute(_REQUIRED, default=False, kw_only=True)
    result: Value[IndexType] = result()
    def fold(self) -> Folded | None: ...
class _AccessOp(_ScopedOp):
    memref: Value = operand()
    map: AffineMap = attribute(_REQUIRED)
    map_operands: Sequence[Value] = operands()
    @property
    def dim_operands(self) -> Sequence[Value]: ...
    @classmethod
    def parse_position(cls, p: Parser, draft: Draft) -> None: ...
    def print_position(self, p: Printer) -> str: ...
    def verify(self) -> None: ...
    def fold(self) -> Folded | None: ...
class LoadOp(_AccessOp, name='affine.load'):
    result: Value = result()
class MaxOp(_MapOp, name='affine.max'): ...
class MinOp(_MapOp, name='affine.min'): ...
class ParallelOp(_LoopOp, name='affine.parallel'):
    lower: AffineMap = attribute(_REQUIRED)
    lower_groups: Sequence[int] = attribute(_REQUIRED)
    upper: AffineMap = attribute(_REQUIRED)
    upper_groups: Sequence[int] = attribute(_REQUIRED)
    map_operands: Sequence[Value] = operands()
    steps: Sequence[int] = attribute(_REQUIRED)
    reductions: Sequence[str] = attribute(_REQUIRED)
    body: Region = region()
    outputs: Sequence[Value] = results()
    @property
    def bounds(self) -> Sequence[tuple[AffineMap, Sequence[Value]]]: ...
    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None: ...
    def print(self, p: Printer) -> str: ...
    def infer_types(self) -> Sequence[Type]: ...
    def verify(self) -> None: ...
class PrefetchOp(_Prefetch, _AccessOp, name='affine.prefetch'): ...
class _Element(Operation):
    value: Value = operand()
class StoreOp(_AccessOp, _Element, name='affine.store'): ...
class VectorLoadOp(_AccessOp, name='affine.vector_load'):
    result_type: VectorType = given_type()
    result: Value[VectorType] = result()
    def verify(self) -> None: ...
class _Vector(Operation):
    value: Value = operand()
class VectorStoreOp(_AccessOp, _Vector, name='affine.vector_store'):
    def verify(self) -> None: ...
class YieldOp(_ReturnLike, name='affine.yield'): ...
def apply(b: Builder, expr: AffineExpr, values: Sequence[int | Value]) -> int | Value: ...
