"""What both commands share: reading their input, writing their output, and ending without a traceback."""

from __future__ import annotations

import argparse
import os
import signal
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from threading import current_thread, main_thread
from types import ModuleType
from typing import BinaryIO, NoReturn

from ..ir.errors import IRError
from ..ir.locations import Source
from ..syntax.files import decode
from ..types.errors import ShapedTypesError


class UsageError(ShapedTypesError):
    """The command line asks for something that cannot be done."""


class Arguments(argparse.ArgumentParser):
    """Reports a bad command line in one line, like any other error."""

    def error(self, message: str) -> NoReturn:
        raise UsageError(message)


def load(path: str) -> ModuleType:
    """Run a user's Python file, for the ops, passes and meanings that it declares."""
    stem = os.path.splitext(os.path.basename(path))[0]
    module = ModuleType(stem if stem not in sys.modules else f"loaded_{stem}")
    module.__file__ = path
    with open(path, "rb") as file:
        code = compile(file.read(), path, "exec", dont_inherit=True)
    sys.modules[module.__name__] = module
    sys.path.insert(0, os.path.dirname(os.path.abspath(path)))
    exec(code, vars(module))
    return module


def read_source(path: str) -> Source:
    if path == "-":
        return Source("<stdin>", decode(sys.stdin.buffer.read(), "<stdin>"))
    with open(path, "rb") as file:
        return Source(path, decode(file.read(), path))


@contextmanager
def open_output(path: str) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only if the block ends without an error."""
    if path == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe cannot be replaced
        with open(path, "wb") as file:
            yield file
        return
    target = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(target), f".shapedtypes-{os.urandom(6).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            if os.path.exists(target):
                os.chmod(temporary, os.stat(target).st_mode)
            yield file
        os.replace(temporary, target)
    except OSError as error:
        raise OSError(
            error.errno, error.strerror, path if error.filename in (None, temporary) else error.filename
        ) from None
    finally:
        if os.path.exists(temporary):
            os.remove(temporary)


def say(text: str) -> None:
    print(text, file=sys.stderr)


def table(rows: Sequence[Sequence[object]]) -> str:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(f"{cell!s:{width}}" for cell, width in zip(row, widths, strict=True)).rstrip() for row in rows
    )


class Timer:
    def __init__(self) -> None:
        self.spans: list[tuple[str, float]] = []

    @contextmanager
    def span(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.spans.append((name, time.perf_counter() - start))

    def report(self) -> None:
        total = sum(seconds for _, seconds in self.spans)
        rows = [(f"{seconds:8.4f} s", f"{seconds / (total or 1):6.1%}", name) for name, seconds in self.spans]
        say(table([*rows, (f"{total:8.4f} s", "100.0%", "total")]))


def report(error: ShapedTypesError) -> None:
    print(
        error if isinstance(error, IRError) else f"error: {error}",
        *getattr(error, "__notes__", ()),
        sep="\n",
        file=sys.stderr,
    )


def run_command(command: Callable[[], int]) -> int:
    """The exit status of a command: 1 after an error that it could not go on from."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 10_000))  # room for all the nesting limits at once
    if current_thread() is main_thread():  # so that a half-written output is removed
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        return command()
    except ShapedTypesError as error:
        report(error)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python reports the pipe as it exits
        return 0
    except OSError as error:
        print(f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}", file=sys.stderr)
    except MemoryError:
        print("error: out of memory", file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    return 1
