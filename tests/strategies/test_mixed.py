import re

import pytest
from hypothesis import given, settings

from shapedtypes.strategies import mixed_programs
from shapedtypes.testing import assert_equivalent
from tools.fuzz.rounds import draw


@settings(max_examples=30)
@given(mixed_programs())
def test_mixed_programs_run(program):
    assert_equivalent(program, program)


@pytest.mark.slow
def test_mixed_programs_reach_the_forms_that_are_hard_to_rewrite():
    programs = [draw(0, number)[0].program for number in range(300)]
    forms = [
        *(rf"transfer_read.*x{element}>" for element in ("i1", "i4", "i24")),
        r"vector\.mask .*transfer_write.*tensor<",
        r"transfer_read.*permutation_map.*strided",
        r"transfer_write.* : vector<[if]\d+>",
        r"extract_slice.*tensor<.*\?",
        r"scf\.for .*iter_args.*vector<",
        *("call @helper", "scf.if", "linalg.conv", "linalg.pooling", "tensor.pad", "tensor.concat", "memref.alloca"),
        *("vector.contract", "vector.multi_reduction", "vector.store", "collapse_shape", "to_tensor"),
    ]
    assert [form for form in forms if not any(re.search(form, program) for program in programs)] == []
    dialects = ("tensor", "memref", "vector", "linalg", "scf", "arith")
    functions = [program.partition("func.func @main")[0] for program in programs]
    assert any(all(f"= {dialect}." in function for dialect in dialects) for function in functions)
