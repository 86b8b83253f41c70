"""`vector.transfer_read` and `vector.transfer_write`."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import ClassVar, Self

from ...ir import (
    Effect,
    Folded,
    Operation,
    Value,
    any_of,
    attribute,
    given_type,
    operand,
    operands,
    optional_operand,
    optional_result,
    result,
)
from ...syntax import Draft, Parser, Printer
from ...syntax.codecs import AFFINE_MAP, BOOL, ListOf
from ...types.affine import AffineConstant
from ...types.dense import base_shape
from ...types.errors import ShapeError
from ...types.interning import Type
from ...types.maps import AffineMap
from ...types.scalars import ComplexType, i1, index
from ...types.shaped import MemRefType, RankedTensorType, VectorType
from .._casts import uncast
from .._operands import folded_int
from .._size_rules import HasShape, SizeRule
from .._sizes import KnowsSizes, ranked
from .casts import BroadcastOp
from .common import MASK, MaskableOp, bit_width, type_of, verify_indices
from .constants import uniform_truth

RANKED_BASE = any_of(MemRefType, RankedTensorType)
_ZERO = AffineConstant(0)


def _mask_type(vector: VectorType, permutation: AffineMap) -> VectorType:
    moving = [(at, size) for at, size in zip(permutation.positions, vector.shape, strict=False) if at is not None]
    return VectorType([size for _, size in sorted(moving, key=lambda pair: pair[0])] or [1], i1)


def _default_map(base: MemRefType | RankedTensorType, vector: VectorType) -> AffineMap:
    rank = vector.rank - (base.element_type.rank if isinstance(base.element_type, VectorType) else 0)
    if not 0 <= rank <= base.rank:
        raise ShapeError(f"needs a permutation_map, since the dims of {vector} are not the last ones of {base}")
    return AffineMap.minor_identity(base.rank, rank)


class TransferOp(MaskableOp):
    """A read or write of a vector at `indices` of a buffer or tensor.

    Result n of `permutation_map` is the dim of `base` that dim n of the vector runs along, or 0 for a dim along
    which a read repeats. `in_bounds[n]` promises that it stays inside. The other dims of `base` always must.
    `mask` has the dims that run along `base`, in the order that they have there.
    """

    base: Value = operand(RANKED_BASE)
    indices: Sequence[Value] = operands(index)
    permutation_map: AffineMap = attribute(AFFINE_MAP)
    in_bounds: Sequence[bool] = attribute(ListOf(BOOL))
    mask: Value | None = optional_operand(MASK, default=None)
    is_write: ClassVar[bool] = False

    @property
    def vector_type(self) -> VectorType:
        """The type of what is read or written."""
        raise NotImplementedError

    @property
    def base_type(self) -> MemRefType | RankedTensorType:
        return ranked(self.base)

    @property
    def mask_type(self) -> VectorType:
        return _mask_type(self.vector_type, self.permutation_map)

    @classmethod
    def _parse_rest(cls, p: Parser, draft: Draft, *, base_first: bool) -> VectorType:
        """From the mask on."""
        mask = p.operand() if p.accept(",") else None
        draft.attributes = p.attr_dict()
        p.expect(":")
        offset, types = p.offset, p.types()
        base, vector = (types if base_first else types[::-1]) if len(types) == 2 else (None, None)
        if not isinstance(base, MemRefType | RankedTensorType) or not isinstance(vector, VectorType):
            wanted = "a memref or ranked tensor type", "a vector type"
            raise p.error(f"expected {' and '.join(wanted if base_first else wanted[::-1])}", offset)
        given = draft.attributes.get("permutation_map")
        permutation = _default_map(base, vector) if given is None else given
        if not isinstance(permutation, AffineMap):
            raise p.error(f"'permutation_map' must be an affine map, not {permutation}", offset)
        draft.set(mask=mask, permutation_map=permutation, in_bounds=[False] * len(permutation.results))
        draft.set_types(base=base, mask=[_mask_type(vector, permutation)] if mask else [])
        return vector

    def _print_rest(self, p: Printer, *types: Type) -> str:
        is_default = {"permutation_map": self.permutation_map.is_minor_identity, "in_bounds": not any(self.in_bounds)}
        elided = [name for name in is_default if is_default[name]]
        mask = "" if self.mask is None else f", {p.operand(self.mask)}"
        return f"{mask}{p.attr_dict(self, elided)} : {p.types(types)}"

    def verify(self) -> None:
        base, vector, permutation = self.base_type, self.vector_type, self.permutation_map
        verify_indices(self, self.indices, base.rank)
        if "masked" in self.attributes:
            raise self.error("has the attribute 'masked', whose place 'in_bounds' has taken")
        rank = vector.rank if base.element_type is vector.element_type else self._verify_other_elements()
        if (permutation.num_dims, permutation.num_symbols, len(permutation.results)) != (base.rank, 0, rank):
            raise self.error(
                f"has the map {permutation}, but needs one from {base.rank} dims to {rank}, and no symbols"
            )
        moving = [dim for dim in permutation.positions if dim is not None]
        if len(set(moving)) + permutation.results.count(_ZERO) != rank:
            raise self.error(f"has the map {permutation}, whose results must be different dims, or 0")
        if len(self.in_bounds) != rank:
            raise self.error(f"has {len(self.in_bounds)} flags in 'in_bounds', but {rank} results in its map")
        mask = self.mask
        if mask is not None and mask.type is not self.mask_type:
            raise self.error(f"has a mask of type {mask.type}, but its vector and map call for {self.mask_type}")

    def _verify_other_elements(self) -> int:
        """The base holds vectors, or scalars of another type. Returns how many dims of the vector the map is for."""
        element, vector = self.base_type.element_type, self.vector_type
        if isinstance(element, VectorType):
            if self.mask is not None:
                raise self.error(f"cannot have a mask, since the elements of 'base' are vectors: {element}")
            if element.rank > vector.rank:
                raise self.error(f"moves {vector}, whose rank is lower than that of an element of 'base', {element}")
        unit, row = _row_bits(element), _row_bits(vector)
        if not unit or row % unit:
            raise self.error(f"moves rows of {row} bits, which is not a multiple of the {unit} of {element} in 'base'")
        return vector.rank - (element.rank if isinstance(element, VectorType) else 0)

    @property
    def _is_whole(self) -> bool:
        """Whether every lane is moved, and is one element of the base."""
        same_elements = self.base_type.element_type is self.vector_type.element_type
        return same_elements and self.mask is None and all(self.in_bounds)

    def _same_place(self, other: TransferOp) -> bool:
        same_lanes = self.vector_type is other.vector_type and self.permutation_map is other.permutation_map
        return same_lanes and self.indices == other.indices

    def _tightened(self) -> Self | None:
        if uniform_truth(self.mask):
            return self.replace(mask=None)
        base = uncast(self.base)
        if base is not self.base and self.result_types != (self.base.type,):
            return self.replace(base=base)
        flags, base_type = self.in_bounds, self.base_type
        if all(flags) or base_type.element_type is not self.vector_type.element_type:
            return None
        proved = tuple(map(self.is_known_in_bounds, range(len(flags))))
        return None if proved == flags else self.replace(in_bounds=proved)

    def is_known_in_bounds(self, dim: int) -> bool:
        """Whether a dim of the vector stays inside the base: by its flag, or by a constant index and static sizes."""
        along, count = self.permutation_map.positions[dim], self.vector_type.shape[dim]
        if self.in_bounds[dim] or along is None:
            return True
        start, size = folded_int(self.indices[along]), ranked(uncast(self.base)).shape[along]
        return isinstance(count, int) and isinstance(size, int) and start is not None and 0 <= start <= size - count


def _row_bits(type: Type) -> int:
    if isinstance(type, VectorType):
        return bit_width(type.element_type) * math.prod(base_shape(type)[-1:])
    return bit_width(type)


# An op has its operands in the order in which its bases first declare them, and a transfer's mask comes last.
class _Padded(Operation):
    base: Value = operand(RANKED_BASE)
    indices: Sequence[Value] = operands(index)
    padding: Value = operand(type=("base", lambda base: base.element_type))
    result_type: VectorType = given_type()
    result: Value[VectorType] = result(VectorType)


class _Written(Operation):
    value: Value = operand(VectorType)


class TransferReadOp(TransferOp, _Padded, name="vector.transfer_read"):
    """Read a vector. A lane that is masked off or out of bounds gets `padding`."""

    takes_passthru = True

    @property
    def vector_type(self) -> VectorType:
        return self.result.type

    def effect(self) -> Effect:
        return Effect.READ if isinstance(self.base.type, MemRefType) else Effect.NONE

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        draft.set(base=p.operand(), indices=p.listed("[]", p.operand))
        p.expect(",")
        draft.set(padding=p.operand())
        draft.set(result_type=cls._parse_rest(p, draft, base_first=True))

    def print(self, p: Printer) -> str:
        head = f" {p.operand(self.base)}[{p.operands(self.indices)}], {p.operand(self.padding)}"
        return head + self._print_rest(p, self.base.type, self.result.type)

    def verify(self) -> None:
        super().verify()
        if isinstance(self.padding.type, ComplexType):
            raise self.error(f"has a padding of type {self.padding.type}, which a vector cannot hold")

    def _fold_masked_off(self) -> Folded | None:
        is_element = self.padding.type is self.result.type.element_type
        return BroadcastOp(self.padding, self.result.type) if is_element else None

    def fold(self) -> Folded | None:
        if uniform_truth(self.mask) is False:
            return self._fold_masked_off()
        write = self.base.producer
        if isinstance(write, TransferWriteOp) and self._is_whole and write._is_whole and self._same_place(write):
            return write.value
        return self._tightened()


class TransferWriteOp(TransferOp, _Written, KnowsSizes, name="vector.transfer_write"):
    """Write the lanes of a vector that are in bounds and not masked off. On a tensor, the result is the new tensor."""

    result: Value[RankedTensorType] | None = optional_result(RankedTensorType)
    is_write = True

    @property
    def vector_type(self) -> VectorType:
        return type_of(self.value)

    def effect(self) -> Effect:
        return Effect.NONE if self.results else Effect.WRITE

    def infer_types(self) -> Sequence[Type]:
        return [self.base.type] if isinstance(self.base.type, RankedTensorType) else []

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        draft.set(value=p.operand())
        p.expect(",")
        draft.set(base=p.operand(), indices=p.listed("[]", p.operand))
        draft.set_types(value=cls._parse_rest(p, draft, base_first=False))

    def print(self, p: Printer) -> str:
        head = f" {p.operand(self.value)}, {p.operand(self.base)}[{p.operands(self.indices)}]"
        return head + self._print_rest(p, self.value.type, self.base.type)

    def verify(self) -> None:
        super().verify()
        if None in self.permutation_map.positions:
            raise self.error(f"has the map {self.permutation_map}, but only a read can repeat along a dim")

    def size_rules(self) -> Iterator[SizeRule]:
        yield from [HasShape(result, self.base) for result in self.results]

    def _fold_masked_off(self) -> Folded | None:
        return [self.base] * len(self.results)

    def fold(self) -> Folded | None:
        if uniform_truth(self.mask) is False:
            return self._fold_masked_off()
        if self.results and self._is_whole:
            base, read, earlier = self.base, self.value.producer, self.base.producer
            if isinstance(read, TransferReadOp) and read.base is base and read._is_whole and self._same_place(read):
                return base
            if isinstance(earlier, TransferWriteOp) and self._same_place(earlier):
                return self.replace(base=earlier.base)
        return self._tightened()
