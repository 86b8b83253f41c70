"""What the names of values and blocks stand for while a file is read, with those used before they are defined."""

from __future__ import annotations

from ..ir.assembly import patch_operands
from ..ir.blocks import Block
from ..ir.errors import ParseError
from ..ir.locations import Origin
from ..ir.names import as_name
from ..ir.operation import Operation
from ..ir.values import Value
from ..types.interning import Type
from .scanner import Scanner

_Outer = tuple[int, dict[str, Block], dict[str, int]]
_NO_TYPE_YET = object.__new__(Type)  # it is not interned, so no text can state it


class Scopes:
    def __init__(self, scanner: Scanner, keep_names: bool) -> None:
        self.scanner = scanner
        self.keep_names = keep_names
        self.values: dict[str, Value] = {}
        self.unnamed: list[tuple[Value, str]] = []
        """The values that the text only numbers, with the names that their ops suggest."""
        self.promised: dict[Value, tuple[str, int]] = {}
        """For each stand-in for a value that was used before its definition: its token and where that was."""
        self._awaited: dict[str, Value] = {}
        self._fulfilled: dict[Value, Value] = {}
        self.early_users: list[Operation] = []
        self._defined: list[str] = []
        self._blocks: dict[str, Block] = {}
        self._awaited_blocks: dict[str, int] = {}

    def enter(self) -> _Outer:
        outer = len(self._defined), self._blocks, self._awaited_blocks
        self._blocks, self._awaited_blocks = {}, {}
        return outer

    def leave(self, outer: _Outer) -> None:
        for label, offset in self._awaited_blocks.items():
            raise self.scanner.error(f"the block {label} is not defined in this region", offset)
        count, self._blocks, self._awaited_blocks = outer
        for token in self._defined[count:]:
            del self.values[token]
        del self._defined[count:]

    def block(self, defining: bool) -> Block:
        scanner, label = self.scanner, self.scanner.token
        if label[:1] != "^" or len(label) < 2:
            raise scanner.unexpected("a block, such as ^bb1")
        if label not in self._blocks:
            self._blocks[label] = Block()
            self._awaited_blocks[label] = scanner.offset
        if defining and self._awaited_blocks.pop(label, None) is None:
            raise scanner.error(f"the block {label} is defined twice")
        return self._blocks[scanner.advance()]

    def unseen_value(self) -> Value:
        """The value for the next token, which is not in `values`: `%x#0` for `%x`, or a stand-in for a later one."""
        scanner = self.scanner
        if scanner.token[:1] != "%" or len(scanner.token) < 2:
            raise scanner.unexpected("an operand, such as %name")
        name, _, number = scanner.token.partition("#")
        token = f"{name}#{number.lstrip('0')}".removesuffix("#")
        if token in self.values:
            return self.values[token]
        if name in self.values:
            raise scanner.error(f"{name} has no result number {number}")
        if token not in self._awaited:
            self._awaited[token] = Value(_NO_TYPE_YET, None, None, 0)
            self.promised[self._awaited[token]] = token, scanner.offset
        return self._awaited[token]

    def settle_type(self, value: Value, stated: Type, origin: Origin) -> None:
        """The text states a type for a value that has another, or none yet."""
        if value.type is not _NO_TYPE_YET:
            token = next((token for token, known in (self.values | self._awaited).items() if known is value), "a value")
            raise ParseError(f"{token} has type {value.type}, but is used here as {stated}", origin)
        value._type = stated

    def define(self, token: str, value: Value, offset: int) -> None:
        if token in self.values:
            raise self.scanner.error(f"{token} is defined twice", offset)
        self.values[token] = value
        self._defined.append(token)
        if self.keep_names and not "0" <= token[1] <= "9" and "#" not in token:
            value._name = token[1:]
        if self._awaited and (stand_in := self._awaited.pop(token, None)):
            self._fulfilled[stand_in] = value

    def define_results(self, op: Operation, groups: list[tuple[str, int]], offset: int) -> None:
        results, position = op.results, 0
        named = groups[0][1] if len(groups) == 1 else sum(count for _, count in groups)
        if groups and named != len(results):
            raise self.scanner.error(f"'{op.name}' has {len(results)} results, but {named} are named", offset)
        for token, count in groups:
            self.define(token, results[position], offset)
            for number in range(1, count):
                self.define(f"{token}#{number}", results[position + number], offset)
            position += count
        if results and results[0].name is None and self.keep_names:
            suggested = zip(results, op.result_names(), strict=False)
            self.unnamed += [(value, as_name(op, name)) for value, name in suggested if name and not value.name]

    def uses_early(self, operands: list[Value]) -> bool:
        """Whether any of an op's operands is a stand-in. Each of those must have a type by now."""
        early = [value for value in operands if value in self.promised]
        for value in early:
            if value.type is _NO_TYPE_YET:
                token, offset = self.promised[value]
                raise self.scanner.error(f"{token} is not defined above this place", offset)
        return bool(early)

    def patch_uses(self) -> None:
        for stand_in, (token, offset) in self.promised.items():
            value = self._fulfilled.get(stand_in)
            if value is None:
                raise self.scanner.error(f"{token} is not defined", offset)
            if value.type is not stand_in.type:
                raise self.scanner.error(f"{token} has type {value.type}, but is used here as {stand_in.type}", offset)
        for op in self.early_users:
            patch_operands(op, self._fulfilled)
