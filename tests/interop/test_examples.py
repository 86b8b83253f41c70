import runpy
from pathlib import Path

from ..mlir import mlir_opt
from .peers import peer

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"


def test_the_xdsl_pattern(capsys):
    peer("xdsl")
    runpy.run_path(str(EXAMPLES / "xdsl_pattern.py"), run_name="__main__")
    printed = capsys.readouterr().out
    assert "into memref<4x8xf32, strided<[16, 1], offset: 8>, 3 : i32>" in printed
    mlir_opt(printed)


def test_the_script_on_jaxlib(capsys):
    peer("jaxlib")
    runpy.run_path(str(EXAMPLES / "jaxlib_bindings.py"), run_name="__main__")
    printed = capsys.readouterr().out
    assert "-> tensor<?x2x64xf32, #stablehlo.bounds<512, ?, ?>>" in printed
    assert printed.endswith("tensor<?x8x8xbf16, #stablehlo.bounds<1024, ?, ?>>\n")
