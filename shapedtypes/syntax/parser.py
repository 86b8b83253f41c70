"""Reading ops, blocks and regions. An op's `parse` method, or its format, calls the methods of `Parser`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ..ir.assembly import assemble, give_arguments, locate, schema_of
from ..ir.blocks import Block, Region, link
from ..ir.errors import IRError, ParseError
from ..ir.locations import Location, Origin, Source
from ..ir.operation import Operation
from ..ir.registry import lookup_op
from ..ir.schema import SchemaError
from ..ir.values import Value
from ..types.errors import ShapedTypesError
from ..types.interning import Attribute, Type
from ..types.limits import MAX_REGION_DEPTH
from ..types.scalars import index
from .attributes import AttributeParser
from .draft import Draft
from .formats import Read, reader_for
from .generic import Vouched, parse_generic, unknown_op, with_undeclared
from .scopes import Scopes


@dataclass(slots=True)
class Argument:
    """A block argument that an op's syntax declares before its region, as a function's signature does."""

    token: str
    offset: int
    type: Type | None = None
    attributes: dict[str, Attribute] | None = None
    location: Location | str | None = None  # a str is an alias that is defined further down


class Parser(AttributeParser):
    """Reads ops. An op's hand-written `parse` is given one, which stands just after the op's name."""

    def __init__(self, source: Source, keep_names: bool = True, vouched: Vouched | None = None) -> None:
        super().__init__(source)
        self._vouched = vouched
        self._scopes = Scopes(self, keep_names)
        self._values = self._scopes.values
        self._readers: dict[str, tuple[type[Operation], Read]] = {}
        self._default_dialect = "builtin"
        self._region_depth = 0
        self._late_locations: list[tuple[Operation | Value, str, int]] = []
        self._origin: Origin = source, 0  # of the op that is being read

    # Operands

    def operand(self) -> Value:
        """`%name`. Its type is checked when the op is made, or by `expect_types`."""
        value = self._values.get(self.token) or self._scopes.unseen_value()
        self.advance()
        return value

    def operands(self) -> list[Value]:
        """Any number of operands with commas between."""
        return self.separated(self.operand) if self.token[:1] == "%" else []

    def expect_types(self, values: Sequence[Value], types: Sequence[Type]) -> None:
        """Check the types that the text states for some operands."""
        if len(values) != len(types):
            raise ParseError(f"{len(types)} types are given for {len(values)} operands", self._origin)
        for position, value in enumerate(values):
            if value._type is not types[position]:
                self._scopes.settle_type(value, types[position], self._origin)

    def typed_operands(self) -> list[Value]:
        """`%a, %b : type, type`, or nothing."""
        if values := self.operands():
            self.expect(":")
            self.expect_types(values, self.types())
        return values

    def mixed_index(self) -> int | Value:
        """An integer, or an operand of type `index`."""
        if self.token[:1] != "%":
            return self.integer()
        value = self.operand()
        self.expect_types([value], [index])
        return value

    def successor(self) -> Block:
        return self._scopes.block(defining=False)

    # Regions

    def argument(self, type: Type | None = None, *, typed: bool = False, attributes: bool = False) -> Argument:
        """`%name`, then `: type` if `typed`, a dictionary if `attributes`, and a location if there is one."""
        if self.token[:1] != "%" or "#" in self.token or len(self.token) < 2:
            raise self.unexpected("an argument, such as %name")
        argument = Argument(self.token, self.end - len(self.token), type)
        self.advance()
        if typed:
            self.expect(":")
            argument.type = self.type()
        if attributes:
            argument.attributes = self.attr_dict()
        if self.token == "loc":
            argument.location = self.trailing_location()
        return argument

    def trailing_location(self) -> Location | str:
        self.expect("loc")
        self.expect("(")
        is_late = self.token[:1] == "#" and "." not in self.token and self.token not in self._aliases
        location = self.advance() if is_late else self.location()
        self.expect(")")
        return location

    def region(self, arguments: Sequence[Argument] = ()) -> Region:
        """`{ blocks }`. The entry block has `arguments` if there are any, each of which must have its type by now."""
        if self._region_depth >= MAX_REGION_DEPTH:
            raise self.error(f"regions are nested past the limit of {MAX_REGION_DEPTH}")
        self.expect("{")
        origin, blocks = self._origin, []
        self._region_depth += 1
        outer = self._scopes.enter()
        if self.token[:1] == "^" and arguments:
            raise self.error("the op names the arguments of this region, so its first block has no label")
        if arguments or (self.token != "}" and self.token[:1] != "^"):
            blocks.append(self._fill(Block(), arguments))
        while self.token != "}":
            block = self._scopes.block(defining=True)
            declared = self.listed("()", self._typed_argument) if self.token == "(" else ()
            self.expect(":")
            blocks.append(self._fill(block, declared))
        self._scopes.leave(outer)
        self.advance()
        self._region_depth -= 1
        self._origin = origin
        return Region(*blocks)

    def ensure_terminator(self, region: Region, terminator: Callable[[], Operation]) -> Region:
        """Give the region's last block the terminator that the op's syntax lets it leave out."""
        block = region.add(Block()) if region.is_empty else region.blocks[-1]
        if block.last is None or not block.last.is_terminator:
            locate(block.add(terminator()), self._origin)
        return region

    def _typed_argument(self) -> Argument:
        return self.argument(typed=True)

    def _fill(self, block: Block, arguments: Sequence[Argument]) -> Block:
        types = [argument.type for argument in arguments if argument.type is not None]
        for argument, value in zip(arguments, give_arguments(block, types), strict=True):
            self._scopes.define(argument.token, value, argument.offset)
            self._locate(value, argument.location or (self.source, argument.offset), argument.offset)
        while self.token != "}" and self.token[:1] != "^":
            link(self.operation(), block, None)
        return block

    # Ops

    def operation(self) -> Operation:
        start = self.end - len(self.token)
        groups: list[tuple[str, int]] = []
        if self.token[:1] == "%":
            groups = self.separated(self._result_group)
            self.expect("=")
        origin = self._origin = self.source, self.end - len(self.token)
        cls = None
        try:
            if self.token == '"':
                op = parse_generic(self)
            else:
                cls, read = self._readers.get(self.token) or self._find_reader()
                self.advance()
                outer, self._default_dialect = self._default_dialect, cls.default_dialect
                draft = Draft(cls)
                read(self, draft)
                self._default_dialect = outer
                op = self.make(draft)
        except ParseError:
            raise
        except (SchemaError, ShapedTypesError) as fault:
            named = f"'{cls.name}' {fault}" if cls else str(fault)
            raise ParseError(fault.message if isinstance(fault, IRError) else named, origin) from None
        if self.token == "loc":
            self._locate(op, self.trailing_location(), origin[1])
        self._scopes.define_results(op, groups, start)
        return op

    def _locate(self, part: Operation | Value, place: Location | Origin | str, offset: int) -> None:
        if isinstance(place, str):
            self._late_locations.append((part, place, offset))
        else:
            locate(part, place)

    def _result_group(self) -> tuple[str, int]:
        if self.token[:1] != "%" or "#" in self.token or len(self.token) < 2:
            raise self.unexpected("a result, such as %name")
        token = self.advance()
        if self.token != ":":
            return token, 1
        self.advance()
        count = self.integer()
        if count < 1:
            raise self.error(f"{token} must name at least one result")
        return token, count

    def _find_reader(self) -> tuple[type[Operation], Read]:
        if not self.at_keyword:
            raise self.unexpected("an op")
        name = self.token if "." in self.token else f"{self._default_dialect}.{self.token}"
        cls = lookup_op(name)
        read = reader_for(cls) if cls else None
        if cls is None or read is None:
            raise unknown_op(self, cls)
        if name is self.token:
            self._readers[name] = cls, read
        return cls, read

    def make(self, draft: Draft) -> Operation:
        """The op that a finished draft describes."""
        schema, types = schema_of(draft.cls), draft.types
        parts: dict[str, Sequence[Any]] = draft.parts  # each field's are of its kind
        if schema.properties:
            schema.take_properties(draft.attributes, draft.properties)
        if schema.typed:
            schema.complete_types(types, parts)
        operands: list[Value] = []
        sizes = []
        for field in schema.operands:
            values = parts.get(field.name, ())
            if field.name in types:
                self.expect_types(values, types[field.name])
            if not values and field.arity == "one":
                raise SchemaError(f"needs the operand '{field.name}'")
            operands += values
            sizes.append(len(values))
        if schema.has_indices:
            schema.check_indices(draft.properties, sizes)
        if draft.cls.equal_segments and schema.sizes("operand", len(operands)) != sizes:
            raise SchemaError(f"needs the same number of each kind of operand, not {sizes}")
        regions: list[Region] = []
        for field in schema.groups["region"]:
            regions += parts.get(field.name) or ([Region()] if field.arity == "one" else ())
        successors: list[Block] = []
        for field in schema.groups["successor"]:
            successors += parts.get(field.name, ())
        is_early = self._scopes.promised and self._scopes.uses_early(operands)
        if schema.ruled_results and not types.keys() >= schema.ruled_results:  # it follows an operand of unstated type
            for field in schema.operands:
                types.setdefault(field.name, [value._type for value in parts.get(field.name, ())])
            schema.complete_types(types, parts)
        segments = tuple(sizes) if schema.has_segments else None
        op = assemble(
            draft.cls, operands, types, draft.properties, draft.attributes, regions, successors, segments, self._origin
        )
        if draft.undeclared:
            op = with_undeclared(op, draft.undeclared)
        if is_early:
            self._scopes.early_users.append(op)
        if len(op.results) != len(schema.results):
            schema.sizes("result", len(op.results))
        return op

    def _top_level(self) -> Block:
        """All the ops of a file, with its aliases and resources."""
        block, outer = Block(), self._scopes.enter()
        while self.token:
            if self.token == "{-#":
                self._jump(self._resources.read(self.offset))
            elif self.token[0] in "#!" and len(self.token) > 1:
                self._define_alias()
            else:
                link(self.operation(), block, None)
        self._scopes.leave(outer)
        self._scopes.patch_uses()
        for owner, name, offset in self._late_locations:
            location = self._aliases[name].value if name in self._aliases else None
            if not isinstance(location, Location):
                raise self.error(f"the alias {name} is not defined as a location anywhere in the file", offset)
            locate(owner, location)
        return block
