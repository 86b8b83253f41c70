"""`affine.for` and `affine.parallel`. A lower bound is the greatest of its expressions, and an upper one the least."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import TypeVar

from ...ir import AUTOMATIC_ALLOCATION_SCOPE, RECURSIVE_EFFECTS, Region, Value, attribute, operands, region, results
from ...ir.fields import Codec
from ...syntax import Draft, Parser, Printer
from ...syntax.affine import OperandExpressions
from ...syntax.codecs import AFFINE_MAP, I64, Integer, ListOf
from ...types.affine import AffineConstant, AffineExpr, AffineSymbol
from ...types.dense import DenseElementsAttr
from ...types.interning import Attribute, Type
from ...types.maps import AffineMap
from ...types.scalars import FloatType, IntegerType, i32, index
from ...types.shaped import RankedTensorType
from .._edges import ReturnLike, verify_edge
from ..arith.kinds import ATOMIC_KIND
from ..scf.yields import parse_iter_args, print_bindings, print_body
from .arguments import can_spell_results, parse_arguments, print_arguments, spell_results, verify_arguments
from .scope import ScopedOp

_T = TypeVar("_T")
_ONE_SYMBOL = AffineMap(0, 1, [AffineSymbol(0)])


class YieldOp(ReturnLike, name="affine.yield"):
    """Leave a region, with the results of its op, the next carried values, or the terms of its reductions."""

    parents = ("affine.for", "affine.if", "affine.parallel")


class LoopOp(ScopedOp, traits=(RECURSIVE_EFFECTS, AUTOMATIC_ALLOCATION_SCOPE)):
    @property
    def bounds(self) -> Sequence[tuple[AffineMap, Sequence[Value]]]:
        """The map of the lower bounds and that of the upper ones, each with its operands."""
        raise NotImplementedError

    @property
    def dim_operands(self) -> Sequence[Value]:
        return [value for map, values in self.bounds for value in values[: map.num_dims]]

    @property
    def symbol_operands(self) -> Sequence[Value]:
        return [value for map, values in self.bounds for value in values[map.num_dims :]]

    def verify(self) -> None:
        for map, values in self.bounds:
            verify_arguments(self, map, values)
        super().verify()


class ForOp(LoopOp, name="affine.for"):
    """Count from the lower bound by `step` while below the upper one.

    The body takes the index and then the carried values, which start as `inits` and end as the results.
    """

    lower: AffineMap = attribute(AFFINE_MAP, key="lowerBoundMap")
    lower_operands: Sequence[Value] = operands(index)
    upper: AffineMap = attribute(AFFINE_MAP, key="upperBoundMap")
    upper_operands: Sequence[Value] = operands(index)
    step: int = attribute(Integer(index, minimum=1))
    inits: Sequence[Value] = operands()
    body: Region = region(terminator="affine.yield")
    outputs: Sequence[Value] = results(type="inits")
    _index_arguments = slice(1)

    @property
    def bounds(self) -> Sequence[tuple[AffineMap, Sequence[Value]]]:
        return (self.lower, self.lower_operands), (self.upper, self.upper_operands)

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        variable = p.argument(index)
        p.expect("=")
        lower, lower_operands = _parse_bound(p, "max")
        p.expect("to")
        upper, upper_operands = _parse_bound(p, "min")
        draft.set(lower=lower, lower_operands=lower_operands, upper=upper, upper_operands=upper_operands)
        draft.set(step=p.integer() if p.accept("step") else 1)
        carried = parse_iter_args(p, draft)
        draft.set(body=p.ensure_terminator(p.region([variable, *carried]), YieldOp))
        draft.attributes = p.attr_dict()

    def print(self, p: Printer) -> str:
        variable, *carried = self.body.block.arguments
        lower = _print_bound(p, "max", self.lower, self.lower_operands)
        upper = _print_bound(p, "min", self.upper, self.upper_operands)
        text = f" {p.argument(variable, typed=False)} = {lower} to {upper}"
        if self.step != 1:
            text += f" step {self.step}"
        if self.results:
            text += f"{print_bindings(p, 'iter_args', carried, self.inits)} -> ({p.types_of(self.results)})"
        return f"{text} {print_body(p, self.body)}{p.attr_dict(self, self.property_names)}"

    def verify(self) -> None:
        block = self.body.block
        if block.argument_types[:1] != (index,):
            raise self.error("needs a body whose first argument is an index")
        if not self.lower.results or not self.upper.results:
            raise self.error("needs at least one result in the map of each bound")
        verify_edge(self, "carries", self.inits, "after its index its body takes", block.arguments[1:])
        verify_edge(self, "yields", block.terminator.operands, "it carries", self.results)
        super().verify()


def _parse_bound(p: Parser, keyword: str) -> tuple[AffineMap, list[Value]]:
    """A number, a symbol, or a map with its operands, after `keyword` if it has several results."""
    has_keyword = p.accept(keyword)
    if p.token[:1] == "%":
        return _ONE_SYMBOL, [p.operand()]
    if p.at_number:
        return AffineMap(0, 0, [p.integer()]), []
    offset, map = p.offset, p.attribute()
    if not isinstance(map, AffineMap):
        raise p.error(f"a bound is a number, a value or an affine map, not {map}", offset)
    if len(map.results) > 1 and not has_keyword:
        raise p.error(f"this bound has several results, so it needs '{keyword}' before it", offset)
    return map, parse_arguments(p, map)


def _print_bound(p: Printer, keyword: str, map: AffineMap, values: Sequence[Value]) -> str:
    if map is _ONE_SYMBOL:
        return p.operand(values[0])
    if len(map.results) > 1:
        return f"{keyword} {p.attribute(map)}{print_arguments(p, map, values)}"
    if not values and isinstance(map.results[0], AffineConstant):
        return str(map.results[0].value)
    return p.attribute(map) + print_arguments(p, map, values)


class _Counts(Codec[Sequence[int]]):
    description = "dense elements of type i32"

    def encode(self, value: Sequence[int]) -> Attribute:
        return DenseElementsAttr(value, RankedTensorType([len(value)], i32))

    def decode(self, attribute: DenseElementsAttr) -> Sequence[int]:
        return tuple(attribute.to_array().ravel().tolist())

    def accept(self, attribute: Attribute) -> Attribute | None:
        return attribute if isinstance(attribute, DenseElementsAttr) and attribute.type.element_type is i32 else None


def grouped(items: Sequence[_T], counts: Sequence[int]) -> list[list[_T]]:
    """The results of a map of `affine.parallel`, in a list for each loop."""
    remaining = iter(items)
    return [list(islice(remaining, count)) for count in counts]


class ParallelOp(LoopOp, name="affine.parallel"):
    """A nest of loops whose iterations may run in any order. Each result combines what they yield, by a reduction.

    `lower_groups` says how many results of `lower` bound each loop. The operands of `lower` come first.
    """

    lower: AffineMap = attribute(AFFINE_MAP, key="lowerBoundsMap")
    lower_groups: Sequence[int] = attribute(_Counts(), key="lowerBoundsGroups")
    upper: AffineMap = attribute(AFFINE_MAP, key="upperBoundsMap")
    upper_groups: Sequence[int] = attribute(_Counts(), key="upperBoundsGroups")
    map_operands: Sequence[Value] = operands(index)
    steps: Sequence[int] = attribute(ListOf(I64))
    reductions: Sequence[str] = attribute(ListOf(ATOMIC_KIND))
    body: Region = region(terminator="affine.yield")
    outputs: Sequence[Value] = results()
    _index_arguments = slice(None)

    @property
    def bounds(self) -> Sequence[tuple[AffineMap, Sequence[Value]]]:
        count = self.lower.num_dims + self.lower.num_symbols
        return (self.lower, self.map_operands[:count]), (self.upper, self.map_operands[count:])

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        variables = p.listed("()", lambda: p.argument(index))
        p.expect("=")
        lower, lower_groups, lower_operands = _parse_groups(p, "max")
        p.expect("to")
        upper, upper_groups, upper_operands = _parse_groups(p, "min")
        draft.set(lower=lower, lower_groups=lower_groups, upper=upper, upper_groups=upper_groups)
        draft.set(map_operands=lower_operands + upper_operands)
        draft.set(steps=p.listed("()", p.integer) if p.accept("step") else [1] * len(variables))
        draft.set(reductions=p.listed("()", p.string) if p.accept("reduce") else [])
        draft.set_types(outputs=p.arrow_types())
        draft.set(body=p.ensure_terminator(p.region(variables), YieldOp))
        draft.attributes = p.attr_dict()

    def print(self, p: Printer) -> str:
        lower, upper = [spell_results(p, map, values) for map, values in self.bounds]
        variables = ", ".join(map(p.name_of, self.body.block.arguments))
        text = f" ({variables}) = ({_print_groups('max', lower, self.lower_groups)})"
        text += f" to ({_print_groups('min', upper, self.upper_groups)})"
        if any(step != 1 for step in self.steps):
            text += f" step ({', '.join(map(str, self.steps))})"
        if self.results:
            kinds = ", ".join([f'"{kind}"' for kind in self.reductions])
            text += f" reduce ({kinds}) -> ({p.types_of(self.results)})"
        return f"{text} {print_body(p, self.body)}{p.attr_dict(self, self.property_names)}"

    def _fits_custom_form(self) -> bool:
        return all(can_spell_results(map, values) for map, values in self.bounds)

    def infer_types(self) -> Sequence[Type]:
        return self.body.block.terminator.operand_types

    def verify(self) -> None:
        rank = len(self.steps)
        if self.body.block.argument_types != (index,) * rank:
            raise self.error(f"has {rank} steps, so its body must take that many indices")
        for side, map, counts in ("lower", self.lower, self.lower_groups), ("upper", self.upper, self.upper_groups):
            if len(counts) != rank:
                raise self.error(f"has {len(counts)} {side} bounds for {rank} loops")
            if min(counts, default=1) < 1 or sum(counts) != len(map.results):
                raise self.error(f"cannot divide the results of {map} into groups of {list(counts)}")
        if len(self.reductions) != len(self.results):
            raise self.error(f"has {len(self.reductions)} reductions for {len(self.results)} results")
        for kind, found in zip(self.reductions, self.result_types, strict=True):
            if not _can_reduce(kind, found):
                raise self.error(f"cannot reduce values of {found} by '{kind}'")
        super().verify()


def _can_reduce(kind: str, found: Type) -> bool:
    if kind == "assign" or kind.endswith("f"):
        return kind == "assign" or isinstance(found, FloatType)
    signedness = {"s": "signed", "u": "unsigned"}.get(kind[-1])
    return isinstance(found, IntegerType) and signedness in (None, found.signedness)


def _parse_groups(p: Parser, keyword: str) -> tuple[AffineMap, list[int], list[Value]]:
    """`(%a, keyword(%b, 4))`, as one map, the number of its results for each loop, and its operands."""
    space = OperandExpressions(p)

    def group() -> list[AffineExpr]:
        return p.listed("()", space.sum) if p.accept(keyword) else [space.sum()]

    groups = p.listed("()", group)
    map, values = space.finish([expr for exprs in groups for expr in exprs])
    return map, [len(exprs) for exprs in groups], values


def _print_groups(keyword: str, results: Sequence[str], counts: Sequence[int]) -> str:
    groups = grouped(results, counts)
    return ", ".join([group[0] if len(group) == 1 else f"{keyword}({', '.join(group)})" for group in groups])
