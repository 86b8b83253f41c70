"""Standard input, output and error. A write either arrives whole or raises, and leaves nothing in Python's buffers.

Python would write what is left there once more as it exits, and change the exit status if that failed.
"""

from __future__ import annotations

import errno
import io
import os
import select
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, TextIO


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Have an error of the system name the file as the user knows it."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), name) from None


class Writer:
    """Takes bytes for an unbuffered file."""

    def __init__(self, file: IO[Any] | None, name: str) -> None:
        self._file, self._name = file, name

    def write(self, content: bytes | memoryview) -> None:
        data = memoryview(content)
        with naming(self._name):
            while data:
                if self._file is None:
                    raise OSError(errno.EBADF, os.strerror(errno.EBADF))
                if isinstance(self._file, io.TextIOBase):  # a host process has put a `StringIO` in its place
                    self._file.write(str(data, "utf-8", "surrogateescape"))
                    return
                count = self._file.write(data)
                if count is None:  # the other end made the pipe non-blocking, and it is full
                    select.select([], [self._file], [])
                data = data[count:]


def _writer(stream: TextIO | None, name: str) -> Writer:
    if stream is None or stream.closed:
        return Writer(None, name)
    with naming(name):
        stream.flush()  # what a loaded file printed comes first
    binary = getattr(stream, "buffer", stream)
    return Writer(getattr(binary, "raw", binary), name)


def standard_output() -> Writer:
    return _writer(sys.stdout, "standard output")


def standard_error() -> Writer:
    return _writer(sys.stderr, "standard error")


class Text(io.StringIO):
    """A text file over a writer. It is UTF-8 in any locale, and a string of the program keeps its very bytes."""

    def __init__(self, writer: Writer) -> None:
        super().__init__()
        self._writer = writer

    def write(self, text: str) -> int:
        self._writer.write(text.encode("utf-8", "surrogateescape"))
        return len(text)


def show(text: str) -> None:
    """Write lines to standard output."""
    Text(standard_output()).write(text + "\n")


def say(text: str, encoding: str = "utf-8") -> None:
    """Write lines that the user asked for to standard error. If they cannot be written, the job was not done."""
    standard_error().write(f"{text}\n".encode(encoding, "backslashreplace"))


def note(text: str) -> None:
    """Write a message to standard error if it will take one. The exit status does not depend on it."""
    with suppress(OSError):
        say(text, getattr(sys.stderr, "encoding", None) or "utf-8")


def read_standard_input() -> bytes:
    with naming("standard input"):
        if sys.stdin is None:
            raise OSError(errno.EBADF, os.strerror(errno.EBADF))
        return sys.stdin.buffer.read()
