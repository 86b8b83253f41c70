"""Telling a fault of a pass from an original that MLIR mislowers, and that printed the right values by luck."""

from __future__ import annotations

import io
from collections.abc import Sequence
from contextlib import suppress

from shapedtypes.dialects._mislowered import padded_row, transfer_and_mask
from shapedtypes.interpreter import ExecutionError, run
from shapedtypes.ir import IRError
from shapedtypes.rewrite import NoMatch, Rewriter
from shapedtypes.syntax import parse_module, print_ir
from shapedtypes.transforms._lowerable import faulty_ops
from shapedtypes.transforms._mending import mended

from .compiling import numbers_in, printed_by_each
from .programs import with_other_data
from .toolchain import Failure


def interpreted(program: str) -> list[str]:
    output = io.StringIO()
    run(parse_module(program), function="main", output=output)
    return numbers_in(output.getvalue())


def why_lucky(program: str, rewritten: str, first: Sequence[str]) -> str | None:
    """How the original is shown to be mislowered, if it is."""
    if _is_wrong_on_other_data(program, first):
        return "they agree on this data, but not on other data"
    with suppress(IRError):  # an output that we cannot read is a fault all the same
        if _has_only_old_faults(program, rewritten, first):
            return "it has ops that MLIR is known to mislower, and the output is right but for those"
    return None


def _is_wrong_on_other_data(program: str, first: Sequence[str]) -> bool:
    expected = {}
    for seed in range(8):
        with suppress(ExecutionError):
            other = with_other_data(program, seed)
            expected[other] = interpreted(other)
    pairs = zip(printed_by_each(list(expected), first), expected.values(), strict=True)
    return any(not isinstance(printed, Failure) and printed != wanted for printed, wanted in pairs)


def _known_faults(program: str) -> set[object]:
    """Each with the row that it moves, since a packed row of another length is a new fault."""
    found: set[object] = set()
    for op, faults in faulty_ops(parse_module(program)):
        transfer, _ = transfer_and_mask(op) or (None, None)
        found |= {(fault, transfer and (transfer.is_write, padded_row(transfer))) for fault in faults}
    return found


def _has_only_old_faults(program: str, rewritten: str, first: Sequence[str]) -> bool:
    left = _known_faults(rewritten)
    if not left or not left <= _known_faults(program):
        return False
    module = parse_module(rewritten)
    for op, _ in list(faulty_ops(module)):
        with suppress(NoMatch):
            b = Rewriter()
            b.replace(op, mended(b, op, tolerated=()), author="the fuzzer")
    return printed_by_each([print_ir(module)], first) == [interpreted(program)]
