"""A read-only visitor and a mutator. Each picks its method by the annotation of the method's `op` parameter."""

from __future__ import annotations

from collections.abc import Callable
from typing import ClassVar, TypeVar

from ..ir.operation import Operation
from ..ir.trials import Trial, require_free
from .annotations import annotated_classes, callers_names
from .changes import announce
from .legalizing import legalize, valid_if_stopped
from .patterns import Rewriter

_Op = TypeVar("_Op", bound=Operation)


class _Dispatching:
    _prefix: ClassVar[str]
    _methods: ClassVar[dict[type, str]] = {}

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        scope = callers_names()
        own: dict[type, str] = {}
        for name, method in vars(cls).items():
            if not (name.startswith(cls._prefix) and callable(method)):
                continue
            for op_class in annotated_classes(method, 1, scope):
                if own.setdefault(op_class, name) != name:
                    raise TypeError(f"{own[op_class]} and {name} of {cls.__name__} are both for {op_class.__name__}")
        inherited = [base._methods for base in reversed(cls.__bases__) if issubclass(base, _Dispatching)]
        cls._methods = {key: name for methods in (*inherited, own) for key, name in methods.items()}

    def _method_for(self, op: Operation) -> Callable[[Operation], object] | None:
        for cls in type(op).__mro__:
            if cls in self._methods:
                method: Callable[[Operation], object] = getattr(self, self._methods[cls])
                return method
        return None


class Visitor(_Dispatching):
    """Calls, for each op, the `visit_*` method that is annotated with its class, or else with its nearest base.

    class Adds(Visitor):
        count = 0

        def visit_add(self, op: arith.AddIOp | arith.AddFOp) -> None:
            self.count += 1
    """

    _prefix = "visit_"

    def run(self, root: Operation) -> None:
        """Visit `root` and all that is inside it, in the order of the text."""
        for op in root.walk():
            if method := self._method_for(op):
                method(op)


class Mutator(_Dispatching):
    """Calls, for each op, the `mutate_*` method for its class, once, after doing so for the ops inside it.

    The method returns the same op to keep it, None to delete it, or a replacement: a new op, a value or a list of
    values. Other new ops go to `self.add`, and stand before the replacement. New ops are not visited.
    """

    _prefix = "mutate_"
    rewriter: Rewriter
    """Where the new ops of the method that is running are collected."""

    def add(self, op: _Op, /) -> _Op:
        return self.rewriter.add(op)

    def run(self, root: Operation, *, reverse: bool = False) -> bool:
        """Mutate what is inside `root`, last op first if `reverse`. Returns whether anything changed."""
        require_free(type(self).__name__, root)
        with valid_if_stopped(root):
            with Trial(root) as trial:
                changed = self._sweep(root, reverse, trial)
            if changed:
                legalize(root)
        return changed

    def _sweep(self, root: Operation, reverse: bool, trial: Trial) -> bool:
        changed = False
        for region in reversed(root.regions) if reverse else root.regions:
            for block in reversed(region.blocks) if reverse else region.blocks:
                for op in list(reversed(block) if reverse else block):
                    if op.regions:
                        changed |= self._sweep(op, reverse, trial)
                    if method := self._method_for(op):
                        self.rewriter = Rewriter()
                        outcome = method(op)
                        if outcome is not op:
                            author = f"{type(self).__name__}.{method.__name__}"
                            self.rewriter._commit(author, op, outcome)
                            trial.keep()
                            announce(author, op)
                            changed = True
                        trial.keep()
        return changed
