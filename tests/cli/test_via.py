"""`--via` and `via=`, with MLIR 22 as the user's tool, and scripts around it as other versions."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from shapedtypes.cli import run
from shapedtypes.cli.opt import main
from shapedtypes.ir import FileLocation, ToolError, UnregisteredOp
from shapedtypes.syntax import parse_file, parse_module, print_ir
from tests.mlir import mlir_opt, tool

TOSA = """// é
func.func @f(%x: tensor<1x2xi32>, %o: tensor<1x1xi32>) -> tensor<1x1xi32> {
  %k = arith.constant {n = "é"} dense_resource<k> : tensor<1x2xi32> %a = tosa.abs %x : (tensor<1x2xi32>) -> tensor<1x2xi32>
  %y = linalg.conv_2d ins(%a, %k : tensor<1x2xi32>, tensor<1x2xi32>) outs(%o : tensor<1x1xi32>) -> tensor<1x1xi32>
  return %y : tensor<1x1xi32> loc("model.py":7:1)
}
{-# dialect_resources: { builtin: { k: "0x040000000100000002000000" } } #-}
"""
WEIGHTS = '"0x040000000100000002000000"'


@pytest.fixture
def via():
    return f"--via={tool('mlir-opt')}"


@pytest.fixture
def variant(tmp_path):
    """Makes a tool that is MLIR 22 with one change to all that it prints."""

    def make(old, new):
        script = tmp_path / "my tools; $HOME" / "opt"
        script.parent.mkdir()
        script.write_text(
            f"#!{sys.executable}\nimport re, subprocess, sys\n"
            f"text = subprocess.check_output([{tool('mlir-opt')!r}, *sys.argv[1:]], text=True)\n"
            f"print(re.sub({old!r}, {new!r}, text))"
        )
        script.chmod(0o755)
        return script

    return make


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["--mlir-print-op-generic"],
        ["--mlir-elide-resource-strings-if-larger=8", "--mlir-elide-elementsattrs-if-larger=1"],
    ],
)
def test_with_no_pass_the_output_is_the_tools_own(opt, via, flags):
    status, output, errors = opt(TOSA, via, *flags)
    assert (status, errors) == (0, "")
    assert output.strip() == mlir_opt(TOSA, *flags).replace("{-#\n\n#-}", "").strip()


@pytest.mark.parametrize("flags", [[], ["--mlir-print-local-scope"]])
def test_passes_run_beside_other_dialects_and_weights_come_through(opt, via, flags):
    output = opt("\ufeff" + TOSA, via, "--reduce-rank", *flags)[1]
    assert "tosa.abs %" in output and "conv_2d" not in output and WEIGHTS in mlir_opt(output)


def test_bytecode_is_read(opt, via):
    bytecode = subprocess.run([tool("mlir-opt"), "--emit-bytecode"], input=TOSA.encode(), capture_output=True).stdout
    assert opt(bytecode, via, "--split-input-file") == opt(TOSA, via)
    Path("in put.mlir").write_bytes(bytecode)
    assert WEIGHTS in print_ir(parse_file("in put.mlir", via=Path(tool("mlir-opt"))))


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_ops_point_into_the_users_file(end):
    module = parse_module(TOSA.replace("\n", end), "a b.mlir", via=tool("mlir-opt"))
    _, _, _, absolute, conv, end = module.walk()
    assert (absolute.source_place, conv.source_place) == ("a b.mlir:3:74", "a b.mlir:4:8")
    assert "\n  %y = linalg.conv_2d ins(%a, %k" in str(conv.error("is here"))
    assert end.location is FileLocation("model.py", 7, 1) and end.source_place == "model.py:7:1"


def test_locations_are_printed_as_the_tool_would(opt, via):
    output = opt(f"// -----\n{TOSA}", via, "--mlir-print-debuginfo", "--split-input-file")[1]
    assert 'loc("in put.mlir":5:8)' in output and 'loc("model.py":7:1)' in output and "program.mlir" not in output


def test_the_tools_errors_are_its_own_and_the_output_stays(opt, via):
    broken = f"module {{}}\n// -----\n{TOSA.replace('tosa.abs', 'tosa.nothing')}"
    status, _, errors = opt(broken, via, "--split-input-file", "-o", "in put.mlir")
    first, second, *_ = errors.splitlines()
    assert status == 1 and first.endswith("mlir-opt-22 could not read in put.mlir (exit status 1):")
    assert second.startswith("in put.mlir:5:75: error: custom op 'tosa.nothing' is unknown")
    assert Path("in put.mlir").read_text(encoding="utf-8") == broken


def test_the_tool_may_refuse_the_output():
    module = parse_module('"tosa.abs"() : () -> ()', "mine.mlir")
    with pytest.raises(ToolError, match=r"could not take the output .*\nmine.mlir:1:1: error: 'tosa.abs' op"):
        print_ir(module, via=tool("mlir-opt"))


@pytest.mark.parametrize("name", ["no-such-opt", "true; touch ran", ".", "true", "false"])
@pytest.mark.parametrize("flags", [[], ["--verify-diagnostics=only-expected"]])
def test_what_is_no_tool_gets_one_line(opt, name, flags):
    status, output, errors = opt(TOSA, "--via", name, *flags)
    assert (status, output, errors.count("\n")) == (1, "", 1) and name in errors and not Path("ran").exists()


def test_the_error_for_an_unknown_op_gives_a_command_that_works(opt, capsys):
    tool("mlir-opt")
    errors = opt(TOSA, "--cse")[2]
    command, *arguments = shlex.split(errors.splitlines()[0].partition("your own tool: ")[2])
    assert command == "shapedtypes-opt" and "--cse" in arguments and main(arguments) == 0
    assert "tosa.abs" in capsys.readouterr().out
    assert "--via=iree-opt" in opt("stablehlo.return")[2] and "--via=torch-mlir-opt" in opt("torch.operator")[2]


def test_a_function_is_printed_alone():
    function = parse_module("func.func private @f()\nfunc.func private @g()").body.block.first
    assert print_ir(function, via=tool("mlir-opt")) == "func.func private @f()\n"


def test_passes_work_inside_another_dialects_function(opt, via):
    program = """ml_program.func @f(%x: i32) -> i32 {
      %zero = arith.constant 0 : i32
      %y = arith.addi %x, %zero : i32
      ml_program.return %y : i32 }"""
    nested = opt(program, via, "--pass-pipeline=builtin.module(ml_program.func(canonicalize))")
    assert nested == opt(program, via, "--canonicalize") and "ml_program.return %arg0" in nested[1]


def test_a_program_is_run(opt, via, capsys):
    program = "func.func @main() -> i32 { %0 = arith.constant 7 : i32 return %0 : i32 }"
    subprocess.run([tool("mlir-opt"), "--emit-bytecode", "-o", "main.bc"], input=program.encode(), check=True)
    assert run.main(["main.bc"]) == 1 and "shapedtypes-run --via=mlir-opt" in capsys.readouterr().err
    assert run.main(["main.bc", via]) == 0 and capsys.readouterr().out == "out0 : i32 = 7\n"


TWO_CASTS = """func.func @f(%x: vector<4xi8>) -> (vector<1x4xi8>, vector<2x2xi8>) {
  %0 = vector.shape_cast %x : vector<4xi8> to vector<1x4xi8>
  %1 = vector.shape_cast %x : vector<4xi8> to vector<2x2xi8>
  return %0, %1 : vector<1x4xi8>, vector<2x2xi8>
}"""


@pytest.mark.parametrize(
    ("old", "new", "foreign"),
    [
        (r'(%1 = "vector).shape_cast', r"\1.reshape", "vector.reshape"),
        (r'(%1 = "vector.shape_cast")\(%arg0\) : \((.*?)\)', r"\1(%arg0, %arg0) : (\2, \2)", "vector.shape_cast"),
        ("2x2xi8", "3x2xi8", "vector.shape_cast"),
    ],
    ids=["an op that is gone", "other operands", "another rule"],
)
def test_an_op_of_another_version_passes_through(variant, old, new, foreign):
    module = parse_module(TWO_CASTS, via=variant(old, new))
    assert [(op.name, op.source_place) for op in module.walk(UnregisteredOp)] == [(foreign, "<text>:3:8")]


@pytest.mark.parametrize("name", ["mlir-opt-19", "mlir-opt-22", "iree-opt"])
def test_elements_whose_bytes_differ_by_version_come_through(name):
    if not shutil.which(name):
        pytest.skip(f"{name} is not on PATH")
    bits, numbers = [str(n % 3 == 0).lower() for n in range(131)], [f"{n}.5" for n in range(131)]
    text = f"""module attributes {{a.mask = dense<[{", ".join(bits)}]> : tensor<131xi1>,
      a.scales = dense<[{", ".join(numbers)}]> : tensor<131xtf32>}} {{}}"""
    module = parse_module(text, via=name)
    assert module.attributes == parse_module(text).attributes
    own = subprocess.run([name], input=text, capture_output=True, text=True, check=True).stdout
    assert print_ir(module, via=name).strip() == own.strip()


def test_an_op_whose_kinds_another_version_numbers_otherwise_passes_through(variant):
    text = "func.func @f(%m: memref<i8>, %v: i8) { %0 = memref.atomic_rmw assign %v, %m[] : (i8, memref<i8>) -> i8 return }"
    older = shutil.which("mlir-opt-19") or variant("kind = 3", "kind = 2")
    assert [op.name for op in parse_module(text, via=older).walk(UnregisteredOp)] == ["memref.atomic_rmw"]
    assert "atomic_rmw assign" in str(parse_module(text, via=tool("mlir-opt")))


def test_what_a_tool_says_when_it_succeeds_is_shown(opt, tmp_path):
    (script := tmp_path / "noisy").write_text(f'#!/bin/sh\necho "no plugin" >&2\nexec {tool("mlir-opt")} "$@"')
    script.chmod(0o755)
    status, _, errors = opt("", "--via=./noisy")
    assert status == 0 and errors.startswith("warning: ./noisy says: no plugin\n")


def test_what_we_cannot_read_is_reported_at_the_users_op(opt, variant):
    errors = opt(TWO_CASTS, "--via", str(variant("sym_name = ", "sym_name = new<>")))[2]
    assert errors.startswith("in put.mlir:1:1: error:") and "--mlir-print-op-generic` prints" in errors


TRANSPOSED = """func.func @f(%a: tensor<1x1x4x4xf32>, %c: tensor<1x1x4x4xf32>) -> tensor<1x1x4x4xf32> {
  %0 = linalg.mmt4d ins(%a, %a : tensor<1x1x4x4xf32>, tensor<1x1x4x4xf32>) outs(%c : tensor<1x1x4x4xf32>) -> tensor<1x1x4x4xf32>
  return %0 : tensor<1x1x4x4xf32>
}"""


def test_a_property_that_the_tool_would_drop_is_an_error(opt, via, variant):
    assert "linalg.matmul indexing_maps" in opt(TRANSPOSED, via, "--reduce-rank")[1]
    older = shutil.which("mlir-opt-19") or variant(r"indexing_maps = \[.*?\], ", "")
    status, output, errors = opt(TRANSPOSED, f"--via={older}", "--reduce-rank")
    assert (status, output) == (1, "") and "drops the property 'indexing_maps' of this 'linalg.matmul'" in errors
