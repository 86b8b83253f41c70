import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from shapedtypes.cli.opt import main

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
PROGRAM = """// é, in a comment
func.func @f(%x: tensor<1x4xi32>, %k: tensor<1x2xi32>, %o: tensor<1x3xi32>) -> tensor<1x3xi32> {
  %y = linalg.conv_2d {note = "naïve \\"x\\""} ins(%x, %k : tensor<1x4xi32>, tensor<1x2xi32>) outs(%o : tensor<1x3xi32>) -> tensor<1x3xi32>
  return %y : tensor<1x3xi32>
}
"""
WRONG = """
from shapedtypes.dialects import arith
from shapedtypes.ir import Operation
from shapedtypes.rewrite import NoMatch, Rewriter, apply_patterns, pattern, register_pass

@pattern
def right(op: arith.MulIOp, b: Rewriter):
    return arith.AddIOp(op.lhs, op.lhs) if op.rhs.constant_int == 2 else NoMatch("not a doubling")

@pattern
def unsigned_division(op: arith.DivSIOp, b: Rewriter):
    return arith.DivUIOp(op.lhs, op.rhs)

@register_pass
def both(module: Operation, *, max_depth: int = 9) -> None:
    apply_patterns(module, [right, unsigned_division], max_depth=max_depth)
"""
DIVISION = """func.func @f(%x: tensor<?xi32>, %y: tensor<?xi32>, %s: i32) -> (tensor<?xi32>, i32, i32) {
  %two = arith.constant 2 : i32
  %a = arith.muli %s, %two : i32
  %q = arith.divsi %x, %y : tensor<?xi32>
  %b = arith.muli %a, %two : i32
  return %q, %a, %b : tensor<?xi32>, i32, i32
}
func.func @opaque() {
  "other.op"() : () -> ()
  return
}
"""


def command(*arguments, **options):
    return subprocess.run([sys.executable, "-m", "shapedtypes.cli.opt", *arguments], capture_output=True, **options)


@pytest.mark.parametrize(
    "saved",
    [
        PROGRAM.replace("\n", "\r\n"),
        "\ufeff" + PROGRAM,
        PROGRAM.replace("  ", "\t"),
        PROGRAM.rstrip(),
        PROGRAM + "// end",
        PROGRAM.replace("\n", "\r"),
    ],
    ids=["crlf", "byte-order mark", "tabs", "no final newline", "final comment", "cr"],
)
def test_a_file_as_people_save_it_gives_the_same_output(opt, saved):
    assert opt(saved, "--reduce-rank") == opt(PROGRAM, "--reduce-rank")
    assert 'linalg.conv_1d {note = "na\\C3\\AFve \\22x\\22"}' in opt(saved, "--reduce-rank")[1]


@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_line_ends_inside_a_foreign_attribute_become_plain_outside_its_strings(opt, end):
    assert '#a.b<1,\n"x\ry">' in opt(f'module attributes {{a.b = #a.b<1,{end}"x\ry">}} {{}}')[1]


def test_flags_may_be_written_as_for_mlir_opt(opt):
    assert opt(PROGRAM, "-split-input-file", "-linalg-downscale-conv=tile=false tile") == opt(
        PROGRAM, "--linalg-downscale-conv"
    )


def test_an_empty_file_is_an_empty_module(opt):
    assert opt("") == (0, "module {\n}\n\n", "")


