from tests.running import printed_by_us
from tools.fuzz.trimming import without_an_op, without_unused_arguments

PROGRAM = """
func.func private @helper(%x: i32, %unused: i8) -> i32 {
  %twice = arith.addi %x, %x : i32
  return %twice : i32
}
func.func @f(%passed_on: i8, %x: i32) -> i32 {
  %y = call @helper(%x, %passed_on) : (i32, i8) -> i32
  return %y : i32
}
func.func @main() {
  %byte = arith.constant 1 : i8
  %x = arith.constant 3 : i32
  %y = call @f(%byte, %x) : (i8, i32) -> i32
  vector.print %y : i32
  return
}"""


def test_each_op_that_can_go_goes_in_turn():
    assert [printed_by_us(text) for text in without_an_op(PROGRAM)] == ["", "3\n", "3\n"]


def test_unused_arguments_go_with_their_data():
    trimmed = without_unused_arguments(PROGRAM)
    assert "i8" not in trimmed
    assert printed_by_us(trimmed) == "6\n"
