"""Running one function of a module: arrays in, arrays out."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from typing import Any, TextIO

import numpy as np
from numpy.typing import ArrayLike

from ..dialects.func import FuncOp
from ..ir import Operation
from ..ir.symbols import symbols_in
from ..types.dims import DYNAMIC, spell_shape
from ..types.interning import Type
from ..types.scalars import IndexType, IntegerType, i1
from ..types.shaped import MemRefType, ShapedType, UnrankedMemRefType, element_type_of
from ..types.shapes import shapes_compatible
from .data import Array, Buffer, Data, extent, storage_dtype
from .errors import BudgetError, ExecutionError, InputError, UnsupportedError
from .machine import MAX_BYTES, MAX_STEPS, Machine, Runtime


def run(
    program: Operation,
    *inputs: ArrayLike,
    function: str | None = None,
    vscale: int = 2,
    max_steps: int = MAX_STEPS,
    max_bytes: int = MAX_BYTES,
    output: TextIO | None = None,
) -> list[Array]:
    """The results of a function, or of a module's: the one named, else `main`, else its only public one.

    An array must have the dtype of its element type; Python numbers and lists are converted. An array that is given
    for a memref is updated in place. A result in which some elements are poison, or were never written, is a NumPy
    masked array. `vector.print` writes to `output`, by default standard output.
    """
    entry = find_function(program, function)
    machine = Machine(vscale=vscale, max_steps=max_steps, max_bytes=max_bytes, output=output)
    arguments, results = execute(machine, entry, inputs)
    _write_back(entry, inputs, arguments)
    return [
        np.ma.masked_array(data.values, data.poison_mask) if data.has_poison else np.array(data.values)
        for data in results
    ]


def _write_back(function: FuncOp, inputs: Sequence[ArrayLike], arguments: Sequence[Runtime]) -> None:
    pairs = enumerate(zip(inputs, arguments, strict=True))
    held = {
        n: (given, found._view(found.allocation.values)) for n, (given, found) in pairs if isinstance(found, Buffer)
    }
    arrays = {n: (given, now) for n, (given, now) in held.items() if isinstance(given, np.ndarray)}
    changed = [n for n, (given, now) in arrays.items() if given.astype(now.dtype).tobytes() != now.tobytes()]
    for n, other in product(changed, arrays):
        if n != other and np.shares_memory(arrays[n][0], arrays[other][0]):
            problem = f"writes to input {n}, which overlaps input {other}; each buffer argument is run on a copy"
            raise InputError(problem).placed_at(function)
    for given, now in [arrays[n] for n in changed if arrays[n][0].flags.writeable]:
        given[...] = now


def find_function(program: Operation, name: str | None) -> FuncOp:
    found = [program] if isinstance(program, FuncOp) else symbols_in(program).values()
    functions = {op.sym_name: op for op in found if isinstance(op, FuncOp) and not op.body.is_empty}
    public = [key for key, op in functions.items() if op.sym_visibility in (None, "public")] or list(functions)
    if name is None and ("main" in functions or len(public) == 1):
        name = "main" if "main" in functions else public[0]
    if name is None or name.removeprefix("@") not in functions:
        listed = ", ".join([f"@{key}" for key in functions][:20]) or "none"
        problem = "name the function to run" if name is None else f"there is no function @{name} with a body"
        raise InputError(f"{problem}; the module has {listed}")
    return functions[name.removeprefix("@")]


def execute(machine: Machine, function: FuncOp, inputs: Sequence[ArrayLike]) -> tuple[list[Runtime], list[Data]]:
    """The arguments as the function left them, and its results."""
    types = function.function_type.inputs
    try:
        if machine.vscale < 1:
            raise InputError(f"cannot run at vscale {machine.vscale}, which must be at least 1")
        if len(inputs) != len(types):
            raise InputError(f"@{function.sym_name} takes {len(types)} inputs, not {len(inputs)}")
        arguments = [_argument(machine, n, *pair) for n, pair in enumerate(zip(inputs, types, strict=True))]
        with np.errstate(all="ignore"):
            results = machine.call(function.body, arguments)
        if not all(isinstance(result, Data | Buffer) for result in results):
            raise UnsupportedError(f"@{function.sym_name} returns something that is not an array")
        return arguments, [result.read() if isinstance(result, Buffer) else result for result in results]
    except ExecutionError as error:
        raise (error if error.is_placed else error.placed_at(function)) from None
    except RecursionError:
        raise BudgetError("nests calls and regions too deeply for Python's recursion limit").placed_at(
            function
        ) from None


def _argument(machine: Machine, position: int, given: ArrayLike, type: Type) -> Runtime:
    what = f"input {position} is for a {type}, so it"
    values = _converted(given, type, what)
    element = machine.element_sizes(type)
    if isinstance(type, ShapedType) or element_type_of(type) is type:
        shape = getattr(type, "shape", ())
        wanted = (*(shape if DYNAMIC in shape else machine.sizes(type)), *element)
        if not shapes_compatible(values.shape, wanted):
            raise InputError(f"{what} must have shape {spell_shape(wanted)}, not {spell_shape(values.shape)}")
    data = Data(values, np.ma.getmaskarray(given) if isinstance(given, np.ma.MaskedArray) else None)
    if not isinstance(type, MemRefType | UnrankedMemRefType):
        return data
    sizes = values.shape[: values.ndim - len(element)]
    buffer = machine.allocate(type, sizes, "argument", *argument_layout(type, sizes))
    buffer.write(data)
    return buffer


def argument_layout(type: MemRefType | UnrankedMemRefType, sizes: Sequence[int]) -> tuple[list[int] | None, int]:
    """Strides and an offset for a buffer that is passed in. Dynamic ones get gaps, so that losing them shows."""
    if not isinstance(type, MemRefType) or type.layout is None:
        return None, 0
    if not type.is_strided:
        raise UnsupportedError(f"takes a {type}, and only strided layouts can be run")
    strides = [0 if stride is DYNAMIC else stride for stride in type.strides]
    for dim in reversed(range(type.rank)):
        if type.strides[dim] is DYNAMIC:
            low, high = extent(0, sizes, strides)
            strides[dim] = high - low + 1
    return strides, 3 if type.offset is DYNAMIC else type.offset


def _converted(given: ArrayLike, type: Type, what: str) -> Array:
    dtype, scalar = storage_dtype(type), element_type_of(element_type_of(type))
    is_integer = isinstance(scalar, IntegerType | IndexType)
    values: Any
    if isinstance(given, np.ndarray | np.generic):
        values = np.asarray(given)
        if values.dtype.kind == "V" and values.dtype.itemsize == dtype.itemsize and not is_integer:
            values = values.view(dtype)  # .npz files keep the bytes of ml_dtypes' floats, but not their names
        same_width = is_integer and values.dtype.kind in "iu" and values.dtype.itemsize == dtype.itemsize
        narrow = is_integer and scalar is not i1 and "int" in values.dtype.name and values.dtype.kind == "V"
        if values.dtype.name != dtype.name and not (same_width and dtype.kind == "i") and not narrow:
            if not (dtype.hasobject and values.dtype.kind in "iu"):
                raise InputError(f"{what} must have dtype {dtype}, not {values.dtype}")
            values = values.astype(object)
        values = values.astype(dtype, copy=False)
    else:
        try:
            if None in np.array(given, object).ravel().tolist():  # NumPy would take it for NaN
                raise TypeError("None is not a number")
            values = np.array(given, object if is_integer else dtype)
        except (TypeError, ValueError, OverflowError) as error:
            raise InputError(f"{what} cannot be {given!r:.80}: {error}") from None
    if isinstance(scalar, IntegerType | IndexType) and (
        values.dtype.hasobject or scalar.width not in (1, 8, 16, 32, 64)
    ):
        numbers = values.ravel().tolist()
        for number in numbers:
            if not isinstance(number, int | np.integer) or not -(1 << scalar.width >> 1) <= number < 1 << scalar.width:
                raise InputError(f"{what} cannot hold {number!r}")
        values = np.array([scalar.wrap(int(number)) for number in numbers], dtype).reshape(values.shape)
    converted: Array = values
    return converted
