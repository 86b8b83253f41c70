"""The cf dialect: branches between the blocks of a region, and assertions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from ..ir import PURE, TERMINATOR, Block, Folded, Operation, Value, attribute, operand, operands, successor, successors
from ..syntax import Draft, Parser, Printer
from ..syntax.codecs import I32_ARRAY, STRING, Instance
from ..types.dense import DenseElementsAttr, base_shape
from ..types.limits import INT64_MAX, INT64_MIN
from ..types.scalars import IntegerType, i1
from ..types.shaped import VectorType
from ._edges import parse_case, verify_edge

__all__ = ["AssertOp", "BranchOp", "CondBranchOp", "Edge", "SwitchOp"]


class AssertOp(Operation, name="cf.assert"):
    """Stop the program with a message, unless the condition holds."""

    condition: Value = operand(i1)
    message: str = attribute(STRING, key="msg")
    syntax = "$condition `,` $message attr-dict"

    def fold(self) -> Folded | None:
        return () if self.condition.constant_int == 1 else None


class Edge(NamedTuple):
    """One way out of a block: where it leads, and the values that become that block's arguments."""

    target: Block
    values: Sequence[Value] = ()


class _Branch(Operation, traits=(PURE, TERMINATOR)):
    @property
    def edges(self) -> Sequence[Edge]:
        """One for each successor."""
        raise NotImplementedError

    def verify(self) -> None:
        for number, (target, values) in enumerate(self.edges):
            verify_edge(self, "passes", values, f"successor {number} takes", target.arguments)

    def _always(self, edge: Edge) -> BranchOp:
        return BranchOp(*edge, attributes=self.attributes)


class BranchOp(_Branch, name="cf.br"):
    """Go on in another block, and hand it its arguments."""

    target: Block = successor()
    values: Sequence[Value] = operands(default=())
    syntax = "$target (`(` $values^ `:` type($values) `)`)? attr-dict"

    @property
    def edges(self) -> Sequence[Edge]:
        return (Edge(self.target, self.values),)


class CondBranchOp(_Branch, name="cf.cond_br"):
    """Branch one of two ways. `weights` says how likely each is."""

    condition: Value = operand(i1)
    true_target: Block = successor()
    true_values: Sequence[Value] = operands()
    false_target: Block = successor()
    false_values: Sequence[Value] = operands()
    weights: Sequence[int] | None = attribute(I32_ARRAY, key="branch_weights", default=None, kw_only=True)
    syntax = """$condition (`weights` `(` $weights^ `)`)? `,`
        $true_target (`(` $true_values^ `:` type($true_values) `)`)? `,`
        $false_target (`(` $false_values^ `:` type($false_values) `)`)? attr-dict"""

    @property
    def edges(self) -> Sequence[Edge]:
        return Edge(self.true_target, self.true_values), Edge(self.false_target, self.false_values)

    def verify(self) -> None:
        super().verify()
        if self.weights and (len(self.weights) != 2 or not any(self.weights)):
            raise self.error(f"needs two weights that are not both zero, not {list(self.weights)}")

    def fold(self) -> Folded | None:
        if_true, if_false = self.edges
        known = 1 if if_true == if_false else self.condition.constant_int
        return None if known is None else self._always(if_true if known else if_false)


