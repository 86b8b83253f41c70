"""The recipes of docs/toolchains.md run as they are written, where their exporters and IREE are on PATH."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[1]
RECIPES = re.findall(r"(?ms)^```console\n(.*?)^```$", (ROOT / "docs/toolchains.md").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("recipe", "exporter"),
    list(zip(RECIPES, ["torch_mlir", "jax", "tensorflow"], strict=True)),
    ids=["torch", "jax", "int8"],
)
def test_a_network_goes_from_its_exporter_into_a_compiler(recipe, exporter, tmp_path):
    commands = [shlex.split(command.replace("\\\n", "")) for command in re.split(r"(?m)^\$ ", recipe)[1:]]
    if absent := [name for name, *_ in commands if name != "shapedtypes-opt" and not shutil.which(name)]:
        pytest.skip(f"{absent[0]} is not on PATH")
    # Each exporter may have an environment of its own, which is that of the next tool in the recipe.
    tool = next(name for name, *_ in commands[1:] if name != "shapedtypes-opt")
    python = shutil.which("python", path=os.path.dirname(shutil.which(tool))) or sys.executable
    if subprocess.run([python, "-c", f"import importlib.util as u; exit(not u.find_spec('{exporter}'))"]).returncode:
        pytest.skip(f"{exporter} is not installed")
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    programs = {"python": [python], "shapedtypes-opt": [sys.executable, "-m", "shapedtypes.cli.opt"]}

    def run(name, *arguments):
        command, environment = [*programs.get(name, [name]), *arguments], {**os.environ, "PYTHONPATH": str(ROOT)}
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    said = ""
    for command in commands:
        done = run(*command)
        assert done.returncode == 0, done.stdout + done.stderr
        said += done.stderr
    before, after = map(int, re.search(r"--reduce-rank +(\d+) -> (\d+)", said).groups())
    assert after < before and "1 of 1 functions were run" in said
    np.save(tmp_path / "y.npy", np.load(tmp_path / "y.npy") + 1)
    assert run(*commands[-1]).returncode != 0
