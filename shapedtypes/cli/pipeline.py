"""From flags such as `--linalg-downscale-conv=tile=true`, or from the text of `--pass-pipeline`, to passes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from types import ModuleType

from .. import transforms
from ..ir import ISOLATED, Operation, UnregisteredOp
from ..ir.symbols import symbol_name
from ..rewrite.greedy import apply_patterns
from ..rewrite.passes import PASSES, Pass, pass_name
from ..rewrite.patterns import Pattern
from . import graph  # noqa: F401  (it registers its pass)
from .common import UsageError
from .options import describe_options, parse_options, split_outside_brackets

_nest = re.compile(r"([\w.$-]+)\s*\((.*)\)", re.DOTALL).fullmatch
_single_pass = re.compile(r"([\w-]+)\s*(?:\{(.*)\})?", re.DOTALL).fullmatch
_MOST_ANCHORS = 100


class Step:
    """A pass with its options, and the names of the ops that lead from the module to those that it runs on.

    Calling it runs it on all of those, so it is itself a pass of the module.
    """

    def __init__(self, run: Pass, anchors: tuple[str, ...] = ()) -> None:
        self.run, self.anchors = run, anchors
        self.__name__ = pass_name(run)

    def __str__(self) -> str:
        return self.__name__

    def __call__(self, module: Operation) -> None:
        targets = [module]
        for anchor in self.anchors:
            targets = [inner for op in targets for inner in anchored_in(op, anchor)]
        for op in targets:
            self.run(op)


def anchored_in(op: Operation, anchor: str) -> list[Operation]:
    """The ops directly inside `op` that a nested pipeline runs on. An undeclared symbol counts as a function."""
    children = [child for region in op.regions for block in region.blocks for child in block]
    if anchor == "any":
        return [child for child in children if _stands_alone(child)]
    found = [child for child in children if child.name == anchor]
    if found and not _stands_alone(found[0]):
        raise found[0].error("is not isolated from above, so no pass can be scheduled on it; nest on its function")
    return found


def _stands_alone(op: Operation) -> bool:
    is_function = isinstance(op, UnregisteredOp) and bool(op.regions) and symbol_name(op) is not None
    return ISOLATED in op.traits or is_function


def _as_pass(pattern: Pattern) -> Pass:
    def run(module: Operation, *, fold: bool = True) -> None:
        apply_patterns(module, [pattern], fold=fold)

    run.__name__, run.__doc__ = pattern.name, pattern.__doc__
    return run


class Catalog:
    """The passes by name: ours, the registered ones, and one for each pattern at the top level of a loaded file."""

    def __init__(self, loaded: Sequence[ModuleType]) -> None:
        self.patterns = [found for module in loaded for found in vars(module).values() if isinstance(found, Pattern)]
        self._passes = {found.name.replace("_", "-"): _as_pass(found) for found in reversed(self.patterns)} | PASSES
        self._names = sorted({*self._passes, *[name.replace("_", "-") for name in transforms._PASSES]})

    def _find(self, name: str) -> Callable[..., object]:
        found: Callable[..., object] = self._passes.get(name) or getattr(transforms, name.replace("-", "_"))
        return found

    def _with_options(self, name: str, options: str) -> Pass:
        function = self._find(name)
        return partial(function, **parse_options(function, name, options))

    def describe(self) -> str:
        lines = ["passes, run in the order given; options are written --pass=key=value,key=value:"]
        for name in self._names:
            function = self._find(name)
            options = describe_options(function)
            lines.append(f"  --{name}" + (f"[={options}]" if options else ""))
            lines.append("      " + (function.__doc__ or "").strip().partition("\n")[0])
        return "\n".join(lines)

    def check_name(self, name: str, where: str) -> None:
        if name not in self._names:
            raise UsageError(f"{where} names {name!r}, which is not a pass; {_hint(name, self._names)}")

    def parse_flag(self, flag: str, other_flags: Sequence[str]) -> Step:
        if not flag.startswith("-"):
            raise UsageError(f"{flag} is a second input file")
        name, _, options = flag.lstrip("-").partition("=")
        if name not in self._names:
            known = [*other_flags, *[f"--{known}" for known in self._names]]
            raise UsageError(f"unknown option {flag}; {_hint(f'--{name}', known)}")
        return Step(self._with_options(name, options))

    def parse_pipeline(self, text: str) -> list[Step]:
        """`builtin.module(func.func(cse, canonicalize), inline{max-ops=10})`."""
        outermost = _nest(text.strip())
        if outermost is None or len(split_outside_brackets(text, ",")) > 1:
            raise UsageError(f"--pass-pipeline must name the op that it runs on, as in 'builtin.module({text})'")
        if outermost[1] not in ("builtin.module", "any"):
            raise UsageError(f"--pass-pipeline starts at the module, not at '{outermost[1]}': 'builtin.module({text})'")
        return list(self._steps(outermost[2], ()))

    def _steps(self, text: str, anchors: tuple[str, ...]) -> Iterator[Step]:
        if len(anchors) > _MOST_ANCHORS:
            raise UsageError(f"--pass-pipeline is nested past the limit of {_MOST_ANCHORS}")
        for element in map(str.strip, split_outside_brackets(text, ",") if text.strip() else ()):
            if nested := _nest(element):
                yield from self._steps(nested[2], (*anchors, nested[1]))
            elif single := _single_pass(element):
                self.check_name(single[1], "--pass-pipeline")
                if single[1] == "inline" and anchors and anchors[-1] != "builtin.module":
                    raise UsageError(f"inline needs the callees, so it runs on a module, not on '{anchors[-1]}'")
                yield Step(self._with_options(single[1], single[2] or ""), anchors)
            else:
                raise UsageError(f"--pass-pipeline has {element!r} where pass, pass{{key=value}} or op(...) must stand")


def _hint(name: str, known: Sequence[str]) -> str:
    from difflib import get_close_matches

    near = get_close_matches(name, known, 1)
    return f"did you mean {near[0]}?" if near else "--help lists the passes"
