"""Running a pipeline in MLIR's order, with the dumps and diffs that were asked for."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from contextlib import nullcontext
from itertools import groupby
from typing import NamedTuple

from ..ir import Operation, clone, structurally_equal, verify
from ..ir.diagnostics import silenced
from ..ir.symbols import symbol_name
from ..ir.trials import root_of
from ..rewrite import run_passes
from ..syntax.files import Style, print_ir
from ..types.errors import ShapedTypesError
from .common import Timer
from .diffs import unified_diff
from .pipeline import Step, anchored_in
from .reports import Report
from .streams import say

# MLIR heads a dump with the name of the pass's class. Where that is not the flag in camel case, it is listed here.
_TITLES = {
    "canonicalize": "Canonicalizer",
    "cse": "CSE",
    "inline": "Inliner",
    "linalg-fold-unit-extent-dims": "LinalgFoldUnitExtentDimsPass",
    "view-op-graph": "ViewOpGraphPass",
}


class Dumps(NamedTuple):
    """When to show the IR. `before` and `after` hold the names of passes."""

    before: Collection[str]
    after: Collection[str]
    only_changed: bool
    only_failed: bool
    module_scope: bool
    diff: bool


class Runner:
    """A pass that fails on one function still runs on the others. Each such error goes to `fail`."""

    def __init__(
        self, dumps: Dumps, style: Style, timer: Timer, report: Report | None, fail: Callable[[ShapedTypesError], None]
    ) -> None:
        self.dumps, self.style, self.timer, self.report, self.fail = dumps, style, timer, report, fail

    def run(self, op: Operation, steps: Sequence[Step], depth: int = 0) -> bool:
        """Returns whether all succeeded. Adjacent steps with one anchor finish an op before they take the next."""
        for anchor, group in groupby(steps, lambda step: step.anchors[depth : depth + 1]):
            if anchor:
                nested = list(group)
                outcomes = [self.run(inner, nested, depth + 1) for inner in anchored_in(op, anchor[0])]
                if not all(outcomes):
                    return False
                with silenced():  # a pass may have reached out of its function, to add a global or the like
                    verify(op)
            elif not all(self._run_step(op, step) for step in group):
                return False
        return True

    def _run_step(self, op: Operation, step: Step) -> bool:
        dumps, name = self.dumps, str(step)
        if name in dumps.before:
            self._dump("Before", op, name)
        earlier = self._text(op) if dumps.diff else ""
        original = clone(op) if dumps.only_changed else None
        try:
            with self.report.watching(op, step) if self.report else nullcontext(), self.timer.span(step):
                run_passes(op, [step.run])
        except Exception as error:
            if isinstance(error, ShapedTypesError):
                self.fail(error)
            if name in dumps.after:
                self._dump("After", op, name, " Failed")
            if isinstance(error, ShapedTypesError):
                return False
            raise
        is_same = original is not None and structurally_equal(original, op)
        if name in dumps.after and not (dumps.only_failed or is_same):
            self._dump("After", op, name)
        if dumps.diff:
            hunks = "\n".join(unified_diff(earlier.splitlines(), self._text(op).splitlines()))
            say(f"--- before --{name}\n+++ after --{name}\n{hunks}" if hunks else f"// --{name} changed nothing")
        return True

    def _text(self, op: Operation) -> str:
        return print_ir(op, **self.style._asdict())

    def _dump(self, when: str, op: Operation, name: str, outcome: str = "") -> None:
        title = _TITLES.get(name) or name.title().replace("-", "")
        heading = f"IR Dump {when} {title}{outcome} ({name})"
        if self.dumps.module_scope:
            symbol = symbol_name(op)
            heading += f" ('{op.name}' operation{'' if symbol is None else f': @{symbol}'})"
            op = root_of(op)
        say(f"// -----// {heading} //----- //\n{self._text(op)}")
