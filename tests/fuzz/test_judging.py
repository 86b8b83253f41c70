from contextlib import closing

import pytest

from tests.mlir import tool
from tools.fuzz.__main__ import main
from tools.fuzz.judging import Case, Outcome, judge
from tools.fuzz.passes import Passes
from tools.fuzz.programs import closed_program
from tools.fuzz.rounds import draw
from tools.fuzz.shrinking import Finding, shrink
from tools.fuzz.tapes import TapeDice

# A checkout whose passes edit the text. Flags that it does not know do nothing.
FAULTY_OPT = """
import os
from pathlib import Path

EDITS = {
    "--right": ("arith.addi %v, %v", "arith.shli %v, %ones"),
    "--rename": ("%v", "%renamed"),
    "--wrong": ("arith.addi", "arith.muli"),
    "--invalid": ("arith.addi", "arith.addf"),
    "--unlowered": ("return", "gpu.barrier return"),
}

def main(arguments):
    source, *flags, _, target = arguments
    text = Path(source).read_text()
    for flag in flags:
        if flag == "--raise":
            raise KeyError("lost")
        if flag == "--die":
            os._exit(9)
        text = text.replace(*EDITS.get(flag, ("", "")))
    Path(target).write_text(text)
    return 0
"""
DOUBLING = """func.func @main() {
  %ones = arith.constant dense<1> : vector<2xi32>
  %v = arith.constant dense<[3, 5]> : vector<2xi32>
  %sum = arith.addi %v, %v : vector<2xi32>
  vector.print %sum : vector<2xi32>
  return
}"""
PACKED = """memref.global "private" @bits : memref<2xi4> = dense<[1, 2]>
func.func @main() {
  %c0 = arith.constant 0 : index
  %m = memref.get_global @bits : memref<2xi4>
  %v = vector.load %m[%c0] : memref<2xi4>, vector<2xi4>
  vector.print %v : vector<2xi4>
  return
}"""


@pytest.fixture
def checkout(tmp_path):
    tool("mlir-opt"), tool("mlir-runner")
    (tmp_path / "shapedtypes/cli").mkdir(parents=True)
    (tmp_path / "shapedtypes/__init__.py").touch()
    (tmp_path / "shapedtypes/cli/opt.py").write_text(FAULTY_OPT)
    return tmp_path


@pytest.mark.slow
def test_each_outcome_is_told_apart(checkout):
    grow = "%m = memref.alloc() : memref<1xi8>\n%n = memref.realloc %m : memref<1xi8> to memref<2xi8>"
    unlowered = DOUBLING.replace("return", f"{grow}\nmemref.dealloc %n : memref<2xi8>\nreturn")
    summed = "%two = arith.addi %c1, %c1 : index vector.print %two : index return"
    lucky = PACKED.replace("[1, 2]", "[0, 0]").replace("return", f"%c1 = arith.constant 1 : index {summed}")
    expected = {
        Case(DOUBLING, ("--right",)): Outcome.SAME,
        Case(DOUBLING, ("--rename",)): Outcome.TIDIED,
        Case(DOUBLING, ("--die",)): Outcome.PASS_FAILS,
        Case(DOUBLING, ()): Outcome.UNCHANGED,
        Case(DOUBLING, ("--wrong",)): Outcome.DIFFERS,
        Case(DOUBLING, ("--invalid",)): Outcome.INVALID,
        Case(DOUBLING, ("--unlowered",)): Outcome.BREAKS,
        Case(DOUBLING, ("--raise",)): Outcome.PASS_FAILS,
        Case(unlowered, ("--wrong",)): Outcome.UNRUNNABLE,
        Case(unlowered, ("--invalid",)): Outcome.INVALID,
        Case(PACKED, ("--rename",)): Outcome.DISPUTED,
        Case(lucky, ("--wrong",)): Outcome.DISPUTED,
        Case(DOUBLING.replace("addi", "divsi").replace("3, 5", "0, 5"), ()): Outcome.UNDEFINED,
    }
    with closing(Passes(checkout)) as passes:
        verdicts = judge(list(expected), passes)
    assert [verdict.outcome for verdict in verdicts] == list(expected.values())
    assert verdicts[4].detail == "number 0 is 9, not 6"
    assert verdicts[7].detail == "KeyError: 'lost'"


@pytest.mark.slow
def test_a_fault_shrinks_to_its_pass_and_a_few_ops(checkout):
    case, tape = draw(0, 0)
    case = Case(case.program, ("--cse", "--raise", "--inline=max-ops=20"))
    with closing(Passes(checkout)) as passes:
        shrunk = shrink(Finding(case, tape, judge([case], passes)[0]), passes)
    assert shrunk.case.flags == ("--raise",)
    assert shrunk.verdict.outcome is Outcome.PASS_FAILS
    assert len(shrunk.case.program) <= len(closed_program(TapeDice())) < len(case.program)


def test_a_fault_fails_the_run_and_is_saved(checkout, capsys):
    opt = checkout / "shapedtypes/cli/opt.py"
    opt.write_text(FAULTY_OPT.replace('flag == "--raise"', "True"))
    options = ["--programs=2", "--seed=5", "--jobs=1", "--shrink=0", f"--checkout={checkout}", f"--save={checkout}"]
    assert main(options) == 1
    assert "faults: 2" in capsys.readouterr().out
    case, _ = draw(5, 1)
    expected = f"// a pass fails: KeyError: 'lost'\n// FLAGS: {' '.join(case.flags)}\n{case.program}\n"
    assert (checkout / "5-1.mlir").read_text() == expected


def test_a_run_that_compares_hardly_anything_fails(checkout, capsys):
    assert main(["--programs=3", "--seed=5", "--jobs=1", f"--checkout={checkout}"]) == 1
    assert "fewer than a third" in capsys.readouterr().err
