"""`run_passes` traces invalid IR to the pattern that made it."""

import pytest

from shapedtypes import i64
from shapedtypes.dialects import arith, func
from shapedtypes.ir import VerificationError
from shapedtypes.rewrite import NoMatch, Rewriter, apply_patterns, pattern, run_passes
from shapedtypes.syntax import parse_module

BRANCHES = """func.func @f(%x: i32) -> i32 {
  cf.br ^first
^first:
  %early = arith.addi %x, %x : i32
  %user = arith.subi %early, %x : i32
  cf.br ^second
^second:
  %late = arith.muli %x, %user : i32
  return %late : i32
}"""


@pattern
def returns_more(op: func.ReturnOp, b: Rewriter):
    return func.ReturnOp([*op.operands, arith.constant(b, 0, i64)]) if len(op.operands) == 1 else NoMatch("done")


@pattern
def uses_what_comes_later(op: arith.AddIOp, b: Rewriter):
    return next(op.parent.walk(arith.MulIOp)).result


@pattern
def unpacks(op: func.ReturnOp, b: Rewriter):
    (_,) = op.operands
    return NoMatch("it only looks")


def rewrite(*patterns):
    run_passes(parse_module(BRANCHES), [lambda module: apply_patterns(module, patterns, fold=False)])


def test_a_pattern_that_made_no_op_is_named_with_the_user_that_it_broke():
    with pytest.raises(VerificationError, match="'uses_what_comes_later' replaced operand 0 of this op:\n  %user = "):
        rewrite(uses_what_comes_later)


def test_a_crash_on_an_invalid_op_names_the_pattern_that_made_it():
    with pytest.raises(ValueError, match="too many values") as raised:
        rewrite(returns_more, unpacks)
    assert "pattern 'returns_more' made this 'func.return'" in raised.value.__notes__[-1]
