"""How a worker stops after an error.

Faust acknowledges a batch when an exception leaves an agent, which loses it. So nothing is unwound: the process is
replaced at once, and the new one starts from the committed offsets.
"""

import multiprocessing
import os
import sys
import time
from typing import NoReturn

from socialtl.errors import SocialtlError
from stream.kafka.transactions import FencedError
from stream.logs import fields, log
from stream.worker.checks import LostTableError

FAILURES_VARIABLE = "_SOCIALTL_FAILURES"
MOST_FAILURES = 8
_HEALTHY_SECONDS = 300
_started = time.monotonic()


def failures_so_far() -> int:
    return int(os.environ.get(FAILURES_VARIABLE, 0))


def start_over(error: BaseException) -> NoReturn:
    failures = 1 if time.monotonic() - _started > _HEALTHY_SECONDS else failures_so_far() + 1
    if isinstance(error, FencedError):
        failures = 1  # it was paused or cut off, and nothing is wrong with it
    elif isinstance(error, LostTableError):
        failures = MOST_FAILURES + 1
    explains_itself = isinstance(error, SocialtlError) or type(error).__module__.startswith(("aiokafka", "faust"))
    action = "giving up" if failures > MOST_FAILURES else "starting over from the committed offsets"
    log.error(action, exc_info=error, extra=fields(failures=failures, cause=str(error) if explains_itself else None))
    for child in multiprocessing.active_children():
        child.kill()
        child.join()
    if failures > MOST_FAILURES:
        os._exit(os.EX_SOFTWARE)
    os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], os.environ | {FAILURES_VARIABLE: str(failures)})
