import subprocess
import sys

import pytest

from shapedtypes.ir import PURE, Operation, Value, operand, result
from shapedtypes.rewrite import NoMatch, Rewriter, pattern
from shapedtypes.syntax import parse_module
from shapedtypes.transforms import canonicalize, reduce_rank, register_canonical
from shapedtypes.transforms.canonical import registry


class MirrorOp(Operation, name="canonical.mirror", traits=(PURE,)):
    source: Value = operand()
    mirrored: Value = result(type="source")
    syntax = "$source attr-dict `:` type($source)"


TWICE = """func.func @f(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %a = canonical.mirror %x : i32
  %b = arith.addi %a, %zero : i32
  %c = canonical.mirror %b : i32
  return %c : i32
}"""


@pytest.fixture(autouse=True)
def forget_what_a_test_registers():
    yield
    for key, found in list(registry._REGISTERED.items()):
        if found.function.__module__ == __name__:
            del registry._REGISTERED[key]


def register(*, matches=True):
    @register_canonical
    @pattern
    def mirror_back(op: MirrorOp, b: Rewriter):
        first = op.source.producer
        return first.source if matches and isinstance(first, MirrorOp) else NoMatch("it is mirrored once")


def mirrors_after(step):
    step(module := parse_module(TWICE))
    return len(list(module.walk(MirrorOp)))


@pytest.mark.parametrize("step", [canonicalize, reduce_rank])
def test_a_users_pattern_runs_together_with_ours(step):
    assert mirrors_after(step) == 2
    register()
    assert mirrors_after(step) == 0


def test_a_pattern_that_is_defined_again_replaces_the_earlier_one():
    register()
    register(matches=False)
    assert mirrors_after(canonicalize) == 2


def test_a_plain_function_is_refused():
    with pytest.raises(TypeError, match="write @pattern below @register_canonical"):
        register_canonical(mirrors_after)


def test_only_the_patterns_of_loaded_dialects_are_loaded():
    script = """
import sys
from shapedtypes.syntax import parse_module
from shapedtypes.transforms import canonicalize
canonicalize(parse_module("%c = arith.constant 1 : i32"))
assert "shapedtypes.transforms.canonical.arith" in sys.modules
assert not [name for name in sys.modules if name.endswith((".linalg", ".vector"))]
"""
    subprocess.run([sys.executable, "-c", script], check=True)
