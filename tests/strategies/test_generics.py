import pytest
from hypothesis import find, given, settings

from shapedtypes.dialects import linalg
from shapedtypes.strategies import generic_programs
from shapedtypes.syntax import print_ir
from shapedtypes.testing import assert_equivalent

from ..mlir import mlir_each


@pytest.mark.slow
def test_programs_run_are_valid_to_mlir_and_have_what_is_promised():
    texts = []

    @given(generic_programs())
    @settings(max_examples=100)
    def collect(program):
        assert_equivalent(program, program)
        texts.append(print_ir(program))

    collect()
    assert all(mlir_each(texts))
    parts = (
        "reduction",
        "linalg.index",
        " + d",
        "0)>",
        "?x",
        "strided<",
        '"tag"',
        "matmul",
        "tensor.pad",
        "linalg.reduce",
    )
    assert [part for part in parts if not any(part in text for text in texts)] == []


def test_a_failure_shrinks_to_a_few_lines():
    def has_a_reduction(program):
        return any("reduction" in op.iterator_types for op in program.walk(linalg.GenericOp))

    assert len(print_ir(find(generic_programs(), has_a_reduction)).splitlines()) <= 12


def test_a_program_needs_an_op():
    with pytest.raises(ValueError, match="max_ops must be at least 1, not 0"):
        find(generic_programs(max_ops=0), bool)
