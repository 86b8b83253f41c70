"""Damaged programs are accepted or refused as MLIR does, and never end in anything but a located error."""

from pathlib import Path
from random import Random

import pytest

from shapedtypes.ir import IRError
from shapedtypes.syntax import parse_module, print_ir
from tests.dialects import (
    test_arith,
    test_bufferization,
    test_builtin,
    test_cf,
    test_func,
    test_linalg,
    test_memref,
    test_scf,
    test_tensor,
    test_vector,
)
from tests.syntax.mutations import differences, garbled, mutant, verdict

PROGRAMS = {
    "arith": [test_arith.function(["i32", "f32"], line) for line in test_arith.OPTIONS],
    "builtin and func": test_builtin.VALID + test_func.VALID,
    "control flow": test_scf.VALID + test_cf.VALID,
    "linalg": [test_linalg.program(text) for text in test_linalg.VALID],
    "memref": test_memref.VALID + test_bufferization.VALID,
    "tensor": test_tensor.VALID,
    "vector": [test_vector.program(op) for op in test_vector.OPS],
    "traps": [path.read_text("utf-8") for path in sorted(Path(__file__).parents[1].glob("data/traps/*.mlir"))],
}


@pytest.mark.parametrize("family", PROGRAMS)
def test_a_mutated_op_is_accepted_or_refused_as_by_mlir(family):
    mutants = []
    for text in PROGRAMS[family]:
        rng, module = Random(text), parse_module(text)
        mutants += [mutant(rng, module) for _ in range(4)]
    assert differences(mutants) == []


@pytest.mark.parametrize("family", PROGRAMS)
def test_garbled_text_is_read_or_refused_with_its_place(family):
    refusals = []
    for text in PROGRAMS[family]:
        rng, forms = Random(text), [text, print_ir(parse_module(text), generic=True)]
        outcomes = [verdict(garbled(rng, form, rng.choice(PROGRAMS[family]))) for form in forms * 5]
        refusals += [str(outcome) for outcome in outcomes if isinstance(outcome, IRError)]
    assert refusals
    assert [refusal for refusal in refusals if not refusal.startswith("<text>:")] == []