def test_standard_input_is_utf8_in_any_locale(opt):
    environment = {
        **os.environ,
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "PYTHONCOERCECLOCALE": "0",
        "PYTHONPATH": str(EXAMPLES.parent),
    }
    assert command(input=PROGRAM.encode(), env=environment).stdout.decode() == opt(PROGRAM)[1]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"ML\xefR\x0d", "is MLIR bytecode"),
        (PROGRAM.encode("utf-16"), "is not UTF-8"),
        (PROGRAM.encode("utf-16-be"), "is not UTF-8"),
        (b"\n" + PROGRAM.encode("latin-1"), "is not UTF-8 text (line 2)"),
    ],
)
def test_what_is_not_utf8_text_gets_one_line(opt, content, cause):
    status, output, errors = opt(content)
    assert (status, output, errors.count("\n")) == (1, "", 1) and f"in put.mlir {cause}" in errors


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing.mlir"], "missing.mlir: No such file"),
        (["."], ".: Is a directory"),
        (["in put.mlir", "-o", "no/out.mlir"], "no/out.mlir: No such file"),
        (["in put.mlir", "in put.mlir"], "is a second input file"),
        (["--canonicalise"], "did you mean --canonicalize?"),
        (["--linalg-downscale-conv=tiles=true"], "has no option 'tiles'; it has tile"),
        (["--vector-lower-contract=strategy=x"], "must be dot or outerproduct"),
        (["--inline=max-ops=many"], "must be an integer"),
        (["--load", "missing.py"], "missing.py: No such file"),
        (["--check=full"], "there are --check and --check=partial"),
        (["in put.mlir", "-o", "new/"], "new/: Is a directory"),
        (["-o"], "expected one argument"),
    ],
)
def test_a_bad_command_line_gets_one_line(opt, capsys, arguments, cause):
    opt(PROGRAM)
    assert main(arguments) == 1
    errors = capsys.readouterr().err
    assert errors.startswith("error: ") and cause in errors and errors.count("\n") == 1


def test_a_bad_program_gets_its_place_and_line(opt):
    status, output, errors = opt(
        "func.func @f(%x: tensor<2x3xf32>) {\n  %row = tensor.extract_slice %x[0, 0] [1, 3] [1, 1] : tensor<2x3xf32> to tensor<1xf32>\n  return\n}"
    )
    first, line, caret = errors.splitlines()
    assert (status, output, caret) == (1, "", "         ^") and line.startswith("  %row = ")
    assert first.startswith("in put.mlir:2:10: error: 'tensor.extract_slice' ")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_failed_part_prints_nothing_and_the_others_go_on(opt, end):
    status, output, errors = opt(
        "module @a {}\n// -----\n\noops\n// -----\nmodule @c {}".replace("\n", end), "--split-input-file"
    )
    assert (status, output) == (1, "module @a {\n}\n\n// -----\n// -----\nmodule @c {\n}\n\n")
    assert errors.startswith("in put.mlir:4:1: error: unknown op 'oops'") and errors.endswith("\noops\n^\n")


def test_the_output_is_replaced_only_after_success(opt, monkeypatch):
    broken = f"{PROGRAM}// -----\noops"
    assert opt(broken, "--split-input-file", "-o", "in put.mlir")[0] == 1
    assert Path("in put.mlir").read_text(encoding="utf-8") == broken
    os.chmod("in put.mlir", 0o640)
    os.symlink("in put.mlir", "link.mlir")
    assert opt(PROGRAM, "--reduce-rank", "-o", "link.mlir") == (0, "", "")
    assert "conv_1d" in Path("in put.mlir").read_text() and os.stat("in put.mlir").st_mode & 0o777 == 0o640

    def interrupted(*_, **__):
        yield "half"
        raise KeyboardInterrupt

    monkeypatch.setattr("shapedtypes.cli.opt.print_pieces", interrupted)
    assert opt(PROGRAM, "-o", "in put.mlir")[0] == 130
    assert Path("in put.mlir").read_text(encoding="utf-8") == PROGRAM and sorted(os.listdir()) == [
        "in put.mlir",
        "link.mlir",
    ]


def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run(
        [sys.executable, "-m", "shapedtypes.cli.opt", EXAMPLES / "eegnet.mlir"], stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, b"")


def test_the_printing_flags(opt):
    output = opt(
        PROGRAM,
        "--no-value-names",
        "--mlir-print-op-generic",
        "--mlir-print-local-scope",
        "--mlir-print-debuginfo",
        "--allow-unregistered-dialect",
    )[1]
    assert '"func.return"(%0) : (tensor<1x3xi32>) -> () loc("in put.mlir":4:3)' in output and "#loc" not in output


