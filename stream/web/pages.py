"""What readers see: the index, each event's page, its exports, and the events that tell a page to reload itself."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import urlencode

from aiohttp import web

from socialtl.formats.write import EXPORTS, Export, Timeline, live_blog
from socialtl.text import cached
from stream.web.site import EVENT, STORE, all_published, event_address, page, published, render_page
from stream.web.store import TimelineStore
from stream.web.view import VIEW, Page, View, read_query

HEARTBEAT_SECONDS = 10  # live.js takes a longer silence for a lost connection
_PAUSE_SECONDS = 0.2  # gathers a burst of changes into one message
DAYS_ON_A_PAGE = 20
DAYS_IN_A_FEED = 50
_BY_FILE_NAME = {export.file_name: export for export in EXPORTS.values()}
routes = web.RouteTableDef()


@dataclass(frozen=True)
class Watch:
    """The stream that a page listens to, and the version that the page shows."""

    path: str
    version: str

    @classmethod
    def at(cls, path: str, event: str | None, version: str) -> "Watch":
        return cls(f"{path}?{urlencode({'event': event})}" if event else path, version)

    @classmethod
    def of(cls, store: TimelineStore, event: str | None = None) -> "Watch":
        return cls.at("live", event, store.version(event))


@routes.get("/live", allow_head=False)
async def live(request: web.Request) -> web.StreamResponse:
    return await stream_versions(request, request.app[STORE].version)


async def stream_versions(request: web.Request, version_of: Callable[[str | None], str]) -> web.StreamResponse:
    store, loop = request.config_dict[STORE], asyncio.get_running_loop()
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"})
    sent, due = "", 0.0
    with suppress(ConnectionError):
        await response.prepare(request)
        while store.ready:
            news, version = store.news, version_of(request.query.get("event"))
            if version != sent or loop.time() >= due:
                await response.write(f"data: {version}\n\n".encode())
                sent, due = version, loop.time() + HEARTBEAT_SECONDS
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), due - loop.time())
            await asyncio.sleep(_PAUSE_SECONDS)
    return response


@routes.get("/")
async def index(request: web.Request) -> web.Response:
    text = _index_page(tuple(all_published(request)), Watch.of(request.app[STORE]))
    return web.Response(text=text, content_type="text/html")


@routes.get(f"/events/{EVENT}")
async def event(request: web.Request) -> web.Response:
    view, watch = read_query(VIEW, request.query), Watch.of(request.app[STORE], request.match_info["event"])
    timeline = request.app[STORE].timeline(request.match_info["event"])
    if not timeline.entries:  # the page stays live: the timeline may yet begin, or come back
        return page(request, "message.html", 404, message="There is no timeline here at present.", watch=watch)
    text = _event_page(timeline, event_address(request, timeline.event), view, watch)
    return web.Response(text=text, content_type="text/html")


@routes.get(f"/events/{EVENT}/{{file}}")
async def export(request: web.Request) -> web.Response:
    timeline, found = published(request), _BY_FILE_NAME.get(request.match_info["file"])
    if not found:
        raise web.HTTPNotFound(text=f"The exports are {', '.join(_BY_FILE_NAME)}.")
    text = _export(timeline, event_address(request, timeline.event), found)
    headers = {"Content-Disposition": "attachment"} if found is EXPORTS["html"] else {}
    return web.Response(text=text, content_type=found.media_type, headers=headers)


# Every change sends all of an event's readers back at once. It also makes a new Timeline, so these never go stale.
@cached(1)
def _index_page(timelines: tuple[Timeline, ...], watch: Watch) -> str:
    return render_page("index.html", "./", timelines=timelines, watch=watch)


@cached(64)
def _event_page(timeline: Timeline, address: str, view: View, watch: Watch) -> str:
    window = Page(timeline, view, DAYS_ON_A_PAGE)
    blog = live_blog(replace(timeline, address=address), window.entries)
    return render_page("event.html", "../", timeline=timeline, window=window, blog=blog, exports=EXPORTS, watch=watch)


@cached(8)
def _export(timeline: Timeline, address: str, export: Export) -> str:
    entries = timeline.entries[-DAYS_IN_A_FEED:] if export is EXPORTS["atom"] else timeline.entries
    return export.write([replace(timeline, entries=entries, address=address)])
