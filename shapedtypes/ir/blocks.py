"""Blocks and regions, and the few routines that link an op into them and out again.

IR is *attached* once it is inside an isolated op, such as a function or a module. Only attached ops count as uses
of their operands and hold their names, so IR that is built and thrown away leaves no trace.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, NoReturn, Protocol, TypeVar, final

from ..types.interning import Type
from ..types.naming import on_demand
from . import names, trials
from .errors import IRError
from .order import UNNUMBERED
from .values import Value

if TYPE_CHECKING:
    from .operation import Operation
else:
    Operation = on_demand("shapedtypes.ir:Operation")

_Op = TypeVar("_Op", bound="Operation")


class Builder(Protocol):
    """Somewhere to put new ops: a `Block`, or the `Rewriter` that a pattern is given."""

    def add(self, op: _Op, /) -> _Op: ...


@final
class Block:
    """A list of ops, with arguments. Iteration survives the removal of any op."""

    __slots__ = ("_arguments", "_first", "_last", "_region", "_live", "_symbols")

    def __init__(self, argument_types: Iterable[Type] = (), ops: Iterable[Operation] = ()) -> None:
        self._arguments: tuple[Value, ...] = tuple([Value(t, None, self, n) for n, t in enumerate(argument_types)])
        self._first: Operation | None = None
        self._last: Operation | None = None
        self._region: Region | None = None
        self._live = False
        self._symbols: dict[str, Operation] | None = None
        for op in ops:
            self.add(op)

    @staticmethod
    def like(values: Iterable[Value]) -> Block:
        """An empty block whose arguments have the types, names and locations of these values."""
        sources = list(values)
        block = Block([value._type for value in sources])
        for argument, value in zip(block._arguments, sources, strict=True):
            argument._name, argument._where = value._name, value.location if value._op else value._where
        return block

    @property
    def arguments(self) -> tuple[Value, ...]:
        return self._arguments

    @property
    def argument_types(self) -> tuple[Type, ...]:
        return tuple([value._type for value in self._arguments])

    @property
    def region(self) -> Region | None:
        return self._region

    @property
    def parent(self) -> Operation | None:
        """The op whose region holds this block."""
        return self._region and self._region._op

    @property
    def first(self) -> Operation | None:
        return self._first

    @property
    def last(self) -> Operation | None:
        return self._last

    @property
    def successors(self) -> tuple[Block, ...]:
        """The blocks that its last op may branch to."""
        return self._last._successors if self._last else ()

    @property
    def terminator(self) -> Operation:
        """The last op, in a block that is known to have one."""
        if self._last is None:
            raise IRError("the block is empty, so it has no terminator")
        return self._last

    def defined_values(self) -> list[Value]:
        """Its arguments and the results of its ops, without those of the regions inside."""
        return [*self._arguments, *[value for op in self for value in op._results]]

    def add(self, op: _Op, /) -> _Op:
        """Put a new op at the end, and return it."""
        if op._block is not None or op._erased:
            raise IRError(f"this '{op.name}' is, or was, in a block already; add a clone of it")
        if self._live:
            suggest_names([op], self)
            _note_addition(self._region, partial(_withdraw, op))
            insert([op], self, None)
            trials.note_uses([op])
        else:
            _require_own(self._region)
            link(op, self, None)
        return op

    def __iter__(self) -> Iterator[Operation]:
        op = self._first
        while op is not None:
            yield op
            op = op._next
            while op is not None and op._erased:  # an erased op still points at what followed it
                op = op._next

    def __reversed__(self) -> Iterator[Operation]:
        op = self._last
        while op is not None:
            yield op
            op = op._previous
            while op is not None and op._erased:
                op = op._previous

    def __reduce__(self) -> NoReturn:
        raise TypeError("a block cannot be copied or pickled apart from its function; copy that, or use clone_ops()")

    def __repr__(self) -> str:
        return f"<Block({', '.join(map(str, self.argument_types))})>"


@final
class Region:
    """A list of blocks, of which the first is the entry. It belongs to the op that it is given to."""

    __slots__ = ("_blocks", "_op", "_scope", "_is_shared", "_writer")

    def __init__(self, *blocks: Block) -> None:
        self._blocks = list(blocks)
        self._op: Operation | None = None
        self._scope: names.Scope | None = None
        self._is_shared = False
        self._writer: tuple[Operation, Block | None] | None = None  # an op inside that was seen to write, and where
        for block in blocks:
            if block._region is not None:
                raise IRError("the block is in a region already; clone that region instead")
            block._region = self

    @property
    def blocks(self) -> tuple[Block, ...]:
        return tuple(self._blocks)

    @property
    def block(self) -> Block:
        """The entry block, in a region that is known to have one."""
        if not self._blocks:
            raise IRError("the region is empty, so it has no entry block")
        return self._blocks[0]

    @property
    def is_empty(self) -> bool:
        return not self._blocks

    @property
    def parent(self) -> Operation | None:
        return self._op

    def add(self, block: Block) -> Block:
        """Put a new block at the end, and return it."""
        if block._region is not None:
            raise IRError("the block is in a region already; clone that region instead")
        append_blocks([block], self)
        return block

    def defines(self, value: Value) -> bool:
        """Whether the value is defined in this region, at any depth."""
        block = value.block
        while block is not None and block._region is not self:
            parent = block.parent
            block = None if parent is None else parent._block
        return block is not None

    def __reduce__(self) -> NoReturn:
        raise TypeError("a region cannot be copied or pickled apart from its op; copy that, or use clone_region()")

    def __repr__(self) -> str:
        return f"<Region of {len(self._blocks)} blocks>"


def share(region: Region) -> Region:
    """Mark a region as one that many ops imply. It takes no more ops, keeps no names, and no op can own it."""
    region._is_shared = True
    return region


def _require_own(region: Region | None) -> None:
    if region is not None and region._is_shared:
        raise IRError("many ops share this body, so it cannot change; use clone_region()")


def link(op: Operation, block: Block, before: Operation | None) -> None:
    """Put `op` in the list, before another op or at the end. Uses and names are the caller's to see to."""
    previous = block._last if before is None else before._previous
    op._block, op._previous, op._next = block, previous, before
    op._order = UNNUMBERED
    block._symbols = None
    if previous is None:
        block._first = op
    else:
        previous._next = op
    if before is None:
        block._last = op
    else:
        before._previous = op


