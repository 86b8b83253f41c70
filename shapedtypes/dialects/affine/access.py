"""The ops that read and write a buffer at the results of a map."""

from __future__ import annotations

from collections.abc import Sequence

from ...ir import READS, Constraint, Folded, Operation, Value, attribute, given_type, operand, operands, result
from ...syntax import Draft, Parser, Printer
from ...syntax.affine import OperandExpressions
from ...syntax.codecs import AFFINE_MAP
from ...types.maps import AffineMap
from ...types.scalars import index
from ...types.shaped import MemRefType, VectorType, element_type_of
from .._casts import skip_casts
from .._prefetches import Prefetch
from .._sizes import check_indices, check_same_element
from .arguments import can_spell_results, spell_results, verify_arguments
from .scope import ScopedOp

_VECTOR = Constraint("a vector of rank 1 or more", lambda t: isinstance(t, VectorType) and bool(t.shape))
_PLACE = "$memref `[` custom<position>($map, $map_operands) `]`"


class AccessOp(ScopedOp):
    """`map_operands` has a value for each dim of `map`, and then one for each symbol."""

    memref: Value = operand(MemRefType)
    map: AffineMap = attribute(AFFINE_MAP)
    map_operands: Sequence[Value] = operands(index)

    @property
    def dim_operands(self) -> Sequence[Value]:
        return self.map_operands  # MLIR asks no more of the symbols of an access

    @classmethod
    def parse_position(cls, p: Parser, draft: Draft) -> None:
        space = OperandExpressions(p)
        map, values = space.finish([] if p.token == "]" else p.separated(space.sum))
        draft.set(map=map, map_operands=values)

    def print_position(self, p: Printer) -> str:
        return ", ".join(spell_results(p, self.map, self.map_operands))

    def _fits_custom_form(self) -> bool:
        return can_spell_results(self.map, self.map_operands)

    def verify(self) -> None:
        check_indices(self, self.memref, self.map.results)
        verify_arguments(self, self.map, self.map_operands)
        super().verify()

    def fold(self) -> Folded | None:
        return skip_casts(self, "memref")


class _Element(Operation):
    value: Value = operand(type=("memref", element_type_of))


class _Vector(Operation):
    value: Value = operand(_VECTOR)


class LoadOp(AccessOp, name="affine.load", traits=(READS,)):
    """`LoadOp(memref, map, map_operands)`."""

    result: Value = result(type=("memref", element_type_of))
    syntax = f"{_PLACE} attr-dict `:` type($memref)"


class StoreOp(AccessOp, _Element, name="affine.store"):
    """`StoreOp(value, memref, map, map_operands)`."""

    syntax = f"$value `,` {_PLACE} attr-dict `:` type($memref)"


class VectorLoadOp(AccessOp, name="affine.vector_load", traits=(READS,)):
    """Read a vector from the last dims of a buffer."""

    result_type: VectorType = given_type()
    result: Value[VectorType] = result(_VECTOR)
    syntax = f"{_PLACE} attr-dict `:` type($memref) `,` type($result)"

    def verify(self) -> None:
        super().verify()
        check_same_element(self, self.memref.type, self.result_type)


class VectorStoreOp(AccessOp, _Vector, name="affine.vector_store"):
    """Write a vector to the last dims of a buffer."""

    syntax = f"$value `,` {_PLACE} attr-dict `:` type($memref) `,` type($value)"

    def verify(self) -> None:
        super().verify()
        check_same_element(self, self.memref.type, self.value.type)


class PrefetchOp(Prefetch, AccessOp, name="affine.prefetch"):
    """A hint that an element will soon be needed. `locality_hint` runs from 0, for once, to 3."""

    syntax = f"{_PLACE} `,` custom<hints>($is_write, $locality_hint, $is_data_cache) attr-dict `:` type($memref)"
