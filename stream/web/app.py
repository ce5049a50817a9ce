"""Runs the aiohttp application, which a thread feeds with changes, and guards every request."""

import asyncio
import resource
from collections.abc import Callable, Iterable
from contextlib import suppress
from urllib.parse import urlencode

from aiohttp import set_zlib_backend, web
from aiohttp.typedefs import Handler
from isal import isal_zlib

from socialtl.errors import SocialtlError
from socialtl.formats.write import event_path
from socialtl.records import Change, Seal
from stream.tasks import consume, together
from stream.web import api, pages
from stream.web.api import json_response
from stream.web.desk.app import Desk, make_desk
from stream.web.site import SITE, STORE, Site, asset_routes, check_host, page, policy, root_of, still_loading
from stream.web.store import TimelineStore
from stream.web.view import Look, View

routes = web.RouteTableDef()

_ALWAYS_ANSWERED = ("healthz", "readyz", "asset")
_WORTH_COMPRESSING = 2_000
_BACKLOG = 2_048

Changes = Iterable[Change | None]


def make_app(store: TimelineStore, desk: Desk | None = None, site: Site | None = None) -> web.Application:
    app = web.Application(middlewares=[guard])
    app[STORE], app[SITE] = store, site or Site()
    for table in (routes, asset_routes, pages.routes, api.routes):
        app.add_routes(table)
    if desk:
        app.add_subapp("/desk", make_desk(desk, store))
    else:
        app.router.add_route("*", "/desk{rest:(/.*)?}", _desk_is_off)
    app.on_response_prepare.append(add_headers)
    app.on_shutdown.append(_end_streams)
    return app


@routes.get("/healthz", name="healthz")
async def healthz(request: web.Request) -> web.Response:
    return web.Response(text="ok\n")


@routes.get("/readyz", name="readyz")
async def readyz(request: web.Request) -> web.Response:
    return web.Response(text="ready\n") if request.app[STORE].ready else web.Response(text="catching up\n", status=503)


async def _desk_is_off(request: web.Request) -> web.Response:
    raise web.HTTPNotFound(text="The editor’s desk is off until the server is given a token.")


async def _end_streams(app: web.Application) -> None:
    app[STORE].set_ready(False)


@web.middleware
async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        if request.match_info.route.name not in _ALWAYS_ANSWERED:
            _admit(request)
        response = await handler(request)
    except web.HTTPError as error:
        response = _explain(request, error)
    # The size of a compressed page can give away a secret in it, and the desk's pages hold one.
    on_desk = len(request.match_info.apps) > 1
    if isinstance(response, web.Response) and not on_desk and (response.content_length or 0) > _WORTH_COMPRESSING:
        response.enable_compression()
    return response


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.setdefault("Cache-Control", "no-store")
    response.headers.update({"Referrer-Policy": "same-origin", "X-Content-Type-Options": "nosniff"})
    response.headers["Content-Security-Policy"] = policy(request.config_dict[SITE].brand)
    if request.config_dict[SITE].is_public:
        response.headers["Access-Control-Allow-Origin"] = "*"


def _admit(request: web.Request) -> None:
    if not request.app[SITE].is_public:
        check_host(request)
    if not request.app[STORE].ready:
        raise still_loading()


def _explain(request: web.Request, error: web.HTTPError) -> web.Response:
    is_unknown = error is request.match_info.http_exception and error.status == 404
    if is_unknown and (path := request.rel_url.raw_path).endswith("/") and path.strip("/"):
        query = request.rel_url.raw_query_string
        location = f"{root_of(request)}{path.strip('/')}{'?' if query else ''}{query}"
        return web.Response(status=308, headers={"Location": location})
    message = "There is no page at this address." if is_unknown else error.text
    if request.path.startswith("/api/"):
        response = json_response({"error": message}, error.status)
    else:
        response = page(request, "message.html", error.status, message=message, links=_ways_on(request, error))
    for name, value in error.headers.items():
        response.headers.setdefault(name, value)
    return response


def _ways_on(request: web.Request, error: web.HTTPError) -> dict[str, str]:
    """Return links, from the index, for a reader whose address was wrong."""
    if error.status not in (400, 404):
        return {}
    look, links = Look.of(request.query), {}
    if (parts := request.rel_url.parts)[1:2] == ("events",) and parts[2:]:
        timeline, query = request.app[STORE].timeline(parts[2]), urlencode(View().query(**vars(look)))
        links = {timeline.title: f"{event_path(parts[2])}?{query}".rstrip("?")} if timeline.entries else {}
    return links if look.embed else links | {"All stories": ""}


async def serve(changes: Changes, site: Site, on_listening: Callable[[str], None], desk: Desk | None = None) -> None:
    """Serve until cancelled. Nothing is shown before the first None, which means that nothing is missing.

    `on_listening` is given the server's address, and `changes` is read only after that. If it raises, so does this:
    pages that can hear of no takedown must not stay up.
    """
    store = TimelineStore()

    def apply(change: Change | None) -> None:
        if change is None:
            store.set_ready(True)
        elif change.document is None:
            store.remove(change.kind, change.key)
        elif not isinstance(change.document, Seal):
            store.put(change.key, change.document, change.at)

    _make_room_for_readers()
    runner = web.AppRunner(make_app(store, desk, site), access_log=None, shutdown_timeout=2)
    await runner.setup()
    try:
        on_listening(await _listen(runner, site))
        await together(consume(changes, apply), _watch_for_silence(store))
    finally:
        await runner.cleanup()


async def _watch_for_silence(store: TimelineStore) -> None:
    while True:
        was_current = store.is_current
        await asyncio.sleep(0.5)
        if was_current and not store.is_current:
            store.announce()


def _make_room_for_readers() -> None:
    """Each open page holds a connection, and the usual limit is 1,024 files. Compression is most of a page's cost."""
    with suppress(ValueError):  # macOS gives a hard limit that it does not grant
        most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    set_zlib_backend(isal_zlib)


async def _listen(runner: web.AppRunner, site: Site) -> str:
    try:
        await web.TCPSite(runner, site.host, site.port, backlog=_BACKLOG).start()
    except OSError as error:
        raise SocialtlError(f"cannot listen on {site.host} port {site.port}: {error.strerror}") from None
    return f"http://{f'[{site.host}]' if ':' in site.host else site.host}:{runner.addresses[0][1]}/"
