"""Passes and pipelines. A pass is a function that changes a module in place; its options are keyword parameters."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeAlias, TypeVar

from ..ir.errors import VerificationError
from ..ir.operation import Operation
from ..ir.verifier import verify

Pass: TypeAlias = Callable[[Operation], object]
_P = TypeVar("_P", bound=Callable[..., object])
PASSES: dict[str, Callable[..., object]] = {}


def pass_name(step: Callable[..., object]) -> str:
    """A pass's flag on the command line, without the dashes in front: `cse`, `linalg-downscale-conv`."""
    while isinstance(step, partial):
        step = step.func
    return getattr(step, "__name__", type(step).__name__).replace("_", "-")


def register_pass(function: _P) -> _P:
    """Give a pass a flag in `shapedtypes-opt`: `def fuse_pads(module, *, limit: int = 4)` gets `--fuse-pads=limit=8`.

    An option is a keyword-only parameter with a default, annotated as `bool`, `int`, `float`, `str` or a `Literal`.
    """
    PASSES[pass_name(function)] = function
    return function


def run_passes(module: Operation, passes: Iterable[Pass]) -> None:
    """Run passes in order, and verify the IR after each. Give a pass options with `functools.partial`."""
    for step in passes:
        step(module)
        try:
            verify(module)
        except VerificationError as error:
            error.args = (f"{error}\nnote: the pass '{pass_name(step)}' made this invalid IR",)
            raise
