"""The ops that go between one index and an index for each dim of a shape, which is called their basis."""

from __future__ import annotations

from collections.abc import Sequence

from ...ir import (
    PURE,
    Folded,
    Operation,
    Value,
    attribute,
    given_types,
    mixed_indices,
    operand,
    operands,
    result,
    results,
)
from ...syntax import Draft, Parser, Printer
from ...syntax.codecs import TextCodec
from ...types.attributes import UNIT, IntegerAttr
from ...types.interning import Attribute, Type
from ...types.scalars import IndexType, i1, index
from .scope import KeepsDims

_FALSE = IntegerAttr(0, i1)


class _Promise(TextCodec[bool]):
    """A flag that MLIR stores as `false` where it does not hold."""

    description = "a unit attribute or a bool"

    def encode(self, value: bool) -> Attribute:
        return UNIT if value else _FALSE

    def decode(self, attribute: Attribute) -> bool:
        return attribute is UNIT

    def accept(self, attribute: Attribute) -> Attribute | None:
        return {UNIT: UNIT, IntegerAttr(1, i1): UNIT, _FALSE: _FALSE}.get(attribute)

    def parse(self, p: Parser) -> Attribute:
        return UNIT

    def print(self, p: Printer, attribute: Attribute) -> str:
        return ""


class _OverBasis(KeepsDims, traits=(PURE,)):
    """The basis may leave out the size of the outermost dim, which no index depends on."""

    basis: Sequence[int | Value] = mixed_indices("static_basis")

    @classmethod
    def parse_basis(cls, p: Parser, draft: Draft) -> None:
        draft.set(basis=p.listed("()", p.mixed_index))

    def print_basis(self, p: Printer) -> str:
        return f"({p.mixed_indices(self.basis)})"

    @property
    def inner_sizes(self) -> Sequence[int | Value]:
        """The sizes of all dims but the outermost."""
        return self.basis[1:] if len(self.basis) == len(self.multi_index) else self.basis

    @property
    def multi_index(self) -> Sequence[Value]:
        raise NotImplementedError

    def verify(self) -> None:
        rank = len(self.multi_index)
        if rank - len(self.basis) not in (0, 1):
            raise self.error(
                f"has {rank} indices, so its basis needs that many sizes or one less, not {len(self.basis)}"
            )


class _Linear(Operation):
    linear_index: Value = operand(index)


class _Multiple(Operation):
    multi_index: Sequence[Value] = operands(index)


def _constants(entries: Sequence[int | Value]) -> list[int] | None:
    found = [entry if isinstance(entry, int) else entry.constant_int for entry in entries]
    known = [number for number in found if number is not None]
    return known if len(known) == len(found) else None


class DelinearizeIndexOp(_OverBasis, _Linear, name="affine.delinearize_index"):
    """The position of an element in row-major order, as an index for each dim."""

    result_types: Sequence[Type] = given_types()
    multi_index: Sequence[Value] = results(IndexType)
    syntax = "$linear_index `into` custom<basis>($basis) attr-dict `:` type($multi_index)"

    def verify(self) -> None:
        super().verify()
        if any(isinstance(size, int) and size <= 0 for size in self.basis):
            raise self.error("needs positive sizes in its basis")

    def fold(self) -> Folded | None:
        if len(self.results) == 1:
            return self.linear_index
        rest, sizes = self.linear_index.constant_int, _constants(self.inner_sizes)
        if rest is None or not sizes or min(sizes) <= 0:
            return None
        inner = []
        for size in reversed(sizes):
            rest, position = divmod(rest, size)
            inner.append(position)
        return [IntegerAttr(position, index) for position in (rest, *reversed(inner))]


class LinearizeIndexOp(_OverBasis, _Multiple, name="affine.linearize_index"):
    """The reverse of `DelinearizeIndexOp`. `disjoint` promises that each index is within its size."""

    disjoint: bool = attribute(_Promise(), default=False, always=True, kw_only=True)
    result: Value[IndexType] = result(index)
    syntax = "(`disjoint` $disjoint^)? ` ` `[` $multi_index `]` `by` custom<basis>($basis) attr-dict `:` type($result)"

    def fold(self) -> Folded | None:
        if len(self.multi_index) == 1:
            return self.multi_index[0]
        positions, sizes = _constants(self.multi_index), _constants(self.inner_sizes)
        if not positions or sizes is None:
            return None
        total = positions[0]
        for position, size in zip(positions[1:], sizes, strict=True):
            total = total * size + position
        return IntegerAttr(index.wrap(total), index)
