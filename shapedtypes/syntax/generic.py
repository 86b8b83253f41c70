"""The generic form, `"dialect.op"(operands) <{properties}> (regions) {attributes} : type`, which every op has."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from ..ir.assembly import assemble, schema_of
from ..ir.blocks import Block, Region
from ..ir.diagnostics import describe_place
from ..ir.errors import IRError, NeedsToolError, ParseError
from ..ir.locations import UNKNOWN, Origin
from ..ir.operation import Operation
from ..ir.registry import COMPLETE_DIALECTS, DIALECTS, OPS, lookup_op
from ..ir.schema import Schema, SchemaError
from ..ir.traits import NO_TERMINATOR, SEALED, TERMINATOR
from ..ir.unregistered import UnregisteredOp, unregistered_class
from ..ir.values import Value
from ..types.attributes import DictionaryAttr, quote, spell_entries
from ..types.dense import DenseArrayAttr
from ..types.errors import ShapedTypesError
from ..types.interning import Attribute
from ..types.scalars import FunctionType, i32
from .newer import is_empty_flags, is_hint

if TYPE_CHECKING:
    from .parser import Parser
    from .printer import Printer

SEGMENTS = "operandSegmentSizes"
_TOOLS = {
    **dict.fromkeys(("torch", "torch_c", "tm_tensor"), "torch-mlir-opt"),
    **dict.fromkeys(("iree", "util", "flow", "stream", "hal", "vm", "stablehlo", "chlo", "vhlo"), "iree-opt"),
}


class Vouched(NamedTuple):
    """Says that a tool has verified the text. An op that our declaration does not fit then passes through undeclared.

    So do the ops at these places, and those of these names.
    """

    foreign_places: set[str]
    foreign_names: set[str]

    def passes_through(self, name: str, origin: Origin) -> bool:
        if name in self.foreign_names:
            return True
        return bool(self.foreign_places) and describe_place(origin, UNKNOWN) in self.foreign_places


def is_ours(cls: type[Operation]) -> bool:
    """Whether it is one of MLIR's ops as this package declares it, and not a user's or an undeclared one."""
    return cls.__module__.startswith("shapedtypes.dialects.")


def parse_generic(p: Parser) -> Operation:
    offset, name = p.offset, p.string()
    if not name or "\0" in name:
        raise p.error("an op's name cannot be empty or hold a null character", offset)
    cls = _class_for(p, name, offset)
    operands = p.listed("()", p.operand)
    successors = p.listed("[]", p.successor) if p.token == "[" else []
    inherent = p.enclosed("<>", lambda: p.attr_dict() if p.token == "{" else p.attribute()) if p.token == "<" else None
    regions = p.listed("()", p.region) if p.token == "(" else []
    attributes = p.attr_dict()
    p.expect(":")
    if p.token != "(" and p.token[:1] != "!":
        raise p.unexpected("a function type")
    signature = p.type()
    if not isinstance(signature, FunctionType):
        raise p.error(f"expected a function type, not {signature}", offset)
    p.expect_types(operands, signature.inputs)
    if p._vouched is not None and is_ours(cls) and not cls.property_names.isdisjoint(attributes):
        cls = unregistered_class(name)  # to that version of MLIR, this name does not mean what it does to us
    try:
        op = _make(cls, operands, successors, inherent, regions, attributes, signature, p._origin)
    except (SchemaError, ShapedTypesError) as fault:
        if p._vouched is None or not is_ours(cls):
            raise p.error(fault.message if isinstance(fault, IRError) else f"'{name}' {fault}", offset) from None
        op = _make(unregistered_class(name), operands, successors, inherent, regions, attributes, signature, p._origin)
    if p._scopes.promised and p._scopes.uses_early(operands):
        p._scopes.early_users.append(op)
    return op


def _class_for(p: Parser, name: str, offset: int) -> type[Operation]:
    cls, vouched = lookup_op(name), p._vouched
    if vouched is None:
        if cls is None and (dialect := name.partition(".")[0]) in COMPLETE_DIALECTS:
            problem = f"the {dialect} dialect has no op '{name}'{_near_name(name) or '.'}"
            raise _needs_tool(p, name, f"{problem} If another version of MLIR has it,", offset)
    elif vouched.passes_through(name, p._origin):
        cls = None
    return cls or unregistered_class(name)


def _make(
    cls: type[Operation],
    operands: list[Value],
    successors: list[Block],
    inherent: Attribute | dict[str, Attribute] | None,
    regions: list[Region],
    attributes: dict[str, Attribute],
    signature: FunctionType,
    origin: Origin,
) -> Operation:
    """The op with these parts, which stay as they were if they do not fit the class."""
    schema, segments = schema_of(cls), None
    properties: dict[str, Attribute] = {}
    if not issubclass(cls, UnregisteredOp):
        if isinstance(inherent, Attribute) and not isinstance(inherent, DictionaryAttr):
            raise SchemaError(f"needs a dictionary as its properties, not {inherent}")
        given = dict(inherent.entries if isinstance(inherent, DictionaryAttr) else inherent or {})
        stated = regions, attributes
        attributes, regions = attributes.copy(), regions.copy()
        cls._drop_implied(operands, given, attributes, regions)
        segments, undeclared = _take_properties(schema, given, attributes, properties)
        if undeclared and not is_ours(cls):
            problem = f"has no property '{min(undeclared)}'"
            raise SchemaError(f"{problem}; other attributes stand in the braces after the regions")
        if (undeclared and _may_matter(cls.name, undeclared)) or (regions and _rests_on_undeclared(cls, regions)):
            return _make(unregistered_class(cls.name), operands, successors, inherent, *stated, signature, origin)
        if undeclared:
            properties |= undeclared
            origin[0].is_newer |= any(is_hint(cls.name, key) for key in undeclared)
        schema.check_indices(properties, _operand_sizes(schema, segments, len(operands)))
    elif inherent is not None:
        properties["inherent"] = DictionaryAttr(inherent) if isinstance(inherent, dict) else inherent
    for kind, items in ("result", signature.results), ("region", regions), ("successor", successors):
        schema.sizes(kind, len(items))
    return assemble(cls, operands, signature.results, properties, attributes, regions, successors, segments, origin)


def _take_properties(
    schema: Schema,
    inherent: dict[str, Attribute],
    attributes: dict[str, Attribute],
    properties: dict[str, Attribute],
) -> tuple[tuple[int, ...] | None, dict[str, Attribute]]:
    """Sort what is given into `properties`, as MLIR does for inherent attributes that stand among the others.

    Returns the sizes of the groups of operands, and the properties that the schema lacks.
    """
    keys = [*schema.properties, SEGMENTS, "operand_segment_sizes"] if schema.has_segments else schema.properties
    given = {key: attributes.pop(key) for key in keys if key in attributes} | inherent
    schema.take_properties(given, properties)
    spelling = SEGMENTS if SEGMENTS in given else "operand_segment_sizes"
    sizes = given.pop(spelling, None) if schema.has_segments else None
    if schema.has_segments and not (isinstance(sizes, DenseArrayAttr) and sizes.element_type is i32):
        raise SchemaError(f"needs the attribute '{SEGMENTS}', an array<i32>")
    return sizes.integers if isinstance(sizes, DenseArrayAttr) else None, given


def _may_matter(name: str, undeclared: dict[str, Attribute]) -> bool:
    """Whether an op may mean something else for these properties. It then passes through as an undeclared one."""
    return not all(is_hint(name, key) or is_empty_flags(value) for key, value in undeclared.items())


def _rests_on_undeclared(cls: type[Operation], regions: list[Region]) -> bool:
    """Whether what the op means rests on a part that passes through: its terminator, or an op of a fixed body."""
    blocks = [block for region in regions for block in region.blocks]
    if SEALED in cls.traits or TERMINATOR in cls.traits:
        parts = [part for block in blocks for part in block]
    else:
        parts = [block.last for block in blocks if block.last and NO_TERMINATOR not in cls.traits]
    return any(isinstance(part, UnregisteredOp) and lookup_op(part.name) and not part.successors for part in parts)


def with_undeclared(op: Operation, undeclared: dict[str, Attribute]) -> Operation:
    """What stands for a new op with plain operands whose custom form also states these properties."""
    properties = {**op.properties, **undeclared}
    cls = type(op)
    if _may_matter(op.name, undeclared):
        cls, properties = unregistered_class(op.name), {"inherent": DictionaryAttr(properties)}
    return assemble(cls, list(op.operands), op.result_types, properties, dict(op.attributes), origin=op._origin)


def _operand_sizes(schema: Schema, segments: tuple[int, ...] | None, count: int) -> list[int]:
    if segments is None:
        return schema.sizes("operand", count)
    if len(segments) != len(schema.operands) or sum(segments) != count:
        raise SchemaError(f"needs {len(schema.operands)} sizes in '{SEGMENTS}' that add up to {count}, not {segments}")
    for field, size in zip(schema.operands, segments, strict=True):
        if size < (field.arity == "one") or (size > 1 and field.arity != "many"):
            raise SchemaError(f"cannot have {size} operands as '{field.name}'")
    return list(segments)


def print_generic(p: Printer, op: Operation) -> str:
    text = f"{quote(op.name)}({p.operands(op.operands)})"
    if op.successors:
        text += f"[{', '.join(map(p.successor, op.successors))}]"
    implied, implied_regions = op._implied()
    if isinstance(op, UnregisteredOp):
        text += f" <{p.attribute(op.inherent)}>" if op.inherent is not None else ""
    else:
        entries = {**op.properties, **implied}
        if p._spellings.is_portable:
            defaults = schema_of(type(op)).defaults
            entries = {key: value for key, value in entries.items() if defaults.get(key) is not value}
        if op.segment_sizes:
            entries[SEGMENTS] = DenseArrayAttr(op.segment_sizes, i32)
        text += f" <{spell_entries(sorted(entries.items()), p.attribute)}>" if entries else ""
    if op.regions or implied_regions:
        regions = [p.region(region, empty_block=True) for region in op.regions]
        text += f" ({', '.join(regions + [p._implied_region(op, region) for region in implied_regions])})"
    if op.attributes:
        text += f" {spell_entries(sorted(op.attributes.items()), p.attribute)}"
    return f"{text} : {p.function_type(op.operand_types, op.result_types)}"


def unknown_op(p: Parser, cls: type[Operation] | None) -> ParseError:
    """The error for the next op, which cannot be read in custom form."""
    name = p.token
    if cls is not None:
        return p.error(f"'{name}' has no custom form; write it in generic form, as \"{name}\"(...) : (...) -> (...)")
    near = _near_name(name)
    return _needs_tool(p, name, f"unknown op '{name}' in custom form{f'{near} If not,' if near else ';'}", p.offset)


def _needs_tool(p: Parser, name: str, problem: str, offset: int) -> NeedsToolError:
    dialect = name.partition(".")[0]
    tool = _TOOLS.get(dialect) or _TOOLS.get(dialect.partition("_")[0], NeedsToolError.tool)
    error = NeedsToolError(f"{problem} {read_it_via(tool)}", (p.source, offset))
    error.tool = tool
    return error


def read_it_via(tool: str) -> str:
    return f'read the file through your own tool, with --via={tool} or, in Python, via="{tool}"'


def _near_name(name: str) -> str:
    from difflib import get_close_matches

    for dialect in DIALECTS:
        lookup_op(f"{dialect}.")
    names = list(OPS)  # another thread may be loading a dialect
    near = [known for known in names if known.partition(".")[2] == name] or get_close_matches(name[:100], names, 1, 0.8)
    return f"; did you mean '{near[0]}'?" if near else ""
