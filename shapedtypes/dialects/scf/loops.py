"""The loops whose iterations run one after another."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ...ir import (
    AUTOMATIC_ALLOCATION_SCOPE,
    PURE,
    RECURSIVE_EFFECTS,
    TERMINATOR,
    Block,
    Builder,
    Operation,
    Region,
    Value,
    attribute,
    operand,
    operands,
    region,
    results,
)
from ...ir.constraints import SIGNLESS_OR_INDEX
from ...syntax import Draft, Parser, Printer
from ...syntax.codecs import FLAG
from ...types.interning import Type
from ...types.scalars import FunctionType, IndexType, IntegerType, i1, index
from .. import arith
from .._edges import CarriesValues, verify_edge
from .yields import YieldOp, bind_inits, parse_bindings, parse_iter_args, print_bindings, print_body


class ForOp(CarriesValues, name="scf.for", traits=(RECURSIVE_EFFECTS, AUTOMATIC_ALLOCATION_SCOPE)):
    """Count from `lower` by `step` while below `upper`. `for_loop` is the short way to build one.

    The body takes the index and then the carried values, which start as `inits` and end as the results.
    """

    lower: Value = operand(SIGNLESS_OR_INDEX)
    upper: Value = operand(SIGNLESS_OR_INDEX, type="lower")
    step: Value = operand(SIGNLESS_OR_INDEX, type="lower")
    inits: Sequence[Value] = operands()
    body: Region = region(terminator="scf.yield")
    outputs: Sequence[Value] = results(type="inits")
    unsigned: bool = attribute(FLAG, key="unsignedCmp", default=False, kw_only=True)

    @property
    def induction_variable(self) -> Value:
        return self.body.block.arguments[0]

    @property
    def carried(self) -> tuple[Value, ...]:
        """The body's arguments for the carried values."""
        return self.body.block.arguments[1:]

    @property
    def yielded(self) -> tuple[Value, ...]:
        """The carried values at the end of the body."""
        return self.body.block.terminator.operands

    def unchanging_value(self, argument: Value) -> Value | None:
        position, end = argument.index - 1, self.body.block.terminator
        return self._operands[position + 3] if (end, position) in argument.uses else None

    def indices(self, lower: int, upper: int, step: int) -> range | None:
        """The indices for these bounds, read as signed or unsigned as the loop says. None if it is undefined.

        That is so for a step that is not positive, and where adding it to the last index overflows.
        """
        kind = self.lower.type
        assert isinstance(kind, IntegerType | IndexType)
        size = 1 << kind.width
        least = 0 if self.unsigned else -(size >> 1)
        lower, upper, step = [(bound - least) % size + least for bound in (lower, upper, step)]
        if step <= 0:
            return None
        found = range(lower, upper, step)
        return None if found and found[-1] + step >= least + size else found

    @property
    def constant_indices(self) -> range | None:
        """Its `indices`, if its bounds are constants."""
        lower, upper, step = self.lower.constant_int, self.upper.constant_int, self.step.constant_int
        return None if lower is None or upper is None or step is None else self.indices(lower, upper, step)

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        draft.set(unsigned=p.accept("unsigned") or None)
        variable = p.argument()
        for keyword, field in ("=", "lower"), ("to", "upper"), ("step", "step"):
            p.expect(keyword)
            draft.set(**{field: p.operand()})
        carried = parse_iter_args(p, draft)
        variable.type = p.type() if p.accept(":") else index
        draft.set_types(lower=variable.type)
        draft.set(body=p.ensure_terminator(p.region([variable, *carried]), YieldOp))
        draft.attributes = p.attr_dict()

    def print(self, p: Printer) -> str:
        lower, upper, step = map(p.operand, self.operands[:3])
        text = f"{' unsigned' * self.unsigned} {p.name_of(self.induction_variable)} = {lower} to {upper} step {step}"
        if self.results:
            text += f"{print_bindings(p, 'iter_args', self.carried, self.inits)} -> ({p.types_of(self.results)})"
        if self.lower.type is not index:
            text += f"  : {p.type(self.lower.type)}"
        return f"{text} {print_body(p, self.body)}{p.attr_dict(self, ['unsignedCmp'])}"

    def verify(self) -> None:
        given, taken = (self.lower, *self.inits), self.body.block.arguments
        verify_edge(self, "passes its index and carried values as", given, "its body takes", taken)
        verify_edge(self, "yields", self.yielded, "it carries", self.results)


