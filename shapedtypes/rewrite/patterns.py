"""Patterns: functions from an op to its replacement."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Generic, TypeAlias, TypeGuard, TypeVar, overload

from ..ir import editing
from ..ir.blocks import Block
from ..ir.diagnostics import silenced
from ..ir.operation import Operation
from ..ir.traits import Trait
from ..ir.trials import Trial, require_free
from ..ir.values import UnexpectedTypeError, Value
from ..types.errors import FollowError
from .annotations import annotated_classes, callers_names
from .authors import credit
from .changes import announce

_Op = TypeVar("_Op", bound=Operation)
if TYPE_CHECKING:  # see types/generics.py
    import typing_extensions

    _Root = typing_extensions.TypeVar("_Root", bound=Operation, default=Operation, covariant=True)
else:
    _Root = TypeVar("_Root", bound=Operation, covariant=True)


class NoMatch(Exception):
    """Why a pattern leaves an op alone. Return it from the pattern, or raise it from a helper."""

    @property
    def reason(self) -> str:
        return str(self)


Replacement: TypeAlias = Value | Operation | Sequence[Value] | NoMatch
"""What takes over an op's results: values, or the results of one op. `()` erases an op that has no results."""


class Rewriter:
    """Collects a pattern's new ops. They go in before the matched op, but only once the pattern has succeeded."""

    __slots__ = ("_ops", "_merged", "_detour")

    def __init__(self) -> None:
        self._ops: list[Operation] = []
        self._merged: tuple[Operation, ...] = ()
        self._detour: Sequence[Block] = ()

    def add(self, op: _Op, /) -> _Op:
        """Add a new op after those added so far, and return it."""
        self._ops.append(op)
        return op

    def merges(self, *ops: Operation) -> None:
        """Say that the replacement also does the work of these ops, so that its location includes theirs."""
        self._merged += ops

    def split_block(self, blocks: Sequence[Block]) -> None:
        """Put new blocks after the matched op's, which the added ops must then end with a branch.

        The ops that follow the matched op move to the end of the last of these blocks.
        """
        self._detour = blocks

    def replace(self, op: Operation, replacement: Value | Operation | Sequence[Value] | None, *, author: str) -> None:
        """Commit the added ops and the replacement now; None deletes the op. `author` names the change in errors.

        This is for a pass that picks its ops itself, with a new `Rewriter()` for each. Inside a pattern, fold or
        mutator method it raises `RewriteError`.
        """
        require_free(author, op)
        self._commit(author, op, replacement)
        announce(author, op)

    def _commit(self, author: str, op: Operation, replacement: object) -> Sequence[Value] | None:
        """Returns the values that took over."""
        values: Sequence[Value] | None
        if isinstance(replacement, Value):
            values = (replacement,)
        elif isinstance(replacement, Operation):
            values = replacement.results
            if replacement.block is None and replacement not in reversed(self._ops):
                self._ops.append(replacement)
        elif replacement is None or _is_list_of_values(replacement):
            values = replacement
        else:
            raise editing.refusal(
                author, op, f"returns {replacement!r}, which is not a value, an op or a list of values"
            )
        editing.replace(author, op, self._ops, values, self._merged, self._detour)
        credit(author, op, chain(self._ops, *self._detour), values or ())
        return values


def _is_list_of_values(given: object) -> TypeGuard[Sequence[Value]]:
    return isinstance(given, Sequence) and all(isinstance(item, Value) for item in given)


class Pattern(Generic[_Root]):
    """A function, the classes and traits of the ops that it is for, and its benefit.

    It can be tried on any op, so patterns for different ops mix in one list, and a bare `Pattern` annotates them all.
    """

    def __init__(
        self,
        function: Callable[[_Root, Rewriter], Replacement],
        roots: tuple[type[Operation], ...],
        benefit: int = 1,
        traits: Iterable[Trait] = (),
    ) -> None:
        self.function: Callable[..., Replacement] = function  # it is given only the ops that `is_for` accepts
        self.roots, self.benefit, self.traits = roots, benefit, frozenset(traits)
        self.name: str = function.__name__
        self.__doc__ = function.__doc__

    def __call__(self, op: Operation, b: Rewriter, /) -> Replacement:
        return self.function(op, b) if self.is_for(type(op)) else NoMatch(f"it is not for '{op.name}'")

    def __repr__(self) -> str:
        return f"<pattern {self.name}>"

    def is_for(self, kind: type[Operation]) -> bool:
        return issubclass(kind, self.roots) and self.traits <= kind.traits

    def only_for(self, *roots: type[Operation]) -> Pattern[_Root]:
        """The same pattern, for just these of the classes that it takes."""
        return Pattern(self.function, roots, self.benefit, self.traits)

    def _attempt(self, op: Operation, b: Rewriter) -> Replacement:
        try:
            replacement = self.function(op, b)
        except NoMatch as no_match:
            return no_match
        except UnexpectedTypeError as error:
            return NoMatch(error.message)
        except FollowError as error:
            return NoMatch(str(error))
        except Exception as error:
            error.add_note(str(editing.refusal(f"pattern '{self.name}'", op, f"raised this on a '{op.name}'")))
            raise
        return NoMatch("it gave no reason") if replacement is None or replacement is op else replacement


_Function: TypeAlias = Callable[[_Op, Rewriter], Replacement]


@overload
def pattern(function: _Function[_Op], /) -> Pattern[_Op]: ...
@overload
def pattern(*, benefit: int = 1, traits: Iterable[Trait] = ()) -> Callable[[_Function[_Op]], Pattern[_Op]]: ...
def pattern(
    function: _Function[_Op] | None = None, /, *, benefit: int = 1, traits: Iterable[Trait] = ()
) -> Pattern[_Op] | Callable[[_Function[_Op]], Pattern[_Op]]:
    """Make a pattern of `def name(op: SomeOp, b: Rewriter) -> Replacement`.

    It is tried on ops of the class, base class or union in the first annotation that have all of `traits`. A higher
    `benefit` is tried first. It reads the IR, adds new ops to `b` and returns the replacement; it never changes the IR.
    """
    scope = callers_names()

    def make(function: _Function[_Op]) -> Pattern[_Op]:
        return Pattern(function, annotated_classes(function, 0, scope), benefit, traits)

    return make if function is None else make(function)


class PatternIndex(dict[type[Operation], list[Pattern]]):
    """For each op class, its patterns in the order in which to try them."""

    def __init__(self, patterns: Iterable[Pattern]) -> None:
        self._patterns = list(dict.fromkeys(patterns))
        for given in self._patterns:
            if not isinstance(given, Pattern):
                raise TypeError(f"{given!r} is not a pattern; decorate the function with @pattern")
        self._patterns.sort(key=lambda candidate: -candidate.benefit)

    def __missing__(self, cls: type[Operation]) -> list[Pattern]:
        return self.setdefault(cls, [candidate for candidate in self._patterns if candidate.is_for(cls)])


def explain(op: Operation, patterns: Iterable[Pattern]) -> dict[str, str | None]:
    """For each pattern that is for this op, by name: why it does not match, or None if it does. Nothing changes."""
    outcomes = {}
    for candidate in PatternIndex(patterns)[type(op)]:
        with Trial(op), silenced():
            outcomes[candidate.name] = candidate._attempt(op, Rewriter())
    return {name: outcome.reason if isinstance(outcome, NoMatch) else None for name, outcome in outcomes.items()}
