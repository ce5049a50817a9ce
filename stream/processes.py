"""An object kept in a process of its own, so that its work never holds up the event loop or the heartbeats."""

import asyncio
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection, wait
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar

from socialtl.errors import SocialtlError
from stream.logs import log, set_up_logging

Kept = TypeVar("Kept")
P = ParamSpec("P")
Result = TypeVar("Result")


class ChildProcess(Generic[Kept]):
    """Calls run one at a time, in the order in which they were made."""

    def __init__(self, kept: Kept) -> None:
        processes = multiprocessing.get_context("spawn")
        self._name = type(kept).__name__
        self._pipe, far_end = processes.Pipe()
        self._process = processes.Process(target=_serve, args=(far_end,))
        self._process.start()
        far_end.close()
        self._thread = ThreadPoolExecutor(1)
        self._thread.submit(self._pipe.send, kept)

    def call(
        self, method: Callable[Concatenate[Kept, P], Result], *arguments: P.args, **named: P.kwargs
    ) -> "asyncio.Future[Result]":
        return asyncio.wrap_future(self._thread.submit(self._ask, method, arguments, named))

    def _ask(self, *request: object) -> Any:
        try:
            self._pipe.send(request)
            result = self._pipe.recv()
        except (EOFError, OSError):
            raise SocialtlError(f"the {self._name} process has died. If it logged nothing, memory ran out") from None
        if isinstance(result, SocialtlError):
            raise result
        return result

    def close(self) -> None:
        self._process.kill()  # it holds nothing that is not stored, and freeing its objects is slow
        self._process.join()


def _end_with_parent() -> None:
    """End even in the middle of a long call, so that a killed parent leaves no lock or memory behind."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _serve(pipe: Connection) -> None:
    for stopping in (signal.SIGINT, signal.SIGTERM):  # its parent ends it, once that has finished
        signal.signal(stopping, signal.SIG_IGN)
    set_up_logging()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.set_threshold(50_000, 20, 100)  # millions of long-lived records, and few cycles
    try:
        kept = pipe.recv()
        while True:
            method, arguments, named = pipe.recv()
            try:
                pipe.send(method(kept, *arguments, **named))
            except SocialtlError as error:
                pipe.send(error)
    except Exception:
        if (parent := multiprocessing.parent_process()) and not wait([parent.sentinel], 1):  # it is still there
            log.exception("a child process failed")
