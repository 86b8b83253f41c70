import sys
from pathlib import Path

import pytest

from shapedtypes.cli.opt import main


@pytest.fixture
def opt(tmp_path, capsys, monkeypatch):
    """Runs the command on a file `in put.mlir`, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def run(content, *flags):
        Path("in put.mlir").write_bytes(content if isinstance(content, bytes) else content.encode())
        return main(["in put.mlir", *flags]), *capsys.readouterr()

    return run
