"""Masks: the ops that make them, and `vector.mask`, which applies one to another op."""

from __future__ import annotations

from collections.abc import Sequence

from ...ir import (
    PURE,
    RECURSIVE_EFFECTS,
    SEALED,
    Block,
    Builder,
    Folded,
    Operation,
    Region,
    Value,
    attribute,
    given_type,
    given_types,
    operand,
    operands,
    optional_operand,
    region,
    result,
    results,
    shaped_of,
)
from ...ir.schema import spell_types
from ...syntax import Draft, Parser, Printer
from ...syntax.codecs import I64_ARRAY
from ...types.dense import DenseElementsAttr, base_shape
from ...types.dims import Scalable, VectorDim
from ...types.interning import Type
from ...types.scalars import IndexType, i1, index
from ...types.shaped import VectorType
from .._edges import ReturnLike
from ..arith import MulIOp
from ..arith.integers import Vscale
from .common import MASK, MaskableOp, base_size
from .constants import uniform_truth

_ANY_MASK = shaped_of(VectorType, i1)


def _verify_bound_count(op: Operation, count: int, type: VectorType) -> None:
    if count != (wanted := type.rank or 1):
        raise op.error(f"has {count} bounds, but a {type} takes {wanted}")


class VectorScaleOp(Vscale, name="vector.vscale", traits=(PURE,)):
    """The number that each scalable size is multiplied by."""

    result: Value[IndexType] = result(index, name="vscale")
    syntax = "attr-dict"


class ConstantMaskOp(Operation, name="vector.constant_mask", traits=(PURE,)):
    """A mask that is true below a bound in each dim. A scalable dim is all false, or all true at its base size."""

    bounds: Sequence[int] = attribute(I64_ARRAY, key="mask_dim_sizes")
    result_type: VectorType = given_type()
    result: Value[VectorType] = result(_ANY_MASK)
    syntax = "$bounds attr-dict `:` type($result)"

    def verify(self) -> None:
        bounds = self.bounds
        _verify_bound_count(self, len(bounds), self.result_type)
        for dim, (bound, size) in enumerate(zip(bounds, self.result_type.shape or (1,), strict=True)):
            if not 0 <= bound <= base_size(size):
                raise self.error(f"has the bound {bound} in dim {dim}, whose size is {size}")
            if isinstance(size, Scalable) and bound not in (0, size.base):
                raise self.error(f"has the bound {bound} in dim {dim}, but a size of {size} takes 0 or {size.base}")
        if any(bounds) and not all(bounds):
            raise self.error(f"has the bounds {list(bounds)}: where one is 0, all must be")

    def fold(self) -> Folded | None:
        bounds, type = self.bounds, self.result_type
        return DenseElementsAttr(any(bounds), type) if not any(bounds) or bounds == (base_shape(type) or (1,)) else None


def constant_mask(bounds: Sequence[int], type: VectorType) -> ConstantMaskOp:
    """The op for any bounds, which may be negative or past their dims. That of a scalable dim is all or nothing."""
    within = [min(bound, size) for bound, size in zip(bounds, base_shape(type) or (1,), strict=True)]
    return ConstantMaskOp(within if min(within) > 0 else [0] * len(within), type)


def known_bound(bound: int | Value, size: VectorDim) -> int | None:
    """A mask's bound as `constant_mask` would state it for a dim of this size, if it is known."""
    if isinstance(bound, int):
        return bound
    constant = bound.constant_int
    if constant is not None:
        return constant if constant <= 0 or isinstance(size, int) else None
    product = bound.producer
    scale, factor = (product.lhs.producer, product.rhs.constant_int) if isinstance(product, MulIOp) else (product, 1)
    covers = isinstance(scale, VectorScaleOp) and factor is not None and base_size(size) <= factor < 2**31
    return base_size(size) if covers else None


class CreateMaskOp(Operation, name="vector.create_mask", traits=(PURE,)):
    """A mask that is true below a bound in each dim. A 0-D one takes one bound, and is true if that is positive."""

    bounds: Sequence[Value] = operands(index)
    result_type: VectorType = given_type()
    result: Value[VectorType] = result(_ANY_MASK)
    syntax = "$bounds attr-dict `:` type($result)"

    def verify(self) -> None:
        _verify_bound_count(self, len(self.bounds), self.result_type)

    def fold(self) -> Folded | None:
        type = self.result_type
        found = list(map(known_bound, self.bounds, type.shape or (1,)))
        known = [bound for bound in found if bound is not None]
        if min(known, default=1) <= 0:
            return DenseElementsAttr(False, type)
        return constant_mask(known, type).replace(attributes=self.attributes) if known == found else None


