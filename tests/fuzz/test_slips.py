from random import Random

from tools.fuzz.mutation import run_programs
from tools.fuzz.slips import plant

from ..mlir import tool

PROGRAM = """func.func @f(%x: tensor<9xi32>, %y: tensor<2xi32>) -> tensor<2xi32> {
  %s = tensor.extract_slice %x[1] [2] [2] : tensor<9xi32> to tensor<2xi32>
  %r = arith.addi %s, %y : tensor<2xi32>
  return %r : tensor<2xi32>
}
func.func @main() {
  %c = arith.constant 1 : i32
  return
}"""


def test_a_slip_changes_one_line_outside_main():
    slips = plant(PROGRAM, Random(0), 10)
    assert {slip.kind for slip in slips} == {"index", "stride", "op"}
    for slip in slips:
        pairs = zip(PROGRAM.splitlines(), slip.program.splitlines(), strict=True)
        assert [new.strip() for old, new in pairs if old != new] == [slip.line]


def test_the_slips_that_change_what_mlirs_code_prints_are_caught():
    tool("mlir-runner")
    findings = run_programs(1, range(2, 3))
    assert [found for found in findings if found.is_suspect] == []
    assert any(found.outcome == "differs" for found in findings)
