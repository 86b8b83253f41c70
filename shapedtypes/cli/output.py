"""`-o`: a file gets the whole output of a command that succeeded, or stays as it was."""

from __future__ import annotations

import errno
import io
import os
import re
import stat
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress

from .streams import Writer, naming, standard_output

_descriptor = re.compile(r"(?:/dev|/proc/(\d+)(?:/task/\d+)?)/fd/(\d+)").fullmatch
_MOST_LINKS = 40


def open_output(path: str) -> AbstractContextManager[Writer]:
    """A file is refused at once if it may not be written, and changes only if the block ends without an error.

    Standard output, a descriptor, a device and a pipe get the bytes as they come.
    """
    if path == "-":
        return nullcontext(standard_output())
    with naming(path):
        if named := _descriptor_behind(path):
            # Opening it anew would empty the file behind it, or write over what the shell has put there.
            is_ours = named[1] in (None, os.path.basename(os.path.realpath("/proc/self")))
            return _streamed(io.FileIO(int(named[2]), "w", closefd=False) if is_ours else io.FileIO(path, "a"), path)
        if not os.path.basename(path):
            return _streamed(io.FileIO(path, "w"), path)  # for the system's own error
        try:
            old = os.stat(path)
        except FileNotFoundError:
            return _replaced(path, None)
        if not stat.S_ISREG(old.st_mode):
            return _streamed(io.FileIO(path, "w"), path)
        if not old.st_mode & stat.S_IWUSR or not os.access(path, os.W_OK):  # the second is always true for root
            raise OSError(errno.EACCES, f"{os.strerror(errno.EACCES)}: the file is read-only")
        return _replaced(path, old) if _can_be_replaced(path, old) else _overwritten(path)


def is_standard_output(path: str) -> bool:
    """Whether what is written to `path` would be mixed with what is printed."""
    with suppress(OSError):
        return path == "-" or os.path.samestat(os.stat(path), os.fstat(1))
    return False


def _descriptor_behind(path: str) -> re.Match[str] | None:
    """The process and the number, if a path such as `/dev/stdout` leads to an open file."""
    for _ in range(_MOST_LINKS):
        folder = os.path.realpath(os.path.dirname(path))
        path = os.path.join(folder, os.path.basename(path))
        if (named := _descriptor(path)) or not os.path.islink(path):
            return named
        path = os.path.join(folder, os.readlink(path))
    return None


def _can_be_replaced(path: str, old: os.stat_result) -> bool:
    """A new file in its place would not have its other names, nor another user as its owner."""
    is_ours = not hasattr(os, "geteuid") or (old.st_uid, old.st_gid) == (os.geteuid(), os.getegid())
    return old.st_nlink == 1 and is_ours and os.access(os.path.dirname(os.path.realpath(path)), os.W_OK)


@contextmanager
def _streamed(file: io.FileIO, path: str) -> Iterator[Writer]:
    with file:
        yield Writer(file, path)


@contextmanager
def _replaced(path: str, old: os.stat_result | None) -> Iterator[Writer]:
    target = os.path.realpath(path)
    temporary = os.path.join(os.path.dirname(target), f".shapedtypes-{os.urandom(6).hex()}.tmp")
    try:
        with naming(path):
            file = io.FileIO(temporary, "x")
            if old is not None:
                os.chmod(temporary, old.st_mode)
        with _streamed(file, path) as writer:
            yield writer
        with naming(path):
            os.replace(temporary, target)
    finally:
        if os.path.exists(temporary):
            os.remove(temporary)


@contextmanager
def _overwritten(path: str) -> Iterator[Writer]:
    held = io.BytesIO()
    yield Writer(held, path)
    content = held.getbuffer()
    with naming(path), io.FileIO(path, "r+") as file:
        writer, size = Writer(file, path), file.seek(0, os.SEEK_END)
        try:  # the file grows first, so that a full disk leaves it as it was
            writer.write(content[size:])
        except BaseException:
            file.truncate(size)
            raise
        file.seek(0)
        writer.write(content[:size])
        file.truncate(len(content))