class YieldOp(ReturnLike, name="vector.yield"):
    """End the region of a `vector.mask`, and give the results of the masked op."""


class MaskOp(Operation, name="vector.mask", traits=(RECURSIVE_EFFECTS, SEALED)):
    """Run one op on the lanes where `mask` is true. Patterns match this op, and never the one inside it.

    The mask of a transfer is in the order of the dims in memory, and that of a contraction in iterator order.
    """

    mask: Value = operand(MASK)
    body: Region = region(terminator="vector.yield")
    result_types: Sequence[Type] = given_types(default=())
    passthru: Value | None = optional_operand(default=None, kw_only=True)
    outputs: Sequence[Value] = results()

    @staticmethod
    def around(op: MaskableOp, mask: Value, *, passthru: Value | None = None) -> MaskOp:
        """A new `vector.mask` that holds `op`, which must not have been added anywhere."""
        return MaskOp(mask, Region(Block(ops=[op, YieldOp(op.results)])), op.result_types, passthru=passthru)

    @property
    def masked(self) -> MaskableOp | None:
        """The op inside; None if there is only a `vector.yield`."""
        first = self.body.block.first
        return first if isinstance(first, MaskableOp) else None

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        mask = p.operand()
        passthru = p.operand() if p.accept(",") else None
        body = p.region()
        last = None if body.is_empty else body.block.last
        p.ensure_terminator(body, lambda: YieldOp(last.results if last else ()))
        draft.attributes = p.attr_dict()
        p.expect(":")
        draft.set_types(mask=p.type())
        draft.set(mask=mask, passthru=passthru, body=body, result_types=(types := p.arrow_types()))
        if passthru is not None:
            if not types:
                raise p.error("a 'vector.mask' with a passthru needs a result type")
            draft.set_types(passthru=types[0])

    def _fits_custom_form(self) -> bool:
        return self.passthru is None or (self.passthru.type,) == self.result_types[:1]

    def print(self, p: Printer) -> str:
        inner, end = self.masked, self.body.block.terminator
        if inner is None:
            body = f"{{ {p.operation(end)} }}"
        elif end.attributes:
            body = p.region(self.body)
        else:
            text = p.operation(inner)
            body = f"{{ {text.partition(' = ')[2] if inner.results else text} }}"
        types = p.type(self.mask.type) + (f" -> {p.result_types(self.result_types)}" if self.results else "")
        return f" {p.operands(self.operands)} {body}{p.attr_dict(self)} : {types}"

    def verify(self) -> None:
        *ops, end = self.body.block
        if self.body.block.arguments:
            raise self.error("takes no arguments in its region")
        if len(ops) > 1:
            raise self.error(f"holds {len(ops)} ops, but can mask only one")
        if len(end.operands) != len(self.results):
            raise self.error(f"has {len(self.results)} results, but yields {len(end.operands)} values")
        if not ops:
            return
        inner = self.masked
        if inner is None:
            raise self.error(f"holds a '{ops[0].name}', which cannot be masked")
        if end.operands != inner.results:
            raise self.error(f"must yield the results of the '{inner.name}' inside it")
        if inner.result_types != self.result_types:
            found, wanted = spell_types(self.result_types), spell_types(inner.result_types)
            raise self.error(f"has result type {found}, but the '{inner.name}' inside it gives {wanted}")
        if self.mask.type is not inner.mask_type:
            raise self.error(f"has a mask of type {self.mask.type}, but its '{inner.name}' calls for {inner.mask_type}")
        passthru = self.passthru
        if passthru is not None:
            if not inner.takes_passthru:
                raise self.error(f"has a passthru, which a '{inner.name}' does not take")
            if passthru.type is not self.result_types[0]:
                raise self.error(f"has a passthru of type {passthru.type}, but a result of type {self.result_types[0]}")

    def fold(self) -> Folded | None:
        inner, truth, passthru = self.masked, uniform_truth(self.mask), self.passthru
        if inner is None:
            yielded = self.body.block.terminator
            fits = yielded.operand_types == self.result_types
            return yielded.operands if fits and (passthru is None or truth) else None
        if truth:
            return inner.replace(attributes={**self.attributes, **inner.attributes})
        if truth is False and (folded := passthru or inner._fold_masked_off()) is not None:
            return folded
        tightened = inner._tightened()
        if tightened is not None:
            return self.replace(body=Region(Block(ops=[tightened, YieldOp(tightened.results)])))
        return None


def add_masked(b: Builder, op: MaskableOp, mask: Value | None) -> Operation:
    """Add a new op to `b`, inside a `vector.mask` if there is a mask. Returns the op whose results are to be used."""
    return b.add(op if mask is None else MaskOp.around(op, mask))
