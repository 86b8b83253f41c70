"""`shapedtypes-check` exits as `diff` does, and `--check=prove` asks for a proof."""

from pathlib import Path

import numpy as np
import pytest

from shapedtypes.cli import compare, opt, run

from ..checking.pairs import function, sides

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "eegnet.mlir"
SWAPPED = function("%x: i8, %y: i8", "i8", "%r = arith.addi «%x, %y|%y, %x» : i8")
DOUBLED = function("%x: i8", "i8", "%two = arith.constant 2 : i8", "%r = arith.«muli %x, %two|addi %x, %x» : i8")
WRONG = SWAPPED.replace("addi", "subi")
FOREIGN = function("%x: i8", "i8", '%r = "my.op"(%x) : (i8) -> i8')


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def check(text, *flags):
    for name, side in zip(("a.mlir", "b.mlir"), sides(text), strict=True):
        Path(name).write_text(side)
    return compare.main(["a.mlir", "b.mlir", *flags])


@pytest.mark.parametrize(
    ("text", "flags", "status", "said"),
    [
        (SWAPPED, [], 0, "@f: tested: the same on"),
        (SWAPPED, ["--prove"], 0, "@f: proved: for all element values; nothing was held concrete; chance of error"),
        (DOUBLED, ["--prove"], 2, "not proved: result 0 is not the same expression"),
        (WRONG, ["--prove"], 1, "@f: differs: result 0 was"),
        (FOREIGN, [], 2, "@f: not checked: a.mlir:2:6: 'my.op' has no meaning"),
        (WRONG + FOREIGN.replace("@f", "@g"), [], 1, "@g: not checked"),
        (SWAPPED + WRONG.replace("@f", "@g"), ["--function", "f"], 0, "@f: tested"),
        (SWAPPED + "«|func.func @g() { return }»", [], 2, "not checked: @g, which is new"),
        ("", [], 2, "nothing was checked"),
        (SWAPPED + "«|?»", [], 2, "b.mlir:4:2: error"),
        (SWAPPED, ["--function", "g"], 2, "there is no function @g"),
        (SWAPPED, ["--inputs", "absent.npz"], 2, "absent.npz: No such file"),
        (SWAPPED, ["--seed", "x"], 2, "invalid int value"),
    ],
)
def test_the_exit_status_is_that_of_diff(text, flags, status, said, capsys):
    assert check(text, *flags) == status
    assert said in "".join(capsys.readouterr())


def test_the_inputs_of_a_difference_can_be_run_again(capsys):
    assert check(WRONG, "--save-inputs", "in.npz") == 1
    said = capsys.readouterr().out
    values = []
    for name in "a.mlir", "b.mlir":
        assert run.main([name, "--inputs", "in.npz"]) == 0
        values.append(capsys.readouterr().out.split()[-1])
    assert "was {}, and is now {};".format(*values) in said


def test_the_users_inputs_are_tried(capsys):
    lines = "%s = arith.muli %x, %x : i64", "%c = arith.constant 15241578750190521 : i64"
    text = function("%x: i64", "i1", *lines, "%r = arith.cmpi «sle|slt», %s, %c : i64")
    np.savez("in.npz", arg0=np.int64(123456789))
    assert check(text, "--inputs", "in.npz") == 1 and "input 0: 123456789" in capsys.readouterr().out
    np.savez("in.npz", arg0=np.float32(1))
    assert check(text, "--inputs", "in.npz") == 2 and "must have dtype int64" in capsys.readouterr().err


def test_the_passes_on_the_example_network_are_proved(capsys, monkeypatch):
    monkeypatch.setitem(compare.compare.__kwdefaults__, "effort", 0)
    assert (
        opt.main([str(EXAMPLE), "--linalg-downscale-conv=tile=true", "--reduce-rank", "--check=prove", "-o", "o"]) == 0
    )
    assert "check: @main: proved" in capsys.readouterr().err


def test_a_change_that_is_only_tested_fails_a_proof(capsys):
    lines = "%dead = arith.constant 1 : i8", "%r = arith.bitcast %x : f32 to i32"
    Path("in.mlir").write_text(function("%x: f32", "i32", *lines))
    assert opt.main(["in.mlir", "--canonicalize", "--check=prove", "-o", "out.mlir"]) == 1
    assert "could not be proved: @f" in capsys.readouterr().err and not Path("out.mlir").exists()
