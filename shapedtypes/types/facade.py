"""The functions of `shapedtypes` that load the parser or NumPy, on their first call."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from .interning import Attribute, Type
from .naming import on_demand

if TYPE_CHECKING:
    from numpy.typing import DTypeLike

    from .arrays import DType
else:
    DTypeLike = on_demand("numpy.typing:DTypeLike")
    DType = on_demand("shapedtypes.types.arrays:DType")


def parse_type(text: str) -> Type:
    """The type that MLIR spells this way. Bad text raises `InvalidTypeError`, which points at the fault."""
    parsed: Type = import_module("shapedtypes.syntax").attributes.parse_whole("type", text)
    return parsed


def parse_attribute(text: str) -> Attribute:
    """The attribute that MLIR spells this way. Bad text raises `InvalidTypeError`, which points at the fault."""
    parsed: Attribute = import_module("shapedtypes.syntax").attributes.parse_whole("attribute", text)
    return parsed


def to_dtype(element_type: Type) -> DType:
    """The NumPy dtype of an element type, from ml_dtypes for the small ones. `i1` is `bool`, `index` is `int64`."""
    from . import arrays

    return arrays.to_dtype(element_type)


def from_dtype(dtype: DTypeLike) -> Type:
    """The element type of a NumPy dtype. Signed dtypes give signless types, and unsigned ones `ui8` and its like."""
    from . import arrays

    return arrays.from_dtype(dtype)
