"""The greedy driver: it applies folds and patterns until none applies, and erases the ops that die on the way."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain

from ..dialects._edges import CarriesValues
from ..dialects._storage import MemorySpaces, may_become_constant
from ..ir import editing
from ..ir.blocks import Block
from ..ir.caching import remembering
from ..ir.editing import check_use, is_dead, refusal, users_of
from ..ir.operation import Folded, Operation
from ..ir.traits import COMMUTATIVE, CONSTANT, PURE, SEALED, TERMINATOR
from ..ir.trials import Trial, require_free
from ..ir.values import Value
from ..types.interning import Attribute
from .changes import announce, announce_patterns
from .constants import ConstantPool, accepted
from .legalizing import legalize, valid_if_stopped
from .patterns import NoMatch, Pattern, PatternIndex, Rewriter


def apply_patterns(
    root: Operation, patterns: Iterable[Pattern] = (), *, fold: bool = True, max_depth: int | None = None
) -> bool:
    """Rewrite the ops inside `root`, to a fixed point. Returns whether anything changed.

    Dead ops are erased. With `fold`, each op's `fold` comes before its patterns, a commutative op's constant moves
    to the right, and one copy of each constant is kept at the entry of its function.

    An op, its replacement, the replacement of that, and so on, may follow each other `max_depth` times: by default
    1000, and once more for each op there is; a replacement counts once more for each 100 ops that it adds.
    Past that, a `RewriteError` names the patterns that go in circles.
    """
    require_free("apply_patterns", root)
    patterns = list(patterns)
    with valid_if_stopped(root), remembering():
        with Trial(root) as trial:
            changed = _Driver(root, patterns, fold, max_depth, trial).run()
        announce_patterns(patterns)
        if changed:
            legalize(root)
    return changed


def rewritable_ops(ops: Iterable[Operation]) -> list[Operation]:
    """These ops and those inside them, in the order of the text, but for what is inside a sealed op."""
    found, pending = [], list(ops)[::-1]
    while pending:
        op = pending.pop()
        found.append(op)
        if op.regions and SEALED not in op.traits:
            pending += [inner for region in op.regions for block in region.blocks for inner in block][::-1]
    return found


class _Driver:
    def __init__(
        self, root: Operation, patterns: Iterable[Pattern], fold: bool, max_depth: int | None, trial: Trial
    ) -> None:
        self.trial = trial
        self.root, self.patterns, self.folds = root, PatternIndex(patterns), fold
        self.constants, self.spaces = ConstantPool(root), MemorySpaces()
        # The worklist is a dict used as a stack, so that it holds an op once and can lose any op in O(1).
        self.worklist = dict.fromkeys(reversed(rewritable_ops([root])[1:]))
        self.scope = set(self.worklist)
        # The op around a changed block waits until the worklist is empty, as a look at it may cost as much as its size.
        # So does an op with many results, such as a loop, when one of them loses a use.
        self.touched: dict[Block | Operation | None, None] = {}
        self.max_depth = 1000 + len(self.worklist) if max_depth is None else max_depth
        self.lineage: dict[Operation, tuple[int, tuple[str, ...]]] = {}  # the depth, and the last few authors
        self.changed = False

    def run(self) -> bool:
        while self.worklist:
            self.drain()
            while self.touched:
                place, _ = self.touched.popitem()
                self.visit(place.parent if isinstance(place, Block) else place)
        return self.changed

    def drain(self) -> None:
        worklist, patterns, b, trial = self.worklist, self.patterns, Rewriter(), self.trial
        while worklist:
            op, _ = worklist.popitem()
            if is_dead(op):
                self.forward("dead code removal", op, (), checked=True)
            elif not (self.folds and self.fold(op)):
                for pattern in patterns[type(op)]:
                    if b._ops or b._merged or b._detour:
                        b = Rewriter()
                    replacement = pattern._attempt(op, b)
                    if not isinstance(replacement, NoMatch):
                        self.rewrite(f"pattern '{pattern.name}'", op, b, replacement)
                        break
                    if trial.undo:
                        trial.take_back()

    def conclude(self, author: str, op: Operation) -> None:
        """A change is made, so the names that its author set stay, whatever an observer does. So do the observer's."""
        self.changed = True
        self.trial.keep()
        announce(author, op)
        self.trial.keep()

    def visit(self, op: Operation | None) -> None:
        """Look at an op again. One inside a sealed op stands for that op."""
        while op is not None and op not in self.scope:
            op = op.parent
        if op is not None:
            self.worklist[op] = None

    def descend(self, author: str, op: Operation) -> tuple[int, tuple[str, ...]]:
        depth, authors = self.lineage.get(op, (0, ()))
        if depth >= self.max_depth:
            culprits = " and ".join(dict.fromkeys(authors or [author]))
            raise refusal(culprits, op, f"rewrote this '{op.name}' over and over, to a depth of {depth}")
        return depth + 1, (*authors[-7:], author)

    def forward(self, author: str, op: Operation, values: Sequence[Value], *, checked: bool) -> None:
        """Replace an op with values that exist. A dead op, or constants from the pool, need no more checks."""
        users = users_of(op) if values else ()
        if PURE not in op.traits:  # its effect may have been all that kept the op around it alive
            self.touched[op.block] = None
        if checked:
            editing.erase(op, values)
        else:
            editing.replace(author, op, (), values)
        self.retire(author, op, users, values)
        for value in values:
            if value.producer is None:
                self.bypass(value)

    def bypass(self, argument: Value) -> None:
        """If a loop now just hands this argument on, let its users have the value from outside.

        What then folds may settle the next argument, and rebuilding the loop for each would take quadratic time.
        """
        loop = argument.block and argument.block.parent
        outside = loop.unchanging_value(argument) if isinstance(loop, CarriesValues) and loop in self.scope else None
        if outside is not None and self.folds:
            for user in argument.users:
                if user in self.scope and TERMINATOR not in user.traits:
                    self.rewire("an unchanging value", user, [outside if v is argument else v for v in user.operands])

    def rewrite(self, author: str, op: Operation, b: Rewriter, replacement: object) -> None:
        depth, authors = self.descend(author, op)
        users = users_of(op)
        if PURE not in op.traits:
            self.touched[op.block] = None
        values = b._commit(author, op, replacement)
        added = rewritable_ops(chain(b._ops, *b._detour))
        depth += len(added) // 100  # or a circle that copies a whole function would take quadratic time to be stopped
        self.scope.update(added)
        self.retire(author, op, users, values or ())
        for new in reversed(added):  # on top, and in their order
            self.lineage[new] = depth, authors
            self.worklist.pop(new, None)
            self.worklist[new] = None

    def retire(self, author: str, op: Operation, users: Sequence[Operation], heirs: Sequence[Value]) -> None:
        """Forget an op that is gone with those that were inside it, and visit what that touches."""
        gone = [op]
        for region in op.regions:
            gone += [inner for block in region.blocks for top in block for inner in top.walk()]
        for dead in gone:
            self.scope.discard(dead)
            self.worklist.pop(dead, None)
            self.lineage.pop(dead, None)
            if CONSTANT in dead.traits:
                self.constants.forget(dead)
        for user in users:
            if TERMINATOR in user.traits:  # what a region yields is a matter for the op that holds it
                self.touched[user.block] = None
            self.visit(user)
        for dead in gone:
            if operands := dead.operands:
                self.release(operands)
        if heirs:
            self.release(heirs)
        self.conclude(author, op)

    def release(self, values: Sequence[Value]) -> None:
        """These values lost a use. A producer with one left may now merge into its user, and with none is dead."""
        for value in values:
            if value.use_count < 2:
                owner = value.producer or (value.block and value.block.parent)
                if owner in self.scope:
                    for user, _ in value.uses:
                        self.visit(user)
                    if value.producer is None:
                        self.touched[value.block] = None
                    elif len(value.producer.results) > 1:
                        self.touched[value.producer] = None
                    else:
                        self.worklist[value.producer] = None

    def fold(self, op: Operation) -> bool:
        if CONSTANT in op.traits:
            kept = self.constants.settle(op)
            if kept is not op:
                self.forward("constant sharing", op, kept.results, checked=True)
            return kept is not op
        folded = op.fold()
        if folded is None and COMMUTATIVE in op.traits and len(op.operands) == 2:
            left, right = op.operands
            if left.constant is not None and right.constant is None:
                return self.rewire(f"the fold of '{op.name}'", op, (right, left))
        if folded is not None and self.apply_fold(f"the fold of '{op.name}'", op, folded):
            return True
        if self.trial.undo:
            self.trial.take_back()
        return False

    def rewire(self, author: str, op: Operation, operands: Sequence[Value]) -> bool:
        self.lineage[op], before = self.descend(author, op), op.operands
        editing.rewire(op, operands)
        for user in users_of(op):
            self.visit(user)
        self.release(before)
        self.visit(op)
        self.conclude(author, op)
        return True

    def keeps_storage(self, part: Value | Attribute, result: Value) -> bool:
        """A fold speaks only of elements. The op stays if it is what puts them in a memory space or a format."""
        return not self.spaces.differ(result, part) if isinstance(part, Value) else may_become_constant(result)

    def apply_fold(self, author: str, op: Operation, folded: Folded) -> bool:
        if isinstance(folded, Operation):
            if any(value.producer is op for value in folded.operands):  # a cycle, as dead code may have
                return False
            if _differs_only_in_operands(op, folded):
                for value in folded.operands:
                    if value not in op.operands:
                        check_use(author, op, value, (op,))
                return folded.operands != op.operands and self.rewire(author, op, folded.operands)
            skipped = {value.producer: None for value in op.operands if value not in folded.operands}
            absorbed = [other for other in skipped if other is not None and CONSTANT not in other.traits]
            if absorbed and folded.block is None:
                folded.located_like(op, *absorbed)
            self.rewrite(author, op, Rewriter(), folded)
            return True
        parts = (folded,) if isinstance(folded, (Value, Attribute)) else folded
        if len(parts) != len(op.results):
            raise refusal(author, op, f"gives {len(parts)} values for {len(op.results)} results")
        for part, result in zip(parts, op.results, strict=True):
            if isinstance(part, Value) and part.producer is op:
                return False
            found = getattr(part, "type", None) or result.type
            if found is not result.type:
                raise refusal(author, op, f"replaces this '{op.name}' with {found}, but its users need {result.type}")
        if not all(map(self.keeps_storage, parts, op.results)):
            return False
        if len(parts) > 1:  # no constant is made for one result, only for another to be refused
            for part, result in zip(parts, op.results, strict=True):
                if isinstance(part, Value):
                    check_use(author, op, part, result.users)
                else:
                    accepted(part)
        values, pooled = [], True
        for part, result in zip(parts, op.results, strict=True):
            if isinstance(part, Value):
                values.append(part)
                pooled = False
            else:
                constant = self.constants.materialize(part, result)
                self.scope.add(constant)
                values.append(constant.results[0])
        self.forward(author, op, values, checked=pooled)
        return True


def _differs_only_in_operands(op: Operation, other: Operation) -> bool:
    return (
        type(op) is type(other)
        and not op.regions
        and (op.segment_sizes, len(op.operands), op.successors)
        == (other.segment_sizes, len(other.operands), other.successors)
        and (op.properties, op.attributes, op.result_types) == (other.properties, other.attributes, other.result_types)
    )
