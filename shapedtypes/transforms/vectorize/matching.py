"""Which ops can be vectorized, and why the others cannot."""

from __future__ import annotations

import math

from ...dialects import linalg
from ...dialects._mislowered import is_padded
from ...dialects._storage import MemorySpaces, encoding_of
from ...dialects.linalg.loops import element_of, shape_of
from ...ir import CONSTANT, ELEMENTWISE, Effect, Operation, Value
from ...types.dims import DYNAMIC
from ...types.scalars import FloatType, IndexType, IntegerType
from ...types.shaped import MemRefType
from .nest import likely

_FEW_READS, _LONG_ROW = 4, 32


def is_candidate(op: Operation) -> bool:
    """Whether it is a convolution, a pool or a contraction: it slides a window, or two inputs share a reduction."""
    if not isinstance(op, linalg.StructuredOp):
        return False
    inputs = [{loop for index in each.results for loop in index.dims} for each in op.indexing_maps[: len(op.inputs)]]
    reductions = [loop for loop, kind in enumerate(op.iterator_types) if kind == "reduction"]
    return any(sum(loop in moving for moving in inputs) > 1 for loop in reductions)


def why_left(op: linalg.StructuredOp) -> str | None:
    """What stands in the way of vectorizing a candidate, if anything."""
    if reason := why_not_on_vectors(op):
        return reason
    sizes = op.loop_sizes
    parallel = [loop for loop, kind in enumerate(op.iterator_types) if kind == "parallel"]
    if not visits_once(op, -1):
        return "its parallel loops do not visit each element of the init once"
    if op.reductions is None:
        return "its body is no sum, product, minimum, maximum or bitwise reduction, so its terms must keep their order"
    if all(sizes[loop] in (1, DYNAMIC) for loop in parallel):
        return "no parallel loop has a static size above 1, for the lanes to run along"
    if _is_integer_matvec(op):
        return "it reads each row of an integer matrix about once, and LLVM vectorizes along such rows by itself"
    return None


def _is_integer_matvec(op: linalg.StructuredOp) -> bool:
    """Whether packing the matrix would cost more than the plain loops do. LLVM may not reorder a sum of floats."""
    if op.spatial_dims or not isinstance(element_of(op.inits[0].type), IntegerType):
        return False
    sizes = [likely(size) for size in op.loop_sizes]
    for value, indexing in zip(op.inputs, op.indexing_maps, strict=False):
        last = indexing.positions[-1] if indexing.results else None
        if value.constant is None and last is not None and op.iterator_types[last] == "reduction":
            reads = math.prod(size for loop, size in enumerate(sizes) if loop not in indexing.positions)
            if reads < _FEW_READS and sizes[last] >= _LONG_ROW:
                return True
    return False


def visits_once(op: linalg.StructuredOp, number: int) -> bool:
    """Whether the points of the parallel loops and the elements of an operand go one to one."""
    indexing, shape = op.indexing_maps[number], shape_of(op.operands[number].type)
    loops = [loop for loop in indexing.positions if loop is not None]
    others = [dim for dim, loop in enumerate(indexing.positions) if loop is None]
    if len(set(loops)) < len(loops) or any(shape[dim] != 1 or indexing.results[dim].dims for dim in others):
        return False
    kinds = zip(op.iterator_types, op.loop_sizes, strict=True)
    return all(size == 1 or (kind == "parallel") == (loop in loops) for loop, (kind, size) in enumerate(kinds))


def is_elementwise(op: linalg.StructuredOp) -> bool:
    """Whether it makes a tensor element by element, and another op may take over that work."""
    is_plain = bool(op.results) and not op.attributes and "reduction" not in op.iterator_types
    return is_plain and why_not_on_vectors(op) is None and visits_once(op, -1)


def why_not_on_vectors(op: linalg.StructuredOp) -> str | None:
    """What keeps any structured op from running on 1-D vectors, if anything."""
    if len(op.inits) != 1:
        return f"it has {len(op.inits)} inits"
    if op.calls_library:
        return "it names a library call"
    if not all(index.linear_terms() for indexing in op.indexing_maps for index in indexing.results):
        return "an index divides, or takes a remainder"
    for value in op.operands:
        if reason := why_not_in_rows(value):
            return reason
    *inner_ops, last = op.body.block
    for inner in inner_ops:
        if not inner.traits & {ELEMENTWISE, CONSTANT} or inner.effect() is not Effect.NONE:
            return f"its body has a '{inner.name}', which is not elementwise"
    for value in [value for inner in (*inner_ops, last) for value in (*inner.operands, *inner.results)]:
        if not isinstance(value.type, IntegerType | IndexType | FloatType):
            return f"its body works on {value.type}, which a vector cannot hold"
    return None


def why_not_in_rows(value: Value) -> str | None:
    """What keeps runs of an operand's elements from being read and written as vectors, if anything."""
    whole, element = value.type, element_of(value.type)
    if not isinstance(element, IntegerType | FloatType) or is_padded(element):
        return f"it has elements of type {element}, and only integers and floats of 8, 16, 32 or more bits will do"
    if 0 in shape_of(whole):
        return "an operand has no elements"
    if isinstance(whole, MemRefType):
        return None if whole.is_strided else f"the layout of {whole} is not strided"
    if encoding_of(value) is not None:
        return f"{whole} has an encoding"
    return None if MemorySpaces()[value] is None else "a tensor is in a memory space of its own"
