"""What the vector passes share: a choice of unit dims, and working under a `vector.mask`.

A *rule* is a function `rule(op, b: Narrower)` that rebuilds one kind of op at a lower rank. It neither chooses which
unit dims are wanted nor knows whether the op is masked, so `patterns_of` can make it a pattern of any pass.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, TypeAlias, TypeVar

from ...dialects import vector
from ...ir import Block, Operation, Region, Trait, Value
from ...ir.nesting import uses_itself
from ...rewrite import NoMatch, Pattern, Replacement, Rewriter, pattern
from ...rewrite.annotations import annotated_classes
from ...types.dims import Scalable, VectorDim, spell_shape
from ...types.drops import Drop
from ...types.shaped import VectorType
from ..dropping import Picker, recast

Outcome: TypeAlias = list[Value] | NoMatch
Rule: TypeAlias = Callable[[Any, "Narrower"], Outcome]

_Op = TypeVar("_Op", bound=Operation)


def nothing_to_drop(shape: Sequence[VectorDim]) -> NoMatch:
    if tuple(shape) == (1,):
        return NoMatch("its vector has one dim, which stays; use a scalar for a single element")
    if 1 in shape:
        return NoMatch(f"only leading unit dims are dropped here, and {spell_shape(shape)} has none")
    if Scalable(1) in shape:
        return NoMatch("[1] is not a unit dim: it has vscale elements")
    return NoMatch("its vector has no unit dim")


class Narrower:
    """The builder that a rule is given. It knows which dims the pass picks, and the `vector.mask` around the op."""

    def __init__(self, pick: Picker, root: Operation) -> None:
        self.pick = pick
        self.guard = root if isinstance(root, vector.MaskOp) else None
        self._root = root
        self._ops: list[Operation] = []

    def add(self, op: _Op, /) -> _Op:
        self._ops.append(op)
        return op

    def picked(self, shape: Sequence[VectorDim]) -> Drop:
        """The dims that the pass picks, short of all."""
        return self.pick(shape).sparing_one_of(range(len(shape)))

    def dims_to_drop(self, shape: Sequence[VectorDim]) -> Drop:
        """The same. Raises `NoMatch` if there are none."""
        if not (drop := self.picked(shape)):
            raise nothing_to_drop(shape)
        return drop

    def finish(self, new: Operation) -> list[Value]:
        """Add the op that takes over, and return its results with each vector in its old type.

        If the old op was masked, so is the new one: by the same lanes, which must still be in the same order.
        """
        if (guard := self.guard) is not None:
            assert isinstance(new, vector.MaskableOp)
            new = guard.replace(
                mask=recast(self, guard.mask, new.mask_type),
                passthru=guard.passthru and recast(self, guard.passthru, new.result_types[0]),
                body=Region(Block(ops=[new, vector.YieldOp(new.results)])),
                result_types=new.result_types,
            )
        results = []
        for value, old in zip(self.add(new).results, self._root.results, strict=True):
            value.name = old.name  # which a cast would lose as it cancels
            results.append(recast(self, value, old.type) if isinstance(old.type, VectorType) else value)
        return results

    def run(self, rule: Rule, op: Operation, b: Rewriter) -> Replacement:
        """Try a rule. Its ops reach `b` only if it matches, so another can be tried after it."""
        try:
            replacement = rule(op, self)
        except NoMatch as no_match:
            return no_match
        if isinstance(replacement, NoMatch):
            return replacement
        if uses_itself(self._root):
            return NoMatch("it uses its own result")
        for new in self._ops:
            b.add(new)
        for value, old in zip(replacement, self._root.results, strict=True):
            if old.name and not value.name and value.producer:  # else it would claim the old name too
                value.name = next(iter(value.producer.result_names())) or "cast"
        return replacement


def pattern_of(pick: Picker, rule: Rule, *traits: Trait) -> Pattern:
    """A rule as a pattern for the ops of its annotation that have these traits."""
    function = wraps(rule)(lambda op, b: Narrower(pick, op).run(rule, op, b))
    return Pattern(function, annotated_classes(rule, 0, {}), traits=traits)


def patterns_of(pick: Picker, *rules: Rule) -> tuple[Pattern, ...]:
    """A pattern for each rule, and one that applies them to the op inside a `vector.mask`. Earlier rules go first."""
    patterns = {rule: pattern_of(pick, rule) for rule in rules}

    @pattern
    def narrow_masked_op(op: vector.MaskOp, b: Rewriter) -> Replacement:
        """Rewrite the op inside. The casts go around the `vector.mask`, whose region holds one op."""
        reasons = []
        for rule, plain in patterns.items():
            if op.masked is not None and plain.is_for(type(op.masked)):
                replacement = Narrower(pick, op).run(rule, op.masked, b)
                if not isinstance(replacement, NoMatch):
                    return replacement
                reasons.append(replacement.reason)
        return NoMatch("; ".join(dict.fromkeys(reasons)) or "no pattern lowers the rank of the op inside it")

    if any(issubclass(root, vector.MaskableOp) for plain in patterns.values() for root in plain.roots):
        return *patterns.values(), narrow_masked_op
    return tuple(patterns.values())
