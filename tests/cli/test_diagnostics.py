"""`--verify-diagnostics` beside MLIR's, and what a user is told about their own Python code."""

from pathlib import Path

import pytest

from shapedtypes.syntax import parse_module
from tests.mlir import tool
from tools.fuzz.toolchain import run_capped

BAD = "func.func @f() { return return }"
LAST = "{{must be the last}}"


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        (f"{BAD} // expected-error {LAST}", True),
        (f"{BAD} // expected-error{LAST}  \r\n", True),
        (f"{BAD} // expected-error {{{{}}}}", True),
        (f"// expected-error@+2 {LAST}\n\n{BAD}", True),
        (f"{BAD}\n// expected-error @above {LAST}", True),
        (f"// expected-error @below {LAST}\n{BAD}", True),
        (BAD + " // expected-error-re {{'func.{{r.*n}}' op must {{be|do}}}}", True),
        ("module {}", True),
        (BAD, False),
        (f"module {{}} // expected-error {LAST}", False),
        (f"{BAD} // expected-warning {LAST}", False),
        (f"{BAD} // expected-error {LAST} and more", False),
        (f"{BAD} // expected-error @unknown {LAST}", False),
        (f"// expected-error @below {LAST}\n\n{BAD}", False),
        (f"// expected-error @above {LAST}\n{BAD}", False),
        (f"// expected-error @below {LAST}\n// expected-error @below {LAST}\n{BAD}", False),
        (f"// expected-note @below {{{{here}}}}\n{BAD} // expected-error {LAST}", False),
        (BAD + " // expected-error {{must.be}}", False),
        (BAD + " // expected-error-re {{must.be}}", False),
        (BAD + " // expected-error-re {{must {{(}}}}", False),
        (BAD + " // expected-error-re {{must {{be}}", False),
    ],
)
def test_expectations_hold_where_they_do_for_mlir(opt, text, holds):
    status, _, errors = opt(text, "--verify-diagnostics")
    assert (status == 0, errors == "") == (holds, holds)
    assert (run_capped([tool("mlir-opt"), "--verify-diagnostics"], text).returncode == 0) == holds


def test_what_went_against_the_expectations_is_named_with_its_place(opt):
    errors = opt(f"// -----\n// expected-error @+1 {{{{no}}}}\n{BAD}", "--verify-diagnostics", "--split-input-file")[2]
    assert errors.startswith("in put.mlir:3:18: error: unexpected error: 'func.return' must be the last")
    assert 'in put.mlir:2:4: error: expected error "no" was not produced' in errors
    assert opt(BAD, "--verify-diagnostics=only-expected") == (0, "", "")


MINE = """from shapedtypes import RankedTensorType, f32
from shapedtypes.dialects import arith, tensor
from shapedtypes.rewrite import NoMatch, apply_patterns, pattern, register_pass

def smaller(type):
    return type.builder().drop_dim(7).build()

@pattern
def raises(op: arith.AddFOp, b):
    return smaller(op.result.type)

@pattern
def crashes(op: arith.AddFOp, b):
    return {}["key"]

@pattern
def miscasts(op: arith.AddFOp, b):
    wrong = b.add(tensor.CastOp(op.lhs, RankedTensorType([9], f32)))
    return tensor.CastOp(wrong.results[0], op.result.type)

@pattern
def doubles(op: arith.AddFOp, b):
    op.emit_remark("doubled")
    return arith.MulFOp(op.lhs, arith.constant(b, 1.0, op.result.type))

@register_pass
def picky_pass(module):
    @pattern
    def picky(op: arith.AddFOp, b):
        return NoMatch("not today")

    apply_patterns(module, [picky])
"""
SUM = """func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = arith.addf %x, %x : tensor<4xf32>
  return %y : tensor<4xf32>
}"""


@pytest.fixture
def mine(opt):
    Path("mine.py").write_text(MINE)
    return lambda *flags: opt(SUM, "--load", "mine.py", *flags)


