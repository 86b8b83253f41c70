"""What the meanings of vector ops share."""

from __future__ import annotations

from collections.abc import Sequence

from ...types.dims import spell_shape
from ..data import Data
from ..errors import UnsupportedError


def of_shape(data: Data, shape: Sequence[int]) -> Data:
    """The data, which must have this shape. MLIR lets some ops pair sizes that differ, such as `[4]` and 4."""
    if data.shape != tuple(shape):
        raise UnsupportedError(f"has no meaning for shape {spell_shape(data.shape)} in place of {spell_shape(shape)}")
    return data
