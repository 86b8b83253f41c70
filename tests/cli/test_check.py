"""`--check` succeeds only if all that the passes changed was run."""

from pathlib import Path

import pytest

from shapedtypes.checking import compare
from shapedtypes.checking.changes import unchecked_changes
from shapedtypes.cli.opt import main
from shapedtypes.syntax import parse_module

FOREIGN = '"other.op"() : () -> ()'
DEAD = "%dead = arith.constant 1 : i8"


def function(head, *lines):
    return "\n".join([f"func.func {head}() {{", *lines, "return\n}\n"])


def call(name):
    return f"call {name}() : () -> ()"


def variable(visibility, value):
    return f'memref.global "{visibility}" @v : memref<i8> = dense<{value}>\n'


CALLERS = function("@f", FOREIGN, call("@g")) + function("private @g", call("@h"))
READER = function("@f", FOREIGN, "%v = memref.get_global @v : memref<i8>")
LAUNCHER = function("@f", '"other.launch"() {kernel = #other.ref<@k>} : () -> ()')


@pytest.mark.parametrize(
    ("before", "after", "unchecked"),
    [
        (function("@f", DEAD), function("@f"), []),
        (function("@f", FOREIGN) + function("@g", DEAD), function("@f", FOREIGN) + function("@g"), []),
        (function("@f", FOREIGN, DEAD), function("@f", FOREIGN), ["@f"]),
        (function("@f"), function("@f", FOREIGN), ["@f"]),
        (function("private @f", FOREIGN, DEAD), function("private @f", FOREIGN), ["@f"]),
        (CALLERS + function("private @h", DEAD), CALLERS + function("private @h"), ["@f (through @h)"]),
        (variable("private", 1) + READER, variable("private", 2) + READER, ["@f (through @v)"]),
        (LAUNCHER + function("private @k"), LAUNCHER, ["@f (through @k)"]),
        (function("@f", FOREIGN, call("@f")), function("@f", FOREIGN, call("@f")), []),
        (function("private @f", FOREIGN) + variable("private", 1), "", []),
        ("", function("private @f", FOREIGN), []),
        ("", function("@f"), ["@f, which is new"]),
        (variable("public", 1), "", ["@v, which is gone"]),
        (variable("public", 1), variable("public", 2), ["@v"]),
        (f'{DEAD}\n"a.use"(%dead) : (i8) -> ()', f'{DEAD}\n"a.use"(%dead) : (i8) -> ()', []),
        (f"{DEAD}\n{FOREIGN}", FOREIGN, ["the ops outside any function"]),
        (
            f'"a.kernel"() ({{\n{DEAD}\n{FOREIGN}}}) {{sym_name = "k"}} : () -> ()',
            f'"a.kernel"() ({{\n{FOREIGN}}}) {{sym_name = "k"}} : () -> ()',
            ["@k"],
        ),
        (
            f"module @m {{ {function('@f', FOREIGN, DEAD)} }} module {{ {function('@f', DEAD)} {DEAD} }}",
            f"module @m {{ {function('@f', FOREIGN)} }} module {{ {function('@f')} }}",
            ["@m::@f", "the ops outside any function in @1"],
        ),
    ],
)
def test_a_change_that_was_not_run_is_found(before, after, unchecked):
    old, new = parse_module(before), parse_module(after)
    comparison = compare(old, new)
    assert (comparison.differences, unchecked_changes(old, new, comparison)) == ([], unchecked)


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_only_a_partial_check_accepts_a_change_that_was_not_run(capsys):
    Path("in.mlir").write_text(function('@"\\FF"', FOREIGN, DEAD))
    assert main(["--canonicalize", "--check", "in.mlir", "-o", "out.mlir"]) == 1 and not Path("out.mlir").exists()
    assert 'before and after: @"\\FF"\nnote: --check=partial accepts that' in capsys.readouterr().err
    assert main(["--canonicalize", "--check=partial", "in.mlir", "-o", "out.mlir"]) == 0
    assert "arith.constant" not in Path("out.mlir").read_text() and "0 of 1 functions" in capsys.readouterr().err


def test_a_division_by_poison_may_become_anything(capsys):
    Path("in.mlir").write_text("""func.func @f(%b: i8) -> i8 {
      %w = arith.extsi %b : i8 to i32
      %n = arith.trunci %w overflow<nuw> : i32 to i8
      %c1 = arith.constant 1 : i8
      %d = arith.addi %n, %c1 : i8
      %r = arith.divui %b, %d : i8
      return %r : i8
    }""")
    assert main(["in.mlir", "--canonicalize", "--check"]) == 0 and "trunci" not in capsys.readouterr().out
