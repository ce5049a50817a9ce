"""The whole service on a data folder: its engine, pages, desk and webhooks."""

import asyncio
import threading
from collections.abc import Callable, Coroutine, Iterator, Sequence
from contextlib import closing
from typing import Any

from socialtl.records import Change
from stream.folder.worker import FolderWorker
from stream.processes import ChildProcess
from stream.tasks import together
from stream.web.app import serve
from stream.web.desk.app import Desk
from stream.web.site import Site
from stream.webhooks.delivery import Notifier
from stream.webhooks.settings import Receiver


async def run_service(
    worker: FolderWorker,
    site: Site,
    desk: Desk | None,
    receivers: Sequence[Receiver],
    on_listening: Callable[[str], None],
    take_input: Callable[[], Coroutine[Any, Any, object]],
) -> None:
    """Run until cancelled, or until a part fails. The engine has a process of its own, so no page waits for it."""
    storage, started = worker.storage, threading.Event()
    address: asyncio.Future[str] = asyncio.get_running_loop().create_future()

    def changes() -> Iterator[Change | None]:
        started.wait()  # a takedown may have come while the service was stopped
        yield from storage.watch()

    async def compute(engine: ChildProcess[FolderWorker]) -> None:
        await engine.call(FolderWorker.check)
        while True:
            await engine.call(FolderWorker.step)

    async def work(engine: ChildProcess[FolderWorker]) -> None:
        on_listening(await address)
        notifier = await asyncio.to_thread(Notifier, storage, receivers)
        await engine.call(FolderWorker.start)
        started.set()
        await together(compute(engine), notifier.run(site.public_url or await address), take_input())

    with closing(ChildProcess(worker)) as engine:
        await engine.call(FolderWorker.lock)
        await together(serve(changes(), site, address.set_result, desk), work(engine))
