"""Server-sent events that tell a page when to fetch itself again. They carry a version, never any text."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlencode

from aiohttp import web

from stream.web.site import STORE
from stream.web.store import TimelineStore

HEARTBEAT_SECONDS = 10  # live.js takes a longer silence for a lost connection
_PAUSE_SECONDS = 0.2  # gathers a burst of changes into one message
routes = web.RouteTableDef()


@dataclass(frozen=True)
class Watch:
    """The stream that a page listens to, and the version that the page shows."""

    path: str
    version: str

    @classmethod
    def of(cls, store: TimelineStore, event: str | None = None, desk: bool = False) -> "Watch":
        query = f"?{urlencode({'event': event})}" if event else ""
        return cls(f"{'desk/' if desk else ''}live{query}", store.version(event, with_notes=desk))


@routes.get("/live", allow_head=False)
async def live(request: web.Request) -> web.StreamResponse:
    return await stream_versions(request, with_notes=False)


async def stream_versions(request: web.Request, with_notes: bool) -> web.StreamResponse:
    store, loop = request.config_dict[STORE], asyncio.get_running_loop()
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"})
    sent, due = "", 0.0
    with suppress(ConnectionError):
        await response.prepare(request)
        while store.ready:
            news, version = store.news, store.version(request.query.get("event"), with_notes)
            if version != sent or loop.time() >= due:
                await response.write(f"data: {version}\n\n".encode())
                sent, due = version, loop.time() + HEARTBEAT_SECONDS
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), due - loop.time())
            await asyncio.sleep(_PAUSE_SECONDS)
    return response
