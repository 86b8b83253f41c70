"""Folding an elementwise op whose operands are constants, and reading and making the constants of identities."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import repeat
from typing import TYPE_CHECKING

from ...ir import Value
from ...types.attributes import FloatAttr, IntegerAttr
from ...types.dense import DenseElementsAttr, element_bytes, pack, unpack
from ...types.dims import DYNAMIC
from ...types.floats import FORMATS
from ...types.interning import Attribute, Type
from ...types.limits import MAX_CONSTANT_WIDTH
from ...types.scalars import FloatType, IndexType, IntegerType, i1
from ...types.shaped import RankedTensorType, VectorType, element_type_of
from .._arithmetic import MEANINGS, Numbers, Undefined
from .._arithmetic.numbers import Number
from .constants import filled

if TYPE_CHECKING:
    from .families import ElementwiseOp

MAX_FOLDED_ELEMENTS = 1024
"""A larger constant is folded only if it is a splat, since each fold would add a copy of it to the program."""


def has_constants(type: Type) -> bool:
    """Whether folds work with constants of this type."""
    if isinstance(type, VectorType | RankedTensorType) and DYNAMIC not in type.shape:
        type = type.element_type
    if isinstance(type, FloatType):
        return FORMATS[type.name].dtype is not None
    return isinstance(type, IntegerType | IndexType) and type.width <= MAX_CONSTANT_WIDTH


def splat(value: Value) -> Number | None:
    """The number that every element of a value is known to be, or None."""
    constant = value.constant
    if type(constant) is IntegerAttr:
        return constant.value
    if constant is None or not has_constants(value.type):
        return None
    if isinstance(constant, FloatAttr):
        return constant.value
    return constant.splat_value if isinstance(constant, DenseElementsAttr) and constant.is_splat else None


def number_element(type: Type) -> IntegerType | IndexType | FloatType:
    """The element type of a type of numbers."""
    element = element_type_of(type)
    assert isinstance(element, IntegerType | IndexType | FloatType)
    return element


def integer_element(type: Type) -> IntegerType | IndexType:
    """The element type of a type of integers."""
    element = element_type_of(type)
    assert isinstance(element, IntegerType | IndexType)
    return element


def is_all(value: Value, number: int) -> bool:
    """Whether every element of an integer value is known to be this number, wrapped to its type."""
    found = splat(value)
    return found is not None and found == integer_element(value.type).wrap(number)


def all_of(number: int, like: Value) -> Attribute | None:
    """The constant of a value's integer type in which every element is this number, wrapped; if it can have one."""
    return filled(integer_element(like.type).wrap(number), like.type) if has_constants(like.type) else None


def fold_constants(op: ElementwiseOp, constants: Sequence[Attribute]) -> list[Attribute] | None:
    """The op's results for these operands. None if any element of them would be poison or undefined."""
    source, target = op.operands[0].type, op.results[0].type
    integers = [constant.value for constant in constants if type(constant) is IntegerAttr]
    try:
        if source is target and len(integers) == len(constants) and source is not i1 and len(op.results) == 1:
            n = Numbers(op, source, target)  # most folds are of this kind, which needs no unpacking
            found, integer = MEANINGS[op.name](n, *integers), integer_element(target)
            return None if n.poison else [IntegerAttr(integer.wrap(found), integer)]
        return _fold_elements(op, constants) if has_constants(target) else None
    except Undefined:
        return None


def _fold_elements(op: ElementwiseOp, constants: Sequence[Attribute]) -> list[Attribute] | None:
    on_bits, types = op.works_on_bits, op.result_types
    unpacked = [_elements(constant, on_bits) for constant in constants]
    columns = [column for column in unpacked if column is not None]
    if len(columns) < len(constants):
        return None
    n = Numbers(op, element_type_of(op.operands[0].type), element_type_of(types[0]))
    count, rows = next((len(column) for column in columns if len(column) != 1), 1), []
    for operands in zip(*[repeat(c[0], count) if len(c) == 1 else c for c in columns], strict=True):
        found = MEANINGS[op.name](n, *operands)
        if n.poison:
            return None
        rows.append(found if len(types) > 1 else (found,))
    results = [_attribute([row[at] for row in rows], type, on_bits) for at, type in enumerate(types)]
    return None if None in results else [result for result in results if result is not None]


def _elements(constant: Attribute, on_bits: bool) -> Sequence[Number] | None:
    """As meanings take them: all of them, or one that stands for all."""
    if isinstance(constant, IntegerAttr):
        return (-constant.value if constant.type is i1 else constant.value,)
    if not isinstance(constant, FloatAttr | DenseElementsAttr) or not has_constants(constant.type):
        return None
    element = number_element(constant.type)
    if isinstance(constant, FloatAttr):
        return (IntegerType(element.width).wrap(constant.bits) if on_bits else constant.value,)
    if len(constant.data) > MAX_FOLDED_ELEMENTS * element_bytes(element):
        return None
    numbers = unpack(constant.data, IntegerType(element.width) if on_bits else element)
    return [-number for number in numbers] if element is i1 else numbers


def _attribute(numbers: Sequence[Number], type: Type, on_bits: bool) -> Attribute | None:
    if isinstance(type, IntegerType | IndexType):
        return IntegerAttr(type.wrap(numbers[0]), type)
    element = number_element(type)
    if isinstance(element, FloatType) and not on_bits:
        numbers = [FORMATS[element.name].encode(number) for number in numbers]
        if None in numbers:
            return None
    word = IntegerType(element.width, "unsigned")
    if isinstance(type, FloatType):
        return FloatAttr.from_bits(word.wrap(numbers[0]), type)
    assert isinstance(type, VectorType | RankedTensorType)
    return DenseElementsAttr.from_bytes(b"".join([pack(word.wrap(number), word) for number in numbers]), type)
