"""The way of a tensor, buffer or vector down to a lower rank, and back up.

Every pattern leaves its results behind a reshape. The next op's reshape of its operand folds with that one as it is
added, so a chain of ops stays at the lower rank.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeAlias

from ..dialects import quant, vector
from ..dialects.vector.common import shape_of
from ..ir import Builder, Operation, Value
from ..ir.verifier import fault_in
from ..rewrite import NoMatch, add_folded
from ..types.dims import AnyDim
from ..types.drops import Drop
from ..types.interning import Type
from ..types.quantized import UniformQuantizedType
from ..types.shaped import MemRefType, RankedTensorType, VectorType, element_type_of
from ._carried import Loop, recarry
from .views import drop_unit_dims, restore_unit_dims

Picker: TypeAlias = Callable[[Sequence[AnyDim]], Drop]
"""Gives the dims of a shape that a pass is after."""
_SHAPED = RankedTensorType, MemRefType, VectorType


def recast(b: Builder, value: Value, type: Type) -> Value:
    """The same lanes as another type. A scalar and a vector of one element stand for each other."""
    if value.type is type:
        return value
    if not isinstance(type, VectorType):
        return add_folded(b, vector.ExtractOp(value, [0] * len(shape_of(value))))
    kind = vector.ShapeCastOp if isinstance(value.type, VectorType) else vector.BroadcastOp
    return add_folded(b, kind(value, type))


def narrow(b: Builder, value: Value, drop: Drop) -> Value:
    """A value without these unit dims. With none, it is the value itself, which may then be a scalar."""
    if drop and isinstance(value.type, VectorType):
        return recast(b, value, drop.type(value.type))
    return drop_unit_dims(b, value, drop)


def quantized_dims(type: Type) -> tuple[int, ...]:
    """The dims of a tensor along which its scales vary. They stay, even at size 1."""
    element = type.element_type if isinstance(type, RankedTensorType) else None
    return element.quantized_dims if isinstance(element, UniformQuantizedType) else ()


def as_integers(b: Builder, value: Value) -> Value:
    """The integers that a quantized tensor stores."""
    return _storage_cast(b, value, quant.stored_type(value.type))


def as_quantized(b: Builder, integers: Value, type: Type) -> Value:
    """The inverse of `as_integers`."""
    return _storage_cast(b, integers, type)


def _storage_cast(b: Builder, value: Value, type: Type) -> Value:
    if fault := quant.scale_fault(value.type) or quant.scale_fault(type):
        raise NoMatch(fault)
    return add_folded(b, quant.StorageCastOp(value, type))


def narrow_with_axes(b: Builder, value: Value, drop: Drop) -> Value:
    """As `narrow`, for an op that can take another element type: a quantized axis moves with its dim."""
    wide = value.type
    if isinstance(wide, RankedTensorType) and quantized_dims(wide):
        made = drop.type(wide)
        if made.element_type is not wide.element_type:
            return as_quantized(b, narrow(b, as_integers(b, value), drop), made)
    return narrow(b, value, drop)


def _comes_back_as_integers(value: Value, wide: Type) -> bool:
    """No reshape may move a quantized axis, and MLIR does not compile a `tensor.dim` of a quantized tensor."""
    if not isinstance(wide, RankedTensorType) or not isinstance(wide.element_type, UniformQuantizedType):
        return False
    return element_type_of(value.type) is not wide.element_type or not wide.has_static_shape


def restore(b: Builder, value: Value, drop: Drop, wide: Type) -> Value:
    """The inverse of `narrow` or `narrow_with_axes`, for a value that was of the type `wide`."""
    if isinstance(wide, VectorType):
        restored = recast(b, value, wide)
    elif drop and _comes_back_as_integers(value, wide):
        restored = as_quantized(b, restore_unit_dims(b, as_integers(b, value), drop), wide)
    else:
        restored = restore_unit_dims(b, value, drop)
    if restored.type is not wide:
        raise NoMatch(f"the encoding of {wide} does not come back with its unit dims")
    if restored.name is None and restored.producer and restored.block is None and restored is not value:
        restored.name = "cast" if isinstance(wide, VectorType) else "expanded"  # not that of the value it stands in for
    return restored


def widen(b: Builder, new: Value, old: Value, drop: Drop) -> Value:
    """What takes over from `old`: `new`, which gets its name, with these unit dims put back."""
    new.name = old.name
    return restore(b, new, drop, old.type)


def narrowed_op(b: Builder, op: Operation, drop: Drop, kind: type[Type]) -> Operation:
    """A new op like one that treats each position alike, on its values of one kind without these unit dims."""
    operands = [value for value in dict.fromkeys(op.operands) if isinstance(value.type, kind)]
    narrowed = {value: narrow_with_axes(b, value, drop) for value in operands}
    types = [drop.type(t) if isinstance(t, kind) and isinstance(t, _SHAPED) else t for t in op.result_types]
    made = op.retyped([narrowed.get(value, value) for value in op.operands], types)
    if fault := fault_in(made):
        raise NoMatch(f"at the lower rank, {fault.message}")
    return made


def narrow_carried(b: Builder, loop: Loop, drops: Mapping[Type, Drop]) -> list[Value]:
    """Add a loop that carries each type without some unit dims. Its reshapes cancel with those of the ops in it."""
    changes = {
        wide: (partial(narrow_with_axes, drop=drop), partial(restore, drop=drop, wide=wide))
        for wide, drop in drops.items()
        if drop
    }
    if not changes:
        raise NoMatch("it carries no value with a unit dim that can go")
    return recarry(b, loop, changes)
