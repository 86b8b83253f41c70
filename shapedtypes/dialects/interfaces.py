"""The base classes through which an op tells the verifier, the passes and the interpreter what it is."""

from ._casts import Cast
from ._edges import CarriesValues
from ._reshapes import Collapse, Expand, Reshape
from ._size_rules import AtLeast, Computed, DimOf, HasShape, Reaches, SizeRule, dims_of
from ._sizes import KnowsSizes
from ._slices import Extraction, Slice, Window

__all__ = [
    "AtLeast",
    "CarriesValues",
    "Cast",
    "Collapse",
    "Computed",
    "DimOf",
    "Expand",
    "Extraction",
    "HasShape",
    "KnowsSizes",
    "Reaches",
    "Reshape",
    "SizeRule",
    "Slice",
    "Window",
    "dims_of",
]
