"""What the desk knows beside the published documents, kept current from its backend."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from hashlib import blake2b
from typing import Any

from aiohttp import web

from socialtl.engine.desk import EventView, Replica, TargetInfo, control_of
from socialtl.errors import SocialtlError
from socialtl.records import Decision, Edit, Event, Record
from stream.storage.interface import InputBatch
from stream.web.desk.backend import Backend
from stream.web.store import TimelineStore

_ECHO_SECONDS = 5  # for a sent record to be read back
_HEALTH_SECONDS = 3
_RETRY_SECONDS = 2
_PAUSE_SECONDS = 0.2
LOADING = "The desk is still reading the articles and comments. Try again in a moment."


class DeskState:
    def __init__(self, store: TimelineStore, backend: Backend) -> None:
        self._store, self.backend = store, backend
        self.control, self.ready = control_of(()), False
        self.signed_out: set[str] = set()
        self.trouble: str | None = None
        self.sending = asyncio.Lock()  # so that a second press is checked against what the first has sent
        self._unavailable: str | None = LOADING  # why the replica cannot be asked
        self._targets: dict[tuple[str, str, str], TargetInfo] = {}
        self._arrivals = self._revision = 0
        self._unread: list[Record] = []
        self._views: dict[str, tuple[object, EventView]] = {}

    def version(self, event: str | None) -> str:
        own = self._arrivals, self.trouble, self._unavailable, self._revision
        return blake2b(repr((own, self._store.version(event, with_notes=True))).encode(), digest_size=8).hexdigest()

    def events(self) -> list[str]:
        return sorted({*self._store.events(), *(one.id for one in self.control.events())})

    def view(self, event: str, also: dict[tuple[str, str, str], TargetInfo] | None = None) -> EventView:
        """Return the event as it stands, with `also` among its known targets."""
        version, known = self.version(event), self._views.get(event)
        if known and known[0] == version and not also:
            return known[1]
        entries = {entry.day: entry for entry in self._store.timeline(event).entries}
        view = EventView(event, entries, dict(self._store.notes(event)), self.control, self._targets | (also or {}))
        self._views[event] = None if also else version, view
        return view

    async def ask(self, method: Callable[..., Any], *arguments: object) -> Any:
        self.require_replica()
        return await self.backend.ask(method, *arguments)

    def require_replica(self) -> None:
        if self._unavailable:
            raise SocialtlError(self._unavailable)

    async def send(self, records: Sequence[Record]) -> None:
        """Send the records, and wait until they have been read back, so that the next page shows them."""
        self._unread = list(records[-1:])
        await asyncio.to_thread(self.backend.send, records)
        with suppress(TimeoutError):
            async with asyncio.timeout(_ECHO_SECONDS):
                while self._unread:
                    await self._store.news.wait()

    async def running(self, app: web.Application) -> AsyncIterator[None]:
        stopped, loop = threading.Event(), asyncio.get_running_loop()
        threading.Thread(target=self._read_control, args=(loop, stopped), name="control", daemon=True).start()
        threading.Thread(target=self._check_health, args=(loop, stopped), name="health", daemon=True).start()
        following = asyncio.ensure_future(self._follow_replica())
        yield
        stopped.set()
        following.cancel()
        self.backend.close()

    def _read_control(self, loop: asyncio.AbstractEventLoop, stopped: threading.Event) -> None:
        while not stopped.is_set():
            with suppress(SocialtlError, RuntimeError):  # the health check reports the one, and the other is the end
                for news in self.backend.control():
                    if stopped.is_set():
                        return
                    if news.versions or not self.signed_out.issuperset(news.signed_out) or news.caught_up > self.ready:
                        loop.call_soon_threadsafe(self._learn, news)
            stopped.wait(_RETRY_SECONDS)

    def _learn(self, news: InputBatch) -> None:
        control_of(news.versions, self.control)
        self.signed_out.update(news.signed_out)
        self.ready |= news.caught_up
        for record, arrival in news.versions:
            if isinstance(record, Event | Decision | Edit):
                self._arrivals += arrival
                self._unread = [one for one in self._unread if one != record]
        self._store.announce()

    def _check_health(self, loop: asyncio.AbstractEventLoop, stopped: threading.Event) -> None:
        while not stopped.is_set():
            trouble = self.backend.trouble()
            if trouble != self.trouble and not stopped.is_set():
                self.trouble = trouble
                loop.call_soon_threadsafe(self._store.announce)
            stopped.wait(_HEALTH_SECONDS)

    async def _follow_replica(self) -> None:
        seen: object = None
        while True:
            started, before = time.monotonic(), (self._unavailable, self._revision)
            try:
                is_loaded, revision = await self.backend.catch_up()
                if is_loaded and seen != (now := (revision, self._arrivals, self.events())):
                    wanted = {key for event in self.events() for key in self.view(event).wanted_targets()}
                    self._targets, seen = await self.backend.ask(Replica.targets, wanted), now
                    self._revision += 1
                self._unavailable = None if is_loaded else LOADING
                pause = max(_PAUSE_SECONDS, time.monotonic() - started) if is_loaded else 0
            except SocialtlError as error:
                self._unavailable, pause, seen = f"The desk cannot read the input: {error}", _RETRY_SECONDS, None
            if before != (self._unavailable, self._revision):
                self._views.clear()  # they may hold text that has come down
                self._store.announce()
            await asyncio.sleep(pause)


STATE = web.AppKey("desk", DeskState)
