"""The suite in tests/lit, under LLVM's own lit and FileCheck."""

import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.mlir import missing, tool

SUITE = Path(__file__).resolve().parents[1] / "lit"


@pytest.mark.slow
@pytest.mark.parametrize("on_mlir", [False, True], ids=["ours", "mlir-opt"])
def test_the_lit_suite_passes(on_mlir, tmp_path):
    opt = tool("mlir-opt")
    tool("FileCheck")
    if find_spec("lit") is None:
        missing("lit is not installed")
    command = [sys.executable, "-c", "from lit.main import main; main()", SUITE, "-v", "-j1", f"-Dscratch={tmp_path}"]
    run = subprocess.run([*command, *[f"-Dopt={opt}"] * on_mlir], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    wanted = [path.name for path in SUITE.glob("*.mlir") if not (on_mlir and "REQUIRES" in path.read_text())]
    assert sorted(re.findall(r"PASS: shapedtypes :: (\S+)", run.stdout)) == sorted(wanted)


def test_the_examples_of_the_guide_are_in_the_suite():
    shown = re.findall(r"(?ms)^```text\n(.*?)^```", (SUITE.parents[1] / "docs/lit.md").read_text())
    suite = "".join(path.read_text() for path in SUITE.glob("guide-*.mlir"))
    assert shown and all(example in suite for example in shown)
