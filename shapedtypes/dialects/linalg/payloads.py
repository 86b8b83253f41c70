"""`linalg.map` and `linalg.reduce`: the body is the user's, and the maps follow from the shapes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import islice, pairwise

from ...ir import Block, Operation, Region, UnregisteredOp, Value, attribute, operand, operands, region
from ...ir.assembly import schema_of
from ...ir.registry import lookup_op
from ...ir.schema import SchemaError
from ...ir.unregistered import unregistered_class
from ...syntax import Draft, Parser, Printer
from ...syntax.codecs import I64_ARRAY
from ...types.dims import Dim, spell_shape
from ...types.maps import AffineMap
from ..arith import FASTMATH
from .elementwise import identity_maps
from .generic import add_attributes, parse_dims
from .loops import element_of, shape_of
from .structured import TENSOR_OR_BUFFER, AnyRankOp, Indexings, Maps, YieldOp, parse_group, print_groups

_NO_FASTMATH = "fastmath", FASTMATH.encode("none")


class _PayloadOp(AnyRankOp):
    """A body of one op may be written as `{ arith.addf }` in front of the operands."""

    @staticmethod
    def _payload_operands(arguments: Sequence[Value]) -> tuple[Value, ...]:
        raise NotImplementedError

    @classmethod
    def _parse(cls, p: Parser, draft: Draft, rest: Callable[[], None]) -> None:
        payload = None
        if p.accept("{"):
            name = p.keyword("the name of an op")
            payload = Draft(lookup_op(name) or unregistered_class(name))
            payload.attributes = p.attr_dict()
            p.expect("}")
        add_attributes(p, draft)
        inputs, inits = parse_group(p, "ins"), parse_group(p, "outs")
        last = schema_of(cls).operands[-1]
        if not inits or (len(inits) > 1 and last.arity == "one"):
            raise SchemaError(f"cannot have {len(inits)} operands in 'outs'")
        draft.parts["inputs"], draft.parts[last.name] = inputs, inits
        rest()
        if payload is None:
            body = p.region(p.listed("()", lambda: p.argument(typed=True)))
        else:
            body = cls._short_body(p, payload, Block([element_of(value.type) for value in (*inputs, *inits)]))
        draft.parts["body"] = [body]

    @classmethod
    def _short_body(cls, p: Parser, payload: Draft, block: Block) -> Region:
        schema, values = schema_of(payload.cls), cls._payload_operands(block.arguments)
        remaining = iter(values)
        try:
            if schema.has_segments or schema.sizes("result", 1) != [1]:
                raise SchemaError("is not an op with plain operands and one result")
            for field, size in zip(schema.operands, schema.sizes("operand", len(values)), strict=True):
                payload.parts[field.name] = part = list(islice(remaining, size))
                payload.types[field.name] = [value.type for value in part]
            payload.types[schema.results[0].name] = [block.arguments[-1].type]
            made = block.add(p.make(payload))
        except SchemaError as fault:
            raise SchemaError(f"cannot have '{payload.cls.name}' as its body, which {fault}") from None
        return p.ensure_terminator(Region(block), lambda: YieldOp(made.results))

    def _payload(self) -> Operation | None:
        """The one op of the body, if the short form says all there is to say about it."""
        block = self.body.block
        first, last = block.first, block.terminator
        if first is None or first.next_op is not last or last.operands != first.results or last.attributes:
            return None
        has_properties = isinstance(first, UnregisteredOp) and first.inherent is not None
        is_plain = not (first.regions or first.segment_sizes or has_properties)
        is_word = first.name.replace(".", "_").isidentifier() and first.name.isascii()
        takes_all = first.operands and first.operands == self._payload_operands(block.arguments)
        return first if is_plain and is_word and takes_all and len(first.results) == 1 else None

    def _print(self, p: Printer, rest: str) -> str:
        head = print_groups(self, p) + rest + p.attr_dict(self, ("dimensions",))
        if payload := self._payload():
            entries = *payload.properties.items(), *payload.attributes.items()
            shown = p.dictionary(sorted([entry for entry in entries if entry != _NO_FASTMATH]))
            return f" {{ {payload.name}{shown} }}{head}"
        outer = p.indent
        p.indent += "  "
        arguments = ", ".join(map(p.argument, self.body.block.arguments))
        text = f"{head}\n{p.indent}({arguments}) {p.region(self.body, arguments=False)}"
        p.indent = outer
        return text

    def _verify_shapes(self, what: str, values: Sequence[Value], wanted: tuple[Dim, ...]) -> None:
        for number, value in enumerate(values):
            if shape_of(value.type) != wanted:
                raise self.error(f"needs {what} {number} to have the shape {spell_shape(wanted)}, not {value.type}")

    def argument_names(self, region: Region) -> Sequence[str | None]:
        return ["in"] * len(self.inputs) + ["init"] * len(self.inits)


class MapOp(_PayloadOp, name="linalg.map"):
    """Applies its body to the elements of operands of one shape."""

    inputs: Sequence[Value] = operands(TENSOR_OR_BUFFER)
    init: Value = operand(TENSOR_OR_BUFFER)
    body: Region = region(terminator="linalg.yield")

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        return identity_maps(*[len(shape_of(self.init.type))] * len(self._operands))

    @classmethod
    def indexings(cls, maps: Maps) -> Indexings:
        yield {}, identity_maps(*[len(maps[-1].results)] * len(maps))

    @staticmethod
    def _payload_operands(arguments: Sequence[Value]) -> tuple[Value, ...]:
        return tuple(arguments[:-1])

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        cls._parse(p, draft, lambda: add_attributes(p, draft))

    def print(self, p: Printer) -> str:
        return self._print(p, "")

    def verify(self) -> None:
        self._verify_shapes("input", self.inputs, shape_of(self.init.type))
        super().verify()

    def result_names(self) -> Sequence[str | None]:
        return ("mapped",)


def _reducing_maps(rank: int, dimensions: Sequence[int], count: int) -> Maps:
    (read,) = identity_maps(rank)
    return (read,) * count + (read.drop_results(dimensions),) * count


class ReduceOp(_PayloadOp, name="linalg.reduce"):
    """Combines the elements along `dimensions` of each input into its init, which lacks those dims."""

    equal_segments = True
    inputs: Sequence[Value] = operands(TENSOR_OR_BUFFER)
    inits: Sequence[Value] = operands(TENSOR_OR_BUFFER)
    dimensions: Sequence[int] = attribute(I64_ARRAY)
    body: Region = region(terminator="linalg.yield")

    @property
    def indexing_maps(self) -> Sequence[AffineMap]:
        return _reducing_maps(len(shape_of(self._operands[0].type)), self.dimensions, len(self._operands) // 2)

    @classmethod
    def indexings(cls, maps: Maps) -> Indexings:
        summed = [loop for loop in range(maps[-1].num_dims) if loop not in maps[-1].positions]
        yield {"dimensions": summed}, _reducing_maps(maps[-1].num_dims, summed, len(maps) // 2)

    @staticmethod
    def _payload_operands(arguments: Sequence[Value]) -> tuple[Value, ...]:
        return *arguments[-1:], *arguments[:-1]

    @classmethod
    def parse(cls, p: Parser, draft: Draft) -> None:
        cls._parse(p, draft, lambda: parse_dims(p, draft, "dimensions"))

    def print(self, p: Printer) -> str:
        return self._print(p, f" dimensions = {list(self.dimensions)} ")

    def verify(self) -> None:
        if not self.inputs or len(self._operands) % 2:
            raise self.error("needs at least one input, and an init for each")
        shape, dims = shape_of(self.inputs[0].type), self.dimensions
        if any(low >= high for low, high in pairwise([-1, *dims, len(shape)])):
            raise self.error(f"needs dimensions of an input of rank {len(shape)} in rising order, not {list(dims)}")
        self._verify_shapes("input", self.inputs, shape)
        self._verify_shapes("init", self.inits, tuple([size for dim, size in enumerate(shape) if dim not in dims]))
        super().verify()

    def result_names(self) -> Sequence[str | None]:
        return ("reduced",)
