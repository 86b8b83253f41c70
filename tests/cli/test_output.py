"""Where the output of both commands goes, and what their exit status says about it."""

import contextlib
import gc
import io
import os
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from shapedtypes.cli import opt, run

from .test_opt import DIVISION, EXAMPLES, WRONG

PROGRAM = 'func.func @main() -> i1 {\nvector.print str "é\\FF"\n%t = arith.constant true\nreturn %t : i1\n}'
SILENT = "func.func @main() -> i1 {\n%t = arith.constant true\nreturn %t : i1\n}"
both = pytest.mark.parametrize("main", [opt.main, run.main], ids=["opt", "run"])


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.mlir").write_text(SILENT)
    Path("out").write_text("old")


def shell(line, **environment):
    """Runs a line in which `opt` and `run` are the commands."""
    commands = "".join(f'{name}() {{ "$PYTHON" -m shapedtypes.cli.{name} "$@"; }}; ' for name in ("opt", "run"))
    environment = {**os.environ, "PYTHON": sys.executable, "PYTHONPATH": str(EXAMPLES.parent), **environment}
    return subprocess.run(["sh", "-c", commands + line], capture_output=True, env=environment)


def output_of(main):
    assert main(["in.mlir", "-o", "fresh"]) == 0
    return Path("fresh").read_bytes()


@contextlib.contextmanager
def broken_pipe():
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "w") as stream:
        yield stream


def full_device():
    if not os.path.exists("/dev/full"):
        pytest.skip("there is no /dev/full")
    return open("/dev/full", "w")


unusable = pytest.mark.parametrize("stream", [contextlib.nullcontext, broken_pipe, full_device])


@both
@unusable
@pytest.mark.parametrize("argument", ["in.mlir", "--help"])
def test_output_that_cannot_be_written_is_a_failure(main, stream, argument, capsys):
    with stream() as file, contextlib.redirect_stdout(file):
        status = main([argument])
    errors = capsys.readouterr().err
    assert (status, errors[:23]) == ((141, "") if stream is broken_pipe else (1, "error: standard output:"))


@unusable
def test_the_status_tells_whether_the_file_is_new_whatever_becomes_of_messages(stream):
    Path("division.mlir").write_text(DIVISION)
    Path("mine.py").write_text(WRONG)
    with stream() as file, contextlib.redirect_stdout(file), contextlib.redirect_stderr(file):
        assert opt.main(["division.mlir", "--load", "mine.py", "--both", "--check", "-o", "out"]) == 1
        assert opt.main(["in.mlir", "--cse", "--report", "-o", "out"]) != 0
        assert Path("out").read_text() == "old"
        assert opt.main(["in.mlir", "--cse", "--check", "-o", "out"]) == 0
    assert Path("out").read_bytes() == output_of(opt.main)


def test_closed_descriptors_give_a_status_and_no_traceback():
    done = shell("opt in.mlir >&-; echo $?; opt <&-; echo $?; opt missing 2>&-; echo $?")
    assert done.stdout == b"1\n1\n1\n"
    assert done.stderr == b"error: standard output: Bad file descriptor\nerror: standard input: Bad file descriptor\n"


@both
def test_a_read_only_file_is_refused(main, capsys):
    os.chmod("out", 0o444)
    os.symlink("out", "link")
    assert main(["in.mlir", "-o", "out"]) == main(["in.mlir", "-o", "link"]) == 1
    assert Path("out").read_text() == "old" and "out: Permission denied" in capsys.readouterr().err


@both
@pytest.mark.parametrize("link", [os.link, os.symlink])
@pytest.mark.parametrize("old", ["old", "old" * 1000], ids=["shorter", "longer"])
def test_links_stay_links(main, link, old):
    Path("out").write_text(old)
    link("out", "link")
    assert main(["in.mlir", "-o", "link"]) == 0
    assert os.path.samefile("out", "link") and Path("out").read_bytes() == output_of(main)


def test_a_file_with_hard_links_is_left_as_it_was_after_a_failure():
    os.link("out", "link")
    Path("parts.mlir").write_text(f"{SILENT}\n// -----\noops")
    assert opt.main(["parts.mlir", "--split-input-file", "-o", "out"]) == 1
    Path("large.mlir").write_text(f'module attributes {{a.b = "{"x" * 5000}"}} {{}}')
    assert b"out: File too large" in shell("ulimit -f 2; opt large.mlir -o out").stderr
    assert Path("out").read_text() == "old"


@both
@pytest.mark.parametrize("mode", ["ab", "r+b"])
def test_a_descriptor_is_written_where_it_stands(main, mode):
    with open("out", mode, buffering=0) as file:
        file.seek(3)
        os.symlink(f"/dev/fd/{file.fileno()}", "link")
        assert main(["in.mlir", "-o", "link"]) == 0
        file.write(b"end")
    assert Path("out").read_bytes() == b"old" + output_of(main) + b"end"


def test_what_a_program_prints_stays_out_of_an_npz_on_standard_output():
    Path("in.mlir").write_text(PROGRAM, encoding="utf-8")
    done = shell("run in.mlir -o /dev/stdout > out")
    with np.load("out") as stored:
        assert (done.returncode, done.stderr, stored["out0"].item()) == (0, b"\xc3\xa9\xff", True)


def test_text_comes_out_whatever_the_streams_can_encode():
    Path("é.mlir").write_text(PROGRAM, encoding="utf-8")
    stdout, stderr = (io.TextIOWrapper(io.BytesIO(), "ascii") for _ in range(2))
    with contextlib.redirect_stdout(stdout), contextlib.redirect_stderr(stderr):
        assert (run.main(["é.mlir"]), run.main(["é.mlir", "--vscale", "0"])) == (0, 1)
    assert stdout.buffer.getvalue() == b"\xc3\xa9\xffout0 : i1 = True\n"
    assert stderr.buffer.getvalue().startswith(b"\\xe9.mlir:1:1: error: ")


@both
def test_a_loaded_file_that_exits_is_no_success(main, capsys):
    Path("leaves.py").write_text("raise SystemExit")
    assert main(["in.mlir", "--load", "leaves.py"]) == 1 and "called exit()" in capsys.readouterr().err


@both
def test_a_host_process_keeps_its_settings_and_gets_the_output(main):
    def settings():
        collector = gc.isenabled(), gc.get_threshold(), gc.get_freeze_count()
        return collector, sys.getrecursionlimit(), signal.getsignal(signal.SIGTERM), sys.path.copy()

    Path("empty.py").touch()
    before = settings()
    with contextlib.redirect_stdout(io.StringIO()) as output:
        assert main(["in.mlir", "--load", "empty.py"]) == 0
    assert settings() == before and "i1" in output.getvalue()
