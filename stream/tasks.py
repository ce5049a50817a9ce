"""Runs a service's tasks on one event loop, and feeds that from readers that block."""

import asyncio
import signal
import threading
from collections.abc import Callable, Coroutine, Generator, Iterable
from contextlib import suppress
from typing import Any, TypeVar

Value = TypeVar("Value")
Task = Coroutine[Any, Any, object]


def run_until_stopped(task: Task) -> None:
    """Block until the task ends, or until Ctrl-C or SIGTERM."""

    async def run() -> None:
        running = asyncio.ensure_future(task)
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, running.cancel)
        await running

    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(run())


async def together(*tasks: Task) -> None:
    """Run the tasks until all have ended. The first error ends the others, and is raised as it is."""
    try:
        async with asyncio.TaskGroup() as group:
            for task in tasks:
                group.create_task(task)
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None


async def consume(values: Iterable[Value], apply: Callable[[Value], None]) -> None:
    """Read the values in a thread, and apply each on the loop before the next is read."""
    loop, stopped = asyncio.get_running_loop(), threading.Event()
    ended: asyncio.Future[BaseException | None] = loop.create_future()

    async def on_loop(value: Value) -> None:
        if not stopped.is_set():
            apply(value)

    def read() -> None:
        failure = None
        try:
            for value in values:
                if stopped.is_set():
                    return
                asyncio.run_coroutine_threadsafe(on_loop(value), loop).result()
        except BaseException as error:
            failure = error
        finally:
            if isinstance(values, Generator):  # closed only at exit, a Kafka consumer would wait for its dead thread
                values.close()
        if not stopped.is_set():
            loop.call_soon_threadsafe(lambda: None if ended.done() else ended.set_result(failure))

    threading.Thread(target=read, daemon=True).start()  # a pool's thread would keep the process from ending
    try:
        if failure := await ended:
            raise failure
    finally:
        stopped.set()
