"""Serves the pages while a thread feeds them with changes."""

import asyncio
import signal
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain
from typing import TYPE_CHECKING

from aiohttp import web

from socialtl.errors import SocialtlError
from socialtl.records import Seal
from stream.web.app import make_app
from stream.web.desk.app import Desk
from stream.web.site import Site
from stream.web.store import TimelineStore

if TYPE_CHECKING:
    from socialtl.engine import Change

Changes = Iterable["Change | None"]


def serve_changes(changes: Changes, site: Site, on_listening: Callable[[str], None], desk: Desk | None = None) -> None:
    """Block until interrupted. Nothing is shown before the first None, which means "caught up", or the last change.

    `on_listening` is given the server's address, and `changes` is read only after that.
    """

    async def run() -> None:
        serving = asyncio.ensure_future(serve_until_cancelled(changes, site, on_listening, desk))
        with suppress(NotImplementedError):  # Windows
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, serving.cancel)
        await serving

    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(run())


async def serve_until_cancelled(
    changes: Changes, site: Site, on_listening: Callable[[str], None], desk: Desk | None
) -> None:
    """If `changes` raises, so does this: pages that can hear of no takedown must not stay up."""
    store, loop, stopped = TimelineStore(), asyncio.get_running_loop(), threading.Event()
    failure: asyncio.Future[None] = loop.create_future()

    async def apply(change: "Change | None") -> None:
        if change is None:
            store.set_ready(not stopped.is_set())
        elif change.document is None:
            store.remove(change.kind, change.key)
        elif not isinstance(change.document, Seal):
            store.put(change.key, change.document, change.at)

    def feed() -> None:
        try:
            for change in chain(changes, [None]):
                if stopped.is_set():
                    return
                asyncio.run_coroutine_threadsafe(apply(change), loop).result()
        except BaseException as error:
            if not stopped.is_set():
                loop.call_soon_threadsafe(failure.set_exception, error)

    runner = web.AppRunner(make_app(store, desk, site), access_log=None, shutdown_timeout=2)
    await runner.setup()
    try:
        on_listening(await _listen(runner, site))
        threading.Thread(target=feed, name="changes", daemon=True).start()
        await failure
    finally:
        stopped.set()
        await runner.cleanup()


async def _listen(runner: web.AppRunner, site: Site) -> str:
    try:
        await web.TCPSite(runner, site.host, site.port).start()
    except OSError as error:
        raise SocialtlError(f"cannot listen on {site.host} port {site.port}: {error.strerror}") from None
    return f"http://{f'[{site.host}]' if ':' in site.host else site.host}:{runner.addresses[0][1]}/"
