"""Passes and pipelines. A pass is a function that changes a module in place; its options are keyword parameters."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeAlias, TypeVar

from ..ir.errors import VerificationError
from ..ir.operation import Operation
from ..ir.verifier import fault_in, verify
from ..types.errors import ShapedTypesError
from .authors import Authors, recording_authors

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

    An option is a keyword-only parameter with a default, annotated as `bool`, `int`, `float`, `str` or a `Literal`,
    or as a `Sequence`, `list`, `tuple` or set of those.
    """
    PASSES[pass_name(function)] = function
    return function


def run_passes(module: Operation, passes: Iterable[Pass]) -> None:
    """Run passes in order, and verify the IR after each. Give a pass options with `functools.partial`."""
    for step in passes:
        with recording_authors() as authors:
            try:
                step(module)
            except ShapedTypesError:
                raise
            except Exception as crash:  # which may be that of a fold or a pattern that met an invalid op
                if (fault := fault_in(module)) is not None:
                    crash.add_note(f"note: the IR was invalid by then:\n{_blamed(fault, step, authors)}")
                raise
        try:
            verify(module)
        except VerificationError as error:
            error.args = (_blamed(error, step, authors),)
            raise


def _blamed(error: VerificationError, step: Pass, authors: Authors) -> str:
    text = f"{error}\nnote: the pass '{pass_name(step)}' made this invalid IR"
    return text if error.op is None else "\n".join([text, *authors.blame(error.op)])
