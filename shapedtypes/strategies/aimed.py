"""`programs_for`: programs on which a pattern applies."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial

from hypothesis import strategies as st
from hypothesis.errors import InvalidArgument, Unsatisfiable

from ..dialects import linalg, memref, tensor, vector
from ..dialects.builtin import ModuleOp
from ..ir import Block, Operation, Region
from ..ir.diagnostics import silenced
from ..rewrite import NoMatch, Pattern, Replacement, Rewriter, apply_patterns, explain
from ..rewrite.changes import unobserved
from ..rewrite.greedy import rewritable_ops
from .convolutions import CONVOLUTIONS, Convolutions
from .dice import Dice, DrawnDice
from .keywords import Maker
from .mixed import Mixed
from .programs import module_of
from .search import Search
from .slices import RESHAPE_STEPS, SLICE_STEPS, Views
from .structured import STRUCTURED, Structured
from .transfers import ACCESSES, Transfers
from .vectors import Contractions

_SIZES = 1, 2, 3, 1, 4, 2, 3
_LARGE_SIZES = 1, 2, 3, 1, 4, 6, 8, 16
_SLICES = tensor.ExtractSliceOp, tensor.InsertSliceOp, tensor.PadOp, tensor.CastOp, memref.SubViewOp, memref.CastOp
_RESHAPES = tensor.CollapseShapeOp, tensor.ExpandShapeOp, memref.CollapseShapeOp, memref.ExpandShapeOp
_NO_OP = "the program has no op that it is for"
_MOST_REASONS = 12


def programs_for(pattern: Pattern) -> st.SearchStrategy[ModuleOp]:
    """Programs of the ops in a pattern's annotation, on each of which it applies. All that it leaves open is varied.

    A seeded search for such programs runs once, before the first draw. If it finds none, the test fails with
    `Unsatisfiable`, which lists the pattern's reasons. A pattern that raises counts as applying, so the test sees it.
    """
    if not isinstance(pattern, Pattern):
        raise InvalidArgument(f"programs_for takes one function that is decorated with @pattern, not {pattern!r}")
    return st.deferred(lambda: _aimed_at(pattern))


def _aimed_at(pattern: Pattern) -> st.SearchStrategy[ModuleOp]:
    """Small programs made for its ops come first, then such with larger dims, and last programs of any ops."""
    makers, reasons = _makers(pattern), Counter[str]()
    own = partial(_any_of, makers)
    stages: list[tuple[Maker, Sequence[int], int]] = [(own, _SIZES, 2000), (own, _LARGE_SIZES, 600)] if makers else []
    stages.append((Mixed(), _SIZES, 600 if makers else 1500))
    for maker, sizes, tries in stages:
        search = Search(maker, sizes, partial(_reasons_against, pattern))
        if search.run(tries):
            return _programs(search)
        reasons += search.reasons
    raise Unsatisfiable(_failure(pattern, reasons))


@st.composite
def _programs(draw: st.DrawFn, search: Search) -> ModuleOp:
    return module_of(*search.draw(DrawnDice(draw)))


def _any_of(makers: Sequence[Maker], dice: Dice) -> Sequence[Operation]:
    return dice.pick(makers)(dice)


def _makers(pattern: Pattern) -> list[Maker]:
    def among(kinds: Iterable[type[Operation]]) -> tuple[type[Operation], ...]:
        return tuple(filter(pattern.is_for, kinds))

    makers: list[Maker] = []
    if structured := among(STRUCTURED):
        makers += [Structured(op=structured, is_surrounded=True)] * 3
    if convolutions := among(CONVOLUTIONS):
        makers += [Convolutions(op=convolutions, is_surrounded=True)] * 3
    if pattern.is_for(linalg.GenericOp):
        makers.append(Convolutions(op=linalg.GenericOp, is_surrounded=True))
    if pattern.is_for(vector.MaskOp):
        makers += [Transfers(op=vector.MaskOp), Contractions(masked=True)]
    if accesses := among(ACCESSES):
        makers.append(Transfers(op=accesses))
    if pattern.is_for(vector.ContractionOp):
        makers.append(Contractions(masked=False))
    if among(_SLICES):
        makers.append(Views(SLICE_STEPS, max_ops=3))
    if among(_RESHAPES):
        makers.append(Views(RESHAPE_STEPS, max_ops=3))
    return makers


class _Applied(Exception):
    """Stops the driver at the first op that the pattern would rewrite."""


def _reasons_against(pattern: Pattern, functions: Sequence[Operation]) -> list[str]:
    """There are none if it applies both to the program as it is and under the driver, whose folds come first."""
    module = ModuleOp(Region(Block(ops=functions)))
    reasons = []
    for op in rewritable_ops(functions):
        if pattern.is_for(type(op)):
            reason = _reason(pattern, op)
            if reason is None:
                return [] if _applies_after_folds(pattern, module) else ["it applies only to ops that folds change"]
            reasons.append(reason or "it gave no reason")
    return reasons or [_NO_OP]


def _reason(pattern: Pattern, op: Operation) -> str | None:
    try:
        return explain(op, [pattern])[pattern.name]
    except Exception:  # a fault of the pattern, for the test to meet and to shrink
        return None


def _applies_after_folds(pattern: Pattern, module: ModuleOp) -> bool:
    def probe(op: Operation, b: Rewriter) -> Replacement:
        if _reason(pattern, op) is None:
            raise _Applied
        return NoMatch()

    try:
        with unobserved(), silenced():
            apply_patterns(module, [Pattern(probe, pattern.roots, traits=pattern.traits)])
    except _Applied:
        return True
    return False


def _failure(pattern: Pattern, reasons: Counter[str]) -> str:
    way_out = "Test it with assert_preserved on programs that you write, or that you draw with keyword bounds."
    given = [(reason, count) for reason, count in reasons.most_common() if reason != _NO_OP]
    if not given:
        kinds = " or ".join([root.__name__ for root in pattern.roots])
        return f"pattern '{pattern.name}' is for {kinds}, and no strategy made such an op. {way_out}"
    lines = [f"{count:6} times: {reason}" for reason, count in given[:_MOST_REASONS]]
    if len(given) > _MOST_REASONS:
        lines.append(f"  and {len(given) - _MOST_REASONS} rarer reasons")
    return "\n".join([f"pattern '{pattern.name}' applied to no program that was tried. Its reasons:", *lines, way_out])
