"""Running one function of a module: arrays in, arrays out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, TextIO

import numpy as np
from numpy.typing import ArrayLike

from ..dialects.func import FuncOp
from ..ir import Operation
from ..ir.caching import remembering
from ..ir.symbols import symbols_in
from ..types.attributes import spell_name
from .arguments import as_argument, write_back
from .data import Array, Buffer, Data, as_array
from .errors import BudgetError, ExecutionError, InputError, UnsupportedError
from .machine import MAX_BYTES, Machine


class Outcome(NamedTuple):
    """The arguments as a function left them, and its results."""

    arguments: Sequence[Data | Buffer]
    results: list[Data]
    returned: list[Data | Buffer]
    """The results before those that are buffers were read."""

    def written(self) -> dict[int, Data]:
        """What each buffer argument that the function wrote to held last, by its position."""
        return {
            n: found.peek()
            for n, found in enumerate(self.arguments)
            if isinstance(found, Buffer) and found.allocation.is_written
        }


def run(
    program: Operation,
    *inputs: ArrayLike,
    function: str | None = None,
    vscale: int = 2,
    max_steps: int | None = None,
    max_bytes: int = MAX_BYTES,
    output: TextIO | None = None,
) -> list[Array]:
    """The results of a function, or of a module's: the one named, else `main`, else its only public one.

    An array must have the dtype of its element type; Python numbers and lists are converted. An array that is given
    for a memref is updated in place, and one that cannot take what was written raises `InputError`. Poison, and
    elements that were never written, go in and out as the masked elements of a NumPy masked array. `vector.print`
    writes to `output`, by default standard output.
    """
    entry = find_function(program, function)
    machine = Machine(vscale=vscale, max_steps=max_steps, max_bytes=max_bytes, output=output)
    outcome = execute(machine, entry, inputs)
    # A result may be a view of an input, so it is copied before any input changes.
    results = [as_array(data).copy() for data in outcome.results]
    try:
        write_back(inputs, entry.function_type.inputs, outcome.written())
    except InputError as error:
        raise error.placed_at(entry) from None
    return results


def find_function(program: Operation, name: str | None) -> FuncOp:
    """The function to run. A name may be given as it is, or as MLIR spells it."""
    found = [program] if isinstance(program, FuncOp) else symbols_in(program).values()
    functions = {f"@{spell_name(op.sym_name)}": op for op in found if isinstance(op, FuncOp) and not op.body.is_empty}
    if name is None:
        public = [key for key, op in functions.items() if op.sym_visibility in (None, "public")] or list(functions)
        keys = ["@main", *public] if len(public) == 1 else ["@main"]
        problem = "name the function to run" if functions else "there is no function to run"
    else:
        bare = name.removeprefix("@")
        keys = [f"@{spell_name(name)}", f"@{bare}", f"@{spell_name(bare)}"]
        problem = f"there is no function {keys[-1]} with a body"
    for key in keys:
        if key in functions:
            return functions[key]
    raise InputError(f"{problem}; the module has {', '.join(list(functions)[:20]) or 'none'}")


def execute(machine: Machine, function: FuncOp, inputs: Sequence[ArrayLike]) -> Outcome:
    """Run a function, and leave the inputs as they are."""
    types = function.function_type.inputs
    with placing_errors_at(function):
        if machine.vscale < 1:
            raise InputError(f"cannot run at vscale {machine.vscale}, which must be at least 1")
        if len(inputs) != len(types):
            raise InputError(f"@{spell_name(function.sym_name)} takes {len(types)} inputs, not {len(inputs)}")
        pairs = enumerate(zip(inputs, types, strict=True))
        return call(machine, function, [as_argument(machine, n, given, type) for n, (given, type) in pairs])


def call(machine: Machine, function: FuncOp, arguments: Sequence[Data | Buffer]) -> Outcome:
    """Run a function on run-time values."""
    with np.errstate(all="ignore"), remembering():
        returned = machine.call(function.body, arguments)
    results = [result for result in returned if isinstance(result, Data | Buffer)]
    if len(results) < len(returned):
        raise UnsupportedError(f"@{spell_name(function.sym_name)} returns something that is not an array")
    return Outcome(arguments, [result.read() if isinstance(result, Buffer) else result for result in results], results)


@contextmanager
def placing_errors_at(function: FuncOp) -> Iterator[None]:
    """An error of a run that is about no op is then about the function."""
    try:
        yield
    except ExecutionError as error:
        raise (error if error.is_placed else error.placed_at(function)) from None
    except RecursionError:
        too_deep = BudgetError("nests calls and regions too deeply for Python's recursion limit")
        raise too_deep.placed_at(function) from None
