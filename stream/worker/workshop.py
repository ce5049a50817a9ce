"""A second process that keeps the events and computes their days, so that scoring and heartbeats never wait."""

import asyncio
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Concatenate, ParamSpec, TypeVar

from socialtl.scoring.model import load_model
from stream.worker.logs import set_up_logging
from stream.worker.options import WorkerOptions
from stream.worker.shard import Shard

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
_shards: dict[int, Shard] = {}  # in the workshop's process


class Workshop:
    def __init__(self, options: WorkerOptions) -> None:
        self._options = options
        self._process = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _start)

    async def open(self, partition: int) -> None:
        await asyncio.wrap_future(self._process.submit(_open, partition, self._options))

    async def close(self, partition: int) -> None:
        await asyncio.wrap_future(self._process.submit(_close, partition))

    async def call(
        self,
        partition: int,
        method: Callable[Concatenate[Shard, Arguments], Result],
        *arguments: Arguments.args,
        **named: Arguments.kwargs,
    ) -> Result:
        return await asyncio.wrap_future(self._process.submit(_call, partition, method, arguments, named))

    def stop(self) -> None:
        self._process.shutdown(wait=False, cancel_futures=True)
        for child in multiprocessing.active_children():
            child.kill()  # it holds nothing that is not in the tables, and freeing its objects one by one is slow


def _start() -> None:
    for stopping in (signal.SIGINT, signal.SIGTERM):  # the worker ends it, once it has finished its batches
        signal.signal(stopping, signal.SIG_IGN)
    set_up_logging()
    gc.set_threshold(50_000, 20, 100)  # millions of long-lived records, and few cycles
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _open(partition: int, options: WorkerOptions) -> None:
    _shards[partition] = Shard(options, load_model(options.model_file))


def _close(partition: int) -> None:
    del _shards[partition]
    gc.collect()


def _call(
    partition: int, method: Callable[..., Result], arguments: tuple[object, ...], named: dict[str, object]
) -> Result:
    return method(_shards[partition], *arguments, **named)
