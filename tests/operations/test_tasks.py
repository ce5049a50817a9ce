import asyncio
import threading
from contextlib import suppress
from queue import Queue

from stream.tasks import consume


def test_a_reader_is_closed_in_its_own_thread_when_the_service_stops():
    closers = Queue()

    def values():
        try:
            while True:
                yield 1
        finally:
            closers.put(threading.current_thread())

    async def read_and_stop(reader):
        task = asyncio.ensure_future(consume(reader, lambda value: task.cancel()))
        with suppress(asyncio.CancelledError):
            await task
        return await asyncio.to_thread(closers.get, timeout=10)

    assert asyncio.run(read_and_stop(values())) is not threading.main_thread()