def unlink(op: Operation) -> None:
    block, previous, following = op._block, op._previous, op._next
    assert block is not None
    op._block = block._symbols = None
    if previous is None:
        block._first = following
    else:
        previous._next = following
    if following is None:
        block._last = previous
    else:
        following._previous = previous


def register_uses(op: Operation) -> None:
    for position, value in enumerate(op._operands):
        value._uses[op, position] = None
    for region in op._regions:
        for block in region._blocks:
            if not block._live:
                _attach_block(block)


def _attach_block(block: Block) -> None:
    block._live = True
    op = block._first
    while op is not None:
        register_uses(op)
        op = op._next


def _scope(block: Block) -> names.Scope | None:
    region = block._region
    assert region is not None
    return region._scope or names.scope_of(region)


def suggest_names(ops: Iterable[Operation], block: Block) -> None:
    """What may fail in inserting new ops into an attached block. It changes those ops alone."""
    if _scope(block) is not None:
        names.suggest(ops)


def _note_addition(region: Region | None, undo: Callable[[], None]) -> None:
    """Something is about to be added to an attached region. If a trial holds that, `undo` takes it back."""
    if region is not None and (trial := trials.holding(region._op)):
        if scope := names.scope_of(region):
            trial.undo.append(scope.suffix_restorer())
        trial.undo.append(undo)


def _withdraw(op: Operation) -> None:
    erase(op)
    op._erased = False


def insert(
    ops: Iterable[Operation], block: Block, before: Operation | None, heirs: dict[Value, str] | None = None
) -> None:
    """Attach ops to an attached block. New ones have been through `suggest_names`."""
    scope = _scope(block)
    for op in ops:
        link(op, block, before)
        register_uses(op)
        if scope is None:
            names.clear_names([op])
        else:
            scope.claim(op, heirs)


def _is_attached(region: Region) -> bool:
    owner = region._op
    return owner is not None and (owner._is_root or (owner._block is not None and owner._block._live))


def append_blocks(blocks: list[Block], region: Region) -> None:
    """Put new blocks at the end of a region, whole or not at all."""
    _require_own(region)
    position, attached = len(region._blocks), _is_attached(region)
    if attached and names.scope_of(region) is not None:
        region._blocks += blocks  # `argument_names` is given the region, and may look for its entry there
        try:
            names.suggest_in(region, blocks)
        finally:
            del region._blocks[position:]
    if attached:
        _note_addition(region, partial(remove_blocks, blocks))
    insert_blocks(blocks, region, position)
    if attached:
        trials.note_uses(op for block in blocks for op in block)


def insert_blocks(blocks: list[Block], region: Region, position: int) -> None:
    """Add new blocks to a region, and attach them if it is attached. Their names have been suggested."""
    attached = _is_attached(region)
    scope = names.scope_of(region) if attached else None
    region._blocks[position:position] = blocks
    for block in blocks:
        block._region = region
        if attached:
            _attach_block(block)
            if scope is not None:
                scope.claim_block(block, last=False)
            else:
                names.clear_block(block)


def free_name(value: Value) -> None:
    """Take the name from an attached value that is about to go."""
    if value._name is not None and (block := value.block) and (scope := _scope(block)):
        scope.give(value, None)


def take_out(op: Operation) -> None:
    """Unlink an attached op and free its names."""
    assert op._block is not None
    if scope := _scope(op._block):
        scope.release(op)
    unlink(op)


def erase(op: Operation) -> None:
    """Take out an attached op for good, with its uses and all that is inside it."""
    take_out(op)
    for dead in op.walk() if op._regions else (op,):
        for position, value in enumerate(dead._operands):
            del value._uses[dead, position]
        for region in dead._regions:
            for block in region._blocks:
                block._live = False
    op._erased = True


def remove_blocks(dead: Sequence[Block]) -> None:
    """Erase attached blocks of one region that nothing else branches to or uses a value of."""
    for block in dead:
        for value in block._arguments:
            free_name(value)
        for op in block:
            erase(op)
        block._live = False
    if dead and (region := dead[0]._region):
        region._blocks = [block for block in region._blocks if block._live]
