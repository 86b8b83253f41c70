"""The ops that make another view of the elements of a buffer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...ir import PURE, READS, Folded, Operation, Value, attribute, given_type, operand, operands, result, shaped_of
from ...ir.caching import remembered
from ...ir.constraints import ANY_MEMREF, SIGNLESS_OR_INDEX, STRIDED_MEMREF
from ...syntax import Draft, Parser, Printer
from ...syntax.affine import parse_affine_map
from ...syntax.codecs import AFFINE_MAP
from ...types.dims import DYNAMIC, Dim
from ...types.errors import ShapeError
from ...types.interning import Type
from ...types.layouts import StridedLayout
from ...types.maps import AffineMap
from ...types.scalars import i8, index
from ...types.shaped import MemRefType
from ...types.shapes import Reassociation
from ...types.views import (
    collapse_type,
    expand_type,
    geometry,
    memref_rank_reduction_mask,
    subview_type,
    transpose_type,
)
from .._casts import Cast
from .._reshapes import Collapse, Expand, Reshape, check_shape_operand
from .._size_rules import DimOf, HasShape, SizeRule
from .._sizes import Index, KnowsSizes, TakesSizes, check_same_element, ranked, static
from .._slices import Extraction, Strided, dims_dropped_by_strides
from ._rules import ONE_DIM, check_identity_layouts, check_same_space
from .metadata import ExtractStridedMetadataOp


@remembered
def _subview_type(source: MemRefType, *window: tuple[Dim, ...]) -> MemRefType:
    return subview_type(source, *window)


def _filled(laid_out: MemRefType, like: MemRefType) -> MemRefType:
    """The inverse of `geometry`: this shape and layout, with the element type and memory space of another."""
    return MemRefType(laid_out.shape, like.element_type, laid_out.layout, like.memory_space)


class SubViewOp(Extraction, name="memref.subview"):
    """A strided part of a buffer, which may leave out unit dims: `SubViewOp(source, offsets, sizes, strides, type)`."""

    source: Value = operand(STRIDED_MEMREF)
    result_type: MemRefType = given_type()
    result: Value[MemRefType] = result(STRIDED_MEMREF, name="subview")

    @property
    def full_type(self) -> MemRefType:
        """The shape and layout that it would have if it dropped no dim."""
        return _subview_type(geometry(self.source.expect(MemRefType).type), *map(static, self.window))

    @property
    def dropped_dims(self) -> tuple[int, ...]:
        """The dims of the source that the result does not have, in order. Its sizes and its strides both decide."""
        dropped = memref_rank_reduction_mask(self.full_type, geometry(self.result_type))
        return super().dropped_dims if dropped is None else tuple(sorted(dropped))

    def verify(self) -> None:
        super().verify()
        full, made = self.full_type, self.result_type
        check_same_space(self, self.source.type, made)
        if full is not (stated := geometry(made)):
            if full.offset != stated.offset:
                raise self.error(f"has offset {full.offset}, but that of {made} is {stated.offset}")
            if dims_dropped_by_strides(full, stated, full.strides) is None:
                shown = _filled(full, made)
                raise self.error(f"has the strides of {shown}, less those of the dims that it drops, not of {made}")

    def fold(self) -> Folded | None:
        return self.source if self.source.type is self.result_type and self.window.covers(self.source) else None


class _AnySource(Operation):
    source: Value = operand(ANY_MEMREF)


class ReinterpretCastOp(Strided, _AnySource, name="memref.reinterpret_cast", traits=(PURE,)):
    """A view with one offset, sizes and strides that count from the allocation, whatever the source's are."""

    result_type: MemRefType = given_type()
    result: Value[MemRefType] = result(STRIDED_MEMREF, name="reinterpret_cast")
    syntax = (
        "$source `to` `offset` `` `:` $offsets `` `,` `sizes` `` `:` $sizes `` `,` `strides` `` `:` $strides attr-dict "
        "`:` type($source) `to` type($result)"
    )

    def verify(self) -> None:
        made = self.result_type
        window = self._checked_window(made, 1)
        check_same_space(self, self.source.type, made)
        check_same_element(self, self.source.type, made)
        stated: tuple[Sequence[Dim], ...] = [geometry(made).offset], made.shape, geometry(made).strides
        for name, entries, claims in zip(("offset", "size", "stride"), window, stated, strict=True):
            for dim, (given, claim) in enumerate(zip(static(entries), claims, strict=True)):
                if claim is not DYNAMIC and given != claim:
                    where = "" if name == "offset" else f" in dim {dim}"
                    raise self.error(f"is given {name} {given}{where}, but that of {made} is {claim}")

    def size_rules(self) -> Iterator[SizeRule]:
        yield HasShape(self.result, self.sizes)

    def fold(self) -> Folded | None:
        earlier = self.source.producer
        if isinstance(earlier, Cast | Reshape | SubViewOp | ReinterpretCastOp | ExtractStridedMetadataOp):
            return self.replace(source=earlier.source)
        made = self.result_type
        is_same = (
            self.source.type is made and made.is_strided and DYNAMIC not in (made.offset, *made.shape, *made.strides)
        )
        return self.source if is_same else None


