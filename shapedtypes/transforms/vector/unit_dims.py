"""The passes that drop the unit dims of vector ops. Each is a choice of dims and a list of rules."""

from __future__ import annotations

from ...ir import Operation
from ...rewrite import Pattern, apply_patterns
from ...types.drops import Drop
from .._lowerable import kept_lowerable
from ..canonical.vector import shape_cast_of_broadcast, shape_cast_of_mask
from ..dropping import Picker
from .flattening import flattening
from .lanes import elementwise, narrow_access, narrow_indexed_access, narrow_mask, narrow_transpose
from .loops import narrow_for, narrow_while
from .narrowing import Rule, patterns_of
from .parts import narrow_extract, narrow_extract_slice, narrow_insert, narrow_insert_slice
from .reductions import narrow_contraction, narrow_multi_reduction
from .transfers import keep_lowerable, narrow_transfer_base, narrow_transfer_vector

_LEADING = (
    narrow_transfer_vector,
    narrow_access,
    narrow_indexed_access,
    narrow_contraction,
    narrow_multi_reduction,
    narrow_extract,
    narrow_insert,
    narrow_extract_slice,
    narrow_insert_slice,
    narrow_mask,
)
_ANYWHERE = narrow_transpose, narrow_for, narrow_while
_TRANSFERS = narrow_transfer_vector, narrow_transfer_base
# A broadcast or a mask that a rule casts to a lower rank is then made at that rank.
_FOLLOWERS = shape_cast_of_broadcast, shape_cast_of_mask, keep_lowerable


def _patterns(pick: Picker, *rules: Rule) -> tuple[Pattern, ...]:
    return *patterns_of(pick, *rules), elementwise(pick), *_FOLLOWERS


DROP_LEADING_UNIT_DIMS_PATTERNS = _patterns(Drop.leading_units, *_LEADING)
DROP_UNIT_DIMS_PATTERNS = _patterns(Drop.units, *_ANYWHERE)
DROP_TRANSFER_UNIT_DIMS_PATTERNS: tuple[Pattern, ...] = (*patterns_of(Drop.units, *_TRANSFERS), *_FOLLOWERS)
FLATTEN_TRANSFERS_PATTERNS = _patterns(Drop.units, flattening(None), *_ANYWHERE)
REDUCE_RANK_PATTERNS = _patterns(Drop.units, flattening(None), *_LEADING, *_ANYWHERE, *_TRANSFERS)
"""The rules of all four passes, each for unit dims anywhere."""


def vector_drop_leading_unit_dims(module: Operation) -> None:
    """Drop the leading unit dims of the vectors that ops work on."""
    with kept_lowerable(module):
        apply_patterns(module, DROP_LEADING_UNIT_DIMS_PATTERNS)


def vector_drop_unit_dims(module: Operation) -> None:
    """Drop unit dims anywhere in elementwise ops, transposes and loop-carried vectors."""
    with kept_lowerable(module):
        apply_patterns(module, DROP_UNIT_DIMS_PATTERNS)


def vector_drop_transfer_unit_dims(module: Operation) -> None:
    """Drop the unit dims of each transfer's vector, and of its buffer or tensor."""
    with kept_lowerable(module):
        apply_patterns(module, DROP_TRANSFER_UNIT_DIMS_PATTERNS)


def vector_flatten_transfers(module: Operation, *, target_bitwidth: int | None = None) -> None:
    """Make contiguous transfers 1-D, and do the work of vector-drop-unit-dims.

    With `target_bitwidth`, a transfer whose last dim has at least that many bits is left alone.
    """
    with kept_lowerable(module):
        apply_patterns(module, _patterns(Drop.units, flattening(target_bitwidth), *_ANYWHERE))
