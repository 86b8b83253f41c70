"""The one place where attached IR changes, apart from appending to a block and naming a value.

Every check comes before the first change, so a refused edit leaves the IR as it was, and the IR is whole again after
each. `author` is who an error blames.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain
from operator import attrgetter

from . import blocks
from .blocks import Block, Region
from .dominance import dominator_tree
from .errors import RewriteError
from .locations import merged_location
from .operation import Operation
from .order import precedes
from .schema import spell_types
from .traits import GRAPH_REGIONS, ISOLATED, TERMINATOR, Effect
from .trials import require_free
from .unregistered import UnregisteredOp
from .values import Value

_type_of = attrgetter("_type")


def refusal(author: str, op: Operation, problem: str) -> RewriteError:
    return RewriteError.at(op, f"{author} {problem}")


def is_dead(op: Operation) -> bool:
    """Whether nothing would miss the op: its results are unused, and it changes nothing that can be seen."""
    for value in op._results:
        if value._uses:
            return False
    return TERMINATOR not in op.traits and op.effect() is not Effect.WRITE


def users_of(op: Operation) -> list[Operation]:
    """The op of each use of its results."""
    return [user for value in op._results for user, _ in value._uses]


def replace(
    author: str,
    op: Operation,
    new_ops: Sequence[Operation],
    values: Sequence[Value] | None,
    merged: Sequence[Operation] = (),
    detour: Sequence[Block] = (),
) -> None:
    """Put `new_ops` in the place of `op`, and give its uses to `values`. With None for those, it must have no uses.

    New ops without a location take that of `op`, fused with those of `merged`. With a `detour`, the new ops end the
    block; these blocks follow it, and the ops that came after `op` move to the last of them.
    """
    block = op._block
    if block is None or not block._live:
        raise refusal(author, op, f"cannot change a '{op.name}' that is not inside a function or module")
    _check_types(author, op, values)
    fresh = _check_visibility(author, op, new_ops, values or (), detour)
    heirs: dict[Value, str] = {}
    if fresh:
        location = merged_location([part.location for part in (op, *merged)]) if merged else op._location
        for new in fresh:
            if new._location is None and new._origin is None:
                new._location, new._origin = location, op._origin
        for old, value in zip(op._results, values or (), strict=False):
            if old._name and value._name in (None, old._name) and value._op in fresh and value._op._block is None:
                value._name = heirs[value] = old._name
        blocks.suggest_names(chain(new_ops, *detour), block)
    following = op._next
    blocks.erase(op)
    if new_ops:
        blocks.insert(new_ops, block, following, heirs)
    if detour:
        _split(block, following, detour)
    for old, value in zip(op._results, values or (), strict=False):
        _hand_over(old, value)


def merge(author: str, op: Operation, kept: Operation) -> None:
    """Replace an op with an equal one, whose location then includes that of the op."""
    require_free(author, op)
    replace(author, op, (), kept._results)
    kept._location = merged_location([kept.location, op.location])


def erase(op: Operation, values: Sequence[Value] = ()) -> None:
    """`replace` without its checks: for a dead op, or for values that have its result types and dominate it."""
    blocks.erase(op)
    for position, value in enumerate(values):
        _hand_over(op._results[position], value)


def _hand_over(old: Value, new: Value) -> None:
    for user, position in old._uses:
        user._operands[position] = new
        user.operands_changed()
    new._uses.update(old._uses)
    old._uses.clear()


def _check_types(author: str, op: Operation, values: Sequence[Value] | None) -> None:
    if values is None:
        for value in op._results:
            if user := next((user for user, _ in value._uses if user is not op), None):
                raise refusal(author, op, f"cannot delete this '{op.name}': a '{user.name}' still uses its result")
    elif list(map(_type_of, values)) != list(map(_type_of, op._results)):
        found, wanted = spell_types([value._type for value in values]), spell_types(op.result_types)
        raise refusal(author, op, f"replaces this '{op.name}' with {found}, but its users need {wanted}")


def _check_visibility(
    author: str, op: Operation, new_ops: Sequence[Operation], values: Sequence[Value], detour: Sequence[Block]
) -> dict[Operation, None]:
    """Returns the new ops with all that are inside them."""
    fresh: dict[Operation, None] = {}
    defined = {value for block in detour for value in block._arguments} if detour else set()
    operands: list[Value] = []
    early: list[Value] = []
    for top in chain(new_ops, *detour):
        if top in fresh or top._erased or (top._block is not None and top._block not in detour):
            raise refusal(author, op, f"adds a '{top.name}' that is already placed; add a new op or a clone")
        for new in top.walk() if top._regions else (top,):
            fresh[new] = None
            defined.update(new._results)
            operands += new._operands
            if new is top and not detour:
                early += [value for value in new._operands if value not in defined]
            for region in new._regions:
                for block in region._blocks:
                    defined.update(block._arguments)
    if not defined.isdisjoint(early):
        raise refusal(author, op, "adds an op before the one that makes its operand")
    for value in operands:
        if value not in defined:
            check_use(author, op, value, (op,))
    for old, heir in zip(op._results, values, strict=False):
        if heir not in defined:
            check_use(author, op, heir, (user for user, _ in old._uses))
    return fresh


def check_use(author: str, op: Operation, value: Value, users: Iterable[Operation]) -> None:
    """Check a value that is there already, and that `users` will use once `op` is replaced."""
    maker = value._op
    home = value._block if maker is None else maker._block
    if maker is op:
        raise refusal(author, op, f"replaces this '{op.name}' with something that uses its own result")
    if home is None or not home._live:
        what = f"the result of a '{maker.name}'" if maker else "an argument of a block"
        raise refusal(author, op, f"uses {what} that was never added, or is erased")
    place = op if home is op._block else _ancestor_in(home._region, op)
    if place is None:
        raise refusal(author, op, f"uses a value from inside a region, which this '{op.name}' cannot see")
    if maker is not None and place._block is home and not precedes(maker, place):
        places = [_ancestor_in(home._region, user) for user in users]
        if any(at and at._block is home and not precedes(maker, at) for at in places) and _is_ordered(home):
            raise refusal(author, op, f"uses the result of a '{maker.name}' before that is defined")


def _ancestor_in(region: Region | None, op: Operation) -> Operation | None:
    """The op, or the one around it, that stands in this region. None if there is none, or an isolated op is between."""
    while op._block is not None and op._block._region is not region:
        parent = op.parent
        if parent is None or ISOLATED in parent.traits:
            return None
        op = parent
    return op if op._block is not None else None


def _is_ordered(block: Block) -> bool:
    """Whether definitions must come before uses, as they need not in a graph region or an unreachable block."""
    region, owner = block._region, block.parent
    assert region is not None and owner is not None
    if len(region._blocks) > 1:
        return block in dominator_tree(region)
    return GRAPH_REGIONS not in owner.traits and not isinstance(owner, UnregisteredOp)


def _split(block: Block, first_moved: Operation | None, detour: Sequence[Block]) -> None:
    region = block._region
    assert region is not None
    blocks.insert_blocks(list(detour), region, region._blocks.index(block) + 1)
    _move_tail(first_moved, detour[-1])


def _move_tail(op: Operation | None, target: Block) -> None:
    """Move an op and all that follow it to the end of another block of their region."""
    while op is not None:
        following = op._next
        blocks.unlink(op)
        blocks.link(op, target, None)
        op = following


def absorb_successor(branch: Operation) -> None:
    """Replace a branch with the ops of its target, to which nothing else leads. That is left for `erase_blocks`."""
    block, (target,) = branch._block, branch._successors
    assert block is not None
    require_free("block merging", branch)
    for argument, value in zip(target._arguments, branch._operands, strict=True):
        _hand_over(argument, value)
    blocks.erase(branch)
    _move_tail(target._first, block)


def rewire(op: Operation, operands: Sequence[Value]) -> None:
    """Give an op other operands, as many as it had."""
    for position, old in enumerate(op._operands):
        del old._uses[op, position]
    op._operands = list(operands)
    op.operands_changed()
    for position, new in enumerate(operands):
        new._uses[op, position] = None


def move_to_front(op: Operation, block: Block) -> None:
    """Move an op that has no operands to the start of a block around it."""
    blocks.take_out(op)
    blocks.insert([op], block, block._first)


def insert_at_front(op: Operation, block: Block, replaced: Value) -> None:
    """Start a block with a new op that has no operands. Its result takes the name of a value that is about to go."""
    op._results[0]._name = replaced._name
    blocks.suggest_names([op], block)
    blocks.free_name(replaced)
    blocks.insert([op], block, block._first)


def erase_blocks(dead: Sequence[Block]) -> None:
    """Remove blocks of one region that nothing else branches to or uses a value of."""
    if dead:
        require_free("the removal of blocks", dead[0].parent)
        blocks.remove_blocks(dead)
