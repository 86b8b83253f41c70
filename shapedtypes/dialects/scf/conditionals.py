"""The ops that run one of their regions, once."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence

from ...ir import (
    RECURSIVE_EFFECTS,
    RUNS_ONE_REGION,
    Operation,
    Region,
    Value,
    attribute,
    given_types,
    operand,
    region,
    regions,
    results,
)
from ...syntax import Draft, Parser, Printer
from ...syntax.codecs import FLAG, I64_ARRAY
from ...types.interning import Type
from ...types.scalars import i1, index
from .._edges import parse_case, verify_edge
from .yields import YieldOp, print_body


class ExecuteRegionOp(Operation, name="scf.execute_region", traits=(RECURSIVE_EFFECTS, RUNS_ONE_REGION)):
    """A group of ops, which may have several blocks even where the region around it may not."""

    body: Region = region("some")
    result_types: Sequence[Type] = given_types(default=())
    outputs: Sequence[Value] = results()
    no_inline: bool = attribute(FLAG, default=False, kw_only=True)

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        draft.set(result_types=p.arrow_types(), no_inline=p.accept("no_inline") or None, body=p.region())
        draft.attributes = p.attr_dict()

    def print(self, p: Printer) -> str:
        head = p.arrow_types(self.result_types) + " no_inline" * self.no_inline
        return f"{head} {p.region(self.body)}{p.attr_dict(self, ['no_inline'])}"

    def verify(self) -> None:
        verify_edge(self, "passes", (), "its region takes", self.body.block.arguments)
        for block in self.body.blocks:
            if isinstance(last := block.terminator, YieldOp):
                verify_edge(self, "yields", last.values, "its results are", self.results)


class IfThenElse(Operation, traits=(RECURSIVE_EFFECTS, RUNS_ONE_REGION)):
    """`scf.if` or `affine.if`, apart from its condition. It declares `then_region`, `else_region` and `outputs`."""

    @staticmethod
    def _parse_branches(p: Parser, draft: Draft, terminator: Callable[[], Operation]) -> None:
        draft.set_types(outputs=p.arrow_types())
        draft.set(then_region=p.ensure_terminator(p.region(), terminator))
        draft.set(else_region=p.ensure_terminator(p.region(), terminator) if p.accept("else") else None)
        draft.attributes = p.attr_dict()

    def _print_branches(self, p: Printer) -> str:
        bodies = [print_body(p, body) for body in self.regions if not body.is_empty]
        return f" {' else '.join(bodies)}{p.attr_dict(self, self.property_names)}"

    def infer_types(self) -> Sequence[Type]:
        return self.regions[0].block.terminator.operand_types

    def verify(self) -> None:
        if self.results and self.regions[1].is_empty:
            raise self.error("has results, so it needs an 'else' region")
        for name, body in zip(("then", "else"), self.regions, strict=True):
            if not body.is_empty:
                verify_edge(self, "passes", (), f"its '{name}' region takes", body.block.arguments)
                _verify_yield(self, f"its '{name}' region", body)
        super().verify()


class IfOp(IfThenElse, name="scf.if"):
    """Run one of two regions. Its results are what they yield; with none, `else_region` may be left out."""

    condition: Value = operand(i1)
    then_region: Region = region(terminator="scf.yield")
    else_region: Region = region("at most one", terminator="scf.yield", default=None)
    outputs: Sequence[Value] = results()

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        draft.set(condition=p.operand())
        cls._parse_branches(p, draft, YieldOp)

    def print(self, p: Printer) -> str:
        types = f" -> ({p.types_of(self.results)})" if self.results else ""
        return f" {p.operand(self.condition)}{types}{self._print_branches(p)}"


class IndexSwitchOp(Operation, name="scf.index_switch", traits=(RECURSIVE_EFFECTS, RUNS_ONE_REGION)):
    """Run the region of the case that equals `selector`, or else the default one. Its results are what they yield."""

    selector: Value = operand(index)
    default_region: Region = region(terminator="scf.yield")
    cases: Sequence[int] = attribute(I64_ARRAY)
    case_regions: Sequence[Region] = regions(terminator="scf.yield")
    outputs: Sequence[Value] = results()

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        draft.set(selector=p.operand())
        draft.attributes = p.attr_dict()
        draft.set_types(outputs=p.types() if p.accept("->") else [])
        cases, bodies = [], []
        while p.accept("case"):
            cases.append(parse_case(p))
            bodies.append(p.region())
        p.expect("default")
        draft.set(cases=cases, case_regions=bodies, default_region=p.ensure_terminator(p.region(), YieldOp))

    def print(self, p: Printer) -> str:
        types = f" -> {p.types_of(self.results)}" if self.results else ""
        lines = [f" {p.operand(self.selector)}{p.attr_dict(self, ['cases'])}{types} "]
        lines += [f"case {case} {p.region(body)}" for case, body in zip(self.cases, self.case_regions, strict=True)]
        return f"\n{p.indent}".join([*lines, f"default {print_body(p, self.default_region, arguments=True)}"])

    def infer_types(self) -> Sequence[Type]:
        return self.default_region.block.terminator.operand_types

    def region_for(self, selector: int) -> Region:
        """The region that runs when the selector has this value."""
        cases = self.cases
        return self.case_regions[cases.index(selector)] if selector in cases else self.default_region

    def verify(self) -> None:
        cases, bodies = self.cases, self.case_regions
        if len(cases) != len(bodies):
            raise self.error(f"has {len(cases)} cases, but {len(bodies)} regions for them")
        if len(set(cases)) < len(cases):
            raise self.error(f"has the case {Counter(cases).most_common(1)[0][0]} more than once")
        _verify_yield(self, "its default region", self.default_region)
        for case, body in zip(cases, bodies, strict=True):
            _verify_yield(self, f"case {case}", body)


def _verify_yield(op: Operation, name: str, body: Region) -> None:
    verify_edge(op, f"yields from {name}", body.block.terminator.operands, "its results are", op.results)
