"""What readers see: the index, each event's page, its exports, and the events that tell a page to reload itself."""

import asyncio
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from urllib.parse import urlencode

from aiohttp import web

from socialtl.formats.write import EXPORTS, Brand, Export, Timeline
from socialtl.text import cache_dict, cached
from stream.web.site import EVENT, SITE, STORE, all_published, event_address, page, published, render_page, site_address
from stream.web.store import TimelineStore
from stream.web.view import VIEW, Look, Page, read_query

HEARTBEAT_SECONDS = 10  # live.js takes a longer silence for a lost connection
_PAUSE_SECONDS = 0.2  # gathers a burst of changes into one message
_MOST_PAGES = 64
_pages: dict[Hashable, bytes] = cache_dict()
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
    """A page whose stream ends or is refused warns its reader, so that is what a server does which may be behind."""
    store = request.app[STORE]
    if not store.is_current:
        return web.Response(status=503, text="out of date\n", headers={"Retry-After": "2"})
    return await stream_versions(request, store.version, lambda: store.is_current)


async def stream_versions(
    request: web.Request, version_of: Callable[[str | None], str], goes_on: Callable[[], bool]
) -> web.StreamResponse:
    store, loop, event = request.config_dict[STORE], asyncio.get_running_loop(), request.query.get("event")
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"})
    sent, due = "", 0.0
    with suppress(ConnectionError):
        await response.prepare(request)
        while goes_on():
            news, version = store.news, version_of(event)
            if version != sent or loop.time() >= due:
                await response.write(f"data: {version}\n\n".encode())
                sent, due = version, loop.time() + HEARTBEAT_SECONDS
                await asyncio.sleep(_PAUSE_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout_at(due):
                    await news.wait()
    return response


@routes.get("/")
async def index(request: web.Request) -> web.Response:
    store = request.app[STORE]
    key = "index", Look.of(request.query), store.version(None)
    return _shared(
        request,
        key,
        lambda: render_page(request, "index.html", timelines=all_published(request), watch=Watch.of(store)),
    )


@routes.get(f"/events/{EVENT}")
async def event(request: web.Request) -> web.Response:
    store, name = request.app[STORE], request.match_info["event"]
    view, watch, timeline = read_query(VIEW, request.query), Watch.of(store, name), store.timeline(name)
    if not timeline.entries:  # the page stays live: the timeline may yet begin, or come back
        message, links = "There is no timeline here at present.", {} if view.embed else {"All stories": ""}
        return page(request, "message.html", 404, message=message, links=links, watch=watch)
    address, fragments = event_address(request, name), store.fragments(name)

    def render() -> str:
        window = Page(timeline, view, DAYS_ON_A_PAGE)
        return render_page(
            request,
            "event.html",
            timeline=timeline,
            window=window,
            days=fragments.days(timeline, window),
            guide=fragments.guide(timeline, window) if len(timeline.entries) > 1 else None,
            blog=None if view.keep else fragments.blog(timeline, window, address),  # no crawler keeps a page open
            address=address,
            exports=EXPORTS,
            watch=watch,
            refresh=window.again,
        )

    return _shared(request, (timeline, address, view), render)


def _shared(request: web.Request, key: Hashable, render: Callable[[], str]) -> web.Response:
    """Answer with a page that others may have asked for since the last change."""
    key = request.app[SITE], key
    if (body := _pages.get(key)) is None:
        if len(_pages) >= _MOST_PAGES:
            _pages.clear()
        body = _pages[key] = render().encode()
    return web.Response(body=body, content_type="text/html", charset="utf-8")


@routes.get(f"/events/{EVENT}/{{file}}")
async def export(request: web.Request) -> web.Response:
    timeline, found = published(request), _BY_FILE_NAME.get(request.match_info["file"])
    if not found:
        raise web.HTTPNotFound(text=f"The exports are {', '.join(_BY_FILE_NAME)}.")
    text = _export(timeline, site_address(request), request.app[SITE].brand, found)
    headers = {"Content-Disposition": "attachment"} if found is EXPORTS["html"] else {}
    return web.Response(text=text, content_type=found.media_type, headers=headers)


@cached(8)  # a change makes a new Timeline, so this never goes stale
def _export(timeline: Timeline, site: str, brand: Brand, export: Export) -> str:
    entries = timeline.entries[-DAYS_IN_A_FEED:] if export is EXPORTS["atom"] else timeline.entries
    return export.write([replace(timeline, entries=entries).on_site(site, brand)])
