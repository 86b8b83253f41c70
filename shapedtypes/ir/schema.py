"""What follows from an op's declaration: its accessors, its constructor, its types and its structural checks."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar
from weakref import WeakValueDictionary

from ..types.dense import DenseArrayAttr
from ..types.dims import is_integer
from ..types.errors import InvalidTypeError
from ..types.interning import Attribute, Type
from ..types.limits import INT64_MIN
from ..types.naming import on_demand
from ..types.scalars import i64
from .blocks import Block, Region
from .constraints import ANY
from .errors import IRError
from .fields import REQUIRED, Field
from .locations import UNKNOWN
from .values import Value

if TYPE_CHECKING:
    from .operation import Operation
else:
    Operation = on_demand("shapedtypes.ir:Operation")

_T = TypeVar("_T")
DYNAMIC_INDEX = INT64_MIN
"""How MLIR marks, in a static array, the place of an index that is an operand. No field shows it."""
KnownTypes: TypeAlias = dict[str, Sequence[Type]]
_STORES = {"operand": "_operands", "result": "_results", "region": "_regions", "successor": "_successors"}
_STATIC_ARRAYS: WeakValueDictionary[tuple[int, ...], DenseArrayAttr] = WeakValueDictionary()  # saves packing them


class SchemaError(Exception):
    """The parts do not fit the declaration. Whoever catches this knows the op's name and place."""


def split_indices(entries: Iterable[int | Value]) -> tuple[list[Value], DenseArrayAttr]:
    """The operands and the static array that MLIR stores for a list of indices."""
    values: list[Value] = []
    static: list[int] = []
    for entry in entries:
        if isinstance(entry, Value):
            values.append(entry)
            static.append(DYNAMIC_INDEX)
        elif not is_integer(entry) or entry == DYNAMIC_INDEX:
            raise InvalidTypeError(f"an index is an int or a Value, not {entry!r}")
        else:
            static.append(int(entry))
    key = tuple(static)
    array = _STATIC_ARRAYS.get(key)
    if array is None:
        array = _STATIC_ARRAYS[key] = DenseArrayAttr(key, i64)
    return values, array


