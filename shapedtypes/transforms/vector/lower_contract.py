"""`--vector-lower-contract`: a contraction becomes dot products or outer products.

A few iterators, the *core*, stay inside the vectors of each product, and the others are peeled. A scalable one
cannot be peeled, so a contraction is lowered only if some core holds all that it has.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cache
from typing import Literal, NamedTuple

from ...dialects import arith, vector
from ...dialects._mislowered import can_transpose
from ...dialects.vector.common import base_size, shape_of
from ...dialects.vector.kinds import widening
from ...ir import Operation, Value
from ...rewrite import NoMatch, Pattern, Replacement, Rewriter, apply_patterns, pattern
from ...types.dims import Scalable
from ...types.opaque import OpaqueAttr
from ...types.scalars import FloatType
from ...types.shaped import element_type_of, with_element_type
from .._lowerable import kept_lowerable
from .peeling import MAX_UNROLLED, reshape_load, reshape_store, transposed


class _Operand(NamedTuple):
    value: Value
    dims: tuple[int, ...]  # the iterator along each of its dims

    def place(self, iterator: int) -> int | None:
        return self.dims.index(iterator) if iterator in self.dims else None


class _Lowering:
    """One contraction, with the mask around it if it has one."""

    def __init__(self, root: vector.ContractionOp | vector.MaskOp, b: Rewriter) -> None:
        op = root.masked if isinstance(root, vector.MaskOp) else root
        if not isinstance(op, vector.ContractionOp):
            raise NoMatch("it does not mask a contraction")
        self.b, self.op, self.sizes = b, op, op.iterator_sizes
        self.attributes = {**root.attributes, **op.attributes}
        self.lhs, self.rhs, self.acc = operands = list(map(_Operand, op.operands, op.operand_dims))
        self.masks = [_Operand(root.mask, tuple(range(len(self.sizes))))] if isinstance(root, vector.MaskOp) else []
        if any(shape_of(value) != tuple([self.sizes[dim] for dim in dims]) for value, dims in operands):
            raise NoMatch("an iterator is scalable in one operand and fixed in another")
        self.scalable = {dim for dim, size in enumerate(self.sizes) if isinstance(size, Scalable)}

    def _best(self, dims: Sequence[int]) -> list[int]:
        """The iterator that is most worth keeping, if there is any: a scalable one, else the last of the longest."""
        return sorted(dims, key=lambda dim: (dim in self.scalable, base_size(self.sizes[dim])))[-1:]

    def as_dots(self) -> Value | None:
        """The core is one reduction iterator."""
        core = self._best([dim for dim in self.lhs.dims if dim in self.rhs.dims and dim not in self.acc.dims])
        return self._lower(core, self._dot)

    def as_outer_products(self) -> Value | None:
        """The core is a free iterator of each factor that has one."""
        kept = [
            dim
            for other in (self.rhs, self.lhs)
            for dim in self._best([dim for dim in self.acc.dims if dim not in other.dims])
        ]
        # Only the second dim of an outer product may be scalable alone.
        core = sorted(kept, key=lambda dim: (dim in self.scalable, self.acc.dims.index(dim)))
        return self._lower(core, self._outer_product)

    def _dot(self, acc: _Operand, lhs: _Operand, rhs: _Operand) -> vector.MaskableOp:
        attributes = dict(self.attributes)
        given = attributes.pop("fastmath", self.op.properties.get("fastmath"))  # a field of these ops
        stored = None if given is None else arith.FASTMATH.accept(given)
        flags = arith.FASTMATH.decode(stored) if isinstance(stored, OpaqueAttr) else "none"
        is_float = isinstance(acc.value.type, FloatType)
        products = arith.MulFOp(lhs.value, rhs.value, flags) if is_float else arith.MulIOp(lhs.value, rhs.value)
        terms = self.b.add(products).results[0]
        return vector.ReductionOp(self.op.kind, terms, acc.value, fastmath=flags, attributes=attributes)

    def _outer_product(self, acc: _Operand, lhs: _Operand, rhs: _Operand) -> vector.MaskableOp:
        rows, columns = (lhs, rhs) if lhs.dims == acc.dims[:1] else (rhs, lhs)
        return vector.OuterProductOp(rows.value, columns.value, acc.value, self.op.kind, attributes=self.attributes)

    def _widened(self, factor: _Operand) -> _Operand:
        source, target = element_type_of(factor.value.type), element_type_of(self.acc.value.type)
        if source is target:
            return factor
        if (cast := widening(source, target)) is None:
            raise NoMatch(f"its result, of {target}, is not wider than its factors, of {source}")
        return factor._replace(
            value=self.b.add(cast(factor.value, with_element_type(factor.value.type, target))).result
        )

    def _ordered(self, operand: _Operand, order: Sequence[int]) -> _Operand:
        dims = tuple([dim for dim in order if dim in operand.dims])
        return _Operand(transposed(self.b, operand.value, [operand.dims.index(dim) for dim in dims]), dims)

    def _prepared(self, operand: _Operand, order: Sequence[int]) -> _Operand:
        """One transpose, after which each slice is one extract."""
        return self._ordered(operand, order) if can_transpose(operand.value.type) else operand

    def _lower(self, core: list[int], product: Callable[..., vector.MaskableOp]) -> Value | None:
        if not core or not self.scalable <= set(core):
            return None
        # Parallel iterators come first, so that each part of the result is taken and put back once.
        peeled = [dim for dim in dict.fromkeys(self.acc.dims + self.lhs.dims + self.rhs.dims) if dim not in core]
        if (count := math.prod([base_size(self.sizes[dim]) for dim in peeled])) > MAX_UNROLLED:
            raise NoMatch(f"it would become {count} products, which is past the limit of {MAX_UNROLLED}")

        @cache
        def sliced(operand: _Operand, dim: int, position: int) -> _Operand:
            value = reshape_load(self.b, operand.value, operand.place(dim), position)
            return _Operand(value, tuple([other for other in operand.dims if other != dim]))

        def peel(depth: int, acc: _Operand, inputs: Sequence[_Operand]) -> Value:
            if depth == len(peeled):
                lhs, rhs, *masks = inputs
                start, mask = self._ordered(acc, core), self._ordered(masks[0], core).value if masks else None
                total = vector.add_masked(self.b, product(start, lhs, rhs), mask).results[0]
                return self._ordered(start._replace(value=total), acc.dims).value
            dim, total = peeled[depth], acc.value
            for position in range(base_size(self.sizes[dim])):
                start = sliced(acc if dim in acc.dims else acc._replace(value=total), dim, position)
                part = peel(depth + 1, start, [sliced(operand, dim, position) for operand in inputs])
                total = reshape_store(self.b, part, total, acc.place(dim), position)
            return total

        operands = [self.acc, self._widened(self.lhs), self._widened(self.rhs), *self.masks]
        acc, *inputs = [self._prepared(operand, peeled + core) for operand in operands]
        return self._ordered(acc._replace(value=peel(0, acc, inputs)), self.acc.dims).value


_SCALABLE = "no one product holds all of its scalable dims, and those cannot be unrolled"


@pattern
def contract_to_dots(op: vector.ContractionOp | vector.MaskOp, b: Rewriter) -> Replacement:
    """One multiplication and reduction for each element of the result, or outer products if that is scalable.

    %r = vector.contract {matvec} %a, %x, %acc : vector<2x4xf32>, vector<4xf32> into vector<2xf32>
    ->
    %p0 = arith.mulf %a0, %x : vector<4xf32>                      // %a0 and %acc0 are extracted at [0]
    %r0 = vector.reduction <add>, %p0, %acc0 : vector<4xf32> into f32
    %0 = vector.insert %r0, %acc [0] : f32 into vector<2xf32>     // and the same at [1]
    """
    lowering = _Lowering(op, b)
    return lowering.as_dots() or lowering.as_outer_products() or NoMatch(_SCALABLE)


@pattern
def contract_to_outer_products(op: vector.ContractionOp | vector.MaskOp, b: Rewriter) -> Replacement:
    """One outer product for each step of the reduction, or dot products if that is scalable or no dim is free.

    %r = vector.contract {matmul} %a, %b, %acc : vector<2x2xf32>, vector<2x3xf32> into vector<2x3xf32>
    ->
    %t = vector.transpose %a, [1, 0] : vector<2x2xf32> to vector<2x2xf32>
    %0 = vector.outerproduct %t0, %b0, %acc : vector<2xf32>, vector<3xf32>     // %t0 and %b0 are extracted at [0]
    %r = vector.outerproduct %t1, %b1, %0 : vector<2xf32>, vector<3xf32>
    """
    lowering = _Lowering(op, b)
    return lowering.as_outer_products() or lowering.as_dots() or NoMatch(_SCALABLE)


CONTRACT_TO_DOT_PATTERNS: tuple[Pattern, ...] = (contract_to_dots,)
CONTRACT_TO_OUTER_PRODUCT_PATTERNS: tuple[Pattern, ...] = (contract_to_outer_products,)


def vector_lower_contract(module: Operation, *, strategy: Literal["dot", "outerproduct"] = "dot") -> None:
    """Lower each vector.contract to dot products or outer products."""
    choices = {"dot": CONTRACT_TO_DOT_PATTERNS, "outerproduct": CONTRACT_TO_OUTER_PRODUCT_PATTERNS}
    if strategy not in choices:
        raise ValueError(f"strategy must be 'dot' or 'outerproduct', not {strategy!r}")
    with kept_lowerable(module):
        apply_patterns(module, choices[strategy])