def test_dumps_diffs_and_timings_go_to_standard_error(opt):
    _, output, errors = opt(
        PROGRAM, "--cse", "--linalg-downscale-conv", "--mlir-print-ir-after-all", "--diff", "--mlir-timing"
    )
    assert output == opt(PROGRAM, "--cse", "--linalg-downscale-conv")[1]
    assert (
        errors.index("IR Dump After CSE (cse)")
        < errors.index("--cse changed nothing")
        < errors.index("IR Dump After LinalgDownscaleConv (linalg-downscale-conv)")
    )
    assert "\n-    %y = linalg.conv_2d" in errors and "\n+    %y = tensor.insert_slice" in errors
    assert [line.split("%  ")[1] for line in errors.splitlines()[-5:]] == [
        "parse and verify",
        "cse",
        "linalg-downscale-conv",
        "print",
        "total",
    ]


def test_the_report_counts_rewrites_and_says_why_an_op_is_left(opt):
    errors = opt(
        PROGRAM + PROGRAM.replace("@f", "@g").replace("1x2x", "2x2x").replace("1x4x", "2x4x"),
        "--linalg-downscale-conv",
        "--report",
    )[2]
    assert "--linalg-downscale-conv  16 -> 12    1 linalg.conv_2d" in errors
    assert "in put.mlir:8:8  linalg.conv_2d  tensor<1x3xi32>  in no spatial dim" in errors


def test_the_report_names_the_calls_and_loops_that_a_budget_left(opt):
    program = """func.func @g(%i: index) { vector.print %i : index return }
      func.func @f() { %c1 = arith.constant 1 : index %c9 = arith.constant 9 : index
        scf.for %i = %c1 to %c9 step %c1 { func.call @g(%i) : (index) -> () } return }"""
    errors = opt(program, "--inline=max-ops=0", "--unroll-loops=max-ops=0", "--report")[2]
    rows = [line.split() for line in errors.splitlines() if line.endswith("past max-ops")]
    assert [(row[0], row[3]) for row in rows] == [("--inline", "func.call"), ("--unroll-loops", "scf.for")]
    assert "calls and loops left" not in opt(program, "--inline", "--unroll-loops", "--report")[2]


def test_a_users_strings_stay_text_in_the_graph(opt):
    errors = opt(
        r'%v = "a\"]; x -> y [\\.b"() {k = "<b>\\N&amp;\0A"} : () -> i1' + '\n"c.d"(%v) : (i1) -> ()', "--view-op-graph"
    )[2]
    assert r'[label = "a\"]; x -> y [\\.b\nk = \"<b>\\\\N&amp;amp;\\0A\"\n%v : i1"];' in errors
    assert "n1 -> n2 [label = 0];" in errors
    if shutil.which("dot"):
        plain = subprocess.run(["dot", "-Tplain"], input=errors, capture_output=True, text=True, check=True).stdout
        assert [line.split()[0] for line in plain.splitlines()] == ["graph", "node", "node", "node", "edge", "stop"]


def test_check_passes_a_right_rewrite_and_names_what_it_could_not_run(opt):
    Path("mine.py").write_text(WRONG)
    status, output, errors = opt(DIVISION, "--load", "mine.py", "--right", "--check")
    assert status == 0 and "arith.muli" not in output
    assert (
        "@opaque was not checked: in put.mlir:9:3: 'other.op' has no meaning" in errors and "1 of 2 functions" in errors
    )


def test_check_names_the_pass_the_pattern_the_place_and_the_element(opt):
    Path("mine.py").write_text(WRONG)
    status, output, errors = opt(
        DIVISION, "--load", "mine.py", "--cse", "--both=max-depth=5", "--canonicalize", "--check", "-o", "out.mlir"
    )
    assert (status, output, os.path.exists("out.mlir")) == (1, "", False)
    assert (
        "in put.mlir:4:8: error: in --both, pattern 'unsigned_division' on this 'arith.divsi' changed what is computed by @f: result 0["
        in errors
    )


def test_help_lists_every_pass_with_its_options(capsys):
    assert main(["--help"]) == 0
    assert "--linalg-downscale-conv[=tile=false]" in capsys.readouterr().out
