"""Writing ops, blocks and regions as `mlir-opt` lays them out. Each method of `Printer` returns text."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence

from ..ir.blocks import Block, Region
from ..ir.operation import Operation
from ..ir.schema import stated_attributes
from ..ir.traits import ISOLATED
from ..ir.values import Value
from ..types.attributes import spell_entries, spell_name
from ..types.interning import Attribute, Interned, Type
from ..types.scalars import spell_results
from .aliases import Spellings, Untyped
from .formats import writer_for
from .generic import print_generic
from .newer import is_hint


class _Names(dict[Value, str]):
    def __missing__(self, value: Value) -> str:
        return f"%{value.name}" if value.name else "<<UNKNOWN SSA VALUE>>"


class Printer:
    """An op's `print` method, or its format, returns all that follows the op's name, starting with a space."""

    def __init__(self, spellings: Spellings, generic: bool, debug_info: bool, newer: bool = False) -> None:
        self.generic, self.debug_info, self._is_newer = generic, debug_info, newer
        self._spellings = spellings
        self._names = _Names()
        self.type: Callable[[Type], str] = spellings.__getitem__
        self.attribute: Callable[[Interned], str] = spellings.__getitem__
        self.operand: Callable[[Value], str] = self._names.__getitem__
        self.indent: str = ""
        """That of the op that is being printed, for a syntax that spans lines."""
        self._labels: dict[Block, str] = {}
        self._counts: dict[Region, tuple[int, int]] = {}  # where the numbers of the regions inside each one start
        self._taken: dict[Operation, set[str | None]] = {}
        self._around: dict[Region, set[str | None]] = {}
        self._default_dialect = "builtin"
        self._dictionaries: dict[tuple[object, ...], str] = {}

    def untyped_attribute(self, attribute: Attribute, type: Type) -> str:
        """An attribute less its `: type`, for a syntax that reads it with `parser.attribute(type)`."""
        return self._spellings[Untyped(attribute, type)]

    def operands(self, values: Iterable[Value]) -> str:
        return ", ".join(map(self.operand, values))

    def types(self, types: Iterable[Type]) -> str:
        return ", ".join(map(self.type, types))

    def types_of(self, values: Iterable[Value]) -> str:
        return ", ".join([self.type(value.type) for value in values])

    def typed_operands(self, values: Sequence[Value]) -> str:
        """`%a, %b : type, type`, or nothing."""
        return f"{self.operands(values)} : {self.types_of(values)}" if values else ""

    def result_types(self, types: Sequence[Type]) -> str:
        """What follows an arrow: one type, or any number in parentheses."""
        return spell_results(tuple(types), self.attribute)

    def arrow_types(self, types: Sequence[Type]) -> str:
        """` -> types`, or nothing."""
        return f" -> {self.result_types(types)}" if types else ""

    def function_type(self, inputs: Iterable[Type], results: Iterable[Type]) -> str:
        return f"({self.types(inputs)}) -> {self.result_types(tuple(results))}"

    def mixed_indices(self, entries: Iterable[int | Value]) -> str:
        return ", ".join([str(entry) if isinstance(entry, int) else self.operand(entry) for entry in entries])

    def symbol(self, name: str) -> str:
        return f"@{spell_name(name)}"

    def successor(self, block: Block) -> str:
        return self._labels.get(block, "^INVALIDBLOCK")

    def dictionary(self, entries: Iterable[tuple[str, Attribute]], keyword: str = "") -> str:
        """` {name = attribute, ...}` in the order given, after the keyword; nothing if there are no entries."""
        key = keyword, tuple(entries)
        if not key[1]:
            return ""
        text = self._dictionaries.get(key)
        if text is None:
            text = f" {keyword}{' ' if keyword else ''}{spell_entries(key[1], self.attribute)}"
            if Spellings.is_plain(text):
                self._dictionaries[key] = text
        return text

    def attr_dict(self, op: Operation, elide: Collection[str] = (), keyword: str = "") -> str:
        """The op's attributes and properties, less those under the keys in `elide` and those at a stored default."""
        entries = stated_attributes(op, elide)
        return self.dictionary(sorted(entries), keyword) if entries else ""

    def argument(self, value: Value, *, typed: bool = True, attributes: str = "") -> str:
        """A block argument where it is declared: `%name: type`, its attributes, and its location if those are on."""
        text = self.name_of(value) + (f": {self.type(value.type)}" if typed else "") + attributes
        return f"{text} {self._spellings.trailing(value.location)}" if self.debug_info else text

    def name_of(self, value: Value) -> str:
        """The name of an argument of a region that is yet to be printed, for a syntax that shows it first."""
        if value not in self._names and value.producer is None and value.block and value.block.region:
            self._number(value.block.region)
        return self._names[value]

    def region(
        self, region: Region, *, arguments: bool = True, terminators: bool = True, empty_block: bool = False
    ) -> str:
        """`{ blocks }`. The op's syntax may have shown the entry's `arguments`, or imply the `terminators`."""
        if region not in self._counts:
            self._number(region)
        outer, indent = self._default_dialect, self.indent
        self._default_dialect = region.parent.default_dialect if region.parent else ""
        inner = self.indent = indent + "  "
        lines = ["{"]
        blocks = region.blocks
        predecessors = self._predecessors(region) if len(blocks) > 1 else {}
        for block in blocks:
            is_entry = block is blocks[0]
            if not is_entry or (arguments and block.arguments) or (empty_block and block.first is None):
                declared = f"({', '.join(map(self.argument, block.arguments))})" if block.arguments else ""
                comment = "" if is_entry else _describe(predecessors.get(block, []))
                lines.append(f"{indent}{self._labels[block]}{declared}:{comment}")
            for op in block:
                if terminators or op.next_op is not None or not op.is_terminator:
                    lines.append(inner + self.operation(op))
        self._default_dialect, self.indent = outer, indent
        lines.append(indent + "}")
        return "\n".join(lines)

    def _implied_region(self, op: Operation, region: Region) -> str:
        """A region that `op` only implies, and may share with other ops, numbered as if it were that op's own."""
        self._number(region, op)
        return self.region(region, empty_block=True)

    def _predecessors(self, region: Region) -> dict[Block, list[str]]:
        found: dict[Block, list[str]] = {}
        for block in region.blocks:
            for target in block.successors:
                found.setdefault(target, []).append(self._labels[block])
        return found

    def operation(self, op: Operation) -> str:
        results, head = op.results, ""
        if results:
            head = f"{self._names[results[0]] if len(results) == 1 else self._result_list(results)} = "
        write = writer_for(type(op)) if not self.generic and self._has_custom_form(op) else None
        if write is None:
            text = head + print_generic(self, op)
        else:
            name = op.name
            if self._default_dialect and name.startswith(self._default_dialect):
                dialect, _, rest = name.partition(".")
                name = rest if dialect == self._default_dialect and "." not in rest else name
            text = head + name + write(op, self)
        return f"{text} {self._spellings.trailing(op.location)}" if self.debug_info else text

    def _has_custom_form(self, op: Operation) -> bool:
        """A property that the op does not declare has a place there only where the newer syntax gives it one."""
        if not op.property_names.issuperset(op._properties):
            undeclared = op._properties.keys() - op.property_names
            if not self._is_newer or not all(is_hint(op.name, key) for key in undeclared):
                return False
        return op._fits_custom_form()

    def _result_list(self, results: Sequence[Value]) -> str:
        return ", ".join([self._names[group[0]].partition("#")[0] + _count(group) for group in _groups(results)])

    def _start_at(self, op: Operation) -> None:
        """Name what an op can see from outside it, as the dump of its function would."""
        region = op.block and op.block.region
        if region is None or ISOLATED in op.traits:
            self._name_results(op, 0)
        else:
            self._number(region)

    def _number(self, region: Region, holder: Operation | None = None) -> None:
        """Name a region's values and blocks. As in MLIR, the regions inside it all go on from where it ends."""
        owner, number, argument = holder or region.parent, 0, 0
        outer = owner.block.region if owner and owner.block else None
        if outer is not None:
            if outer not in self._counts:
                self._number(outer)
            number, argument = self._counts[outer]
        elif owner is not None:
            number = len(owner.results)
        names = self._names
        for position, block in enumerate(region.blocks):
            self._labels[block] = f"^bb{position}"
            for value in block.arguments:
                if value.name is not None:
                    names[value] = f"%{value.name}"
                elif position:
                    names[value], number = f"%{number}", number + 1
                else:
                    while f"arg{argument}" in self._names_near(owner):
                        argument += 1
                    names[value], argument = f"%arg{argument}", argument + 1
            for op in block:
                results = op.results
                name = results[0].name if len(results) == 1 else None
                if name is not None:
                    names[results[0]] = f"%{name}"
                elif results:
                    number = self._name_results(op, number)
        self._counts[region] = number, argument

    def _name_results(self, op: Operation, number: int) -> int:
        for group in _groups(op.results):
            name = group[0].name
            if name is None:
                name, number = str(number), number + 1
            for position, value in enumerate(group):
                self._names[value] = f"%{name}#{position}" if len(group) > 1 else f"%{name}"
        return number

    def _names_near(self, top: Operation | None) -> set[str | None]:
        """The stored names that `%arg0` and its like must avoid: those of the function, and of what is around it."""
        while top is not None and ISOLATED not in top.traits and top.parent is not None:
            top = top.parent
        if top is not None and top not in self._taken:
            blocks = [block for op in top.walk() for inner in op.regions for block in inner.blocks]
            self._taken[top] = _names_in(blocks) | self._names_around(top)
        return set() if top is None else self._taken[top]

    def _names_around(self, op: Operation) -> set[str | None]:
        parent = op.parent
        if parent is None:
            return set()
        key = parent.regions[0]
        if key not in self._around:
            blocks = [block for region in parent.regions for block in region.blocks]
            self._around[key] = _names_in(blocks) | self._names_around(parent)
        return self._around[key]


def _names_in(blocks: list[Block]) -> set[str | None]:
    return {value.name for block in blocks for value in block.defined_values() if value.name and "arg" in value.name}


def _groups(results: Sequence[Value]) -> list[list[Value]]:
    """A named result starts a group, and the unnamed ones after it are its `#1`, `#2` and so on."""
    groups: list[list[Value]] = []
    for value in results:
        if value.name is not None or not groups:
            groups.append([])
        groups[-1].append(value)
    return groups


def _count(group: list[Value]) -> str:
    return f":{len(group)}" if len(group) > 1 else ""


def _describe(predecessors: list[str]) -> str:
    if len(predecessors) > 1:
        return f"  // {len(predecessors)} preds: {', '.join(predecessors)}"
    return f"  // pred: {predecessors[0]}" if predecessors else "  // no predecessors"