def for_loop(
    b: Builder,
    lower: int | Value,
    upper: int | Value,
    step: int | Value,
    inits: Sequence[Value],
    body: Callable[[Block, Value, Sequence[Value]], Sequence[Value]],
) -> Sequence[Value]:
    """Add an `scf.for`, and return its results. Bounds that are ints take the type of the others, or `index`.

    `body(block, index, carried)` adds its ops to the block, and returns the carried values for the next iteration:

        def add_element(block, i, carried):
            element = block.add(tensor.ExtractOp(row, [i])).result
            return [block.add(arith.AddFOp(carried[0], element)).result]

        (total,) = scf.for_loop(b, 0, 8, 1, [zero], add_element)
    """
    kind = next((bound.type for bound in (lower, upper, step) if isinstance(bound, Value)), index)
    lower, upper, step = [n if isinstance(n, Value) else arith.constant(b, n, kind) for n in (lower, upper, step)]
    block = Block([kind, *[init.type for init in inits]])
    block.add(YieldOp(body(block, block.arguments[0], block.arguments[1:])))
    return b.add(ForOp(lower, upper, step, inits, Region(block))).results


class ConditionOp(Operation, name="scf.condition", traits=(PURE, TERMINATOR)):
    """End the `before` region of an `scf.while`. The values go to its `after` region, or else are its results."""

    condition: Value = operand(i1)
    values: Sequence[Value] = operands(default=())
    syntax = "`(` $condition `)` attr-dict ($values^ `:` type($values))?"
    parents = ("scf.while",)


class WhileOp(CarriesValues, name="scf.while", traits=(RECURSIVE_EFFECTS,)):
    """Run `before` on `inits`, and while its condition holds, run `after` and then `before` on what that yields."""

    inits: Sequence[Value] = operands()
    before: Region = region(terminator="scf.condition")
    after: Region = region(terminator="scf.yield")
    outputs: Sequence[Value] = results()

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        carried = parse_bindings(p) if p.token == "(" else []
        p.expect(":")
        offset, signature = p.offset, p.type()
        if not isinstance(signature, FunctionType):
            raise p.error(f"expected a function type, not {signature}", offset)
        draft.set_types(outputs=signature.results)
        draft.set(before=p.region(bind_inits(p, draft, carried, signature.inputs)))
        p.expect("do")
        draft.set(after=p.region())
        draft.attributes = p.attr_dict_with_keyword()

    def print(self, p: Printer) -> str:
        carried = print_bindings(p, "", self.before.block.arguments, self.inits)
        bodies = f"{p.region(self.before, arguments=False)} do {p.region(self.after)}"
        signature = p.function_type(self.operand_types, self.result_types)
        return f"{carried} : {signature} {bodies}{p.attr_dict(self, (), 'attributes')}"

    def infer_types(self) -> Sequence[Type]:
        return self.after.block.argument_types

    def verify(self) -> None:
        before, after = self.before.block, self.after.block
        forwarded = before.terminator.operands[1:]
        verify_edge(self, "starts with", self.inits, "its 'before' region takes", before.arguments)
        verify_edge(self, "forwards from its condition", forwarded, "its 'after' region takes", after.arguments)
        verify_edge(self, "forwards from its condition", forwarded, "its results are", self.results)
        verify_edge(self, "yields", after.terminator.operands, "its 'before' region takes", before.arguments)