@pytest.mark.parametrize("flags", [[], ["--verify-diagnostics=only-expected"]])
def test_an_error_in_users_code_shows_its_file_and_line(mine, flags):
    status, output, errors = mine("--raises", *flags)
    assert (status, output) == (1, "") and "in put.mlir:2:8: error: pattern 'raises'" in errors
    assert "mine.py:6: note: raised in smaller\n  return type.builder()" in errors and "mine.py:10: note:" in errors
    status, output, errors = mine("--crashes", "--mlir-print-ir-after-failure", *flags)
    assert (status, output) == (1, "") and 'File "mine.py", line 14, in crashes' in errors and "KeyError" in errors
    assert errors.count('File "') == 1 and "IR Dump After Crashes Failed" in errors


@pytest.mark.parametrize("code", ["\ndef f(:", "\nopen('absent')", "import shapedtypes\nshapedtypes.parse_type('?')"])
def test_an_error_while_a_file_loads_shows_its_line(opt, code):
    Path("bad.py").write_text(code)
    status, _, errors = opt(SUM, "--load", "bad.py")
    assert status == 1 and ('"bad.py", line 2' in errors or "bad.py:2: note" in errors)


def test_invalid_ir_names_the_pattern_and_shows_its_op(mine):
    errors = mine("--miscasts=fold=false")[2]
    assert "note: pattern 'miscasts' made this 'tensor.cast':\n  %cast" in errors
    assert errors.endswith('"tensor.cast"(%x) : (tensor<4xf32>) -> tensor<9xf32>\n')


def test_a_patterns_flag_can_turn_folds_off(mine):
    assert "arith.mulf" in mine("--doubles=fold=false")[1] and "arith.mulf" not in mine("--doubles")[1]


def test_a_remark_is_shown_once_for_the_rewrite_that_was_made(mine):
    assert mine("--doubles")[2].startswith("in put.mlir:2:8: remark: doubled\n  %y = arith.addf")
    assert mine("--doubles", "--check")[2].count("remark:") == 1 and "remark:" not in mine("--report")[2]


def test_the_report_gives_the_reasons_of_loaded_patterns(mine):
    status, _, errors = mine("--picky-pass", "--report")
    rows = {line.split()[0]: line.partition("arith.addf")[2].strip() for line in errors.splitlines() if "addf" in line}
    assert status == 0 and rows["picky"] == "not today" and rows["doubles"] == "it would apply"
    assert rows["crashes"] == "it would raise KeyError: 'key'"
    assert "not today" in mine("--picky-pass", "--doubles", "--report")[2]


def test_the_report_counts_the_ops_that_it_does_not_understand(opt):
    errors = opt(
        '%0 = "a.b"() : () -> tensor<1x2xf32>\n"a.b"() : () -> ()\n"c.d"(%0) : (tensor<1x2xf32>) -> ()', "--report"
    )[2]
    assert "not understood, and pass through: 3\na.b  2  1 with a unit dim\nc.d  1  1 with a unit dim" in errors
    assert "ops left with a unit dim: 0, and 2 among the ops that are not understood" in errors
    assert "understood" not in opt(SUM, "--report")[2]


def test_a_module_shows_as_its_text_without_weights():
    weights = f"a.w = dense<{list(range(20))}> : tensor<20xi8>, b.r = dense_resource<r> : tensor<1xi8>"
    module = parse_module(
        f'module attributes {{{weights}}} {{ {SUM} }} {{-# dialect_resources: {{ builtin: {{ r: "0x0100000007" }} }} #-}}'
    )
    assert "a.w = dense_resource<__elided__> : tensor<20xi8>" in repr(module) and "0x01" not in repr(module)
    assert "%y = arith.addf %x, %x" in repr(module) and module._repr_mimebundle_() == {"text/plain": repr(module)}
    assert "0x0100000007" in str(module)
