"""The functions of `shapedtypes` that load the parser or NumPy, on their first call."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .interning import Attribute, Type

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import DTypeLike


def _parse(what: str, text: str) -> Any:
    return import_module("shapedtypes.syntax").attributes.parse_whole(what, text)


def parse_type(text: str) -> Type:
    """The type that MLIR spells this way. Bad text raises `InvalidTypeError`, which points at the fault."""
    parsed: Type = _parse("type", text)
    return parsed


def parse_attribute(text: str) -> Attribute:
    """The attribute that MLIR spells this way. Bad text raises `InvalidTypeError`, which points at the fault."""
    parsed: Attribute = _parse("attribute", text)
    return parsed


def to_dtype(element_type: Type) -> np.dtype[Any]:
    """The NumPy dtype of an element type, from ml_dtypes for the small ones. `i1` is `bool`, `index` is `int64`."""
    from . import arrays

    return arrays.to_dtype(element_type)


def from_dtype(dtype: DTypeLike) -> Type:
    """The element type of a NumPy dtype. Signed dtypes give signless types, and unsigned ones `ui8` and its like."""
    from . import arrays

    return arrays.from_dtype(dtype)
