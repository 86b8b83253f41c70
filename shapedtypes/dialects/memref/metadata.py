"""The ops that ask about a buffer, or change what its type says, and leave its elements where they are."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...ir import PURE, Folded, Operation, Value, attribute, operand, operands, result, results
from ...ir.constraints import ANY_MEMREF, STRIDED_MEMREF
from ...syntax import Draft, Parser, Printer
from ...types.dims import DYNAMIC
from ...types.interning import Type
from ...types.scalars import IndexType, i32, index
from ...types.shaped import MemRefType, element_type_of
from ...types.views import geometry
from .._casts import Cast, Conversion, skip_casts
from .._size_rules import HasShape, SizeRule
from .._sizes import DimQuery, KnowsSizes, RankQuery
from ._rules import PowerOfTwo, memory_space_of


class DimOp(DimQuery, name="memref.dim"):
    """The size of one dim of a buffer."""

    source: Value = operand(ANY_MEMREF)


class RankOp(RankQuery, name="memref.rank"):
    """The number of dims of a buffer."""

    source: Value = operand(ANY_MEMREF)


class CastOp(Cast, name="memref.cast"):
    """The same buffer, with more or less of its sizes, strides and offset in its type."""

    source: Value = operand(ANY_MEMREF)
    result: Value = result(ANY_MEMREF, name="cast")

    def fault(self, source: Type, target: Type) -> str | None:
        if element_type_of(source) is not element_type_of(target):
            return "their element types differ"
        if memory_space_of(source) is not memory_space_of(target):
            return "their memory spaces differ"
        if not isinstance(source, MemRefType) or not isinstance(target, MemRefType):
            return None if isinstance(source, MemRefType) or isinstance(target, MemRefType) else "neither has a rank"
        if source.layout is target.layout:
            return None
        source, target = geometry(source), geometry(target)
        if not (source.is_strided and target.is_strided):
            return "their layouts differ, and are not both strided"
        if source.offset != target.offset and DYNAMIC not in (source.offset, target.offset):
            return f"their offsets are {source.offset} and {target.offset}"
        for dim, (before, after) in enumerate(zip(source.strides, target.strides, strict=True)):
            if before != after and DYNAMIC not in (before, after):
                return f"their strides in dim {dim} are {before} and {after}"
        return None


class MemorySpaceCastOp(Conversion, name="memref.memory_space_cast"):
    """The same buffer, as seen from another memory space."""

    source: Value = operand(ANY_MEMREF)
    result: Value = result(ANY_MEMREF, name="memspacecast")

    def fault(self, source: Type, target: Type) -> str | None:
        if isinstance(source, MemRefType) and isinstance(target, MemRefType):
            same = (source.shape, source.layout) == (target.shape, target.layout)
        else:
            same = type(source) is type(target)
        return None if same and element_type_of(source) is element_type_of(target) else "only the space may differ"


class AssumeAlignmentOp(KnowsSizes, name="memref.assume_alignment", traits=(PURE,)):
    """The same buffer, with the promise that its address is a multiple of `alignment` bytes."""

    memref: Value = operand(MemRefType)
    alignment: int = attribute(PowerOfTwo(i32))
    result: Value[MemRefType] = result(type="memref", name="assume_align")
    syntax = "$memref `,` $alignment attr-dict `:` type($memref)"

    def size_rules(self) -> Iterator[SizeRule]:
        yield HasShape(self.result, self.memref)

    def fold(self) -> Folded | None:
        earlier = self.memref.producer
        return self.memref if isinstance(earlier, AssumeAlignmentOp) and earlier.alignment >= self.alignment else None


class DistinctObjectsOp(Operation, name="memref.distinct_objects", traits=(PURE,)):
    """The same buffers, with the promise that no two of them overlap."""

    inputs: Sequence[Value] = operands(MemRefType)
    outputs: Sequence[Value] = results(type="inputs")
    syntax = "$inputs attr-dict `:` type($inputs)"

    def verify(self) -> None:
        if not self.inputs:
            raise self.error("needs at least one operand")


class ExtractAlignedPointerAsIndexOp(Operation, name="memref.extract_aligned_pointer_as_index", traits=(PURE,)):
    """The address of the allocation that a buffer is a view of."""

    source: Value = operand(ANY_MEMREF)
    result: Value[IndexType] = result(index, name="intptr")
    syntax = "$source `:` type($source) `->` type($result) attr-dict"


class ExtractStridedMetadataOp(Operation, name="memref.extract_strided_metadata", traits=(PURE,)):
    """The allocation that a buffer is a view of, and the offset, sizes and strides of that view."""

    source: Value = operand(STRIDED_MEMREF)
    base_buffer: Value[MemRefType] = result()
    offset: Value[IndexType] = result()
    sizes: Sequence[Value] = results()
    strides: Sequence[Value] = results()
    syntax = "$source `:` type($source) `->` custom<types> attr-dict"

    @classmethod
    def parse_types(cls, p: Parser, draft: Draft) -> None:
        types = p.types()
        draft.set_types(base_buffer=types[:1], offset=types[1:2], sizes=types[2:], strides=[])

    def print_types(self, p: Printer) -> str:
        return p.types(self.result_types)

    def infer_types(self) -> Sequence[Type]:
        source = self.source.expect(MemRefType).type
        return [MemRefType([], source.element_type, None, source.memory_space), *[index] * (1 + 2 * source.rank)]

    def result_names(self) -> Sequence[str | None]:
        rank = len(self.sizes)
        return ["base_buffer", "offset", *[None if n else name for name in ("sizes", "strides") for n in range(rank)]]

    def fold(self) -> Folded | None:
        return skip_casts(self, "source")
