"""What masks mean, and what it means to run an op under one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from inspect import signature

import numpy as np

from ...dialects import vector
from ...types.dense import base_shape
from ..data import Data, selected
from ..errors import UnsupportedError
from ..machine import Machine, meaning, meaning_of
from . import memory
from .common import of_shape


def _below(bounds: Sequence[int], shape: Sequence[int]) -> Data:
    lanes = np.zeros(shape or (1,), bool)
    lanes[tuple([slice(max(bound, 0)) for bound in bounds])] = True
    return Data(lanes.reshape(shape))


@meaning
def constant_mask(op: vector.ConstantMaskOp, m: Machine) -> Data:
    shape = m.sizes(op.result.type)
    dims = zip(op.bounds, base_shape(op.result.type), shape, strict=False)
    return _below([size if bound == base else bound for bound, base, size in dims] or op.bounds, shape)


@meaning
def create_mask(op: vector.CreateMaskOp, m: Machine) -> Data:
    shape = m.sizes(op.result.type)
    if any(bound.has_poison for bound in m.each_data(op.bounds)):
        return Data.poisoned(shape, op.result.type)
    return _below(m.integers(op.bounds), shape)


@cache
def _takes_mask(run: Callable[..., object]) -> bool:
    return "mask" in signature(run).parameters


@meaning
def mask(op: vector.MaskOp, m: Machine) -> object:
    inner, lanes, end = op.masked, m.data(op.mask), op.body.block.terminator
    if inner is None:
        if end.operand_types != op.result_types or (op.passthru and (op.passthru.type,) != op.result_types[:1]):
            raise UnsupportedError("has no meaning, since it yields other types than those of its results")
        results = m.each(end.operands)
    elif (run := meaning_of(inner)) is None or not _takes_mask(run):
        raise UnsupportedError(f"has no meaning around a '{inner.name}'")
    else:
        results = [run(inner, m, mask=lanes)][: len(op.results)]
    if op.passthru is not None:
        lanes = memory.mask_by_lane(inner, m, lanes) if isinstance(inner, vector.TransferReadOp) else lanes
        lanes, computed = of_shape(lanes, m.sizes(op.passthru.type)), results[0]
        assert isinstance(computed, Data)  # it has the type of the passthru, whose shape is that of the mask
        results[0] = selected(lanes, computed, m.data(op.passthru))
    return results
