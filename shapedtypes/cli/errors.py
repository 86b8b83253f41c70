"""Showing an error, with the file and line of the user's Python code that it came from."""

from __future__ import annotations

import sys
from types import TracebackType

from ..ir.errors import IRError
from ..types.errors import ShapedTypesError
from .streams import note

_NOT_THE_USERS = {"shapedtypes", "numpy", "ml_dtypes", "tqdm", *sys.stdlib_module_names}
_MOST_FRAMES = 4


def report(error: ShapedTypesError) -> None:
    lines = [str(error) if isinstance(error, IRError) else f"error: {error}", *getattr(error, "__notes__", ())]
    note("\n".join([*lines, *_python_places(error)]))


def _python_places(error: BaseException) -> list[str]:
    """Innermost first. The verifier, the parser and the interpreter raise an error anew, to give it an op's place."""
    from linecache import getline

    frames = _users_frames(error)
    while not frames and error.__context__ is not None:
        error = error.__context__
        frames = _users_frames(error)
    lines = []
    for depth, frame in enumerate(frames[::-1][:_MOST_FRAMES]):
        code = frame.tb_frame.f_code
        verb = "called from" if depth else "raised in"
        lines.append(f"{code.co_filename}:{frame.tb_lineno}: note: {verb} {code.co_qualname}")
        if text := getline(code.co_filename, frame.tb_lineno).strip():
            lines.append(f"  {text}")
    return lines


def _users_frames(error: BaseException) -> list[TracebackType]:
    frames, frame = [], error.__traceback__
    while frame is not None:
        names = frame.tb_frame.f_globals
        spec = names.get("__spec__")  # which has the real name of a module that runs as `__main__`
        module = names.get("__name__", "") if spec is None else spec.name
        is_generated = frame.tb_frame.f_code.co_filename.startswith("<")
        if not is_generated and module.partition(".")[0] not in _NOT_THE_USERS:
            frames.append(frame)
        frame = frame.tb_next
    return frames


def is_from_users_code(error: Exception) -> bool:
    return isinstance(error, SyntaxError) or bool(_users_frames(error))


def report_users_error(error: Exception) -> None:
    """Python's own traceback, from the first line of the user's code on."""
    from traceback import format_exception

    note("".join(format_exception(type(error), error, next(iter(_users_frames(error)), None))).rstrip())