class Schema:
    """The fields of an op class, in the order of their declaration."""

    def __init__(self, fields: Iterable[Field], equal_segments: bool) -> None:
        self.fields = {field.name: field for field in fields}
        self.groups = {kind: [f for f in self.fields.values() if f.kind == kind] for kind in (*_STORES, "given")}
        self.operands, self.results = self.groups["operand"], self.groups["result"]
        self.properties = {field.key: field for field in self.fields.values() if field.key}
        self.parameters = [field for field in self.fields.values() if field.kind != "result"]
        self.typed = [field for field in (*self.operands, *self.results) if field.rule or field.fixed_type]
        self.ruled_results = {field.name for field in self.results if field.rule}
        untyped = [field for field in self.results if field not in self.typed]
        self.given = {given.name: field for given, field in zip(self.groups["given"], untyped, strict=False)}
        self.infers = len(untyped) > len(self.given)
        self.has_segments = sum(field.arity != "one" for field in self.operands) > 1 and not equal_segments
        self._sizes: dict[tuple[str, int], list[int]] = {}
        self.has_indices = any(field.key for field in self.operands)
        names = [field.suggested_name for field in self.results]
        self.result_names = names if all(field.arity == "one" for field in self.results) else []

    @cached_property
    def defaults(self) -> dict[str, Attribute]:
        """The properties that are stored even when they are not given."""
        return {key: f.codec.encode(f.default) for key, f in self.properties.items() if f.codec and f.always}

    def sizes(self, kind: str, total: int) -> list[int]:
        """How `total` operands, results, regions or successors divide among the fields, if no segments say."""
        if (kind, total) in self._sizes:
            return self._sizes[kind, total]
        fields = self.groups[kind]
        varying = sum(field.arity != "one" for field in fields)
        each, rest = divmod(total - len(fields) + varying, varying or 1)
        if each < 0 or rest or (each and not varying) or (each > 1 and any(f.arity == "optional" for f in fields)):
            names = f" ({', '.join(field.name for field in fields)})" if fields else ""
            count = "groups of " if varying else ""
            raise SchemaError(f"has {total} {kind}s, but takes {len(fields)} {count}{kind}s{names}")
        return self._sizes.setdefault((kind, total), [1 if field.arity == "one" else each for field in fields])

    def members(self, field: Field) -> Callable[[Operation], Sequence[Any]]:
        """A function that gives an op's part of its operands, results, regions or successors, as a sequence."""
        fields, store = self.groups[field.kind], attrgetter(_STORES[field.kind])
        at = fields.index(field)
        before, after = (all(f.arity == "one" for f in side) for side in (fields[:at], fields[at + 1 :]))
        behind = len(fields) - at - 1
        if before and field.arity == "one":
            return lambda op: store(op)[at : at + 1]
        if before and after:
            return lambda op: store(op)[at : -behind or None]

        def segment(op: Operation) -> Sequence[object]:
            items: Sequence[object] = store(op)
            sizes = op._segments if field.kind == "operand" and op._segments else self.sizes(field.kind, len(items))
            start = sum(sizes[:at]) if at else 0
            return items[start : start + sizes[at]]

        return segment

    def accessor(self, field: Field) -> Callable[[Operation], object]:
        """A function that gives what the field shows of an op."""
        if field.codec:
            key, decode, default = field.key, field.codec.decode, field.default
            return lambda op: decode(op._properties[key]) if key in op._properties else default
        if field.key:
            return self.indices(field)
        if field.kind == "given":
            typed = self.members(self.given[field.name])
            if field.arity == "many":
                return lambda op: tuple([value._type for value in typed(op)])
            return (lambda op: op._results[0]._type) if len(self.results) == 1 else (lambda op: typed(op)[0]._type)
        members, fields = self.members(field), self.groups[field.kind]
        if field.arity == "many":
            return lambda op: tuple(members(op))
        at = fields.index(field)
        if field.kind in ("operand", "result") and all(other.arity == "one" for other in fields[: at + 1]):
            return (lambda op: op._operands[at]) if field.kind == "operand" else (lambda op: op._results[at])
        if field.kind == "region" and all(other.arity == "one" for other in fields):
            return lambda op: op._regions[at]
        return lambda op: next(iter(members(op)), None)

    def indices(self, field: Field) -> Callable[[Operation], Sequence[int | Value]]:
        """The accessor of a `mixed_indices` field."""
        key, members = field.key, self.members(field)

        def read(op: Operation) -> Sequence[int | Value]:
            array = op._properties[key]
            assert isinstance(array, DenseArrayAttr)
            entries = array.integers
            if DYNAMIC_INDEX not in entries:
                return entries
            values = iter(members(op))
            return tuple([next(values) if entry == DYNAMIC_INDEX else entry for entry in entries])

        return read

    @cached_property
    def _typed_members(self) -> list[tuple[Field, Callable[[Operation], Sequence[Value]]]]:
        return [(field, self.members(field)) for field in (*self.operands, *self.results)]

    @cached_property
    def _constrained_operands(self) -> list[tuple[Field, Callable[[Operation], Sequence[Value]]]]:
        return [(field, self.members(field)) for field in self.operands if field.constraint is not ANY]

    @cached_property
    def region_members(self) -> list[tuple[Field, Callable[[Operation], Sequence[Region]]]]:
        return [(field, self.members(field)) for field in self.groups["region"]]

    def complete_types(self, known: KnownTypes, parts: Mapping[str, Sequence[object]]) -> None:
        """Add to `known` the types that the fields' rules imply. `parts` has the operands that were read."""
        pending = self.typed
        while pending:
            waiting = []
            for field in pending:
                name, rule = field.name, field.rule
                if name in known:
                    if isinstance(rule, str) and rule not in known and known[name]:  # sameness holds both ways
                        known[rule] = known[name]
                    continue
                implied = self._implied(field, known, len(parts.get(name, ())) if field.kind == "operand" else 1)
                if implied is None:
                    waiting.append(field)
                else:
                    known[name] = implied
            if len(waiting) == len(pending):
                return
            pending = waiting

    def _implied(self, field: Field, known: KnownTypes, count: int) -> Sequence[Type] | None:
        if field.rule is None or not count:
            return [field.fixed_type] * count if field.fixed_type else []
        name, function = (field.rule, None) if isinstance(field.rule, str) else field.rule
        if name not in known:
            return None
        source, types = self.fields[name], known[name]
        if function is not None:
            self.check_constraint(source, types)
            types = [function(found) for found in types]
            if field.arity == "many" and source.arity == "one" and not isinstance(types[0], Type):
                return list(types[0])
        return list(types) * count if source.arity == "one" else types

    def check_constraint(self, field: Field, types: Sequence[Type]) -> None:
        for found in types:
            if not field.constraint.accepts(found):
                raise SchemaError(f"{field.kind} '{field.name}' must be {field.constraint.description}, not {found}")

    def check_operands(self, op: Operation) -> None:
        for field, members in self._constrained_operands:
            self.check_constraint(field, [value._type for value in members(op)])

    def check_types(self, op: Operation) -> None:
        known: KnownTypes = {}
        for field, members in self._typed_members:
            known[field.name] = [value._type for value in members(op)]
            self.check_constraint(field, known[field.name])
        for field in self.typed:
            found = known[field.name]
            if field.rule is None or not (found or field.arity == "many"):
                continue
            source = self.fields[field.rule if isinstance(field.rule, str) else field.rule[0]]
            if not found and source.arity == "one" and isinstance(field.rule, str):
                continue  # any number of values of one type
            wanted = self._implied(field, known, len(found) or 1) or ()
            if list(found) != list(wanted):
                raise SchemaError(
                    f"{field.kind} '{field.name}' has type {spell_types(found)}, but '{source.name}' of type "
                    f"{spell_types(known[source.name])} calls for {spell_types(wanted)}"
                )

    def take_properties(self, attributes: dict[str, Attribute], properties: dict[str, Attribute]) -> None:
        """Move the inherent ones of `attributes`, as text gives them, into `properties`, and add the defaults."""
        for key, field in self.properties.items():
            if key in attributes:
                properties[key] = field.accepted(attributes.pop(key))
            elif key in properties:
                continue
            elif field.always:
                properties[key] = self.defaults[key]
            elif field.default is REQUIRED or not field.codec:
                raise SchemaError(f"needs the attribute '{key}'")

    def check_indices(self, properties: dict[str, Attribute], sizes: Sequence[int]) -> None:
        for field, size in zip(self.operands, sizes, strict=True):
            array = properties.get(field.key)
            marked = array.values.count(DYNAMIC_INDEX) if isinstance(array, DenseArrayAttr) else size
            if marked != size:
                raise SchemaError(f"has {size} '{field.name}' operands, but '{field.key}' has room for {marked}")

    def store(self, op: Operation, values: Sequence[Any]) -> KnownTypes:
        """Give a new op its constructor's arguments. Returns the types that they state."""
        operands: list[Value] = []
        properties: dict[str, Attribute] = {}
        regions: list[Region] = []
        successors: list[Block] = []
        known: KnownTypes = {}
        segments = []
        for field, value in zip(self.parameters, values, strict=False):
            kind = field.kind
            if type(value) is Value and kind == "operand" and field.arity != "many":  # by far the commonest field
                operands.append(value)
                segments.append(1)
                known[field.name] = [value._type]
            elif field.codec is not None:
                if field.always and value is field.default:
                    properties[field.key] = self.defaults[field.key]
                elif (value is not field.default and (field.always or value is not None)) or field.default is REQUIRED:
                    properties[field.key] = field.encode(value)
            elif kind == "operand":
                if field.key:
                    group, properties[field.key] = split_indices(value)
                else:
                    group = _given(op, field, value, Value)
                operands += group
                segments.append(len(group))
                known[field.name] = [member._type for member in group]
            elif kind == "region":
                regions += _given(op, field, value, Region) or ([Region()] if field.arity == "one" else [])
            elif kind == "successor":
                successors += _given(op, field, value, Block)
            elif value is not None or field.default is not None:
                known[self.given[field.name].name] = _given(op, field, value, Type)
        if regions and any(region._op is not None or region._is_shared for region in regions):
            raise IRError(f"{type(op).__name__}: the region belongs to another op; give a clone of it")
        op._setup(operands, tuple(segments) if self.has_segments else None, properties, regions, successors)
        return known

    def constructor(self, finish: Callable[..., None]) -> Callable[..., None]:
        """An `__init__` with the fields as its parameters, so that Python itself checks each call."""
        defaults = {f"_{field.name}": field.default for field in self.parameters}
        listed = {f: f.name if f.default is REQUIRED else f"{f.name}=_{f.name}" for f in self.parameters}
        positional = "".join(f"{text}, " for field, text in listed.items() if not field.kw_only)
        keywords = "".join(f"{text}, " for field, text in listed.items() if field.kw_only)
        arguments = "".join(f"{field.name}, " for field in self.parameters)
        made: dict[str, Callable[..., None]] = {}
        scope = {**defaults, "__finish": finish, "__none": MappingProxyType({}), "__unknown": UNKNOWN}
        exec(
            f"def __init__(self, {positional}*, {keywords}attributes=__none, location=__unknown):\n"
            f"    __finish(self, ({arguments}), attributes, location)",
            scope,
            made,
        )
        return made["__init__"]


def _given(op: Operation, field: Field, argument: object, wanted: type[_T]) -> list[_T]:
    """The values, types, regions or blocks in one of a constructor's arguments."""
    members: list[Any]
    if field.arity == "many":
        members = list(argument) if hasattr(argument, "__iter__") else [None]
    elif argument is None and (field.arity == "optional" or field.default is None):
        members = []
    else:
        members = [argument]
    for member in members:
        if not isinstance(member, wanted):
            what = f"a sequence of {wanted.__name__}s" if field.arity == "many" else f"a {wanted.__name__}"
            raise TypeError(f"{type(op).__name__}: {field.name} must be {what}, not {argument!r}")
    return members


def stated_attributes(op: Operation, elide: Collection[str]) -> list[tuple[str, Attribute]]:
    """An op's attributes, and the properties that are neither at a stored default nor under a key in `elide`."""
    entries = list(op._attributes.items())
    for key, value in op._properties.items():
        if key not in elide and op._schema.defaults.get(key) is not value:
            entries.append((key, value))
    return entries


def spell_types(types: Sequence[Type]) -> str:
    """Types as a message shows them: one alone, any other number in parentheses."""
    return str(types[0]) if len(types) == 1 else f"({', '.join(map(str, types))})"
