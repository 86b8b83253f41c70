"""`affine.if`."""

from __future__ import annotations

from collections.abc import Sequence

from ...ir import Region, Value, attribute, operands, region, results
from ...syntax import Draft, Parser, Printer
from ...syntax.codecs import Instance
from ...types.maps import IntegerSet
from ...types.scalars import index
from ..scf.conditionals import IfThenElse
from .arguments import parse_arguments, print_arguments, verify_arguments
from .loops import YieldOp
from .scope import ScopedOp


class IfOp(IfThenElse, ScopedOp, name="affine.if"):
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
        cls._parse_branches(p, draft, YieldOp)

    def print(self, p: Printer) -> str:
        head = p.attribute(self.condition) + print_arguments(p, self.condition, self.set_operands)
        return f" {head}{p.arrow_types(self.result_types)}{self._print_branches(p)}"

    def verify(self) -> None:
        verify_arguments(self, self.condition, self.set_operands)
        super().verify()
