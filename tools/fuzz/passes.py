"""The passes under test. They run in a process of their own, which may use another checkout and may die."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from .toolchain import Failure


class Passes:
    """`shapedtypes-opt` of the checkout in a folder. Close it after use."""

    def __init__(self, checkout: Path) -> None:
        self._checkout, self._folder = checkout, TemporaryDirectory(prefix="fuzz-")
        self._server = self._start()

    def _start(self) -> subprocess.Popen[str]:
        command = [sys.executable, "-P", str(Path(__file__).with_name("serve.py"))]
        env = {**os.environ, "PYTHONPATH": str(self._checkout), "OPENBLAS_NUM_THREADS": "1"}
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=env)

    def run(self, program: str, flags: Sequence[str]) -> str | Failure:
        source, target = Path(self._folder.name, "in.mlir"), Path(self._folder.name, "out.mlir")
        source.write_text(program, encoding="utf-8")
        assert self._server.stdin and self._server.stdout
        print(json.dumps([str(source), *flags, "-o", str(target)]), file=self._server.stdin, flush=True)
        answer = self._server.stdout.readline()
        if not answer:
            self._server.communicate()
            died, self._server = self._server, self._start()
            return Failure(f"ended with status {died.returncode}", is_crash=True)
        status, messages = json.loads(answer)
        if status == 0:
            return target.read_text(encoding="utf-8")
        lines = messages.strip().splitlines() or [f"ended with status {status}"]
        return Failure(lines[-1] if "Traceback" in messages else lines[0].split("error: ", 1)[-1])

    def close(self) -> None:
        self._server.communicate()
        self._folder.cleanup()
