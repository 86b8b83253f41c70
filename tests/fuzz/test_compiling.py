import sys

import pytest

from tests.mlir import tool
from tools.fuzz.compiling import printed_by_each
from tools.fuzz.toolchain import Failure, run_capped


@pytest.fixture(autouse=True)
def _needs_mlir():
    tool("mlir-opt"), tool("mlir-runner")


def main(body):
    return f"func.func @main() {{\n%c0 = arith.constant 0 : index\n{body}\nreturn\n}}"


def printing(number):
    return main(f"%n = arith.constant {number} : i32\nvector.print %n : i32")


def test_a_program_that_fails_costs_only_its_own_case():
    refused = main("vector.print %missing : i32")
    not_lowered = main("%t = gpu.thread_id x\nvector.print %t : index")
    not_linked = "func.func private @absent()\n" + main("func.call @absent() : () -> ()")
    crashing = main("llvm.intr.trap")
    cases = [printing(1), refused, printing(2), crashing, printing(3), not_lowered, not_linked, printing(4)]
    printed = printed_by_each(cases)
    assert [None if isinstance(each, Failure) else each for each in printed] == [
        *(["1"], None, ["2"], None, ["3"], None, None, ["4"])
    ]
    assert "undeclared SSA value" in printed[1].reason
    assert printed[3].is_crash
    assert printed[5].reason == "mlir-opt: did not lower gpu.thread_id"


def test_memory_that_was_never_written_shows():
    program = main("%m = memref.alloc() : memref<4xi8>\n%x = memref.load %m[%c0] : memref<4xi8>\nvector.print %x : i8")
    assert printed_by_each([program]) == [[str(0x5A)]]


def test_memory_and_time_are_capped():
    assert "MemoryError" in run_capped([sys.executable, "-c", "bytes(2 * 10**9)"], "").stderr
    assert run_capped(["sh", "-c", "ulimit -t"], "", seconds=7).stdout == "7\n"
