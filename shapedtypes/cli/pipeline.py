"""From flags such as `--linalg-downscale-conv=tile=true` to passes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Literal, get_args, get_origin

from .. import transforms
from ..ir import Operation
from ..rewrite.annotations import annotation_of
from ..rewrite.greedy import apply_patterns
from ..rewrite.passes import PASSES, Pass
from ..rewrite.patterns import Pattern
from . import graph  # noqa: F401  (it registers its pass)
from .common import UsageError


def register_patterns(module: ModuleType) -> None:
    """Give each pattern at the top level of a user's file a flag of its own."""
    for found in vars(module).values():
        if isinstance(found, Pattern):
            PASSES.setdefault(found.name.replace("_", "-"), _as_pass(found))


def _as_pass(pattern: Pattern) -> Pass:
    def run(module: Operation) -> None:
        apply_patterns(module, [pattern])

    run.__name__, run.__doc__ = pattern.name, pattern.__doc__
    return run


def pass_names() -> list[str]:
    return sorted({*PASSES, *[name.replace("_", "-") for name in transforms._PASSES]})


def find_pass(name: str) -> Callable[..., object]:
    found: Callable[..., object] = PASSES.get(name) or getattr(transforms, name.replace("-", "_"))
    return found


def pass_options(function: Callable[..., object]) -> dict[str, object]:
    """The annotation of each option, under its name on the command line."""
    defaults = function.__kwdefaults__ or {}
    return {name.replace("_", "-"): annotation_of(function, name) or type(defaults[name]) for name in defaults}


def describe_passes() -> str:
    lines = ["passes, run in the order given; options are written --pass=key=value,key=value:"]
    for name in pass_names():
        function = find_pass(name)
        defaults = [
            f"{key.replace('_', '-')}={str(value).lower()}" for key, value in (function.__kwdefaults__ or {}).items()
        ]
        lines.append(f"  --{name}" + (f"[={','.join(defaults)}]" if defaults else ""))
        lines.append("      " + (function.__doc__ or "").strip().partition("\n")[0])
    return "\n".join(lines)


def parse_pass(flag: str, other_flags: list[str]) -> Pass:
    name, _, settings = flag.lstrip("-").partition("=")
    if not flag.startswith("-") or name not in pass_names():
        from difflib import get_close_matches

        near = get_close_matches(f"--{name}", [*other_flags, *[f"--{known}" for known in pass_names()]], 1)
        hint = f"did you mean {near[0]}?" if near else "--help lists the passes"
        raise UsageError(f"unknown option {flag}; {hint}" if flag.startswith("-") else f"{flag} is a second input file")
    function = find_pass(name)
    options, chosen = pass_options(function), {}
    for setting in settings.replace(",", " ").split():
        key, has_value, text = setting.partition("=")
        if key not in options:
            raise UsageError(f"--{name} has no option {key!r}; it has {', '.join(options) or 'none'}")
        chosen[key.replace("-", "_")] = _option_value(options[key], text if has_value else "true", f"{key} of --{name}")
    return partial(function, **chosen)


def _option_value(annotation: object, text: str, what: str) -> object:
    if get_origin(annotation) is not Literal:  # an option that may be None is of its other type
        annotation = next((part for part in get_args(annotation) if part is not type(None)), annotation)
    if annotation is bool or get_origin(annotation) is Literal:
        choices = {"true": True, "false": False} if annotation is bool else {str(c): c for c in get_args(annotation)}
        if text not in choices:
            raise UsageError(f"{what} must be {' or '.join(choices)}, not {text!r}")
        return choices[text]
    if not isinstance(annotation, type) or annotation not in (int, float, str):
        raise UsageError(f"{what} cannot be set here: only a bool, int, float, str or Literal can")
    try:
        return annotation(text)
    except ValueError:
        raise UsageError(f"{what} must be {'an integer' if annotation is int else 'a number'}, not {text!r}") from None
