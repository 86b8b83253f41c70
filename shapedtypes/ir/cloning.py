"""Copying IR, and telling whether two pieces of it are the same. The source is never changed."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar, overload

from ..types.errors import ShapedTypesError
from ..types.naming import on_demand
from .assembly import assemble, make_root, root_settings
from .blocks import Block, Region, append_blocks, link
from .locations import Location
from .traits import ISOLATED
from .trials import root_of
from .values import Value

if TYPE_CHECKING:
    from .operation import Operation
else:
    Operation = on_demand("shapedtypes.ir:Operation")

_Op = TypeVar("_Op", bound="Operation")


class UnmappedError(ShapedTypesError, KeyError):
    """An `IRMapping` has no entry for that value, block or op."""

    def __str__(self) -> str:
        return str(self.args[0])


class IRMapping:
    """From values, blocks and ops to their copies. Seed it before cloning, and read it afterwards."""

    __slots__ = ("_entries",)

    def __init__(self, values: Mapping[Value, Value] | Iterable[tuple[Value, Value]] = ()) -> None:
        self._entries: dict[Any, Any] = dict(values)

    @overload
    def __getitem__(self, key: Value) -> Value: ...
    @overload
    def __getitem__(self, key: Block) -> Block: ...
    @overload
    def __getitem__(self, key: _Op) -> _Op: ...
    def __getitem__(self, key: object) -> object:
        if key not in self._entries:
            raise UnmappedError(
                f"{key!r} is not in the mapping: it was neither cloned nor seeded; lookup() allows that"
            )
        return self._entries[key]

    def __setitem__(self, key: Value | Block | Operation, copy: Value | Block | Operation) -> None:
        if any(isinstance(key, kind) != isinstance(copy, kind) for kind in (Value, Block)):
            raise TypeError(f"cannot map {key!r} to {copy!r}, which is another kind of thing")
        self._entries[key] = copy

    def __contains__(self, key: object) -> bool:
        return key in self._entries

    def lookup(self, value: Value) -> Value:
        """The copy of a value, or the value itself if it has none, as for one from outside what was cloned."""
        found: Value = self._entries.get(value, value)
        return found


class _Cloner:
    """Copies in two steps, since a use may come before its definition: first everything, then the operands."""

    def __init__(self, mapping: IRMapping | None) -> None:
        self.entries = {} if mapping is None else mapping._entries
        self.copies: list[Operation] = []

    def op(self, source: _Op, with_regions: bool = True) -> _Op:
        regions = [Region(*self.blocks(region)) if with_regions else Region() for region in source._regions]
        copy = assemble(
            type(source),
            source._operands,
            [value._type for value in source._results],
            source._properties,
            source._attributes,
            regions,
            source._successors,
            source._segments,
            source._origin,
        )
        copy._location = source._location
        for old, new in zip(source._results, copy._results, strict=True):
            new._name = old._name
            self.entries[old] = new
        self.entries[source] = copy
        self.copies.append(copy)
        return copy

    def blocks(self, region: Region, given: Collection[Value] = ()) -> list[Block]:
        made = []
        for source in region._blocks:
            arguments = [value for value in source._arguments if value not in given]
            copy = self.entries[source] = Block([value._type for value in arguments])
            for old, new in zip(arguments, copy._arguments, strict=True):
                new._name, new._where = old._name, old._where
                self.entries[old] = new
            for op in source:
                link(self.op(op), copy, None)
            made.append(copy)
        return made

    def rewire(self) -> None:
        lookup = self.entries.get
        for copy in self.copies:
            copy._operands = [lookup(value, value) for value in copy._operands]
            if copy._successors:
                copy._successors = tuple([lookup(block, block) for block in copy._successors])


def clone(
    op: _Op, mapping: IRMapping | None = None, *, regions: bool = True, operands: bool = True, successors: bool = True
) -> _Op:
    """A copy of an op, which is in no block. What the mapping has no entry for is shared with the source.

    Without `regions`, the copy's regions are empty. Without `operands` or `successors`, the copy itself keeps the
    source's, whatever the mapping says.
    """
    cloner = _Cloner(mapping)
    copy = cloner.op(op, regions)
    cloner.rewire()
    copy._operands = copy._operands if operands else list(op._operands)
    copy._successors = copy._successors if successors else op._successors
    if ISOLATED in op.traits:
        root = root_of(op)
        metadata, keeps_names = root_settings(root)
        # A part of a file takes along other dialects' resources, which any foreign attribute in it may name.
        kept = {name: owners for name, owners in metadata.items() if op is root or name == "dialect_resources"}
        make_root(copy, kept, keeps_names)
    return copy


def clone_ops(
    ops: Iterable[Operation], mapping: IRMapping | None = None, *, locate: Callable[[Location], Location] | None = None
) -> list[Operation]:
    """Copies of several ops, which use each other as the sources do. Seed block arguments to inline a body.

    `locate` gives the location of each copy, at any depth, from that of its source.
    """
    cloner = _Cloner(mapping)
    copies = [cloner.op(op) for op in ops]
    cloner.rewire()
    if locate is not None:
        for copy in cloner.copies:
            copy._location = locate(copy.location)
    return copies


def clone_region(source: Region, mapping: IRMapping | None = None, *, into: Region | None = None) -> Region:
    """Copy a region's blocks to the end of `into`, or into a new region, and return that region.

    An argument of the entry block that the mapping was seeded with is left out, and its seed is used in its place.
    """
    cloner, target = _Cloner(mapping), Region() if into is None else into
    is_first_copy = bool(source._blocks) and source.block not in cloner.entries
    blocks = cloner.blocks(source, cloner.entries.keys() & source.block._arguments if is_first_copy else ())
    cloner.rewire()
    append_blocks(blocks, target)
    return target


def structurally_equal(left: Operation, right: Operation) -> bool:
    """Whether two ops are the same but for names and locations. Values from outside them must be the very same."""
    twins: dict[object, object] = {}
    pairs = []
    for a, b in zip(left.walk(), right.walk(), strict=False):
        if _outline(a) != _outline(b):
            return False
        twins.update(zip(a._results, b._results, strict=True))
        for first, second in zip(a._regions, b._regions, strict=True):
            for x, y in zip(first._blocks, second._blocks, strict=True):
                twins.update(zip((x, *x._arguments), (y, *y._arguments), strict=True))
        pairs.append((a, b))
    return all(
        [twins.get(part, part) for part in (*a._operands, *a._successors)] == [*b._operands, *b._successors]
        for a, b in pairs
    )


def _outline(op: Operation) -> tuple[object, ...]:
    blocks = [[(block.argument_types, sum(1 for _ in block)) for block in region._blocks] for region in op._regions]
    return op.name, op._segments, op._properties, op._attributes, op.result_types, blocks
