import io
import zipfile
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


def copying(type):
    return f"func.func @f(%a: memref<{type}>, %b: memref<{type}>) {{\nmemref.copy %a, %b : memref<{type}> to memref<{type}>\nreturn\n}}"


@pytest.mark.parametrize("before", [[0, 0], [1, 2]])
def test_the_buffers_that_were_written_are_printed_or_saved(run, before):
    inputs = {"arg0": np.int8([1, 2]), "arg1": np.int8(before)}
    assert run(copying("2xi8"), **inputs) == (0, "arg1 : memref<2xi8> = [1 2]\n", "")
    assert run(copying("2xi8"), "-o", "out.npz", **inputs) == (0, "", "")
    with np.load("out.npz") as stored:
        assert {key: array.tolist() for key, array in stored.items()} == {"arg1": [1, 2]}


@pytest.mark.parametrize(("type", "dtype"), [("i8", np.int8), ("bf16", ml_dtypes.bfloat16)])
def test_poison_goes_in_and_out_of_files(run, type, dtype):
    inputs = {"arg0": np.array([1, 2], dtype), "poison_arg0": [False, True], "arg1": np.zeros(2, dtype)}
    assert run(copying(f"2x{type}"), **inputs)[1].replace(".0", "") == f"arg1 : memref<2x{type}> = [1 --]\n"
    assert run(copying(f"2x{type}"), "-o", "out.npz", **inputs)[0] == 0
    with np.load("out.npz") as stored:
        assert (stored["arg1"].view(dtype).tolist(), stored["poison_arg1"].tolist()) == ([1, 0], [False, True])
    assert "the shape of arg0" in run(copying(f"2x{type}"), **inputs | {"poison_arg0": [True]})[2]


def test_every_element_of_a_large_result_with_poison_is_printed(run):
    ones = np.ones(2000, np.int8)
    output = run(copying("2000xi8"), arg0=ones, poison_arg0=np.arange(2000) == 1000, arg1=ones)[1]
    assert output.partition("= [")[2].rstrip("]\n").split() == ["1"] * 1000 + ["--"] + ["1"] * 999


def test_the_bytes_of_one_float_are_not_taken_for_another(run):
    status, _, errors = run(DOUBLE.replace("T", "f16"), arg0=np.ones((1, 2), ml_dtypes.bfloat16))
    assert status == 1 and "must have dtype float16, not 2 raw bytes" in errors
    doubling = "func.func @f(%m: memref<T>) {\n%x = memref.load %m[] : memref<T>\n%y = arith.addf %x, %x : T\nmemref.store %y, %m[] : memref<T>\nreturn\n}"
    assert run(doubling.replace("T", "f8E4M3FN"), "-o", "out.npz", arg0=ml_dtypes.float8_e4m3fn(1.5))[0] == 0
    assert run(doubling.replace("T", "f8E4M3FN"), "--inputs", "out.npz")[1] == "arg0 : memref<f8E4M3FN> = 6\n"
    assert "not float8_e4m3fn" in run(doubling.replace("T", "f8E5M2"), "--inputs", "out.npz")[2]


def damaged_archives():
    plain = io.BytesIO()
    np.save(plain, np.zeros((1, 2), np.float32))

    def archive(member=None, method=zipfile.ZIP_STORED):
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w", method) as file:
            file.writestr("arg0.npy", plain.getvalue() if member is None else member)
        return content.getvalue()

    def changed(content, offset, byte):
        return content[:offset] + bytes([byte]) + content[offset + 1 :]

    entry = archive().index(b"PK\1\2")
    return {
        "empty": b"",
        "npy": plain.getvalue(),
        "cut short": archive()[:-30],
        "encrypted": changed(archive(), entry + 8, 1),
        "unknown compression": changed(archive(), entry + 10, 99),
        "wrong checksum": changed(archive(), entry - 1, 1),
        "damaged deflate": changed(archive(method=zipfile.ZIP_DEFLATED), 38, 255),
        "damaged lzma": changed(archive(method=zipfile.ZIP_LZMA), 47, 255),
        "open header": archive(plain.getvalue().replace(b"}", b"(")),
        "huge shape": archive(plain.getvalue().replace(b"(1, 2), }" + b" " * 20, b"(" + b"9" * 21 + b", 2), }")),
        "more data than shape": archive(plain.getvalue() + bytes(8)),
    }


@pytest.mark.parametrize("kind", damaged_archives())
def test_an_unreadable_npz_gets_one_line(run, kind):
    Path("bad.npz").write_bytes(damaged_archives()[kind])
    status, output, errors = run(DOUBLE.replace("T", "f32"), "--inputs", "bad.npz")
    assert (status, output, errors.count("\n")) == (1, "", 1) and errors.startswith("error: bad.npz is not an .npz")


def test_a_symbol_that_is_not_text_is_spelled_as_in_mlir(run):
    text = 'func.func @"\\FF"() -> i1 {\n%t = arith.constant true\nreturn %t : i1\n}'
    assert run(text, "--function", '@"\\FF"') == run(text, "--function", "\udcff") == (0, "out0 : i1 = True\n", "")
    assert 'the module has @"\\FF"' in run(text, "--function", "f")[2]
