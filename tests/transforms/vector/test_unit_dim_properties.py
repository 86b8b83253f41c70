"""On random programs, each pass computes the same, and a second run changes nothing."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shapedtypes.ir import clone
from shapedtypes.rewrite import apply_patterns, explain
from shapedtypes.strategies import contraction_programs, transfer_programs
from shapedtypes.testing import assert_preserved
from shapedtypes.transforms import reduce_rank, vector
from shapedtypes.transforms.canonical.registry import canonical_patterns

from ...mlir import mlir_each
from .chains import chain

PASSES = (
    vector.vector_drop_leading_unit_dims,
    vector.vector_drop_unit_dims,
    vector.vector_drop_transfer_unit_dims,
    vector.vector_flatten_transfers,
    reduce_rank,
)
CHAINS = st.builds(chain, st.randoms(use_true_random=True))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("programs", "count"),
    [(transfer_programs(), 50), (contraction_programs(), 20), (CHAINS, 20)],
    ids=["transfers", "contractions", "chains"],
)
def test_each_pass_preserves_values_and_reaches_a_fixed_point(programs, count):
    outputs = {}

    @settings(max_examples=count)
    @given(programs)
    def check(program):
        for step in PASSES:
            step(after := clone(program))
            if (text := str(after)) not in outputs:  # passes often agree, and running takes most of the time
                outputs[text] = None
                step(again := assert_preserved(program, step))
                assert str(again) == text

    check()
    assert any("vector.shape_cast" in text for text in outputs)
    for text, read in zip(outputs, mlir_each(list(outputs)), strict=True):
        assert read, f"MLIR refuses this:\n{text}"


@settings(max_examples=30)
@given(CHAINS | transfer_programs())
def test_the_patterns_of_all_passes_and_the_canonical_ones_come_to_an_end_together(program):
    patterns = [
        *vector.DROP_LEADING_UNIT_DIMS_PATTERNS,
        *vector.DROP_UNIT_DIMS_PATTERNS,
        *vector.DROP_TRANSFER_UNIT_DIMS_PATTERNS,
        *vector.FLATTEN_TRANSFERS_PATTERNS,
        *canonical_patterns(),
    ]
    after = assert_preserved(program, patterns)
    assert all(
        None not in explain(op, patterns).values()
        for op in after.walk()
        if op.parent and op.parent.name != "vector.mask"
    )


@settings(max_examples=30)
@given(CHAINS | transfer_programs())
def test_the_rules_need_no_folds_to_be_right(program):
    assert_preserved(program, lambda module: apply_patterns(module, vector.REDUCE_RANK_PATTERNS, fold=False))
