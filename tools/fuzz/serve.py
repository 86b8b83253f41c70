"""Runs `shapedtypes-opt` again and again in one process, with whichever checkout is on the path.

Each line of the input is a list of arguments, in JSON. Each line of the output is an exit status and the messages.
"""

import json
import resource
import signal
import sys
import tempfile
import traceback
from contextlib import redirect_stderr

from shapedtypes.cli.opt import main

_MOST_SECONDS = 20
_MOST_BYTES = 2_000_000_000


def serve() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (_MOST_BYTES, _MOST_BYTES))
    for line in sys.stdin:
        signal.setitimer(signal.ITIMER_PROF, _MOST_SECONDS)  # which ends the process
        with tempfile.TemporaryFile("w+", encoding="utf-8") as messages, redirect_stderr(messages):
            try:
                status = main(json.loads(line))
            except Exception:
                traceback.print_exc()
                status = 1
            messages.seek(0)
            print(json.dumps([status, messages.read()]), flush=True)


if __name__ == "__main__":
    serve()
