"""What the meanings of vector ops share."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...types.dims import spell_shape
from ..data import Data, any_poison
from ..errors import UnsupportedError


def of_shape(data: Data, shape: Sequence[int]) -> Data:
    """The data, which must have this shape. MLIR lets some ops pair sizes that differ, such as `[4]` and 4."""
    if data.shape != tuple(shape):
        raise UnsupportedError(f"has no meaning for shape {spell_shape(data.shape)} in place of {spell_shape(shape)}")
    return data


def stretched(data: Data, shape: Sequence[int]) -> Data:
    return data if data.shape == shape else data.moved(lambda array: np.broadcast_to(array, shape))


def selected(mask: Data, then: Data, otherwise: Data) -> Data:
    """Lane by lane. One that the mask itself has poison in is poison."""
    condition = mask.steering
    chosen = Data.mixed(lambda a, b: np.where(condition, a, b), then, otherwise)
    return chosen.with_poison(any_poison([chosen, mask], chosen.shape))
