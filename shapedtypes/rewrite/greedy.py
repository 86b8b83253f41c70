"""The greedy driver: it applies folds and patterns until none applies, and erases the ops that die on the way."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..ir.operation import Folded, Operation
from ..ir.traits import COMMUTATIVE, CONSTANT, SEALED, TERMINATOR, Effect
from ..ir.values import Value
from ..types.interning import Attribute
from .commit import announce, merged_location, refusal, rewire
from .constants import ConstantPool
from .patterns import NoMatch, Pattern, PatternIndex, Rewriter


def apply_patterns(
    root: Operation, patterns: Iterable[Pattern[Any]] = (), *, fold: bool = True, max_depth: int | None = None
) -> bool:
    """Rewrite the ops inside `root`, to a fixed point. Returns whether anything changed.

    Dead ops are erased. With `fold`, each op's `fold` comes before its patterns, a commutative op's constant moves
    to the right, and one copy of each constant is kept at the entry of its function.

    An op, its replacement, the replacement of that, and so on, may follow each other `max_depth` times: by default
    1000, and once more for each op there is. Past that, a `RewriteError` names the patterns that go in circles.
    """
    return _Driver(root, patterns, fold, max_depth).run()


def is_dead(op: Operation) -> bool:
    """Whether nothing would miss the op: its results are unused, and it changes nothing that can be seen."""
    for value in op._results:
        if value._uses:
            return False
    return TERMINATOR not in op.traits and op.effect() is not Effect.WRITE


def rewritable_ops(ops: Iterable[Operation]) -> Iterator[Operation]:
    """These ops and those inside them, in the order of the text, but for what is inside a sealed op."""
    for op in ops:
        yield op
        if op._regions and SEALED not in op.traits:
            for region in op._regions:
                for block in region._blocks:
                    yield from rewritable_ops(block)


class _Driver:
    def __init__(self, root: Operation, patterns: Iterable[Pattern[Any]], fold: bool, max_depth: int | None) -> None:
        self.root, self.patterns, self.folds = root, PatternIndex(patterns), fold
        self.constants = ConstantPool(root)
        # The worklist is a dict used as a stack, so that it holds an op once and can lose any op in O(1).
        self.worklist = dict.fromkeys(reversed(list(rewritable_ops([root]))[1:]))
        self.scope = set(self.worklist)
        self.max_depth = 1000 + len(self.worklist) if max_depth is None else max_depth
        self.lineage: dict[Operation, tuple[int, tuple[str, ...]]] = {}  # the depth, and the last few authors
        self.changed = False

    def run(self) -> bool:
        worklist = self.worklist
        while worklist:
            op, _ = worklist.popitem()
            if is_dead(op):
                self.replace("dead code removal", op, Rewriter(), None)
            elif not (self.folds and self.fold(op)):
                for pattern in self.patterns[type(op)]:
                    replacement = pattern._attempt(op, b := Rewriter())
                    if not isinstance(replacement, NoMatch):
                        self.replace(f"pattern '{pattern.name}'", op, b, replacement)
                        break
        return self.changed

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
            raise refusal(culprits, op, f"rewrote this '{op.name}' {depth} times over and did not come to an end")
        return depth + 1, (*authors[-7:], author)

    def replace(self, author: str, op: Operation, b: Rewriter, replacement: object) -> None:
        lineage = self.descend(author, op) if replacement is not None else (0, ())
        gone = list(op.walk()) if op._regions else [op]
        users = [user for value in op._results for user, _ in value._uses]
        parent, had_effects = op.parent, op._effect is Effect.WRITE
        values = b._commit(author, op, replacement)
        for dead in gone:
            self.scope.discard(dead)
            self.worklist.pop(dead, None)
            self.lineage.pop(dead, None)
            self.constants.forget(dead)
        if had_effects:  # it may have been all that kept its parent alive
            self.visit(parent)
        for user in users:
            if user.is_terminator:  # what a region yields is a matter for the op that holds it
                self.visit(user.parent)
            self.visit(user)
        for dead in gone:
            self.release(dead._operands)
        self.release(values or ())
        if b._ops or b._detour:
            added = list(rewritable_ops([*b._ops, *[new for block in b._detour for new in block]]))
            self.scope.update(added)
            for new in reversed(added):
                self.lineage[new] = lineage
                self.worklist[new] = None
        self.changed = True
        announce(author, op)

    def release(self, values: Sequence[Value]) -> None:
        """These values lost a use. A producer with one left may now merge into its user, and with none is dead."""
        for value in values:
            if len(value._uses) < 2:
                owner = value._op if value._block is None else value._block.parent
                if owner in self.scope:
                    for user, _ in value._uses:
                        self.visit(user)
                    self.visit(owner)

    def fold(self, op: Operation) -> bool:
        if CONSTANT in op.traits:
            if (kept := self.constants.settle(op)) is not op:
                self.replace("constant sharing", op, Rewriter(), kept._results)
            return kept is not op
        folded = op.fold()
        if folded is None and COMMUTATIVE in op.traits and len(op._operands) == 2:
            left, right = op._operands
            if left.constant is not None and right.constant is None:
                return self.rewire(f"the fold of '{op.name}'", op, (right, left))
        return folded is not None and self.apply_fold(f"the fold of '{op.name}'", op, folded)

    def rewire(self, author: str, op: Operation, operands: Sequence[Value]) -> bool:
        self.lineage[op], before = self.descend(author, op), op._operands
        rewire(op, operands)
        for value in op._results:
            for user, _ in value._uses:
                self.visit(user)
        self.release(before)
        self.visit(op)
        self.changed = True
        announce(author, op)
        return True

    def apply_fold(self, author: str, op: Operation, folded: Folded) -> bool:
        b = Rewriter()
        if isinstance(folded, Operation):
            if any(value._op is op for value in folded._operands):  # a cycle, as dead code may have
                return False
            if _differs_only_in_operands(op, folded):
                return folded._operands != op._operands and self.rewire(author, op, folded._operands)
            skipped = {value._op: None for value in op._operands if value not in folded._operands}
            if absorbed := [other for other in skipped if other is not None and CONSTANT not in other.traits]:
                folded._location, folded._origin = merged_location([op, *absorbed]), op._origin
            self.replace(author, op, b, folded)
            return True
        parts = (folded,) if isinstance(folded, Value | Attribute) else folded
        if len(parts) != len(op._results):
            raise refusal(author, op, f"gives {len(parts)} values for {len(op._results)} results")
        if any(isinstance(part, Value) and part._op is op for part in parts):
            return False
        for part, result in zip(parts, op._results, strict=True):
            if (found := getattr(part, "type", None) or result._type) is not result._type:
                raise refusal(author, op, f"replaces this '{op.name}' with {found}, but its users need {result._type}")
        values = [
            part if isinstance(part, Value) else self.constants.materialize(part, result)
            for part, result in zip(parts, op._results, strict=True)
        ]
        self.scope.update(
            [value._op for value, part in zip(values, parts, strict=True) if value._op and value is not part]
        )
        self.replace(author, op, b, values)
        return True


def _differs_only_in_operands(op: Operation, other: Operation) -> bool:
    return (
        type(op) is type(other)
        and not op._regions
        and (op._segments, len(op._operands), op._successors)
        == (other._segments, len(other._operands), other._successors)
        and (op._properties, op._attributes, op.result_types)
        == (other._properties, other._attributes, other.result_types)
    )
