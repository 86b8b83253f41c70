"""Running a command: the settings that it needs for as long as it runs, and an exit status in place of a traceback."""

from __future__ import annotations

import gc
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import current_thread, main_thread

from ..types.errors import ShapedTypesError
from .errors import is_from_users_code, report, report_users_error
from .streams import note, standard_output

_RECURSION_LIMIT = 10_000  # room for all the nesting limits at once
# Nearly all that is allocated stays alive, so frequent collections would take a third of the time for nothing.
_RARE_COLLECTIONS = 1_000_000, 20, 20


@contextmanager
def _settings() -> Iterator[None]:
    """A process may call a command's `main`, and gets its own settings back."""
    with ExitStack() as undo:
        if sys.getrecursionlimit() < _RECURSION_LIMIT:
            undo.callback(sys.setrecursionlimit, sys.getrecursionlimit())
            sys.setrecursionlimit(_RECURSION_LIMIT)
        if current_thread() is main_thread():  # threads could put them back in the wrong order
            undo.callback(gc.set_threshold, *gc.get_threshold())
            gc.set_threshold(*_RARE_COLLECTIONS)
            if signal.getsignal(signal.SIGTERM) is signal.SIG_DFL:  # so that a half-written output is removed
                undo.callback(signal.signal, signal.SIGTERM, signal.SIG_DFL)
                signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        yield


def run_command(command: Callable[[], int], failure: int = 1) -> int:
    """The exit status of a command: `failure` after an error that it could not go on from."""
    try:
        with _settings():
            status = command()
        standard_output()  # which raises if what a loaded file printed cannot be written
        return status
    except ShapedTypesError as error:
        report(error)
    except BrokenPipeError:
        return 141  # as the shell reports of any program whose reader has left, and as quietly
    except MemoryError:
        note("error: out of memory")
    except Exception as error:
        if is_from_users_code(error):
            report_users_error(error)
        elif isinstance(error, OSError):
            note(f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
        else:
            raise
    except KeyboardInterrupt:
        return 130
    except SystemExit as stop:
        if stop.code:
            raise
        note("error: a loaded file called exit() before the job was done")
    return failure


def run_as_process(main: Callable[[], int]) -> int:
    """For a process that ends with the command, and so has no use for a collection after it."""
    gc.set_threshold(*_RARE_COLLECTIONS)
    status = main()
    gc.freeze()
    return status
