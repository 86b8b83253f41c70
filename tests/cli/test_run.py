from pathlib import Path

import ml_dtypes
import numpy as np
import pytest

from shapedtypes.cli import opt
from shapedtypes.cli.run import main

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
DOUBLE = """func.func @double(%x: tensor<?x2xT>) -> tensor<?x2xT> {
  %y = arith.addf %x, %x : tensor<?x2xT>
  return %y : tensor<?x2xT>
}"""


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(text, *flags, **inputs):
        Path("p.mlir").write_text(text)
        np.savez("in.npz", **inputs)
        return main(["p.mlir", "--inputs", "in.npz", *flags]), *capsys.readouterr()

    return call


def test_the_example_network_gives_pytorchs_values_before_and_after(tmp_path):
    data, reduced, out = str(EXAMPLES / "eegnet.npz"), str(tmp_path / "reduced.mlir"), str(tmp_path / "out.npz")
    assert opt.main([str(EXAMPLES / "eegnet.mlir"), "--linalg-downscale-conv", "--reduce-rank", "-o", reduced]) == 0
    for program in str(EXAMPLES / "eegnet.mlir"), reduced:
        assert main([program, "--inputs", data, "-o", out]) == 0
        with np.load(out) as found, np.load(data) as expected:
            np.testing.assert_allclose(found["out0"], expected["out0"], rtol=1e-4, atol=1e-6)


def test_results_are_printed_without_an_output_file(run):
    assert run(DOUBLE.replace("T", "f32"), arg0=np.float32([[1, 0.25]]), other=1) == (
        0,
        "out0 : tensor<?x2xf32> =\n[[2.  0.5]]\n",
        "",
    )


def test_small_floats_go_through_files_as_their_bytes(run):
    assert run(DOUBLE.replace("T", "bf16"), "-o", "out", arg0=np.array([[1.5, 3]], ml_dtypes.bfloat16))[0] == 0
    with np.load("out") as stored:
        assert stored["out0"].view(ml_dtypes.bfloat16).tolist() == [[3, 6]]


def test_elements_with_no_value_are_marked(run):
    status, _, errors = run(
        "func.func @f() -> tensor<2xi8> {\n%e = tensor.empty() : tensor<2xi8>\nreturn %e : tensor<2xi8>\n}",
        "-o",
        "out.npz",
    )
    with np.load("out.npz") as stored:
        assert status == 0 and "no value" in errors and stored["poison_out0"].tolist() == [True, True]


@pytest.mark.parametrize(
    ("flags", "inputs", "cause"),
    [
        ([], {}, "takes 1 inputs (arg0), but in.npz has no keys"),
        ([], {"arg0": np.zeros((1, 2), np.float32), "arg1": 0}, "has arg0, arg1"),
        (
            [],
            {"arg0": np.zeros((1, 3), np.float32)},
            "input 0 is for a tensor<?x2xf32>, so it must have shape ?x2, not 1x3",
        ),
        ([], {"arg0": np.zeros((1, 2))}, "must have dtype float32, not float64"),
        ([], {"arg0": np.array([[{}, {}]], object)}, "not an .npz file of plain arrays"),
        (["--inputs", "p.mlir"], {}, "p.mlir is not an .npz file"),
        (["--function", "other"], {}, "there is no function @other with a body; the module has @double"),
        (["--vscale", "0"], {"arg0": np.zeros((1, 2), np.float32)}, "vscale 0"),
        (["--max-bytes", "100"], {"arg0": np.zeros((100, 2), np.float32)}, "past the budget of 100"),
    ],
)
def test_inputs_that_do_not_fit_are_named(run, flags, inputs, cause):
    status, output, errors = run(DOUBLE.replace("T", "f32"), *flags, **inputs)
    assert (status, output) == (1, "") and cause in errors
