"""Sizes and indices, as the ops on tensors and on buffers both have them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from ..ir import PURE, Constraint, Folded, Operation, Value, operand, result
from ..types.attributes import IntegerAttr
from ..types.dims import DYNAMIC, Dim
from ..types.interning import Type
from ..types.limits import INT64_MIN
from ..types.scalars import IndexType, index
from ..types.shaped import MemRefType, RankedTensorType, ShapedType, element_type_of
from ._size_rules import Computed, DimOf, HasShape, Measure, Size, SizeRule

Index: TypeAlias = int | Value
Ranked: TypeAlias = RankedTensorType | MemRefType
_FURTHEST_TRACE = 32  # so that asking for a size costs the same at the end of a long chain as at its start


def static(entries: Iterable[Index]) -> tuple[Dim, ...]:
    """What a type shows of these indices."""
    return tuple([entry if isinstance(entry, int) else DYNAMIC for entry in entries])


def resolved(entries: Iterable[Index], minimum: int = INT64_MIN + 1) -> tuple[Index, ...]:
    """The indices, with an int for each value that is a constant of at least `minimum`."""
    found = []
    for entry in entries:
        number = None if isinstance(entry, int) else entry.constant_int
        found.append(entry if number is None or number < minimum else number)
    return tuple(found)


def mixed_sizes(shape: Sequence[Dim], dynamic_sizes: Iterable[Value]) -> tuple[Index, ...]:
    """A shape with the next of `dynamic_sizes` in the place of each `?`."""
    values = iter(dynamic_sizes)
    return tuple([next(values) if size is DYNAMIC else size for size in shape])


def dynamic(sizes: Iterable[Index]) -> list[Value]:
    return [size for size in sizes if isinstance(size, Value)]


def ranked(value: Value) -> Ranked:
    """The type of a tensor or buffer. If it has no rank, a pattern that asked does not match."""
    found = value.type
    return found if isinstance(found, (RankedTensorType, MemRefType)) else value.expect(RankedTensorType).type


def with_rank(kind: type[ShapedType], rank: int, description: str) -> Constraint:
    return Constraint(description, lambda found: isinstance(found, kind) and found.rank == rank)


def check_dynamic_sizes(op: Operation, made: ShapedType, sizes: Sequence[Value]) -> None:
    if len(sizes) != (wanted := made.shape.count(DYNAMIC)):
        raise op.error(f"is given {len(sizes)} sizes, but {made} has {wanted} dynamic dims")


def check_indices(op: Operation, indexed: Value, indices: Sequence[object]) -> None:
    if len(indices) != (rank := ranked(indexed).rank):
        raise op.error(f"has {len(indices)} indices, but {indexed.type} has rank {rank}")


def check_same_element(op: Operation, source: Type, target: Type) -> None:
    if element_type_of(source) is not element_type_of(target):
        raise op.error(f"needs the same element type in {source} and {target}")


class KnowsSizes(Operation):
    """An op that states how its sizes relate.

    The verifier checks the rules as far as types tell, and the interpreter before each run of the op. `size_of`
    follows them from a result to an operand, and `--check` picks inputs that meet them.
    """

    def size_rules(self) -> Iterable[SizeRule]:
        """What holds wherever the op is defined. A rule may count on those before it."""
        raise NotImplementedError

    def verify(self) -> None:
        """An op with a `verify` of its own calls this one last, once it knows that the ranks are right."""
        self._verify_sizes(self.size_rules())

    def _verify_sizes(self, rules: Iterable[SizeRule]) -> None:
        if fault := Measure(self.operands, self.results).first_fault(rules):
            raise self.error(fault)

    def result_size(self, result: Value, dim: int) -> Size | None:
        """What the rules say of a dim of a result, without any arithmetic that changes nothing."""
        rules = (rule for rule in self.size_rules() if isinstance(rule, HasShape) and rule.value is result)
        rule = next(rules, None)
        if rule is None:
            return None
        if isinstance(rule.shape, Value):
            return DimOf(rule.shape, dim) if isinstance(rule.shape.type, ShapedType) else None
        size = rule.shape[dim]
        return simplified(size) if isinstance(size, Computed) else size


class TakesSizes(KnowsSizes):
    """An op that makes a tensor or buffer, and has an operand in `dynamic_sizes` for each `?` of its type."""

    @property
    def dynamic_sizes(self) -> Sequence[Value]:
        raise NotImplementedError

    @property
    def sizes(self) -> tuple[int | Value, ...]:
        """Every size of the result."""
        return mixed_sizes(ranked(self._results[0]).shape, self.dynamic_sizes)

    def verify(self) -> None:
        check_dynamic_sizes(self, ranked(self._results[0]), self.dynamic_sizes)

    def size_rules(self) -> Iterator[SizeRule]:
        yield HasShape(self._results[0], self.sizes)


def simplified(size: Computed) -> Size:
    """The one input that is not known to be neutral, if there is just one."""

    def known(term: Index | DimOf) -> object:
        return term.value.expect(ShapedType).type.shape[term.dim] if isinstance(term, DimOf) else resolved([term])[0]

    terms = [term for term in size.inputs if known(term) != size.neutral]
    return terms[0] if size.neutral is not None and len(terms) == 1 else size


def trace_size(value: Value, dim: int) -> Index | DimOf:
    """The size of a dim without any new op: a number, a value, or else the earliest dim known to be as large."""
    for _ in range(_FURTHEST_TRACE):
        if isinstance(size := ranked(value).shape[dim], int):
            return size
        producer = value.producer
        found = producer.result_size(value, dim) if isinstance(producer, KnowsSizes) else None
        if found is None or isinstance(found, Computed):
            break
        if not isinstance(found, DimOf):
            return resolved([found], 0)[0]
        value, dim = found
    return DimOf(value, dim)


def has_size(value: Value, dim: int, size: Index) -> bool:
    """Whether a dim is known to be exactly this large."""
    return _identity(trace_size(value, dim)) == _identity(resolved([size])[0])


def _identity(size: Index | DimOf) -> Index | DimOf:
    """One spelling for all the `dim` ops that ask the same."""
    for _ in range(_FURTHEST_TRACE):
        asked = size.producer if isinstance(size, Value) else None
        if not isinstance(asked, DimQuery) or asked.dim is None:
            break
        size = trace_size(asked.source, asked.dim)
    return size


class DimQuery(Operation, traits=(PURE,)):
    """`tensor.dim` or `memref.dim`."""

    source: Value = operand()
    index: Value = operand(index)
    result: Value[IndexType] = result(IndexType(), name="dim")
    syntax = "attr-dict $source `,` $index `:` type($source)"

    @property
    def dim(self) -> int | None:
        """The dim that it asks about, if that is a constant within a known rank."""
        position, source = self.index.constant_int, self.source.type
        return (
            position
            if isinstance(source, ShapedType) and position is not None and 0 <= position < source.rank
            else None
        )

    def verify(self) -> None:
        if isinstance(self.source.type, ShapedType) and not self.source.type.shape:
            raise self.error(f"cannot ask for a size of {self.source.type}, which has no dims")

    def fold(self) -> Folded | None:
        dim = self.dim
        if dim is None:
            return None
        size = trace_size(self.source, dim)
        if not isinstance(size, DimOf):
            return IntegerAttr(size, index) if isinstance(size, int) else size
        same_kind = type(size.value.type) is type(self.source.type)
        return (
            self.replace(source=size.value) if same_kind and size.dim == dim and size.value is not self.source else None
        )


class RankQuery(Operation, traits=(PURE,)):
    """`tensor.rank` or `memref.rank`."""

    source: Value = operand()
    result: Value[IndexType] = result(index)
    syntax = "$source attr-dict `:` type($source)"

    def fold(self) -> Folded | None:
        return IntegerAttr(self.source.type.rank, index) if isinstance(self.source.type, ShapedType) else None
