import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shapedtypes import strategies as sts
from shapedtypes import transforms
from shapedtypes.ir import structurally_equal
from shapedtypes.rewrite import run_passes
from shapedtypes.syntax import parse_module, print_ir

PROGRAMS = (
    sts.convolution_programs()
    | sts.generic_programs()
    | sts.slice_programs()
    | sts.transfer_programs()
    | sts.contraction_programs()
)
PASSES = st.lists(st.sampled_from(sorted(transforms._PASSES)), min_size=1, max_size=3)


@pytest.mark.slow
@settings(max_examples=60)
@given(PROGRAMS, PASSES)
def test_names_never_affect_a_rewrite_and_always_read_back(program, names):
    for op in program.walk():
        for value in op.results:
            value.name = "same"
    nameless = parse_module(print_ir(program), value_names=False)
    for module in program, nameless:
        run_passes(module, [getattr(transforms, name) for name in ("reduce_rank", *names)])
    assert structurally_equal(program, nameless)
    assert structurally_equal(parse_module(print_ir(program)), program)
