"""`affine.if`."""

from __future__ import annotations

from collections.abc import Sequence

from ...ir import RECURSIVE_EFFECTS, Region, Value, attribute, operands, region, results
from ...syntax import Draft, Parser, Printer
from ...syntax.codecs import Instance
from ...types.interning import Type
from ...types.maps import IntegerSet
from ...types.scalars import index
from .._edges import verify_edge
from ..scf.yields import print_body
from .arguments import parse_arguments, print_arguments, verify_arguments
from .loops import YieldOp
from .scope import ScopedOp


class IfOp(ScopedOp, name="affine.if", traits=(RECURSIVE_EFFECTS,)):
    """Run `then_region` if the operands are a point of `condition`, and else `else_region`, which may be left out."""

    condition: IntegerSet = attribute(Instance("an integer set", IntegerSet))
    set_operands: Sequence[Value] = operands(index)
    then_region: Region = region(terminator="affine.yield")
    else_region: Region = region("at most one", terminator="affine.yield", default=None)
    outputs: Sequence[Value] = results()

    @property
    def dim_operands(self) -> Sequence[Value]:
        return self.set_operands[: self.condition.num_dims]

    @property
    def symbol_operands(self) -> Sequence[Value]:
        return self.set_operands[self.condition.num_dims :]

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        offset, condition = p.offset, p.attribute()
        if not isinstance(condition, IntegerSet):
            raise p.error(f"expected an integer set, not {condition}", offset)
        draft.set(condition=condition, set_operands=parse_arguments(p, condition))
        draft.set_types(outputs=p.arrow_types())
        draft.set(then_region=p.ensure_terminator(p.region(), YieldOp))
        draft.set(else_region=p.ensure_terminator(p.region(), YieldOp) if p.accept("else") else None)
        draft.attributes = p.attr_dict()

    def print(self, p: Printer) -> str:
        head = p.attribute(self.condition) + print_arguments(p, self.condition, self.set_operands)
        bodies = [print_body(p, body) for body in self.regions if not body.is_empty]
        return f" {head}{p.arrow_types(self.result_types)} {' else '.join(bodies)}{p.attr_dict(self, ['condition'])}"

    def infer_types(self) -> Sequence[Type]:
        return self.then_region.block.terminator.operand_types

    def verify(self) -> None:
        verify_arguments(self, self.condition, self.set_operands)
        if self.results and self.else_region.is_empty:
            raise self.error("has results, so it needs an 'else' region")
        for name, body in zip(("then", "else"), self.regions, strict=True):
            if not body.is_empty:
                verify_edge(self, "passes", (), f"its '{name}' region takes", body.block.arguments)
                yielded = body.block.terminator.operands
                verify_edge(self, f"yields from its '{name}' region", yielded, "its results are", self.results)
        super().verify()
