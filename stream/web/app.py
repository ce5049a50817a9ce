"""Runs the aiohttp application, which a thread feeds with changes, and guards every request."""

import asyncio
import signal
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import chain

from aiohttp import web
from aiohttp.typedefs import Handler

from socialtl.errors import SocialtlError
from socialtl.records import Change, Seal
from stream.web import api, pages
from stream.web.api import json_response
from stream.web.desk.app import Desk, make_desk
from stream.web.site import POLICY, SITE, STORE, Site, asset_routes, check_host, page, still_loading
from stream.web.store import TimelineStore

routes = web.RouteTableDef()

_ALWAYS_ANSWERED = ("healthz", "readyz", "asset")
_WORTH_COMPRESSING = 2_000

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
    response.headers.update({"Content-Security-Policy": POLICY, "X-Content-Type-Options": "nosniff"})
    response.headers["Referrer-Policy"] = "same-origin"
    if request.config_dict[SITE].is_public:
        response.headers["Access-Control-Allow-Origin"] = "*"


def _admit(request: web.Request) -> None:
    if not request.app[SITE].is_public:
        check_host(request)
    if not request.app[STORE].ready:
        raise still_loading()


def _explain(request: web.Request, error: web.HTTPError) -> web.Response:
    if request.path.startswith("/api/"):
        response = json_response({"error": error.text}, error.status)
    else:
        response = page(request, "message.html", error.status, message=error.text)
    for name, value in error.headers.items():
        response.headers.setdefault(name, value)
    return response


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
    """Serve the pages. If `changes` raises, so does this: pages that can hear of no takedown must not stay up."""
    store, loop, stopped = TimelineStore(), asyncio.get_running_loop(), threading.Event()
    failure: asyncio.Future[None] = loop.create_future()

    async def apply(change: Change | None) -> None:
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
