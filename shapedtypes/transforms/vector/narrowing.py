"""What the vector passes share: picking unit dims, casting them away and back, and working under a `vector.mask`.

A *rule* is a function `rule(op, b: Narrower)` that rebuilds one kind of op at a lower rank. It neither chooses which
unit dims are wanted nor knows whether the op is masked, so `patterns_of` can make it a pattern of any pass.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import wraps
from typing import Any, TypeAlias, TypeVar

from ...dialects import vector
from ...dialects.vector.common import shape_of, type_of
from ...ir import Block, Builder, Operation, Region, Value
from ...rewrite import NoMatch, Pattern, Replacement, Rewriter
from ...rewrite.annotations import annotated_classes
from ...types.dims import Scalable, VectorDim, spell_shape
from ...types.interning import Type
from ...types.shaped import VectorType
from .._bodies import uses_itself

Dims: TypeAlias = Sequence[int]
Picker: TypeAlias = Callable[[Sequence[VectorDim]], Dims]
"""Gives the dims of a shape that a pass is after, in order."""
Outcome: TypeAlias = list[Value] | NoMatch
Rule: TypeAlias = Callable[[Any, "Narrower"], Outcome]

_Op = TypeVar("_Op", bound=Operation)
_T = TypeVar("_T")


def unit_dims(shape: Sequence[VectorDim]) -> Dims:
    """The dims of size 1. `[1]` is not among them: it has vscale elements."""
    return [dim for dim, size in enumerate(shape) if size == 1]


def leading_unit_dims(shape: Sequence[VectorDim]) -> Dims:
    """The unit dims that come before all others. The last dim is never a leading one."""
    return range(next((dim for dim, size in enumerate(shape) if size != 1), len(shape) - 1))


def without(items: Iterable[_T], dims: Collection[int]) -> list[_T]:
    """The entries of a list that has one for each dim, less those for `dims`."""
    return [item for dim, item in enumerate(items) if dim not in dims]


def renumbered(named: Iterable[int], dims: Collection[int]) -> list[int]:
    """A list that names dims, after `dims` have gone."""
    return [dim - sum(gone < dim for gone in dims) for dim in named if dim not in dims]


def short_of_all(dims: Dims, shape: Sequence[VectorDim]) -> Dims:
    """`dims`, less the last if they are all that there are."""
    return dims[:-1] if len(dims) == len(shape) else dims


def nothing_to_drop(shape: Sequence[VectorDim]) -> NoMatch:
    if tuple(shape) == (1,):
        return NoMatch("its vector has one dim, which stays; use a scalar for a single element")
    if 1 in shape:
        return NoMatch(f"only leading unit dims are dropped here, and {spell_shape(shape)} has none")
    if Scalable(1) in shape:
        return NoMatch("[1] is not a unit dim: it has vscale elements")
    return NoMatch("its vector has no unit dim")


def narrow_type(type: VectorType, dims: Iterable[int]) -> VectorType:
    return type.builder().drop_dims(*dims).build()


def reshape(b: Builder, value: Value, type: Type) -> Value:
    """The same elements as another type. A scalar and a vector of one element stand for each other."""
    if value.type is type:
        return value
    if isinstance(cast := value.producer, vector.ShapeCastOp) and cast.source.type is type:
        return cast.source  # as a fold would, but a chain of ops then costs half the rewrites
    if not isinstance(type, VectorType):
        return b.add(vector.ExtractOp(value, [0] * len(shape_of(value)))).result
    kind = vector.ShapeCastOp if isinstance(value.type, VectorType) else vector.BroadcastOp
    return b.add(kind(value, type)).result


def narrow(b: Builder, value: Value, dims: Dims) -> Value:
    """A vector without these unit dims. With no dims, it is the value itself, which may then be a scalar."""
    return reshape(b, value, narrow_type(type_of(value), dims)) if dims else value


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

    def dims_to_drop(self, shape: Sequence[VectorDim]) -> Dims:
        """The picked dims, short of all. Raises `NoMatch` if there are none."""
        if not (dims := short_of_all(self.pick(shape), shape)):
            raise nothing_to_drop(shape)
        return dims

    def finish(self, new: Operation) -> list[Value]:
        """Add the op that takes over, and return its results with each vector in its old type.

        If the old op was masked, so is the new one: by the same lanes, which must still be in the same order.
        """
        if (guard := self.guard) is not None:
            assert isinstance(new, vector.MaskableOp)
            new = guard.replace(
                mask=reshape(self, guard.mask, new.mask_type),
                passthru=guard.passthru and reshape(self, guard.passthru, new.result_types[0]),
                body=Region(Block(ops=[new, vector.YieldOp(new.results)])),
                result_types=new.result_types,
            )
        return [self._restored(*pair) for pair in zip(self.add(new).results, self._root.results, strict=True)]

    def _restored(self, new: Value, old: Value) -> Value:
        """`new` in the type of `old`, if that is a vector. It gets the name, which a cast would lose as it cancels."""
        new.name = old.name
        return reshape(self, new, old.type) if isinstance(old.type, VectorType) else new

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


def patterns_of(pick: Picker, *rules: Rule) -> tuple[Pattern[Any], ...]:
    """A pattern for each rule, and one that applies them to the op inside a `vector.mask`. Earlier rules go first."""
    roots = {rule: annotated_classes(rule, 0, {}) for rule in rules}

    def bound(rule: Rule) -> Pattern[Any]:
        return Pattern(wraps(rule)(lambda op, b: Narrower(pick, op).run(rule, op, b)), roots[rule], 1)

    def narrow_masked_op(op: vector.MaskOp, b: Rewriter) -> Replacement:
        """Rewrite the op inside. The casts go around the `vector.mask`, whose region holds one op."""
        reasons = []
        for rule, classes in roots.items():
            if (inner := op.masked) is not None and isinstance(inner, classes):
                if not isinstance(replacement := Narrower(pick, op).run(rule, inner, b), NoMatch):
                    return replacement
                reasons.append(replacement.reason)
        return NoMatch("; ".join(dict.fromkeys(reasons)) or "no pattern lowers the rank of the op inside it")

    has_maskable = any(issubclass(cls, vector.MaskableOp) for classes in roots.values() for cls in classes)
    return *map(bound, roots), *[Pattern(narrow_masked_op, (vector.MaskOp,), 1)] * has_maskable
