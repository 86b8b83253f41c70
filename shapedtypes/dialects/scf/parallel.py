"""The loops whose iterations may run in any order, and the terminators that combine what those compute."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ...ir import (
    AUTOMATIC_ALLOCATION_SCOPE,
    GRAPH_REGIONS,
    NO_TERMINATOR,
    PURE,
    RECURSIVE_EFFECTS,
    TERMINATOR,
    Block,
    Builder,
    Operation,
    Region,
    Value,
    attribute,
    mixed_indices,
    operands,
    region,
    regions,
    results,
)
from ...ir.schema import spell_types
from ...syntax import Argument, Draft, Parser, Printer
from ...syntax.codecs import ANY_ATTRIBUTE, ListOf
from ...types.interning import Attribute
from ...types.scalars import index
from ...types.shaped import RankedTensorType
from .._edges import ReturnsOne, verify_edge
from .._operands import InspectsOperands
from ..ub import PoisonOp
from .yields import bind_inits, parse_bindings, print_bindings

_is_processor = re.compile(
    r"#gpu[.<]((block|warpgroup|warp|thread|lane)<\s*([xyz]|linear_dim_\d)"
    r"|memory_space<\s*(global|workgroup|private))\s*>"
).match
_is_foreign = re.compile(r"#(?!gpu\b)").match  # only its dialect knows whether it names a processor
_is_mask = re.compile(r"#gpu[.<]mask<\s*\w+\s*>").match


def _parse_variables(p: Parser) -> list[Argument]:
    return p.listed("()", lambda: p.argument(index))


def _print_variables(p: Printer, variables: Sequence[Value]) -> str:
    return f" ({', '.join(map(p.name_of, variables))})"


def _print_bounds(p: Printer, op: ParallelOp | ForallOp) -> str:
    lower, upper, steps = map(p.mixed_indices, (op.lower, op.upper, op.steps))
    return f" = ({lower}) to ({upper}) step ({steps})"


def _verify_space(op: ParallelOp | ForallOp, outputs: Sequence[Value] = ()) -> None:
    counts = len(op.lower), len(op.upper), len(op.steps)
    if len(set(counts)) > 1:
        raise op.error("has {} lower bounds, {} upper bounds and {} steps, but needs as many of each".format(*counts))
    found, wanted = op.body.block.argument_types, (*[index] * counts[0], *[value.type for value in outputs])
    if found != wanted:
        raise op.error(f"passes {spell_types(wanted)} to each iteration, but its body takes {spell_types(found)}")


def _never_advances(step: Value) -> bool:
    return step.constant_int is not None and step.constant_int <= 0


class ReduceReturnOp(ReturnsOne, name="scf.reduce.return"):
    """End a region of `scf.reduce`, and give the combined value."""

    parents = ("scf.reduce",)


class ReduceOp(Operation, name="scf.reduce", traits=(RECURSIVE_EFFECTS, TERMINATOR)):
    """End an iteration of `scf.parallel`. Each value has a region that combines two values of its type."""

    values: Sequence[Value] = operands(default=())
    reductions: Sequence[Region] = regions(terminator="scf.reduce.return", default=())
    parents = ("scf.parallel",)

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        if p.token == "(":
            draft.set(values=p.enclosed("()", p.typed_operands))
        draft.set(reductions=p.separated(p.region) if p.token == "{" else [])
        draft.attributes = p.attr_dict()

    def print(self, p: Printer) -> str:
        values = f"({p.typed_operands(self.values)})" if self.values else ""
        return f"{values} {', '.join(map(p.region, self.regions))}{p.attr_dict(self)}"

    def _fits_custom_form(self) -> bool:
        return bool(self.regions) or not self.attributes  # the braces would be read as a region

    def verify(self) -> None:
        if len(self.values) != len(self.regions):
            raise self.error(f"has {len(self.values)} values, but {len(self.regions)} regions to reduce them")
        for number, (value, body) in enumerate(zip(self.values, self.regions, strict=True)):
            verify_edge(self, "combines", (value, value), f"region {number} takes", body.block.arguments)
            verify_edge(self, "reduces", (value,), f"region {number} returns", body.block.terminator.operands)


class ParallelOp(InspectsOperands, name="scf.parallel", traits=(RECURSIVE_EFFECTS, AUTOMATIC_ALLOCATION_SCOPE)):
    """A nest of loops. Its results are `inits`, each combined with a value from every iteration by `scf.reduce`."""

    lower: Sequence[Value] = operands(index)
    upper: Sequence[Value] = operands(index)
    steps: Sequence[Value] = operands(index)
    inits: Sequence[Value] = operands()
    body: Region = region(terminator="scf.reduce")
    outputs: Sequence[Value] = results(type="inits")

    @property
    def induction_variables(self) -> tuple[Value, ...]:
        return self.body.block.arguments

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        variables = _parse_variables(p)
        for keyword, field in ("=", "lower"), ("to", "upper"), ("step", "steps"):
            p.expect(keyword)
            draft.set(**{field: p.listed("()", p.operand)})
        draft.set(inits=p.listed("()", p.operand) if p.accept("init") else [])
        draft.set_types(inits=p.arrow_types())
        draft.set(body=p.ensure_terminator(p.region(variables), ReduceOp))
        draft.attributes = p.attr_dict()

    def print(self, p: Printer) -> str:
        head = _print_variables(p, self.induction_variables) + _print_bounds(p, self)
        if self.results:
            head += f" init ({p.operands(self.inits)}){p.arrow_types(self.result_types)}"
        return f"{head} {p.region(self.body, arguments=False)}{p.attr_dict(self)}"

    def verify(self) -> None:
        _verify_space(self)
        if not self.steps:
            raise self.error("needs at least one loop")
        for step in self.steps:
            if _never_advances(step):
                raise self.error(f"has the step {step.constant_int}, which is not positive")
        verify_edge(self, "reduces", self.body.block.terminator.operands, "its results are", self.results)

    def legalized(self, b: Builder) -> Operation | None:
        """A step that is not positive is undefined behaviour, and so is one that is poison, which verifies."""
        if not any(map(_never_advances, self.steps)):
            return None
        poison = b.add(PoisonOp(index)).result
        return self.replace(steps=[poison if _never_advances(step) else step for step in self.steps])


class InParallelOp(Operation, name="scf.forall.in_parallel", traits=(PURE, TERMINATOR, NO_TERMINATOR, GRAPH_REGIONS)):
    """End an iteration of `scf.forall`, with the `tensor.parallel_insert_slice` ops that write its shared outputs."""

    body: Region = region()
    syntax = "custom<body> attr-dict"
    parents = ("scf.forall",)

    @classmethod
    def parse_body(cls, p: Parser, draft: Draft) -> None:
        body = p.region()
        draft.set(body=Region(Block()) if body.is_empty else body)

    def print_body(self, p: Printer) -> str:
        return p.region(self.body)

    def verify(self) -> None:
        from ..tensor import ParallelInsertSliceOp

        loop = self.parent
        for op in self.body.block:
            if not isinstance(op, ParallelInsertSliceOp):
                raise self.error(f"can only hold 'tensor.parallel_insert_slice' ops, not '{op.name}'")
            target = op.dest
            if isinstance(loop, ForallOp) and not (target.block is self.block and target in loop.shared):
                raise op.error("can only insert into a shared output of the 'scf.forall' around it")


class ForallOp(Operation, name="scf.forall", traits=(RECURSIVE_EFFECTS, AUTOMATIC_ALLOCATION_SCOPE)):
    """A nest of loops, each iteration of which inserts slices into tensors that start as `inits`.

    The body takes the indices and then those tensors. `mapping` says which processors run each loop.
    """

    lower: Sequence[int | Value] = mixed_indices("staticLowerBound")
    upper: Sequence[int | Value] = mixed_indices("staticUpperBound")
    steps: Sequence[int | Value] = mixed_indices("staticStep")
    inits: Sequence[Value] = operands(RankedTensorType)
    body: Region = region(terminator="scf.forall.in_parallel")
    outputs: Sequence[Value] = results(type="inits")
    mapping: Sequence[Attribute] | None = attribute(ListOf(ANY_ATTRIBUTE), default=None, kw_only=True)

    @property
    def induction_variables(self) -> tuple[Value, ...]:
        return self.body.block.arguments[: len(self.lower)]

    @property
    def shared(self) -> tuple[Value, ...]:
        """The body's arguments for the shared outputs."""
        return self.body.block.arguments[len(self.lower) :]

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        variables = _parse_variables(p)
        if p.accept("in"):
            draft.set(lower=[0] * len(variables), upper=p.listed("()", p.mixed_index), steps=[1] * len(variables))
        else:
            for keyword, field in ("=", "lower"), ("to", "upper"), ("step", "steps"):
                p.expect(keyword)
                draft.set(**{field: p.listed("()", p.mixed_index)})
        bindings, types = (parse_bindings(p), p.arrow_types()) if p.accept("shared_outs") else ([], [])
        body = p.region([*variables, *bind_inits(p, draft, bindings, types)])
        draft.set(body=p.ensure_terminator(body, lambda: InParallelOp(Region(Block()))))
        draft.attributes = p.attr_dict()

    def print(self, p: Printer) -> str:
        is_normalized = set(self.lower) <= {0} and set(self.steps) <= {1}
        head = _print_variables(p, self.induction_variables)
        head += f" in ({p.mixed_indices(self.upper)})" if is_normalized else _print_bounds(p, self)
        if self.results:
            head += f"{print_bindings(p, 'shared_outs', self.shared, self.inits)} -> ({p.types_of(self.results)})"
        last = self.body.block.terminator
        says_something = bool(self.results or last.attributes or last.regions[0].block.arguments)
        body = p.region(self.body, arguments=False, terminators=says_something)
        return f"{head} {body}{p.attr_dict(self, ['staticLowerBound', 'staticUpperBound', 'staticStep'])}"

    def verify(self) -> None:
        _verify_space(self, self.inits)
        entries = [str(entry) for entry in self.mapping or ()]
        for entry in entries:
            if not _is_processor(entry) and not _is_mask(entry) and not _is_foreign(entry):
                raise self.error(f"has {entry[:200]} in its mapping, which names no processor, as #gpu.thread<x> does")
        masks = sum(1 for entry in entries if _is_mask(entry))
        if masks > 1:
            raise self.error(f"has {masks} masks in its mapping, but can have only one")
        if entries and len(entries) - masks != len(self.lower):
            raise self.error(f"maps {len(entries) - masks} loops to processors, but has {len(self.lower)}")