class SwitchOp(_Branch, name="cf.switch"):
    """Branch by the value of an integer. `SwitchOp.of` builds one from its cases, and `cases` reads them back."""

    flag: Value = operand(IntegerType)
    default_target: Block = successor()
    default_values: Sequence[Value] = operands()
    case_targets: Sequence[Block] = successors()
    case_operands: Sequence[Value] = operands()
    case_operand_segments: Sequence[int] = attribute(I32_ARRAY)
    case_values: DenseElementsAttr | None = attribute(Instance("dense integers", DenseElementsAttr), default=None)

    @classmethod
    def of(cls, flag: Value, default: Edge, cases: Sequence[tuple[int, Edge]]) -> SwitchOp:
        return cls(flag, default.target, default.values, *_flattened(flag.expect(IntegerType).type, cases))

    @property
    def edges(self) -> Sequence[Edge]:
        """The default one, and then one for each case."""
        values, pairs = iter(self.case_operands), zip(self.case_targets, self.case_operand_segments, strict=False)
        cases = [Edge(target, tuple(islice(values, count))) for target, count in pairs]
        return Edge(self.default_target, self.default_values), *cases

    @property
    def cases(self) -> list[tuple[int, Edge]]:
        return list(zip(() if self.case_values is None else self.case_values.integers, self.edges[1:], strict=True))

    def edge_for(self, flag: int) -> Edge:
        """The edge that is taken when the flag has this value."""
        flag = self.flag.expect(IntegerType).type.wrap(flag)
        return next((edge for case, edge in self.cases if case == flag), self.edges[0])

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        def edge() -> Edge:
            p.expect(":")
            target = p.successor()
            if not p.accept("("):
                return Edge(target)
            values = p.operands()
            p.expect(":")
            p.expect_types(values, p.types())
            p.expect(")")
            return Edge(target, values)

        draft.set(flag=p.operand())
        p.expect(":")
        offset, kind = p.offset, p.type()
        if not isinstance(kind, IntegerType):
            raise p.error(f"'cf.switch' branches on an integer, not on {kind}", offset)
        draft.set_types(flag=kind)
        for token in ",", "[", "default":
            p.expect(token)
        default, cases = edge(), []
        while p.accept(","):
            cases.append((parse_case(p), edge()))
        p.expect("]")
        targets, values, counts, numbers = _flattened(kind, cases)
        draft.set(default_target=default.target, default_values=default.values, case_targets=targets)
        draft.set(case_operands=values, case_operand_segments=counts, case_values=numbers)
        draft.attributes = p.attr_dict()

    def print(self, p: Printer) -> str:
        def line(label: object, edge: Edge) -> str:
            values = f"({p.typed_operands(edge.values)})" if edge.values else ""
            return f"\n{p.indent}  {label}: {p.successor(edge.target)}{values}"

        lines = map(line, ["default", *self._labels()], self.edges)
        end = f"\n{p.indent}]" if self.case_values is not None else "]"
        attributes = p.attr_dict(self, ["case_operand_segments", "case_values"])
        return f" {p.typed_operands([self.flag])}, [{','.join(lines)}{end}{attributes}"

    def _labels(self) -> list[int]:
        """MLIR writes each case as unsigned but reads it as a signed 64-bit integer, so a large one gets a sign."""
        size = 1 << self.flag.expect(IntegerType).type.width
        unsigned = [case % size for case, _ in self.cases]
        return [bits if bits <= INT64_MAX else bits - size for bits in unsigned]

    def _fits_custom_form(self) -> bool:
        count = len(self.case_targets)
        usual = VectorType([count], self.flag.type) if count else None
        stated = None if self.case_values is None else self.case_values.type
        is_usual = stated is usual and len(self.case_operand_segments) == count
        # MLIR cannot read `%r#1` among the default values.
        groups = [op.results for value in self.default_values if (op := value.producer) and len(op.results) > 1]
        has_numbers = any(value.name is None for group in groups for value in group[1:])
        return is_usual and not has_numbers and min(self._labels(), default=0) >= INT64_MIN

    def verify(self) -> None:
        counts, numbers, cases = self.case_operand_segments, self.case_values, len(self.case_targets)
        if min(counts, default=0) < 0 or sum(counts) != len(self.case_operands) or len(counts) < cases:
            wanted = f"{cases} sizes that add up to {len(self.case_operands)}"
            raise self.error(f"needs {wanted} in 'case_operand_segments', not {list(counts)}")
        if numbers is not None and numbers.type.element_type is not self.flag.type:
            raise self.error(f"has cases of type {numbers.type.element_type}, but its flag has type {self.flag.type}")
        count = 0 if numbers is None else math.prod(base_shape(numbers.type))
        if count != cases:
            raise self.error(f"has {count} cases, but {cases} successors for them")
        super().verify()

    def fold(self) -> Folded | None:
        flag = self.flag.constant_int
        if flag is not None:
            return self._always(self.edge_for(flag))
        default = self.edges[0]
        if len({case for case, _ in self.cases}) < len(self.case_targets):
            return None  # dropping one of two equal cases would let the other through
        kept = [(case, edge) for case, edge in self.cases if edge != default]
        if not kept:
            return self._always(default)
        if len(kept) < len(self.case_targets):
            return SwitchOp.of(self.flag, default, kept).replace(attributes=self.attributes)
        return None


def _flattened(
    kind: IntegerType, cases: Sequence[tuple[int, Edge]]
) -> tuple[list[Block], list[Value], list[int], DenseElementsAttr | None]:
    """The cases of a switch as MLIR stores them: targets, operands, how many operands each has, and values."""
    edges = [edge for _, edge in cases]
    numbers = DenseElementsAttr([kind.wrap(n) for n, _ in cases], VectorType([len(cases)], kind)) if cases else None
    values = [value for edge in edges for value in edge.values]
    return [edge.target for edge in edges], values, [len(edge.values) for edge in edges], numbers
