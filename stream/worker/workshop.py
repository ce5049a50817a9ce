"""A second process that keeps the events and computes their days, so that scoring and heartbeats never wait."""

import asyncio
import gc
import multiprocessing
import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection, wait
from typing import Any, Concatenate, ParamSpec, TypeVar

from socialtl.errors import SocialtlError
from socialtl.scoring.model import Model
from stream.worker.logs import log, set_up_logging
from stream.worker.options import WorkerOptions
from stream.worker.shard import Shard

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class Workshop:
    """Calls run one at a time, in the order in which they were made."""

    def __init__(self, options: WorkerOptions, model: Model) -> None:
        processes = multiprocessing.get_context("spawn")
        self._pipe, far_end = processes.Pipe()
        self._process = processes.Process(target=_serve, args=(far_end,))
        self._process.start()
        far_end.close()
        self._thread = ThreadPoolExecutor(1)
        self._thread.submit(self._pipe.send, (options, model))

    async def call(
        self,
        partition: int,
        method: Callable[Concatenate[Shard, Arguments], Result],
        *arguments: Arguments.args,
        **named: Arguments.kwargs,
    ) -> Result:
        """Call a method of the partition's shard, which is made if it is new."""
        result: Result = await asyncio.wrap_future(self._thread.submit(self._ask, partition, method, arguments, named))
        return result

    async def close(self, partition: int) -> None:
        await asyncio.wrap_future(self._thread.submit(self._ask, partition, None, (), {}))

    def _ask(self, *request: object) -> Any:
        try:
            self._pipe.send(request)
            return self._pipe.recv()
        except (EOFError, OSError):
            raise SocialtlError(
                "the process that computes the days has died. If it logged nothing, memory ran out"
            ) from None

    def stop(self) -> None:
        self._process.kill()  # it holds nothing that is not in the tables, and freeing its objects is slow
        self._process.join()


def _serve(pipe: Connection) -> None:
    for stopping in (signal.SIGINT, signal.SIGTERM):  # the worker ends it, once it has finished its batches
        signal.signal(stopping, signal.SIG_IGN)
    set_up_logging()
    gc.set_threshold(50_000, 20, 100)  # millions of long-lived records, and few cycles
    try:
        _answer(pipe)
    except Exception:
        if (worker := multiprocessing.parent_process()) and not wait([worker.sentinel], 1):  # it is still there
            log.exception("the workshop failed")


def _answer(pipe: Connection) -> None:
    options, model = pipe.recv()
    shards: dict[int, Shard] = {}
    while True:
        partition, method, arguments, named = pipe.recv()
        if method is None:
            shards.pop(partition, None)
            pipe.send(gc.collect())
            continue
        if partition not in shards:
            shards[partition] = Shard(options, model)
        pipe.send(method(shards[partition], *arguments, **named))