class _BufferReshape(Reshape):
    source: Value = operand(STRIDED_MEMREF)

    def instead_from(self, source: Value, groups: Reassociation, sizes: Sequence[Index] | None) -> Reshape | None:
        start = source.expect(MemRefType).type
        try:
            made = (
                collapse_type(start, groups)
                if sizes is None
                else expand_type(start, groups, ranked(self.results[0]).shape)
            )
        except ShapeError:  # the first reshape hid gaps behind a `?`
            return None
        if sizes is None:
            return CollapseShapeOp(source, groups, made, attributes=self.attributes)
        return ExpandShapeOp(source, groups, sizes, made, attributes=self.attributes)


class CollapseShapeOp(_BufferReshape, Collapse, name="memref.collapse_shape"):
    """The buffer with each group of dims merged into one. A group must have no gaps."""

    result_type: MemRefType | None = given_type(default=None)
    result: Value[MemRefType] = result(STRIDED_MEMREF, name="collapse_shape")

    def infer_types(self) -> Sequence[Type]:
        return [collapse_type(self.source.expect(MemRefType).type, self.reassociation)]

    def verify(self) -> None:
        source = self.source.expect(MemRefType).type
        wanted = _filled(collapse_type(geometry(source), self.reassociation), source)
        if wanted is not self.result.type:
            raise self.error(f"has result type {self.result.type}, but {source} collapses to {wanted}")


class ExpandShapeOp(_BufferReshape, Expand, name="memref.expand_shape"):
    """The buffer with each dim split into its group: `ExpandShapeOp(source, groups, output_shape, result_type)`."""

    result_type: MemRefType = given_type()
    result: Value[MemRefType] = result(STRIDED_MEMREF, name="expand_shape")

    def verify(self) -> None:
        source, made = self.source.expect(MemRefType).type, self.result_type
        wanted = _filled(expand_type(geometry(source), self.reassociation, made.shape), source)
        if wanted is not made:
            raise self.error(f"has result type {made}, but {source} expands to {wanted}")
        super().verify()
        for dim, (given, stated) in enumerate(zip(static(self.output_shape), made.shape, strict=True)):
            if stated is not DYNAMIC and given != stated:
                raise self.error(f"has {given} in its output_shape for dim {dim} of {made}")


class TransposeOp(KnowsSizes, name="memref.transpose", traits=(PURE,)):
    """The buffer with its dims in another order: dim n of the result is the one that result n of the map names."""

    source: Value = operand(STRIDED_MEMREF)
    permutation: AffineMap = attribute(AFFINE_MAP)
    result_type: MemRefType = given_type()
    result: Value[MemRefType] = result(STRIDED_MEMREF, name="transpose")
    syntax = "$source custom<map>($permutation) attr-dict `:` type($source) `to` type($result)"

    @classmethod
    def parse_map(cls, p: Parser, draft: Draft) -> None:
        draft.set(permutation=parse_affine_map(p))

    def print_map(self, p: Printer) -> str:
        return str(self.permutation).removeprefix("affine_map<")[:-1]

    @property
    def order(self) -> tuple[int, ...]:
        """For each dim of the result, the dim of the source that it is."""
        return tuple([dim for dim in self.permutation.positions if dim is not None])

    def verify(self) -> None:
        source, made = self.source.expect(MemRefType).type, self.result_type
        if not self.permutation.is_permutation or self.permutation.num_dims != source.rank:
            raise self.error(f"needs a permutation of the {source.rank} dims of {source}, not {self.permutation}")
        wanted = _filled(transpose_type(geometry(_with_strides(source)), self.order), source)
        if wanted is not _with_strides(made):
            raise self.error(f"has result type {made}, but {source} transposes to {wanted}")

    def size_rules(self) -> Iterator[SizeRule]:
        yield HasShape(self.result, [DimOf(self.source, dim) for dim in self.order])

    def fold(self) -> Folded | None:
        if self.permutation.is_identity and self.source.type is self.result_type:
            return self.source
        if not isinstance(earlier := self.source.producer, TransposeOp):
            return None
        order = [earlier.order[dim] for dim in self.order]
        return self.replace(source=earlier.source, permutation=AffineMap.projection(len(order), order))


def _with_strides(buffer: MemRefType) -> MemRefType:
    return buffer.builder().set_layout(StridedLayout(geometry(buffer).strides, geometry(buffer).offset)).build()


class ReshapeOp(Operation, name="memref.reshape", traits=(READS,)):
    """A contiguous buffer, in the shape that a 1-D buffer holds."""

    source: Value = operand(ANY_MEMREF)
    shape: Value = operand(shaped_of(ONE_DIM, SIGNLESS_OR_INDEX))
    result_type: Type = given_type()
    result: Value = result(ANY_MEMREF, name="reshape")
    syntax = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"

    def verify(self) -> None:
        check_same_element(self, self.source.type, self.result_type)
        check_identity_layouts(self, self.source.type, self.result_type)
        if isinstance(self.result_type, MemRefType):
            check_shape_operand(self, self.shape, self.result_type.rank)


class ViewOp(TakesSizes, name="memref.view", traits=(PURE,)):
    """The bytes of a buffer from `byte_shift` on, as a contiguous buffer of any type."""

    source: Value = operand(shaped_of(ONE_DIM, i8))
    byte_shift: Value = operand(index)
    result_type: MemRefType = given_type()
    dynamic_sizes: Sequence[Value] = operands(index, default=())
    result: Value[MemRefType] = result(MemRefType, name="view")
    syntax = "$source `[` $byte_shift `]` `` `[` $dynamic_sizes `]` attr-dict `:` type($source) `to` type($result)"

    def verify(self) -> None:
        check_identity_layouts(self, self.source.type, self.result_type)
        check_same_space(self, self.source.type, self.result_type)
        super().verify()
